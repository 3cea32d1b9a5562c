"""Inert HTML as Markdown, in which the page's text never becomes markup."""

import re
from typing import Any
from urllib.parse import quote

from markdownify import MarkdownConverter

_TEX = re.compile(
    r"(\$\$[^$]{1,2000}\$\$|\$(?=[^$]{0,200}\\[a-zA-Z])[^$\s][^$]{0,400}\$|\\\([^$]{1,400}?\\\)|\\\[[^$]{1,2000}?\\\])"
)
_BRACKET = re.compile(r"[\[\]<\\]")
_BALANCED = re.compile(r"(?:[^()]|\([^()]*\))*")
_BACKTICKS = re.compile("`+")
# TeX ignores the space that keeps these from opening a tag or a link, for a reader that knows no formulas.
_OPENS_MARKUP = re.compile(r"<(?=\S)|\](?=[(\[:])")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """TeX that stands in the text, for a script to draw, is a formula too."""
        pieces = _TEX.split(text)
        for place, piece in enumerate(pieces):
            if place % 2:
                pieces[place] = _inert_tex(piece, parent_tags)
            else:
                pieces[place] = super().escape(piece, parent_tags)  # type: ignore[misc]
        return "".join(pieces)

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        el["href"] = _destination(el.get("href", ""))
        return str(super().convert_a(el, text, parent_tags))  # type: ignore[misc]

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        el["src"], el["alt"] = _destination(el.get("src", "")), _BRACKET.sub(r"\\\g<0>", el.get("alt", ""))
        return str(super().convert_img(el, text, parent_tags)) if el["src"] else ""  # type: ignore[misc]

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n")
        if "_inline" in parent_tags:
            # A table's cell or a heading cannot hold a fence.
            return self.escape(" ".join(code.split()), parent_tags)
        language = "".join(el.get("class", ())).removeprefix("language-")
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n"

    def convert_span(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Only a formula is in a `span`. Escaping would spoil its TeX."""
        return _inert_tex(el.get_text(), parent_tags)


def _inert_tex(tex: str, parent_tags: set[str]) -> str:
    tex = _OPENS_MARKUP.sub(r"\g<0> ", " ".join(tex.split()))
    return tex.replace("|", r"\|") if parent_tags & {"td", "th"} else tex


def _destination(address: str) -> str:
    """Markdown ends an address at a space, or at a bracket that closes nothing."""
    ends = r"[\s<>]" if _BALANCED.fullmatch(address) else r"[\s<>()]"
    return re.sub(ends, lambda char: quote(char[0]), address)


def to_markdown(html: str) -> str:
    # escape_misc keeps text such as "<script>" or "[a](b)" from becoming markup.
    converter = _Converter(heading_style="ATX", bullets="-", escape_misc=True, table_infer_header=True)
    return converter.convert(html).strip()
