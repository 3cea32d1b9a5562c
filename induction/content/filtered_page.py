"""Writing what the filters leave as a whole page that looks like the original less the boilerplate.

Unless the user keeps scripts, nh3 takes all active content out of the body.
"""

import re
from collections.abc import Container
from functools import cache
from html import escape

import nh3
from lxml import etree

from induction.content.copying import copy_tree, doctype, remove
from induction.content.filter_settings import Filters, Frames, Images
from induction.content.filters import Filtered
from induction.content.separators import is_column
from induction.content.styles import Styles, is_style
from induction.page.images import image_address
from induction.page.metadata import meta_content, window_title
from induction.page.model import Document, Element

_MEANINGFUL_ATTRIBUTES = frozenset(
    "action alt checked cite colspan controls datetime dir for headers href id lang method name open "
    "reversed role rowspan scope selected src start title type value viewbox d".split()
)
_ARIA = re.compile(r"aria-[a-z]+")
_ADDRESS_ATTRIBUTES = ("href", "src", "poster", "background", "action")
_SRCSET_ADDRESS = re.compile(r"(?:^|(?<=,))\s*([^\s,]\S*?)(?=,?(?:\s|$))")
_WEB_ADDRESS = re.compile(r"https?:|[^:]*(?:[/?#]|$)", re.IGNORECASE)
# In place of the page's own styles: one column that fits any screen.
_PLAIN_HEAD = (
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<style>body{max-width:42em;margin:auto;padding:0 1em;font:1.1em/1.5 system-ui,sans-serif;"
    "overflow-wrap:anywhere}img,video{max-width:100%;height:auto}svg{max-width:100%;max-height:1em}"
    "pre,table{display:block;overflow-x:auto;overflow-wrap:normal}</style>"
)

_POLICY = "script-src 'none'; object-src 'none'; base-uri 'none'"
"""A second line of defence, for a page's Content-Security-Policy."""

_INERT_TAGS = nh3.ALLOWED_TAGS | set(
    # What nh3 leaves out and a page's layout needs; forms; media; and the shapes of SVG and MathML.
    "address big font label legend main menu picture section tfoot "
    "button fieldset form input optgroup option select textarea audio iframe source track video "
    "svg g path circle ellipse line polygon polyline rect text tspan "
    "math mfrac mi mn mo mover mroot mrow msqrt msub msubsup msup mtable mtd mtext mtr munder".split()
)
_DROPPED_WITH_CONTENT = set(
    "script style noscript template title object applet noembed noframes annotation".split()
)
_INERT_ATTRIBUTES = set(
    "abbr align alt background bgcolor border cellpadding cellspacing checked cite class clear color cols "
    "colspan controls datetime dir disabled face for headers height hidden href hspace id label lang link "
    "media method name nowrap open placeholder poster reversed role rows rowspan scope selected size sizes "
    "span src srcset start style summary text title type valign value vlink vspace width action "
    "viewBox d fill stroke stroke-width transform points cx cy r rx ry x y x1 x2 y1 y2".split()
)
_IGNORED_IN_SCHEMES = re.compile(r"[\x00-\x20]+")


def filtered_page(document: Document, filtered: Filtered, filters: Filters, styles: Styles) -> str:
    copies = copy_tree(document)
    root, body = copies[document.root], copies[document.body]
    _delete(filtered, copies, root, keep_columns=not filters.styles.remove)
    remove(root, list(root.iter("style", "link", "base", "meta", "title")))
    if filters.scripts.show_noscript:
        etree.strip_tags(body, "noscript")
    _relocate_addresses(root, styles)
    if filters.images.remove:
        _remove_images(body, filters.images)
    if filters.frames.remove:
        _remove_frames(body, filters.frames)
    if filters.attributes.remove or filters.styles.remove:
        _remove_attributes(root, filters)
    head = _PLAIN_HEAD if filters.styles.remove else _style_head(document, styles)
    attributes = _attribute_list(root, {"lang", "dir", "class", "id"})
    if filters.scripts.remove:
        return _whole_page(document, head, _inert_body(body), attributes)
    scripts = "".join(map(_html, root.iterfind("head/script")))
    return _whole_page(document, head + scripts, _html(body), attributes, inert=False)


def plain_page(document: Document, title: str | None, content: str) -> str:
    """A whole page around content that is already inert HTML."""
    heading = f"<h1>{escape(title)}</h1>" if title else ""
    attributes = _attribute_list(document.root, {"lang", "dir"})
    return _whole_page(document, _PLAIN_HEAD, f"<body>{heading}{content}</body>", attributes)


def _whole_page(document: Document, head: str, body: str, attributes: str, *, inert: bool = True) -> str:
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">' if inert else ""
    title = f"<title>{escape(window_title(document) or '')}</title>"
    head = f'<head><meta charset="utf-8">{policy}{title}{head}</head>'
    return f"{doctype(document)}\n<html{attributes}>{head}\n{body}</html>\n"


def _html(element: Element) -> str:
    return etree.tostring(element, method="html", encoding="unicode", with_tail=False)


def _delete(filtered: Filtered, copies: dict[Element, Element], root: Element, *, keep_columns: bool) -> None:
    """A cell or a leading column is emptied, not deleted, or what follows would slide into its place."""
    columns = set()
    for outer in filtered.core.lineage():
        for node in outer.children:
            if keep_columns and node.end <= filtered.core.start and is_column(node):
                columns.add(node.element)
    deleted: list[Element] = []
    for element in filtered.removed:
        if element.tag in ("td", "th") or element in columns:
            copies[element].text = None
            deleted.extend(copies[element])
        else:
            deleted.append(copies[element])
    remove(root, deleted)


def _relocate_addresses(root: Element, styles: Styles) -> None:
    for element in root.iter():
        if element.tag == "img" and (picture := image_address(element)):
            element.set("src", picture)
        for name in _ADDRESS_ATTRIBUTES:
            if (address := element.get(name)) and not address.startswith("#"):
                element.set(name, styles.relocate(address))
        if (srcset := element.get("srcset")) and "data:" not in srcset:
            element.set("srcset", _SRCSET_ADDRESS.sub(lambda match: styles.relocate(match[1]), srcset))
        if "url(" in (style := element.get("style", "")):
            element.set("style", styles.inline(style))


def _remove_images(body: Element, images: Images) -> None:
    unwanted = [image for image in body.iter("img", "svg", "video") if not _is_spared(image, images)]
    for image in unwanted:
        if images.keep_alt and (description := image.get("alt", "").strip()):
            image.tail = f" [{description}] {image.tail or ''}"
    remove(body, unwanted)


def _is_spared(image: Element, images: Images) -> bool:
    width = re.match(r"\d{1,6}", image.get("width", ""))
    return bool(images.keep_from_width and width and int(width[0]) >= images.keep_from_width)


def _remove_frames(body: Element, frames: Frames) -> None:
    found = list(body.iter("iframe", "frame", "embed"))
    for frame in found:
        if frames.as_links and (address := frame.get("src")):
            link = frame.makeelement("a", href=address)
            link.text = frame.get("title") or address
            frame.addprevious(link)
    remove(body, found)


def _remove_attributes(root: Element, filters: Filters) -> None:
    spared = _MEANINGFUL_ATTRIBUTES | {name.lower() for name in filters.attributes.keep}
    keeps_inline = not filters.styles.remove or filters.styles.keep_inline
    for element in root.iter():
        if not keeps_inline:
            element.attrib.pop("style", None)
        if filters.attributes.remove:
            kept = {k: v for k, v in element.items() if k in spared or _ARIA.fullmatch(k)}
            element.attrib.clear()
            element.attrib.update(kept)


def _style_head(document: Document, styles: Styles) -> str:
    """Every style sheet in its order: copied in where the source has it, else still linked."""
    viewport = meta_content(document, "viewport")
    parts = [f'<meta name="viewport" content="{escape(viewport)}">'] if viewport else []
    for element in filter(is_style, document.root.iter("style", "link")):
        media = _attribute_list(element, {"media"})
        if (css := styles.css(element)) is not None:
            parts.append(f"<style{media}>{css}</style>")
        elif _WEB_ADDRESS.match(address := styles.relocate(element.get("href", ""))):
            parts.append(f'<link rel="stylesheet" href="{escape(address)}"{media}>')
    return "".join(parts)


def _inert_body(body: Element) -> str:
    """The `<body>` element as HTML, with no active content."""
    # nh3 reads fragments, which have no body, so the body's attributes go through it on an empty <div>.
    div = _cleaner().clean(f"<div{_attribute_list(body, _INERT_ATTRIBUTES)}></div>")
    start_tag = "<body" + div.removeprefix("<div").removesuffix("</div>")
    children = "".join(etree.tostring(child, method="html", encoding="unicode") for child in body)
    return start_tag + _cleaner().clean(escape(body.text or "") + children) + "</body>"


def _attribute_list(element: Element, names: Container[str]) -> str:
    """Those of the element's attributes that are in `names`, as they stand in a start tag."""
    return "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in names)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_INERT_TAGS,
        clean_content_tags=_DROPPED_WITH_CONTENT,
        attributes={"*": _INERT_ATTRIBUTES},
        generic_attribute_prefixes={"aria-", "data-"},
        set_tag_attribute_values={"iframe": {"sandbox": ""}},
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data"},
        attribute_filter=_data_only_in_images,
        link_rel=None,
    )


def _data_only_in_images(tag: str, attribute: str, value: str) -> str | None:
    """A `data:` address can hold a whole page with scripts, except where a browser wants a picture."""
    if tag != "img" and attribute in ("href", "src", "action"):
        address = _IGNORED_IN_SCHEMES.sub("", value)
        if address.lower().startswith("data:"):
            return None
    return value
