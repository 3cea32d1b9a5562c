import io
import json
import random
import tracemalloc

import pytest

from induction.errors import InductionError
from induction.sources import tables
from induction.sources.read import read_pages
from induction.sources.tables import array_items
from tests.archives import bodies, html, put, read, zipped

PAGES = [html(n) for n in range(3)]
ROWS = [{"url": f"https://a.example/{n}", "html": page.decode()} for n, page in enumerate(PAGES)]


@pytest.mark.parametrize("start", ["", "\ufeff", "\n "])
@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_an_array_as_people_save_it(tmp_path, start, indent):
    content = (start + json.dumps(ROWS, indent=indent, ensure_ascii=False)).replace("\n", "\r\n").encode()
    path = put(tmp_path / "pages.txt", content)
    pages, tally = read(path)
    assert (bodies(pages), tally.damage) == (PAGES, [])
    assert (pages[1].source, pages[1].url) == (f"{path}#2", "https://a.example/1")
    assert pages[1].offset == content.index(b"{", content.index(b"}"))


def random_value(rng, depth):
    text = "".join(rng.choices('"\\[]{},: aé\n', k=rng.randrange(6)))
    if depth == 0:
        return rng.choice([text, 1.5, None])
    children = [random_value(rng, rng.randrange(depth)) for _ in range(rng.randrange(4))]
    return rng.choice([children, {f"{text}{n}": child for n, child in enumerate(children)}])


def test_items_are_those_that_json_finds_wherever_the_pieces_are_cut(monkeypatch):
    rng = random.Random(7)
    for _ in range(400):
        monkeypatch.setattr(tables, "_ARRAY_PIECE_BYTES", rng.randrange(1, 20))
        values = [random_value(rng, rng.randrange(4)) for _ in range(rng.randrange(5))]
        content = json.dumps(values, indent=rng.choice([None, 1]), ensure_ascii=False).encode()
        items = list(array_items(io.BytesIO(content), 10**6))
        assert [json.loads(item.text) for item in items] == values
        assert all(content.startswith(item.text, item.offset) for item in items)


def test_a_cut_array_gives_its_whole_items_and_says_so(tmp_path):
    content = json.dumps(ROWS).encode()
    for length in range(2, len(content)):
        pages, tally = read(put(tmp_path / "a.json", content[:length]))
        assert bodies(pages) == PAGES[: content[:length].count(b"}")]
        assert tally.damage == [
            f"{tmp_path}/a.json: from item {len(pages) + 1} on: the JSON array is cut short"
        ]


def test_a_bad_item_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_LINE_BYTES", 200)
    content = (
        b'[{"url": NaN, "html": "<p>\\ud83d\\u0416"}, {"html": "\xff"}, {"html": "%s"}, 7, {"html": "<p>"}]'
    )
    pages, tally = read(put(tmp_path / "a.json", content % (b"x" * 500)))
    too_large = "the page is larger than the limit of 32 MB"
    assert [page.body or page.problem for page in pages] == ["<p>?Ж".encode(), too_large, b"<p>"]
    assert [place.split(": ")[1].partition(",")[0] for place in tally.damage] == ["item 2", "item 4"]


def test_arrays_that_a_scraper_appended_are_all_read(tmp_path):
    pages, tally = read(put(tmp_path / "a.json", f"{json.dumps(ROWS)}[]\n{json.dumps(ROWS)}".encode()))
    assert (bodies(pages), tally.damage) == (PAGES * 2, [])


def test_other_json_in_a_mirror_is_neither_pages_nor_damage(tmp_path):
    files = {"menu.json": b'[{"html": "<li>Tea"}, {oops}]', "pages.json": json.dumps(ROWS).encode()}
    pages, tally = read(put(tmp_path / "a.zip", zipped(files)))
    assert (bodies(pages), tally.damage, tally.skipped) == (PAGES, [], {"not HTML": 1})


def test_a_named_array_without_html_says_which_columns_it_has(tmp_path):
    with pytest.raises(InductionError, match="no 'html' column, only: url, body"):
        read(put(tmp_path / "a.json", b'[{"url": "a", "body": "b"}]'))


def test_the_array_is_never_held_whole(tmp_path):
    path = put(tmp_path / "a.json", json.dumps([{"html": "<p>" + "x" * 50_000}] * 400).encode())
    tracemalloc.start()
    count = sum(1 for _ in read_pages([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 400
    assert peak < 4 * 2**20
