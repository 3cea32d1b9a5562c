"""The `filters` method: delete what the user does not want, and leave the rest of the tree as it is.

    <form id="page">                              stays, since the main text is in it
      <nav>...</nav>                              goes by `navigation`
      <p>The harbour board has agreed...</p>
      <div><div class="advert">...</div></div>    the inner goes by `adverts`, and then the outer by `empty`
    </form>

Each filter names the elements that it removes. None may remove one around the headline or the main text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from induction.content.filter_settings import Adverts, Empty, Filters, Forms, LinkLists
from induction.content.importance import Prominence, find_core
from induction.content.outline import Outline, OutlineNode, outline
from induction.page.blocks import Content, text_blocks
from induction.page.formulas import is_drawn_beside
from induction.page.hints import Role, describe
from induction.page.model import Document, Element
from induction.page.paths import classes_of
from induction.page.tags import BLOCK_TAGS, INVISIBLE_TAGS
from induction.page.visibility import hiding
from induction.page.xpath import select_elements

DEFAULT_FILTERS = Filters()

_ADVERT_HOSTS = (
    "2mdn.net adnxs.com adsrvr.org amazon-adsystem.com criteo.com doubleclick.net googleadservices.com "
    "googlesyndication.com outbrain.com taboola.com".split()
)
_HOST = re.compile(r"\s*(?:https?:)?//([^/:?#]+)", re.IGNORECASE)
_LIST_TAGS = frozenset("div ul ol dl menu table td section nav aside header footer center form".split())
_CONTAINER_TAGS = _LIST_TAGS - {"td"} | {"p", "li", "figure", "article", "fieldset", "blockquote"}
_CONTROL_TAGS = ("input", "button", "select", "textarea")
_SHOWN_TAGS = frozenset({"img", "svg", "video", "audio", "canvas", "iframe", "math", "hr", *_CONTROL_TAGS})
_SEARCH = re.compile(r"search|query|^[qs]$", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Filtered:
    """What the filters leave of a page."""

    core: OutlineNode
    """Where the main text is."""
    removed: set[Element]
    content: Content


def apply_filters(
    document: Document, filters: Filters = DEFAULT_FILTERS, noise: Sequence[str] = ()
) -> Filtered:
    """`noise` is the XPath of a site's noise set."""
    page = outline(document)
    core = find_core(page, Prominence(page))
    spared = {node.element for node in core.lineage()}
    headline = None
    if page.headline is not None:
        spared.update(node.element for node in page.holders[page.headline].lineage())
        headline = page.blocks[page.headline].slots[0]
    elements = list(_outside_code(document.body))
    removed = set(_named(elements, filters)) - _words_of_sentences(page)
    if filters.hidden.remove:
        removed.update(element for element in elements if hiding(element) and not is_drawn_beside(element))
    if filters.adverts.remove:
        removed.update(_adverts(elements, filters.adverts))
    if filters.link_lists.remove:
        removed.update(_link_lists(page, elements, filters.link_lists))
    if filters.forms.remove:
        removed.update(_forms(document.body, filters.forms, spared))
    if filters.noise.remove:
        removed.update(element for xpath in noise for element in select_elements(document.root, xpath))
    removed -= {*spared, document.root}
    if filters.empty.remove:
        removed.update(set(_empty(elements, removed, filters.empty)) - spared)
    left = text_blocks(document.body, removed, with_hidden=not filters.hidden.remove)
    blocks = [block for block in left if headline not in block.slots]
    return Filtered(core, removed, Content(blocks, [document.body], removed))


def extract(document: Document) -> Content:
    return apply_filters(document).content


def _outside_code(body: Element) -> Iterator[Element]:
    """In document order. The classes of highlighted code ("comment", "tag") say nothing of the page."""
    stack = [body]
    while stack:
        element = stack.pop()
        yield element
        if element.tag not in ("pre", "code") and element.tag not in INVISIBLE_TAGS:
            stack += reversed(element)


def _named(elements: list[Element], filters: Filters) -> Iterator[Element]:
    by_role = {
        Role.PROMO: filters.adverts,
        Role.CHROME: filters.navigation,
        Role.COMMENTS: filters.comments,
        Role.HIDDEN: filters.hidden,
    }
    unwanted = {role for role, setting in by_role.items() if setting.remove}
    for element in elements:
        if element.tag not in _CONTROL_TAGS and not unwanted.isdisjoint(describe(element)[1]):
            yield element


def _words_of_sentences(page: Outline) -> set[Element]:
    """Inline elements in prose. Whatever they are called, their sentence needs them."""
    found = set()
    for block, weight in zip(page.blocks, page.prose, strict=True):
        if not weight:
            continue
        for element, _ in block.slots:
            if element is not block.holder and element.tag not in BLOCK_TAGS:
                found.add(element)
    return found


def _adverts(elements: list[Element], adverts: Adverts) -> Iterator[Element]:
    names = {name.lstrip(".#").lower() for name in adverts.names}
    hosts = tuple(f".{host.lower()}" for host in (*_ADVERT_HOSTS, *adverts.hosts))
    for element in elements:
        host = _HOST.match(element.get("src") or element.get("href") or "")
        own_names = map(str.lower, [*classes_of(element), element.get("id", "")]) if names else ()
        if (host and f".{host[1].lower()}".endswith(hosts)) or not names.isdisjoint(own_names):
            yield element


def _link_lists(page: Outline, elements: list[Element], lists: LinkLists) -> Iterator[Element]:
    links: Counter[Element | None] = Counter()
    for element in reversed(elements):
        links[element.getparent()] += links[element] + (element.tag == "a")
    for node in page.nodes:
        if (
            node.tag in _LIST_TAGS
            and node.link_share > lists.link_ratio
            and links[node.element] >= lists.min_links
        ):
            yield node.element


def _forms(body: Element, forms: Forms, spared: set[Element]) -> set[Element]:
    found = set(body.iter("form", "label", *_CONTROL_TAGS))
    if forms.keep_search:
        for form in body.iter("form"):
            if form in found and form not in spared and any(map(_is_search_field, form.iter("input"))):
                found.difference_update(form.iter())
    return found


def _is_search_field(field: Element) -> bool:
    return any(_SEARCH.search(field.get(name, "")) for name in ("type", "name"))


def _empty(elements: list[Element], removed: set[Element], empty: Empty) -> Iterator[Element]:
    """Containers that have too little left in them once the other filters are done."""
    letters: dict[Element, int] = {}
    for element in reversed(elements):
        if element in removed or element.tag in INVISIBLE_TAGS - _SHOWN_TAGS:
            letters[element] = 0
        elif element.tag in _SHOWN_TAGS or element.tag in ("pre", "code"):
            letters[element] = empty.min_text
        else:
            texts = (element.text, *(child.tail for child in element))
            own = sum(len(text.strip()) for text in texts if text)
            letters[element] = own + sum(letters[child] for child in element)
            if element.tag in _CONTAINER_TAGS and letters[element] < empty.min_text:
                yield element
