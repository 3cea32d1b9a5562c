"""The rules that give what was typed.

    <p>Sold by <b class="shop">Ann Lee</b> (new)</p>      seller: Ann Lee

The value stands in the `<b>`, and in the `<p>` between "by" and a bracket. Each such spot suggests rules,
and those that meet the goals of all the examples are kept.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from induction.learn.columns.candidates import candidates
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.cuts import Cut
from induction.learn.columns.facts import CAPTION_ENDS
from induction.learn.columns.nodes import is_link_place, nodes_of
from induction.learn.columns.spots import Spot, finder, list_spots
from induction.learn.columns.types import SHORT_CHARS, is_placeholder
from induction.learn.columns.units import PageSet, thinned
from induction.learn.rules.search import (
    MAX_RULES,
    MAX_TRIES,
    Choice,
    Outcome,
    best_rules,
    choices,
    leaf_count,
    looks_of,
    may_be_struck,
    write_field,
)
from induction.learn.rules.steps import AnchorKind
from induction.learn.schema.meanings import answer, terms_of
from induction.page.hints import is_side_box
from induction.page.struck import struck_on_page, struck_parts
from induction.page.tokens import COLONS
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.formats import Format

# A value seldom has more than a few likely places, and each column costs a search on every page.
_MAX_NODES, _MAX_COLUMNS = 8, 24


@dataclass(frozen=True)
class Goal:
    """What a field holds in one unit."""

    unit: int
    values: tuple[str, ...] | None
    """None if only `wrong` is known; empty if the field is absent here. A list may be given in part."""
    spots: tuple[Spot, ...] = ()
    """Where the first value was picked. If it was not, the unit is searched for it."""
    wrong: tuple[str, ...] = ()
    """Texts that are not this field's."""

    @cached_property
    def keys(self) -> Counter[str]:
        return Counter(map(match_key, self.values or ()))

    def judge(self, found: Sequence[str], pages: PageSet, *, many: bool, is_link: bool = False) -> Outcome:
        keys = Counter(map(match_key, found))
        if not keys.keys().isdisjoint(map(match_key, self.wrong)):
            return Outcome.WRONG
        if not self.values:
            return Outcome.BLANK if self.values is None or all(map(is_placeholder, found)) else Outcome.WRONG
        if not found:
            return Outcome.MISSED
        if not many and len(set(found)) > 1:
            return Outcome.WRONG
        resolve = pages.units[self.unit].origin.resolve
        is_linked = is_link and set(map(resolve, self.values)) <= set(map(resolve, found))
        return Outcome.RIGHT if is_linked or self.keys <= keys else Outcome.WRONG


@dataclass(frozen=True, eq=False)
class FittingColumn:
    """A column that holds the examples."""

    field: Field
    column: Column
    anchor: AnchorKind
    length: int


class GoalSearch:
    def __init__(self, goals: Sequence[Goal], pages: PageSet, many: bool, name: str = "") -> None:
        self._name = name
        self._goals, self._pages, self._many = {goal.unit: goal for goal in goals}, pages, many
        # Once an occurrence has been picked, a rule for another one that happens to agree will not do.
        self._seeds = [goal for goal in goals if goal.spots] or [goal for goal in goals if goal.values]
        self._spots: dict[int, list[Spot]] = {}

    def fit(self, chosen: Sequence[Choice]) -> FittingColumn:
        rules = tuple(choice.rule for choice in chosen)
        field = Field("", rules, self._many, format=Format("url") if reads_link(rules[0]) else None)
        return FittingColumn(
            field, Column.read(field, self._pages), max(choice.anchor for choice in chosen), chosen[0].length
        )

    def judge(self, rule: Rule, index: int) -> Outcome:
        unit, values = self._pages.units[index], self._goals[index].values
        # Reading a text costs far more than selecting it, and most wrong rules select far too much.
        is_one_value = not (self._many or rule.json or rule.after)
        most_leaves = MAX_TRIES // 3 + len(values[0]) if values and is_one_value else 0
        if most_leaves and leaf_count(unit, nodes_of(unit.scope, rule.xpath)) > most_leaves:
            return Outcome.WRONG
        found = rule_texts(rule, unit.scope)
        return self._goals[index].judge(found, self._pages, many=self._many, is_link=reads_link(rule))

    def fitting_rules(self) -> list[Choice]:
        """For each likely spot, the first rule or two of each kind that meet every goal."""
        fitting: dict[Rule, Choice] = {}
        for goal in thinned(self._seeds, MAX_RULES):
            for spots in self._likely_spots(goal):
                # A node that can be cut in several ways gives each way its share.
                share = max(2, (2 + self._many) * MAX_RULES // len(spots))
                for spot in spots:
                    # The menus that have a list's item too must not crowd out the nodes after them.
                    least = share if self._many and spot is spots[0] else 0
                    room = max(least, min(share, _MAX_COLUMNS - len(fitting)))
                    fitting |= {own.rule: own for own in islice(self._varied_rules(goal, spot), room)}
        return list(fitting.values())

    def _varied_rules(self, goal: Goal, spot: Spot) -> Iterator[Choice]:
        kinds: Counter[tuple[int, ...]] = Counter()
        scopes = [self._pages.units[own.unit].scope for own in thinned(self._seeds, MAX_RULES) if self._many]
        for choice in self._choices(goal, spot):
            # Rules for a list may differ only in how much more than the typed items they select.
            kind = (choice.anchor, *(len(scope.nodes(choice.rule.xpath)) for scope in scopes))
            if kinds[kind] < 2 and self._meets(choice.rule):
                kinds[kind] += 1
                yield choice

    def twice_cut(self) -> list[Choice]:
        """Where the examples end at different marks, as "Ace (1990)" and "Pan; reprint (2001)" do."""
        ends = {spot.cut.before for seed in self._seeds for spot in self._all_spots(seed)}
        marks = sorted(end.strip() for end in ends if end.strip() and not any(map(str.isalnum, end)))
        found: list[Choice] = []
        for seed in self._seeds[:1]:
            spots = (spot for own in self._likely_spots(seed, each_alone=True) for spot in own)
            for spot in (own for own in spots if own.cut.before and not own.cut.split):
                for mark in dict.fromkeys(marks):
                    other = spot._replace(cut=spot.cut._replace(split=mark, part=1))
                    found += islice(self._varied_rules(seed, other), 2)
        return found

    def shared_out(self) -> list[Choice]:
        """Where the examples come from different layouts, rules that meet them between them."""

        def offer(index: int) -> list[Choice]:
            goal = self._goals[index]
            found = [
                choice
                for spots in self._likely_spots(goal, each_alone=True)
                for spot in spots
                if not _is_in_prose(spot)
                for choice in self._choices(goal, spot)
            ]
            return sorted(found, key=_doubts_of_choice)

        wanted = [index for index, goal in self._goals.items() if goal.values]
        empty = [index for index in self._goals if index not in wanted]
        chosen = best_rules(offer, self.judge, wanted, empty, tolerance=0) if wanted else []
        return chosen if chosen and self.holds(self.fit(chosen).column) else []

    def aligned_columns(self) -> Iterator[FittingColumn]:
        """Columns of the site tree that hold the examples. They may span layouts that no example has."""
        fitting = (own for own in candidates(self._pages) if own.many <= self._many and self.holds(own))
        for column in sorted(fitting, key=lambda own: -len(own.cells))[:MAX_RULES]:
            if field := write_field("", column):
                field = replace(field, many=self._many, profile=None)
                if self.holds(read := Column.read(field, self._pages)):
                    yield FittingColumn(
                        field,
                        read,
                        AnchorKind.POSITION if column.position else AnchorKind.PHRASE,
                        len(field.rules),
                    )

    def holds(self, column: Column) -> bool:
        for index, goal in self._goals.items():
            found = column.cells[index].values if index in column.cells else ()
            outcome = goal.judge(
                found, self._pages, many=self._many, is_link=bool(column.cells) and column.is_link
            )
            if outcome not in (Outcome.RIGHT, Outcome.BLANK):
                return False
        return bool(column.cells)

    def gives_just_goals(self, rule: Rule) -> bool:
        """Whether it gives each list as typed, with no item more."""
        typed = (goal for goal in self._goals.values() if goal.values)
        return self._meets(rule) and all(
            len(set(rule_texts(rule, self._pages.units[goal.unit].scope))) == len(goal.keys) for goal in typed
        )

    def _meets(self, rule: Rule) -> bool:
        return all(self.judge(rule, index) in (Outcome.RIGHT, Outcome.BLANK) for index in self._goals)

    def _choices(self, goal: Goal, spot: Spot) -> Iterable[Choice]:
        node, cut = spot.node, spot.cut
        if cut.json:
            return [Choice(cut.rule(spot.xpath), AnchorKind.NAME, cut.json.count("."))]
        # A price or a date may be struck out on any later day, though no example's was.
        is_changing = may_be_struck(node.text) or bool(struck_parts(node.holder))
        cut = cut._replace(unstruck=is_changing and not node.is_attribute and not struck_on_page(node.holder))
        looks = looks_of(self._uncut_texts(spot), cut)
        return choices(self._pages, goal.unit, [node], cut, many=self._many, looks=looks)

    def _uncut_texts(self, spot: Spot) -> list[str]:
        """What the spot's place holds on the examples. The words of one alone may be its own."""
        if spot.cut.is_whole:
            return [own.values[0] for own in self._seeds if own.values]
        texts = [spot.node.text]
        for seed in thinned(self._seeds, MAX_RULES):
            alike = (own for own in self._all_spots(seed) if own.cut == spot.cut)
            texts += islice((own.node.text for own in alike if _place(own) == _place(spot)), 1)
        return list(dict.fromkeys(texts))

    def _all_spots(self, goal: Goal) -> list[Spot]:
        if goal.unit not in self._spots:
            first = (goal.values or ("",))[0]
            spots = list(goal.spots) or finder(self._pages, goal.unit).find(first)
            self._spots[goal.unit] = list_spots(spots, first) if self._many else spots
        return self._spots[goal.unit]

    def _likely_spots(self, goal: Goal, *, each_alone: bool = False) -> list[list[Spot]]:
        """Each likely node's spots. A value on one example only, or in a menu, is likely a coincidence."""
        others = [{_place(spot) for spot in self._all_spots(own)} for own in thinned(self._seeds, MAX_RULES)]
        if self._many and goal.values and len(goal.values) > 1:
            others.append({_place(spot) for spot in finder(self._pages, goal.unit).find(goal.values[1])})

        def doubts(spot: Spot) -> int:
            around = (spot.node.holder, *islice(spot.node.holder.iterancestors(), SAMPLED_CELLS))
            is_aside = any(map(is_side_box, around))
            is_unseen = bool(spot.cut.json or spot.cut.hidden or spot.node.is_attribute)
            return 2 * sum(_place(spot) not in places for places in others) + is_aside + is_unseen

        by_node: dict[object, list[Spot]] = defaultdict(list)
        kinds: Counter[object] = Counter()
        # A list of one item shows no separator.
        peers = [own for own in thinned(self._seeds, MAX_RULES) if len(own.keys) > 1 or len(goal.keys) < 2]
        cuts = [{spot.cut for spot in self._all_spots(own)} for own in peers]
        shared = [spot for spot in self._all_spots(goal) if all(_serves(spot.cut, own) for own in cuts)]
        for spot in sorted(shared if shared and not each_alone else self._all_spots(goal), key=doubts):
            key, kind = (spot.node, spot.cut.json), (_place(spot), spot.node.holder.get("class"))
            # A row of teasers must not crowd out the rest.
            has_room = len(by_node) < _MAX_NODES and kinds[kind] < 2
            if key in by_node or has_room or self._stands_behind_name(goal, spot):
                kinds[kind] += key not in by_node
                by_node[key].append(spot)
        groups = [sorted(spots, key=_cut_doubts)[: 2 * MAX_RULES] for spots in by_node.values()]
        return sorted(groups, key=lambda spots: not self._stands_behind_name(goal, spots[0]))

    def _stands_behind_name(self, goal: Goal, spot: Spot) -> bool:
        """Six rows of opening hours may have the typed value, and only one of them is `saturday`."""
        span = None if spot.node.is_attribute else self._pages.units[goal.unit].span(spot.node)
        caption = captions_of(self._pages).before(goal.unit, span[0]) if span else None
        return caption is not None and covers_name(self._name, caption.text)


def covers_name(name: str, caption: str) -> bool:
    return answer(terms_of(name), terms_of(caption)).covered == 1


def _serves(cut: Cut, others: Collection[Cut]) -> bool:
    """Whether another example needs that cut, or can bear it: "Ann Lee (poet)" is cut, and "Bo Day" not."""
    is_tail_cut = bool(cut.before.strip()) and not any(map(str.isalnum, cut.before))
    return cut in others or (is_tail_cut and cut._replace(before="") in others)


def _is_in_prose(spot: Spot) -> bool:
    """A comment may mention any value, and a rule for one example alone has no other to prove it."""
    rest = len(spot.node.text) - sum(map(len, spot.cut.apply(spot.node.text)))
    return (
        rest > SHORT_CHARS and not spot.cut.after.endswith(COLONS) and bool(spot.cut.after or spot.cut.part)
    )


def _doubts_of_choice(choice: Choice) -> tuple[bool, int, bool, int]:
    cut = Cut.of(choice.rule)
    return has_data(cut), choice.anchor, not cut.is_whole, choice.length


def _cut_doubts(spot: Spot) -> tuple[bool, bool]:
    """An example's own words, and a count of many words, seldom hold on other pages."""
    return has_data(spot.cut), counts_words(spot.cut)


def has_data(cut: Cut) -> bool:
    words = cut.before if cut.after.endswith(CAPTION_ENDS) else cut.after + cut.before
    return any(char.isdigit() or char.isupper() for char in words)


def counts_words(cut: Cut) -> bool:
    return cut.split == " " and max(abs(cut.part), abs(cut.through)) > 2


def _place(spot: Spot) -> tuple[object, ...]:
    holder = spot.node.holder
    return (
        spot.cut.json,
        spot.node.is_attribute,
        holder.tag,
        *(own.tag for own in islice(holder.iterancestors(), 3)),
    )


def reads_link(rule: Rule) -> bool:
    return is_link_place(rule.xpath.rpartition("/")[2].partition(")")[0]) and not (
        rule.after or rule.split or rule.json
    )
