import pytest
from lxml import etree

from induction.content.filter_settings import load_filters
from induction.content.filtered_page import filtered_page
from induction.content.filters import apply_filters
from induction.content.styles import Styles, no_sheets
from induction.page.parse import parse_html
from tests.content.pages import HEADLINE, article, html, links, paragraphs, prose

STORY = paragraphs(prose("the wall"))


def written(document, *flags, preset=None, noise=()):
    filters = load_filters(preset, flags=flags)
    return filtered_page(
        document, apply_filters(document, filters, noise), filters, Styles(document, no_sheets)
    )


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("scripts", "<script>marker()</script>"),
        ("styles", "<style>.marker {color: red}</style>"),
        ("styles", '<p style="color: marker">Text</p>'),
        ("adverts", '<div class="ad-slot">marker</div>'),
        ("adverts", '<p><a href="https://ad.doubleclick.net/1">marker</a> for sale in the harbour</p>'),
        ("link-lists", f'<ul id="marker">{links()}</ul>'),
        ("empty", '<div id="marker"><div> </div></div>'),
        ("forms", '<form><input name="marker"></form>'),
        ("images", '<img src="marker.png">'),
        ("frames", '<iframe src="marker.html"></iframe>'),
        ("attributes", '<p class="marker">Text</p>'),
        ("navigation", "<nav>marker</nav>"),
        ("comments", '<div id="comments">marker</div>'),
        ("hidden", "<div hidden>marker</div>"),
    ],
)
def test_each_filter_can_be_switched(name, markup):
    document = article(STORY, markup)
    assert "marker" in written(document, f"{name}=off")
    assert "marker" not in written(document, f"{name}=on")


@pytest.mark.parametrize(
    ("markup", "flags", "tuning", "mark", "is_kept"),
    [
        ("<noscript><p>marker</p></noscript>", [], "scripts.show-noscript=on", "marker", True),
        ('<p style="color: red">Text</p>', ["styles=on"], "styles.keep-inline=on", "color: red", True),
        ('<p class="Werbung">marker</p>', [], "adverts.names=.werbung,reklama", "marker", False),
        ('<img src="//x.ads.example/marker">', [], "adverts.hosts=ads.example", "marker", False),
        (f"<ul>{links()}</ul>", [], "link-lists.link-ratio=1", "Another story", True),
        (f"<ul>{links()}</ul>", [], "link-lists.min-links=6", "Another story", True),
        ("<div>marker</div>", [], "empty.min-text=10", "marker", False),
        ('<form><input type="search"></form>', [], "forms.keep-search=on", "<input", True),
        ('<img src="a.png" alt="A wall">', ["images=on"], "images.keep-alt=off", "[A wall]", False),
        ('<img src="a.png" width="600">', ["images=on"], "images.keep-from-width=300", "a.png", True),
        (
            '<iframe src="a.html" title="Map"></iframe>',
            [],
            "frames.as-links=on",
            '<a href="a.html">Map</a>',
            True,
        ),
        ('<p class="marker">Text</p>', ["attributes=on"], "attributes.keep=class", "marker", True),
    ],
)
def test_each_filter_can_be_tuned(markup, flags, tuning, mark, is_kept):
    document = article(STORY, markup)
    assert (mark in written(document, *flags)) is not is_kept
    assert (mark in written(document, *flags, tuning)) is is_kept


@pytest.mark.parametrize(
    "markup",
    [
        '<p onclick="run()">Text</p>',
        '<p><a href=" JavaScript:run()">Text</a> and more text</p>',
        '<p><a href="data:text/html,run()">Text</a> and more text</p>',
        "<svg><script>run()</script></svg>",
        '<object data="run()"></object><embed src="run()">',
        '<iframe srcdoc="<script>run()</script>"></iframe>',
        '<form action="javascript:run()"><button formaction="javascript:run()">Go</button></form>',
        '<meta http-equiv="refresh" content="0; run()"><base href="javascript:run()">',
        '<link rel="stylesheet" href="javascript:run()">',
    ],
)
def test_no_active_content_is_left_even_with_forms_and_frames_kept(markup):
    assert "run()" not in written(article(STORY, markup), "forms=off", "frames=off")


def test_a_kept_frame_is_sandboxed():
    assert 'sandbox=""' in written(article(STORY, '<iframe src="a.html"></iframe>'), "frames=off")


def test_structure_style_and_mode_stay():
    main = f'<div class="a"><h1>{HEADLINE}</h1><div id="b" style="color: red">{STORY}</div></div>'
    source = html(main, '<style media="screen">.a > b {margin: 0}</style>')
    result = written(parse_html(source.replace("<body>", '<body class="wide" onload="run()">')))
    assert result.startswith("<!DOCTYPE html>\n")
    assert (
        f'<style media="screen">.a > b {{margin: 0}}</style></head>\n<body class="wide">{main}</body>'
        in result
    )


def test_a_removed_cell_keeps_its_place():
    document = parse_html(f'<table><tr><td width="200"><ul>{links()}</ul></td><td>{STORY}</td></tr></table>')
    assert '<td width="200"></td><td><p>' in written(document)


def test_no_filter_takes_the_main_text():
    document = parse_html(f'<form class="ad-frame"><input name="state">{STORY}</form>')
    result = written(document, noise=["//form", "/html"])
    assert STORY in result
    assert "<input" not in result


def test_a_name_takes_no_word_out_of_a_sentence():
    story = STORY.replace("the wall", '<a class="related tooltip" href="/wall">the wall</a>')
    assert story in written(article(story))


def test_the_noise_set_is_a_filter():
    document = article(STORY, '<p id="x">Printed on the quay.</p>')
    assert "Printed" not in written(document, noise=['//p[@id="x"]'])
    assert "Printed" in written(document, "noise=off", noise=['//p[@id="x"]'])


def test_the_presets():
    document = article(
        STORY + '<img src="a.png" alt="A wall" width="2000"><p lang="fr" aria-label="Hi">Salut</p>'
    )
    small, spoken = written(document, preset="small-screen"), written(document, preset="screen-reader")
    assert "width=device-width" in small
    assert '<img src="a.png" alt="A wall">' in small
    assert '[A wall] <p lang="fr" aria-label="Hi">' in spoken


def test_the_document_is_not_changed():
    document = article(STORY, "<script>run()</script>")
    before = etree.tostring(document.root)
    written(document, preset="screen-reader")
    assert etree.tostring(document.root) == before
