"""Which item of a repeated group a click belongs to, so that members can be clicked in any order.

Two clicks are in different items when they sit in twin branches of the tree: siblings built alike.
"""

from collections.abc import Sequence

from induction.learn.columns.nodes import select_nodes
from induction.marking.pages import MarkablePage
from induction.marking.sheet import FieldPath, Mark, Marks, all_marks
from induction.page.model import Element
from induction.page.paths import classes_of, common_ancestor, lineage

# Two siblings with other classes are the halves of one item; three are rows, called odd and even.
_MIN_ROWS = 3


def item_for(
    items: Sequence[Marks], member: FieldPath, mark: Mark, page: MarkablePage, *, many: bool
) -> Marks | None:
    """The marked item that `mark` of `member` belongs to; None if it starts another."""
    element = element_of(mark, page)
    if element is None:
        return None
    fitting: list[tuple[tuple[int, bool, int], Marks]] = []
    for item in items:
        placed = [(path, e) for path, own in all_marks(item) if (e := element_of(own, page)) is not None]
        if many:
            # The values of a list inside an item are twins too, so its other members have the say.
            placed = [(path, other) for path, other in placed if path != member] or placed
        if placed and not any(_in_twins(other, element, same=path == member) for path, other in placed):
            fitting.append((max(_closeness(other, element) for _, other in placed), item))
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def element_of(mark: Mark, page: MarkablePage) -> Element | None:
    nodes = select_nodes(page.document.root, mark.pin) if mark.pin else []
    nodes = nodes or [spot.node for spot in page.text.find(mark.text)]
    return nodes[0].holder if nodes else None


def _branches(marked: Element, clicked: Element) -> tuple[Element, list[Element], list[Element]]:
    """The common ancestor, and the way down from it to each."""
    top = common_ancestor([marked, clicked])
    depth = len(lineage(top))
    return top, lineage(marked)[depth:], lineage(clicked)[depth:]


def _closeness(marked: Element, clicked: Element) -> tuple[int, bool, int]:
    """Where an item spans several rows, a click belongs to the nearest one that starts above it."""
    top, own, other = _branches(marked, clicked)
    gap = top.index(other[0]) - top.index(own[0]) if own and other else 0
    return len(lineage(top)), gap >= 0, -abs(gap)


def _in_twins(marked: Element, clicked: Element, *, same: bool) -> bool:
    """`same` says that both are values of one member."""
    top, own, other = _branches(marked, clicked)
    if not own or not other or own[0].tag != other[0].tag:
        return False
    are_alike = _kind(own[0]) == _kind(other[0])
    if not are_alike and sum(child.tag == own[0].tag for child in top) < _MIN_ROWS:
        return False
    if same:
        return are_alike or list(map(_kind, own[1:] or own)) == list(map(_kind, other[1:] or other))
    counterparts = [other[0]]
    for step in own[1:]:
        counterparts = [child for parent in counterparts for child in parent if _kind(child) == _kind(step)]
    return any(counterpart not in other for counterpart in counterparts)


def _kind(element: Element) -> tuple[object, list[str]]:
    return element.tag, classes_of(element)[:1]
