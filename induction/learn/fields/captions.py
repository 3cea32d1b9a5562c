"""Paths that reach a value from the caption or heading before it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from induction.learn.fields.nodes import Node, nodes_after, nodes_before, normalize_space, text_nodes
from induction.learn.fields.steps import Path, bare, descents, last_steps
from induction.learn.fields.study import COLONS, Study
from induction.page.blocks import BLOCK_TAGS, HEADING_TAGS
from induction.page.model import Element
from induction.page.paths import literal

_MAX_CAPTION_CHARS = 60
_CAPTION_TAGS = frozenset({"th", "dt", "label"})
_CAPTION_CLASS = re.compile(r"label|(?<![a-z])(?:key|term)(?![a-z])", re.IGNORECASE)
# A heading can stand above nested layout tables, with a note or two in between.
_MAX_CLIMB = 10
_MAX_GAP = 4
_MAX_CAPTION_NODES = 3
# A stock phrase with no colon, and a heading, say less surely what follows them.
_PHRASE_COST = 0.6
_SECTION_COST = 0.9
_SOLID = "node()[self::* or normalize-space()]"


class CaptionPath(NamedTuple):
    parent: Element
    """The element that the path starts from."""
    path: Path
    sure: bool
    """Whether the page itself marks the text as this value's caption."""
    join: bool = False


def is_marked_caption(node: Node, text: str) -> bool:
    """Whether a colon, a tag, a class or a two-cell row says that this text node names what follows."""
    if len(text) > _MAX_CAPTION_CHARS or not any(map(str.isalpha, text)):
        return False
    if text[-1] in COLONS:
        return True
    if node.place != "text":
        return False
    if (node.element.tail or "").lstrip().startswith(tuple(COLONS)) and node.element.tag != "a":
        return True
    for element in (node.element, *islice(node.element.iterancestors(), 2)):
        if (
            element.tag in _CAPTION_TAGS
            or _CAPTION_CLASS.search(element.get("class", ""))
            or _opens_pair(element)
        ):
            return Node(element).text == text
    return False


def caption_paths(node: Node, study: Study, top: Element, *, many: bool) -> Iterator[CaptionPath]:
    """Paths to `node` from the captions before it and before its ancestors under `top`."""
    chain: list[Element] = []
    branch = node if node.is_text else Node(node.element)
    is_first = True
    for _ in range(_MAX_CLIMB):
        parent = branch.parent
        if parent is None or branch.element is top and not branch.is_text:
            return
        for gap, sibling in enumerate(islice(nodes_before(branch), _MAX_GAP), 1):
            if caption := _caption(sibling, study):
                test, marked = caption
                cost = (0.0 if marked else _PHRASE_COST) if is_first else _SECTION_COST + 0.1 * gap
                for path, join in _onward(node, chain, branch, sibling, test, gap, study, many):
                    sure = marked and is_first and not path.positional
                    yield CaptionPath(parent, Path(test, cost).then("/", path), sure, join)
            is_first = is_first and not any(map(str.isalnum, sibling.raw))
        if not branch.is_text:
            chain.insert(0, branch.element)
        branch = Node(parent)


def _opens_pair(element: Element) -> bool:
    row = element.getparent()
    return element.tag == "td" and row is not None and len(row) == 2 and row[0] is element


def _caption(sibling: Node, study: Study) -> tuple[str, bool] | None:
    """The step that selects this sibling by its caption, if it has one, and whether that is marked."""
    inside = (
        [(sibling, sibling.text)]
        if sibling.is_text
        else list(islice(text_nodes(sibling.element), _MAX_CAPTION_NODES + 1))
    )
    worded = [(node, text) for node, text in inside if any(map(str.isalpha, text))]
    if not worded or len(inside) > _MAX_CAPTION_NODES:
        return None
    node, text = next((pair for pair in worded if pair[0].holder.tag in HEADING_TAGS), worded[-1])
    marked = is_marked_caption(node, text) and (
        text[-1] in COLONS or study.census[text] > 1 or len(study) < 3
    )
    if len(text) > _MAX_CAPTION_CHARS or not (marked or study.is_template_text(text)):
        return None
    own = normalize_space(node.raw)
    whole = normalize_space(sibling.raw)
    template = whole if len(worded) == 1 and len(inside) < 3 and not _has_digit_beside(whole, own) else own
    forms = [template.replace(text, spelling) for spelling in study.spellings(text)]
    test = " or ".join(f"normalize-space()={literal(form)}" for form in dict.fromkeys(forms))
    if sibling.is_text:
        return f"text()[{test}]", marked
    step = bare(sibling.element)
    return (f"{step}[{test}]" if template == whole else f"{step}[.//text()[{test}]]"), marked


def _has_digit_beside(whole: str, own: str) -> bool:
    return any(map(str.isdigit, whole.replace(own, "")))


def _onward(
    node: Node,
    chain: list[Element],
    branch: Node,
    caption: Node,
    test: str,
    gap: int,
    study: Study,
    many: bool,
) -> Iterator[tuple[Path, bool]]:
    """Paths from a caption, across to its sibling `branch` and down `chain` to the node."""
    inline = branch.is_text or branch.element.tag not in BLOCK_TAGS
    if inline and not chain and gap == 1 and not many:
        yield Path(_rest_of_line(caption, test), 0.35), True
    if branch.is_text:
        yield (
            Path(
                f"following-sibling::{_SOLID}[{gap}][self::text()]"
                if gap > 1
                else "following-sibling::node()[1][self::text()]",
                0.1 * gap - 0.1,
            ),
            False,
        )
        if many:
            yield Path(f"following-sibling::text()[{_since(caption, test)}]", 0.2), False
        return
    tag = bare(branch.element)
    if inline:
        steps = [Path(f"following-sibling::{_SOLID}[{gap}][self::{tag}]", 0.1 * gap)]
    else:
        elements = 1 + sum(not other.is_text for other in islice(nodes_before(branch), gap - 1))
        steps = [Path(f"following-sibling::*[{elements}][self::{tag}]", 0.1 * gap - 0.1)]
    # Every sibling up to the next caption: the only way to a list of bare links, or of several <dd>.
    repeats = many and not chain and branch.element.tag != "td"
    steps.append(Path(f"following-sibling::{tag}[{_since(caption, test)}]", -0.1 if repeats else 0.4))
    for step in steps:
        for descent in descents(chain, study.vocabulary, many=many):
            for last in last_steps(node):
                # The first link after a caption cannot be a neighbour's value.
                first_link = descent.xpath.endswith("[1]") and len(chain) == 1 and descent.cost < 1
                yield (
                    step.then("/", descent._replace(positional=descent.positional and not first_link)).then(
                        "/", last
                    ),
                    False,
                )


def _since(caption: Node, test: str) -> str:
    """A predicate: no other caption stands between this one and the node."""
    if caption.is_text:
        return f"preceding-sibling::node()[self::br or self::{test}][1][self::text()]"
    return f"preceding-sibling::{bare(caption.element)}[1][self::{test}]"


def _rest_of_line(caption: Node, test: str) -> str:
    blocks = (bare(n.element) for n in nodes_after(caption) if not n.place and n.element.tag in BLOCK_TAGS)
    stops = dict.fromkeys(["br", *islice(blocks, 1), *([] if caption.is_text else [bare(caption.element)])])
    stop = " or ".join(f"self::{tag}" for tag in stops)
    nearest = f"node()[{stop} or self::{test}]" if caption.is_text else f"*[{stop}]"
    return f"following-sibling::node()[not({stop})][preceding-sibling::{nearest}[1][self::{test}]]"
