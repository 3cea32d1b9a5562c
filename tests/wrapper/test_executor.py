import pytest

from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Rule
from induction.wrapper.model import ContentRule, Provenance, Template, Wrapper

TEXT = "The ferry is back on its summer timetable from Monday, the harbour office said."
TEMPLATE = Template(
    "story",
    marks=tuple(f'//*[@id="{name}"]' for name in "abcde"),
    title=(Rule("//h1"),),
    content=ContentRule(keep=('//div[has-class("body")]',), most=3, drop=(".//aside",)),
)
WRAPPER = Wrapper(
    site="s", version=2, hosts=("a.example",), templates=(TEMPLATE,), provenance=Provenance("induced")
)
BODY = f'<div class="body"><p>{TEXT}</p><aside>Share</aside></div>'


def row(main=BODY, marks="abcde", url=None, content=None):
    html = f"<h1>Ferry</h1>{main}" + "".join(f'<hr id="{name}">' for name in marks)
    return Extractor(WRAPPER, content)(Page(html.encode(), "p.html", url))


def test_a_page_that_fits():
    found = row(content="html")
    assert (found.status, found.template, found.wrapper, found.title) == ("ok", "story", 2, "Ferry")
    assert (found.text, found.content) == (TEXT, f"<div><p>{TEXT}</p></div>")


@pytest.mark.parametrize(
    "page",
    [
        {"marks": "ab"},
        {"marks": "abc", "url": "https://b.example/"},
        {"main": BODY * 4},
        {"main": f"<p>{TEXT}", "marks": "abc"},
    ],
    ids=["few marks", "another site", "an index of articles", "no content"],
)
def test_a_page_that_fits_nothing_gets_single_page_text(page):
    found = row(**page)
    assert (found.status, found.template, found.fields) == ("unmatched", None, {})
    assert TEXT in found.text


def test_a_page_of_the_site_may_lack_some_marks():
    assert row(marks="abc", url="https://a.example/").status == "ok"


@pytest.mark.parametrize(
    ("main", "text", "problem"),
    [
        (f"<p>{TEXT}</p>", TEXT, "single-page"),
        ('<div class="body"></div>', None, "is empty"),
        (f'<div class="body"><aside>{TEXT}</aside><aside>Share</aside></div>', TEXT, "leaves out"),
        (BODY + "<div>" * 3000, TEXT, "cut short"),
    ],
    ids=["missing", "empty", "dropped", "too deep"],
)
def test_doubtful_text_is_never_ok(main, text, problem):
    found = row("".join(f'<hr id="{name}">' for name in "abcde") + main, marks="")
    assert (found.status, found.text) == ("partial", text)
    assert problem in found.problems[0]


def test_an_unreadable_page_is_a_failed_row():
    found = Extractor(WRAPPER)(Page(b"", "p.html"))
    assert (found.status, found.problems, found.site) == ("failed", ["the page is empty"], "s")
