"""An article's author and date, which come first in its row under those names.

    <p class="meta">By Ann Lee on 3 May 2020 | 3 min</p>

gives the `author` "Ann Lee" and the `date` "3 May 2020".
"""

from collections.abc import Iterator, Sequence
from statistics import fmean, median_low

from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts, words_of
from induction.learn.columns.types import EDITED, LINE_CHARS, SHORT_CHARS, date_span, is_date
from induction.learn.columns.units import Unit
from induction.learn.rank.features import own_names
from induction.learn.rank.ranking import (
    FAIR_WORTH,
    SOME_WORTH,
    Ranked,
)
from induction.learn.shares import A_LITTLE, NEARLY_ALL, SOME
from induction.wrapper.profile import is_figure

# `byline-title` holds "Health reporter".
_ABOUT_A_PERSON = frozenset("title role job position bio description affiliation location".split())


def is_article(texts: Sequence[str], offered: Sequence[Ranked]) -> bool:
    """Whether the pages have a long text, and no price or table of details among their best columns."""
    if any(own.features["kind_price"] > NEARLY_ALL and own.worth > FAIR_WORTH for own in offered):
        return False
    if any(own.column.is_marked and own.column.node.holder.tag in ("td", "dd") for own in offered[:3]):
        return False
    return median_low(map(len, texts)) > 2 * LINE_CHARS


def says_article(unit: Unit) -> bool:
    """Whether the page declares itself one, in Open Graph or JSON-LD."""
    kinds = (path.partition(".")[0] for source in unit.json for path in source.paths)
    is_declared = any(kind.endswith(("Article", "Posting")) and kind != "JobPosting" for kind in kinds)
    return is_declared or unit.scope.has('//meta[@property="og:type"][@content="article"]')


def article_byline(offered: Sequence[Ranked]) -> Iterator[tuple[str, Column]]:
    """The author and the date: as shown, or else as the markup declares them."""
    for name, fit_of in (("author", _author_fit), ("date", _date_fit)):
        merits = {}
        for own in filter(_may_be_in_byline, offered):
            if (fit := fit_of(own)) > NEARLY_ALL:
                # Being exactly a name or a date counts for much, and the model's liking for little.
                merit = fit**3 * own.column.fill * (own.worth + SOME_WORTH) ** A_LITTLE
                merits[own.column] = merit if own.column.is_shown else NEARLY_ALL * merit
        if merits:
            yield name, max(merits, key=merits.__getitem__)


def _may_be_in_byline(own: Ranked) -> bool:
    features = own.features
    if features["in_comments"] or features["in_promo"] or features["repeated_around"] > 1:
        return False
    return not own.column.is_link and own.column.fill >= SOME and own.worth >= SOME_WORTH


def _words_around(column: Column) -> str:
    return f"{column.caption} {column.cut.after} {own_names(column, 2)}"


def _author_fit(own: Ranked) -> float:
    column = own.column
    if "author" not in concepts(_words_around(column)) or max(map(len, column.texts)) > SHORT_CHARS:
        return 0.0
    if not _ABOUT_A_PERSON.isdisjoint(words_of(own_names(column, 1))):
        return 0.0
    template_share = 0.0 if column.whole else own.features["template_leaves"]
    return fmean(map(_is_name, column.texts)) - template_share


def _date_fit(own: Ranked) -> float:
    column = own.column
    if own.features["kind_date"] <= NEARLY_ALL or column.many or EDITED.search(_words_around(column)):
        return 0.0
    return fmean(map(_dated_share, column.texts))


def _dated_share(text: str) -> float:
    start, end = date_span(text) or (0, len(text))
    return (end - start) / len(text)


def _is_name(text: str) -> bool:
    is_sentence = text.count(" ") > 5 or text.split()[0].lower() in ("by", "von", "par", "por", "posted")
    return not (
        is_sentence
        or is_figure(text)
        or is_date(text)
        or date_span(text)
        or text.startswith(("http", "@", "/"))
    )
