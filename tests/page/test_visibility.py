import pytest

from induction.page.blocks import join_blocks, shown_text, text_blocks
from induction.page.metadata import headline
from induction.page.parse import parse_html

STORY = [
    f"The ferry left pier {n} at dawn, and the harbour master wrote down every crate that it took."
    for n in range(6)
]
PARAGRAPHS = "".join(f"<p>{line}</p>" for line in STORY)
ANSWER = "Wash it by hand in warm water, and dry it flat in the shade."


def lines(html):
    return join_blocks(text_blocks(parse_html(html).body)).split("\n")


def with_class(*names):
    return [f'class="{name}"' for name in names]


@pytest.mark.parametrize(
    "attributes",
    [
        "hidden",
        'style="color:red; DISPLAY : none !important"',
        'style="visibility:hidden"',
        'style="position:absolute;left:-9999px"',
        'role="tooltip"',
        'style="font-size:0"',
        'style="height:0; overflow:hidden"',
        "popover",
        *with_class("Price_hidden__3kd9", "styles_srOnly__x8Yz", "no-display", "w3-hide", "price__hidden"),
        *with_class("is-invisible", "!hidden", "lg:sr-only", "uk-hidden@m", "medium-up--hide"),
        *with_class("hidden", "old d-none", "is-hidden", "u-hide", "price--hidden", "displayNone"),
        *with_class(
            "sr-only", "u-srOnly", "visually-hidden", "screen-reader-text", "x-offscreen", "a11y-text"
        ),
        *with_class("md:hidden", "block lg:hidden", "d-block d-md-none", "visible-xs", "hidden-md hidden-lg"),
        *with_class("mobile-only", "hide-on-desktop", "show-for-small-only", "hidden-sm-up", "print-only"),
        *with_class("hidden group-hover:block", "d-none d-print-block"),
    ],
)
def test_what_is_hidden_is_no_part_of_a_line(attributes):
    html = f"<p>Now <span {attributes}>$39</span>$19</p>"
    assert lines(html) == ["Now $19"]
    assert shown_text(parse_html(html).body[0]) == "Now $19"


@pytest.mark.parametrize(
    "attributes",
    [
        'aria-hidden="true"',
        'hidden="until-found"',
        'class="wow fadeInUp" style="visibility:hidden"',
        *with_class("o-hidden", "not-sr-only", "sr-only md:not-sr-only", "no-hide", "small--hide"),
        *with_class("hidden md:line-clamp-2", "hidden min-[600px]:block", "d-none d-xl-inline"),
        'style="overflow:hidden; backface-visibility:hidden"',
        *with_class("flow_hidden", "over-hidden"),
        *with_class("overflow-hidden", "field--label-hidden", "hidden-xs", "hide-on-mobile", "desktop-only"),
        *with_class(
            "hidden md:block", "d-none d-lg-flex", "md:hidden lg:inline", "max-md:hidden", "hidden xl:block"
        ),
        *with_class(
            "show-for-medium", "hidden-print", "no-js-hidden", "mobile", "display-text", "hide-title"
        ),
    ],
)
def test_what_a_desktop_shows_stays(attributes):
    assert lines(f"<p>Now <span {attributes}>only </span>$19</p>") == ["Now only $19"]


@pytest.mark.parametrize(
    "html",
    [
        '<body style="display:none"><h1>Ferry</h1>{}',
        '<div id="app" hidden><h1>Ferry</h1>{}</div><footer>Terms</footer>',
        '<h1>Ferry</h1><div id="js" style="visibility:hidden">{}</div>',
        '<h1>Ferry</h1><div class="hidden">{0}</div><script type="application/json">{0}</script>',
        '<h1>Ferry</h1><div hidden id="S:1">{}</div>',
        '<h1>Ferry</h1><div class="d-md-none">{0}</div><div class="d-none d-md-block">{0}</div>',
        '<h1>Ferry</h1><div class="story-mobile">{0}</div><div class="story-desktop">{0}</div>',
        '<h1>Ferry</h1><div id="narrow">{0}</div><div id="broad">{0}</div>',
        '<h1>Ferry</h1><div class="a" hidden>{0}</div><div class="b" hidden>{0}</div>',
        '<div style="display:none"><h1>Ferry</h1>{0}<p>By us</p></div><main><h1>Ferry</h1>{0}</main>',
    ],
)
def test_a_body_comes_once_whether_it_is_hidden_or_copied(html):
    assert [line for line in lines(html.format(PARAGRAPHS)) if line in STORY] == STORY


@pytest.mark.parametrize(
    "html",
    [
        '<div role="tabpanel" hidden>{}</div>',
        '<div class="accordion-body" style="display:none">{}</div>',
        '<button aria-expanded="false">Care</button><div hidden>{}</div>',
        '<ul><li><a href="#care">Care</a></ul><div><p>Size</p><p id="care" hidden>{}</p></div>',
        '<dl><dt>Care</dt><dd style="display:none">{}</dd></dl>',
        '<div class="tabs"><div>Size</div><div class="hidden">{}</div></div>',
        '<p><span style="display:none">{}</span><a href="#">Read on</a></p>',
        '<div><div class="sheet">Size</div><div class="sheet hide">{0} {0} {0}</div></div>',
        "<details><summary>Care</summary>{}</details>",
    ],
)
def test_what_a_reader_can_open_is_content(html):
    assert ANSWER in " ".join(lines(PARAGRAPHS + html.format(ANSWER)))


@pytest.mark.parametrize(
    "html",
    [
        "<p hidden>{}</p>",
        '<div style="display:none"><p>{}</p></div>',
        '<div class="tab-pane"><p hidden>{}</p></div>',
        '<button data-target="#x">Sign in</button><div id="x" class="modal" hidden>{}</div>',
        '<form><button>Send</button><div style="display:none">{}</div></form>',
        '<h2>More</h2><div style="display:none">{}</div>',
        "<dialog>{}</dialog>",
    ],
)
def test_a_hidden_sentence_among_shown_ones_is_not(html):
    assert ANSWER not in " ".join(lines(PARAGRAPHS + html.format(ANSWER)))


@pytest.mark.parametrize(
    "html",
    [
        '<dl class="faq"><dt>Ship?</dt><dd style="display:none">Yes.</dd></dl>',
        '<div class="accordion"><div class="item"><b>Ship?</b><div hidden>Yes.</div></div></div>',
        '<button>Ship?</button><div x-show="open" style="display:none">Yes.</div>',
        '<ul><li data-tab="b">Ship?</ul><div id="b" hidden>Yes.</div>',
    ],
)
def test_a_short_answer_in_a_fold_is_content(html):
    assert lines(html) == ["Ship?", "Yes."]


def test_all_the_paragraphs_behind_a_button_are_content():
    rest = PARAGRAPHS.replace("<p>", '<p class="hidden">')
    assert lines(f"<div><p>{ANSWER * 4}</p>{rest}<button>More</button></div>")[1:-1] == STORY


def test_a_hidden_price_beside_a_button_stays_hidden():
    assert lines('<button aria-expanded="false">Notify</button><span hidden>$0.00</span>') == ["Notify"]
    assert lines("<div><s hidden>$39</s><button>Buy</button></div>") == ["Buy"]


def test_a_hidden_heading_is_no_headline():
    assert headline(parse_html("<div class='modal' hidden><h1>Sign in</h1></div><h1>Ferry</h1>")) == "Ferry"
