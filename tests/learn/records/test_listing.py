import random

import pytest

from induction.learn.columns import units
from induction.learn.columns.candidates import candidates
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.learn.lists.features import ranked_regions
from induction.learn.lists.members import MAX_COLUMNS
from induction.learn.records import needed_chance
from induction.learn.shares import NEARLY_ALL
from induction.page.parse import parse, parse_html
from tests.learn.catalogue import word
from tests.learn.records.boards import sentence
from tests.learn.records.decoys import DECOYS, with_decoy
from tests.learn.records.helpers import learn, read
from tests.learn.records.layouts import (
    CARD,
    GRIDS,
    LAYOUTS,
    ROW,
    TABLE,
    URL,
    grid,
    items,
    listing,
    page,
    sections,
)
from tests.learn.small_site import paragraphs
from tests.maintain.stall import goods
from tests.sites import bookshop, news


def learn_listing(row, around="{}"):
    return learn([listing(row, items(seed), around) for seed in (1, 2)])


def columns(records):
    return {key: [record[key] for record in records] for key in records[0]}


@pytest.mark.parametrize("count", [1, 11])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_named_columns_on_an_unseen_page(name, count):
    row, around, names = LAYOUTS[name]
    things = items(9, count)
    records, problems = read(learn_listing(row, around), listing(row, things, around))
    found = columns(records)
    assert {name: found.get(name) for name in names} == {
        n: [t[key] for t in things] for n, key in names.items()
    }
    assert problems == []


def test_links_and_pictures_are_absolute_and_buttons_are_left_out():
    (thing,) = items(9, 1)
    records, _ = read(learn_listing(CARD), listing(CARD, [thing]))
    assert records == [
        {
            "title": thing["title"],
            "brand": thing["maker"],
            "price": thing["price"],
            "url": f"{URL}900.html",
            "image": "https://shop.example/i/900.jpg",
        }
    ]


@pytest.mark.parametrize("name", GRIDS)
def test_cards_in_the_rows_of_a_grid_are_the_records(name):
    records, _ = read(learn([grid(name, items(1, 12)), grid(name, items(2, 8))]), grid(name, items(9, 12)))
    assert columns(records)["title"] == [thing["title"] for thing in items(9, 12)]


@pytest.mark.parametrize("decoy", DECOYS)
def test_what_repeats_around_the_list_is_not_taken_for_it(decoy):
    pages = [with_decoy(listing(CARD, items(seed, 5 + seed)), decoy, seed) for seed in (1, 2, 3)]
    records, _ = read(learn(pages[:2]), pages[2])
    assert columns(records)["title"] == [thing["title"] for thing in items(3, 8)]


@pytest.mark.parametrize("name", sorted(LAYOUTS.keys() - {"bare links"}))
@pytest.mark.parametrize("seed", range(4))
def test_with_any_element_removed_no_value_lands_in_another_column_or_record(name, seed):
    row, around, names = LAYOUTS[name]
    things, rng = items(9, 4), random.Random(seed)
    damaged = listing(row, things, around)
    victim = rng.choice(
        damaged.root.xpath('//div[@id="main"]//*[not(*) and not(self::h1 or self::th or self::br)]')
    )
    victim.getparent().remove(victim)
    records, _ = read(learn_listing(row, around), damaged)
    assert len(records) >= len(things) - 1
    for record in records:
        assert any(all(record[n] in (thing[key], None) for n, key in names.items()) for thing in things)


def test_a_table_whose_columns_have_moved_gives_null_with_a_reason():
    moved = TABLE.replace("<th>Maker</th><th>Year</th>", "<th>Year</th><th>Maker</th>")
    row = ROW.replace("<td>{maker}</td><td>{year}</td>", "<td>{year}</td><td>{maker}</td>")
    (thing,) = items(9, 1)
    records, problems = read(learn_listing(ROW, TABLE), listing(row, [thing], moved))
    assert records == [{"name": thing["title"], "maker": None, "year": None, "price": thing["price"]}]
    assert [problem.partition(":")[0] for problem in problems] == ["records[1].maker", "records[1].year"]


def test_search_terms_marked_in_a_title_do_not_split_it():
    row = '<li><a href="/{id}">{title} <b>pump</b> {maker}</a><p class="snippet">{about}</p></li>'
    (thing,) = items(9, 1)
    records, _ = read(learn_listing(row, "<ol>{}</ol>"), listing(row, [thing], "<ol>{}</ol>"))
    assert records[0]["title"] == f"{thing['title']} pump {thing['maker']}"


def test_a_price_whose_cents_are_set_apart_is_one_value():
    row = CARD.replace("{price}", "<span>$</span><span>{year}</span><sup>{cents}</sup>")
    things = [[thing | {"cents": thing["price"][-2:]} for thing in items(seed)] for seed in (1, 2)]
    records, _ = read(learn([listing(row, each) for each in things]), listing(row, things[0]))
    assert records[0]["price"] == f"${things[0][0]['year']}.{things[0][0]['cents']}"


def test_a_very_wide_table_with_no_headings_keeps_a_bounded_number_of_columns():
    def table(seed):
        rng = random.Random(seed)
        rows = ("".join(f"<td>{rng.randrange(10**6)}</td>" for _ in range(MAX_COLUMNS + 9)) for _ in range(6))
        return page(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")

    assert MAX_COLUMNS - 3 <= len(learn([table(1), table(2)])[0].fields) <= MAX_COLUMNS


@pytest.mark.parametrize(("site", "kind"), [(news, "article"), (bookshop, "book")])
def test_teasers_menus_and_specification_rows_are_not_records(site, kind):
    documents = [parse(sample.page) for sample in site.pages() if sample.kind == kind]
    assert len(documents) > 10
    assert learn(documents) == ()


def test_the_sections_of_an_article_are_not_records():
    assert learn([sections(seed) for seed in range(3)]) == ()


def test_unclosed_tags_hundreds_deep_are_no_trouble():
    row = '<div class="card"><a href="/{id}">{title}</a> <span class="price">{price}</span>'
    things = items(9, 600)
    records, _ = read(learn([listing(row, items(seed, 600)) for seed in (1, 2)]), listing(row, things))
    assert columns(records)["price"] == [thing["price"] for thing in things]


def test_a_row_that_lacks_a_middle_cell_is_left_out_and_reported():
    first, second = items(9, 2)
    rows = ROW.format(**first) + ROW.replace("<td>{maker}</td>", "").format(**second)
    records, problems = read(learn_listing(ROW, TABLE), page(TABLE.format(rows)))
    assert [record["name"] for record in records] == [first["title"]]
    assert problems == ["records: left out an item after record 1: no rule fits its text"]


@pytest.mark.parametrize(("rows", "is_found"), [(6, True), (7, False)])
def test_a_record_spans_a_bounded_number_of_rows(rows, is_found):
    def directory(seed):
        rng = random.Random(seed)
        parts = [f'<dd class="part-{letter}">{{}}</dd>' for letter in "abcdefg"[:rows]]
        row = '<dt><a href="/">{}</a></dt>' + "".join(parts)
        return page(
            f"<dl>{''.join(row.format(*(sentence(rng, 3) for _ in range(8))) for _ in range(8))}</dl>"
        )

    layouts = learn([directory(1), directory(2)])
    assert any(len(layout.fields) == rows + 1 for layout in layouts) == is_found


def test_a_value_that_a_page_beyond_the_search_lacks_is_not_demanded():
    documents = [listing(CARD, items(seed, 1200)) for seed in range(3)]
    documents.append(listing(CARD.replace("{price}", ""), items(3, 30)))
    assert read(learn(documents), documents[-1])[1] == []


def test_utility_classes_name_nothing_and_url_is_the_titles_link():
    row = (
        '<div class="flex rounded-lg p-4"><a class="text-sm hover:underline" href="/u/{id}">{maker}</a>'
        '<a href="/{id}" class="font-semibold truncate">{title}</a>'
        '<span class="uppercase tracking-wide">{year}</span><span class="Card_code__a8Xk2">x{id}</span>'
        '<a href="mailto:?subject={id}"></a><a href="//s.example/sharer?u=https://shop.example/{id}"></a></div>'
    )
    (thing,) = items(9, 1)
    assert read(learn_listing(row), listing(row, [thing]))[0] == [
        {
            "value": thing["maker"],
            "title": thing["title"],
            "year": thing["year"],
            "code": "x900",
            "url": "https://shop.example/900",
            "value_url": "https://shop.example/u/900",
        }
    ]


def mixed(usual, odd, seed):
    """A list in which every sixth record has other markup."""
    rows = ((odd if n % 6 == 1 else usual).format(**thing) for n, thing in enumerate(items(seed, 12)))
    return page(
        "".join(
            f'<div class="entry"><h2><a href="/">{n} {seed}th prize</a></h2>{row}</div>'
            for n, row in enumerate(rows)
        )
    )


def read_mixed(usual, odd):
    return read(learn([mixed(usual, odd, seed) for seed in (1, 2)]), mixed(usual, odd, 9))


def test_a_price_that_is_struck_out_is_no_part_of_the_price():
    usual = '<i class="brand">{maker}</i><span class="price">{price}</span>'
    records, _ = read_mixed(usual, usual.replace("{price}", "<del>${year}</del> <ins>{price}</ins>"))
    things = items(9, 12)
    assert columns(records)["price"] == [thing["price"] for thing in things]
    assert columns(records)["former_price"][:2] == [None, f"${things[1]['year']}"]


def test_a_nameless_price_is_found_though_a_value_before_it_is_missing():
    records, _ = read_mixed("<ul><li>{maker}<li>{year}<li>{price}</ul>", "<ul><li>{year}<li>{price}</ul>")
    assert columns(records)["price"] == [thing["price"] for thing in items(9, 12)]


def test_values_that_have_shifted_in_the_sample_too_are_refused():
    records, problems = read_mixed("<p><i>{maker}</i><i>{year}</i></p>", "<p><i>{year}</i><i>{price}</i></p>")
    things = items(9, 12)
    found = [(record["value"], record["year"]) for record in records]
    assert found[0] == (things[0]["maker"], things[0]["year"])
    assert found[1] in ((None, things[1]["year"]), (None, None))
    assert problems[0].startswith("records[2].value: refused")


def test_a_record_that_lacks_its_last_row_does_not_take_the_next_records_first():
    row = '<h4>{maker}</h4><div class="entry"><a href="/{id}">{title}</a> <b>{price}</b></div><p>{about}</p>'
    first, second = items(9, 2)
    document = page(row.replace("<p>{about}</p>", "").format(**first) + row.format(**second))
    records, _ = read(learn_listing(row), document)
    assert second["maker"] not in records[0].values()


def test_doubt_about_a_sparse_column_is_null_with_its_reason():
    usual = '<i class="brand">{maker}</i><span class="price">{price}</span>'
    layouts = learn([mixed(usual, usual + '<b class="flag">{maker} Ltd</b>', seed) for seed in (1, 2)])
    twice = usual + '<b class="flag">{maker} Ltd</b><b class="flag">New</b>'
    records, problems = read(layouts, mixed(usual, twice, 9))
    assert records[1]["flag"] is None
    assert problems[0].startswith("records[2].flag: 2 different values")


def test_two_builds_with_other_generated_classes_share_their_template_and_columns():
    def build(seed, box, name, cost, old):
        cards = []
        for number, thing in enumerate(items(seed)):
            former = f'<span class="{old}">$99.00</span>' * (number % 4 == 0)
            cards.append(
                f'<div class="{box}"><div class="{name}"><a href="/{thing["id"]}">{thing["title"]}</a></div>'
                f'<div>{former} <div class="{cost}">{thing["price"]}</div></div></div>'
            )
        return page("".join(cards)).page

    first, second = ("kTqmz", "gwgXgc", "cPbMpS", "hAhPkV"), ("jlIjDM", "fMBQki", "kqFZnt", "dLbcjN")
    pages = [build(seed, *(first if seed % 2 else second)) for seed in range(6)]
    wrapper = induce("shop", pages).wrapper
    assert len(wrapper.templates) == 1
    for seed, classes in ((8, first), (9, second)):
        records, _ = read(wrapper.templates[0].records, parse(build(seed, *classes)))
        assert [(r["title"], r["price"]) for r in records] == [(t["title"], t["price"]) for t in items(seed)]


def shelf(seed, draw, around="{}"):
    things = [goods(number) for number in range(12 * seed, 12 * seed + 12)]
    markup = around.format("".join(draw(number, thing) for number, thing in enumerate(things)))
    return parse_html(f"<nav><a href='/'>Home</a></nav><h1>Shelf {seed}</h1>{markup}"), things


def test_the_few_cards_on_sale_are_records_too():
    def card(number, thing):
        price = f"<span class=usual>{thing['price']}</span>"
        offer = f"<del class=old>£99.00</del><ins class=deal>{thing['price']}</ins>" if number == 7 else price
        return f"<div class=card><a href='/{number}'>{thing['name']}</a><div class=price>{offer}</div></div>"

    layouts = learn([shelf(seed, card, "<div class=grid>{}</div>")[0] for seed in range(4)])
    document, things = shelf(0, card, "<div class=grid>{}</div>")
    assert columns(read(layouts, document)[0])["price"] == [thing["price"] for thing in things]


def test_two_sorts_of_row_that_take_turns_are_one_record():
    def rows(number, thing):
        return (
            f"<tr class=head><td class=name><a href='/{number}'>{thing['name']}</a>"
            f"<td class=price>{thing['price']}"
            f"<tr><td class=maker>{thing['maker']}<td class=size>{thing['height']}"
        )

    layouts = learn([shelf(seed, rows, "<table>{}</table>")[0] for seed in range(4)])
    document, things = shelf(9, rows, "<table>{}</table>")
    found = columns(read(layouts, document)[0])
    assert (found["price"], found["maker"]) == tuple(
        [own[key] for own in things] for key in ("price", "maker")
    )


def test_records_that_are_left_unclosed_inside_each_other_can_be_thinned(monkeypatch):
    monkeypatch.setattr(units, "MAX_RECORDS", 8)
    documents = [shelf(seed, lambda _, own: f"<li><b>{own['name']}</b><div>")[0] for seed in range(2)]
    pages = units.PageSet.of(documents)
    records = pages.records([unit.scope.elements("//li") for unit in pages.units])
    assert [len(column.cells) for column in candidates(records)][:1] == [len(records)]


def test_a_few_boxes_with_no_part_in_common_must_be_all_but_surely_a_list():
    (_, features), *_ = ranked_regions(PageSet.of([listing(CARD, items(seed, 4)) for seed in (1, 2)]))
    assert needed_chance(features) < NEARLY_ALL
    assert needed_chance(features | {"core": 0}) == NEARLY_ALL


def test_a_set_phrase_among_figures_is_a_value():
    def results(seed):
        ranks = [*range(1, 11), "DNF", "DNF"]
        row = '<tr><td>{rank}</td><td><a href="/{id}">{title}</a></td><td>{price}</td></tr>'
        rows = (row.format(rank=rank, **own) for rank, own in zip(ranks, items(seed, 12), strict=True))
        return page(f"<table>{''.join(rows)}</table>")

    records, problems = read(learn([results(1), results(2)]), results(3))
    assert ("DNF" in records[-1].values(), problems) == (True, [])


def test_a_set_phrase_that_two_columns_share_is_a_value():
    def results(seed):
        ranks = [*range(1, 11), "DNF", "DNF"]
        row = '<tr><td>{rank}</td><td><a href="/{id}">{title}</a></td><td>{last}</td></tr>'
        lasts = [rank if rank == "DNF" else seed + 3 * rank for rank in ranks]
        cells = zip(ranks, lasts, items(seed, 12), strict=True)
        return page(f"<table>{''.join(row.format(rank=a, last=b, **own) for a, b, own in cells)}</table>")

    records, problems = read(learn([results(1), results(2)]), results(3))
    assert (list(records[-1].values()).count("DNF"), problems) == (2, [])


def test_filters_that_outweigh_the_products_are_not_the_list():
    def shelf(seed):
        rng = random.Random(seed)
        choices = "".join(
            f'<li><label><input type="checkbox"><span>{sentence(rng, 3)}</span>'
            f"<small>{sentence(rng, 6)} ({rng.randint(1, 90)} products)</small></label></li>"
            for _ in range(150)
        )
        return listing(CARD, items(seed), f"<div><ul>{choices}</ul></div><div>{{}}</div>")

    [(_, features), *_] = ranked_regions(PageSet.of([shelf(1), shelf(2)]))
    assert features["own_text"] > NEARLY_ALL
    records, _ = read(learn([shelf(1), shelf(2)]), shelf(9))
    assert columns(records)["title"] == [thing["title"] for thing in items(9)]


def test_an_odd_last_item_of_the_sample_is_no_problem_later():
    def shelf(seed):
        cards = "".join(CARD.format(**thing) for thing in items(seed, 30))
        return page(f'<div id="shelf">{cards}<div class="card"><p>Next page</p></div></div>')

    assert read(learn([shelf(seed) for seed in range(12)]), shelf(20))[1] == []


def test_a_heading_that_recurs_is_still_the_title():
    row = '<div class="job"><h2><a href="/j/{id}">{role}</a></h2><a href="/c/{id}">{title}</a></div>'

    def jobs(seed):
        return [
            thing | {"role": f"Analyst, grade {'ABCDEFGHIJ'[thing['id'] % 10]}"} for thing in items(seed, 30)
        ]

    records, _ = read(learn([listing(row, jobs(seed)) for seed in (1, 2)]), listing(row, jobs(9)))
    assert columns(records)["title"] == [job["role"] for job in jobs(9)]


def test_a_story_is_whole_without_the_list_beside_it():
    def story(seed, count, paragraphs):
        rng = random.Random(seed)
        text = "".join(f"<p>{sentence(rng)} {sentence(rng)}</p>" for _ in range(paragraphs))
        return page(
            f'<div id="shelf">{"".join(CARD.format(**own) for own in items(seed, count))}</div>{text}'
        )

    layouts = learn([story(seed, 8, 0) for seed in range(12)])
    assert read(layouts, story(20, 0, 1))[1] == ["records: none found, though every sampled page had some"]
    layouts = learn([story(seed, 8, 14) for seed in range(12)])
    assert layouts
    assert read(layouts, story(20, 0, 14)) == ([], [])


def test_a_heading_inside_a_row_of_its_own_is_the_title_though_it_recurs():
    def results(page):
        cards = "".join(
            f'<div class="card"><div class="row1"><h2><a href="/j/{n}">Clerk {n % 10}</a></h2>'
            f'<img src="{n}.png"></div><div><a href="/c/{n}">{word(n)} and Daughters</a></div>'
            f"<p>{word(-n)} {word(n + 1)}</p></div>"
            for n in range(20 * page, 20 * page + 20)
        )
        return parse_html(f"<html><body><h1>Jobs</h1><div>{cards}</div></body></html>")

    records, _ = read(learn([results(page) for page in range(4)]), results(5))
    assert (records[3]["title"], records[3]["url"]) == ("Clerk 3", "/j/103")


def test_a_blogs_index_keeps_its_titles_though_it_has_whole_texts_and_dates():
    def index(first, count):
        posts = "".join(
            f'<article class="post"><header><h2><a href="/{n}">News of {word(n)} lamps</a></h2>'
            f"<time>{1 + n} May 2020</time></header>"
            f'<div class="body">{paragraphs(n, 1 + n % 5)}</div></article>'
            for n in range(first, first + count)
        )
        return parse_html(f"<title>Blog</title><nav><a href='/'>Home</a></nav><main>{posts}</main>")

    records, _ = read(learn([index(0, 5), index(5, 10)]), index(20, 3))
    assert [record.get("title") for record in records] == [f"News of {word(n)} lamps" for n in (20, 21, 22)]
