import socket
from itertools import pairwise

import pytest

from induction.content import browser, vips
from induction.content.browser import chromium, find_chromium
from induction.errors import InductionError
from induction.page.model import UnreadablePageError
from induction.page.parse import parse, parse_html
from tests.content.pages import article, lines, paragraphs, prose
from tests.sites import forum

STORY, OTHER = prose("the wall"), prose("the ferry", 5)
TWO_BOXES = f'<div id="row"><div id="a">{paragraphs(OTHER)}</div><div id="b">{paragraphs(STORY)}</div></div>'


@pytest.fixture
def listener():
    """A port of our own, to see whether anything connects to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(0.2)
        yield server


def assert_never_called(server):
    with pytest.raises(TimeoutError):
        server.accept()


@pytest.mark.parametrize(
    "css",
    [
        "#row {display: flex} #a {order: 2; flex: 0 0 200px; margin-left: 40px}",
        "#row {display: grid; grid-template-columns: 1fr 200px; gap: 40px} #a {grid-area: 1 / 2}",
        "#a {float: right; width: 200px} #b {margin-right: 240px}",
    ],
)
def test_the_wide_column_wins_wherever_the_markup_has_it(css):
    found = vips.segment(parse_html(f"<style>{css}</style>{TWO_BOXES}"))
    assert found.root.separator.direction == "vertical"
    assert [[block.text for block in leaf] for leaf in found.leaf_blocks()] == [STORY, OTHER]
    assert lines(found.content) == STORY


@pytest.mark.parametrize(
    "rule",
    [
        "display: none",
        "visibility: hidden",
        "position: absolute; left: -9999px",
        "height: 1px; overflow: hidden",
        "font-size: 8px",
    ],
)
def test_what_a_style_sheet_hides_or_shrinks_is_not_the_content(rule):
    document = parse_html(f'<link rel="stylesheet" href="a.css">{TWO_BOXES}')
    assert lines(vips.extract(document, lambda page, link: f"#a {{{rule}}}".encode())) == STORY


def test_a_page_that_hides_until_a_script_runs():
    assert (
        lines(vips.extract(article(paragraphs(STORY), head="<style>body {display: none}</style>"))) == STORY
    )


def test_a_change_of_background_is_a_heavier_separator_than_a_gap():
    box = f"<div>{paragraphs(STORY[:2])}</div>"
    root = vips.segment(parse_html(f'{box}{box}<div style="background: tan">{paragraphs(OTHER)}</div>')).root
    assert [len(child.indexes) for child in root.children] == [4, 5]


def test_coherence_never_falls_down_the_tree_and_sets_its_depth():
    document = parse(forum.thread(3, posts=4).page)
    stack = [vips.segment(document).root]
    while stack:
        block = stack.pop()
        assert all(1 <= block.coherence <= child.coherence <= 10 for child in block.children)
        stack += block.children
    counts = [len(vips.segment(document, permitted_coherence=c).leaf_blocks()) for c in (1, 8, 10)]
    assert all(a < b for a, b in pairwise(counts))


def test_a_thread_gives_every_post():
    sample = forum.thread(3, posts=6)
    text = " ".join(vips.extract(parse(sample.page)).text.split())
    assert all(" ".join(post["text"].split()) in text for post in sample.records)


def test_no_script_runs_and_nothing_is_fetched(listener, tmp_path):
    here = f"http://127.0.0.1:{listener.getsockname()[1]}"
    (tmp_path / "hide.css").write_text("p:last-child {display: none}")
    hide = "document.querySelector('p').remove()"
    head = (
        f'<meta http-equiv="refresh" content="0; {here}/go"><link rel="preconnect" href="{here}">'
        f'<link rel="stylesheet" href="{here}/a.css"><style>@import "{here}/b.css";'
        f'@import "{(tmp_path / "hide.css").as_uri()}"; body {{background: url({here}/a.png)}}</style>'
    )
    after = f'<iframe src="{here}/"></iframe><svg onload="{hide}"><image href="{here}/b.png"/></svg>'
    after += f"<script>{hide}</script>"
    assert lines(vips.extract(article(paragraphs(STORY), after, head))) == STORY
    assert_never_called(listener)


def test_the_browser_itself_reaches_no_address(listener):
    with chromium() as browser, pytest.raises(Exception, match="ERR_NAME_NOT_RESOLVED"):
        browser.new_page().goto(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    assert_never_called(listener)


def test_a_page_past_the_time_limit_fails_alone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(browser, "MAX_LAYOUT_SECONDS", 0.001)
        with pytest.raises(UnreadablePageError, match="Timeout"):
            vips.extract(article(paragraphs(STORY * 200)))
    assert lines(vips.extract(article(paragraphs(STORY)))) == STORY


def test_without_a_browser_the_message_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.delenv("INDUCTION_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InductionError, match="apt-get install chromium"):
        find_chromium()
    monkeypatch.setenv("INDUCTION_BROWSER", "absent")
    with pytest.raises(InductionError, match="INDUCTION_BROWSER names no program"):
        find_chromium()
