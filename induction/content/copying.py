"""A copy of a page's tree that may be changed, which the document's own tree never is."""

import re
from copy import deepcopy

from lxml import etree

from induction.page.model import Document, Element

_SAFE_IDENTIFIER = re.compile(r"[\w /.:#+-]+")


def copy_tree(document: Document) -> dict[Element, Element]:
    """The copy of each element, by its original."""
    return dict(zip(document.root.iter(), deepcopy(document.root).iter(), strict=True))


def remove(root: Element, elements: list[Element]) -> None:
    """Delete these elements under `root` with all that is in them, and keep the text that follows them."""
    for element in elements:
        element.tag = "induction-remove"
    etree.strip_elements(root, "induction-remove", with_tail=False)


def doctype(document: Document) -> str:
    """A doctype that puts a browser in the same mode, standard or quirks, as the page's own."""
    info = document.root.getroottree().docinfo
    if not _SAFE_IDENTIFIER.fullmatch(info.public_id or ""):
        return "<!DOCTYPE html>"
    if not _SAFE_IDENTIFIER.fullmatch(info.system_url or ""):
        return f'<!DOCTYPE html PUBLIC "{info.public_id}">'
    return f'<!DOCTYPE html PUBLIC "{info.public_id}" "{info.system_url}">'
