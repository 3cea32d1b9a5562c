"""How likely each column is to be the one that a name asks for: the model's view, and a few things it lacks.

Labelled sites have few pictures and few struck-out prices, and many teasers with the class "title". So the
page's heading is its name, a struck-out price is the regular one, what it declares as its price or picture
is that, and a caption that says just the name is believed.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from induction.learn.article import name_share
from induction.learn.columns.candidates import candidates
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.icons import icon_meanings
from induction.learn.columns.types import has_year, kind_of
from induction.learn.columns.units import PageSet
from induction.learn.fields import is_picture
from induction.learn.rank.assign import Match
from induction.learn.rank.features import is_breadcrumb, is_declared, own_names, slips_aside
from induction.learn.rank.model import Features, model
from induction.learn.rank.ranking import Ranked, is_detail, is_stated_in_attribute
from induction.learn.rank.wording import have_meaning
from induction.learn.schema.clues import clues_of, is_headline, offered_columns, twins_of
from induction.learn.schema.compounds import is_about, may_be_headline
from induction.learn.schema.exclusions import is_set_apart
from induction.learn.schema.features import name_candidates
from induction.learn.schema.forms import run_on_share
from induction.learn.schema.looks import look_share
from induction.learn.schema.meanings import meaning_of, owner_in, terms_of, words_in
from induction.learn.schema.request import Request
from induction.learn.schema.samples import likest_to_samples, sampled_part, shared_values
from induction.learn.schema.unsaid import is_another_kind
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.teach.choosing import added_values, are_alike
from induction.page.blocks import shown_text
from induction.page.tags import HEADING_TAGS
from induction.wrapper.formats import DATE_TYPES
from induction.wrapper.profile import is_figure

NEEDED_CHANCE = 0.33
_FEW_ROWS = 2


class Landmarks(NamedTuple):
    """What is known of the units by other means."""

    titles: Sequence[str | None]
    """Each page's headline. Records have none."""
    columns: Mapping[str, Column]
    """An article's `author` and `date`, or a record's `title` and `url`."""


def offers_for(
    request: Request, pages: PageSet, barred: Collection[Column], landmarks: Landmarks
) -> list[Match]:
    """The likeliest first."""
    request = _for_its_owner(request, pages)
    offered, rows = name_candidates(request, pages, barred)
    chances = dict(zip((own.column for own in offered), model("name").chances(rows), strict=True))
    pairs = sorted(zip(offered, rows, strict=True), key=lambda pair: -chances[pair[0].column])
    _weigh_captions(request, pairs, chances)
    _prefer_fuller(request, pairs, chances)
    usual = _usual_column(request, pairs, pages, landmarks)
    usual = usual or _from_byline(request, landmarks.columns, chances, barred)
    if request.meaning.look == "isbn":
        usual = _isbn_of_length(request, pairs)
    usual = sampled_part(request, usual, chances) if usual else likest_to_samples(request, pairs, chances)
    if usual and meaning_of(request.name).place == "subject":
        # Where the model or the address is the page's title, one under a caption is something else.
        for column in chances:
            if not Match(column, 0).agrees(Match(usual, 0)):
                chances[column] = min(chances[column], SOME)
        if max(chances.values(), default=0) > MOST and not shared_values(request, usual):
            usual = None
    if usual:
        chances[usual] = max(chances.get(usual, 0), NEARLY_ALL)
    elif _is_one_of_several_kinds(pairs, chances, request.spec.many) or _is_a_lesser_one(pairs, chances):
        chances = {column: min(chance, SOME) for column, chance in chances.items()}
    _prefer_by_type(request, pairs, chances)
    likely = [column for column, chance in chances.items() if chance > MOST]
    is_any_shown = any(column.is_shown for column in likely)
    # Of a trail of links, one category is the last that is not the page itself.
    levels = [column for column in likely if column.position < 0 and is_breadcrumb(column)]
    narrowest = None if request.spec.many else max(levels, key=lambda level: level.position, default=None)
    possible = [column for column, chance in chances.items() if chance >= NEEDED_CHANCE]
    matches = []
    for column, chance in chances.items():
        if _is_doubtful(request, column, likely, usual) or _is_a_rare_cut(column, possible):
            chance = min(chance, SOME)
        is_whole = column.many or (_stands_alone(column) and not request.spec.many) or column is narrowest
        is_preferred = column is usual if usual else is_whole and (column.is_shown or not is_any_shown)
        matches.append(Match(column, chance, is_preferred, twins_of(column)))
    return sorted(matches, key=lambda match: -match.chance)


def _for_its_owner(request: Request, pages: PageSet) -> Request:
    """`event_name` is the headline of an event's page, but on a talk's it is what follows "Event:"."""
    owner = owner_in(request.name)
    # On a site of races the `race_name` is the headline. A `company_name` is a value like any other.
    if owner and (owner == "place" or not request.meaning.words) and is_about(owner, pages):
        return Request("name", request.spec)
    if not owner or request.meaning.place != "headline" or is_about(owner, pages):
        return request
    for own in offered_columns(pages):
        column = own.column
        if words_in(column.caption) != words_in(owner) or not is_detail(column, own.features):
            continue
        is_name = look_share(request.meaning, column) == 1 and not all(map(is_figure, column.texts))
        # "Product: Lamps" is a category.
        is_varied = column.distinct > MOST * len(column.cells)
        if is_name and is_varied and not any(map(is_headline, (column, *twins_of(column)))):
            return Request(owner, request.spec)
    return request


def _weigh_captions(
    request: Request, pairs: Sequence[tuple[Ranked, Features]], chances: dict[Column, float]
) -> None:
    """A caption that says just the name is believed. One that says a part is, where nothing says more."""
    is_said = any(row["all_covered"] == 1 for _, row in pairs)
    for own, row in pairs:
        is_captioned = row["captioned"] == 1 or (row["captioned"] and row["said_in_short"] and not is_said)
        if is_captioned and row["clean"] and row["wrong_look"] <= MOST and own.column.has_own_caption:
            chances[own.column] = max(chances[own.column], MOST)
    # These are weaker signs, and displace no column that the model or a caption has chosen.
    if all(chances[own.column] < NEEDED_CHANCE for own, row in pairs if row["clean"]):
        chances.update((own.column, MOST) for own, row in pairs if _is_plainly_said(request, own, row))


def _prefer_fuller(
    request: Request, pairs: Sequence[tuple[Ranked, Features]], chances: dict[Column, float]
) -> None:
    """A caption may be on some pages only, as "Special price" is. A column with the rest too wins."""
    best = max(chances, key=chances.__getitem__, default=None)
    if best is None or best.fill > NEARLY_ALL or chances[best] < NEEDED_CHANCE or best.pages.outer:
        return
    for own, row in pairs:
        fuller = own.column
        if row["said_of_itself"] == 1 and not row["aside"] and _goes_on_where_it_stops(request, fuller, best):
            chance = chances[best]
            chances.update((part, 0) for part in chances if part.keys.items() < fuller.keys.items())
            chances[fuller] = chance
            return


def _goes_on_where_it_stops(request: Request, fuller: Column, column: Column) -> bool:
    """Whether it has the column's values, and like ones elsewhere that are not called something else."""
    added = [unit for unit in fuller.spans if unit not in column.cells]
    if not (added and column.keys.items() < fuller.keys.items() and column.overlaps(fuller)):
        return False
    for unit in added:
        caption = captions_of(column.pages).before(unit, fuller.spans[unit][0][0])
        terms = terms_of(caption.text) if caption and caption.is_marked else ()
        if have_meaning([terms]) and request.best_answer([terms]).merit < 1:
            return False
    return not slips_aside(fuller) and are_alike([fuller.cells[unit].values[0] for unit in added], column)


def _prefer_by_type(
    request: Request, pairs: Sequence[tuple[Ranked, Features]], chances: dict[Column, float]
) -> None:
    if request.meaning.look == "prose":
        _prefer_shown_text(pairs, chances)
    if request.meaning.look == "availability":
        _prefer_shown_stock(pairs, chances)
    if request.spec.type in DATE_TYPES:
        _prefer_whole_dates(chances)


def _prefer_shown_text(pairs: Sequence[tuple[Ranked, Features]], chances: dict[Column, float]) -> None:
    """A `<meta>` description is written for search engines. It gives way to the one that the page shows."""
    named = [(own.column, row) for own, row in pairs if row["shown"] and row["said_of_itself"] == 1]
    metas = [column for column in chances if column.node.holder.tag == "meta"]
    for column, row in named[:1]:
        if row["caption_exact"] and row["look"] > MOST and column.fill > NEARLY_ALL and not row["aside"]:
            chances[column] = max(chances[own] for own in (column, *metas))
        if chances[column] >= NEEDED_CHANCE:
            chances.update((meta, min(chances[meta], SOME)) for meta in metas)


def _prefer_shown_stock(pairs: Sequence[tuple[Ranked, Features]], chances: dict[Column, float]) -> None:
    """A shop may declare "BackOrder" where it says "In stock", though that is the same on every page."""
    best = max(chances.values(), default=0)
    for own, row in pairs if best >= NEEDED_CHANCE else ():
        is_plain = row["shown"] and row["clean"] and not row["aside"] and _stands_alone(own.column)
        if is_plain and row["markup_exact"] and row["look"] == 1 and row["fill"] == 1:
            chances[own.column] = max(best, NEARLY_ALL)
            return


def _prefer_whole_dates(chances: dict[Column, float]) -> None:
    """ "26 June" cannot be typed as a date, and must not stand in the way of a column that can."""
    whole = {column for column in chances if any(map(has_year, column.texts))}
    if any(chances[column] >= NEEDED_CHANCE for column in whole):
        chances.update((column, min(chances[column], SOME)) for column in chances.keys() - whole)


def _is_plainly_said(request: Request, own: Ranked, row: Features) -> bool:
    """By the words at a figure's edge ("Serves 4"), by a narrower caption, an icon, stars or a button."""
    if row["aside"]:
        return False
    if row["usual_kind"] and is_detail(own.column, own.features):
        return bool(row["clean"] and row["wrong_look"] <= MOST)
    if request.means("author") and row["markup_exact"] and own.features["holds_date"] == 1:
        return _stands_alone(own.column) and not row["is_cut"]  # A byline, which its forms cut to the name.
    # A web address is a whole value even inside a paragraph.
    if not (row["clean"] or (request.meaning.look in ("website", "email") and row["inexact"] == 0)):
        return False
    if is_stated_in_attribute(own):
        return row["telling_look"] == 1
    if request.meaning.look in ("website", "email", "availability") and row["shown"] and not row["is_cut"]:
        is_sole = row["telling_look"] == 1 and row["fill"] > MOST and not (row["many"] or row["constant"])
        if is_sole and not own.column.position:
            return True
    if row["is_cut"]:
        is_amount = own.features["kind_number"] == 1 or (
            row["telling_look"] == 1 and own.features["digits"] > 0
        )
        return bool(row["caption_exact"] and is_amount and own.features["runs"] <= 1 and row["fill"] > MOST)
    is_named = row["markup_covered"] == 1 and not row["markup_contrary"] and not row["other_subject"]
    if is_named and row["telling_look"] == 1 and (row["shown"] or row["declared"]):
        return _stands_alone(own.column) and not row["stray_struck"]
    return bool(row["markup_exact"] and row["telling_look"] and icon_meanings(own.column))


def _is_doubtful(request: Request, column: Column, likely: Sequence[Column], usual: Column | None) -> bool:
    # The price of the few things on sale is not the price, while another column may well be.
    fullest = max((other.fill for other in likely), default=0)
    if column.fill < SOME * fullest and not column.is_marked and request.meaning.place != "struck":
        return True
    if request.meaning.look == "price" and column is not usual:
        forms = (own for own in (column, *twins_of(column)) if own is column or own.overlaps(column))
        is_aside = any(_is_for_something_else(request, own) for own in forms)
        is_aside = is_aside or (request.means("price") and _is_side_price(column))
        if is_aside and any(_is_plain_price(other) and not other.repeats(column) for other in likely):
            return True
    if any(_is_some_of(column, other) for other in likely):
        return True
    # One row of a table of seasons or of models is not about the page's subject.
    if (_is_one_of_rows(column) or _has_a_rival_in_its_row(column)) and column is not usual:
        return True
    # A heading that many pages share names their section, and such a date is the day they were fetched.
    is_each_pages_own = request.meaning.place == "headline" or request.meaning.look == "date"
    if not (usual and is_each_pages_own) or column in twins_of(usual):
        return False
    return column.distinct <= NEARLY_ALL * usual.distinct


def _is_a_rare_cut(column: Column, possible: Sequence[Column]) -> bool:
    """What follows the dash in the few salaries that are a range in euros is no rival to all of them."""
    wholes = (own for own in possible if column.whole and not own.whole and column.overlaps(own))
    return any(column.fill < SOME * own.fill for own in wholes)


def _is_some_of(items: Column, longer: Column) -> bool:
    """Whether the other list has its items and more, in the same markup and under the same caption."""
    if not (items.many and longer.many and items.is_shown and longer.is_shown and items.caption):
        return False
    is_same_markup = set(own_names(items).split()) == set(own_names(longer).split())
    if not is_same_markup or (items.caption, items.cut) != (longer.caption, longer.cut):
        return False
    return bool(added_values(longer, items)) and run_on_share(longer) <= run_on_share(items)


def _is_side_price(column: Column) -> bool:
    """Whether it is the maker's price, as in "RRP £15", or one in brackets, such as that of a litre."""
    meanings = clues_of(column).meanings()
    is_bracketed = all(text.startswith("(") for text in (column.whole or column).texts)
    return "regular_price" in meanings or is_bracketed


def _is_for_something_else(request: Request, column: Column) -> bool:
    """Whether it is a row of a table of past prices, or has words such as "Monthly payments from"."""
    if _is_in_table_of_its_kind(column):
        return True
    clues = clues_of(column)
    if request.best_answer([*clues.caption, *clues.markup]).covered:
        return False
    return column.is_labelled and any(len(terms) > 1 for terms in clues.caption)


def _is_in_table_of_its_kind(column: Column) -> bool:
    cell = column.node.holder
    row = next(cell.iterancestors("tr"), cell)
    beside = row.getnext() if row.getnext() is not None else row.getprevious()
    if (
        cell.tag != "td"
        or column.pages.outer
        or beside is None
        or not captions_of(column.pages).headings(cell)
    ):
        return False
    return any(kind_of(shown_text(own)) == "price" for own in beside)


def _is_plain_price(column: Column) -> bool:
    is_full = column.is_shown and column.fill > NEARLY_ALL and _stands_alone(column)
    return is_full and not (column.whole or column.is_labelled or _is_side_price(column))


def _usual_column(
    request: Request, pairs: Sequence[tuple[Ranked, Features]], pages: PageSet, landmarks: Landmarks
) -> Column | None:
    meaning = request.meaning
    if meaning.place == "headline" and may_be_headline(request, pages):
        known = landmarks.columns.get("title") or _row_title(pages, landmarks.titles)
        found = (known, _heading(pairs), _only_heading(pairs))
        return next((column for column in found if column and not _is_something_else(column)), None)
    if meaning.place == "subject":
        named = (
            own.column for own, row in pairs if row["is_subject"] and row["markup_merit"] and row["declared"]
        )
        return next(named, None)
    if meaning.place == "struck":
        former = [own.column for own, row in pairs if _is_former_price(row)]
        return next(filter(_stands_alone, former), former[0] if former else None)
    if meaning.place == "link" and pages.outer:
        links = (own.column for own, row in pairs if _leads_to_its_record(own, row))
        return landmarks.columns.get("url") or next(links, None)
    if meaning.look == "price":
        for own, row in pairs:
            if _is_confirmed(request, own.column, row):
                return own.column
        return _price_of_cards(request, pairs) if pages.outer else None
    return _picture(pairs) if meaning.look == "image" else None


def _leads_to_its_record(own: Ranked, row: Features) -> bool:
    """Each record has another, and it is no button: "Add to basket" is another on each too."""
    if not own.column.is_link or min(row["fill"], row["variety"]) <= NEARLY_ALL:
        return False
    return own.column.node.holder.tag == "a" and not own.features["template_leaves"]


def _price_of_cards(request: Request, pairs: Sequence[tuple[Ranked, Features]]) -> Column | None:
    """A card seldom names its price. It is the likeliest amount, if nearly all have it, with no caption."""
    for own, row in pairs[:1] if request.means("price") else ():
        column = own.column
        is_plain = column.is_shown and not (column.is_marked or row["stray_struck"] or _is_side_price(column))
        if (
            is_plain
            and row["clean"]
            and min(row["fill"], row["look"]) > NEARLY_ALL
            and column.position in (0, 1)
        ):
            return column
    return None


def _isbn_of_length(request: Request, pairs: Sequence[tuple[Ranked, Features]]) -> Column | None:
    """`isbn_13` is the ISBN that has 13 digits, whether the page calls it "ISBN" or "EAN". So is `isbn`."""
    length = "".join(filter(str.isdecimal, request.name))
    if length and any(row["caption_exact"] for _, row in pairs):
        return None
    for own, row in pairs:
        lengths = {str(len(text.replace("-", ""))) for text in own.column.texts}
        if lengths == {length or "13"} and row["look"] == 1 and own.column.is_marked and not row["aside"]:
            return own.column
    return None


def _from_byline(
    request: Request,
    byline: Mapping[str, Column],
    chances: Mapping[Column, float],
    barred: Collection[Column],
) -> Column | None:
    """The article's author or date, unless the model is sure of another name, or of a date as varied."""
    parts = {"author": "author", "date": "date", "published": "date"}
    part = next((part for meaning, part in parts.items() if request.means(meaning)), "")
    column = byline.get(part)
    if column is None or column in barred or column.many != request.spec.many:
        return None
    if is_set_apart(request, column) or is_another_kind(request, column):
        return None
    rivals = [rival for rival, chance in chances.items() if chance > MOST and rival is not column]
    if part == "author":
        return None if any(name_share(rival) > MOST for rival in rivals) else column
    return None if any(rival.distinct >= column.distinct for rival in rivals) else column


def _is_one_of_several_kinds(
    pairs: Sequence[tuple[Ranked, Features]], chances: Mapping[Column, float], many: bool
) -> bool:
    """Whether the likeliest two are as "Guide price" and "Trade price" are. The name does not say which.

    Nor does it where two rows have just that name as their caption, and differ.
    """
    if not pairs:
        return False
    first, row = pairs[0]
    if not (row["marked"] and row["said_of_itself"]):
        return False
    best = Match(first.column, chances[first.column], twins=twins_of(first.column))
    is_exact = row["said_of_itself"] == 1
    for own, other in pairs[1:]:
        is_close = chances[own.column] > (NEARLY_ALL if is_exact else MOST) * best.chance
        is_close = is_close or bool(not is_exact and other["caption_covered"] == 1 and other["clean"])
        is_as_apt = other["marked"] and other["caption_merit"] >= row["caption_merit"]
        # Two layouts of one row are never on the same page.
        is_beside = not (is_exact and first.column.cells.keys().isdisjoint(own.column.cells))
        is_other = not (best.agrees(Match(own.column, 0)) or own.column.overlaps(first.column))
        is_next_item = many and own.column.caption == first.column.caption
        if is_close and is_as_apt and is_beside and is_other and not is_next_item:
            return True
    return False


def _is_a_lesser_one(pairs: Sequence[tuple[Ranked, Features]], chances: Mapping[Column, float]) -> bool:
    """Whether the likeliest is on some pages only, and all have another that fits.

    "Phone:" may then be that of one office, and "Location:" a line of an advert's own text.
    """
    best = max(chances, key=chances.__getitem__, default=None)
    if best is None or best.fill > NEARLY_ALL:
        return False
    for own, row in pairs:
        other = own.column
        is_fit = (
            chances[other] >= NEEDED_CHANCE and other.fill == 1 and row["telling_look"] and not row["aside"]
        )
        if is_fit and other.is_shown and not Match(best, 0).agrees(Match(other, 0)):
            return True
    return False


def _is_something_else(column: Column) -> bool:
    """A window's title may open with the value after "Company:", which is no headline for that."""
    meaning = meaning_of(column.caption)
    return column.is_marked and bool(meaning.words) and meaning.place not in ("headline", "subject")


def _is_one_of_rows(column: Column) -> bool:
    """Where some pages' table has just one row, that row is a column too."""
    if column.node.holder.tag != "td" or column.pages.outer or not column.is_marked or column.many:
        return False
    namesakes = (own for own in candidates(column.pages) if own.caption == column.caption)
    lists = (own for own in namesakes if own.many and column.overlaps(own))
    return column.crowd > _FEW_ROWS or any(len(own.values) > _FEW_ROWS * len(own.cells) for own in lists)


def _has_a_rival_in_its_row(column: Column) -> bool:
    """Whether it is one of a row's several prices, such as a dealer's and a buyer's, and has no heading."""
    if column.is_marked or column.pages.outer or column.node.holder.tag != "td":
        return False
    for _, cell in column.sample:
        own = cell.nodes[0].holder
        beside = (other for other in (own.getprevious(), own.getnext()) if other is not None)
        if kind_of(shown_text(own)) != "price" or all(
            kind_of(shown_text(other)) != "price" for other in beside
        ):
            return False
    return True


def _stands_alone(column: Column) -> bool:
    return column.crowd == 1 and not column.position


def _heading(pairs: Sequence[tuple[Ranked, Features]]) -> Column | None:
    headings = (own.column for own, row in pairs if row["is_headline"] and row["like_headline"] >= MOST)
    return next(headings, None)


def _only_heading(pairs: Sequence[tuple[Ranked, Features]]) -> Column | None:
    """Where the window's title and the `<h1>` are the site's, the likeliest column if it is a heading."""
    for own, row in pairs[:1]:
        if own.column.node.holder.tag in HEADING_TAGS and min(row["fill"], row["variety"]) > NEARLY_ALL:
            return own.column
    return None


def _row_title(pages: PageSet, titles: Sequence[str | None]) -> Column | None:
    """The column from which the rows have their titles, which the site tree found by other means."""
    found = []
    for own in offered_columns(pages) if len(set(titles)) > 1 else ():
        column = own.column
        same = sum(cell.values == (titles[unit],) for unit, cell in column.cells.items())
        if column.is_shown and same > NEARLY_ALL * len(pages):
            found.append(column)
    # A box such as "People who viewed … also viewed" repeats it, and any page may lack that.
    return min(found, key=lambda column: column.node.holder.tag not in HEADING_TAGS, default=None)


def _is_former_price(row: Features) -> bool:
    """One that only a style sheet strikes out is known by its name, and by being on some pages alone."""
    is_struck = row["is_struck"] or (row["markup_exact"] and row["shown"] and row["fill"] <= MOST)
    return bool(is_struck and row["look"] == 1 and not (row["aside"] or row["inexact"] or row["many"]))


def _is_confirmed(request: Request, column: Column, row: Features) -> bool:
    """Whether it is shown, and the page declares the same amount under just that name."""
    if not (row["twin_exact"] and row["shown"] and row["look"] > MOST) or row["stray_struck"]:
        return False
    declared = (twin for twin in twins_of(column) if is_declared(twin) and not twin.is_shown)
    return any(request.best_answer(clues_of(twin).markup).merit == 1 for twin in declared)


def _picture(pairs: Sequence[tuple[Ranked, Features]]) -> Column | None:
    """A declared picture, a list before a single one; else the one that the page shows as its own."""
    varied = [(own, row) for own, row in pairs if row["look"] == 1 and row["variety"] > MOST]
    declared = [own.column for own, row in varied if row["stated"] > MOST and row["fill"] > NEARLY_ALL]
    shown = (own.column for own, _ in varied if is_picture(own))
    return max(declared, key=lambda column: column.many, default=None) or next(shown, None)
