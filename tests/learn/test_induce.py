import pytest

from induction.errors import InductionError
from induction.learn.induce import induce, induce_layout
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Settings
from tests.learn.small_site import article, framed, gallery, pages, paragraphs, prose
from tests.sites import news

STOCK = "The council did not answer our questions in time."


def unseen_row(make, count=5):
    wrapper = induce_layout("s", pages(map(make, range(count)))).wrapper
    return Extractor(wrapper)(pages([make(99)])[0])


@pytest.mark.parametrize("count", [2, 3, 12])
def test_unseen_articles_are_read_exactly(count):
    wrapper = induce_layout("news", [news.article(n).page for n in range(1, count + 1)]).wrapper
    for number in range(20, 30):
        expected = news.article(number)
        row = Extractor(wrapper)(expected.page)
        assert (row.status, row.title, row.text) == ("ok", expected.title, expected.text)


def test_chinese_pages():
    def page(n):
        lines = "".join(
            f"<p>第{n}号渡轮于第{k}天恢复运行，码头的工人说，客流比去年多。</p>" for k in range(3)
        )
        head = f"<title>渡轮消息{n}_港报</title>"
        return head + f"<div id=a><a href=/>首页</a></div><h2>渡轮消息{n}</h2><div id=b>{lines}</div>"

    row = unseen_row(page, 2)
    assert (row.title, row.text.count("\n"), row.text[:5]) == ("渡轮消息99", 2, "第99号渡")


def test_a_stock_sentence_survives_inside_the_text_and_not_at_its_end():
    def page(n):
        inside = f"{paragraphs(n)}<p>{STOCK}</p>{paragraphs(-n - 1)}<p>Follow the Post for more of this.</p>"
        return framed(n, f'<div class="body">{inside}</div>')

    assert unseen_row(page).text.split("\n") == [*prose(99), STOCK, *prose(-100)]


def test_boxes_and_pointers_inside_the_text_are_left_out():
    def page(n):
        related = f"<p>Related: <a href=x>Story {n + 1} and what came of it</a></p>"
        return article(n, f'<div class="q7">Save this story for later</div>{related}{paragraphs(-n - 1)}')

    assert unseen_row(page).text.split("\n") == [*prose(99), *prose(-100)]


def test_the_standfirst_is_kept_and_the_byline_is_not():
    def page(n):
        head = f'<h2 class="s">Why the {prose(-n - 1)[0][4:60]}</h2>'
        head += f'<p class="byline">By the {prose(n)[0][4:50]}</p>'
        return framed(n, f'<header>{head}</header><div class="body">{paragraphs(n, 9)}</div>')

    assert unseen_row(page).text.split("\n") == [f"Why the {prose(-100)[0][4:60]}".strip(), *prose(99, 9)]


def test_the_check_uses_pages_held_back():
    check = induce_layout("s", pages(map(article, range(15)))).wrapper.provenance.check
    assert check == {"pages": 3, "matched": 1.0, "agreement": 1.0}


def test_a_template_that_the_new_sample_lacks_is_kept():
    first = induce("s", pages([*map(article, range(3)), *map(gallery, range(10, 13))])).wrapper
    second = induce("s", pages(map(article, range(3))), previous=first).wrapper
    assert (
        Extractor(second)(pages([gallery(50)])[0]).template
        == Extractor(first)(pages([gallery(50)])[0]).template
    )
    assert len(second.templates) == 2


def test_a_wrong_charset_is_reported_and_can_be_overridden():
    given = pages(
        "<meta charset=iso-8859-1>" + article(n, f"<p>Die {n}. Fähre fährt früh über den Fluss.</p>")
        for n in range(3)
    )
    with pytest.raises(InductionError, match="is UTF-8 but declares cp1252; give --encoding utf-8"):
        induce_layout("s", given)
    right = Extractor(induce_layout("s", given, Settings(encoding="utf-8")).wrapper)(given[0])
    assert (right.status, right.text.split("\n")[-1]) == ("ok", "Die 0. Fähre fährt früh über den Fluss.")


@pytest.mark.parametrize(
    ("htmls", "message"),
    [
        ([" "], "no readable page"),
        ([article(1), article(1) + " "], "only one distinct page"),
        ([article(1), gallery(2), f"<pre>{'log ' * 50}</pre>"], "no two of the 3 sampled pages share"),
    ],
    ids=["none", "one", "unrelated"],
)
def test_too_little_to_learn_from(htmls, message):
    with pytest.raises(InductionError, match=message):
        induce("s", pages(htmls))


def test_the_title_is_the_line_that_opens_the_declared_one():
    def page(n):
        head = f"<title>Volume {n} by Writer Number {n}: Shop</title>"
        return (
            head
            + f"<div id=b><h2>Volume {n} - A Novel</h2><h3>by Writer Number {n}</h3>{paragraphs(n)}</div>"
        )

    assert unseen_row(page).title == "Volume 99 - A Novel"
