"""Of the columns that hold one value, the one that is just that value.

    <p>Posted 3 May 2020 in</p>                     the date, without the words around it
    <p>4 Mill Lane | <a>Map</a></p>                 the address, without the link
    <meta content="12.00"> … <b>£12.00</b>          the price that the page shows

The model says which value a name means. It has too few examples to learn the rest.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from induction.learn.article import name_share
from induction.learn.columns.candidates import candidates, cut_column
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.cuts import Cut
from induction.learn.columns.types import KINDS, date_span, kind_of
from induction.learn.lists.members import link_of
from induction.learn.rank.assign import Match
from induction.learn.rank.features import column_features, is_declared
from induction.learn.rank.ranking import is_aside
from induction.learn.schema.clues import YEAR, clues_of, twins_of
from induction.learn.schema.looks import exact_share, has_unit, look_share, typical_share
from induction.learn.schema.meanings import terms_of
from induction.learn.schema.request import Request
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL, SOME
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import tokens
from induction.wrapper.formats import NUMBER_TYPES
from induction.wrapper.profile import has_digit
from induction.wrapper.values.periods import periods_in
from induction.wrapper.values.prices import PRICE
from induction.wrapper.values.ranges import end_of

# With fewer distinct values, words that all have may be their own.
_PROOF_OF_TEMPLATE = 4
_PREPOSITIONS = frozenset("at by in from bei von chez par à en por".split())
# What parts a headline from its maker, as in "Echo Park by Ann Lee" and "Clerk job at Acme".
_BEFORE_MAKER = frozenset({"by", "at", "job", "job at"})
_KINDS_OF_PAGE = frozenset(
    "overview review reviews specs specifications details profile recipe stats info buy about".split()
)
_ITEM_NUMBER = re.compile(r"^(?:[^\W\d]+ \d+[.:]?|\d+[.)]) ?")
_RANGE = re.compile(rf"(?:{PRICE.pattern}) ?(?:[-–—]|to|bis|à) ?\D{{0,4}}\d")
_BY = re.compile(r"^(?:posted|written)?by:?")
_BY_IN_TEXT = re.compile(r"(?:Posted |Written )?(?:[Bb]y|BY|Von|Par|Por|Door):? ")
# What ends the figure of "4.5 out of 5" or "9/10".
_SCALE = re.compile(r"\d[\d.,]*( ?/| [^\W\d]+)\D{0,12}\d")
# The colon of `<b>Maker</b>: Ann` stands with the value.
_CAPTION_IN_TEXT = re.compile(r"[^\d:：]{0,30}[:：](?= )")
_NOTE_IN_BRACKETS = re.compile(r"\((?:[^\W\d]+:? \d{1,3}|\d{1,3} [^\W\d][^\d()]*)\)")
_WORD_OR_SIGN = re.compile(r"[^\W\d]{2}|[-–|·•,\[]")


def best_forms(
    request: Request, match: Match, offers: Sequence[Match], barred: Collection[Column]
) -> Iterator[Column]:
    """The columns to try for a match, the best first."""
    for column in _forms(request, match, offers, barred):
        if request.means("author") and column.is_shown and not column.many:
            yield from _bare_names(column)
        trimmed = None if request.spec.end else _without_tail(request, column)
        for form in filter(None, (trimmed or _without_other_words(request, column), column)):
            is_byline = request.means("author") and form.is_shown and not form.many
            if not is_byline or name_share(form) > MOST:
                yield form


def _bare_names(byline: Column) -> Iterator[Column]:
    """The first part of a byline that is just a name, if the rest is "By", a date or the template's."""
    found = []
    for part in candidates(byline.pages):
        is_full = len(part.cells.keys() & byline.cells.keys()) >= (1 - A_LITTLE) * len(byline.cells)
        is_same = part.overlaps(byline) if part.is_shown else part in twins_of(byline)
        if not (is_full and is_same) or part.many or part.cut.split == " ":
            continue
        pairs = [(key, part.keys[unit]) for unit, key in byline.keys.items() if unit in part.keys]
        if all(_BY.sub("", key).startswith(name) for key, name in pairs):
            rests = {_BY.sub("", key).removeprefix(name) for key, name in pairs}
            is_template = len(rests - {""}) == 1 and part.distinct >= _PROOF_OF_TEMPLATE
            if name_share(part) > name_share(byline) or (is_template and name_share(part) == 1):
                found.append(part)
    found.sort(
        key=lambda part: (-name_share(part), -len(part.cells), not part.is_shown, not part.cut.is_whole)
    )
    yield from found[:1]


def _without_tail(request: Request, column: Column) -> Column | None:
    """The column less what the template puts after some of its values: "| Book now", or a date's "in"."""
    if not column.is_shown or column.many or column.cut.before or column.cut.split:
        return None
    texts = [cell.values[0] for cell in column.cells.values()]
    if request.means("start") and (dash := _dash_between_dates(texts)):
        return _cut_further(column, Cut(before=dash))
    if request.spec.type in NUMBER_TYPES and request.meaning.look == "rating" and (scale := _scale_of(texts)):
        return _cut_further(column, Cut(before=scale))
    for sign in ("|", "·", "•", " /"):
        tails = {text.partition(sign)[2].strip() for text in texts if sign in text}
        words = tails - {""}
        is_link = len(words) == 1 and _is_link_text(min(words), column)
        # On one page alone, a link may be one more value, unless the value has a look of its own.
        is_template = is_link and (request.meaning.look in KINDS or column.pages.is_template_text(min(words)))
        heads = {kind_of(text.partition(sign)[0].strip()) for text in texts}
        is_other_value = bool(words) and heads == {request.meaning.look} and not any(map(kind_of, words))
        if (
            tails == {""}
            or is_template
            or (is_other_value and sign != " /" and request.meaning.look in KINDS)
        ):
            return _cut_further(column, Cut(before=sign))
    return None


def _scale_of(ratings: Sequence[str]) -> str:
    ends = {found[1] if (found := _SCALE.match(text)) else "" for text in ratings}
    return ends.pop() if len(ends) == 1 else ""


def _without_other_words(request: Request, column: Column) -> Column | None:
    """The column less words that are not the value's: a place before a date, a caption, or "By"."""
    if column.many or column.cut.split or column.cut.trim:
        return None
    texts = [cell.values[0] for cell in column.cells.values()]
    if request.meaning.look == "date" and _are_dates_among_words(texts):
        return _cut_further(column, Cut(only_date=True))
    if not column.cut.after and request.meaning.place != "headline" and (caption := _shared_caption(texts)):
        return _cut_further(column, Cut(after=caption))
    leads = {lead[0] for text in texts if (lead := _BY_IN_TEXT.match(text))}
    if request.means("author") and len(leads) == 1:
        return _cut_further(column, Cut(split=leads.pop(), part=-1))
    return None


def _shared_caption(texts: Sequence[str]) -> str:
    """Known words and a colon that open each text. A few titles may all open with "Star Wars:"."""
    caption = _CAPTION_IN_TEXT.match(texts[0])
    if caption is None or not all(text.startswith(caption[0]) for text in texts):
        return ""
    terms = terms_of(caption[0])
    return caption[0] if not terms or any(term.meanings for term in terms) else ""


def _are_dates_among_words(texts: Sequence[str]) -> bool:
    """Whether each has one date with all its figures but an age, and some have a word or a sign beside it."""
    rests = []
    for text in texts:
        start, end = date_span(text) or (0, 0)
        rest = f"{text[:start]} {text[end:]}"
        rests.append(rest if date_span(rest) else _NOTE_IN_BRACKETS.sub("note", rest))
    has_date = all(map(date_span, texts))
    return has_date and not any(map(has_digit, rests)) and any(map(_WORD_OR_SIGN.search, rests))


def _cut_further(column: Column, step: Cut) -> Column:
    """`step` follows those that the column has already."""
    cut = column.cut._replace(**{name: value for name, value in step._asdict().items() if value})
    if column.whole or not cut.after:
        return cut_column(column.whole or column, cut)
    # Its values have lost their caption already.
    return replace(cut_column(column, step), cut=cut)


def _dash_between_dates(texts: Sequence[str]) -> str:
    """Where each end has its year, so that the first is a date by itself."""
    for dash in (" – ", " - ", " — ", " to "):
        ranges = [text.split(dash) for text in texts if dash in text]
        if ranges and all(kind_of(end) == "date" and YEAR.search(end) for ends in ranges for end in ends):
            return dash
    return ""


def _is_link_text(text: str, column: Column) -> bool:
    """The cell of a whole line has only the line's first node, so the leaves after it count too."""
    for unit, spans in column.spans.items():
        leaves = column.pages.units[unit].leaves[spans[0][0] : spans[-1][1] + SAMPLED_CELLS]
        if any(leaf.in_link and leaf.text == text for leaf in leaves):
            return True
    return False


def _forms(
    request: Request, match: Match, offers: Sequence[Match], barred: Collection[Column]
) -> Iterator[Column]:
    column = _right_extent(request, match, offers)
    # Writers and actors are no directors, whatever stands before the first of them.
    if column.many and request.meaning.look == "name" and run_on_share(column) > NEARLY_ALL:
        return
    if request.meaning.look == "price" and column.is_shown and not column.many:
        yield from islice((own.column for own in offers if _is_amount_in(own.column, column)), 1)
    if request.spec.end and column.is_shown:
        # "from" and "up to" say which end an amount is.
        if column.whole and all(
            len(PRICE.findall(text)) == 1 or kind_of(text) for text in column.whole.texts
        ):
            yield column.whole
        yield column
    is_whole_address = request.meaning.look == "address" and request.meaning.kind_of != "address"
    if is_whole_address and (not column.is_shown or "street" in clues_of(column).meanings()):
        yield from (own.column for own in offers if _adds_the_town(own.column, column))
    if not column.is_shown:
        if request.meaning.look == "words":
            yield from (own for own in candidates(column.pages) if _lists_more(own, column))
        yield from (twin for twin in twins_of(column) if _shows(twin, column) and twin not in barred)
        yield from (own.column for own in offers if _is_its_row(request, own.column, column))
    elif column.many:
        rivals = [own.column for own in offers if own.chance > SOME * match.chance]
        yield from sorted((own for own in rivals if _extends(own, column)), key=_size, reverse=True)[:1]
        yield from (own for own in rivals if own.many and _is_unnumbered(own, column))
        yield from (own for own in rivals if _has_whole_items(own, column))
        inner = [own.column for own in offers if _has_items_of(own.column, column)]
        yield from sorted(inner, key=lambda own: (not own.is_shown, _is_numbered(own)))
        if _lists_groups(column):
            return
    elif column.whole:
        yield from (own.column for own in offers if _is_better_whole(request, own.column, column))
        yield from (own.column for own in offers if _is_bare_count(request, own.column, column))
    else:
        if request.meaning.place == "headline":
            yield from (own.column for own in offers if _is_bare_headline(own.column, column))
        rivals = [own.column for own in offers if own.chance > MOST * match.chance]
        yield from (own for own in rivals if _is_plainer_row(request, own, column))
        parts = [own for own in candidates(column.pages) if own.whole is column and not own.many]
        # A box with no price may still have its "/kg".
        held = [own for own in column.texts if has_digit(own) or request.meaning.look != "price"]
        needed = (1 - A_LITTLE) * len(column.cells) * len(held) / len(column.texts)
        full = [part for part in parts if len(part.cells) >= needed]
        yield from (part for part in full if _is_better_part(request, part, column))
    yield column


def _right_extent(request: Request, match: Match, offers: Sequence[Match]) -> Column:
    """The match's column, or the offer that has all of its value and no neighbour's."""
    column = match.column
    is_one_text = not column.many or (_size(column) < 2 * len(column.cells) and link_of(column) is None)
    if request.spec.many and is_one_text:
        lists = (own.column for own in offers if own.column.many and own.chance > MOST * match.chance)
        column = next(
            (own for own in lists if _size(own) > _size(column) and _is_cut_up(own, column)), column
        )
    if column.many and run_on_share(column) > MOST:
        rivals = [own.column for own in offers if own.chance > SOME * match.chance]
        starts = (own for own in rivals if _is_start_of(own, column))
        column = max(starts, key=_size, default=column)
    if request.meaning.look == "duration" or request.meaning.unit:
        measures = (own.column for own in offers if own.chance >= match.chance)
        column = next((own for own in measures if _adds_its_unit(request, own, column)), column)
    if request.meaning.typical and not column.many and column_features(column)["lines"] > MOST:
        lines = (own.column for own in offers if _is_its_typical_line(request, own.column, column))
        column = next(lines, column)
    if column.position:
        # On a page with no price, the first price is another product's.
        steady = (own.column for own in offers if _is_uncounted_part(own.column, column))
        column = max(steady, key=lambda own: len(own.cells), default=column)
    return column


def _is_its_typical_line(request: Request, line: Column, box: Column) -> bool:
    """Under the heading "Engine" stand the engine, the gearbox and the fuel."""
    if line.many or line.whole or request.meaning.look == "address" or line.keys.keys() != box.keys.keys():
        return False
    is_first = all(
        box.keys[unit].startswith(key) and box.keys[unit] != key for unit, key in line.keys.items()
    )
    return is_first and typical_share(request.meaning, line) == 1


def _adds_the_town(address: Column, street: Column) -> bool:
    if address.many or not address.is_shown or address.cells.keys() != street.cells.keys():
        return False
    starts = (cell.values[0] + ("" if address.is_marked else ",") for _, cell in street.sample)
    texts = (address.cells[at].values[0] for at, _ in street.sample)
    return address.keys != street.keys and all(map(str.startswith, texts, starts))


def _is_amount_in(amount: Column, box: Column) -> bool:
    """Whether it is the "$9" of a box that says "Now: $9" in a sale, and "$9" on other days. "From" stays."""
    if amount.many or amount.whole or not amount.is_shown or amount.cells.keys() != box.cells.keys():
        return False
    leads = {key.removesuffix(amount.keys[unit]) for unit, key in box.keys.items()}
    return "" in leads and len(leads) == 2 and not has_digit(max(leads)) and end_of(max(leads), "high") != ""


def _is_plainer_row(request: Request, row: Column, summary: Column) -> bool:
    """Whether it is "RAM: 8 GB", where a summary under as good a caption has "8 GB, SSD 512 GB"."""
    if row.many or row.whole or not (row.is_marked and summary.is_marked) or row.overlaps(summary):
        return False
    if request.best_answer([terms_of(row.caption)]).merit < 1:
        return False
    pairs = [(key, summary.keys[unit]) for unit, key in row.keys.items() if unit in summary.keys]
    return sum(key != longer and key in longer for key, longer in pairs) > NEARLY_ALL * len(summary.cells)


def _is_start_of(items: Column, longer: Column) -> bool:
    """Whether it is the other list up to the template's next heading."""
    if not items.many or items.cells.keys() != longer.cells.keys() or run_on_share(items) > MOST:
        return False
    starts = sum(longer.keys[unit].startswith(key) for unit, key in items.keys.items())
    return starts > NEARLY_ALL * len(items.cells)


def _adds_its_unit(request: Request, measure: Column, number: Column) -> bool:
    """Whether it is the "20 mins" of which the other is the "20". Another page may have "1 hr 20 mins"."""
    is_bare = all(kind_of(text) == "number" for text in number.texts)
    is_whole = measure.is_shown and measure.cut.is_whole and measure.cells.keys() >= number.cells.keys()
    return is_bare and is_whole and measure.overlaps(number) and look_share(request.meaning, measure) == 1


def _has_items_of(items: Column, boxes: Column) -> bool:
    """Whether it lists the steps, where the other lists the groups of them."""
    is_as_full = len(items.cells.keys() & boxes.cells.keys()) > NEARLY_ALL * len(boxes.cells)
    if not items.many or not is_as_full or _size(items) < 2 * _size(boxes):
        return False
    for index, cell in (pair for pair in boxes.sample if pair[0] in items.cells):
        text, own = "".join(tokens(" ".join(cell.values))), items.cells[index].values
        held = [key for key in ("".join(tokens(item)) for item in own) if key in text]
        if sum(map(len, held)) < NEARLY_ALL * len(text):
            return False
    inner, outer = items.node.holder, boxes.node.holder
    return (inner.tag == outer.tag and outer in inner.iterancestors()) or column_features(boxes)["box"] > MOST


def _lists_groups(column: Column) -> bool:
    """Whether its items are lists themselves, whose steps would be run together."""
    holders = [cell.nodes[0].holder for _, cell in column.sample]
    groups = sum(len(holder.findall(".//li")) > 1 for holder in holders)
    return not column.whole and _size(column) < 2 * len(column.cells) and groups >= MOST * len(holders)


def _has_whole_items(items: Column, parts: Column) -> bool:
    """Whether it has the "2 eggs" of which the other has the "eggs", and the page's data agrees."""
    if not (items.many and items.is_shown and items.overlaps(parts)) or items.keys == parts.keys:
        return False
    for index, cell in parts.sample:
        own = items.cells[index].values if index in items.cells else ()
        if len(own) != len(cell.values) or not all(map(str.endswith, own, cell.values)):
            return False
    return not _is_numbered(items) and any(map(is_declared, twins_of(items)))


def _is_numbered(items: Column) -> bool:
    return all(_ITEM_NUMBER.match(cell.values[0]) for _, cell in items.sample)


def _is_bare_headline(name: Column, heading: Column) -> bool:
    """Whether it is a heading's "Hamlet", where the other has "Book tickets for Hamlet" or "Hamlet (DVD)"."""
    is_heading = name.is_shown and name.node.holder.tag in HEADING_TAGS and name.cut.is_whole
    if not is_heading or name.many or name.keys.keys() != heading.keys.keys() or name.keys == heading.keys:
        return False
    if name.distinct < _PROOF_OF_TEMPLATE or any(
        key not in heading.keys[at] for at, key in name.keys.items()
    ):
        return False
    if not name.overlaps(heading):
        rests = {heading.keys[at].replace(key, "", 1) for at, key in name.keys.items()}
        return len(rests) <= 2 and "" not in rests and len(rests) < SOME * name.distinct + 1
    # The rest has an element of its own, and the window's title leaves it out.
    titles = {at: match_key(name.pages.units[at].title).replace(",", "") for at in name.keys}
    is_named = all(titles[at].startswith(key) for at, key in name.keys.items())
    return is_named and not any(
        titles[at].startswith(key) for at, key in heading.keys.items() if key != name.keys[at]
    )


def _is_cut_up(items: Column, whole: Column) -> bool:
    """Whether the list has the words of the single text, as [Ann, Bo] has those of "Ann, Bo"."""
    lists = {unit: tokens(" ".join(cell.values)) for unit, cell in items.cells.items()}
    same = sum(lists.get(unit) == tokens(" ".join(cell.values)) for unit, cell in whole.sample)
    return same > MOST * len(whole.sample)


def _shows(column: Column, unshown: Column) -> bool:
    is_plain = column.is_shown and not column.whole and column.crowd == 1
    # A list's box has the same words as its items.
    is_as_long = NEARLY_ALL < _size(column) / _size(unshown) < 1 / NEARLY_ALL or not column.many
    return (
        is_plain
        and is_as_long
        and column.many == unshown.many
        and column.cells.keys() >= unshown.cells.keys()
    )


def _lists_more(line: Column, unshown: Column) -> bool:
    """Whether it shows "Thai, Vegan" on the pages that declare only the first, and "Thai" on the others."""
    if not line.is_shown or line.many or unshown.many or line.cells.keys() != unshown.cells.keys():
        return False
    same = sum(line.keys[at] == key for at, key in unshown.keys.items())
    longer = sum(
        line.cells[at].values[0].startswith(f"{own.values[0]},") for at, own in unshown.cells.items()
    )
    return same > 0 and longer > 0 and same + longer == len(line.cells) and line.crowd == 1


def _is_its_row(request: Request, row: Column, unshown: Column) -> bool:
    """Whether most pages show it under the very name. On the others, the data often has a filler."""
    is_plain = row.is_shown and row.is_marked and not (row.whole or row.many or unshown.many)
    if not is_plain or len(row.cells) <= MOST * len(unshown.cells) or request.spec.type != "text":
        return False
    is_same = row in twins_of(unshown) or request.meaning.look == "date"
    return is_same and request.best_answer([terms_of(row.caption)]).merit == 1


def _is_uncounted_part(other: Column, counted: Column) -> bool:
    """Whether it has the same values, less only some that stand in teasers."""
    if other.position or other.many or other.whole or not other.is_shown:
        return False
    if not (other.keys.items() < counted.keys.items() and len(other.cells) >= MOST * len(counted.cells)):
        return other.keys == counted.keys
    added = replace(counted, cells={at: cell for at, cell in counted.cells.items() if at not in other.cells})
    return is_aside(column_features(added))


def _size(column: Column) -> int:
    return sum(len(cell.values) for cell in column.cells.values())


def _extends(longer: Column, column: Column) -> bool:
    """Whether a list goes on where the column stops, as ingredients do under a second heading."""
    if not (longer.many and longer.is_shown) or longer.whole or NEARLY_ALL * _size(longer) <= _size(column):
        return False
    is_longer = all(longer.keys.get(unit, "").startswith(key) for unit, key in column.keys.items())
    has_copies = any(len(set(cell.values)) == 1 < len(cell.values) for cell in longer.cells.values())
    return is_longer and not has_copies and run_on_share(longer) <= run_on_share(column)


def _is_unnumbered(items: Column, numbered: Column) -> bool:
    """Whether the list is the other, less the "Step 1" or "1." before each item."""
    index, cell = numbered.sample[0]
    bare = [_ITEM_NUMBER.sub("", value) for value in cell.values]
    is_same = index in items.cells and list(items.cells[index].values) == bare
    return is_same and bare[0] != cell.values[0] and items.cells.keys() == numbered.cells.keys()


def run_on_share(items: Column) -> float:
    """On how many units the list runs on into the template's next part, as from "Director" into "Stars"."""
    captions, count = captions_of(items.pages), 0
    for unit, spans in items.spans.items():
        inside = (own for at, own in captions.of(unit).items() if spans[0][0] < at < spans[-1][0])
        leaves = items.pages.units[unit].leaves
        parts = (
            own.text for own in inside if own.is_marked or own.is_heading or leaves[own.leaf].gap == "\n"
        )
        count += any(map(items.pages.is_template_text, parts))
    return count / len(items.cells)


def _is_better_whole(request: Request, whole: Column, part: Column) -> bool:
    """ "27 city / 36 highway" is not its second half. Only a type, a caption or a twin sets a part apart."""
    if whole is part.whole and _loses_meaning(request, part, whole):
        return True
    if part.whole and part.has_own_caption:
        return False
    is_one_value = whole.is_marked or (request.meaning.unit and look_share(request.meaning, whole) == 1)
    if whole is not part.whole or whole.many or not is_one_value or part.cut.after.strip().endswith(":"):
        return False
    is_typed = exact_share(request.meaning, part) > exact_share(request.meaning, whole)
    is_typed = is_typed or (request.meaning.look == "isbn" and look_share(request.meaning, part) == 1)
    is_stated_elsewhere = not all(map(part.overlaps, twins_of(part)))
    return not (is_typed or is_stated_elsewhere or _is_better_part(request, part, whole))


def _loses_meaning(request: Request, part: Column, whole: Column) -> bool:
    """One end of "£40 - £70" is not the price unless the field is that end, nor "£9" that of "£9 an hour"."""
    if request.meaning.look != "price":
        return False
    if any(map(_RANGE.search, whole.texts)) and not any(map(_RANGE.search, part.texts)):
        return not request.spec.end
    # "£1,500 pcm (£346 pw)" is no one price.
    counts = [len(periods_in(text)) for text in whole.texts]
    is_kept = request.spec.type == "text" or (request.spec.type == "price" and max(counts) == 1)
    return is_kept and any(counts) and not any(map(periods_in, part.texts))


def _is_better_part(request: Request, part: Column, whole: Column) -> bool:
    if _loses_meaning(request, part, whole):
        return False
    is_behind_pictogram = _is_pictogram(part.cut.after.strip()) and not part.cut.before
    if is_behind_pictogram:
        return True
    if 0 <= exact_share(request.meaning, whole) < MOST:
        is_first = not any(map(str.isdigit, whole.texts[0].partition(part.texts[0])[0]))
        return exact_share(request.meaning, part) == 1 and is_first
    meaning = request.meaning
    if meaning.look == "date" and _is_just_the_date(part, whole):
        return True  # "on 3 May 2020 in"
    if meaning.look == "name" and look_share(meaning, whole) < MOST and look_share(meaning, part) == 1:
        return all(whole.keys[unit].startswith(key) for unit, key in part.keys.items())  # "Faber (May 2020)"
    if meaning.unit and part.cut.split.strip() not in ("", "/") and not whole.is_marked:
        rest = whole.texts[0].replace(part.texts[0], "", 1)
        return look_share(meaning, part) == 1 and not has_unit(meaning, rest)  # "6-2, 184 lbs"
    rests = {whole.keys[unit].replace(key, "", 1) for unit, key in part.keys.items()}
    if len(rests) == 1 and request.best_answer([terms_of(part.cut.after)]).merit == 1:
        return True  # "By Ann" as an author
    if len(rests) == 1 and rests < _PREPOSITIONS and meaning.look in ("name", "line", "words"):
        return not part.cut.before and meaning.place != "headline"  # "at Acme"
    # A headline may have the site's words around it. Under a caption, the words are the value's own.
    is_headline = request.meaning.place == "headline" and not whole.is_marked
    if part.distinct < _PROOF_OF_TEMPLATE:
        return False
    if len(rests) > 1:
        is_first = not part.cut.after and all(part.cut.before in text for text in whole.texts)
        return is_headline and is_first and part.cut.before.strip() in _BEFORE_MAKER
    if request.meaning.place == "subject" and rests < _KINDS_OF_PAGE:
        return True
    return (is_headline and _sheds_the_sites_words(part, whole)) or _ends_in_link(whole, rests.pop())


def _sheds_the_sites_words(part: Column, headline: Column) -> bool:
    """Every sampled name may open with one brand, or end in "Rug". The site's own words stand apart."""
    index, cell = part.sample[0]
    before, _, after = headline.cells[index].values[0].partition(cell.values[0])
    start, end = headline.spans[index][0] if index in headline.spans else (0, 0)
    has_own_leaf = any(leaf.text == cell.values[0] for leaf in headline.pages.units[index].leaves[start:end])
    if not has_own_leaf and any(map(_is_its_stated_name, twins_of(headline))):
        return False
    is_run_on = before.rstrip()[-1:].isalnum() or after.lstrip()[:1].isalnum()
    # "Book your tickets for"
    is_phrase = sum(word.islower() for word in before.split()) > 1
    names_the_page = not _KINDS_OF_PAGE.isdisjoint(tokens(f"{before} {after}"))
    return has_own_leaf or not is_run_on or is_phrase or names_the_page


def _is_its_stated_name(column: Column) -> bool:
    """A page's data names the thing, as the window's title does not."""
    return column.cut.json.lower().endswith((".name", "product.title")) and column.cut.after == ""


def _is_just_the_date(part: Column, whole: Column) -> bool:
    """Whether the part is the date, and the rest a few of the template's words."""
    for unit, cell in part.sample:
        text = whole.cells[unit].values[0]
        if cell.values[0] != text[slice(*date_span(text) or (0, 0))]:
            return False
        if has_digit(text.replace(cell.values[0], "", 1)):
            return False
    return True


def _is_bare_count(request: Request, number: Column, phrase: Column) -> bool:
    """Whether it is the "3" of "3 bedrooms"."""
    if request.meaning.look != "count" or number.whole is not phrase.whole or number is phrase:
        return False
    is_start = all(phrase.keys.get(unit, "").startswith(key) for unit, key in number.keys.items())
    is_named = request.best_answer([terms_of(number.cut.before)]).merit == 1
    return is_start and is_named and len(number.cells) == len(phrase.cells) and not kind_of(phrase.texts[0])


def _is_pictogram(text: str) -> bool:
    return bool(text) and unicodedata.category(text[0]) == "So" and not any(map(str.isalnum, text))


def _ends_in_link(column: Column, rest: str) -> bool:
    """Whether its last words are a link of the template's, and `rest` is those."""
    unit, _ = column.sample[0]
    start, end = column.spans[unit][0] if unit in column.spans else (0, 0)
    last = column.pages.units[unit].leaves[end - 1]
    is_button = end - start > 1 and last.in_link and column.pages.is_template_text(last.text)
    return is_button and "".join(filter(str.isalnum, rest)) == "".join(filter(str.isalnum, last.text.lower()))
