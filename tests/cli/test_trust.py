"""The checks at the end of `apply`, a user's own checks, and a held look-alike, through the command."""

from pathlib import Path

import pytest
from lxml.html import tostring

from induction.page.model import Page
from induction.store.workspace import Site
from induction.wrapper.checks import Check
from tests.learn.records.layouts import CARD, items, listing
from tests.maintain.stall import NEW, OLD, goods, renamed, stall_page, stall_wrapper


def save(pages, folder="corpora/stall"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for page in pages:
        Path(folder, page.source).write_bytes(page.body)


@pytest.fixture
def stall(workspace):
    Site("stall").store.save(stall_wrapper(taught=False))
    save(map(stall_page, OLD))


def settings(text):
    Path("corpora/stall/site.yaml").write_text(text, "utf-8")


@pytest.mark.parametrize("output", ["rows.jsonl", "rows/"])
def test_a_column_that_collapses_is_named(stall, run, output):
    save((stall_page(n, offer="") for n in NEW), "later")
    for _ in range(2):
        said = run("apply", "stall", "later", "-j1", "-o", output, status=3).stderr
        assert "stall: price has a value on 0 of 24 pages" in said
        assert "maker" not in said


def test_a_column_that_is_only_emptier_or_a_run_of_one_page_is_no_alarm(stall, run):
    save((stall_page(n, offer="" if n % 2 else None) for n in NEW), "later")
    assert len(run("apply", "stall", "later", "-j1").rows) == len(NEW)
    assert run("apply", "stall", "later/41.html").rows[0]["status"] == "partial"


def test_a_run_that_fits_no_template_needs_a_person(stall, run):
    assert "pages fit a template" in run("apply", "stall", "corpora/news", "-j1", status=3).stderr


def test_a_value_that_fails_a_check_in_site_yaml_is_null_with_the_reason(stall, run):
    settings("Checks:\r\n  price: {Min: 50}\r\n  text:\r\n    min-length: 9000\r\n  maker:\r\n")
    for row in run("apply", "stall", "-j1", status=3).rows:
        price = goods(int(Path(row["source"]).stem))["price"]
        assert row["fields"]["price"] == (price if float(price[1:]) >= 50 else None)
        assert (f'price: refused "{price}": it is below the `min` of 50' in row["problems"]) == (
            price < "£50"
        )
        assert (row["text"], row["status"]) == (None, "partial")


def test_a_schema_has_checks_too(stall, run):
    Path("s.yaml").write_text("price: {type: price, max: 50}\nmaker: {pattern: '[A-L].*'}\n", "utf-8")
    run("induce", "stall", "--schema", "s.yaml")
    for row in run("apply", "stall", "-j1").rows:
        own = goods(int(Path(row["source"]).stem))
        assert (row["fields"]["price"] is None) == (float(own["price"][1:]) > 50)
        assert row["fields"]["maker"] == (own["maker"] if own["maker"] < "M" else None)


def test_a_least_fill_is_checked_by_apply_and_at_night(stall, run):
    settings("checks: {price: {min_fill: 0.95}}")
    run("apply", "stall", "-j1")
    save(stall_page(n, offer="") for n in OLD[:2])
    for command in (("apply", "stall", "-j1"), ("nightly",)):
        assert "22 of 24 pages, under its `min_fill` of 95%" in run(*command, status=3).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("checks: {prize: {min: 1}}", "'prize', which is no column"),
        ("checks: {price: {min: cheap}}", "must be numbers"),
        ("checks: {price: {min: 5, max: 1}}", "is above"),
        ("checks: {price: {pattern: '('}}", "no regular expression"),
        ("checks: {price: {least: 1}}", "unknown field `least`"),
    ],
)
def test_a_mistaken_check_is_named(stall, run, text, cause):
    settings(text)
    said = run("apply", "stall", status=1).stderr
    assert "site.yaml" in said
    assert cause in said


@pytest.mark.parametrize(
    ("check", "passes", "fails"),
    [
        (Check(allowed=("New", "Used")), "USED", "Broken"),
        (Check(min="2020-01-01"), "3 May 2020", "2019-12-31T23:00:00"),
        (Check(max="1000"), "£999.50", "1,200"),
        (Check(min="-5", max="5"), "-4.5", "none"),
    ],
)
def test_kinds_of_check(check, passes, fails):
    check.verify(passes)
    with pytest.raises(ValueError, match=r"."):
        check.verify(fails)


def test_a_look_alike_waits_as_a_candidate_until_a_person_promotes_it(stall, run):
    for page in Path("corpora/stall").iterdir():
        page.unlink()
    save(stall_page(n, rows=renamed(n, "Maker", "From the bench of")) for n in NEW)
    assert "not proven to be: maker" in run("nightly", status=3).stderr
    assert {row["fields"]["maker"] for row in run("apply", "stall", "-j1").rows} == {None}
    run("nightly")
    run("wrappers", "promote", "stall")
    assert [row["fields"]["maker"] for row in run("apply", "stall", "-j1").rows] == [
        goods(n)["maker"] for n in NEW
    ]


def card_page(seed, priced):
    cards = [CARD if place in priced else CARD.replace("{price}", "") for place in range(9)]
    body = "".join(card.format(**thing) for card, thing in zip(cards, items(seed, 9), strict=True))
    return Page(tostring(listing("", [], body).root), f"{seed}.html")


@pytest.mark.parametrize(("priced", "status"), [({0, 1, 2, 3, 5, 6}, 0), (set(), 3)])
def test_a_members_fill_is_counted_by_the_record(workspace, run, priced, status):
    save((card_page(seed, {0, 1, 2, 3, 5, 6}) for seed in range(24)), "corpora/cards")
    run("induce", "cards")
    save((card_page(seed, priced) for seed in range(24, 48)), "later")
    said = run("apply", "cards", "later", "-j1", status=status).stderr
    assert ("records.price has a value on 0 of 216 records" in said) == bool(status)
