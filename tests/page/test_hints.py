import pytest

from induction.page.hints import Role, describe, roles
from induction.page.parse import parse_html


def innermost(markup):
    return list(parse_html(f"<body>{markup}Text").body.iter())[-1]


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        ('<div class="relatedLinks_box">', {Role.PROMO}),
        ('<div id="comments">', {Role.COMMENTS}),
        ('<div role="navigation">', {Role.CHROME}),
        ('<div class="commentary">', set()),
        ('<div class="post tag-social">', {Role.CONTENT}),
        ('<div class="page--withSidebar no-ads js-reply">', set()),
        ("<aside>", {Role.CHROME}),
        ('<aside class="footnote">', set()),
        ('<h2 id="related-work">', set()),
        ('<section id="top"><section id="comments">', set()),
        ('<main><section id="comments">', {Role.COMMENTS}),
    ],
)
def test_roles(markup, wanted):
    assert roles(innermost(markup)) == describe(innermost(markup))[1] == wanted
