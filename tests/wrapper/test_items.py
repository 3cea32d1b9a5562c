"""The items of groups and lists: their other amounts and dates, and pages that are all items."""

from random import Random

import pytest

from induction.learn.induce import induce
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Teaching
from tests.maintain.market import SHELVES, framed, goods_page, shelf_page, sized_wrapper, sizes
from tests.maintain.stall import OLD, goods
from tests.sites.prose import person


@pytest.mark.parametrize(
    "offer",
    [
        'Was <span class="price">{price}</span>',
        '<span class="price">{price}</span> <b class="sale">£5.00</b>',
    ],
)
def test_a_former_price_in_a_group_is_null_with_a_reason(offer):
    extract = Extractor(sized_wrapper())
    assert extract(goods_page(50)).fields["sizes"] == sizes(50)
    row = extract(goods_page(50, offer))
    assert row.fields["sizes"] == [{**own, "price": None} for own in sizes(50)]
    assert row.problems[0].startswith("sizes[1].price: ")


def notices_page(number, lead=""):
    items = "".join(
        f'<li class="notice"><h3><a href="/{n}">{goods(n)["name"]}</a></h3><b>{goods(n)["price"]}</b>'
        f'<p>{lead if n % 12 == 1 else ""}<time class="date">{goods(n)["listed"]}</time></p></li>'
        for n in range(12 * number, 12 * number + 12)
    )
    return framed(f"{number}.html", f"Notices {number}", f"<h1>Notices {number}</h1><ul>{items}</ul>")


@pytest.mark.parametrize("lead", ["Deadline: ", "Last edited ", "Updated on "])
def test_another_date_in_a_record_is_null_with_a_reason(lead):
    row = Extractor(induce("notices", [notices_page(n) for n in SHELVES]).wrapper)(notices_page(9, lead))
    assert [own["date"] for own in row.records[:2]] == [goods(108)["listed"], None]
    assert row.problems[0].startswith("records[2].date: ")


def topics(number):
    rng = Random(number)
    return [
        {
            "topic": f"How do I mend {goods(n)['name']} after {rng.randint(2, 50)} days?",
            "author": person(rng),
            "replies": str(rng.randint(0, 90)),
            "views": str(rng.randint(100, 9000)),
            "last_post": goods(n)["listed"],
        }
        for n in range(30 * number, 30 * number + rng.randint(12, 20))
    ]


def board_page(number):
    row = (
        '<tr class="topic"><td class="title"><a href="/t/{views}">{topic}</a><td class="starter">'
        '<a href="/u/{replies}">{author}</a><td class="replies">{replies}<td class="views">{views}'
        '<td class="last"><time>{last_post}</time>'
    )
    head = "<thead><tr><th>Topic<th>Author<th>Replies<th>Views<th>Last post</thead>"
    table = (
        f'<table class="topics">{head}<tbody>{"".join(row.format(**own) for own in topics(number))}</table>'
    )
    return framed(f"{number}.html", f"Board {number}", f"<h1>Board {number}</h1>{table}")


def test_the_index_of_a_board_is_a_table_and_its_first_row_gives_no_field():
    row = Extractor(induce("board", [board_page(n) for n in range(12)]).wrapper)(board_page(20))
    assert [{key: own.get(key) for key in topics(20)[0]} for own in row.records] == topics(20)
    assert (row.fields, "text" in row.records[0]) == ({}, False)


def test_one_file_teaches_goods_and_shelves():
    pages, shelves = [goods_page(n) for n in OLD], [shelf_page(n) for n in SHELVES]
    cards = [{"name": goods(n)["name"], "price": goods(n)["price"]} for n in range(24)]
    examples = [Example(pages[n].source, {"maker": goods(n)["maker"]}) for n in range(3)]
    teaching = Teaching(examples=(*examples, Example(shelves[0].source, {"records": cards[:12]})))
    wrapper = induce("market", pages + shelves, teaching=teaching, examples=[*pages[:3], shelves[0]]).wrapper
    detail, shelf = map(Extractor(wrapper), (pages[9], shelves[1]))
    assert (detail.status, detail.fields, detail.records) == ("ok", {"maker": goods(9)["maker"]}, [])
    assert (shelf.status, shelf.fields, shelf.records) == ("ok", {}, cards[12:])
