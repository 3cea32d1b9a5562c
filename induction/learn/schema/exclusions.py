"""The columns that a name never takes, however likely the model finds them.

    <p>Fax: 555 0100</p> <h3>Similar cafes</h3><ul><li><a href="/2">Bo's</a> 555 0199</li>…</ul>

Neither number is the `phone`: one is called otherwise, and the other is of something else.
"""

import re
from statistics import fmean

from induction.learn.columns.captions import captions_of, stem
from induction.learn.columns.column import Column
from induction.learn.columns.facts import is_fact
from induction.learn.columns.profile import inner_caption
from induction.learn.columns.types import KINDS, LINE_CHARS, SHORT_CHARS, has_only_time, kind_of
from induction.learn.rank.features import is_under_reviews, own_elements, slips_aside
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import Ranked, is_across_teasers, is_aside
from induction.learn.schema.clues import YEAR, clues_of, is_headline, twins_of
from induction.learn.schema.compounds import is_borne_out
from induction.learn.schema.extents import has_another_extent, is_in_headline
from induction.learn.schema.looks import has_unit, is_firm, is_for_machines, is_in_another_unit, typical_share
from induction.learn.schema.meanings import (
    SUBJECTS,
    meaning_of,
    plain_name,
    spoken_terms,
    terms_of,
    vocabulary,
)
from induction.learn.schema.request import Request
from induction.learn.schema.samples import is_like_samples
from induction.learn.schema.unsaid import is_a_guess
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.tokens import COLONS
from induction.wrapper.profile import has_digit, is_figure
from induction.wrapper.values.periods import periods_in
from induction.wrapper.values.prices import PRICE

_WORD = re.compile(r"[^\W\d]{4,}")
_COUNT_OF = re.compile(r"\(?\d+(?:[,. ]\d{3})* [^\W\d]{5,}\)?")
# "Now:" and "Only:" name nothing.
_SHORT_CAPTION = 5
_OTHER_TIMES = frozenset({"previous", "former", "prior", "next"})
_MEASURES = frozenset({"size", "count", "sku", "id"})
_CART_WORDS = frozenset({"cart", "minicart", "basket", "warenkorb", "panier", "carrito"})
_FEW_SUBJECTS = 3
_FEW_WORDS_CHARS = 25
_WORDS_FOR_OTHERS = (
    "relat",
    "similar",
    "recommend",
    "also",
    "nearby",
    "other",
    "alternativ",
    "competit",
    "more",
)
_FIRM_LOOKS = frozenset("count words name code year postcode duration availability rating time".split())


def is_ruled_out(request: Request, row: Features, own: Ranked) -> bool:
    return (
        not (is_borne_out(request, row, own.column) or is_like_samples(request, own.column))
        or _is_called_otherwise(request, row, own)
        or _is_of_something_else(request, row, own)
        or _has_another_look(request, row, own.column)
        or (request.means("color") and _is_no_color(request, own.column))
        or _needs_the_very_name(request, row, own.column)
        or has_another_extent(request, row, own)
        or is_in_another_unit(request.name, own.column)
        or is_a_guess(request, row, own)
        or _is_only_near_the_name(request, row, own)
    )


def _is_called_otherwise(request: Request, row: Features, own: Ranked) -> bool:
    """Whether its caption means something else, or is a neighbour's."""
    column, features = own.column, own.features
    if is_set_apart(request, column) or _opens_with_another_name(request, column):
        return True
    # `<b class="shipping">`
    if not row["said"] and any(vocabulary()[name].apart for name in clues_of(column).meanings()):
        return True
    if _is_measure_of_it(request, column) or _only_mentions_the_subject(request, row, own):
        return True
    if _only_resembles_the_name(request, row, column) or _is_the_templates_sentence(row, column):
        return True
    if not row["markup_covered"] and _is_past_its_captions_row(column):
        return True
    captions = (column.caption * column.is_marked, column.cut.lead, inner_caption(column))
    if not row["markup_exact"] and any(_is_qualified_away(request, caption) for caption in captions):
        return True
    # "Profile: Ann Lee"
    if row["wants_headline"] and column.cut.after and is_in_headline(column) and not column.cut.before:
        return False
    # What stands before a headline is seldom about it: a picture's note, the last row of a side box.
    is_own_line = is_in_headline(column) or not column.caption.endswith(COLONS)
    if row["wants_headline"] and row["in_place"] and is_own_line and not column.whole:
        return False
    # "Destination: $680" is an amount, but says for what.
    is_named = row["all_covered"] or row["twin_covered"] or column.pages.outer
    is_caption = column.caption.endswith(":") or _is_in_cell(column) or is_fact(column.pages, column.caption)
    is_telling = is_caption and sum(map(str.isalpha, column.caption)) > _SHORT_CAPTION
    if request.means("price") and not is_named and column.is_marked and is_telling:
        return True
    # Loose words that only resemble the name are a neighbour's value, as "Senior" is for `seniority`.
    is_loose = not column.is_marked and 0 < row["caption_covered"] == row["all_covered"]
    is_loose = is_loose and (row["caption_covered"] < 1 or is_aside(features))
    is_backed = row["in_place"] or row["telling_look"] or row["twin_covered"] == 1 or row["markup_covered"]
    if is_loose and not is_backed:
        return True
    has_caption = column.is_labelled or features["colon"] or column.cut.after.strip().endswith(COLONS)
    has_caption = has_caption or bool(meaning_of(column.cut.after).words)
    is_in_place = row["in_place"] and not (row["wants_headline"] and column.is_marked)
    # "$$" and "In stock" say what they are, and so does the date in "Publisher: Faber (May 2020)".
    is_in_brackets = column.cut.after.endswith("(") and request.meaning.look == "date"
    is_plain = is_in_brackets or request.meaning.look in ("availability", "employment")
    is_plain = is_plain or request.means("price_range")
    if is_plain and row["look"] == 1:
        return False
    return bool(row["caption_other"] and has_caption and not (is_in_place or row["markup_exact"]))


def _is_only_near_the_name(request: Request, row: Features, own: Ranked) -> bool:
    """Whether only a box or a heading around it has the name, and its values might be any words.

    The very name above a part of the page is enough, unless that part is a teaser or a side box.
    """
    is_captioned = row["caption_covered"] and (own.column.is_marked or not own.column.cut.is_whole)
    if is_captioned or row["markup_covered"] or row["twin_covered"] or row["in_place"]:
        return False
    if not row["near_covered"] or request.spec.samples or (is_firm(request.meaning) and row["look"]):
        return False
    return row["near_merit"] < 1 or is_aside(own.features)


def _is_the_templates_sentence(row: Features, column: Column) -> bool:
    """Whether it never varies, and follows the name by chance: "Prices of the <br>maker<br> for all"."""
    is_mid_sentence = column.caption[:1].islower() and not column.caption.endswith(COLONS)
    return column.distinct == 1 and is_mid_sentence and not row["markup_covered"] and not _is_in_cell(column)


def _is_past_its_captions_row(column: Column) -> bool:
    """Where the last item of a list has a caption and no value, the next words are not its value."""
    index, cell = column.sample[0]
    if not column.caption.endswith(COLONS) or index not in column.spans or column.many:
        return False
    caption = captions_of(column.pages).before(index, column.spans[index][0][0])
    holder = column.pages.units[index].leaves[caption.leaf].node.holder if caption else cell.nodes[0].holder
    item = next((own for own in (holder, *holder.iterancestors()) if own.tag == "li"), None)
    return item is not None and item.getparent() not in set(cell.nodes[0].holder.iterancestors())


def _is_in_cell(column: Column) -> bool:
    return any(own.tag == "td" for own in own_elements(column))


def _only_resembles_the_name(request: Request, row: Features, column: Column) -> bool:
    """Whether its caption has other words too: "Want to visit" for `visitors`. "Filing date" is `filed`."""
    if not column.is_marked or len(request.names[0]) > 1 or request.meaning.kind_of or row["in_place"]:
        return False
    if row["caption_covered"] != NEARLY_ALL or max(row["all_covered"], row["twin_covered"]) == 1:
        return False
    others = [term for term in spoken_terms(column.caption) if not request.best_answer([(term,)]).covered]
    texts = (" ".join(term.words) for term in others)
    return any(_WORD.match(text) and meaning_of(text).look not in ("date", "count") for text in texts)


def _is_qualified_away(request: Request, caption: str) -> bool:
    """Whether one word more makes the name another thing: "Previous team", "Company size", "Campus type"."""
    terms = terms_of(caption)
    found = request.best_answer([terms])
    if found.covered < 1 or not found.extra:
        return False
    is_other_time = any(term.words[0] in _OTHER_TIMES and not request.says(term.words[0]) for term in terms)
    is_its_measure = not _MEASURES.isdisjoint(terms[-1].meanings) and request.meaning.look in ("name", "line")
    is_pair = "/" in caption and found.contrary > 0
    is_vague = any(map(request.means, ("type", "quantity", "version")))
    is_another_type = is_vague and SUBJECTS.isdisjoint(term.words[0] for term in terms)
    # Words on both sides leave it neither the value nor what the value is of: "Battery size support".
    plain = spoken_terms(plain_name(caption))
    is_inside = not request.best_answer([plain[:1], plain[-1:]]).covered
    return is_other_time or is_its_measure or is_pair or is_another_type or is_inside


def _is_measure_of_it(request: Request, column: Column) -> bool:
    """Whether the caption names a measure too, and the values have its unit: "Speed of winner: 40 km/h"."""
    if request.meaning.unit:
        return False
    for term in terms_of(column.caption):
        if term.meanings and not request.best_answer([(term,)]).covered:
            other = vocabulary()[term.meanings[0]]
            if other.unit and all(has_unit(other, text) for text in (column.whole or column).texts):
                return True
    return False


def _only_mentions_the_subject(request: Request, row: Features, own: Ranked) -> bool:
    """A bare `book` or `product` is the headline, or has a row or a link of its own. "9 books" is none."""
    if not (request.meaning.unlike and len(request.names[0]) == 1) or row["like_headline"] >= MOST:
        return False
    if own.column.is_marked and not own.column.whole:
        return not row["caption_exact"] or bool(own.features["breadcrumb"])
    return not (row["in_place"] or row["markup_exact"]) or all(map(is_figure, own.column.texts))


def _opens_with_another_name(request: Request, column: Column) -> bool:
    """A caption inside the text outweighs the one before it, as in "Free shipping", "Price: £12"."""
    terms = terms_of(inner_caption(column))
    return any(term.meanings for term in terms) and not request.best_answer([terms]).covered


def _is_of_something_else(request: Request, row: Features, own: Ranked) -> bool:
    """Whether it is a teaser's, a comment's or a form's, and not the page's own."""
    column, features, look = own.column, own.features, request.meaning.look
    slides = column.position and (_slides(request, column) or _outruns_its_twin(request, row, column))
    if slides or _is_another_pages(row, own):
        return True
    # `og:image:width`
    if request.meaning.unit and not column.is_shown and "image" in clues_of(column).meanings():
        return True
    if column.pages.outer:
        return False
    # The number that every page has is the site's own.
    is_on_all = column.distinct == 1 and len(column.cells) == len(column.pages) > _FEW_SUBJECTS
    if is_on_all and look in ("phone", "address") and features["depth_in_unit"] > NEARLY_ALL:
        return True
    is_other_amount = not (row["said"] or request.means("price")) and _says_what_for(column)
    if look == "price" and (is_other_amount or _is_in_the_cart(own)):
        return True
    if features["among_others"] and not (request.spec.many and _asks_for_other_things(request)):
        return True
    # A menu is the same on every page.
    if column.distinct == 1 and features["in_chrome"] and features["linked"]:
        return True
    if look == "prose" and not request.spec.many and (features["in_comments"] or _is_a_bio(request, column)):
        return True
    if look in ("name", "date") and (features["in_comments"] or _is_a_reviewers(request, column)):
        return True
    # A link to "Corsa news" leads away from the subject, which the window's title would name.
    is_bare_link = features["linked"] == 1 and not (column.is_labelled or features["in_title"])
    if request.meaning.place == "subject" and look != "address" and is_bare_link and not row["is_headline"]:
        return True
    if look == "prose" and (is_aside(features) or features["breadcrumb"]) and not column.is_marked:
        return True
    # Each of "'Rain' by Ann", "'Snow' by Bo" speaks of another work.
    return column.many and column.cut.after.strip() == "by"


def _is_in_the_cart(own: Ranked) -> bool:
    """A product's own price may stand in the box of its "Add to cart", but that comes after its name."""
    return own.features["offset"] < 0 and not clues_of(own.column).words.isdisjoint(_CART_WORDS)


def _is_a_bio(request: Request, column: Column) -> bool:
    is_asked_for = any(map(request.says, ("author", "bio", "biography")))
    return "author" in clues_of(column).meanings() and not is_asked_for


def _slides(request: Request, column: Column) -> bool:
    """Whether counting leads to another row, or to a side box, on the pages that lack the value."""
    captions = captions_of(column.pages)
    found = (captions.before(unit, spans[0][0]) for unit, spans in column.spans.items())
    texts = {caption.text for caption in found if caption and caption.is_marked}
    others = [text for text in texts if request.best_answer([terms_of(text)]).covered < 1]
    are_rows = any(captions.are_seen_together(stem(a), stem(b)) for a in others for b in texts - {a})
    return are_rows or slips_aside(column)


def _outruns_its_twin(request: Request, row: Features, column: Column) -> bool:
    """The first `<h3>` is the series where the page has one, and the author where it has none."""
    if row["said_of_itself"] or row["in_place"] or row["telling_look"]:
        return False
    named = [twin for twin in twins_of(column) if request.best_answer(clues_of(twin).markup).covered == 1]
    return bool(named) and all(twin.fill < column.fill for twin in named)


def _asks_for_other_things(request: Request) -> bool:
    return any(word in request.name.lower() for word in _WORDS_FOR_OTHERS)


def _says_what_for(column: Column) -> bool:
    """Whether words stand with each amount, as in "$900 training budget", and name no period."""
    texts = (column.whole or column).texts
    return all(len(_WORD.findall(text)) > 1 and not periods_in(text) for text in texts)


def _is_a_reviewers(request: Request, column: Column) -> bool:
    return is_under_reviews(column) and not (request.says("review") or request.says("reviewer"))


def _has_another_look(request: Request, row: Features, column: Column) -> bool:
    """Whether its values are unlike the meaning's or the samples. For some, the very name outweighs that."""
    look = request.meaning.look
    if look == "count" and all(len(text) > SHORT_CHARS or PRICE.search(text) for text in column.texts):
        return True
    if look in KINDS and not row["look"] and min(map(len, column.texts)) > LINE_CHARS:
        return True
    # Where a list lacks the measure, its first item is something else.
    if request.meaning.unit and not column.is_marked and MOST < row["look"] < 1:
        return True
    # A page lists each person once, and their roles again and again.
    if look == "name" and column.many and _repeated_share(column) > MOST:
        return True
    # A headline is one page's own. "Forward" and "[Paperback]" are many pages'.
    is_few = len(column.cells) > 2 * _FEW_SUBJECTS and column.distinct <= SOME * len(column.cells)
    if row["wants_headline"] and is_few and column.node.holder.tag != "h1":
        return True
    # "66 ratings" says `rating` too, and so does what follows "5 stars".
    is_counted = column.cut.before or column.cut.after or all(map(_COUNT_OF.fullmatch, column.texts))
    if look == "rating" and is_counted and row["look"] < NEARLY_ALL:
        return True
    # A "Today" that never gives way to a date is a heading.
    if look == "date" and column.distinct == 1 and not has_digit(column.texts[0]):
        return True
    if look == "date" and all(map(has_only_time, column.texts)) and not request.says("time"):
        return not row["caption_exact"]
    # On many boards the "Job type" is a field of work.
    is_never_else = look in ("image", "link", "employment")
    is_never_else = is_never_else or (look == "year" and not any(map(YEAR.search, column.texts)))
    if is_never_else and not row["look"]:
        return True
    if _is_of_another_type(request, row, column):
        return True
    is_unlike = row["unlike_kind"] == 1 or (row["wrong_look"] == 1 and look in _FIRM_LOOKS)
    return is_unlike and row["said_of_itself"] < 1 and not row["is_headline"]


def _is_of_another_type(request: Request, row: Features, column: Column) -> bool:
    """A picture's address is not its caption, nor are the dates in a list of articles those articles."""
    if column.is_link and request.meaning.look in ("line", "name", "prose", "words"):
        return True
    if not column.is_shown:
        return any(map(is_for_machines, column.texts))
    are_dates = all(kind_of(text) == "date" for text in column.texts)
    is_named = row["markup_covered"] or (row["caption_covered"] and not column.many)
    return are_dates and request.meaning.look not in ("date", "time", "year") and not is_named


def _is_no_color(request: Request, column: Column) -> bool:
    """A class says `color` to paint any text, and "Color:" may stand above the sizes too."""
    if not column.is_shown or typical_share(request.meaning, column) > 0:
        return False
    is_title = any(map(is_headline, (column, *twins_of(column))))
    return is_title or "size" in clues_of(column).meanings(of_twins=True)


def _needs_the_very_name(request: Request, row: Features, column: Column) -> bool:
    """A word that only resembles it makes no amount the `parking`, nor a few words the `description`."""
    look = request.meaning.look
    if row["caption_covered"] == 1 or request.spec.samples:
        return False
    if look == "prose":
        return max(map(len, column.texts)) < _FEW_WORDS_CHARS
    is_backed = look == "price" or row["markup_covered"] == 1 or row["twin_covered"] == 1
    return not is_backed and all(map(_is_amount_or_share, column.texts))


def _is_amount_or_share(text: str) -> bool:
    return kind_of(text) == "price" or (is_figure(text) and text.endswith("%"))


def _repeated_share(items: Column) -> float:
    return fmean(1 - len(set(cell.values)) / len(cell.values) for _, cell in items.sample)


def _is_another_pages(row: Features, own: Ranked) -> bool:
    """A teaser's box may be named for anything that the other page has."""
    if own.column.many:
        return is_across_teasers(own) and row["said_of_itself"] < 1
    return bool(own.features["in_card"]) and not (row["said_of_itself"] or own.column.pages.outer)


def is_set_apart(request: Request, column: Column) -> bool:
    """Whether its own caption names what only looks like the field: a fax, a delivery fee, a closing date."""
    lead = column.caption if column.is_marked and not column.whole else ""
    text = (column.whole or column).texts[0] if column.is_shown else ""
    if len(text) <= SHORT_CHARS and has_digit(column.texts[0]):
        before = text.partition(column.texts[0])[0] if column.whole else re.split(r"\d", text)[0]
        lead += " " + re.split(r"[\d|·•;]", before)[-1]
    asked = {meaning for name in request.names for term in name for meaning in term.meanings}
    for term in terms_of(f"{lead} {column.cut.lead}"):
        if term.meanings and asked.isdisjoint(term.meanings) and vocabulary()[term.meanings[0]].apart:
            return bool(asked)
    return False
