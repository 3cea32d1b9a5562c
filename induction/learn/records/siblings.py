"""Dealing the children of aligned nodes into columns, each with the XPath step that selects it.

A child is known by a caption, a name or its tag, and only then by its position. A position is used together
with the number of siblings it was seen among, so that a missing sibling gives no value and not the next one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from induction.learn.records.headings import headed_cells, says
from induction.learn.records.names import Name
from induction.learn.records.outline import CAPTION, TEXT_TAG, Node, Outline
from induction.learn.value_kinds import looks_test
from induction.page.paths import literal, tag_test
from induction.page.tags import BLOCK_TAGS, CELL_TAGS

Cells: TypeAlias = dict[int, list[Node]]
"""Nodes by the number of their record."""
Family: TypeAlias = tuple[int, list[Node]]
"""A record's number, and children of one of its nodes."""
_Found: TypeAlias = list[tuple[int, Node]]

# Like siblings are told apart by position when this share of their parents have the same number of them.
_FIXED_COUNT_SHARE = 0.75
# More like siblings than this are a list of values, unless they are the cells of a row.
_MAX_POSITIONS = 8
# Text that opens a value this often is the template's caption, and not a chance colon.
_CAPTION_USES = 3


class Mark(Enum):
    """What tells a column's nodes from their siblings, the surest first."""

    CAPTION = 0
    NAME = 1
    TAG = 2
    LOOKS = 3
    """The sign of a price, or the shape of a telephone number."""
    POSITION = 4
    NOTHING = 5


class Step(NamedTuple):
    select: str
    """The step with no test, which is enough where nothing else could be selected."""
    test: str
    mark: Mark
    caption: str = ""
    name: Name | None = None
    position: str = ""

    @property
    def xpath(self) -> str:
        return self.select + (f"[{self.test}]" if self.test else "") + self.position


def deal(families: list[Family], outline: Outline, *, is_row: bool) -> Iterator[tuple[Step, Cells]]:
    """With `is_row` the parents are rows of one table, whose headings may name their cells."""
    marked: dict[Step, _Found] = defaultdict(list)
    for number, siblings in families:
        for node, place, heading, test in headed_cells(siblings, outline) if is_row else ():
            marked[Step(f"*[{place}]", test, Mark.CAPTION, caption=heading)].append((number, node))
        for node in siblings:
            for step in _marks(node, siblings, outline):
                marked[step].append((number, node))
    dealt: set[Node] = set()
    used: dict[str, list[str]] = defaultdict(list)
    rest = _by_tag(families, dealt)
    for step, found in sorted(marked.items(), key=lambda item: _rank(*item)):
        nodes = [node for _, node in found]
        if len({node.parent for node in nodes}) < len(nodes) or not dealt.isdisjoint(nodes):
            continue
        if step.mark is Mark.LOOKS and not _is_loose(nodes, rest[nodes[0].tag]):
            continue
        if step.mark is not Mark.NAME or not _is_variant(nodes, rest[nodes[0].tag], outline):
            dealt.update(nodes)
            for tag in {node.tag for node in nodes}:
                used[tag].append(_identity(step))
            yield step, _cells(found)
    for tag, groups in _by_tag(families, dealt).items():
        yield from _unmarked(tag, used[tag], groups)


def _identity(step: Step) -> str:
    """A predicate that the step's nodes pass and their siblings do not."""
    if step.select.startswith("*["):
        return f"(count(preceding-sibling::*)+1={step.select[2:-1]} and {step.test})"
    return step.test or "true()"


def _by_tag(families: list[Family], dealt: set[Node]) -> dict[str, list[Family]]:
    """The families of each tag, less the nodes already dealt."""
    groups: dict[str, list[Family]] = defaultdict(list)
    for number, siblings in families:
        alike = defaultdict(list)
        for node in siblings:
            if node not in dealt:
                alike[node.tag].append(node)
        for tag, nodes in alike.items():
            groups[tag].append((number, nodes))
    return groups


def _rank(step: Step, found: _Found) -> tuple[bool, int, int]:
    """Captions first; then what takes in the most nodes, which passes over a class that marks a state."""
    return step.mark is not Mark.CAPTION, -len(found), step.mark.value


def _is_variant(nodes: list[Node], groups: list[Family], outline: Outline) -> bool:
    """Whether a name is only a stripe or a highlight: the other records have the same thing in that place."""
    count = _fixed_count(groups)
    rows = [row for _, row in groups if len(row) == count]
    named = set(nodes)
    places = {place for row in rows for place, node in enumerate(row) if node in named}
    if len(places) != 1:
        return False
    (place,) = places
    others = [row[place] for row in rows if row[place] not in named]
    if not others or nodes[0].tag in CELL_TAGS:
        return bool(others)
    return not _usual_parts(nodes, outline).isdisjoint(_usual_parts(others, outline))


def _is_loose(nodes: list[Node], groups: list[Family]) -> bool:
    """Whether most records have the value, among siblings of varying number, so that no position fits."""
    return len(nodes) >= _FIXED_COUNT_SHARE * len(groups) and len({len(row) for _, row in groups}) > 1


def _usual_parts(nodes: list[Node], outline: Outline) -> set[str]:
    counts = Counter(label for node in nodes for label in set(outline.labels[node.start : node.end]))
    return {label for label, count in counts.items() if count >= _FIXED_COUNT_SHARE * len(nodes)}


def _fixed_count(groups: list[Family]) -> int:
    """How many siblings most of the families have; 0 if that varies."""
    count, parents = Counter(len(nodes) for _, nodes in groups).most_common(1)[0]
    is_few = count <= _MAX_POSITIONS or groups[0][1][0].tag in CELL_TAGS
    return count if is_few and parents >= _FIXED_COUNT_SHARE * len(groups) else 0


def _marks(node: Node, siblings: list[Node], outline: Outline) -> Iterator[Step]:
    tag = _tag_step(node.tag)
    if caption := _caption(node, siblings, outline):
        yield Step(tag, caption[1], Mark.CAPTION, caption=caption[0])
    for name in node.names:
        yield Step(tag, name.test, Mark.NAME, name=name)
    for name in node.names:
        # A member's name is a link and a guest's a span, with one class.
        if name.word:
            yield Step("*", name.test, Mark.NAME, name=name)
    if len(node.names) > 1 and (classes := node.element.get("class")):
        yield Step(tag, f"@class={literal(classes)}", Mark.NAME)
    yield Step(tag, "", Mark.TAG)
    is_bare = not node.names and node.end - node.start == 1
    if is_bare and (test := looks_test(outline.texts[node.start].text)):
        yield Step(tag, test, Mark.LOOKS)


def _tag_step(tag: str) -> str:
    return f"{TEXT_TAG}[normalize-space()]" if tag == TEXT_TAG else tag_test(tag)


def _caption(node: Node, siblings: list[Node], outline: Outline) -> tuple[str, str] | None:
    """A nameless node's caption, in the element before it or at its own start, and a test for it."""
    if node.start == node.end or any(name.word for name in node.names):
        return None
    before = siblings[node.place - 1] if node.place else None
    if before and before.tag not in (TEXT_TAG, node.tag) and before.end - before.start == 1:
        text = outline.texts[before.start].text
        if (before.tag in ("dt", "th") or CAPTION.fullmatch(text)) and outline.uses[text] >= _CAPTION_USES:
            return text, f"preceding-sibling::node()[normalize-space()][1][{says(before.element)}]"
    found = CAPTION.match(outline.texts[node.start].text)
    if not found or outline.captions[found[0]] < _CAPTION_USES or node.end - node.start > 2:
        return None
    holders = takewhile(lambda outer: outer is not node, outline.texts[node.start].ancestors())
    # In a named part that fills the node, "Ann:" is how a few posts begin.
    if any(outer.words and outer.tag in BLOCK_TAGS and outer.holds(node) for outer in holders):
        return None
    return found[0], f'starts-with(normalize-space(translate(., "\xa0", " ")), {literal(found[0])})'


def _unmarked(tag: str, used: list[str], groups: list[Family]) -> Iterator[tuple[Step, Cells]]:
    """Columns for the siblings of one tag that nothing marks out. `used` are the tests of those it does."""
    step = _tag_step(tag)
    test = f"not({' or '.join(used)})" if used else ""
    if (count := _fixed_count(groups)) < 2:
        found = [(number, node) for number, nodes in groups for node in nodes]
        yield Step(step, test, Mark.TAG if len(found) == len(groups) else Mark.NOTHING), _cells(found)
        return
    for place in range(count):
        found = [(number, nodes[place]) for number, nodes in groups if len(nodes) == count]
        yield Step(step, test, Mark.POSITION, position=f"[last()={count}][{place + 1}]"), _cells(found)


def _cells(found: _Found) -> Cells:
    cells: Cells = {}
    for number, node in found:
        cells.setdefault(number, []).append(node)
    return cells
