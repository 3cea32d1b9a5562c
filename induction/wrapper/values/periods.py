"""What time an amount pays for, as one of a few fixed words.

"£350 pw" and "£1,500 a month" are the prices 350 and 1500. Only their periods say which is the dearer.
"""

import re

_LONGEST = 200
_PER = r"(?:/ ?|\b(?:an?|per|each|pro|im|par|por|al|all'|la|de l'|в|за) ?)"
# For each period, its nouns, which count after "per", and the words that say it alone.
_WORDS = {
    "hour": (
        "hour|hr|h|stunde|std|heure|hora|ora|uur|час",
        r"hourly|p\.?/?h|stündlich|stundenlohn|時給|时薪|시급",
    ),
    "day": (
        "day|night|tag|nacht|jour|nuit|d[ií]a|noche|giorno|notte|dag|день|сутки",
        "daily|nightly|日給|日薪",
    ),
    "week": ("week|wk|woche|semaine|semana|settimana|неделю", r"weekly|p\.?/?w|pppw|wöchentlich"),
    "month": (
        "(?:calendar )?month|mo|mth|monat|mois|m[eê]s|mese|maand|месяц|мес|月",
        r"monthly|pcm|p/m|monatlich|mtl|mensuel|mensual|mensal|月給|月薪|월급",
    ),
    "year": (
        "year|yr|annum|jahr|an|año|ano|anno|jaar|год|年",
        r"yearly|annual(?:ly)?|p\.?/?a|jährlich|annuel|anual|年収|年俸|年薪|연봉",
    ),
}
_PATTERNS = {
    period: re.compile(rf"(?:{_PER}(?:{nouns})|(?<![^\W\d])(?:{words}))(?![^\W\d])", re.IGNORECASE)
    for period, (nouns, words) in _WORDS.items()
}
# In "£30,000, 37.5 hours a week" the period is not that of the amount.
_WORKING_TIME = re.compile(
    rf"\d ?(?:hours?|hrs?|h|days?|std|stunden|heures|horas)\.? ?{_PER}\w+", re.IGNORECASE
)


def periods_in(text: str) -> list[str]:
    text = _WORKING_TIME.sub("", text) if len(text) <= _LONGEST else ""
    return [period for period, pattern in _PATTERNS.items() if pattern.search(text)]


def read_period(text: str) -> str:
    """Empty if the text names none. Raises ValueError if it names several."""
    periods = [text.lower()] if text.lower() in _WORDS else periods_in(text)
    if len(periods) > 1:
        raise ValueError(f"it names several periods: {', '.join(periods)}")
    return "".join(periods)
