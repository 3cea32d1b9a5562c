"""An archived page as the browser gets it: lxml's own tree as data, with a harmless look for each node.

The browser builds the tree node by node and never parses the page's markup, so it cannot build another
tree than the one that rules run on. Only listed attributes are set, and every address is rewritten to
the corpus. The frame's sandbox and content policy would each stop a script or a request as well.
"""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct

from induction.content.styles import Styles, is_style
from induction.errors import InductionError
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import LINE_CHARS
from induction.learn.content.analysis import Analysis
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.learn.tree.vocabulary import Step
from induction.marking.pages import MarkablePage
from induction.page.images import image_address
from induction.page.model import Element, Page
from induction.page.paths import tag_of
from induction.sources.assets import Assets

# The largest real pages have some 50,000 nodes; with more than this a browser tab crawls.
MAX_NODES = 300_000

_UNSHOWN_TAGS = frozenset(
    "script noscript template meta base link title iframe frame frameset object embed applet param audio "
    "video source track noembed noframes portal fencedframe".split()
)
_SHOWN_ATTRIBUTE = re.compile(
    "class|id|lang|dir|role|hidden|open|media|alt|type|value|placeholder|checked|selected|start|width|height"
    "|v?align|bgcolor|color|face|size|border|cellpadding|cellspacing|colspan|rowspan|nowrap|clear|[hv]space"
    "|d|points|viewbox|transform|fill|stroke|c?[xy]|r|(?:data|aria)-[a-z0-9-]+"
)
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


class FrameNode(Struct, frozen=True, omit_defaults=True):
    """One node. Its place in the list is its number."""

    parent: int
    tag: str = ""
    """Empty for a text node."""
    text: str = ""
    attributes: dict[str, str] = {}
    look: str = ""
    """The tag that stands for it in the frame; empty if it is not shown there."""
    shown: dict[str, str] = {}
    """The attributes that it has in the frame."""
    css: str = ""
    noise: bool = False
    entropy: float | None = None
    """These two are given for the elements that hold a line of text."""
    json: str = ""
    """For a key of embedded JSON, its path. The key is in `tag`, and its first values are in `text`."""


def replica(page: MarkablePage, analysis: Analysis, assets: Assets) -> list[FrameNode]:
    if len(page.nodes) > MAX_NODES:
        raise InductionError(
            f"{page.name} has more than the limit of {MAX_NODES:,} nodes. Mark another page."
        )

    def read_sheet(source: Page, link: str) -> bytes | None:
        asset = assets.get(source, link)
        return asset.body if asset else None

    styles = Styles(page.document, read_sheet, _asset_address)
    evidence = _noise_and_entropy(page, analysis)
    copies = []
    for node in page.nodes:
        element = node.element
        parent = -1 if node.parent is None else page.number_of(Node(node.parent))
        if node.is_text:
            copies.append(FrameNode(parent, text=node.raw))
        else:
            css = (styles.css(element) or "") if is_style(element) else ""
            noise, entropy = evidence.get(element, (False, None))
            tag, attributes = tag_of(element), dict(element.attrib)
            copies.append(
                FrameNode(
                    parent, tag, "", attributes, _look(element), _shown(element, styles), css, noise, entropy
                )
            )
    for parent, key, rule, texts in page.json_nodes:
        copies.append(FrameNode(parent, key or '""', " · ".join(texts[:3])[:LINE_CHARS], json=rule.json))
    return copies


def doctype(page: Page) -> str:
    """The frame's, which decides whether old pages are laid out with the quirks that they count on."""
    return "<!doctype html>" if b"<!doctype" in page.body[:1024].lower() else ""


def _look(element: Element) -> str:
    tag = tag_of(element)
    if is_style(element):
        return "style"
    if tag in _UNSHOWN_TAGS:
        return ""
    if tag == "form":
        return "div"
    return tag if _PLAIN_TAG.fullmatch(tag) else "span"


def _shown(element: Element, styles: Styles) -> dict[str, str]:
    shown = {name: value for name, value in element.items() if _SHOWN_ATTRIBUTE.fullmatch(name)}
    style = element.get("style")
    if style:
        shown["style"] = styles.inline(style)
    if element.tag == "a" and "href" in element.attrib:
        shown["href"] = "#"
    link = image_address(element) if element.tag == "img" else None
    if link:
        shown["src"] = link if link.startswith("data:image/") else f"{_asset_address(link)}&placeholder"
    return shown


def _asset_address(link: str) -> str:
    """Relative to the frame, whose own address says which page asks."""
    return f"asset?link={quote(link.strip(), safe='')}"


def _noise_and_entropy(page: MarkablePage, analysis: Analysis) -> dict[Element, tuple[bool, float]]:
    """Whether each element that holds text is noise, and its entropy."""
    homes = [(page.document.body, analysis.tree.root)]
    for element, home in homes:
        homes += _children_homes(element, home, analysis.tree)
    return {
        element: (home in analysis.noise.nodes, round(analysis.entropy[home].content, 2))
        for element, home in homes
        if home.blocks
    }


def _children_homes(element: Element, home: SiteNode, tree: SiteTree) -> Iterator[tuple[Element, SiteNode]]:
    """Each child's place in the site tree. A page held back from the tree is matched by its steps."""
    places = {(place.step, place.position): place for place in home.children}
    positions: Counter[str] = Counter()
    for child in element:
        step = tree.vocabulary.step(child)
        positions[step.tag] += 1
        # The tree drops the classes that only some pages give an element.
        steps = [step, *(Step(step.tag, step.id, (name,)) for name in step.classes)]
        keys = ((own, position) for own in steps for position in (positions[step.tag], None))
        place = tree.node_of.get(child) or next((places[key] for key in keys if key in places), None)
        if place:
            yield child, place
