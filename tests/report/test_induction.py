from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from lxml import html

from induction.content.browser import chromium
from induction.learn.induce import induce, induce_layout
from induction.page.model import Page
from induction.report.html import render
from induction.report.induction import InductionSummary, summarise, write_report
from induction.store.workspace import Site
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Spec, Teaching
from tests.maintain.stall import goods, stall_page
from tests.sites import bookshop, forum, news


def pages(samples):
    return [sample.page for sample in samples]


def shown(summary):
    return html.fromstring(render("induction.html", summary=summary))


def lines(template, kind):
    return [line.text for run in template.sample.runs if run.kind == kind for line in run.lines]


def with_fields(induction, *fields):
    [template] = induction.wrapper.templates
    templates = (msgspec.structs.replace(template, fields=fields),)
    return replace(induction, wrapper=msgspec.structs.replace(induction.wrapper, templates=templates))


@pytest.fixture(scope="module")
def paper():
    return induce("news", pages(news.pages()))


@pytest.fixture(scope="module")
def shop():
    return induce_layout("shop", pages(map(bookshop.book_page, range(1, 21))))


def test_the_page_is_rendered_from_the_summary_beside_it(paper, tmp_path):
    path = write_report(Site("news", tmp_path), paper)
    assert path == tmp_path / "reports/news/induction-v0000.html"
    summary = msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=InductionSummary)
    assert (summary.format, summary.statuses) == (2, {"ok": 32})
    assert [template.pages for template in summary.templates] == [30, 2]
    assert render("induction.html", summary=summary) == path.read_text("utf-8")


def test_the_sample_page_has_its_content_lit_and_its_noise_greyed(paper):
    summary = summarise(paper)
    article = summary.templates[0]
    answer = news.article(int(Path(article.sample.source).stem))
    assert all(line.removesuffix("…") in answer.text for line in lines(article, "content"))
    assert sum(article.sample.shares.values()) == pytest.approx(1, abs=0.001)
    page = shown(summary)
    assert answer.text[:50] in page.xpath("string(//div[@class='run content'])")
    assert "Tide times" in page.xpath("//div[@class='run noise']/p/text()")
    assert page.xpath("string(//div[@class='run value']/p[span='title']/text())") == answer.title


def test_the_tree_tells_template_from_content(paper):
    rows = {row.steps[-1]: row for row in summarise(paper).templates[0].tree}
    assert (rows["ul.menu"].role, rows["ul.menu"].entropy, rows["ul.menu"].link_density) == ("noise", 0, 1)
    assert (rows["div.story-body"].role, rows["div.story-body"].depth) == ("content", 4)
    assert rows["div.story-body"].entropy > 0.9


def test_queues_are_listed_heaviest_first_with_the_final_parts_marked(paper):
    template = summarise(paper).templates[0]
    weights = [queue.weight for queue in paper.analyses[template.name].queues]
    assert [queue.weight for queue in template.queues] == pytest.approx(weights[:6], abs=0.001)
    assert [part.steps[-1] for part in template.queues[0].parts if part.is_final] == ["div.story-body"]


def test_a_field_has_its_rule_fill_rate_values_and_line(shop):
    rule = Rule('//tr[td="Publisher:"]', after="Publisher:")
    summary = summarise(with_fields(shop, Field("publisher", (rule, Rule("//none")))))
    [column] = summary.templates[0].fields
    assert column.fill == 0.8
    assert len(set(column.values) & {bookshop.book(n).details["publisher"] for n in range(1, 21)}) == 3
    row = shown(summary).xpath("normalize-space(//table[@class='fields']//tr[2])")
    assert row.startswith("publisher 80% ")
    assert '//tr[td="Publisher:"] after “Publisher:” 1 other rule //none' in row
    named = [
        line.text
        for run in summary.templates[0].sample.runs
        for line in run.lines
        if "publisher" in line.names
    ]
    assert named[-1] in {bookshop.book(n).details["publisher"] for n in range(1, 21)}


def test_a_groups_members_are_measured_over_its_containers(shop):
    members = (
        Field("name", (Rule("h3/a/text()"),)),
        Field("cover", (Rule("img/@src"),)),
        Field("no", (Rule("q"),)),
    )
    group = Field("also", (Rule("//li[@class='product']"),), many=True, members=members)
    columns = summarise(with_fields(shop, group)).templates[0].fields
    assert [(c.name, c.fill) for c in columns] == [
        ("also", 1),
        ("also.name", 1),
        ("also.cover", 1),
        ("also.no", 0),
    ]
    assert columns[0].traits == ["group", "list"]


def test_pages_whose_rows_are_not_ok_are_named(shop):
    price = Field("price", (Rule('//tr[td="Price:"]/td[2]'),), required=True)
    summary = summarise(with_fields(shop, price))
    assert sorted(doubt.source for doubt in summary.templates[0].doubts) == [
        "0003.html",
        "0010.html",
        "0017.html",
    ]
    assert "price: missing, but required" in shown(summary).text_content()


def test_the_report_opens_with_the_table_and_the_pages_on_which_a_taught_field_is_missed():
    def offer(number):
        return f'<em id="deal">{goods(number)["price"]}</em>' if number > 3 else None

    site = [stall_page(number, offer=offer(number)) for number in range(10)]
    spec = Spec(rules=(Rule('//b[@class="price"]'),))
    summary = summarise(induce("stall", site, teaching=Teaching({"price": spec})))
    [template] = summary.templates
    assert {doubt.source: doubt.problems for doubt in template.doubts} == {
        f"{n}.html": [f'price: empty, though the page shows "{goods(n)["price"]}"'] for n in range(4, 10)
    }
    page = shown(summary)
    assert page.xpath("//th[@class='warn']")[0].text_content() == "price40%"
    text = page.text_content()
    assert text.index("6 sampled pages to check") < text.index("Site tree") and "all ok" not in text


def test_records_and_pages_that_fit_no_template_are_shown():
    threads = forum.pages()
    summary = summarise(induce("forum", pages(threads)))
    records = summary.templates[0].records
    assert (records.fewest, records.most) == (1, 7)
    assert {"author", "date", "text"} <= {column.name for column in records.columns}
    at = [column.name for column in records.table.columns].index("date")
    dates = {line[at] for line in records.table.rows}
    assert len(dates) == 4 and dates <= {post.get("date") for thread in threads for post in thread.records}
    assert summary.strays == ["index.html"]


def test_a_small_sample_is_called_untested(paper):
    small = induce("news", pages(news.pages()[:2]))
    assert "untested" in shown(summarise(small)).text_content()
    assert "untested" not in shown(summarise(paper)).text_content()


def test_a_huge_deep_page_gives_a_small_report():
    def page(number):
        menu = "".join(f"<li><a href='/{n}'>Section {n}</a>" for n in range(500))
        text = "".join(
            f"<p>Paragraph {n} of story {number} goes on, and on, for a good while.</p>" for n in range(900)
        )
        return Page(f"<ul>{menu}</ul>{'<div>' * 1100}{text}".encode(), f"{number}.html")

    report = render("induction.html", summary=summarise(induce_layout("big", [page(1), page(2)])))
    assert "Paragraph 899" in report
    assert report.count("Paragraph ") + report.count("Section ") < 80


def test_markup_in_pages_stays_text_and_nothing_loads(tmp_path):
    text = '"><img src=x.png><script>document.title="ran"</script>'
    escaped = text.replace("<", "&lt;")
    samples = [
        replace(
            sample, name=text + sample.name, html=sample.html.replace("<p>", f"<p>{escaped} {sample.name} ")
        )
        for sample in news.pages()[:4]
    ]
    induction = with_fields(
        induce_layout("news", pages(samples)), Field(text, (Rule("(//p)[1]", before="<b>"),))
    )
    path = write_report(Site("news", tmp_path), induction)
    assert not html.parse(path).xpath("//script | //@src | //link | //@href[not(starts-with(., '#'))]")
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 400, "height": 800})
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(path.as_uri())
        assert text in tab.inner_text(".run.content")
        assert requests == [path.as_uri()]
        assert tab.evaluate("document.documentElement.scrollWidth") == 400
