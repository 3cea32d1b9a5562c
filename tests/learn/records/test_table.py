import random

import pytest

from induction.wrapper.grid import as_grid
from tests.learn.records.helpers import learn, read
from tests.learn.records.layouts import ROW, items, page

HEADINGS = "<tr><th>Name<th>Maker<th>Year<th>Price</tr>"


def plain(seed, headings=HEADINGS):
    return page(f"<table>{headings}{''.join(ROW.format(**thing) for thing in items(seed, 12))}</table>")


def spanned(seed, headings=HEADINGS):
    """Three rows share a maker, and two a year."""
    rows = (
        f"<tr><td>{thing['title']}"
        + f"<td rowspan=3>{thing['maker']}" * (n % 3 == 0)
        + f"<td rowspan=2>{thing['year']}" * (n % 2 == 0)
        + f"<td>{thing['price']}</tr>"
        for n, thing in enumerate(items(seed, 12))
    )
    return page(f"<table>{headings}{''.join(rows)}</table>")


@pytest.mark.parametrize(
    "headings", [HEADINGS, HEADINGS.replace("th", "td"), HEADINGS.replace("tr>", "thead>")]
)
def test_the_row_of_headings_is_no_record(headings):
    records, problems = read(learn([plain(seed, headings) for seed in (1, 2)]), plain(9, headings))
    assert ([record["name"] for record in records], problems) == ([t["title"] for t in items(9, 12)], [])


@pytest.mark.parametrize("sample", [plain, spanned])
@pytest.mark.parametrize("headings", [HEADINGS, ""])
def test_a_cell_is_carried_down_the_rows_that_it_spans(sample, headings):
    records, problems = read(learn([sample(seed, headings) for seed in (1, 2)]), spanned(9, headings))
    things = items(9, 12)
    assert problems == []
    assert [list(record.values()) for record in records] == [
        [thing["title"], things[n - n % 3]["maker"], things[n - n % 2]["year"], thing["price"]]
        for n, thing in enumerate(things)
    ]


def test_grouped_headings_name_columns_and_a_cell_across_two_is_the_value_of_neither():
    def table(seed):
        headings = (
            "<tr><th colspan=4>Stock</tr><tr><th rowspan=2>Name<th colspan=2>Made<th rowspan=2>Price</tr>"
            "<tr><th>By<th>In</tr>"
        )
        odd = "<tr><td colspan=4>Shelf {year}</tr><tr><td>{title}<td colspan=2>unknown<td>{price}</tr>"
        rows = ((odd if n % 5 == 1 else ROW).format(**thing) for n, thing in enumerate(items(seed, 12)))
        return page(f"<table>{headings}{''.join(rows)}</table>")

    records, _ = read(learn([table(1), table(2)]), table(9))
    first, second = items(9, 2)
    assert records[:2] == [
        {
            "name": first["title"],
            "made_by": first["maker"],
            "made_in": first["year"],
            "price": first["price"],
        },
        {"name": second["title"], "made_by": None, "made_in": None, "price": second["price"]},
    ]


@pytest.mark.parametrize("in_sample", [True, False])
@pytest.mark.parametrize("kept", [1, 2, 3])
def test_a_row_that_lacks_its_last_cells_has_nulls_there(kept, in_sample):
    def cells(number, thing):
        return [thing[key] for key in ("title", "maker", "year", "price")][: kept if number % 5 == 2 else 4]

    def short(seed):
        rows = ("<tr><td>" + "<td>".join(cells(*numbered)) for numbered in enumerate(items(seed, 12)))
        return page(f"<table>{HEADINGS}{''.join(rows)}</table>")

    records, _ = read(learn([(short if in_sample else plain)(seed) for seed in (1, 2)]), short(9))
    expected = [(cells(*numbered) + [None] * 3)[:4] for numbered in enumerate(items(9, 12))]
    assert [list(record.values()) for record in records] == expected


def test_a_row_with_a_cell_beyond_the_headings_is_a_record():
    def noted(seed):
        things = enumerate(items(seed, 12))
        rows = (ROW.format(**thing).replace("</tr>", "<td>new" * (n % 3 == 0)) for n, thing in things)
        return page(f"<table>{HEADINGS}{''.join(rows)}</table>")

    records, _ = read(learn([noted(1), noted(2)]), noted(9))
    assert [record["price"] for record in records] == [thing["price"] for thing in items(9, 12)]


def test_every_column_under_a_heading_is_kept():
    def rows(seed):
        rng = random.Random(seed)
        figures = [[str(rng.randrange(10**6)) for _ in range(300)] for _ in range(6)]
        # A copy of a column, a constant one and an almost empty one.
        return [[*own, own[0], "EUR", "late" * (number == 0)] for number, own in enumerate(figures)]

    def table(seed):
        headings = "".join(f"<th>Week {number}" for number in range(303))
        return page(
            f"<table><tr>{headings}{''.join('<tr><td>' + '<td>'.join(r) for r in rows(seed))}</table>"
        )

    records, problems = read(learn([table(1), table(2)]), table(9))
    assert problems == []
    assert [[record[f"week_{n}"] or "" for n in range(303)] for record in records] == rows(9)


@pytest.mark.parametrize(
    "headings", [HEADINGS.replace("<th>Name", ""), HEADINGS.replace("</tr>", "<th>Note")]
)
def test_headings_that_fit_no_row_change_none(headings):
    rows = plain(9, headings).root.xpath("//tr[td]")
    assert {len(row) for row in as_grid(rows)} == {4}
    records, _ = read(learn([plain(seed, headings) for seed in (1, 2)]), plain(9, headings))
    keys = ("title", "maker", "year", "price")
    assert [list(record.values()) for record in records] == [[t[key] for key in keys] for t in items(9, 12)]


def test_headings_under_a_pager_name_the_columns_with_the_pager_or_without():
    pager = '<tr><td colspan=4><table><tr><td>1<td><a href="?p=2">2</a></tr></table></tr>'
    layouts = learn([plain(seed, pager + HEADINGS) for seed in (1, 2)])
    for headings in (pager + HEADINGS, HEADINGS):
        records, problems = read(layouts, plain(9, headings))
        assert [record["maker"] for record in records] == [thing["maker"] for thing in items(9, 12)]
        assert problems == []
