"""XPath steps for one element, and paths of steps from an ancestor down to a node."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from induction.learn.fields.nodes import Node, nodes_after, nodes_before
from induction.learn.tree.vocabulary import Vocabulary
from induction.learn.value_kinds import looks_test
from induction.page.model import Element
from induction.page.paths import class_test, classes_of, literal, tag_of, tag_test
from induction.wrapper.xpath import select_elements

POSITION_COST = 2.0
"""A position costs more than any name: it gives a neighbour's value when a row is missing."""

# A value's looks say less than a name, and more than a position.
_LOOKS_COST = 0.9
# A position that also counts the siblings gives null where one is missing; it wins where the plain one errs.
_GUARD_COST = 0.05
_NAMING_ATTRIBUTES = ("itemprop", "property", "data-testid", "data-test", "data-field", "rel", "name")
_TELLING_TAGS = frozenset({"h1", "article", "main", "time", "address", "title", "caption"})
_LAYOUT_CLASS = re.compile(
    r"\d|^(?:col|row|container|clear|flex|grid|left|right|wrap|js|d|[mp][tblrxy]?)(?:$|[-_])"
)
_LINK_FOLDER = re.compile(
    r"(?:https?://[^/]+)?(?:/[a-z]{2}(?=/))?(/[A-Za-z_-]{1,20}/)|(tel:|mailto:|/?[A-Za-z_.-]{1,20}\?[A-Za-z_]{1,12}=)"
)
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_UNIT = re.compile(r"\d ?([a-z]{2,10})\b")
# Trying one position at each level in turn is for paths as deep as layouts really are.
_MAX_VARIED_LEVELS = 6


class Path(NamedTuple):
    xpath: str
    cost: float = 0.0
    positional: bool = False

    def then(self, joint: str, other: "Path") -> "Path":
        xpath = f"{self.xpath}{joint}{other.xpath}" if other.xpath else self.xpath
        return Path(xpath, self.cost + other.cost, self.positional or other.positional)


def bare(element: Element) -> str:
    return tag_test(tag_of(element))


def link_folder(link: Element) -> str:
    """The folder that a link leads into, which says what the link is: /author/, /tag/, search?genre=."""
    match = _LINK_FOLDER.match(link.get("href", ""))
    return match[1] or match[2] if match else ""


def named_steps(element: Element, vocabulary: Vocabulary) -> list[Path]:
    """Steps that select the element by a name of its own, the most telling first."""
    tag, step = bare(element), vocabulary.step(element)
    found = [Path(f"{tag}[@id={literal(step.id)}]", 0.1)] if step.id else []
    for name in _NAMING_ATTRIBUTES:
        if (value := element.get(name)) and value != "nofollow" and not any(map(str.isdigit, value)):
            found.append(Path(f"{tag}[@{name}={literal(value)}]", 0.2))
    classes = classes_of(element)
    telling = [name for name in classes if not _LAYOUT_CLASS.search(name)]
    if classes and (len(step.classes) == len(set(classes)) or telling == classes):
        found.append(Path(f"{tag}[@class={literal(element.get('class', ''))}]", 0.3 if telling else 0.8))
    ranked = sorted(telling or step.classes, key=lambda name: (name not in step.classes, -len(name)))
    found += (Path(f"{tag}[{class_test(name)}]", 0.4 if telling else 0.9) for name in ranked[:2])
    if element.tag in _TELLING_TAGS:
        found.append(Path(tag, 0.5))
    if element.tag == "a" and (folder := link_folder(element)):
        found.append(Path(f"a[contains(@href, {literal(folder)})]", 0.5))
    return sorted(found, key=lambda path: path.cost)


def last_steps(node: Node) -> list[Path]:
    """The steps from a node's holder to the node."""
    if not node.place:
        return [Path("")]
    if not node.is_text:
        name = node.place[1:]
        return [Path(node.place if _PLAIN_NAME.fullmatch(name) else f"@*[name()={literal(name)}]")]
    step = "text()[normalize-space()]"
    place = 1 + sum(other.is_text for other in nodes_before(node))
    found = [Path(step, 0.1), Path(f"{step}[last()]", 1.2, True)]
    found.append(Path(f"{step}[{place}]", 0.5 if place == 1 else 1.1, place > 1))
    if (count := place + sum(other.is_text for other in nodes_after(node))) > 1:
        found.append(Path(f"{step}[last()={count}][{place}]", 1.1 + _GUARD_COST, True))
        found += [Path(f"text()[{test}]", _LOOKS_COST) for test in [looks_test(node.text)] if test]
    return found


def descents(chain: Sequence[Element], vocabulary: Vocabulary, *, many: bool) -> Iterator[Path]:
    """Paths through each element of `chain` in turn: by name, by tag, and with the positions they need."""
    if not chain:
        yield Path("")
        return
    tags = [bare(element) for element in chain]
    options = [named_steps(element, vocabulary) for element in chain]
    names = [
        steps[0].xpath if steps and steps[0].cost < 0.8 else tag
        for steps, tag in zip(options, tags, strict=True)
    ]
    # An element with no name of its own may be joined by others like it.
    cost = 0.08 * len(chain) + 0.15 * (not options[-1])
    yield from _positioned(chain, names, cost, many)
    if names != tags:
        yield from _positioned(chain, tags, cost + 0.3, many)
    for step in options[-1]:
        yield Path("/".join([*tags[:-1], step.xpath]), cost + step.cost / 2)
    if not many and not len(chain[-1]) and (unit := _UNIT.search(chain[-1].text or "")):
        yield Path(f"{'/'.join(names)}[contains(., {literal(unit[1])})]", cost + _LOOKS_COST)
    if not many and not len(chain[-1]) and (test := looks_test(Node(chain[-1]).text)):
        yield Path(f"{'/'.join(names)}[{test}]", cost + _LOOKS_COST)


def _positioned(chain: Sequence[Element], steps: list[str], cost: float, many: bool) -> Iterator[Path]:
    yield Path("/".join(steps), cost)
    twins = [_twins(element, step) for element, step in zip(chain, steps, strict=True)]
    places = {level: found.index(chain[level]) + 1 for level, found in enumerate(twins) if len(found) > 1}
    varied = list(places)[-_MAX_VARIED_LEVELS:]
    choices = [list(places), *([level] for level in varied)]
    choices += ([other for other in places if other != level] for level in varied)
    for levels in dict.fromkeys(map(tuple, filter(None, choices))):
        written = [
            f"{step}[{places[level]}]" if level in levels else step for level, step in enumerate(steps)
        ]
        price = sum(0.2 if places[level] == 1 else 0.4 for level in levels)
        yield Path("/".join(written), cost + POSITION_COST - 0.5 + price, True)
    if varied and not many:
        guarded = [
            f"{step}[last()={len(twins[n])}][{places[n]}]" if n in places else step
            for n, step in enumerate(steps)
        ]
        yield Path("/".join(guarded), cost + POSITION_COST - 0.5 + 0.4 * len(places) + _GUARD_COST, True)
    if varied and places[level := varied[-1]] == len(twins[level]):
        written = [f"{step}[last()]" if other == level else step for other, step in enumerate(steps)]
        yield Path("/".join(written), cost + POSITION_COST, True)
    if not many and len(twins[-1]) == 1:
        yield Path(f"{'/'.join(steps)}[1]", cost + (0.3 if chain[-1].tag == "a" else POSITION_COST), True)


def _twins(element: Element, step: str) -> list[Element]:
    parent = element.getparent()
    found = [] if parent is None else select_elements(parent, step)
    return found if element in found else [element]
