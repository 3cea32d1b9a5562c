"""The rule that selects the elements of a list or of a group.

    <table id="offers"><tr><th>Name</th></tr> <tr><td><a>Kettle</a></td></tr>
    <tr><td>Next page</td></tr></table>

`//table[@id="offers"]/tr` selects too much. A test for a part that every wanted row has, and that the others
lack, narrows it to `//table[@id="offers"]/tr[td/a]`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from induction.learn.columns.nodes import Node
from induction.learn.columns.units import PageSet, thinned
from induction.learn.rules.search import (
    MAX_RULES,
    MAX_TRIES,
    TOLERANCE,
    Choice,
    Outcome,
    best_rules,
    path_rank,
    ranked_paths,
)
from induction.learn.rules.steps import AnchorKind, Path, bare_step, plain_step
from induction.learn.rules.xpath import Paths
from induction.learn.shares import MOST, SOME
from induction.page.model import Element
from induction.page.tags import INVISIBLE_TAGS
from induction.wrapper.fields import Rule

Wanted = Mapping[int, Sequence[Element]]
"""For each unit that is asked, its elements."""
# So many of the wanted elements, and of the others, show which parts tell them apart.
_MAX_COMPARED = 200
_MAX_NARROWED = 12


def container_rule(pages: PageSet, wanted: Wanted, *, many: bool, exact: bool = False) -> Choice | None:
    """The rule that selects these elements; failing that, one that errs on a few."""
    elements = {element for own in wanted.values() for element in own}

    def offer(index: int) -> Iterator[Choice]:
        middle = wanted[index][len(wanted[index]) // 2]
        return container_choices(
            pages, index, middle, wanted, lambda own: own not in elements, many=many, exact=exact
        )

    filled = sorted((index for index in wanted if wanted[index]), key=lambda index: -len(wanted[index]))
    empty = [index for index in wanted if not wanted[index]]
    best: tuple[int, Choice | None] = (0, None)
    for slack in (0, TOLERANCE, 2 * TOLERANCE):

        def judge(rule: Rule, index: int, slack: float = slack) -> Outcome:
            if not pages.units[index].affords(rule.xpath):
                return Outcome.WRONG
            found, own = set(pages.units[index].scope.shown(rule.xpath)), set(wanted[index])
            if len(found ^ own) <= slack * len(own):
                return Outcome.RIGHT if own else Outcome.BLANK
            return Outcome.WRONG if found else Outcome.MISSED

        chosen = best_rules(offer, judge, filled, empty)
        served = [any(judge(own.rule, index) is Outcome.RIGHT for own in chosen) for index in filled]
        if chosen and sum(served) >= SOME * len(served) and sum(served) > best[0]:
            best = sum(served), chosen[0]._replace(rule=Rule(" | ".join(own.rule.xpath for own in chosen)))
        # A rule that is exact on half of the units loses more than one that errs a little on all.
        if best[0] > MOST * len(served):
            break
    return best[1]


def container_choices(
    pages: PageSet,
    index: int,
    element: Element,
    wanted: Wanted,
    is_foreign: Callable[[Element], bool],
    *,
    many: bool,
    exact: bool = False,
) -> Iterator[Choice]:
    """Rules that select an element, the surest first; also narrowed to leave out the foreign elements."""
    plain = Paths(pages, index, Node(element), many=many, plain=True)
    paths = ranked_paths([*plain.direct(), *plain.indirect()], exact)
    named = [path for path in paths if path.anchor <= AnchorKind.NAME and not exact]
    for path in named:
        yield Choice(Rule(path.xpath), *path.rank)
    # Words near a box are often its neighbour's, so any name of its own comes first.
    captioned = ranked_paths(Paths(pages, index, Node(element), many=many).by_caption, exact)
    paths += (path._replace(anchor=max(path.anchor, AnchorKind.STRUCTURE)) for path in captioned[:MAX_RULES])
    paths += list(islice(_narrowed_paths(pages, wanted, is_foreign, paths), _MAX_NARROWED))
    for path in sorted(paths[len(named) :], key=lambda path: path_rank(path, exact)):
        yield Choice(Rule(path.xpath), *path.rank)


def _narrowed_paths(
    pages: PageSet, wanted: Wanted, is_foreign: Callable[[Element], bool], paths: Sequence[Path]
) -> Iterator[Path]:
    elements = [element for own in wanted.values() for element in own]
    compared = thinned(elements, _MAX_COMPARED)
    counts = Counter(part for element in compared for part in _parts(element))
    seen = set()
    for path in paths:
        found = [element for index in wanted for element in pages.units[index].scope.shown(path.xpath)]
        if len(set(found).intersection(elements)) < (1 - TOLERANCE) * len(elements):
            continue
        extras = tuple(filter(is_foreign, found))
        if extras and extras not in seen:
            seen.add(extras)
            others = [_parts(element) for element in thinned(extras, _MAX_COMPARED)]
            yield from _narrowed(path, counts, len(compared), others)


def _narrowed(path: Path, counts: Counter[str], total: int, others: list[dict[str, None]]) -> Iterator[Path]:
    """The path with up to two tests. `counts` says how many of the `total` wanted elements have each part."""
    required = [part for part, count in counts.items() if count == total]
    for _ in range(2):
        removed = {part: sum(part not in parts for parts in others) for part in required}
        # Only a part near the top is ruled out: deep down, another day's record may have anything.
        foreign = Counter(part for parts in others for part in parts if part not in counts)
        removed |= {f"not({part})": count for part, count in foreign.items() if part.count("/") < 2}
        test = max(removed, key=lambda test: (removed[test], -_cost(test)), default="")
        if not test or not removed[test]:
            return
        is_negative = test.startswith("not(")
        part = test[4:-1] if is_negative else test
        others = [parts for parts in others if (part in parts) != is_negative]
        path = path.where(test, AnchorKind.PHRASE)
        yield path


def _cost(test: str) -> int:
    """A named part is the surest, then a short run of tags, and what an element lacks is the least sure."""
    return 4 * test.startswith("not(") + (0 if "[" in test.lstrip("*[") else 1 + test.count("/"))


def _parts(element: Element) -> dict[str, None]:
    """Paths to what the element holds: by name, by tags, and by the number of its children."""
    parts = dict.fromkeys(f"*[{count}]" for count in range(2, min(len(element), MAX_TRIES) + 1))
    trails = {element: ""}
    for part in islice(element.iterdescendants(), MAX_TRIES):
        parent = part.getparent()
        if part.tag not in INVISIBLE_TAGS and parent in trails and parent is not None:
            trails[part] = f"{trails[parent]}{bare_step(part).xpath}/"
            parts[trails[part][:-1]] = None
            if (step := plain_step(part).xpath).endswith("]"):
                parts[step if parent is element else f".//{step}"] = None
    return parts
