"""`induction changes`."""

import csv
import json
import random

import pytest

from tests.archives import by_record, http, put, record, sample_records
from tests.sites import bookshop, forum


def row(number, status="ok", **fields):
    url = f"https://a.example/{number}"
    return {"site": "a", "source": f"{number}.html", "url": url, "status": status, "fields": fields}


@pytest.fixture
def compare(run, workspace):
    def compared(old, new, *options, status=0):
        for name, rows in (("old.jsonl", old), ("new.jsonl", new)):
            (workspace / name).write_text("".join(json.dumps(own) + "\n" for own in rows))
        return run("changes", "old.jsonl", "new.jsonl", *options, status=status)

    return compared


def brief(done):
    return [(own["change"], own["key"].rpartition("/")[2], own["fields"]) for own in done.rows]


@pytest.mark.parametrize("seed", range(5))
def test_the_changes_turn_the_old_rows_into_the_new(compare, seed):
    chance = random.Random(seed)
    values = [None, "1", "2", ["1"], {"size": "2"}]
    old, new = (
        {n: {name: chance.choice(values) for name in "ab"} for n in chance.sample(range(40), 30)}
        for _ in "12"
    )
    done = compare(*([row(number, **fields) for number, fields in own.items()] for own in (old, new)))
    for kind, key, fields in brief(done):
        before = old.pop(int(key), None)
        assert (before is None) == (kind == "added")
        before = before or dict.fromkeys("ab")
        assert all(before[name] == pair["old"] != pair["new"] for name, pair in fields.items())
        if kind != "removed":
            old[int(key)] = before | {name: pair["new"] for name, pair in fields.items()}
    assert old == new


def test_a_key_follows_a_product_to_its_new_address(compare):
    done = compare([row(1, sku="x"), row(2, sku=None)], [row(3, sku="x")], "--key", "sku")
    assert brief(done) == [("changed", "x", {"url": {"old": row(1)["url"], "new": row(3)["url"]}})]
    assert "1 rows with no key" in done.stderr
    assert (
        "no column 'code'. Choose among: sku"
        in compare([row(1, sku="x")], [], "--key", "code", status=1).stderr
    )


@pytest.mark.parametrize("status", ["failed", "unmatched"])
def test_a_page_that_could_not_be_read_is_neither_removed_nor_added(compare, status):
    assert compare([row(1, price="1"), row(2, status)], [row(1, status), row(2, price="2")]).rows == []


def test_a_value_that_was_withheld_comes_with_its_reason(compare):
    withheld = row(1, "partial", price=None) | {"problems": ["price: not found"]}
    done = compare([row(1, price="1")], [withheld])
    assert [(own["status"], own["problems"]) for own in done.rows] == [("partial", withheld["problems"])]


def test_a_column_that_one_output_lacks_changes_no_row(compare):
    done = compare([row(1, price="1")], [row(1, price="1", colour="red")])
    assert (done.rows, "only one output has them: colour" in done.stderr) == ([], True)


def test_of_several_captures_the_latest_counts(compare):
    captures = [row(1, price=day) | {"source": day, "captured": f"2026-05-0{day}"} for day in "21"]
    assert compare([row(1, price="2")], captures).rows == []


def test_pages_with_no_address_are_paired_by_their_place_in_the_folder(compare):
    old, new = ([row(n, price=n) | {"url": None, "source": f"{day}/{n}.html"} for n in "12"] for day in "ab")
    assert compare(old, new).rows == []


def test_page_text_stays_text_in_csv(compare, workspace):
    compare([row(1, name="a")], [row(1, name="=1+1")], "-o", "changes.csv")
    [line] = csv.DictReader((workspace / "changes.csv").read_text("utf-8-sig").splitlines())
    assert (line["change"], line["field"], line["old"], line["new"]) == ("changed", "name", "a", "'=1+1")


@pytest.mark.parametrize("suffix", ["jsonl.gz", "csv", "parquet"])
def test_each_format_gives_the_changed_value_and_the_page_that_is_gone(run, workspace, suffix):
    first, second = bookshop.book_page(1), bookshop.book_page(2)
    put(workspace / "1.warc.gz", by_record(sample_records([first, second])))
    dearer = record(http(first.html.replace(first.fields["price"], "£99.95").encode()), first.url)
    gone = record(http(b"", status=410), second.url, date="2025-01-01T00:00:00Z")
    put(workspace / "2.warc.gz", by_record([dearer, gone]))
    run("induce", "bookshop")
    run("apply", "bookshop", "1.warc.gz", "-o", f"old.{suffix}")
    run("apply", "bookshop", "1.warc.gz", "2.warc.gz", "-o", f"new.{suffix}")
    changed, removed = run("changes", f"old.{suffix}", f"new.{suffix}").rows
    assert changed["fields"] == {"price": {"old": first.fields["price"], "new": "£99.95"}}
    assert (removed["change"], removed["url"]) == ("removed", second.url)


def test_records_are_paired_by_page_and_position(run, workspace):
    run("induce", "forum")
    run("apply", "forum", "--rows", "records", "-o", "old.csv")
    thread = next(sample for sample in forum.pages() if sample.kind == "thread")
    path, words = workspace / "corpora/forum" / thread.name, thread.records[0]["text"][:20]
    path.write_text(thread.html.replace(words, f"Edited. {words}", 1))
    run("apply", "forum", "--rows", "records", "-o", "new.csv")
    [change] = run("changes", "old.csv", "new.csv").rows
    assert (change["key"], list(change["fields"])) == (f"{thread.url}#1", ["text"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("new.jsonl", b'{"source": "a"', "new.jsonl: cannot be read as jsonl"),
        ("new.jsonl", b'{"name": "a"}', "new.jsonl: cannot be read as jsonl: its rows have no `source`"),
        ("new.jsonl.gz", b"plain", "new.jsonl.gz: cannot be read"),
        ("new.csv", b"source;status\na,b;ok", "new.csv: cannot be read as csv: its header or its commas"),
        ("new.xml", b"<rows/>", "XML cannot be compared"),
        ("new/a.txt", b"", "holds no finished run"),
    ],
)
def test_what_is_no_output_is_refused_by_name(run, workspace, name, content, message):
    put(workspace / name, content)
    assert message in run("changes", *[name.partition("/")[0]] * 2, status=1).stderr
