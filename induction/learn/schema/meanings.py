"""What a field's name or a column's caption means, and how much of a name a caption says.

    "Hersteller:"       one term, which means `brand`
    "productOldPrice"   one term, `regular_price`, which is a kind of `price`; "product" says nothing
    "trial judge"       two terms that the vocabulary lacks, and that match only their own words

A caption answers a name if it has all of the name's terms, and no others.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import yaml

from induction.learn.columns.lexicon import LAYOUT_WORDS
from induction.learn.shares import MOST, NEARLY_ALL
from induction.page.hints import REMEMBERED_NAMES
from induction.wrapper.values.measures import unit_named
from induction.wrapper.values.ranges import End

HEADLINE = "headline"
"""The alias of a field that is the page's own title on the site that it was taken from."""
_LONGEST_PHRASE = 3
_SHORTEST_STEM = 4
_SHORTEST_PART = 3
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[\u3040-\u9fff]+|[^\W\d_\u3040-\u9fff]+|\d+")
_ENDS: dict[str, End] = {
    **dict.fromkeys(("min", "minimum", "low", "lowest", "from"), "low"),
    **dict.fromkeys(("max", "maximum", "high", "highest", "to"), "high"),
}
_DONE_AT = re.compile(r"^[a-z]{3,}ed$|[a-z]_(?:at|on)$")
_JOINING_WORDS = frozenset("of the s de del di du der des d".split())
# Beside another word these add nothing: "product price", "author name".
_IDLE_WORDS = LAYOUT_WORDS | frozenset(
    "a an at on in is js our your my og dc twitter schema product article post page listing job vacancy "
    "book movie recipe event property school institution restaurant hotel vehicle film "
    "hero pdp name attribute attr spec inch inche cm mm kg lb oz".split()
)
# Not every ISO code: "all", "top" and "try" are three of them.
_CURRENCIES = frozenset("usd eur gbp cad aud chf jpy cny inr brl pln sek nok dkk czk rub".split())
# In a field's name these say how much of a value is wanted, or in what unit, but not which value.
_IDLE_IN_NAMES = _CURRENCIES | frozenset(
    "actual all avg average complete current exact full general long official overall raw required short "
    "array str string km mi gram pound meter metre feet ft".split()
)
# In a name or a caption most words of layout tell: "Product line" is no product, nor "Top speed" any speed.
_IDLE_WHEN_SPOKEN = (_IDLE_WORDS - LAYOUT_WORDS) | frozenset(
    "and base content data default detail entry field first for full header info item label list main meta "
    "normal page primary regular single standard text the this txt val value with".split()
)
# The vocabulary has these from other languages, as "door" is the Dutch "by". A field's name is English.
_FALSE_FRIENDS = frozenset(
    "alter art data door fine formation land local mission note par part piano piece surface "
    "terrain via".split()
)
SUBJECTS = frozenset("anime app auto camera car college contact university video work".split())
_OF_ANYTHING = frozenset("count type id date time url rating status image".split())
# A case number counts nothing, and a delivery time is no time of day.
_LOOK_OF_LAST_WORD = {"number": "code", "time": ""}
_ENDING = re.compile(r"(?<=...)(?:at(?:ion|ed)|ution|ved|ion|ing|ed|al|e)$")
# "Разрешение экрана" has the "экран" of the vocabulary. The "й" of an ending has lost its mark by now.
_CASE_ENDING = re.compile(r"(?<=[а-я]{3})(?:ов|[ео]и|[аяиы][яе]|[аяеиоуыь])$")
_LAST_NUMBER_SIGN = re.compile(r"(?<=[a-z])(?: no\.| ?#):?$")
_NUMBER_SIGNS = frozenset({"n", "nb", "no", "nr"})
_TIME_UNITS = frozenset("minute min hour second sec".split())


class Meaning(msgspec.Struct, frozen=True):
    """An entry of vocabulary.yaml, which says what each key is."""

    words: str = ""
    look: str = ""
    unit: str = ""
    typical: str = ""
    place: str = ""
    kind_of: str = ""
    usual: bool = False
    unlike: bool = False
    apart: bool = False

    @property
    def is_kind_of_date(self) -> bool:
        return self.kind_of == self.look == "date"


class Term(NamedTuple):
    """A word, or a phrase of the vocabulary."""

    words: tuple[str, ...]
    meanings: tuple[str, ...] = ()

    @property
    def is_telling(self) -> bool:
        """A short word that the vocabulary lacks is an article or a preposition."""
        return len(self.words[0]) > 2 or bool(self.meanings)


Terms = tuple[Term, ...]


class Answer(NamedTuple):
    """How a text answers a name."""

    covered: float = 0.0
    """The share of the name's terms that it has."""
    extra: int = 0
    """How many terms it has besides."""
    contrary: int = 0
    """How many of those have a meaning of their own, as "shipping" has in "shipping price"."""

    @property
    def merit(self) -> float:
        return self.covered / (1 + (self.extra + self.contrary) / 4)


@cache
def vocabulary() -> dict[str, Meaning]:
    text = files(__package__).joinpath("vocabulary.yaml").read_text("utf-8")
    return msgspec.convert(yaml.load(text, yaml.CBaseLoader), dict[str, Meaning], strict=False)


def terms_of(text: str) -> Terms:
    """For a name in the markup."""
    return _telling_terms(text, _IDLE_WORDS)


def spoken_terms(text: str) -> Terms:
    """For a name or a caption. "Label" and "Content" say nothing in a class, but something by themselves."""
    return _telling_terms(text, _IDLE_WHEN_SPOKEN) or tuple(Term((word,)) for word in words_in(text))


def name_terms(name: str) -> Terms:
    """For a field's name."""
    return tuple(Term(own.words) if _is_false_friend(own) else own for own in spoken_terms(name))


def _is_false_friend(term: Term) -> bool:
    return len(term.words) == 1 and term.words[0] in _FALSE_FRIENDS


@lru_cache(maxsize=REMEMBERED_NAMES)
def _telling_terms(text: str, idle: frozenset[str]) -> Terms:
    words, terms = tuple(part for word in words_in(text) for part in _unglued(word)), []
    while words:
        term = _first_term(words)
        terms.append(term)
        words = words[len(term.words) :]
    telling = [term for term in terms if len(term.words) > 1 or term.words[0] not in idle]
    # "product name" is a name, and a bare "product" stands for its name too.
    return tuple(telling or [term for term in terms if term.meanings][-1:])


def meaning_of(name: str) -> Meaning:
    """That of the term which says what sort of value it is: "date" in `date_filed` and in `filing_date`."""
    terms = name_terms(name)
    known = [vocabulary()[term.meanings[0]] for term in terms if term.meanings]
    if len(terms) > 1 and (look := _LOOK_OF_LAST_WORD.get(" ".join(terms[-1].words))) is not None:
        return msgspec.structs.replace(known[-1], look=look, place="", kind_of="")
    if (
        known
        and known[0].look in ("date", "count")
        and len(known) > 1
        and known[-1].look not in ("price", "line")
    ):
        return known[0]
    if not known:
        # `founded`, `sold_on` and `seen_at` say when something was done.
        return Meaning(look="date" if _DONE_AT.search(name) else "")
    # The title of something else, as in `court_title`, is not the page's headline.
    is_own = all(own.place in ("headline", "subject") for own in known) and len(known) == len(terms)
    is_qualified = known[-1].place in ("headline", "subject") and not is_own
    return msgspec.structs.replace(known[-1], place="") if is_qualified else known[-1]


@lru_cache(maxsize=REMEMBERED_NAMES)
def is_name_for(name: str, meaning: str) -> bool:
    """Whether the name is just that entry of the vocabulary, as `writer` is `author`."""
    terms = name_terms(plain_name(name))
    return len(terms) == 1 and meaning in terms[0].meanings


def plain_name(name: str) -> str:
    """A field's name less what a page would not say: `height` for `player_height`, `bed` for `num_beds`."""
    words = tuple("number" if word in _NUMBER_SIGNS else word for word in words_in(name))
    if len(words) > 1 and words[-1] in _TIME_UNITS:
        for unitless in (words[:-1], (*words[:-1], "time")):
            if meaning_of(" ".join(unitless)).look == "duration":
                return plain_name(" ".join(unitless))
    if unit_in(name) and meaning_of(" ".join(words[:-1])).unit:
        words = words[:-1]
    terms = list(_telling_terms(" ".join(words), _IDLE_WHEN_SPOKEN))
    for term in reversed(terms.copy()):
        others = [other for other in terms if other is not term]
        if others and _adds_nothing(term, others, is_first=term is terms[0]):
            terms = others
    # `related_articles` are no date, though a bare `related` would say when that was done.
    if len(terms) == 1 and terms[0] == Term(words[:1]) and _DONE_AT.search(words[0]):
        return name
    if not terms and "text" in words:
        return "body"
    return " ".join(_spelling(tuple(terms))) or name


def _adds_nothing(term: Term, others: list[Term], *, is_first: bool) -> bool:
    if len(term.words) == 1 and term.words[0] in _IDLE_IN_NAMES:
        return True
    if len(others) > 1 or not others[0].meanings:
        return False
    own, other = next(iter(term.meanings), ""), vocabulary()[others[0].meanings[0]]
    if term.words[0] in SUBJECTS or (own and vocabulary()[own].unlike):
        # A player's height is the page's height, but a member's price or a video's address is another thing.
        is_another = others[0].meanings[0] in _OF_ANYTHING or (own == "person" and other.look == "price")
        return is_first and not is_another and not other.unlike
    if own == "count":
        return other.look in ("count", "code", "gtin", "isbn", "phone")
    if term.words in (("code",), ("id",)):
        return other.look in ("code", "gtin", "isbn", "postcode")
    if own == "size" and other.unit:
        return True
    if own == "time":
        return other.look == "date"
    if own == "type":
        return bool(other.typical)
    if own == "url":
        return other.look in ("website", "image")
    return bool(own) and own in (*others[0].meanings, other.kind_of)


def unit_in(name: str) -> str:
    """The unit that a name such as `weight_kg` ends with. `price_min` and `check_in` end with none."""
    *others, last = words_in(name) or ("",)
    return unit_named(last) if others and last not in ("min", "in") and "per" not in others else ""


def currency_in(name: str) -> str:
    """The currency that a name such as `price_usd` asks for."""
    return next((word.upper() for word in words_in(name) if word in _CURRENCIES), "")


def end_in(name: str) -> End | None:
    """The end of a range that a name such as `salary_max` asks for."""
    return next((_ENDS[word] for word in words_in(name) if word in _ENDS), None)


@lru_cache(maxsize=4 * REMEMBERED_NAMES)
def answer(name: Terms, text: Terms) -> Answer:
    if not name or not text:
        return Answer()
    if "".join(_spelling(name)) == "".join(_spelling(text)):
        return Answer(1.0)
    covered = sum(max(_likeness(ours, theirs) for theirs in text) for ours in name) / len(name)
    extra = [theirs for theirs in text if not any(_likeness(ours, theirs) for ours in name)]
    extra = [term for term in extra if term.is_telling]
    return Answer(covered, len(extra), sum(bool(term.meanings) for term in extra))


def is_usual_kind(name: Terms, text: Terms) -> bool:
    """Whether the text is just what a page may well mean by the name, as "Genre" is for `category`."""
    if len(name) != 1 or len(text) != 1:
        return False
    entries = (vocabulary()[meaning] for meaning in text[0].meanings)
    return any(entry.usual and entry.kind_of in name[0].meanings for entry in entries)


def kinds_of_date(texts: Iterable[Terms]) -> set[str]:
    """Those of the vocabulary's entries in the texts that say which date it is."""
    names = {name for terms in texts for term in terms for name in term.meanings}
    return {name for name in names if vocabulary()[name].is_kind_of_date}


def names_a_list(name: str) -> bool:
    """`tags` and `authors` do. `pages` is a count, and `series` no plural."""
    meaning = meaning_of(name)
    return is_plural(name, meaning) and meaning.look in ("words", "name", "line")


def is_plural(name: str, meaning: Meaning) -> bool:
    last = (words_in(name) or ("",))[-1]
    return not name.lower().endswith(last) and last in re.split(r"\W+", meaning.words)


def owner_in(name: str) -> str:
    """The thing whose name is asked for: "hotel" for `hotel_name`."""
    *others, last = words_in(name) or ("",)
    return " ".join(others) if last == "name" else ""


def is_short_for(name: Terms, text: Terms) -> bool:
    """Whether the text is the telling part of the name: "Members" for `member_count`, but not "Count"."""
    if not 0 < len(text) < len(name) or answer(text, name).covered < 1:
        return False
    entries = [vocabulary()[meaning] for term in text for meaning in term.meanings[:1]]
    return not any(entry.look in ("price", "date", "count") or entry.place == "headline" for entry in entries)


def _spelling(terms: Terms) -> Iterator[str]:
    for term in terms:
        yield from term.words


def _likeness(ours: Term, theirs: Term) -> float:
    entries, shared = vocabulary(), set(ours.meanings) & set(theirs.meanings)
    if ours.words == theirs.words or any(not entries[meaning].unlike for meaning in shared):
        return 1.0
    # A page that says "date" may well mean the date of publication, but hardly a deadline.
    if narrower := [entries[own] for own in ours.meanings if entries[own].kind_of in theirs.meanings]:
        return NEARLY_ALL if any(entry.usual for entry in narrower) else MOST
    if any(entries[meaning].kind_of in ours.meanings for meaning in theirs.meanings):
        return MOST
    if ours.meanings and theirs.meanings:
        return 0.0
    is_like = any(_is_same_word(a, b) for a in ours.words for b in theirs.words)
    return NEARLY_ALL * is_like / max(len(ours.words), len(theirs.words))


def _is_same_word(a: str, b: str) -> bool:
    """Whether one is the other abbreviated, inflected, respelt or inside a compound."""
    short, long = sorted((a, b), key=len)
    if len(short) < _SHORTEST_STEM:
        return a == b
    is_inflected = len(short) > _SHORTEST_STEM + 1 and long.startswith(short[:-1])
    is_inflected = is_inflected or _stem(a) == _stem(b)
    # "address" has no "dress" in it, nor "proportional" a "port".
    is_part = long.startswith(short) or long[_SHORTEST_PART:].endswith(short)
    # "metre" and "meter"
    return is_part or is_inflected or (short[:3] == long[:3] and sorted(short) == sorted(long))


def _stem(word: str) -> str:
    """ "registered" and "registration" have one."""
    return re.sub("er$", "r", _ENDING.sub("", word))


def words_in(text: str) -> tuple[str, ...]:
    spaced = _LAST_NUMBER_SIGN.sub(" number", _CAMEL_HUMP.sub(" ", text).casefold())
    # Accents go, but not the marks that make another Japanese letter.
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    words = _WORD.findall(unicodedata.normalize("NFC", bare))
    return tuple(_singular(word) for word in words if word not in _JOINING_WORDS)


def _unglued(word: str) -> tuple[str, ...]:
    """`listprice` is a phrase of the vocabulary, and `jobsalary` a word of it. `coverage` is no "age"."""
    phrases = _phrases()
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if (word,) not in phrases else ():
        first, last = _singular(word[:cut]), word[cut:]
        is_owned = first in _IDLE_WORDS and len(last) >= _SHORTEST_STEM and (last,) in phrases
        is_listed = last in ("list", "name", "text") and (first,) in phrases
        # "Versandgewicht"
        is_compound = min(cut, len(last)) > _SHORTEST_STEM and (first,) in phrases and (last,) in phrases
        if tuple(sorted((first, last))) in phrases or is_owned or is_listed or is_compound:
            return first, last
    return (word,)


def _singular(word: str) -> str:
    if not word.isascii():
        word = _CASE_ENDING.sub("", word)
    if len(word) > _SHORTEST_STEM and word.endswith("ies"):
        return f"{word[:-3]}y"
    # The French for a country is no plural of "pay".
    has_ending = len(word) > 3 and word[-1] == "s" and word[-2] not in "su" and word != "pays"
    return word[:-1] if has_ending else word


def _first_term(words: tuple[str, ...]) -> Term:
    phrases = _phrases()
    for size in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
        if meanings := phrases.get(tuple(sorted(words[:size]))):
            return Term(words[:size], meanings)
    # Chinese and Japanese have no spaces, and a compound ends with what it is: 販売価格 is a 価格.
    for start in range(1, len(words[0]) - 1) if words[0][0] >= "\u3040" else ():
        if meanings := phrases.get((words[0][start:],)):
            return Term(words[:1], meanings)
    return Term(words[:1])


@cache
def _phrases() -> dict[tuple[str, ...], tuple[str, ...]]:
    phrases: dict[tuple[str, ...], tuple[str, ...]] = defaultdict(tuple)
    for name, meaning in vocabulary().items():
        for key in dict.fromkeys(tuple(sorted(words_in(phrase))) for phrase in meaning.words.split(",")):
            phrases[key] += (name,)
    return dict(phrases)
