"""The column that holds the examples.

    page 1: <i class="list">£30</i> <b class="ours">£30</b>      price: £30
    page 2: <i class="list">£45</i> <b class="ours">£40</b>      not labelled

Each place where a typed value stands suggests rules, and each rule that meets all the examples reads a
column. The model chooses among those columns, by how they do on the pages that nobody labelled.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of, stem
from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.cuts import Cut, is_ragged
from induction.learn.columns.facts import CAPTION_ENDS
from induction.learn.columns.lexicon import concepts, share_in
from induction.learn.columns.profile import shape
from induction.learn.columns.types import SHORT_CHARS, is_placeholder, kind_of
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import column_features, is_declared, own_names, slips_aside
from induction.learn.rank.model import model
from induction.learn.rules.search import (
    MAX_RULES,
    Choice,
    profiled,
)
from induction.learn.rules.steps import AnchorKind, captions_in
from induction.learn.schema.meanings import answer, is_name_for, meaning_of, terms_of
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.teach.goals import FittingColumn, Goal, GoalSearch, counts_words, covers_name, has_data
from induction.learn.teach.lists import list_rules
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import COLONS, fold
from induction.wrapper.fields import Field, rule_texts
from induction.wrapper.profile import has_digit, is_figure
from induction.wrapper.surroundings import is_caption_of_another, text_before

# So many typed items are taken to be the whole list, if some rule gives just those.
_WHOLE_LIST = 5
_SOUGHT_WORD = re.compile(r'contains\(\., "(\w+)"\)')
_BLIND_COUNT = re.compile(r"\)\[(?:(\d+)|last\(\)(?: - 1)?)\]$")
_NAME_TAGS = ("a", "b", "strong")
_TELLING_KINDS = ("price", "phone", "date", "year")


def learn_field(name: str, goals: Sequence[Goal], pages: PageSet, *, many: bool = False) -> Field | None:
    """The field that meets the goals and does best on the other units; None if no rule meets them."""
    fits = fitting_columns(name, goals, pages, many=many)
    if not fits:
        return None
    ranking = _ranking(name, fits, goals)
    best = next((fit for fit in ranking if _is_safer(fit, ranking[0])), ranking[0])
    fuller = (fit for fit in ranking if _has_unlinked_too(fit, best) or _goes_further(fit, best, goals))
    best = _surest_count(next(fuller, best), ranking)
    kept = {value for goal in goals for value in goal.values or ()}
    return profiled(
        replace(best.field, name=name), pages, positional=best.anchor >= AnchorKind.COUNTED, kept=kept
    )


def _ranking(name: str, fits: Sequence[FittingColumn], goals: Sequence[Goal]) -> list[FittingColumn]:
    """The model's order, corrected for what the labelled sites are too few to teach it."""
    rows = example_features(name, fits, goals)
    chances = model("example").chances(rows)
    order = sorted(range(len(fits)), key=lambda at: -chances[at])
    # Small counts are often equal on the examples, and then only the name tells beds from baths.
    if all(value.isdecimal() and len(value) < 3 for goal in goals for value in goal.values or ()):
        order.sort(key=lambda at: _is_cut_from_another(name, fits[at].column))
        order.sort(key=lambda at: not (rows[at]["name_match"] == 1 and rows[at]["fill_to_best"] == 0))
    ranking = [fits[at] for at in order]
    # A value of two words on the examples has three on the next page.
    if _counts_its_words(ranking[0]):
        ranking.sort(key=lambda fit: fit.anchor >= AnchorKind.COUNTED or fit.column.cut.split == " ")
    ranking.sort(key=lambda fit: _counts_far(fit) or _strays(fit, goals) or _runs_into_next_row(fit, goals))
    ranking.sort(key=lambda fit: _leaves_signs(fit.column, goals) or _runs_words_together(fit.column, goals))
    # An item's own element is surer than a box's texts, unless those prove to hold more items.
    if any(fit.column.cut.is_whole and fit.column.is_shown and _is_whole(fit.column, goals) for fit in fits):
        ranking.sort(key=lambda fit: fit.column.cut.trim)
    if ranking[0].column.cut.json:
        ranking.sort(key=lambda fit: not fit.column.cut.json.endswith(f".{name}"))
        # A row that is shown can be held against the structured data, and not the other way round.
        declared = ranking[0].column.keys
        ranking.sort(key=lambda fit: fit.anchor != AnchorKind.CAPTION or fit.column.keys != declared)
    # Two rows may have the same values on every example, as a dish's two times often do.
    if captions_in(ranking[0].field.rules[0].xpath):
        weakest = ranking[0].anchor
        ranking.sort(key=lambda fit: fit.anchor > weakest or not _is_captioned_as(name, fit))
    ranking.sort(key=lambda fit: _is_captioned_as_another(name, fit))
    # Three posts may all be by the blog's owner, whose name is in the footer too.
    if _is_in_the_frame(ranking[0].column):
        ranking.sort(key=lambda fit: fit.column.distinct == 1 or fit.anchor >= AnchorKind.COUNTED)
    if meaning_of(name).place == "headline":
        fullest = max(fit.column.fill for fit in fits)
        ranking.sort(key=lambda fit: not (_is_heading(fit.column) and fit.column.fill == fullest))
    return ranking


def _surest_count(best: FittingColumn, ranking: Sequence[FittingColumn]) -> FittingColumn:
    """The second tag and the last but one are the same on the examples, and differ where a tag is missing.

    The right one gives values there like those on which the two agree. If neither does, those units get none.
    """
    # The frame's words are like those on which the two agree only because they never change.
    counts = [fit for fit in ranking if _counts_blindly(fit) and not _is_in_the_frame(fit.column)]
    for rival in counts if best in counts else ():
        ours, theirs = best.column, rival.column
        shared = ours.keys.keys() & theirs.keys.keys()
        disputed = [unit for unit in shared if ours.keys[unit] != theirs.keys[unit]]
        agreed = [ours.cells[unit].values[0] for unit in shared.difference(disputed)]
        if not disputed or not ours.overlaps(theirs) or _counts_its_words(rival) > _counts_its_words(best):
            continue
        lead = _familiarity(ours, disputed, agreed) - _familiarity(theirs, disputed, agreed)
        if lead < -SOME:
            best = rival
        elif lead <= 0:
            return next((fit for fit in ranking if fit.anchor == AnchorKind.COUNTED), best)
    return best


def _counts_blindly(fit: FittingColumn) -> bool:
    cut = fit.column.cut
    return not fit.column.many and (fit.anchor == AnchorKind.POSITION or bool(cut.part and not cut.through))


def _familiarity(column: Column, units: Sequence[int], known: Sequence[str]) -> float:
    """The share of its values in these units that are among the known ones, plus that of their shapes."""
    texts, values = [column.cells[unit].values[0] for unit in units], set(known)
    return fmean(text in values for text in texts) + likeness(texts, known)["like_shape"]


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
    return any(covers_name(name, caption) for caption in captions_in(fit.field.rules[0].xpath))


def _is_captioned_as_another(name: str, fit: FittingColumn) -> bool:
    """With no tax and no sale on the examples, "Ex Tax:" and "RRP:" have the price too."""
    column = fit.column
    if not (column.is_shown and any(is_name_for(name, own) for own in ("price", "date", "published"))):
        return False
    lead = column.node.text.partition(column.texts[0])[0].strip()
    return is_caption_of_another(lead or text_before(column.node.holder))


def _is_in_the_frame(column: Column) -> bool:
    is_constant = column.distinct == 1 and column.fill == 1 and not column.pages.outer
    return is_constant and (not column.cut.is_whole or column_features(column)["in_chrome"] > MOST)


def _is_cut_from_another(name: str, column: Column) -> bool:
    """Whether the words that it is cut from name something else, in any language that is known."""
    words = terms_of(f"{column.cut.after} {column.cut.before}")
    is_known = bool(meaning_of(name).words) and any(term.meanings for term in words)
    return is_known and not answer(terms_of(name), words).covered


def _is_heading(column: Column) -> bool:
    """Where the `<h1>` is the site's logo, the headline is the heading that the window's title repeats."""
    if not (column.is_shown and column.cut.is_whole):
        return False
    if column.node.holder.tag == "h1":
        return True
    count = 0
    for index, spans in column.spans.items():
        unit = column.pages.units[index]
        is_in_heading = unit.leaves[spans[0][0]].node.holder.tag in HEADING_TAGS
        count += is_in_heading and fold(column.cells[index].values[0]) in unit.title
    return count > MOST * len(column.cells)


def _counts_its_words(fit: FittingColumn) -> bool:
    cut = fit.column.cut
    is_name = all(text.istitle() and text.isalpha() for text in fit.column.texts)
    return cut.split == " " and (cut.part * cut.through > 0 or is_name)


def _counts_far(fit: FittingColumn) -> bool:
    """The seventeenth link of a box is another as soon as any of the sixteen before it comes or goes."""
    count = _BLIND_COUNT.search(fit.field.rules[0].xpath)
    return count is not None and int(count[1] or 0) > SAMPLED_CELLS


def _strays(fit: FittingColumn, goals: Sequence[Goal]) -> bool:
    """Whether it takes a page's first price, say, and on some page that is far from the examples' place."""
    column = fit.column
    if not _BLIND_COUNT.search(fit.field.rules[0].xpath) or column.pages.outer:
        return False
    if slips_aside(column):
        return True
    offsets = {unit: spans[0][0] - column.pages.headlines[unit] for unit, spans in column.spans.items()}
    known = [offsets[goal.unit] for goal in goals if goal.unit in offsets]
    if not known:
        return False
    is_above_headline = min(offsets.values()) < 0 < min(known)
    return is_above_headline or max(offsets.values()) > max(known) + abs(max(known)) + 2 * SAMPLED_CELLS


def _leaves_signs(column: Column, goals: Sequence[Goal]) -> bool:
    """Whether its cut gives "- Leeds" on many pages, where the value itself is in a link before that."""
    if column.cut.is_whole or any(is_ragged(value) for goal in goals for value in goal.values or () if value):
        return False
    return sum(map(is_ragged, column.values)) > SOME * len(column.values)


def _runs_words_together(column: Column, goals: Sequence[Goal]) -> bool:
    """Whether it is the "acmeltd" of an address, where "Acme Ltd" was typed. Spacing is otherwise ignored."""
    typed = [
        goal for goal in goals if goal.values and " " in goal.values[0] and not has_digit(goal.values[0])
    ]
    found = (column.cells[goal.unit].values[0] for goal in typed)
    return bool(typed) and all(text.islower() and " " not in text for text in found)


def _runs_into_next_row(fit: FittingColumn, goals: Sequence[Goal]) -> bool:
    """Whether it is cut from one caption to the next, and some pages have a third between the two."""
    column = fit.column
    if not (column.cut.after.endswith(COLONS) and any(map(str.isalpha, column.cut.before))):
        return False
    typed = (value for goal in goals for value in goal.values or ())
    return any(": " in value for value in column.values) and not any(": " in value for value in typed)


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
    is_copy = rival.node.holder.tag in ("meta", "title", "input") or rival.node.place in (
        "@title",
        "@alt",
        "@value",
    )
    # A page's state has `short_title` beside `title`, and they agree until one is needed.
    is_state = bool(rival.cut.json) and not is_declared(rival) and fit.anchor <= AnchorKind.NAME
    if is_copy or is_state:
        return column.is_shown and column.node.holder.tag != "title"
    is_in_sentence = all(any(map(str.isalpha, end)) for end in (rival.cut.after, rival.cut.before))
    return bool(rival.cut.part) or is_in_sentence or fit is best


def added_values(column: Column, rival: Column) -> list[str]:
    """The values that `rival` lacks; none unless `column` has all of those that `rival` has."""
    added: list[str] = []
    for unit in sorted({*column.cells, *rival.cells}):
        ours, theirs = (own.cells[unit].values if unit in own.cells else () for own in (column, rival))
        if not set(theirs) <= set(ours):
            return []
        added += (value for value in ours if value not in theirs)
    return added


def _has_unlinked_too(fit: FittingColumn, best: FittingColumn) -> bool:
    """Whether it reads the line around a name, and so gives the names that have no link as well."""
    inner = best.column.node.holder
    if inner.tag not in _NAME_TAGS or fit.anchor >= AnchorKind.COUNTED or fit.column.cut.split == " ":
        return False
    around = {inner, *islice(inner.iterancestors(), MAX_RULES)}
    nodes = [node for cell in fit.column.cells.values() for node in cell.nodes]
    is_around = any(node.holder in around for node in nodes) and any(
        node.holder.tag != inner.tag for node in nodes
    )
    return is_around and are_alike(added_values(fit.column, best.column), best.column)


def _goes_further(fit: FittingColumn, best: FittingColumn, goals: Sequence[Goal]) -> bool:
    """Whether it gives the lists of which `best` has just the first item."""
    if not best.column.many or _item_count(best.column) > len(best.column.cells):
        return False
    is_sure = fit.anchor <= max(best.anchor, AnchorKind.NAME) and _is_whole(fit.column, goals)
    is_as_full = fit.column.cells.keys() == best.column.cells.keys()
    return is_sure and is_as_full and are_alike(added_values(fit.column, best.column), best.column)


def are_alike(texts: Sequence[str], column: Column) -> bool:
    """Whether there are some, and each could be one of the column's values."""
    values = column.values
    if not texts or any(is_ragged(text) or is_placeholder(text) for text in texts):
        return False
    if any(text[0].islower() for text in texts) and not any(value[0].islower() for value in values):
        return False
    shares = likeness(texts, values)
    return shares["like_kind"] == shares["like_length"] == 1


def _is_all_of_value(cut: Cut) -> bool:
    """Whether it leaves out a caption at most."""
    return cut.is_whole or (cut.after.endswith(COLONS) and not (cut.before or cut.split))


def fitting_columns(name: str, goals: Sequence[Goal], pages: PageSet, *, many: bool) -> list[FittingColumn]:
    """One for each distinct column, with its surest rule."""
    if not any(goal.values for goal in goals):
        return []
    search = GoalSearch(goals, pages, many, name)
    # Two keys of a script may agree on the whole sample, as a book's `isbn` and `asin` do.
    rules = search.fitting_rules() or search.twice_cut()
    rules += list_rules(search, goals, pages) if many else []
    rules.sort(key=lambda own: not own.rule.json.endswith(f".{name}"))
    found = [search.fit([choice]) for choice in _word_cuts_last(sorted(rules, key=_sureness))]
    found = [fit for fit in found if not counts_words(fit.column.cut)] or found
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
    if likely := [fit for fit in found if fit in whole or _goes_on_from(fit.column, goals)]:
        found = likely
    elif many:
        found = [fit for fit in found if _typed_share(fit.column, goals) > MOST]
    distinct: dict[object, FittingColumn] = {}
    is_unsplit = many and all(len(goal.keys) < 2 for goal in goals)
    for fit in found:
        is_headline = meaning_of(name).place == "headline" and _is_heading(fit.column)
        is_another = _is_captioned_as_another(name, fit)
        key = (tuple(fit.column.keys.items()), fit.column.is_shown, is_headline, is_another)
        # Where the examples had one item each, "a, b" on another page is two.
        if key not in distinct or (
            is_unsplit and _item_count(fit.column) > _item_count(distinct[key].column)
        ):
            distinct[key] = fit
    values = [value for goal in goals for value in goal.values or ()]
    fits = list(distinct.values())
    return [fit for fit in fits if not any(_beats(other, fit, values) for other in fits)] or fits


def _goes_on_from(column: Column, goals: Sequence[Goal]) -> bool:
    """Whether it may be a list whose start was typed. A menu has the same other items on every page."""
    typed = [goal for goal in goals if goal.values and not goal.spots]
    for goal in typed:
        start = list(dict.fromkeys(map(match_key, column.cells[goal.unit].values)))[: len(goal.keys)]
        if not goal.keys.keys() >= set(start):
            return False
    # Whoever types only the start of a list types as many items each time, and two if others have more.
    starts = {len(goal.keys) for goal in typed if not _is_whole(column, [goal])}
    if len(starts) > 1 or (starts == {1} and any(len(goal.keys) > 1 for goal in typed)):
        return False
    pages = Counter(value for cell in column.cells.values() for value in set(cell.values))
    steady = sum(count for count in pages.values() if count == len(column.cells))
    return len(column.cells) <= MAX_RULES or steady <= MOST * pages.total()


def _typed_share(column: Column, goals: Sequence[Goal]) -> float:
    """The share of its values on the examples that were typed."""
    typed = [goal for goal in goals if goal.values]
    return sum(len(goal.keys) for goal in typed) / sum(
        len(set(column.cells[goal.unit].values)) for goal in typed
    )


def _item_count(column: Column) -> int:
    return sum(len(set(cell.values)) for cell in column.cells.values())


def _word_cuts_last(choices: Sequence[Choice]) -> list[Choice]:
    """Where all before the comma fits the examples, its last word alone comes later. A name may have two."""
    ends = {(own.rule.after, own.rule.before) for own in choices if not own.rule.split} - {("", "")}

    def is_idle(choice: Choice) -> bool:
        return choice.rule.split == " " and (choice.rule.after, choice.rule.before) in ends

    return sorted(choices, key=is_idle)


def _sureness(choice: Choice) -> tuple[bool, bool, bool, int, int]:
    """A value that stands alone is surer than one that is cut from a phrase, or that ends at a word.

    A hidden copy is less sure than either: a script may fill it in later, and it is -1 until then.
    """
    is_cut = not Cut.of(choice.rule).is_whole and not choice.rule.after.endswith(CAPTION_ENDS)
    # The next row's caption may be missing from another page.
    is_cut = is_cut or any(map(str.isalnum, choice.rule.before))
    is_counted = choice.anchor >= AnchorKind.COUNTED
    return is_counted, choice.rule.hidden, is_cut, choice.anchor, choice.length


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
            or _passes_other_captions(rival, fit)
            or _runs_rows_together(rival, fit, values)
        ):
            return True
        kinds = {kind_of(value) for value in values}
        if len(kinds) == 1 and kinds < set(_TELLING_KINDS):
            # A name vouches for a figure in another form, and a position does not.
            is_vouched = rival.anchor == AnchorKind.NAME and not other.cut.part
            return not any(kind_of(text) in kinds or (is_vouched and is_figure(text)) for text in added)
        has_digits = {has_digit(cell.values[0]) for cell in column.cells.values()}
        # "229 Parks Tavern" is a name among names.
        is_like = (has_digit(text) in has_digits or _is_name_with_number(text) for text in added)
        return len(ours) > MAX_RULES and not any(is_like)
    is_outcounted = fit.anchor == AnchorKind.CAPTION and rival.anchor == AnchorKind.COUNTED
    if theirs < ours and _has_a_word_more(other.cut.before, column.cut.before):
        return True
    if (
        theirs < ours
        and not _takes_other_words(fit, rival)
        and (has_data(other.cut) or _seeks_own_word(rival, values) or is_outcounted)
    ):
        lost = [column.cells[index].values[0] for index, _ in ours - theirs]
        return likeness(lost, values)["like_shape"] > NEARLY_ALL
    return False


def _is_name_with_number(text: str) -> bool:
    return has_digit(text) and not is_figure(text) and sum(map(str.istitle, text.split())) > 1


def _has_a_word_more(end: str, shorter: str) -> bool:
    """Whether a cut ends at " for violence" where " for " will do."""
    return shorter.strip().isalpha() and end != shorter and end.startswith(shorter)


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


def _passes_other_captions(rival: FittingColumn, fit: FittingColumn) -> bool:
    """Whether it goes by a row's place, and so reads on where the row has a caption of another meaning."""
    own = captions_in(fit.field.rules[0].xpath) if fit.anchor == AnchorKind.CAPTION else []
    has_own_name = rival.anchor <= AnchorKind.NAME and rival.field.rules[0].xpath.endswith("]")
    if not own or has_own_name:
        return False
    captions = captions_of(rival.column.pages)
    added = ((unit, spans) for unit, spans in rival.column.spans.items() if unit not in fit.column.cells)
    for caption in (captions.before(unit, spans[0][0]) for unit, spans in added):
        if caption and caption.is_marked and not any(may_stand_for(caption.text, text) for text in own):
            return True
    return False


def may_stand_for(text: str, caption: str) -> bool:
    """Whether it is that caption, with perhaps an idle word more or less. "List price" is not "Price"."""
    short, long = sorted((text, caption), key=lambda words: len(words.split()))
    fewer, more = (set(stem(words.lower()).split()) for words in (short, long))
    if not fewer or not fewer <= more or len(more - fewer) > 1:
        return False
    found = answer(terms_of(short), terms_of(long))
    return fewer == more or (found.covered == 1 and not found.contrary)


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
            "data_cut": has_data(column.cut),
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
