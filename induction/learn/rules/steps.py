"""XPath steps: the ways to tell one element from its siblings, and how sure each is.

    <ul><li class="tag">a</li><li class="tag sale">b</li></ul>

The second item is `li[has-class("sale")]`. The first is `li[has-class("tag")][not(has-class("sale"))]`, or
`li[has-class("tag")][last()=2][1]`, which selects nothing where there are more or fewer.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from induction.learn.columns.attributes import stated_names
from induction.learn.columns.lexicon import HASH, concepts, is_fragile, names_a_value
from induction.learn.columns.nodes import Node
from induction.learn.columns.profile import LINK_FOLDER
from induction.learn.tree.vocabulary import ITEM_ID, VOLATILE, Step
from induction.page.hints import roles_of_names
from induction.page.model import Element
from induction.page.paths import class_test, classes_of, literal, tag_of, tag_test
from induction.page.tags import INVISIBLE_TAGS
from induction.page.xpath import exists, standard_xpath

MAX_SIBLINGS = 150
"""Looking back from every sibling takes quadratic time: about a millisecond for this many."""
CAPTION_TEST = re.compile(r'(?P<subject>normalize-space\((?:text\(\))?\))(?P<sign>=|, )"(?P<caption>[^"]+)"')
"""Finds the captions that a rule goes by, as `says` and `looks_of` write them."""
# These tags say what they hold, so they can serve as names.
_TELLING_TAGS = frozenset(
    "article main h1 aside nav header footer figure figcaption form button time address title".split()
)
_NUMBERED_ID = re.compile(r"(\D{3,}?)\d+")
_ROLE = re.compile(r"\s*(\([^\W\d]+)")
_XML_SPACE = re.compile(r"[ \t\r\n]+")


class AnchorKind(IntEnum):
    """What a path relies on, the surest first."""

    CAPTION = 0
    NAME = 1
    """An id, a class made of words, an itemprop."""
    PHRASE = 2
    """A heading, template words with no colon, or the look of the value."""
    STRUCTURE = 3
    """Tags alone, or a class that is generated or only says how a thing looks."""
    COUNTED = 4
    """A position among a known number of siblings."""
    POSITION = 5


class Path(NamedTuple):
    xpath: str
    anchor: AnchorKind = AnchorKind.CAPTION
    """The weakest thing that it relies on."""
    length: int = 1
    """Its steps and tests."""

    @property
    def rank(self) -> tuple[AnchorKind, int]:
        return self.anchor, self.length

    def then(self, other: "Path", joint: str = "/") -> "Path":
        if not other.xpath or not self.xpath:
            return self if self.xpath else other
        return Path(
            self.xpath + joint + other.xpath, max(self.anchor, other.anchor), self.length + other.length
        )

    def where(self, test: str, anchor: AnchorKind) -> "Path":
        return Path(f"{self.xpath}[{test}]", max(self.anchor, anchor), self.length + 1)


HERE = Path("", length=0)


def bare_step(element: Element) -> Path:
    return Path(tag_test(tag_of(element)))


def named_steps(element: Element, stable: Step | None = None) -> list[Path]:
    """Steps that select the element by one name, the most telling first. `stable` has the names to use."""
    tag = tag_test(tag_of(element))
    steps = []
    for test, name in _name_tests(element, stable):
        steps.append(Path(f"{tag}[{test}]", AnchorKind.STRUCTURE if is_fragile(name) else AnchorKind.NAME))
    if tag in _TELLING_TAGS:
        steps.append(Path(tag, AnchorKind.NAME))
    # Before style sheets, these did the work of a class.
    if tag == "font" and (looks := [own for own in ("color", "size") if element.get(own)]):
        styled = "".join(f"[@{own}={literal(element.get(own, ''))}]" for own in looks)
        steps.append(Path(tag + styled, AnchorKind.STRUCTURE))
    if tag == "a" and (folder := LINK_FOLDER.match(element.get("href", ""))) and folder[0].count("/") != 2:
        words = folder[0][max(0, folder.start(1) - 1) :]
        steps.append(Path(f"a[contains(@href, {literal(words)})]", AnchorKind.PHRASE))
    return sorted(steps, key=lambda step: step.anchor)


def _name_tests(element: Element, stable: Step | None) -> list[tuple[str, str]]:
    """Each test, with the words that say whether its name will last."""
    tests: list[tuple[str, str]] = []
    name = stable.id if stable else element.get("id", "")
    numbered = _NUMBERED_ID.fullmatch(name)
    if item := ITEM_ID.fullmatch(name):
        tests.append((f"contains(@id, {literal(item[1])})", "stated"))
    if name and not VOLATILE.search(name):
        tests.append((f"@id={literal(name)}", "" if numbered else name))
    for attribute, value in stated_names(element):
        if value and not VOLATILE.search(value):
            tests.append((f"@{attribute}={literal(value)}", "stated"))
    for name in sorted(stable.classes if stable else classes_of(element), key=_tellingness, reverse=True):
        if hashed := HASH.search(name):
            # The next build changes the hash, and leaves the words before it.
            words = name[: hashed.start() + 1]
            tests.append((f"contains(@class, {literal(words)})", words))
        elif not VOLATILE.search(name):
            tests.append((class_test(name), name))
    if numbered:
        tests.append((f"starts-with(@id, {literal(numbered[1])})", numbered[1]))
    return tests


def plain_step(element: Element) -> Path:
    """The element's best name if it has a good one, else its tag."""
    best = next(iter(named_steps(element)), None)
    return (
        best._replace(anchor=AnchorKind.CAPTION)
        if best and best.anchor == AnchorKind.NAME
        else bare_step(element)
    )


def telling_steps(element: Element, rest: str) -> list[Path]:
    """Steps that tell the element from siblings like it under which `rest` finds something too."""
    base = plain_step(element)
    like = f"self::{base.xpath}" + (f"[{rest}]" if rest else "")
    rivals = [other for other in _near_siblings(element) if exists(other, like)]
    if not rivals:
        return []
    tests = [(f"self::{step.xpath}", step) for step in named_steps(element)]
    tests += ((test, base.where(test, AnchorKind.STRUCTURE)) for test in _differences(element, rivals))
    steps: list[Path] = []
    for test, step in tests:
        if len(steps) < 3 and not any(exists(rival, test) for rival in rivals):
            steps.append(step)
    return steps + positions(element, base)


def positions(element: Element, base: Path) -> list[Path]:
    """The element's place among the siblings that `base` selects."""
    before = int(element.xpath(f"count(preceding-sibling::{standard_xpath(base.xpath)})"))
    after = int(element.xpath(f"count(following-sibling::{standard_xpath(base.xpath)})"))
    return numbered(base, before, after)


def numbered(base: Path, before: int, after: int) -> list[Path]:
    counted = base.where(f"last()={before + 1 + after}", AnchorKind.COUNTED)
    steps = [counted.where(str(before + 1), AnchorKind.COUNTED) if before + after else counted]
    steps.append(base.where(str(before + 1), AnchorKind.POSITION))
    if before and after < 2:
        steps.append(base.where("last() - 1" if after else "last()", AnchorKind.POSITION))
    return steps


def text_steps(node: Node) -> list[Path]:
    """The places of a text node among its element's own."""
    holder = node.holder
    own = [Node(holder, "text"), *(Node(child, "tail") for child in holder)]
    solid = [other for other in own if normalize_space(other.raw)]
    before = solid.index(node)
    return numbered(Path("text()[normalize-space()]"), before, len(solid) - before - 1)


def line_steps(node: Node) -> list[Path]:
    """An element's first line and the one or two after it, as an address is ahead of a phone."""
    breaks = len(node.holder.findall("br")) if node.place == "text" else 0
    counts = [count for count in (2, 3) if count <= breaks <= MAX_SIBLINGS]
    return [
        Path(f"node()[../br][count(preceding-sibling::br) < {n}]", AnchorKind.STRUCTURE, 3) for n in counts
    ]


def role_steps(link: Element) -> list[Path]:
    """For the links of a box's first line, and for those that are each followed by "(Author)"."""
    if link.tag != "a":
        return []
    steps = []
    if role := _ROLE.match(link.tail or ""):
        test = f"following-sibling::node()[1][contains(., {literal(role[1])})]"
        steps.append(bare_step(link).where(test, AnchorKind.PHRASE))
    if exists(link, "self::*[following-sibling::br][not(preceding-sibling::br)]"):
        steps.append(bare_step(link).where("not(preceding-sibling::br)", AnchorKind.STRUCTURE))
    return steps


def says(node: Node, spellings: Sequence[str] = ()) -> str:
    """An XPath test for the node's text. `spellings` are that text as shown, and its other forms."""
    written, subject = normalize_space(node.raw), "normalize-space()"
    # The whole text of every large element is slow to work out.
    if not node.place and not len(node.element) and node.element.tag in ("div", "td", "li"):
        subject = "normalize-space(text())"
    forms = dict.fromkeys([written, *(written.replace(spellings[0], other) for other in spellings)])
    return " or ".join(f"{subject}={literal(form)}" for form in forms)


def captions_in(xpath: str) -> list[str]:
    return [test["caption"] for test in CAPTION_TEST.finditer(xpath)]


def normalize_space(text: str) -> str:
    """XPath's function, which leaves no-break spaces alone."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def _tellingness(name: str) -> tuple[bool, bool, bool, bool]:
    """A name for a value outlasts one for a state, such as `price--large`, and one for a box."""
    return (
        "--" not in name,
        names_a_value(name, in_markup=True),
        bool(roles_of_names("", name)),
        bool(concepts(name)),
    )


def _near_siblings(element: Element) -> list[Element]:
    tag, reach = tag_of(element), MAX_SIBLINGS // 10
    return [
        *islice(element.itersiblings(tag, preceding=True), reach),
        *islice(element.itersiblings(tag), reach),
    ]


def _differences(element: Element, rivals: list[Element]) -> Iterator[str]:
    """Tests that the element passes: for a part that it holds, and for names and parts that it lacks."""
    for child in islice(element, 3):
        if child.tag not in INVISIBLE_TAGS and child.tag != "br":
            yield plain_step(child).xpath
    for attribute in ("class", "id"):
        if element.get(attribute) is None:
            yield f"not(@{attribute})"
    own = classes_of(element)
    for name in classes_of(rivals[0]):
        if name not in own:
            yield f"not({class_test(name)})"
    for child in islice(rivals[0], 3):
        if not exists(element, test := plain_step(child).xpath):
            yield f"not({test})"
