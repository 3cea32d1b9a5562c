r"""A formula once, as TeX, though pages give it up to three times: as source, as MathML and as a drawing.

    <span><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></span><span aria-hidden="true">21</span>

is `$\frac{1}{2}$`. The page's own TeX is taken where it has any.
"""

import re
from functools import lru_cache

from induction.page.hints import REMEMBERED_NAMES
from induction.page.model import Element
from induction.page.tokens import squeeze

MATH_TAGS = frozenset({"math", "mml:math", "m:math"})
FORMULA_ATTRIBUTES = frozenset({"data-tex", "data-latex", "aria-hidden"})
"""Any of these may mark a formula or its drawing."""

_FORMULA_CLASS = re.compile(r"(?<![^\s_-])(?:(?:la)?tex|math|equation|formula)(?![^\s_-])|MathJax")
_LOOKS_LIKE_TEX = re.compile(r"[\\^_={]|^\w$")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}")
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "mover": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "munder": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}
_ROW_SEPARATORS = {"mtable": r" \\ ", "mtr": " & ", "mfenced": ","}
_SILENT_TAGS = frozenset({"annotation", "annotation-xml", "mphantom"})
# Function application, and invisible times, separator and plus.
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
# The writer recurses. Real formulas nest some twenty deep.
_MAX_DEPTH = 100


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_formula(classes: str) -> bool:
    return bool(_FORMULA_CLASS.search(classes))


def formula(element: Element) -> str | None:
    """The formula between dollar signs, or nothing for its drawing. None for any other element."""
    if _is_drawing(element):
        return ""
    if element.tag in MATH_TAGS:
        tex, is_display = _tex_of_math(element), element.get("display") == "block"
    else:
        tex, is_display = _source(element), "mode=display" in element.get("type", "")
    tex = squeeze(tex).strip("$ ")
    if not tex:
        return None
    if unwrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = unwrapped[1].strip()
    return f"$${tex}$$" if is_display else f"${tex}$"


def is_drawn_beside(element: Element) -> bool:
    """Whether it is the MathML of a formula that is hidden because a drawing takes its place."""
    if not _wraps_math(element):
        return False
    siblings = (element.getprevious(), element.getnext())
    return any(sibling is not None and _is_drawing(sibling) for sibling in siblings)


def _source(element: Element) -> str:
    if element.tag == "script":
        return (element.text or "") if _is_tex_script(element) else ""
    if tex := element.get("data-tex") or element.get("data-latex"):
        return tex
    if element.tag == "img" and names_formula(element.get("class", "")):
        description = element.get("alt", "")
        return description if _LOOKS_LIKE_TEX.search(description) else ""
    return ""


def _is_drawing(element: Element) -> bool:
    if "MathJax" in element.get("class", ""):
        # A preview and a drawing stand before the script that holds the source.
        following = element.getnext()
        if following is not None and "MathJax" in following.get("class", ""):
            following = following.getnext()
        return following is not None and _is_tex_script(following)
    if element.get("aria-hidden") != "true":
        return False
    for sibling in (element.getprevious(), element.getnext()):
        if sibling is not None and (sibling.tag in MATH_TAGS or _wraps_math(sibling)):
            between = element.tail if sibling is element.getnext() else sibling.tail
            return not (between or "").strip()
    return False


def _is_tex_script(element: Element) -> bool:
    return element.tag == "script" and element.get("type", "").startswith("math/tex")


def _wraps_math(element: Element) -> bool:
    child = next(iter(element), None)
    if child is None or child.tag not in MATH_TAGS or child.getnext() is not None:
        return False
    return not (element.text or "").strip() and not (child.tail or "").strip()


def _tex_of_math(math: Element) -> str:
    for annotation in (part for part in math.iter() if _name(part) == "annotation"):
        if annotation.get("encoding", "").lower().endswith("tex") and annotation.text:
            return annotation.text
    return math.get("alttext") or _written(math, _MAX_DEPTH)


def _name(element: Element) -> str:
    """The tag without the prefix that publishers' XML leaves on it."""
    return str(element.tag).rpartition(":")[2]


def _written(element: Element, depth: int) -> str:
    """Presentation MathML as TeX."""
    tag = _name(element)
    if not depth or not len(element):
        return " ".join(element.itertext()).translate(_INVISIBLE_OPERATORS).strip()
    parts = [_written(child, depth - 1) for child in element if _name(child) not in _SILENT_TAGS]
    if tag in _LAYOUTS and len(parts) == (3 if "{2}" in _LAYOUTS[tag] else 2):
        return _LAYOUTS[tag].format(*parts)
    row = _ROW_SEPARATORS[tag].join(parts) if tag in _ROW_SEPARATORS else _side_by_side(element, parts)
    if tag == "mfenced":
        return element.get("open", "(") + row + element.get("close", ")")
    if tag == "mtable":
        return rf"\begin{{matrix}}{row}\end{{matrix}}"
    return rf"\sqrt{{{row}}}" if tag == "msqrt" else row


def _side_by_side(element: Element, parts: list[str]) -> str:
    """Two numbers or words in a row get a space between them."""
    row = (element.text or "").strip()
    for part in parts:
        is_run_together = row[-1:].isalnum() and part[:1].isalnum()
        is_product = row[-1:].isdigit() and len(part) == 1 and part.isalpha()
        row += f" {part}" if is_run_together and not is_product else part
    return row
