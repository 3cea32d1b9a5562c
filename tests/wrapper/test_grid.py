import random

import pytest

from induction.page.parse import parse_html
from induction.wrapper import grid


def texts(html):
    rows = grid.as_grid(parse_html(f"<table>{html}</table>").root.xpath("//tr"))
    return [[cell.text or "" for cell in row] for row in rows]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", [["a", "b", "c"], ["d", "", "c"]]),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d", [["a", "b"], ["a", "c"], ["a", "d"]]),
        ("<tbody><tr><td rowspan=9>a<td>b</tbody><tbody><tr><td>c<td>d", [["a", "b"], ["c", "d"]]),
        ("<tr><td rowspan=2 colspan=2>a<td>b<tr><td>c", [["a", "", "b"], ["a", "", "c"]]),
        ('<tr><td rowspan="x">a<td colspan="-2">b<tr><td>c<td>d', [["a", "b"], ["c", "d"]]),
    ],
)
def test_spans_are_read_as_browsers_do(html, expected):
    assert texts(html) == expected


@pytest.mark.parametrize("seed", range(20))
def test_cells_merged_at_random_give_the_grid_back(seed):
    rng = random.Random(seed)
    columns = [sorted(rng.choices("abc", k=6)) for _ in range(3)] + [list("uvwxyz")] * 2
    rng.shuffle(columns)
    rows = (
        "".join(f"<td rowspan={c.count(c[n])}>{c[n]}" for c in columns if c.index(c[n]) == n)
        for n in range(6)
    )
    assert texts("".join(f"<tr>{row}" for row in rows)) == list(map(list, zip(*columns, strict=True)))


def test_past_the_limit_rows_stay_as_they_are(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ADDED", 2)
    rows = texts("<tr><td rowspan=0>a<td>b" + "<tr><td>c" * 3)
    assert rows == [["a", "b"], ["a", "c"], ["a", "c"], ["c"]]
