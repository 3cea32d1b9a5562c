"""Telling that an advert has ended, though all of it is still on the page.

    <div class="notice">This job has expired.</div> <h1>Welder</h1> …               has ended
    <h1>Welder</h1> … <aside><li><a>Chef</a> This job has expired</li></aside>      has not

Scripts and menus have such words on every page, so the bytes must have more of them than the sample's did.
Only then is the tree searched for where they stand.
"""

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from induction.page.model import Document, Element
from induction.page.regions import is_at_gap
from induction.page.tags import INVISIBLE_TAGS

_NAMES = '-expired|_expired|--closed|-filled"'
_WORDS = (
    "has expired|is expired|now expired|has closed|now closed|pplications closed|has been filled"
    "|o longer available|o longer accepting|o longer active|ist abgelaufen|icht mehr verfügbar"
    "|icht mehr aktuell|bereits besetzt|wurde besetzt|a expiré|plus disponible|pourvue|ha caducado"
    "|ha expirado|a no está disponible|è scadut|expirou|is verlopen|wygasł|в архиве"
    "|掲載を終了|掲載終了|已过期|has been sold|been withdrawn|a été vendu|nnonce expirée|ffre expirée"
    "|nzeige abgelaufen|wurde verkauft|bereits verkauft|sido vendid|stato vendut|is verkocht|ieaktualn"
    "|har gått ut|har löpt ut|er udløbet|er utløpt|on päättynyt|vypršel|lejárt|üresi dol|마감된"
)
# Only a leftmost search uses vector instructions.
_SEARCH = BytesAhoCorasick(f"{_NAMES}|{_WORDS}".encode().split(b"|"), matchkind=MatchKind.LeftmostFirst)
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
    return len(_SEARCH.find_matches_as_indexes(source))
