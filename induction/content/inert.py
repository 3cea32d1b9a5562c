"""Taking all active content out of a page's body, with nh3, while its structure and style stay."""

import re
from collections.abc import Container
from functools import cache
from html import escape

import nh3
from lxml import etree

from induction.page.model import Element

POLICY = "script-src 'none'; object-src 'none'; base-uri 'none'"
"""A second line of defence, for a page's Content-Security-Policy."""

_TAGS = nh3.ALLOWED_TAGS | set(
    # What nh3 leaves out and a page's layout needs; forms; media; and the shapes of SVG and MathML.
    "address big font label legend main menu picture section tfoot "
    "button fieldset form input optgroup option select textarea audio iframe source track video "
    "svg g path circle ellipse line polygon polyline rect text tspan "
    "math mfrac mi mn mo mover mroot mrow msqrt msub msubsup msup mtable mtd mtext mtr munder".split()
)
_DROPPED_WITH_CONTENT = set(
    "script style noscript template title object applet noembed noframes annotation".split()
)
_ATTRIBUTES = set(
    "abbr align alt background bgcolor border cellpadding cellspacing checked cite class clear color cols "
    "colspan controls datetime dir disabled face for headers height hidden href hspace id label lang link "
    "media method name nowrap open placeholder poster reversed role rows rowspan scope selected size sizes "
    "span src srcset start style summary text title type valign value vlink vspace width action "
    "viewBox d fill stroke stroke-width transform points cx cy r rx ry x y x1 x2 y1 y2".split()
)
_IGNORED_IN_SCHEMES = re.compile(r"[\x00-\x20]+")


def inert_body(body: Element) -> str:
    """The `<body>` element as HTML."""
    # nh3 reads fragments, which have no body, so the body's attributes go through it on an empty <div>.
    attributes = _cleaner().clean(f"<div{attribute_list(body, _ATTRIBUTES)}></div>")
    inside = escape(body.text or "") + "".join(
        etree.tostring(e, method="html", encoding="unicode") for e in body
    )
    return f"<body{attributes.removeprefix('<div').removesuffix('</div>')}{_cleaner().clean(inside)}</body>"


def attribute_list(element: Element, names: Container[str]) -> str:
    """Those of the element's attributes that are in `names`, as they stand in a start tag."""
    return "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in names)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes={"*": _ATTRIBUTES},
        generic_attribute_prefixes={"aria-", "data-"},
        set_tag_attribute_values={"iframe": {"sandbox": ""}},
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data"},
        attribute_filter=_data_only_in_images,
        link_rel=None,
    )


def _data_only_in_images(tag: str, attribute: str, value: str) -> str | None:
    """A `data:` address can hold a whole page with scripts, except where a browser wants a picture."""
    is_data = attribute in ("href", "src", "action") and _IGNORED_IN_SCHEMES.sub(
        "", value
    ).lower().startswith("data:")
    return None if is_data and tag != "img" else value
