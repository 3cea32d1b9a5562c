"""Candidate XPath for one node: from its caption, from an id, class or itemprop, and last by position."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice, takewhile
from typing import NamedTuple

from induction.learn.fields.captions import caption_paths, is_crowded
from induction.learn.fields.nodes import Node, nodes_before
from induction.learn.fields.steps import POSITION_COST, Path, bare, descents, last_steps, named_steps
from induction.learn.fields.study import Study
from induction.page.model import Element
from induction.page.paths import lineage
from induction.page.tags import BLOCK_TAGS

# Beyond this many named ancestors, or this many levels, a path says nothing of the value.
_MAX_ANCHORS = 5
_MAX_LEVELS = 40
# A search of the whole page also finds teasers, and is slower than one under an anchor that fields share.
_UNSCOPED_COST = 0.45
_FIRST_MATCH_COST = 1.5


class Footing(IntEnum):
    """What a path relies on, the surest first."""

    CAPTION = 0
    NAME = 1
    """An id, class or itemprop on the value's element or its parent."""
    STRUCTURE = 2
    POSITION = 3


class Candidate(NamedTuple):
    cost: float
    xpath: str
    footing: Footing
    join: bool = False


def candidates(node: Node, root: Element, study: Study, *, many: bool = False) -> list[Candidate]:
    """Paths to `node`, cheapest first. With `many`, paths that also reach the nodes like it."""
    if study.relative and root not in lineage(node.holder):
        found = list(_beside(node, root, study, many))
    else:
        found = [*_captioned(node, root, study, many), *_anchored(node, root, study, many)]
    if not many:
        found += [
            Candidate(c.cost + _FIRST_MATCH_COST, f"({c.xpath})[1]", Footing.POSITION)
            for c in sorted(found)[:8]
            if not c.join
        ]
    return sorted(found)


def _captioned(node: Node, root: Element, study: Study, many: bool) -> Iterator[Candidate]:
    starts: dict[Element, list[tuple[Path, str]]] = {}
    for parent, path, sure, join in caption_paths(node, study, root, many=many):
        if parent not in starts:
            starts[parent] = list(_starts(parent, root, study))
        for start, joint in starts[parent]:
            whole = start.then(joint, path)
            footing = Footing.CAPTION if sure else _plain_footing(whole)
            yield Candidate(
                whole.cost, whole.xpath.removeprefix("./") if joint == "/" else whole.xpath, footing, join
            )


def _starts(parent: Element, root: Element, study: Study) -> Iterator[tuple[Path, str]]:
    """Where a search for a caption among the children of `parent` can start."""
    if study.relative:
        yield Path("."), "/" if parent is root else "//"
    else:
        yield Path("", _UNSCOPED_COST), "//"
    for rank, (element, steps) in enumerate(islice(_anchors(parent, root, study), 3)):
        start = Path(_search(study) + steps[0].xpath, steps[0].cost / 3 + 0.05 * rank + 0.2 * study.relative)
        yield start, "/" if element is parent else "//"


def _anchored(node: Node, root: Element, study: Study, many: bool) -> Iterator[Candidate]:
    below = lineage(node.holder)
    anchors = list(islice(_anchors(node.holder, root, study), _MAX_ANCHORS))
    ends = [(last, False) for last in last_steps(node)]
    if not many and (line := _line_step(node)):
        ends.append((line, True))
    for path, named in _to_holder(below, anchors, root, study, many):
        for last, join in ends:
            whole = path.then("/", last)
            footing = Footing.NAME if named and not whole.positional else _plain_footing(whole)
            yield Candidate(
                whole.cost,
                whole.xpath.removeprefix("./") if whole.xpath[:3] != ".//" else whole.xpath,
                footing,
                join,
            )


def _to_holder(
    line: list[Element], anchors: list[tuple[Element, list[Path]]], root: Element, study: Study, many: bool
) -> Iterator[tuple[Path, bool]]:
    """Paths to the last element of `line`, each with whether a name is on that element or its parent."""
    for rank, (element, steps) in enumerate(anchors):
        chain = line[line.index(element) + 1 :]
        downs = list(descents(chain, study.vocabulary, many=many))
        for step in steps[: 1 if rank > 1 else None]:
            start = Path(
                _search(study) + step.xpath, step.cost + 0.1 + _UNSCOPED_COST * step.xpath.startswith("a[c")
            )
            yield from ((start.then("/", down), len(chain) < 2) for down in downs)
        if rank > 1:
            continue
        for down in downs if chain else ():
            first = Path(f"({_search(study)}{steps[0].xpath})[1]", steps[0].cost + _FIRST_MATCH_COST, True)
            yield first.then("/", down), False
        for distance, (_, outer) in enumerate(anchors[rank + 1 :]):
            scope = Path(_search(study) + outer[0].xpath, outer[0].cost / 2 + 0.03 * distance)
            for step in steps[:2]:
                yield from ((scope.then("//", step).then("/", down), len(chain) < 2) for down in downs)
    chain = line[line.index(root) + 1 :]
    if len(chain) <= _MAX_LEVELS:
        start = (
            Path(".", 0.3)
            if study.relative
            else Path("/html", 0.0 if line[1:2] and line[1].tag == "head" else 1.0)
        )
        yield from ((start.then("/", down), False) for down in descents(chain, study.vocabulary, many=many))


def _beside(node: Node, root: Element, study: Study, many: bool) -> Iterator[Candidate]:
    """Paths into a later sibling of the container, for a group that has no element of its own."""
    if node == Node(root, "tail"):
        yield Candidate(0.0, "following-sibling::node()[1][self::text()]", Footing.STRUCTURE)
    line = lineage(node.element)
    for place, sibling in enumerate(root.itersiblings(), 1):
        if sibling in line:
            step = Path(f"following-sibling::*[{place}][self::{bare(sibling)}]")
            if node == Node(sibling, "tail"):
                yield Candidate(
                    0.0, f"{step.xpath}/following-sibling::node()[1][self::text()]", Footing.STRUCTURE
                )
                return
            chain = lineage(node.holder)[line.index(sibling) + 1 :]
            for down in descents(chain, study.vocabulary, many=many):
                for last in last_steps(node):
                    whole = step.then("/", down).then("/", last)
                    yield Candidate(whole.cost, whole.xpath, _plain_footing(whole))
            return


def _anchors(element: Element, root: Element, study: Study) -> Iterator[tuple[Element, list[Path]]]:
    """The element and its ancestors under `root` that have a name, nearest first."""
    upward = takewhile(lambda e: e is not root and e.tag != "body", (element, *element.iterancestors()))
    for ancestor in islice(upward, _MAX_LEVELS):
        if steps := named_steps(ancestor, study.vocabulary):
            yield ancestor, steps


def _line_step(node: Node) -> Path | None:
    """Everything between the two `<br>` around a text node."""
    if not node.is_text or is_crowded(node) or node.holder.find("br") is None:
        return None
    if any(child.tag != "br" and child.tag in BLOCK_TAGS for child in node.holder):
        return None
    breaks = sum(not other.place and other.element.tag == "br" for other in nodes_before(node))
    return Path(f"node()[count(preceding-sibling::br)={breaks}]", POSITION_COST - 0.7, True)


def _search(study: Study) -> str:
    return ".//" if study.relative else "//"


def _plain_footing(path: Path) -> Footing:
    return Footing.POSITION if path.positional else Footing.STRUCTURE
