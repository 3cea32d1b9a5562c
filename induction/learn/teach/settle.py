"""Settling how a site writes numbers and dates, from every value in the sample.

Each convention is tried on all the values. The one that reads the most wins; where two read as many
and disagree, the pages' language decides, and failing that the user is asked.
"""

from collections.abc import Iterable, Sequence
from typing import get_args

from induction.page.origin import Origin
from induction.wrapper.formats import DateOrder, Decimal, Format, date_parser
from induction.wrapper.teaching import Spec

# Parsing a date takes about a millisecond.
_MAX_VALUES = 200
# The languages that write a decimal point; most others write a comma.
_POINT_LANGUAGES = frozenset({"en", "zh", "ja", "ko", "he", "th", "hi", "ms"})
_YEAR_FIRST_LANGUAGES = frozenset({"zh", "ja", "ko", "hu", "lt", "sv"})


def settle_format(spec: Spec, texts: Iterable[str], locale: str) -> Format:
    """`locale` is the pages' language tag, if any. Raises ValueError where the sample leaves a doubt."""
    values = list(dict.fromkeys(texts))[:_MAX_VALUES]
    language = locale.partition("-")[0]
    if spec.type == "date":
        languages = _languages(values, language)
        orders = [spec.date_order] if spec.date_order else get_args(DateOrder)
        formats = [Format("date", date_order=order, languages=languages) for order in orders]
        usual = [f for f in formats if f.date_order == _usual_order(locale)]
        return _best(formats, usual, values, "date_order: DMY, MDY or YMD")
    formats = [Format(spec.type, mark) for mark in ([spec.decimal] if spec.decimal else get_args(Decimal))]
    usual = [f for f in formats if language and (f.decimal == ".") == (language in _POINT_LANGUAGES)]
    # No price has three decimals, so a mark before three digits groups thousands.
    whole = [
        f
        for f in formats
        if spec.type == "price" and not any("." in r for r in _readings(f, values).values())
    ]
    return _best(formats, whole or usual, values, 'decimal: "." or ","')


def _best(formats: list[Format], usual: list[Format], values: Sequence[str], setting: str) -> Format:
    readings = {form: _readings(form, values) for form in formats}
    most = max(map(len, readings.values()))
    best = [form for form in formats if len(readings[form]) == most]
    if choice := next((form for form in usual if form in best), None):
        return choice
    first = readings[best[0]]
    for other in best[1:]:
        if text := next((text for text in first if readings[other].get(text) != first[text]), None):
            raise ValueError(
                f'"{text}" can be read in two ways, and no page settles which. '
                f"Add {setting} to the field in the schema"
            )
    return best[0]


def _readings(form: Format, values: Sequence[str]) -> dict[str, str]:
    found = {}
    for text in values:
        try:
            found[text] = form.convert(text, Origin())
        except ValueError:
            continue
    return found


def _usual_order(locale: str) -> DateOrder | None:
    if locale in ("", "en"):
        return None
    return "MDY" if locale == "en-us" else "YMD" if locale[:2] in _YEAR_FIRST_LANGUAGES else "DMY"


def _languages(values: Sequence[str], declared: str) -> tuple[str, ...]:
    """The declared language and English if they read the dates, else those that the parser detects."""
    from dateparser.data.languages_info import language_order

    likely = tuple(dict.fromkeys(name for name in (declared, "en") if name in language_order))
    unread = [text for text in values if not date_parser("DMY", likely).get_date_data(text).date_obj]
    detected = (date_parser("DMY", ()).get_date_data(text).locale for text in unread[:5])
    return tuple(dict.fromkeys([*likely, *(name for name in detected if name in language_order)]))
