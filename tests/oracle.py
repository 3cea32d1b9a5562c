"""A page's words as a parser that follows the HTML standard finds them."""

import re
from itertools import accumulate

import turbohtml
from lxml import etree

from induction.page.blocks import text_blocks

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NAME = re.compile(r"[a-z_][\w.-]*", re.ASCII)


def lost_or_glued(ours, standard):
    """The words that we lack, and those of ours that span a break. Breaking more often is no fault."""
    our_words, words = _words(ours), _words(standard)
    our_letters, new = "".join(our_words), set(our_words) - set(words)
    lost = [word for word in set(words) - set(our_words) if word not in our_letters]
    return lost + [word for word in new if _joins_words(word, words)]


def _joins_words(word, words):
    for start, first in enumerate(words):
        if word.startswith(first) and word in accumulate(words[start : start + len(word)]):
            return True
    return False


def _words(body):
    return [word for block in text_blocks(body) for word in block.text.split()]


def standard_body(html):
    """The standard's tree as an lxml tree, so that the same reader reads both. None for a frameset."""
    top = etree.Element("top")
    pending = [(turbohtml.parse(html, scripting=True), top)]
    while pending:
        node, parent = pending.pop()
        for child in node.children:
            if isinstance(child, turbohtml.Element):
                pending.append((child, _copy(child, parent)))
            elif isinstance(child, turbohtml.Text):
                _append_text(parent, _UNWRITABLE.sub(" ", child.data))
    return top.find("html/body")


def _copy(element, parent):
    tag = element.tag.lower()
    copy = etree.SubElement(parent, tag if _NAME.fullmatch(tag) else "span")
    for name, value in element.attrs.items():
        if _NAME.fullmatch(name):
            copy.set(name, _UNWRITABLE.sub(" ", " ".join(value) if isinstance(value, list) else value or ""))
    return copy


def _append_text(parent, text):
    last = next(reversed(parent), None)
    if last is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text
