"""Choosing a field's rules: best-first search over candidates, with the unlabelled pages as the judge.

Many rules fit a few examples. Each is scored by how often it gives one plausible value on the other
pages, less the cost of what it relies on. Where no rule fits every example, several share them out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from induction.learn.fields.candidates import Footing, candidates
from induction.learn.fields.goals import Goal, Likeness, Outcome
from induction.learn.fields.locate import LINK_PLACES
from induction.learn.fields.nodes import Spot
from induction.learn.fields.seeds import seed_spots
from induction.learn.fields.study import Study
from induction.wrapper.fields import Rule, rule_texts
from induction.wrapper.linked_data import SCRIPTS

# Filling every other page is worth three positions.
_QUALITY_WEIGHT = 6.0
# Several values on a page are a fault that a user sees, so they are better than none and worse than one.
_AMBIGUOUS_CREDIT = 0.5
_CONSTANT_COST = 0.8
# When lists were typed whole, a rule that gives more than was typed loses to any that does not.
_SURPLUS_COST = 4.0
_MAX_RULES = 3
# A spare rule has to have been seen agreeing with the first; once or twice can be chance.
_MIN_AGREEMENTS = 3


@dataclass(frozen=True)
class Effort:
    """How hard to search, and how exactly the goals must be met."""

    tries: int = 600
    """The most candidates that are tried on the goals."""
    fits: int = 16
    """The most candidates that meet the goals and are then run on every page."""
    tolerance: float = 0.0
    """The share of goals that a rule may miss, for goals that a program found rather than a person."""


@dataclass(frozen=True)
class Choice:
    """A rule, and how it did on the pages of a study."""

    rule: Rule
    footing: Footing
    is_link: bool
    score: float
    found: list[list[str]]
    """Its values on each page."""


def choose_rules(goals: Sequence[Goal], study: Study, *, many: bool, effort: Effort) -> list[Choice]:
    """The ranked rules that meet the goals; none if there are none."""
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
        self._likeness = Likeness([value for goal in goals for value in goal.values or ()])
        self._allowed = int(effort.tolerance * sum(bool(goal.values) for goal in goals))

    def run(self) -> tuple[list[Choice], Choice | None]:
        """The rules that meet the goals, and the best of those that meet some and are silent on the rest."""
        fits: list[Choice] = []
        partial: tuple[float, float, Rule, Footing, bool] | None = None
        for cost, rule, footing, is_link in self._candidates():
            outcomes = self._outcomes(rule, is_link)
            if outcomes is None:
                continue
            misses = len(outcomes) - outcomes.count(Outcome.RIGHT)
            if misses <= self._allowed:
                fits.append(
                    self._choice(rule, footing, is_link, cost + _QUALITY_WEIGHT * misses / len(outcomes))
                )
                if len(fits) >= self._effort.fits and (misses == 0 or len(fits) >= 3 * self._effort.fits):
                    break
            elif outcomes.count(Outcome.EMPTY) < sum(bool(g.values) for g in self._goals) - outcomes.count(
                Outcome.WRONG
            ):
                if partial is None or misses + cost < partial[0]:
                    partial = (misses + cost, cost, rule, footing, is_link)
        return fits, None if fits or partial is None else self._choice(*partial[2:], partial[1])

    def _candidates(self) -> Iterator[tuple[float, Rule, Footing, bool]]:
        study = self._study
        costs: dict[tuple[str, bool, Spot], tuple[float, Footing]] = {}
        paths = {}
        for page, spot in seed_spots(self._goals, study, many=self._many):
            if spot.cut.json:
                costs[SCRIPTS, False, spot] = spot.cost, Footing.NAME
                continue
            if spot.node not in paths:
                paths[spot.node] = candidates(spot.node, study.roots[page], study, many=self._many)
            for cost, xpath, footing, join in paths[spot.node]:
                costs.setdefault((xpath, join, spot), (cost + spot.cost, footing))
        seen: set[tuple[object, ...]] = set()
        tried: set[str] = set()
        for (xpath, join, spot), (cost, footing) in sorted(costs.items(), key=lambda item: item[1]):
            if (xpath, join, spot.cut) not in seen:
                seen.add((xpath, join, spot.cut))
                tried.add(xpath)
                if len(tried) > self._effort.tries:
                    return
                yield (
                    cost,
                    Rule(xpath, join=join, **spot.cut._asdict()),
                    footing,
                    spot.node.place in LINK_PLACES,
                )

    def _outcomes(self, rule: Rule, is_link: bool) -> list[Outcome] | None:
        """The rule's outcome for each goal; None as soon as it is wrong too often."""
        outcomes, wrong = [], 0
        for goal in self._goals:
            found = rule_texts(rule, self._study.scopes[goal.page])
            base = self._study.bases[goal.page] if is_link else None
            outcome = goal.judge(found, many=self._many, base=base)
            if self._effort.tolerance and self._many and len(found) > len(goal.values or found):
                outcome = Outcome.WRONG
            wrong += outcome is Outcome.WRONG
            if wrong > self._allowed:
                return None
            outcomes.append(outcome)
        return outcomes

    def _choice(self, rule: Rule, footing: Footing, is_link: bool, cost: float) -> Choice:
        found = [rule_texts(rule, scope) for scope in self._study.scopes]
        quality = fmean([1.0, *(self._credit(found[page]) for page in self._unlabelled)])
        if len(found) > 2 and all(texts == found[0] for texts in found):
            cost += _CONSTANT_COST
        return Choice(rule, footing, is_link, _QUALITY_WEIGHT * quality - cost - self._surplus(found), found)

    def _credit(self, texts: list[str]) -> float:
        if not texts:
            return 0.0
        if self._many:
            return fmean(map(self._likeness, texts[:10]))
        return self._likeness(texts[0]) * (_AMBIGUOUS_CREDIT if len(set(texts)) > 1 else 1.0)

    def _surplus(self, found: list[list[str]]) -> float:
        if not self._many:
            return 0.0
        typed = [(len(goal.values), len(found[goal.page])) for goal in self._goals if goal.values]
        share = fmean(max(0.0, 1 - given / max(1, count)) for given, count in typed)
        if not share or max(given for given, _ in typed) == 1:
            return share / 2
        return _SURPLUS_COST + 2 * share


def _best(fits: list[Choice]) -> Choice:
    # A captioned value is absent where its caption is; whatever a position finds there is a neighbour.
    if any(choice.footing is Footing.CAPTION for choice in fits):
        fits = [choice for choice in fits if choice.footing <= Footing.NAME]
    return max(fits, key=lambda choice: choice.score)


def _spares(best: Choice, fits: list[Choice], many: bool) -> list[Choice]:
    """Rules on another footing that give the same values, for pages on which the best finds nothing."""
    chosen = [best]
    for choice in sorted(fits, key=lambda choice: -choice.score):
        if len(chosen) == _MAX_RULES or choice.footing > Footing.NAME:
            continue
        agreements = sum(
            bool(texts) and _same(texts, own, many)
            for texts, own in zip(choice.found, best.found, strict=True)
        )
        sound = many or all(len(set(texts)) < 2 for texts in choice.found)
        if (
            sound
            and agreements >= _MIN_AGREEMENTS
            and all(_complements(choice, other, many) for other in chosen)
        ):
            chosen.append(choice)
    return chosen[1:]


def _complements(choice: Choice, other: Choice, many: bool) -> bool:
    """Whether a rule never contradicts another, and can find a value where the other cannot."""
    pairs = list(zip(choice.found, other.found, strict=True))
    if any(texts and own and not _same(texts, own, many) for texts, own in pairs):
        return False
    if any(texts and not own for texts, own in pairs):
        return True
    # With nothing gained in the sample, a spare for an optional field would only slow its absent pages.
    different = choice.footing != other.footing or _last_step(choice) != _last_step(other)
    return different and all(own for _, own in pairs)


def _same(texts: list[str], others: list[str], many: bool) -> bool:
    return texts == others if many else set(texts) == set(others)


def _last_step(choice: Choice) -> str:
    return choice.rule.xpath.rpartition("/")[2].partition("[")[0]
