"""Which generated pages are kept in corpora/."""

from pathlib import Path

from tests.sites import bookshop, forum, ironmonger, news

CORPORA = Path(__file__).parents[2] / "corpora"
SITES = {
    "news": news.pages(),
    "bookshop": bookshop.pages(),
    "bookshop-redesign": bookshop.pages(redesign=True),
    "ironmonger": ironmonger.pages(),
    "forum": forum.pages(),
}
