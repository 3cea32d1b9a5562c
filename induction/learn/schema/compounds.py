"""Whether a page bears out every word of a field's name.

    <p>Company: Acme</p> <p>Price: £12</p> <p>Delivery: £3</p>

"Acme" is no `company_size`, and £12 is no `delivery_cost`: each answers one word of two. £3 is, since its
look stands for "cost". A word that names what the whole site is about need not stand at the value: on pages
whose addresses have `/race/`, "Distance: 19 km" is the `race_distance`.
"""

from collections import Counter

from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import LAYOUT_WORDS
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import is_declared
from induction.learn.rank.model import Features
from induction.learn.schema.clues import clues_of, markup_of, offered_columns
from induction.learn.schema.looks import is_firm
from induction.learn.schema.meanings import Term, answer, name_terms, plain_name, vocabulary, words_in
from induction.learn.schema.request import Request
from induction.learn.shares import MOST
from induction.page.metadata import window_title

# A page leaves these out: "Members" for `member_count`, "Stock" for `stock_level`.
_KINDS_OF_ANSWER = frozenset("amount count level no number score status total type".split())
# A page hardly ever has another kind of the value too, or says that it has this one.
_USUAL_KINDS = frozenset("featured retail ticket unit user".split())
_JOB_WORDS = frozenset(
    "job career vacancy hiring apply stelle stellenangebot karriere emploi empleo lavoro vaga vacature praca "
    "вакансия работа".split()
)


def is_borne_out(request: Request, row: Features, column: Column) -> bool:
    """By the field's own name or by an alias."""
    for name in (request.name, *request.spec.aliases):
        terms = name_terms(plain_name(name))
        unsaid = [term for term in terms if not _is_said(term, column)]
        if len(terms) == 1 and (not unsaid or _gives_the_meaning(terms[0], request)):
            return True
        if all(_goes_without_saying(term, request, row, column) for term in unsaid):
            return True
    return False


def may_be_headline(request: Request, pages: PageSet) -> bool:
    """A job's `position` is its headline, and a player's is not. Nor has a page several `titles`."""
    if request.spec.many and request.name.lower().endswith("s"):
        return False
    return is_about_jobs(pages) or words_in(request.name) not in (("position",), ("role",))


def is_about(word: str, pages: PageSet) -> bool:
    return word in pages.remembered(_subject_words)


def is_about_jobs(pages: PageSet) -> bool:
    return not _JOB_WORDS.isdisjoint(pages.remembered(_subject_words))


def _is_said(term: Term, column: Column) -> bool:
    for texts in clues_of(column):
        if any(answer((term,), text).covered >= MOST for text in texts):
            return True
    # The clues leave words of layout out of markup, such as the "line" of `product-line`.
    return term.words[0] in LAYOUT_WORDS and term.words[0] in words_in(" ".join(markup_of(column)))


def _gives_the_meaning(term: Term, request: Request) -> bool:
    """Whether the look and the place that are sought are this term's, or it has none."""
    meanings = [vocabulary()[name] for name in term.meanings]
    is_its_own = any(own.words == request.meaning.words or own.place == "headline" for own in meanings)
    return is_its_own or not request.meaning.words


def _goes_without_saying(term: Term, request: Request, row: Features, column: Column) -> bool:
    word = " ".join(term.words)
    if word.isdecimal():
        return all(sum(map(str.isalnum, text)) == int(word) for text in column.texts)  # `isbn_13`
    if word in _USUAL_KINDS or (word in _KINDS_OF_ANSWER and row["wrong_look"] <= MOST):
        return True
    if term.meanings and _gives_the_meaning(term, request):
        return bool(
            row["in_place"] or row["telling_look"] or (row["look"] >= MOST and is_firm(request.meaning))
        )
    is_apart = any(vocabulary()[name].apart for name in term.meanings)
    return is_about(word, column.pages) and not is_apart


def _subject_words(pages: PageSet) -> set[str]:
    """Those that most pages have in their window's title, their address or their kind, and declared types."""
    documents = {unit.document for unit in pages.units}
    counts = Counter[str]()
    for document in documents:
        texts = [window_title(document), document.url, document.body.get("class")]
        counts.update(set(words_in(" ".join(filter(None, texts)))))
    words = {word for word, count in counts.items() if count > MOST * len(documents)}
    for own in offered_columns(pages):
        if is_declared(own.column):
            words.update(words_in(own.column.cut.json.partition(".")[0]))
    return words
