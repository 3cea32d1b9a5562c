"""From pages to rows, where a page shows something other than its markup says."""

import json
from pathlib import Path

import pytest

from tests.archives import http, record
from tests.learn.small_site import article, prose

PAGES = range(10)


def save(htmls, folder="corpora/site", codec="utf-8"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, html in enumerate(htmls):
        Path(folder, f"{number}.html").write_bytes(html.encode(codec))


def teach(run, examples, schema=None):
    pages = [{"page": f"{number}.html", "fields": fields} for number, fields in enumerate(examples[:3])]
    Path("teach.json").write_text(json.dumps({"examples": pages, "schema": schema or {}}))
    run("induce", "site", "--examples", "teach.json")


def column(run, name, *sources, status=0):
    return [row["fields"][name] for row in run("apply", "site", *sources, status=status).rows]


def offer(number, markup):
    return article(number, after=f'<div class="buy">{markup}</div>')


PRICES = [f"${20 + 7 * number}.{50 + number}" for number in PAGES]


@pytest.mark.parametrize(
    "markup",
    [
        '<span class="price" hidden>{}</span>',
        '<span class="price"><b class="d-none">{}</b></span>',
        '<div style="display:none"><span class="price">{}</span></div>',
    ],
)
def test_a_price_that_a_later_page_hides_is_null(run, markup):
    save(offer(n, f'<span class="price">{PRICES[n]}</span>') for n in PAGES)
    teach(run, [{"price": price} for price in PRICES])
    save((offer(n, markup.format("$0.00") + "Sold out") for n in PAGES), "later")
    assert column(run, "price", "later", status=3) == [None] * 10


@pytest.mark.parametrize("hiding", ["hidden", 'class="sr-only"', 'style="display:none"'])
@pytest.mark.parametrize("schema", [None, {"code": {"xpath": "//span[@id='code']"}}])
def test_a_value_that_is_always_hidden_can_be_asked_for(run, hiding, schema):
    codes = [f"K-{1000 + 37 * number}" for number in PAGES]
    save(offer(n, f'<p {hiding}><span id="code">{codes[n]}</span></p>') for n in PAGES)
    teach(run, [] if schema else [{"code": code} for code in codes], schema)
    assert column(run, "code") == codes
    run("induce", "site")
    assert column(run, "code") == codes


def test_a_hidden_element_can_be_picked(run):
    save(offer(n, f'<b class="now">{PRICES[n]}</b><s class="was" hidden>${n + 70}.00</s>') for n in PAGES)
    examples = [{"page": "0.html", "fields": {"was": "$70.00"}, "at": {"was": "//s"}}]
    Path("teach.json").write_text(json.dumps({"examples": examples}))
    run("induce", "site", "--examples", "teach.json")
    assert column(run, "was") == [f"${number + 70}.00" for number in PAGES]


def test_a_group_that_is_always_hidden_can_be_taught(run):
    sizes = [[{"size": f"{n}{k}0 cm", "stock": f"{k + n} left"} for k in (1, 2, 3)] for n in PAGES]
    item = '<li><b class="size">{size}</b> <i class="stock">{stock}</i></li>'
    save(offer(n, f'<ul id="sizes" hidden>{"".join(item.format(**s) for s in sizes[n])}</ul>') for n in PAGES)
    teach(run, [{"sizes": own[:2]} for own in sizes])
    assert column(run, "sizes") == sizes


def test_a_field_written_into_the_wrapper_may_point_at_a_hidden_element(run):
    save(offer(n, f'<i id="code" hidden>K-{n}</i>') for n in PAGES)
    Path("wrappers/site").mkdir(parents=True)
    template = {"name": "page", "marks": [], "fields": [{"name": "code", "rules": [{"xpath": "//i"}]}]}
    wrapper = {"format": 2, "site": "site", "templates": [template], "provenance": {"origin": "taught"}}
    Path("wrappers/site/v0001.yaml").write_text(json.dumps(wrapper))
    run("wrappers", "rollback", "site", "--to", 1)
    assert column(run, "code") == [f"K-{number}" for number in PAGES]


@pytest.mark.parametrize("line", ['<span class="price">{}</span>', "<b>Price:</b> {} <br><b>Tax:</b> none"])
@pytest.mark.parametrize("in_sample", [True, False])
def test_raised_cents_belong_to_the_price(run, line, in_sample):
    raised = [offer(n, line.format(PRICES[n].replace(".", "<sup>") + "</sup>")) for n in PAGES]
    save(raised if in_sample else (offer(n, line.format(PRICES[n])) for n in PAGES))
    teach(run, [{"price": price} for price in PRICES], {"price": "price"})
    save(raised, "later")
    assert column(run, "price", "later") == [price[1:] for price in PRICES]


def test_a_taught_picture_is_the_real_one_on_lazy_and_eager_pages(run):
    forms = ['src="{}"', 'src="/blank.gif" data-lazy-src="{}"', 'srcset="{} 2x"']
    pictures = [f"https://a.example/{number}.jpg" for number in PAGES]
    save(offer(n, f'<img class="main" {forms[n % 3].format(pictures[n])}>') for n in PAGES)
    teach(run, [{"picture": picture} for picture in pictures])
    assert column(run, "picture") == pictures


@pytest.mark.parametrize("hiding", ['style="visibility:hidden"', "hidden"])
def test_a_body_that_waits_for_a_script_is_the_text(run, hiding):
    save(article(n).replace('class="body"', f'class="body" {hiding}') for n in PAGES)
    run("induce", "site")
    assert [row["text"] for row in run("apply", "site").rows] == ["\n".join(prose(n)) for n in PAGES]


@pytest.mark.parametrize("method", ["auto", "blocks", "density", "fft", "filters", "separators", "vips"])
def test_every_method_has_the_one_reading(run, method):
    first, *others = prose(0, 6)
    marked = f"{first} It is 10<sup>3</sup><span hidden> cheap</span><i class='sr-only'> spoken</i> long."
    body = "".join(f"<p>{line}</p>" for line in (marked, *others))
    save([f'<title>Ferry</title><h1>Ferry</h1><div class="body" style="display:none">{body}</div>'], "one")
    [row] = run("clean", "one", "--method", method, "--content", "markdown").rows
    assert row["text"].split("\n") == [f"{first} It is 10³ long.", *others]
    assert f"{first} It is 10³ long." in row["content"]


def greeting(number, charset, word):
    return f'<meta charset="{charset}">' + article(number).replace("Story", word)


@pytest.mark.parametrize(
    ("charset", "word"), [("latin1", "Fähre"), ("koi8-r", "Паром"), ("sjis", "フェリー")]
)
def test_utf8_under_another_name_is_refused_until_the_encoding_is_given(run, charset, word):
    save(greeting(n, charset, word) for n in PAGES)
    assert "--encoding utf-8" in run("induce", "site", status=1).stderr
    cleaned = run("clean", "corpora/site", status=3)
    assert "--encoding utf-8" in cleaned.stderr
    assert {(row["status"], row["title"], row["text"]) for row in cleaned.rows} == {("failed", None, None)}
    run("induce", "site", "--encoding", "utf-8")
    assert run("apply", "site").rows[0]["title"] == f"{word} number 0 of the year"


def test_one_later_page_under_another_name_needs_a_person(run):
    save(greeting(n, "utf-8", "Fähre") for n in PAGES)
    run("induce", "site")
    save([greeting(0, "latin1", "Fähre")])
    rows = run("apply", "site", status=3).rows
    assert [row["status"] for row in rows] == ["failed"] + ["ok"] * 9
    assert "--encoding utf-8" in rows[0]["problems"][0]
    assert "--encoding utf-8" in run("nightly", "site", status=3).stderr
    assert run("apply", "site", "--encoding", "utf-8").rows[0]["title"] == "Fähre number 0 of the year"


def test_a_page_that_is_not_the_utf8_it_declares_gives_no_garbled_value(run):
    def signed(number, name):
        return "<meta charset=utf-8>" + offer(number, f'<b class="maker">{name} {number}</b>')

    save(signed(n, "Miller") for n in PAGES)
    teach(run, [{"maker": f"Miller {n}"} for n in PAGES])
    save([signed(0, "Müller")], "later", codec="latin1")
    [row] = run("apply", "site", "later").rows
    assert (row["status"], row["fields"]["maker"]) == ("partial", None)
    assert "--encoding" in row["problems"][0]


def test_a_site_in_a_legacy_encoding_is_not_learned_as_utf8(run):
    save((greeting(n, "latin1", "Fähre") for n in PAGES), codec="latin1")
    assert "is not UTF-8" in run("induce", "site", "--encoding", "utf-8", status=1).stderr


def test_a_page_that_is_in_the_encoding_it_declares_is_read(run):
    save((greeting(n, "gbk", "渡轮今天恢复了") for n in PAGES), codec="gbk")
    run("induce", "site")
    assert run("apply", "site").rows[0]["title"] == "渡轮今天恢复了 number 0 of the year"


@pytest.mark.parametrize("address", ["https://ann:hush7@a.example/{}", "https://a.example/p?id={}&sig=hush7"])
def test_a_secret_in_an_address_is_written_nowhere(run, address):
    pages = (offer(n, f'<img src="/{n}.jpg" alt="x"><b class="price">{PRICES[n]}</b>') for n in PAGES)
    Path("corpora/site").mkdir()
    records = (record(http(html.encode()), address.format(n)) for n, html in enumerate(pages))
    Path("corpora/site/a.warc").write_bytes(b"".join(records))
    examples = [{"page": address.format(n), "fields": {"price": PRICES[n]}} for n in range(3)]
    Path("teach.json").write_text(json.dumps({"examples": examples, "discover": True}))
    said = [run("induce", "site", "--examples", "teach.json"), run("nightly", "site"), run("apply", "site")]
    said.append(run("apply", "site", "-o", "rows/"))
    assert len({row["url"] for row in said[2].rows}) == 10
    files = [p for folder in ("wrappers", "reports", "rows") for p in Path(folder).rglob("*") if p.is_file()]
    assert [path for path in files if b"hush7" in path.read_bytes()] == []
    assert "hush7" not in str(said)
