"""Inert HTML as Markdown, in which the page's text never becomes markup."""

import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

_TEX = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?=[^$]{0,200}\\[a-zA-Z])[^$\s][^$]{0,400}\$|\\\([^$]{1,400}?\\\)|\\\[[^$]{1,2000}?\\\]"
)
# TeX ignores a space, and these would open a tag or a link for a reader that knows no formulas.
_OPENS_MARKUP = re.compile(r"<(?=\S)|\](?=[(\[:])")
# Markdown cannot end an emphasis and start one like it inside a word.
_SEAM = re.compile(r"</(b|strong|i|em)><\1>")
_BALANCED = re.compile(r"(?:[^()]|\([^()]*\))*")


def destination(address: str) -> str:
    """Markdown ends an address at a space, or at a bracket that closes nothing."""
    ends = r"[\s<>]" if _BALANCED.fullmatch(address) else r"[\s<>()]"
    return re.sub(ends, lambda char: quote(char[0]), address)


def escaped(text: str) -> str:
    """The text as HTML for `to_markdown`. TeX that stands in it, for a script to draw, is a formula too."""
    html = escape(text, quote=False)
    return _TEX.sub(r'<span class="math">\g<0></span>', html) if "\\" in text or "$$" in text else html


def to_markdown(html: str) -> str:
    from turbohtml import parse_fragment

    return parse_fragment(_SEAM.sub("", html)).to_markdown(_options())


@cache
def _options() -> Any:
    from turbohtml import Markdown

    return Markdown(
        links=Markdown.Links(autolink=False),
        tables=Markdown.Tables(cell_blocks="text"),
        converters={"span": _formula},
    )


def _formula(span: Any, _: str) -> str:
    """Only a formula is in a `span`. Escaping would spoil its TeX."""
    tex = _OPENS_MARKUP.sub(r"\g<0> ", " ".join(span.text.split()))
    return tex.replace("|", r"\|") if span.closest("td, th") else tex
