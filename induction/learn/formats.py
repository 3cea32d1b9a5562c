"""Settling how a site writes numbers and dates, from every value in the sample.

Each convention is tried on all the values. Of `01/02/2020` and `25/03/2020`, DMY reads two and MDY one,
so DMY wins, whatever the pages' language tag says. Where two read as many and disagree, the tag decides,
and failing that the user is asked. Where they never disagree, the format leaves the matter open.

A sign that several currencies share, such as `$` or `kr`, is settled too:

    <meta property="product:price:currency" content="CAD"> … <b>$12.00</b>

The pages' own statements come first, then any code that they mention, then their country. Many sites say
that they are American and are not, so the tag `en-US` settles nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import TypeVar, get_args

from msgspec.structs import replace

from induction.learn.columns.column import SAMPLED_CELLS, texts_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.schema.meanings import unit_in
from induction.learn.shares import MOST
from induction.page import locales
from induction.page.links import host_in
from induction.page.locales import cldr, is_currency_code
from induction.page.metadata import Origin
from induction.wrapper.fields import Field
from induction.wrapper.formats import (
    DATE_TYPES,
    NUMBER_TYPES,
    DateOrder,
    Decimal,
    Format,
    Precision,
    currency_mark,
    precision_of,
)
from induction.wrapper.teaching import Spec
from induction.wrapper.values.currencies import may_be_same
from induction.wrapper.values.date_words import known_languages
from induction.wrapper.values.dates import UnsureError
from induction.wrapper.values.measures import usual_unit
from induction.wrapper.values.numbers import Figure, Habits, is_plainly_compact, take_apart
from induction.wrapper.values.ranges import End, end_of

_MAX_VALUES = 1000
# Each of these is tried in two hundred languages.
_MAX_UNREAD = 12
# Any stray word, such as "Fall", is a month in some language, so a language needs more proof than this.
_UNREAD_SHARE = 0.25
# A few slips of the pen stay under these shares.
_MIXED_SHARE = 0.25
_THOUSANDTHS_SHARE = 0.3
_UNSURE = "?"

_Way = TypeVar("_Way")

_STATED = re.compile(rb"(?i:price.?currency)\W+(?:content\W+)?([A-Z]{3})\b")
# These countries sell their domains to anyone.
_OPEN_DOMAINS = frozenset({"ai", "cc", "co", "fm", "io", "me", "tv"})
_MENTIONED = re.compile(rb"(?<![\w+/=-])([A-Z]{3})(?![\w+/=-])")


def with_type(field: Field, spec: Spec, pages: PageSet) -> Field:
    """The field with the schema's type. Raises ValueError where the sample leaves a doubt."""
    if spec.type == "text":
        return field
    column = [texts_of(field, unit.scope) for unit in pages.units]
    if spec.type == "url":
        # "www.example.org", shown as text, is no path on this site.
        is_link = field.format or all(
            text.startswith(("/", ".", "http:", "https:")) for own in column for text in own
        )
        return replace(field, format=Format("url") if is_link else None)
    form = format_of(field, spec, pages)
    if spec.type == "currency":
        form = replace(form, currency=spec.currency or meant_currency(column, pages, form.locale or ""))
    # The type is a better judge of a value's shape than the sample is.
    return replace(field, format=form, profile=field.profile and replace(field.profile, firm=()))


def format_of(field: Field, spec: Spec, pages: PageSet) -> Format:
    """The habits of what the field reads on these pages. Raises ValueError where they leave a doubt."""
    column = [texts_of(field, unit.scope) for unit in pages.units]
    form = settle_format(spec, column, [unit.origin for unit in pages.units])
    if spec.type not in ("number", "integer"):
        return form
    # A rule that cuts "2 kg" at " kg" lets "500 g" through whole.
    ends = [rule.before for rule in field.rules]
    # Where letters are magnitudes, "5m" is no length.
    texts = [] if form.compact else [text for own in column for text in own]
    measure = (
        unit_in(field.name) or usual_unit([f"1{end}" for end in ends]) or usual_unit(texts[:_MAX_VALUES])
    )
    return replace(form, measure=measure)


def settle_format(spec: Spec, column: Sequence[Sequence[str]], origins: Sequence[Origin]) -> Format:
    """`column` has each page's texts. Raises ValueError where the sample leaves a doubt."""
    pages = [(texts, origin.locale) for texts, origin in zip(column, origins, strict=True) if texts]
    tags = Counter(tag for _, tag in pages)
    locale = max(tags, key=tags.__getitem__, default="")
    # Pages with other tags may have other habits, so they have no say.
    texts = [text for own, tag in pages if tag in (locale, "") for text in own]
    form = Format(spec.type, locale=locale, end=spec.end)
    if spec.type in DATE_TYPES:
        values = list(dict.fromkeys(texts))[:_MAX_VALUES]
        form = _date_format(form, spec, values)
        return replace(form, precision=_precision(form, values))
    if spec.type not in NUMBER_TYPES:
        return form
    return _number_format(form, spec, _ends(texts[:_MAX_VALUES]) if spec.end else texts[:_MAX_VALUES])


def _ends(texts: Sequence[str]) -> list[str]:
    ends = []
    for text, end in product(texts, get_args(End)):
        with suppress(ValueError):
            ends.append(end_of(text, end))
    return list(filter(None, ends))


def _precision(form: Format, values: Sequence[str]) -> Precision | None:
    found = {precision_of(value) for value in _readings(form, values).values() if value != _UNSURE}
    if form.type == "day":
        return "day"
    if not found or None in found:
        return None
    return found.pop() if len(found) == 1 else "time"


def _date_format(form: Format, spec: Spec, values: list[str]) -> Format:
    form = replace(form, languages=_languages(form, values))
    if spec.date_order:
        return replace(form, date_order=spec.date_order)
    readings = {order: _readings(replace(form, date_order=order), values) for order in get_args(DateOrder)}
    doubt = _disputed(readings)
    usual = locales.date_order(form.locale or "")
    # Many sites say en-US wrongly, and sites that put the year first write other dates in any order.
    if not doubt and usual != "DMY":
        usual = None
    if usual == "MDY" and re.search(r"\d\.\d+\.\d", doubt):
        usual = None
    return replace(form, date_order=_choice(readings, usual, "date_order: DMY, MDY or YMD"))


def _number_format(form: Format, spec: Spec, texts: list[str]) -> Format:
    tag, is_price = form.locale or "", spec.type == "price"
    if locales.language_of(tag) == "ja" and {"▲", "▼"} <= set("".join(texts)):
        raise ValueError("▲ may mean a rise here, and not a minus. Make the field's type text")
    figures = []
    for text in texts:
        try:
            figures.append(take_apart(text, Habits(is_price, tag)))
        except ValueError:
            continue
    form = replace(
        form,
        currency=_currency(figures) if is_price else None,
        unit=_unit(figures),
        compact=_is_compact(figures),
        accounting=_has_few_brackets(figures),
        thousandths=is_price,
    )
    values = list(dict.fromkeys(texts))
    marks = [spec.decimal] if spec.decimal else get_args(Decimal)
    readings = {mark: _readings(replace(form, decimal=mark), values) for mark in marks}
    usual = locales.decimal_mark(tag)
    if is_price and (doubt := _disputed(readings)):
        usual = _price_mark(form, usual, "." if "," in doubt else ",")
    form = replace(form, decimal=_choice(readings, usual, 'decimal: "." or ","'))
    amounts = _readings(form, values).values()
    thousandths = sum(len(amount.partition(".")[2]) >= 3 for amount in amounts)
    return replace(form, thousandths=is_price and thousandths > _THOUSANDTHS_SHARE * len(amounts))


def _price_mark(form: Format, usual: Decimal | None, whole: Decimal) -> Decimal | None:
    """The mark for prices such as 1,759, which are seldom fuel or dinars. `whole` makes that 1759."""
    tag, currency = form.locale or "", form.currency or ""
    places = cldr().currency_places.get(currency)
    if places == 3:
        return usual if usual != whole else None
    if usual in (None, whole) or places == 0:
        return whole
    # The tag says three decimals. It is believed only if it is more than a template's default, and
    # the prices are in its country's currency.
    is_local = currency in locales.currencies_of(tag) and locales.language_of(tag) != "en"
    return usual if is_local else None


def _currency(figures: Sequence[Figure]) -> str:
    marks = Counter(figure.mark for figure in figures if figure.magnitude.power != -2)
    return max(marks, key=marks.__getitem__, default="")


def _has_few_brackets(figures: Sequence[Figure]) -> bool:
    """One bare value, such as 0, may stand among counts that are all in brackets."""
    bare = [figure.digits for figure in figures if not figure.before.rstrip().endswith("(")]
    return len(set(bare)) > 1 or len(bare) == len(figures)


def _is_compact(figures: Sequence[Figure]) -> bool:
    """Whether letters are magnitudes: `12K` is one beside `950` or `1.2M`; `4K` beside `1080p` is not."""
    plain_endings = {figure.after for figure in figures if not figure.magnitude.word}
    lettered = [figure for figure in figures if figure.magnitude.is_lookalike]
    if {"k", "m"} <= {figure.magnitude.word.lower() for figure in lettered}:
        return True
    for figure in lettered:
        magnitude = figure.magnitude
        is_usual = magnitude.is_native or (not magnitude.is_spaced and magnitude.word in ("K", "M"))
        if is_plainly_compact(figure) or (is_usual and (figure.currency or figure.after in plain_endings)):
            return True
    return False


def _unit(figures: Sequence[Figure]) -> str:
    """The letter that is a unit: that of `5 m`, of `5m` beside `2h`, and of `2700 K`."""
    lettered = [figure for figure in figures if figure.magnitude.is_lookalike]
    letters = {figure.magnitude.word for figure in lettered}
    # Where another value has no unit, or has the same ending without the letter, the letter multiplies.
    endings = {
        figure.after.strip() for figure in figures if not figure.magnitude.word and figure.digits != "0"
    }
    if "" in endings or any(figure.after.strip() in endings for figure in lettered):
        return ""
    if letters == {"K"} and any(len(figure.digits) >= 4 and figure.digits.isdigit() for figure in lettered):
        return "K"
    if letters == {"m"} and (endings or all(figure.magnitude.is_spaced for figure in lettered)):
        return "" if lettered[0].magnitude.is_native else "m"
    return ""


def _readings(form: Format, values: Sequence[str]) -> dict[str, str]:
    found = {}
    for text in values:
        try:
            found[text] = form.read(text)
        except UnsureError:
            found[text] = _UNSURE
        except ValueError:
            continue
    return found


def _best(readings: dict[_Way, dict[str, str]]) -> list[_Way]:
    most = max(map(len, readings.values()))
    return [way for way, found in readings.items() if len(found) == most]


def _disputed(readings: dict[_Way, dict[str, str]]) -> str:
    """A text that the best ways read differently, if there is one."""
    first, *others = _best(readings)
    for text, value in readings[first].items():
        if any(readings[other].get(text, value) != value for other in others):
            return text
    return ""


def _choice(readings: dict[_Way, dict[str, str]], usual: _Way | None, setting: str) -> _Way | None:
    best = _best(readings)
    chosen = readings[best[0]].keys()
    for other in readings.values():
        # The site writes both ways, as it does where its users type the values.
        if len(other.keys() - chosen) > _MIXED_SHARE * len(chosen - other.keys()):
            return None
    if len(best) == 1:
        return best[0]
    if usual in best:
        return usual
    if doubt := _disputed(readings):
        raise ValueError(
            f'"{doubt}" can be read in two ways, and no page settles which. '
            f"Add {setting} to the field in the schema"
        )
    return None


def _languages(form: Format, values: Sequence[str]) -> tuple[str, ...]:
    """English and the tag's language are always tried. Where they read few dates, others are looked for."""
    form = replace(form, date_order=None, languages=("en",))
    worded = [text for text in values if re.search(r"\d", text) and any(map(str.isalpha, text))]
    read = _readings(form, worded)
    unread = [text for text in worded if text not in read]
    if len(unread) <= _UNREAD_SHARE * len(worded):
        return form.languages
    unread = unread[:_MAX_UNREAD]
    readings = {name: _readings(replace(form, languages=(name,)), unread) for name in known_languages()}
    # Polish and Croatian both have a month "listopad". Keeping both makes its dates null.
    distinct: dict[str, dict[str, str]] = {}
    for name in _best(readings):
        if len(readings[name]) > _UNREAD_SHARE * len(unread) and readings[name] not in distinct.values():
            distinct[name] = readings[name]
    return tuple(dict.fromkeys([*distinct, "en"]))


def meant_currency(column: Sequence[Sequence[str]], pages: PageSet, tag: str) -> str | None:
    """None if the prices need no help. Raises ValueError if they do, and the pages give none."""
    marks: Counter[str] = Counter()
    for text in (text for texts in column for text in texts):
        with suppress(ValueError):
            marks[currency_mark(text, tag)] += 1
    sign = max(marks, key=marks.__getitem__, default="")
    if not sign or is_currency_code(sign):
        return None
    documents = thinned(list(dict.fromkeys(unit.document for unit in pages.units)), SAMPLED_CELLS)
    for pattern in (_STATED, _MENTIONED):
        seen = Counter(code.decode() for own in documents for code in set(pattern.findall(own.page.body)))
        codes: list[str] = [
            code for code in seen if seen[code] > MOST * len(documents) and may_be_same(sign, code)
        ]
        if len(codes) == 1:
            return codes[0]
    domain = (host_in(documents[0].url or "") or "").rpartition(".")[2]
    country = f"und-{domain}" if len(domain) == 2 and domain not in _OPEN_DOMAINS else ""
    for place in (tag if tag not in ("en-us", "es") else "", country):
        if code := next((own for own in locales.currencies_of(place) if may_be_same(sign, own)), None):
            return code
    raise ValueError(
        f"{sign} may be one of several currencies, and no page says which. "
        "Add its ISO code, as in `currency: USD`, to the field in the schema"
    )
