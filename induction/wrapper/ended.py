"""Telling that an advert has ended, though all of it is still on the page.

    <div class="notice">This job has expired.</div> <h1>Welder</h1> …               has ended
    <h1>Welder</h1> … <aside><li><a>Chef</a> This job has expired</li></aside>      has not

Scripts and menus have such words on every page, so the bytes must have more of them than the sample's did.
Only then is the tree searched for where they stand.
"""

from html.entities import codepoint2name

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from induction.page.model import Document, Element
from induction.page.regions import is_at_gap
from induction.page.tags import INVISIBLE_TAGS

_NAMES = '-expired|_expired|--closed|-filled"'
_WORDS = (
    "has expired|is expired|now expired|expired on|applications closed|has been filled|position filled"
    "|no longer available|no longer accepting|no longer active|has been sold|been withdrawn"
    "|ist abgelaufen|leider abgelaufen|anzeige abgelaufen|nicht mehr verfügbar|nicht mehr aktuell"
    "|bereits besetzt|wurde besetzt|wurde verkauft|bereits verkauft|a expiré|annonce expirée|offre expirée"
    "|plus disponible|plus en ligne|pourvue|a été vendu|ha caducado|ha expirado|ya no está disponible"
    "|sido vendid|è scadut|non è più disponibile|stato vendut|expirou|foi encerrada|is verlopen"
    "|vacature is gesloten|is verkocht|wygasł|nieaktualn|в архиве|掲載を終了|掲載終了|已过期|har gått ut"
    "|har löpt ut|er udløbet|er utløpt|on päättynyt|vypršel|lejárt|süresi dol|마감된"
)
# Offices and funding rounds close too.
_CLOSED = [
    f"{subject} {verb} closed"
    for subject in ("job", "position", "vacancy", "role", "advert", "listing", "posting", "applications")
    for verb in ("is", "has", "are", "have", "is now", "has now", "are now", "have now")
]


def _spellings(words: str) -> set[bytes]:
    """In UTF-8, with character references, and in the old Western charset where that has its letters."""
    named = "".join(f"&{codepoint2name[ord(own)]};" if "\x7f" < own <= "\xff" else own for own in words)
    legacy = words.encode("cp1252" if max(words) <= "\xff" else "utf-8")
    return {own.lower() for own in (words.encode(), named.encode(), legacy)}


_NEEDLES = {own for words in (*f"{_NAMES}|{_WORDS}".split("|"), *_CLOSED) for own in _spellings(words)}
_SEARCH = BytesAhoCorasick(sorted(_NEEDLES), matchkind=MatchKind.LeftmostFirst)
# What stands in these is about other adverts, or asks the reader.
_ELSEWHERE_TAGS = ("a", "aside", "nav", "footer", "li", "tr")
# A banner may be the first line of the text.
_BANNER_CHARS = 100


def has_ended(document: Document, text: str, usual: int) -> bool:
    """`usual` is the `ended_count` of the template's live adverts."""
    if ended_count(document.page.body, text) <= usual:
        return False
    # The whole parse must say what stands in a gap.
    return is_at_gap(document.body) or any(map(_says_so, document.body.iter()))


def ended_count(source: bytes, text: str) -> int:
    """How often the page says that an advert is over. The advert's own text may say so of other things."""
    return _count(source) - _count(text[_BANNER_CHARS:].encode())


def _says_so(element: Element) -> bool:
    if element.tag in INVISIBLE_TAGS or element.tag in _ELSEWHERE_TAGS:
        return False
    texts = [f'{element.get("class", "")}"', element.text or "", *(child.tail or "" for child in element)]
    is_said = _count(" ".join(texts).encode()) > 0
    return is_said and next(element.iterancestors(*_ELSEWHERE_TAGS), None) is None


def _count(source: bytes) -> int:
    return len(_SEARCH.find_matches_as_indexes(source.lower()))
