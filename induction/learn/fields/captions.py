"""Paths that reach a value from the caption or heading before it, or the label beneath it."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from induction.learn.fields.goals import is_placeholder
from induction.learn.fields.nodes import Node, nodes_after, nodes_before, normalize_space, text_nodes
from induction.learn.fields.steps import Path, bare, descents, last_steps
from induction.learn.fields.study import COLONS, Study
from induction.learn.value_kinds import is_date
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.visibility import hiding
from induction.wrapper.profile import is_figure

_MAX_CAPTION_CHARS = 60
_CAPTION_TAGS = frozenset({"th", "dt", "label"})
_TITLE_TAGS = frozenset({"caption", "legend", "header", "thead", "summary", "div", "p"})
_CAPTION_CLASS = re.compile(r"label|(?<![a-z])(?:key|term)(?![a-z])", re.IGNORECASE)
# A heading can stand above nested layout tables, with a note or two in between.
_MAX_CLIMB = 10
_MAX_GAP = 4
_MAX_CAPTION_NODES = 3
# A stock phrase with no colon, and a heading, say less surely what follows them.
_PHRASE_COST = 0.6
_SECTION_COST = 0.9
# Looking back from every sibling takes quadratic time: about a millisecond for this many.
_MAX_SIBLINGS = 150
_SOLID = "node()[self::* or normalize-space()]"


class CaptionPath(NamedTuple):
    parent: Element
    """The element that the path starts from."""
    path: Path
    sure: bool
    """Whether the page itself marks the text as this value's caption."""
    join: bool = False


class _Caption(NamedTuple):
    node: Node
    step: str
    """Selects the node by its text."""
    marked: bool
    is_heading: bool


def is_marked_caption(node: Node, text: str) -> bool:
    """Whether a colon, a tag, a class or a two-cell row says that this text node names what follows."""
    if (
        len(text) > _MAX_CAPTION_CHARS
        or not any(map(str.isalpha, text))
        or is_placeholder(text)
        or is_date(text)
    ):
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
            return sum(any(map(str.isalnum, own)) for _, own in _first_texts(Node(element))) == 1
    return False


def caption_paths(node: Node, study: Study, top: Element, *, many: bool) -> Iterator[CaptionPath]:
    """Paths to `node` from the captions before it and before its ancestors under `top`."""
    if (label := label_after(node, study)) is not None and (tile := label.getparent()) is not None:
        test = f"normalize-space()={literal(normalize_space(Node(label).raw))}"
        step = f"{bare(label)}[{test}]/preceding-sibling::*[1]/self::{bare(node.holder)}"
        yield CaptionPath(tile, Path(step, _PHRASE_COST), sure=False)
    chain: list[Element] = []
    branch = node if node.is_text else Node(node.element)
    is_first = True
    for _ in range(_MAX_CLIMB):
        parent = branch.parent
        if parent is None or branch == Node(top):
            return
        for gap, sibling in enumerate(islice(nodes_before(branch), _MAX_GAP), 1):
            inside = _first_texts(sibling)
            caption = _caption(sibling, inside, study)
            # Past other text, only a heading still speaks of the value: another row's caption is a position.
            if caption and (is_first or caption.is_heading):
                cost = (0.0 if caption.marked else _PHRASE_COST) if is_first else _SECTION_COST + 0.1 * gap
                for path, join in _onward(node, chain, branch, caption, gap, study, many):
                    sure = caption.marked and is_first and not path.positional
                    yield CaptionPath(parent, Path(caption.step, cost).then("/", path), sure, join)
            is_shown = sibling.is_text or not hiding(sibling.element)
            is_first = is_first and not (
                is_shown and any(char.isalnum() for _, text in inside for char in text)
            )
        if not branch.is_text:
            chain.insert(0, branch.element)
        branch = Node(parent)


def label_after(node: Node, study: Study) -> Element | None:
    """In a tile that shows a figure with stock words beneath it ("180", "Horsepower"), those words."""
    figure, tile = node.holder, node.holder.getparent()
    if tile is None or len(tile) != 2 or tile[0] is not figure or len(figure) or len(label := tile[1]):
        return None
    text = Node(label).text
    is_words = label.tag != "a" and text[:1].isalpha() and len(text) <= _MAX_CAPTION_CHARS
    is_label = is_words and text[-1] not in COLONS and study.is_template_text(text)
    return label if is_label and is_figure(node.text) else None


def is_crowded(node: Node) -> bool:
    """Whether the node has too many siblings for a rule that looks back from each of them."""
    return node.parent is not None and len(node.parent) > _MAX_SIBLINGS


def _opens_pair(element: Element) -> bool:
    row = element.getparent()
    return element.tag == "td" and row is not None and len(row) == 2 and row[0] is element


def _first_texts(node: Node) -> list[tuple[Node, str]]:
    return (
        [(node, node.text)]
        if node.is_text
        else list(islice(text_nodes(node.element), _MAX_CAPTION_NODES + 1))
    )


def _caption(sibling: Node, inside: list[tuple[Node, str]], study: Study) -> _Caption | None:
    """The sibling as a caption, if it holds one and no value of its own."""
    worded = [(node, text) for node, text in inside if any(map(str.isalnum, text))]
    if not worded or len(inside) > _MAX_CAPTION_NODES:
        return None
    headings = [pair for pair in worded if _is_heading(pair[0])]
    node, text = (headings or worded)[-1]
    marked = is_marked_caption(node, text) and (
        text[-1] in COLONS or study.census[text] > 1 or len(study) < 3
    )
    if not (marked or _is_phrase(node, text, sibling, study)):
        return None
    if not headings and not all(study.is_template_text(other) for _, other in worded[:-1]):
        return None
    is_alone = len(worded) == 1
    written = normalize_space((sibling if is_alone else node).raw)
    forms = dict.fromkeys(written.replace(text, spelling) for spelling in study.spellings(text))
    test = " or ".join(f"normalize-space()={literal(form)}" for form in forms)
    step = "text()" if sibling.is_text else bare(sibling.element)
    is_heading = bool(headings) or (
        is_alone and not sibling.is_text and sibling.element.tag in _TITLE_TAGS and not marked
    )
    if not is_alone:
        inner = takewhile(
            lambda element: element is not sibling.element, (node.holder, *node.holder.iterancestors())
        )
        test = "/".join([*reversed(list(map(bare, inner))), f"text()[{test}]"])
    return _Caption(sibling, f"{step}[{test}]", marked, is_heading)


def _is_heading(node: Node) -> bool:
    return any(
        element.tag in HEADING_TAGS for element in (node.holder, *islice(node.holder.iterancestors(), 1))
    )


def _is_phrase(node: Node, text: str, sibling: Node, study: Study) -> bool:
    """Whether the text is stock words, not a value, a link or a list item that many pages happen to share."""
    if text[0].isdigit() or len(text) > _MAX_CAPTION_CHARS or not study.is_template_text(text):
        return False
    return _is_heading(node) or (node.holder.tag != "a" and (sibling.is_text or sibling.element.tag != "li"))


def _onward(
    node: Node, chain: list[Element], branch: Node, caption: _Caption, gap: int, study: Study, many: bool
) -> Iterator[tuple[Path, bool]]:
    """Paths from a caption, across to its sibling `branch` and down `chain` to the node."""
    inline = branch.is_text or branch.element.tag not in BLOCK_TAGS
    if inline and len(chain) < 2 and gap == 1 and not many and not is_crowded(branch):
        yield Path(_rest_of_line(caption), 0.35), True
    for step in _across(branch, caption, gap, inline=inline, repeats=many and not chain):
        if branch.is_text:
            yield step, False
            continue
        for descent in descents(chain, study.vocabulary, many=many):
            # The first link after a caption cannot be a neighbour's value.
            if descent.xpath == "a[1]":
                descent = Path("a[1]", 0.3)
            for last in last_steps(node):
                yield step.then("/", descent).then("/", last), False


def _across(branch: Node, caption: _Caption, gap: int, *, inline: bool, repeats: bool) -> Iterator[Path]:
    test = "text()" if branch.is_text else bare(branch.element)
    if branch.is_text and gap == 1:
        yield Path("following-sibling::node()[1][self::text()]")
    elif inline:
        yield Path(f"following-sibling::{_SOLID}[{gap}][self::{test}]", 0.1 * gap)
    else:
        elements = 1 + sum(not other.is_text for other in islice(nodes_before(branch), gap - 1))
        yield Path(f"following-sibling::*[{elements}][self::{test}]", 0.1 * gap - 0.1)
    # Every sibling up to the next caption: the only way to a list of bare links, or of several <dd>.
    cost = -0.15 if repeats and test not in ("td", "text()") else 0.4
    if not is_crowded(branch):
        yield Path(f"following-sibling::{test}[{_since(caption)}]", cost)
    elif repeats:
        yield Path(f"following-sibling::{test}", cost, positional=True)


def _since(caption: _Caption) -> str:
    """A predicate: no other caption stands between this one and the node."""
    if caption.node.is_text:
        return f"preceding-sibling::node()[self::br or self::{caption.step}][1][self::text()]"
    return f"preceding-sibling::{_like(caption.node.element)}[1][self::{caption.step}]"


def _like(caption: Element) -> str:
    """A step for the captions beside this one. If values are in a <span> too, a class tells them apart."""
    name = caption.get("class")
    return f"span[@class={literal(name)}]" if name and caption.tag == "span" else bare(caption)


def _rest_of_line(caption: _Caption) -> str:
    """The nodes from the caption to the next line break or caption."""
    node = caption.node
    later = (other.element for other in islice(nodes_after(node), 20) if not other.is_text)
    blocks = (bare(element) for element in later if element.tag in BLOCK_TAGS)
    stops = dict.fromkeys(["br", *islice(blocks, 1), *([] if node.is_text else [_like(node.element)])])
    stop = " or ".join(f"self::{tag}" for tag in stops)
    nearest = f"node()[{stop} or self::{caption.step}]" if node.is_text else f"*[{stop}]"
    return f"following-sibling::node()[not({stop})][preceding-sibling::{nearest}[1][self::{caption.step}]]"
