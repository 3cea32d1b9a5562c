"""Writes the facts of CLDR that the package uses: `python -m tests.cldr`.

Babel, which they are read from, is a hundred times their size.
"""

import json
import re
from collections import defaultdict

from babel import Locale, UnknownLocaleError
from babel.core import get_cldr_version, get_global
from babel.localedata import locale_identifiers
from babel.numbers import get_currency_precision

from induction.page.locales import FACTS_PATH

ORDERS = {"dMy": "DMY", "Mdy": "MDY", "yMd": "YMD"}


def tags():
    """Each locale's, also without its script, and with an old code for its language or territory."""
    old_languages, old_territories = defaultdict(list), defaultdict(list)
    for old, new in get_global("language_aliases").items():
        old_languages[new.partition("_")[0]].append(old)
    for old, new in get_global("territory_aliases").items():
        old_territories[new[0]] += [old] * old.isalpha()
    for locale in map(Locale.parse, sorted(set(locale_identifiers()) - {"root"})):
        for language in (locale.language, *old_languages[locale.language]):
            for territory in (locale.territory, *old_territories[locale.territory]):
                for script in (locale.script, None):
                    tag = "-".join(filter(None, (language, script, territory))).lower()
                    is_usual = language == locale.language or len(language) == 2 or tag == language
                    if is_usual and re.fullmatch(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", tag):
                        yield tag


def magnitudes(locale):
    """The pattern `00 Mio'.'` for 10000000 gives `Mio.` the power 6."""
    for width in ("short", "long"):
        for patterns in locale.compact_decimal_formats[width].values():
            for size, pattern in patterns.items():
                positive = pattern.pattern.partition(";")[0]
                if "0" in positive and (word := re.sub("[0']", "", positive).strip()):
                    yield word, len(size) - positive.count("0")


def date_words(locale):
    for width in ("abbreviated", "wide"):
        yield from ((name, "M", (number,)) for number, name in locale.months["format"][width].items())
        yield from ((name, "W", (number,)) for number, name in locale.days["format"][width].items())
        for period, name in locale.day_periods["format"][width].items():
            for rule in locale.day_period_rules.get(None, {}).get(period, ()):
                if "from" in rule:
                    start, end = rule["from"] // 3600, rule["before"] // 3600
                    # After midnight, "at night" may belong to this date or to the next.
                    yield name, "P", tuple(range(start, end if end > start else 24))


def habits(locale):
    letters = re.findall("[dMy]", locale.date_formats["short"].pattern)
    is_english = locale.language == "en"
    return {
        "language": locale.language,
        "decimal": "," if locale.number_symbols["latn"]["decimal"] == "," else ".",
        "order": None if is_english and not locale.territory else ORDERS.get("".join(dict.fromkeys(letters))),
        # English magnitudes are known anyway, but for India's.
        "magnitudes": [] if is_english and locale.territory != "IN" else sorted(set(magnitudes(locale))),
        "date_words": sorted(set(date_words(locale))),
    }


def facts():
    places, locales = {}, []
    for tag in sorted(set(tags())):
        try:
            own = habits(Locale.parse(tag, sep="-"))
        except (UnknownLocaleError, ValueError):
            continue
        if own not in locales:
            locales.append(own)
        places[tag] = locales.index(own)
    likely = {tag.lower().replace("_", "-"): full for tag, full in get_global("likely_subtags").items()}
    return {
        "source": f"Unicode CLDR {get_cldr_version()}, (c) Unicode, Inc., under the Unicode License v3",
        "tags": {
            tag: at for tag, at in places.items() if "-" not in tag or at != places.get(tag.split("-")[0])
        },
        "territories": {tag: likely[tag].rpartition("_")[2] for tag in places if tag in likely},
        "language_aliases": {
            old: new.partition("_")[0] for old, new in get_global("language_aliases").items() if old.isalpha()
        },
        "territory_currencies": {
            territory: [entry[0] for entry in own]
            for territory, own in get_global("territory_currencies").items()
        },
        "currency_places": {
            code: get_currency_precision(code) for code in sorted(get_global("all_currencies"))
        },
        "currency_signs": {
            code: sign for code, sign in Locale("en").currency_symbols.items() if sign != code
        },
        "locales": locales,
    }


if __name__ == "__main__":
    FACTS_PATH.write_text(json.dumps(facts(), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
