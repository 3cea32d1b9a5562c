"""Which occurrences of the known values candidate rules are written from."""

from collections.abc import Iterable, Sequence

from induction.learn.fields.cuts import SEPARATORS
from induction.learn.fields.goals import Goal
from induction.learn.fields.locate import match_key
from induction.learn.fields.nodes import Cut, Node, Spot
from induction.learn.fields.study import Study
from induction.page.paths import lineage

# Three pages show most of a field's variety, and a value seldom has more than a few likely places.
_SEED_PAGES = 3
_NODES_PER_PAGE = 8
# A place that holds the value on one example page only is most likely a coincidence.
_UNSHARED_COST = 1.0


def seed_spots(goals: Sequence[Goal], study: Study, *, many: bool) -> list[tuple[int, Spot]]:
    """Pages, and the likeliest readings of the goal's first value on each."""
    # Once an occurrence has been picked, a rule for another one that happens to agree will not do.
    seeds = [goal for goal in goals if goal.spots] or [goal for goal in goals if goal.values]
    seeds = seeds[:: max(1, len(seeds) // _SEED_PAGES)][:_SEED_PAGES]
    readings = [goal.spots or _search(goal, study, many) for goal in seeds]
    places = [{_place(spot.node) for spot in spots} for spots in readings]
    found: list[tuple[int, Spot]] = []
    for goal, spots in zip(seeds, readings, strict=True):
        priced = [
            spot.dearer(_UNSHARED_COST * any(_place(spot.node) not in p for p in places)) for spot in spots
        ]
        priced.sort(key=lambda spot: spot.cost)
        nodes = _unlike(dict.fromkeys(spot.node for spot in priced))[:_NODES_PER_PAGE]
        found += ((goal.page, spot) for spot in priced if spot.node in nodes)
    return found


def list_readings(spots: Sequence[Spot], first: str) -> list[Spot]:
    """The readings, and those in which the item's text node holds the whole list between separators."""
    found = [spot for spot in spots if not spot.cut.part]
    for node in dict.fromkeys(spot.node for spot in spots if not spot.cut.json):
        text = node.text
        leads = {
            spot.cut.after for spot in spots if spot.node == node and spot.cut.after.endswith((":", "："))
        }
        cost = min(spot.cost for spot in spots if spot.node == node)
        for after in sorted(leads | {""}):
            rest = text.partition(after)[2] if after else text
            for separator in (*SEPARATORS, "/"):
                parts = rest.split(separator)
                if len(parts) > 1 and match_key(first) in map(match_key, parts):
                    found.append(Spot(node, Cut(after=after, split=separator), cost - 0.1))
    return found


def _search(goal: Goal, study: Study, many: bool) -> list[Spot]:
    page, values = study.page_text(goal.page), goal.values or ()
    spots = page.find(values[0])
    if not many:
        return spots
    spots = list_readings(spots, values[0])
    if len(values) < 2:
        return spots
    # The occurrence that is meant has the list's next item in a place like its own.
    places = {_place(spot.node) for spot in page.find(values[1])}
    return [spot.dearer(_UNSHARED_COST * (_place(spot.node) not in places)) for spot in spots]


def _unlike(nodes: Iterable[Node]) -> list[Node]:
    """At most two nodes of each kind, so that a row of teasers does not crowd out the rest."""
    kinds: dict[object, list[Node]] = {}
    for node in nodes:
        kinds.setdefault((_place(node), node.is_text, node.holder.get("class")), []).append(node)
    return [node for kind in kinds.values() for node in kind[:2]]


def _place(node: Node) -> tuple[object, ...]:
    return tuple(element.tag for element in lineage(node.holder)[-4:])
