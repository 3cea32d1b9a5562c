"""Records that span sibling rows: which of the rows between two records belong to which."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from induction.learn.records.outline import TEXT_TAG, Node, Outline

# More rows than this between two elements make them headings of sections, not records.
_MAX_ROWS = 6
# Adverts sit between some records; a record's own rows sit between most.
_SPANNING_SHARE = 0.7
# Two rows are alike when they share more than this of their parts.
_ALIKE_SHARE = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    node: Node
    """The element that the wrapper selects."""
    rows: dict[int, Node]
    """The record's other rows, by their offset from `node` among its sibling elements."""
    start: int
    end: int
    """The record's text nodes are `Outline.texts[start:end]`, which leaves out records nested in it."""


def gather_rows(nodes: list[Node], outline: Outline) -> list[Record]:
    """A record for each of the nodes, which are in document order."""
    before, after = _reach(nodes, outline)
    taken = set(nodes)
    rows = [_rows(node, -1, before, taken) for node in nodes]
    starts = [min(row.start for row in (node, *own.values())) for node, own in zip(nodes, rows, strict=True)]
    records = []
    for node, own, start, limit in zip(nodes, rows, starts, [*starts[1:], len(outline.texts)], strict=False):
        own |= _rows(node, 1, after, taken)
        records.append(Record(node, own, start, min(limit, max(row.end for row in (node, *own.values())))))
    return records


def _reach(nodes: list[Node], outline: Outline) -> tuple[int, int]:
    """How many rows before and after its element a record may have."""
    neighbours = [(a, b) for a, b in pairwise(nodes) if a.parent is b.parent]
    gaps = [(a, _between(a, b)) for a, b in neighbours]
    filled = [
        gap
        for node, gap in gaps
        if any(row.start < row.end for row in gap) and not any(_alike(row, node, outline) for row in gap)
    ]
    if not filled or len(filled) < _SPANNING_SHARE * len(gaps):
        return 0, 0
    lengths = Counter(map(len, filled))
    usual = lengths.most_common(1)[0][0]
    if usual > _MAX_ROWS:
        return 0, 0
    models = [gap for gap in filled if len(gap) == usual]
    firsts = {a for a, _ in neighbours} - {b for _, b in neighbours}
    before = _rows_before([node for node in nodes if node in firsts], models[:_MAX_ROWS], outline)
    longest = max(length for length, count in lengths.items() if length == usual or count > 1)
    return before, min(_MAX_ROWS, longest) - before


def _rows_before(firsts: list[Node], gaps: list[list[Node]], outline: Outline) -> int:
    """Rows that end a gap belong to the next record if the first record of a page has them too."""
    leading = [_rows(node, -1, len(gaps[0]), set()) for node in firsts]
    reach = 0
    for offset in range(1, len(gaps[0]) + 1):
        if all(gap[-offset].start == gap[-offset].end for gap in gaps):
            continue
        rows = [rows[-offset] for rows in leading if -offset in rows]
        if sum(any(_alike(row, gap[-offset], outline) for gap in gaps) for row in rows) <= len(firsts) / 2:
            break
        reach = offset
    return reach


def _between(first: Node, second: Node) -> list[Node]:
    siblings = first.parent.children[first.place + 1 : second.place] if first.parent else []
    return [node for node in siblings if node.tag != TEXT_TAG]


def _rows(node: Node, direction: int, count: int, taken: set[Node]) -> dict[int, Node]:
    """Up to `count` sibling elements on one side that no record has taken; they are then taken."""
    rows: dict[int, Node] = {}
    siblings = node.parent.children if node.parent else []
    place = node.place + direction
    while len(rows) < count and 0 <= place < len(siblings) and siblings[place] not in taken:
        if siblings[place].tag != TEXT_TAG:
            rows[direction * (len(rows) + 1)] = siblings[place]
        place += direction
    taken.update(rows.values())
    return rows


def _alike(first: Node, second: Node, outline: Outline) -> bool:
    a, b = (set(outline.labels[node.start : node.end]) for node in (first, second))
    return first.tag == second.tag and len(a & b) > _ALIKE_SHARE * len(a | b)
