"""Inert HTML as Markdown, in which the page's text never becomes markup."""

import re
from typing import Any

from markdownify import MarkdownConverter

_BACKTICKS = re.compile("`+")
# TeX ignores the space that keeps these from opening a tag or a link, for a reader that knows no formulas.
_OPENS_MARKUP = re.compile(r"<(?=\S)|\](?=[(\[:])")


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n")
        if "_inline" in parent_tags:
            # A table's cell or a heading cannot hold a fence.
            return str(self.escape(" ".join(code.split()), parent_tags))  # type: ignore[attr-defined]
        language = "".join(el.get("class", ())).removeprefix("language-")
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n"

    def convert_span(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Only a formula is in a `span`. Escaping would spoil its TeX."""
        tex = _OPENS_MARKUP.sub(r"\g<0> ", el.get_text())
        return tex.replace("|", r"\|") if parent_tags & {"td", "th"} else tex


def to_markdown(html: str) -> str:
    # escape_misc keeps text such as "<script>" or "[a](b)" from becoming markup.
    converter = _Converter(heading_style="ATX", bullets="-", escape_misc=True, table_infer_header=True)
    return converter.convert(html).strip()
