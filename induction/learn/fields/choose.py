"""Choosing a field's rules: best-first search over candidates, with the unlabelled pages as the judge.

Many rules fit a few examples. Each is scored by how often it gives one plausible value on the other
pages, less the cost of what it relies on. Where no rule fits every example, several share them out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from induction.learn.fields.candidates import Candidate, Footing, candidates
from induction.learn.fields.goals import Goal, Likeness, Outcome
from induction.learn.fields.locate import is_link_place
from induction.learn.fields.nodes import Cut, Node, Spot
from induction.learn.fields.seeds import seed_spots
from induction.learn.fields.study import COLONS, Study
from induction.page.linked_data import SCRIPTS
from induction.wrapper.fields import Rule, rule_texts

# Filling every other page is worth three positions.
_QUALITY_WEIGHT = 6.0
# Several values on a page are a fault that a user sees, so they are better than none and worse than one.
_AMBIGUOUS_CREDIT = 0.5
_CONSTANT_COST = 0.8
# When lists were typed whole, a rule that gives more than was typed loses to any that does not.
_SURPLUS_COST = 4.0
# Whoever types this many items has most likely typed them all.
_WHOLE_LIST_ITEMS = 5
# Blank or repeated nodes that a good rule may select beside its values.
_SPARE_NODES = 12
_LITERAL = re.compile(r'"([^"]*)"')
_JUDGED_ITEMS = 30
_FURNITURE_SHARE = 0.9
_MAX_RULES = 3
# So many paths with one cut, each silent on most pages, show that the cut is at fault.
_PATHS_PER_CUT = 8
# A spare rule has to have been seen agreeing with the first; once or twice can be chance.
_MIN_AGREEMENTS = 3


@dataclass(frozen=True)
class Effort:
    """How hard to search, and how exactly the goals must be met."""

    tries: int = 400
    """The most paths that are tried on the goals."""
    fits: int = 16
    """How many rules that meet the goals are enough to choose from."""
    tolerance: float = 0.0
    """The share of goals that a rule may miss, for goals that a program found rather than a person."""
    whole_lists: bool = False
    """Whether the goals give every item of their lists."""


class Option(NamedTuple):
    """A candidate rule."""

    cost: float
    rule: Rule
    footing: Footing
    is_link: bool


@dataclass(frozen=True)
class Choice:
    """A rule, and how it did on the pages of a study."""

    rule: Rule
    footing: Footing
    is_link: bool
    score: float
    found: list[list[str]]
    """Its values on each page."""
    strays: bool
    """Whether some of them look like a neighbour's."""


def choose_rules(goals: Sequence[Goal], study: Study, *, many: bool, effort: Effort) -> list[Choice]:
    """The ranked rules that meet the goals; none if there are none."""
    looks_whole = any(len(goal.values or ()) >= _WHOLE_LIST_ITEMS and not goal.in_part for goal in goals)
    if looks_whole and not effort.whole_lists:
        exact = _ranked_rules(goals, study, many, replace(effort, whole_lists=True))
        return exact or _ranked_rules(goals, study, many, effort)
    return _ranked_rules(goals, study, many, effort)


def _ranked_rules(goals: Sequence[Goal], study: Study, many: bool, effort: Effort) -> list[Choice]:
    pages = list(range(len(study)))
    chosen: list[Choice] = []
    while len(chosen) < _MAX_RULES and any(goal.values for goal in goals):
        fits, partial = _Search(goals, pages, study, many, effort).run()
        if fits:
            best = _best(fits)
            return [*chosen, best] if chosen else [best, *_spares(best, fits, many)]
        if partial is None:
            break
        chosen.append(partial)
        goals = [goal for goal in goals if not partial.found[goal.page]]
        pages = [page for page in pages if not partial.found[page]]
    return []


class _Search:
    def __init__(
        self, goals: Sequence[Goal], pages: list[int], study: Study, many: bool, effort: Effort
    ) -> None:
        self._goals, self._study, self._many, self._effort = goals, study, many, effort
        known = {goal.page for goal in goals if goal.values is not None}
        self._unlabelled = [page for page in pages if page not in known]
        self._given = {value for goal in goals for value in goal.values or ()}
        self._likeness = Likeness(self._given)
        self._wanted = sum(bool(goal.values) for goal in goals)
        self._allowed = int(effort.tolerance * self._wanted)

    def run(self) -> tuple[list[Choice], Choice | None]:
        """The rules that meet the goals, or else the best that meets some and is silent on the rest."""
        fits: list[Choice] = []
        partial: list[tuple[float, Option]] = []
        progress = 0.0
        fits_by_cut: Counter[tuple[str, str]] = Counter()
        for option in self._options():
            # A cut at this page's own words fits by every path, and would crowd out the cuts after it.
            cut = (option.rule.after, option.rule.before)
            if any(cut) and fits_by_cut[cut] >= _PATHS_PER_CUT:
                continue
            outcomes = self._outcomes(option)
            misses = outcomes[Outcome.EMPTY] + outcomes[Outcome.WRONG]
            if outcomes[Outcome.WRONG] > self._allowed or misses >= self._wanted:
                continue
            if misses > self._allowed:
                partial.append((misses + option.cost, option))
                continue
            fits.append(self._choice(option, misses))
            fits_by_cut[cut] += 2 * sum(map(bool, fits[-1].found)) < len(self._study)
            # A rule that leaves pages out is a reason to look further.
            progress += 1 if not misses and all(fits[-1].found[p] for p in self._unlabelled) else 0.4
            if progress >= self._effort.fits:
                break
        if fits or not partial:
            return fits, None
        return [], self._choice(min(partial, key=lambda pair: pair[0])[1], 0)

    def _options(self) -> Iterator[Option]:
        """Each candidate path with each cut of its node, cheapest first."""
        readings: dict[tuple[int, Node], list[Spot]] = {}
        for page, spot in seed_spots(self._goals, self._study, many=self._many):
            readings.setdefault((page, spot.node), []).append(spot)
        priced: list[tuple[float, Candidate, Spot]] = []
        for (page, node), spots in readings.items():
            paths = [Candidate(0.0, SCRIPTS, Footing.NAME)]
            if not spots[0].cut.json:
                paths = candidates(node, self._study.roots[page], self._study, many=self._many)
            priced += ((path.cost + spot.cost, path, spot) for path in paths for spot in spots)
        priced.sort(key=lambda item: item[0])
        likeliest = min((spot.cost for _, _, spot in priced), default=0.0) + 0.1
        tried: dict[str, set[tuple[bool, Cut]]] = {}
        for cost, path, spot in priced:
            # Cheap paths to unlikely places must not crowd out a position at the likeliest.
            if len(tried) > self._effort.tries * (2 if spot.cost <= likeliest else 1):
                continue
            cuts = tried.setdefault(path.xpath, set())
            if (path.join, spot.cut) not in cuts:
                cuts.add((path.join, spot.cut))
                rule = Rule(path.xpath, join=path.join, **spot.cut._asdict())
                yield Option(cost, rule, _footing(rule, path.footing), is_link_place(spot.node.place))

    def _outcomes(self, option: Option) -> Counter[Outcome]:
        """How the rule does on the goals, counted until it has been wrong too often."""
        outcomes: Counter[Outcome] = Counter()
        for goal in self._goals:
            outcomes[self._outcome(option, goal)] += 1
            if outcomes[Outcome.WRONG] > self._allowed:
                break
            # Found goals are many, and a rule has to meet at least the one that it was written from.
            if self._effort.tolerance and outcomes.total() - outcomes[Outcome.RIGHT] > min(
                self._allowed, outcomes[Outcome.RIGHT] + 1
            ):
                return Counter({Outcome.WRONG: len(self._goals)})
        return outcomes

    def _outcome(self, option: Option, goal: Goal) -> Outcome:
        scope, rule = self._study.scopes[goal.page], option.rule
        if goal.values and not (rule.join or rule.json or rule.after or rule.split):
            # Counting nodes is far cheaper than reading them.
            selected, wanted = len(scope.nodes(rule.xpath)), len(goal.values)
            if selected > wanted + _SPARE_NODES and (self._effort.whole_lists or not self._many):
                return Outcome.WRONG
        found = rule_texts(rule, scope)
        if self._many and self._effort.whole_lists and len(found) > len(goal.values or found):
            return Outcome.WRONG
        return goal.judge(
            found, many=self._many, origin=self._study.origins[goal.page] if option.is_link else None
        )

    def _choice(self, option: Option, misses: int) -> Choice:
        found = [rule_texts(option.rule, scope) for scope in self._study.scopes]
        by_position = option.footing is Footing.POSITION or bool(option.rule.split)
        credits = [self._credit(found[page], by_position) for page in self._unlabelled]
        quality = fmean([1.0, *credits]) - misses / self._wanted
        is_constant = len(found) > 2 and all(texts == found[0] for texts in found)
        score = _QUALITY_WEIGHT * quality - option.cost - _CONSTANT_COST * is_constant - self._surplus(found)
        return Choice(option.rule, option.footing, option.is_link, score, found, min(credits, default=0) < 0)

    def _credit(self, texts: list[str], by_position: bool) -> float:
        if not texts:
            return 0.0
        if self._many:
            spread = texts[:: 1 + len(texts) // _JUDGED_ITEMS]
            return fmean(0.0 if self._is_furniture(text) else self._likeness(text) for text in spread)
        likeness = self._likeness(texts[0], by_position=by_position)
        return likeness * (_AMBIGUOUS_CREDIT if len(set(texts)) > 1 else 1.0)

    def _is_furniture(self, text: str) -> bool:
        """Whether an item that nobody gave is on nearly every page, as a side bar's are."""
        return text not in self._given and self._study.census[text] > max(
            3, _FURNITURE_SHARE * len(self._study)
        )

    def _surplus(self, found: list[list[str]]) -> float:
        if not self._many:
            return 0.0
        typed = [(len(goal.values), len(found[goal.page])) for goal in self._goals if goal.values]
        share = fmean(max(0.0, 1 - given / max(1, count)) for given, count in typed)
        if not share or max(given for given, _ in typed) == 1 or any(goal.in_part for goal in self._goals):
            return share / 2
        return _SURPLUS_COST + 2 * share


def _footing(rule: Rule, of_path: Footing) -> Footing:
    """A cut at a caption is as sure as a path from one; a cut at other words is not."""
    if not any(map(str.isalpha, rule.after)):
        return of_path
    if rule.after[-1] in COLONS and of_path < Footing.POSITION:
        return Footing.CAPTION
    return max(of_path, Footing.NAME)


def _best(fits: list[Choice]) -> Choice:
    # A captioned value is absent where its caption is; whatever a position finds there is a neighbour.
    if any(choice.footing is Footing.CAPTION for choice in fits):
        fits = [choice for choice in fits if choice.footing <= Footing.NAME]
    return max(fits, key=lambda choice: choice.score)


def _spares(best: Choice, fits: list[Choice], many: bool) -> list[Choice]:
    """Rules that never contradict the best: those that fill its gaps, or else one with other anchors."""
    sound = [
        choice
        for choice in fits
        if choice.footing <= Footing.NAME and not choice.strays and _confirms(choice, best, many)
    ]
    chosen = [best]
    for choice in sorted(sound, key=lambda choice: -choice.score):
        fills_gap = any(
            texts and not any(own.found[page] for own in chosen) for page, texts in enumerate(choice.found)
        )
        if fills_gap and len(chosen) < _MAX_RULES and all(_confirms(choice, own, many) for own in chosen):
            chosen.append(choice)
    # A spare that gains nothing in the sample would only slow the pages that lack an optional field.
    if len(chosen) == 1 and all(best.found):
        others = [c for c in sound if not _names(c) >= _names(best) or c.rule.join != best.rule.join]
        chosen += sorted(others, key=lambda choice: len(_names(choice) & _names(best)) - choice.score)[:1]
    return chosen[1:]


def _confirms(choice: Choice, other: Choice, many: bool) -> bool:
    both = [(texts, own) for texts, own in zip(choice.found, other.found, strict=True) if texts and own]
    is_clear = many or all(len(set(texts)) < 2 for texts in choice.found)
    return is_clear and len(both) >= _MIN_AGREEMENTS and all(_same(texts, own, many) for texts, own in both)


def _same(texts: list[str], others: list[str], many: bool) -> bool:
    return texts == others if many else set(texts) == set(others)


def _names(choice: Choice) -> set[str]:
    """The captions, ids and classes that the rule relies on."""
    return {word for name in _LITERAL.findall(choice.rule.xpath) for word in name.split()}
