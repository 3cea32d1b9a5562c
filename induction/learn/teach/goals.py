"""The column that holds the examples.

    page 1: <i class="list">£30</i> <b class="ours">£30</b>      price: £30
    page 2: <i class="list">£45</i> <b class="ours">£40</b>      not labelled

Each place where a typed value stands suggests rules, and each rule that meets all the examples reads a
column. The model chooses among those columns, by how they do on the pages that nobody labelled.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.cuts import Cut
from induction.learn.columns.lexicon import concepts, share_in
from induction.learn.columns.nodes import is_link_place, nodes_of
from induction.learn.columns.profile import shape
from induction.learn.columns.spots import Spot, finder, list_spots
from induction.learn.columns.types import COLONS, SHORT_CHARS, is_placeholder, kind_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.rank.features import column_features, is_declared, own_names
from induction.learn.rank.model import model
from induction.learn.rules.search import (
    MAX_RULES,
    MAX_TRIES,
    Choice,
    Outcome,
    best_rules,
    choices,
    is_priced,
    leaf_count,
    looks_of,
    profiled,
    write_field,
)
from induction.learn.rules.steps import AnchorKind
from induction.learn.schema.meanings import answer, meaning_of, terms_of
from induction.learn.shares import MOST, NEARLY_ALL
from induction.page.hints import Role, roles
from induction.page.struck import struck_on_page, struck_parts
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.formats import Format
from induction.wrapper.profile import has_digit, is_figure

# A value seldom has more than a few likely places, and each column costs a search on every page.
_MAX_NODES, _MAX_COLUMNS = 8, 24
# So many typed items are taken to be the whole list, if some rule gives just those.
_WHOLE_LIST = 5
_SOUGHT_WORD = re.compile(r'contains\(\., "(\w+)"\)')
_BLIND_COUNT = re.compile(r"\)\[(\d+)\]$")
_CAPTION_TEST = re.compile(r'normalize-space\((?:text\(\))?\)(?:=|, )"([^"]+)"')
_TELLING_KINDS = ("price", "phone", "date", "year")
_ASIDE_ROLES = frozenset({Role.CHROME, Role.PROMO, Role.COMMENTS})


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


def learn_field(name: str, goals: Sequence[Goal], pages: PageSet, *, many: bool = False) -> Field | None:
    """The field that meets the goals and does best on the other units; None if no rule meets them."""
    fits = fitting_columns(name, goals, pages, many=many)
    if not fits:
        return None
    rows = example_features(name, fits, goals)
    chances = model("example").chances(rows)
    order = sorted(range(len(fits)), key=lambda at: -chances[at])
    # Small counts are often equal on the examples, and then only the name tells beds from baths.
    if all(value.isdecimal() and len(value) < 3 for goal in goals for value in goal.values or ()):
        order.sort(key=lambda at: not (rows[at]["name_match"] == 1 and rows[at]["fill_to_best"] == 0))
    ranking = sorted((fits[at] for at in order), key=lambda fit: _counts_far(fit) or _strays(fit, goals))
    # Two rows may have the same values on every example, as a dish's two times often do.
    if ranking[0].anchor == AnchorKind.CAPTION:
        ranking.sort(key=lambda fit: not _is_captioned_as(name, fit))
    if meaning_of(name).place == "headline":
        fullest = max(fit.column.fill for fit in fits)
        ranking.sort(key=lambda fit: not (_is_heading(fit.column) and fit.column.fill == fullest))
    best = next((fit for fit in ranking if _is_safer(fit, ranking[0])), ranking[0])
    kept = {value for goal in goals for value in goal.values or ()}
    return profiled(
        replace(best.field, name=name), pages, positional=best.anchor >= AnchorKind.COUNTED, kept=kept
    )


def taught_by_cells(name: str, column: Column, *, max_rules: int) -> Field | None:
    """For a column that no rule gives on every unit: some of its cells teach it, as examples do."""
    goals = [Goal(unit, cell.values) for unit, cell in column.sample[: MAX_RULES * max_rules]]
    empty = (unit for unit in range(len(column.pages)) if unit not in column.cells)
    goals += (Goal(unit, ()) for unit in islice(empty, 1))
    reader = learn_field(name, goals, column.pages, many=column.many)
    if reader is None or len(reader.rules) > max_rules:
        return None
    read = Column.read(reader, column.pages)
    same = sum(read.keys.get(unit) == key for unit, key in column.keys.items())
    return reader if same > MOST * max(len(column.cells), len(read.cells)) else None


def _is_captioned_as(name: str, fit: FittingColumn) -> bool:
    captions = _CAPTION_TEST.findall(fit.field.rules[0].xpath) if fit.anchor == AnchorKind.CAPTION else ()
    return any(answer(terms_of(name), terms_of(caption)).covered == 1 for caption in captions)


def _is_heading(column: Column) -> bool:
    return column.is_shown and column.cut.is_whole and column.node.holder.tag == "h1"


def _counts_far(fit: FittingColumn) -> bool:
    """The seventeenth link of a box is another as soon as any of the sixteen before it comes or goes."""
    count = _BLIND_COUNT.search(fit.field.rules[0].xpath)
    return count is not None and int(count[1]) > SAMPLED_CELLS


def _strays(fit: FittingColumn, goals: Sequence[Goal]) -> bool:
    """Whether it takes a page's first price, say, and on some page that is far below the examples' place."""
    column = fit.column
    if not _BLIND_COUNT.search(fit.field.rules[0].xpath) or column.pages.outer:
        return False
    offsets = {unit: spans[0][0] - column.pages.headlines[unit] for unit, spans in column.spans.items()}
    known = [offsets[goal.unit] for goal in goals if goal.unit in offsets]
    return bool(known) and max(offsets.values()) > max(known) + abs(max(known)) + 2 * SAMPLED_CELLS


def _is_safer(fit: FittingColumn, best: FittingColumn) -> bool:
    """Whether it is a whole value, where `best` is counted out of a line or is a copy that is not shown.

    Both may fit the sample, but a street may hold a comma, and a page's description may be shortened.
    """
    column, rival = fit.column, best.column
    is_as_full = len(column.cells) >= len(rival.cells) and column.distinct >= rival.distinct
    # Where a page lacks the caption, counting words only finds the next row's value.
    if fit.anchor == AnchorKind.CAPTION and rival.cut.split == " " and best.anchor > AnchorKind.NAME:
        is_as_full = len(column.cells) > MOST * len(rival.cells)
    if not (is_as_full and _is_all_of_value(column.cut) and fit.anchor < AnchorKind.POSITION):
        return False
    is_copy = rival.node.holder.tag in ("meta", "title", "input") or rival.node.place in ("@title", "@alt")
    # A page's state has `short_title` beside `title`, and they agree until one is needed.
    is_state = bool(rival.cut.json) and not is_declared(rival) and fit.anchor <= AnchorKind.NAME
    if is_copy or is_state:
        return column.is_shown and column.node.holder.tag != "title"
    return bool(rival.cut.part) or fit is best


def _is_all_of_value(cut: Cut) -> bool:
    """Whether it leaves out a caption at most."""
    return cut.is_whole or (cut.after.endswith(COLONS) and not (cut.before or cut.split))


def fitting_columns(name: str, goals: Sequence[Goal], pages: PageSet, *, many: bool) -> list[FittingColumn]:
    """One for each distinct column, with its surest rule."""
    search = _Search(goals, pages, many)
    # Two keys of a script may agree on the whole sample, as a book's `isbn` and `asin` do.
    rules = sorted(search.fitting_rules(), key=lambda own: not own.rule.json.endswith(f".{name}"))
    found = [search.fit([choice]) for choice in sorted(rules, key=_sureness)]
    found = [fit for fit in found if not _counts_words(fit.column.cut)] or found
    if not found and (shared := search.shared_out()):
        found = [search.fit(shared)]
    is_settled = any(fit.column.fill == 1 and _is_whole(fit.column, goals) for fit in found)
    if not is_settled and not any(goal.spots for goal in goals):
        found += search.aligned_columns()
    whole = [fit for fit in found if _is_whole(fit.column, goals)]
    counts = [len(goal.values) for goal in goals if goal.values and not goal.spots]
    if whole and sum(counts) >= _WHOLE_LIST:
        found = whole
    elif len(set(counts)) > 1:
        # Whoever types only the start of each list types as many items each time.
        found = [fit for fit in whole if fit.anchor < AnchorKind.COUNTED] or found
    found = [fit for fit in found if fit in whole or _goes_on_from(fit.column, goals)] or found
    distinct: dict[object, FittingColumn] = {}
    for fit in found:
        key = (tuple(fit.column.keys.items()), fit.column.is_shown)
        # Where the examples had one item each, "a, b" on another page is two.
        if key not in distinct or (many and _item_count(fit.column) > _item_count(distinct[key].column)):
            distinct[key] = fit
    values = [value for goal in goals for value in goal.values or ()]
    fits = list(distinct.values())
    return [fit for fit in fits if not any(_beats(other, fit, values) for other in fits)] or fits


def _goes_on_from(column: Column, goals: Sequence[Goal]) -> bool:
    """Whether it may be a list whose start was typed. A menu has the same other items on every page."""
    for goal in goals:
        if goal.values and not goal.spots and match_key(column.cells[goal.unit].values[0]) not in goal.keys:
            return False
    pages = Counter(value for cell in column.cells.values() for value in set(cell.values))
    steady = sum(count for count in pages.values() if count == len(column.cells))
    return len(column.cells) <= MAX_RULES or steady <= MOST * pages.total()


def _item_count(column: Column) -> int:
    return sum(len(set(cell.values)) for cell in column.cells.values())


def _sureness(choice: Choice) -> tuple[bool, bool, int, int]:
    """A value that stands alone is surer than one that is cut from a phrase."""
    is_cut = not Cut.of(choice.rule).is_whole and not choice.rule.after.endswith(COLONS)
    return choice.anchor >= AnchorKind.COUNTED, is_cut, choice.anchor, choice.length


def _beats(fit: FittingColumn, rival: FittingColumn, values: Sequence[str]) -> bool:
    """Whether the two agree wherever both have a value, and the rest shows `rival` to be the worse.

    It is worse if it adds only values unlike the examples, or if its cut has an example's own words in it
    and so loses values like them.
    """
    column, other = fit.column, rival.column
    ours, theirs = column.keys.items(), other.keys.items()
    is_captioned = rival.anchor == AnchorKind.CAPTION and not other.cut.part
    if ours < theirs and not other.many and not is_captioned:
        added = [other.cells[index].values[0] for index, _ in theirs - ours]
        if (
            _takes_other_words(rival, fit)
            or _takes_other_rows(rival, fit)
            or _runs_rows_together(rival, fit, values)
        ):
            return True
        kinds = {kind_of(value) for value in values}
        if len(kinds) == 1 and kinds < set(_TELLING_KINDS):
            # A name vouches for a figure in another form, and a position does not.
            is_vouched = rival.anchor == AnchorKind.NAME and not other.cut.part
            return not any(kind_of(text) in kinds or (is_vouched and is_figure(text)) for text in added)
        has_digits = {has_digit(cell.values[0]) for cell in column.cells.values()}
        return len(ours) > MAX_RULES and not any(has_digit(text) in has_digits for text in added)
    if (
        theirs < ours
        and not _takes_other_words(fit, rival)
        and (_has_data(other.cut) or _seeks_own_word(rival, values))
    ):
        lost = [column.cells[index].values[0] for index, _ in ours - theirs]
        return likeness(lost, values)["like_shape"] > NEARLY_ALL
    return False


def _takes_other_words(rival: FittingColumn, fit: FittingColumn) -> bool:
    """Whether it takes a line's second word, say, even where the line lacks the word that `fit` goes by."""
    is_counted = rival.column.cut.split == " " and not (rival.column.cut.after or rival.column.cut.before)
    lead, line = fit.column.cut.after, fit.column.node.text
    is_led = lead.strip().isalpha() and line.startswith(lead) and fit.column.fill > MOST
    return is_counted and is_led and fit.column.distinct > 1


def _takes_other_rows(rival: FittingColumn, fit: FittingColumn) -> bool:
    """Whether it counts to a row and cuts at any colon, where `fit` goes by the row's caption."""
    is_captioned = fit.column.cut.after.endswith(COLONS) and fit.column.cut.after not in COLONS
    return is_captioned and rival.column.cut.after in COLONS and rival.field.rules[0].xpath.endswith("]")


def _runs_rows_together(box: FittingColumn, fit: FittingColumn, values: Sequence[str]) -> bool:
    """Whether it is only fuller for making one text of several short values, of which one is wanted."""
    units = (box.column.pages.units[index] for index in box.column.keys.keys() - fit.column.keys.keys())
    is_line = fit.column.node.holder.tag in BLOCK_TAGS and max(map(len, values)) <= SHORT_CHARS
    is_around = box.column.node.holder in fit.column.node.holder.iterancestors()
    return is_line and is_around and all(len(rule_texts(fit.field.rules[0], own.scope)) > 1 for own in units)


def _seeks_own_word(fit: FittingColumn, values: Sequence[str]) -> bool:
    """Whether its rule goes by a word that the examples share by chance, as three firms may "Ltd"."""
    sought = _SOUGHT_WORD.search(fit.field.rules[0].xpath)
    return sought is not None and all(sought[1] in value and not has_digit(value) for value in values)


def _has_data(cut: Cut) -> bool:
    words = cut.before if cut.after.endswith(COLONS) else cut.after + cut.before
    return any(char.isdigit() or char.isupper() for char in words)


def example_features(
    name: str, fits: Sequence[FittingColumn], goals: Sequence[Goal]
) -> list[dict[str, float]]:
    values = [value for goal in goals for value in goal.values or ()]
    votes = Counter(place for fit in fits for place in fit.column.keys.items())
    rows = []
    for fit in fits:
        column = fit.column
        scopes = [unit.scope for index, unit in enumerate(column.pages.units) if index not in column.cells]
        rule = fit.field.rules[0]
        words = concepts(f"{column.caption} {own_names(column, 2)} {rule.xpath} {rule.before}")
        more = {
            "anchor": fit.anchor,
            "length": fit.length,
            "rules": len(fit.field.rules),
            "votes": fmean(votes[place] for place in column.keys.items()) / len(fits),
            "ambiguous": sum(bool(rule_texts(fit.field.rules[0], scope)) for scope in scopes)
            / len(column.pages),
            "exact_list": _is_whole(column, goals),
            "name_match": share_in(concepts(name), words),
            "absent_examples": fmean(goal.values == () for goal in goals),
            "word_cut": column.cut.split == " ",
            "data_cut": _has_data(column.cut),
        }
        rows.append(
            {
                **column_features(column),
                **likeness([cell.values[0] for cell in column.cells.values()], values),
                **more,
            }
        )
    for feature in ("fill", "anchor", "variety", "like_shape", "like_kind", "like_length", "votes"):
        best = (min if feature == "anchor" else max)(row[feature] for row in rows)
        for row in rows:
            row[f"{feature}_to_best"] = row[feature] - best
    return rows


def likeness(texts: Sequence[str], values: Sequence[str]) -> dict[str, float]:
    """The shares of `texts` that look like some of the known `values`."""
    shapes, kinds = set(map(shape, values)), {(kind_of(value), has_digit(value)) for value in values}
    shortest, longest = min(map(len, values)), max(map(len, values))
    return {
        "like_shape": fmean(shape(text) in shapes for text in texts),
        "like_kind": fmean((kind_of(text), has_digit(text)) in kinds for text in texts),
        "like_length": fmean(shortest / 3 <= len(text) <= 3 * longest for text in texts),
    }


def _is_whole(column: Column, goals: Sequence[Goal]) -> bool:
    return all(len(set(column.cells[goal.unit].values)) <= len(goal.values) for goal in goals if goal.values)


class _Search:
    def __init__(self, goals: Sequence[Goal], pages: PageSet, many: bool) -> None:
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
        kinds: Counter[tuple[AnchorKind, int]] = Counter()
        for choice in self._choices(goal, spot):
            # Rules for a list may differ only in how much more than the typed items they select.
            size = len(self._pages.units[goal.unit].scope.nodes(choice.rule.xpath)) if self._many else 1
            if kinds[choice.anchor, size] < 2 and self._meets(choice.rule):
                kinds[choice.anchor, size] += 1
                yield choice

    def shared_out(self) -> list[Choice]:
        """Where the examples come from different layouts, rules that meet them between them."""

        def offer(index: int) -> list[Choice]:
            goal = self._goals[index]
            found = [
                choice
                for spots in self._likely_spots(goal, each_alone=True)
                for spot in spots
                for choice in self._choices(goal, spot)
            ]
            return sorted(
                found, key=lambda choice: (choice.anchor, not Cut.of(choice.rule).is_whole, choice.length)
            )

        wanted = [index for index, goal in self._goals.items() if goal.values]
        empty = [index for index in self._goals if index not in wanted]
        chosen = best_rules(offer, self.judge, wanted, empty, tolerance=0) if wanted else []
        return chosen if chosen and self._holds(self.fit(chosen).column) else []

    def aligned_columns(self) -> Iterator[FittingColumn]:
        """Columns of the site tree that hold the examples. They may span layouts that no example has."""
        fitting = (own for own in candidates(self._pages) if own.many <= self._many and self._holds(own))
        for column in sorted(fitting, key=lambda own: -len(own.cells))[:MAX_RULES]:
            if field := write_field("", column):
                field = replace(field, many=self._many, profile=None)
                if self._holds(read := Column.read(field, self._pages)):
                    yield FittingColumn(
                        field,
                        read,
                        AnchorKind.POSITION if column.position else AnchorKind.PHRASE,
                        len(field.rules),
                    )

    def _holds(self, column: Column) -> bool:
        for index, goal in self._goals.items():
            found = column.cells[index].values if index in column.cells else ()
            outcome = goal.judge(
                found, self._pages, many=self._many, is_link=bool(column.cells) and column.is_link
            )
            if outcome not in (Outcome.RIGHT, Outcome.BLANK):
                return False
        return bool(column.cells)

    def _meets(self, rule: Rule) -> bool:
        return all(self.judge(rule, index) in (Outcome.RIGHT, Outcome.BLANK) for index in self._goals)

    def _choices(self, goal: Goal, spot: Spot) -> Iterable[Choice]:
        node, cut = spot.node, spot.cut
        if cut.json:
            return [Choice(cut.rule(spot.xpath), AnchorKind.NAME, cut.json.count("."))]
        # A price may be struck out on any later day, though no example was on sale.
        is_price = is_priced(node.text) or bool(struck_parts(node.holder))
        cut = cut._replace(unstruck=is_price and not node.is_attribute and not struck_on_page(node.holder))
        texts = [node.text] if not cut.is_whole else [own.values[0] for own in self._seeds if own.values]
        return choices(self._pages, goal.unit, [node], cut, many=self._many, looks=looks_of(texts, cut))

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
            is_aside = any(element.tag != "body" and roles(element) & _ASIDE_ROLES for element in around)
            is_unseen = bool(spot.cut.json or spot.cut.hidden or spot.node.is_attribute)
            return 2 * sum(_place(spot) not in places for places in others) + is_aside + is_unseen

        by_node: dict[object, list[Spot]] = defaultdict(list)
        kinds: Counter[object] = Counter()
        cuts = [{spot.cut for spot in self._all_spots(own)} for own in thinned(self._seeds, MAX_RULES)]
        shared = [spot for spot in self._all_spots(goal) if all(_serves(spot.cut, own) for own in cuts)]
        for spot in sorted(shared if shared and not each_alone else self._all_spots(goal), key=doubts):
            key, kind = (spot.node, spot.cut.json), (_place(spot), spot.node.holder.get("class"))
            # A row of teasers must not crowd out the rest.
            if key in by_node or (len(by_node) < _MAX_NODES and kinds[kind] < 2):
                kinds[kind] += key not in by_node
                by_node[key].append(spot)
        return [sorted(spots, key=_cut_doubts)[: 2 * MAX_RULES] for spots in by_node.values()]


def _serves(cut: Cut, others: Collection[Cut]) -> bool:
    """Whether another example needs that cut, or can bear it: "Ann Lee (poet)" is cut, and "Bo Day" not."""
    is_tail_cut = bool(cut.before.strip()) and not any(map(str.isalnum, cut.before))
    return cut in others or (is_tail_cut and cut._replace(before="") in others)


def _cut_doubts(spot: Spot) -> tuple[bool, bool]:
    """An example's own words, and a count of many words, seldom hold on other pages."""
    return _has_data(spot.cut), _counts_words(spot.cut)


def _counts_words(cut: Cut) -> bool:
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
