"""Writing what the filters leave as a whole page that looks like the original less the boilerplate."""

import re
from html import escape

from lxml import etree

from induction.content.copying import copy_tree, doctype, remove
from induction.content.filter_settings import Filters, Frames, Images
from induction.content.filters import Filtered
from induction.content.inert import POLICY, attribute_list, inert_body
from induction.content.sketch import is_column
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
    attributes = attribute_list(root, {"lang", "dir", "class", "id"})
    if filters.scripts.remove:
        return _whole_page(document, head, inert_body(body), attributes)
    scripts = "".join(map(_html, root.iterfind("head/script")))
    return _whole_page(document, head + scripts, _html(body), attributes, inert=False)


def plain_page(document: Document, title: str | None, content: str) -> str:
    """A whole page around content that is already inert HTML."""
    body = f"<body>{f'<h1>{escape(title)}</h1>' if title else ''}{content}</body>"
    return _whole_page(document, _PLAIN_HEAD, body, attribute_list(document.root, {"lang", "dir"}))


def _whole_page(document: Document, head: str, body: str, attributes: str, *, inert: bool = True) -> str:
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">' if inert else ""
    title = f"<title>{escape(window_title(document) or '')}</title>"
    head = f'<head><meta charset="utf-8">{policy}{title}{head}</head>'
    return f"{doctype(document)}\n<html{attributes}>{head}\n{body}</html>\n"


def _html(element: Element) -> str:
    return etree.tostring(element, method="html", encoding="unicode", with_tail=False)


def _delete(filtered: Filtered, copies: dict[Element, Element], root: Element, *, keep_columns: bool) -> None:
    """A cell or a leading column is emptied, not deleted, or what follows would slide into its place."""
    leading = (n for outer in filtered.core.lineage() for n in outer.children if n.end <= filtered.core.start)
    columns = {node.element for node in leading if keep_columns and is_column(node)}
    emptied = {element for element in filtered.removed if element.tag in ("td", "th") or element in columns}
    for element in emptied:
        copies[element].text = None
    inside = [child for element in emptied for child in element]
    remove(root, [copies[element] for element in (*(filtered.removed - emptied), *inside)])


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
        media = attribute_list(element, {"media"})
        if (css := styles.css(element)) is not None:
            parts.append(f"<style{media}>{css}</style>")
        elif _WEB_ADDRESS.match(address := styles.relocate(element.get("href", ""))):
            parts.append(f'<link rel="stylesheet" href="{escape(address)}"{media}>')
    return "".join(parts)
