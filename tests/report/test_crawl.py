from lxml import html

from induction.crawl.state import Problem
from induction.crawl.summary import CrawlSummary
from induction.crawl.topic import Concept, Graph
from induction.report.crawl import save_crawl_report

MARKUP = "<script>x</script>"
GRAPH = Graph(
    (Concept("boat"), Concept(MARKUP, 1, 0.5, ("boat",), "deeper")),
    (Concept("toy"),),
    (Concept("regatta", 1, 0.5, ("boat",), "learned"),),
)


def report(folder, site, **fields):
    common = {"seeds": ["http://a.test/"], "strategy": "concept", "pages": 2, "new_pages": 2, "queued": 0}
    common |= {
        "seconds": 1,
        "stop": "it is done",
        "warnings": [],
        "problems": [],
        "patterns": [("a.test/*", 2)],
    }
    summary = CrawlSummary(site=site, **common | fields)
    return html.fromstring(save_crawl_report(folder / site / "crawl.html", summary).read_bytes())


def test_the_graph_is_drawn_and_page_text_stays_text(tmp_path):
    problems = [
        Problem("failed", "HTTP 404", 7, MARKUP),
        Problem("skipped", "link trap", 3, "http://a.test/x"),
    ]
    page = report(tmp_path, "a", graph=GRAPH, harvest=[(1, 1), (2, 0.5)], problems=problems)
    assert page.xpath('//svg[@class="graph"]/g/text/text()') == ["boat", MARKUP, "regatta", "toy"]
    assert len(page.xpath('//svg[@class="graph"]/path')) == 2
    errors = page.xpath('//div[h3="Errors by kind"]//td')
    assert [cell.text_content().strip() for cell in errors] == ["HTTP 404", "7", MARKUP]
    assert not page.xpath("//script")


def test_crawls_of_the_same_task_share_a_chart(tmp_path):
    curve = {"graph": GRAPH, "harvest": [(1, 1), (2, 0.5)]}
    report(tmp_path, "wide", strategy="breadth", **curve)
    report(tmp_path, "elsewhere", seeds=["http://b.test/"], **curve)
    report(tmp_path, "broken", **curve)
    (tmp_path / "broken" / "crawl.json").write_text("{")
    assert report(tmp_path, "a", **curve).xpath("//figcaption/span/text()") == ["concept", "breadth (wide)"]


def test_a_crawl_with_no_topic_has_no_graph(tmp_path):
    assert not report(tmp_path, "a").xpath("//svg")
