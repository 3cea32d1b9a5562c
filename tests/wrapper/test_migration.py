import json
import shutil
from pathlib import Path

from induction.learn.induce import induce
from induction.maintain.night import run_night
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.file import dump_wrapper, load_wrapper
from tests.learn.small_site import article, pages
from tests.sites import bookshop
from tests.sites.redesigns import Redesign

PROFILE = {"pages": 3, "fill": 1, "samples": ["$5.00", "$7.50"]}


def first_format(tmp_path, **template):
    data = {"format": 1, "site": "shop", "provenance": {"origin": "induced"}}
    path = Path(tmp_path, "v0001.yaml")
    path.write_text(json.dumps(data | {"templates": [{"name": "page", "marks": ["//h1"], **template}]}))
    return load_wrapper(path)


def field(name, xpath, **cut):
    return {"name": name, "rules": [{"xpath": xpath, **cut}], "profile": PROFILE}


def values(wrapper, html):
    return Extractor(wrapper)(Page(article(1, after=html).encode(), "page")).fields


def test_its_rules_still_find_hidden_values_but_glue_none(tmp_path):
    fields = [field("code", "//u"), field("size", "//i", after="Size:"), field("price", "//b")]
    html = '<u hidden>K-1</u><i><s class="sr-only">Size:</s> 4</i><b><s hidden>$9</s>$5</b>'
    assert values(first_format(tmp_path, fields=fields), html) == {"code": "K-1", "size": "4", "price": "$5"}


def test_its_paths_into_plain_json_still_give_their_values(tmp_path):
    wrapper = first_format(tmp_path, fields=[field("price", "//script", json="Thing.offer.price")])
    for kind in ("json", "ld+json"):
        script = f'<script type="application/{kind}">{{"offer": {{"price": "$6.00"}}}}</script>'
        assert values(wrapper, script) == {"price": "$6.00"}


def test_its_rules_still_find_headings_that_have_no_row(tmp_path):
    wrapper = first_format(tmp_path, fields=[field("unit", "//table/thead/th[2]")])
    assert values(wrapper, "<table><thead><th>Size<th>Metres</thead></table>") == {"unit": "Metres"}


def test_its_prices_take_the_currency_of_their_samples(tmp_path):
    wrapper = first_format(tmp_path, fields=[field("price", "//b") | {"format": {"type": "price"}}])
    assert [values(wrapper, f"<b>{shown}</b>")["price"] for shown in ("$6.25", "€6.25")] == ["6.25", None]


def test_its_addresses_lose_their_secrets(tmp_path):
    known = {"https://ann:hush@a.example/1": "https://ann:hush@a.example/1.jpg"}
    trace = {"look": {"pages": 3}, "known": known}
    baseline = {
        "pages": 3,
        "matched": [3, 3],
        "own_text": 9,
        "titles": 3,
        "address": "https ann hush a example",
    }
    baseline |= {"known": dict.fromkeys(known, "Lamp"), "fields": {"image": trace}}
    wrapper = first_format(tmp_path, baseline=baseline)
    assert "hush" not in dump_wrapper(wrapper)
    assert wrapper.templates[0].baseline.known == {"https://a.example/1": "Lamp"}


def test_the_next_induction_lets_only_the_rules_that_need_it_read_hidden_parts(tmp_path):
    previous = first_format(tmp_path, fields=[field("code", "//u"), field("price", "//b")])
    sample = pages(article(n, after=f"<u hidden>K-{n}</u><b>${n}.50</b>") for n in range(6))
    found = values(induce("shop", sample, previous=previous).wrapper, "<u hidden>K-9</u><b hidden>$0.00</b>")
    assert (found["code"], found["price"]) == ("K-9", None)


def test_it_is_checked_and_repaired_and_keeps_its_names():
    wrapper = load_wrapper(Path(__file__).with_name("format-1.yaml"))
    books = [bookshop.book_page(number, redesign=True) for number in range(17, 37)]
    pages = [book.page for book in books]
    assert run_night(wrapper, pages).verdict.verdict == "healthy"
    redesign = Redesign.of(pages, ["Paperback"])
    changed = [redesign.apply(page, ["classes"]) for page in pages]
    expected = [Extractor(wrapper)(page).fields for page in pages]
    repaired = Extractor(run_night(wrapper, changed).candidate)
    assert [repaired(page).fields for page in changed] == expected
    induced = Extractor(induce("bookshop", pages, previous=wrapper).wrapper)
    assert [induced(page).fields for page in pages] == expected


def test_a_folder_of_shards_knows_it_by_the_digest_that_the_first_release_gave_it(run):
    Path("wrappers/bookshop").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("format-1.yaml"), "wrappers/bookshop/v0001.yaml")
    run("wrappers", "rollback", "bookshop", "--to", 1)
    run("apply", "bookshop", "-o", "rows/")
    manifest = json.loads(Path("rows/_manifest.json").read_text())
    assert manifest["wrappers"] == {"bookshop": {"version": 1, "digest": "c6344bd1927d9629"}}


def test_every_kind_of_its_xpaths_still_finds_headings_that_have_no_row(tmp_path):
    head = "//table/thead/th"
    content = {"keep": ["//table"], "drop": ["thead/th[1]"]}
    records = [{"each": head, "fields": [field("heading", ".")]}]
    wrapper = first_format(tmp_path, marks=[head], content=content, records=records)
    page = Page(article(1, after="<table><thead><th>Size<th>Metres</thead></table>").encode(), "page")
    row = Extractor(wrapper)(page)
    assert (row.text, row.records) == ("Metres", [{"heading": "Size"}, {"heading": "Metres"}])
    assert Extractor(first_format(tmp_path, unless=[head]))(page).status == "unmatched"
