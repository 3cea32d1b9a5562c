"""What time an amount pays for, as one of a few fixed words.

"£350 pw" and "£1,500 a month" are the prices 350 and 1500. Only their periods say which is the dearer.
A period counts next to its amount alone: "£30,000 + weekly bonus" and "$18, Erie, PA" name none.
"""

import re

_LONGEST = 200
_PER = r"(?:/ ?|(?<![^\W\d])(?:an?|per|each|pro|im|par|por|al|all'|la|de l'|в|за) ?)"
# For each period: its nouns, which count after "per", the words that say it alone, and its abbreviations.
_WORDS = {
    "hour": (
        "hour|hr|h|stunde|std|heure|hora|ora|uur|час",
        "hourly|stündlich|stundenlohn|時給|时薪|시급",
        r"p\.?/?h",
    ),
    "day": (
        "day|night|tag|nacht|jour|nuit|d[ií]a|noche|giorno|notte|dag|день|сутки",
        "daily|nightly|日給|日薪",
        r"p\.?/?d",
    ),
    "week": ("week|wk|woche|semaine|semana|settimana|неделю", "weekly|wöchentlich", r"p\.?/?w|pppw"),
    "month": (
        "(?:calendar )?month|mo|mth|monat|mois|m[eê]s|mese|maand|месяц|мес|月",
        "monthly|monatlich|mensuel|mensual|mensal|月給|月薪|월급",
        "pcm|p/m|mtl",
    ),
    "year": (
        "year|yr|annum|jahr|an|año|ano|anno|jaar|год|年",
        "yearly|annual(?:ly)?|jährlich|annuel|anual|年収|年俸|年薪|연봉",
        r"p\.?/?a",
    ),
}
_WORD_END = r"(?![^\W\d])"
# A currency, and such words as "k" and "gross".
_AMOUNT_END = r"\d(?:[.,]-)?(?:[^\w,;|]*+[^\W\d]++){0,2}?[^\w,;|]*"
_CAPTION_REST = r"(?: [^\W\d]+){0,2}\W*[^\W\d]{0,3} ?\d"


def _pattern(nouns: str, words: str, abbreviations: str) -> re.Pattern[str]:
    period = rf"(?:{_PER}(?:{nouns})|(?<![^\W\d])(?:{words}|{abbreviations})){_WORD_END}"
    after_amount = _AMOUNT_END + period
    before_amount = rf"^(?:\W*+[^\W\d]++){{0,2}}?\W*(?:{_PER}(?:{nouns})|{words}){_WORD_END}{_CAPTION_REST}"
    alone = rf"^\W*{period}\W*$"
    return re.compile(f"{after_amount}|{before_amount}|{alone}", re.IGNORECASE)


_PATTERNS = {period: _pattern(*words) for period, words in _WORDS.items()}
# In "£30,000, 37.5 hours a week" the period is not that of the amount.
_WORKING_TIME = re.compile(
    rf"\d ?(?:hours?|hrs?|h|days?|std|stunden|heures|horas)\.? ?{_PER}\w+", re.IGNORECASE
)
# What is paid on top has a period of its own, but a tax has the amount's.
_EXTRAS = re.compile(
    rf"(?:\+|\b(?:plus|with|and(?! \W?\d)|zzgl)\b)(?! ?(?:{_PER}|vat\b|tax\b|gst\b|mwst\b|p\.?a\b)).*",
    re.IGNORECASE,
)


def periods_in(text: str) -> list[str]:
    if len(text) > _LONGEST:
        return []
    text = _EXTRAS.sub("", _WORKING_TIME.sub("", text))
    return [period for period, pattern in _PATTERNS.items() if pattern.search(text)]


def read_period(text: str) -> str:
    """Empty if the text names none. Raises ValueError if it names several."""
    periods = [text.lower()] if text.lower() in _WORDS else periods_in(text)
    if len(periods) > 1:
        raise ValueError(f"it names several periods: {', '.join(periods)}")
    return "".join(periods)
