"""The profile of a column: how its values look, what surrounds them, and which traits are firm.

    <tr><th>Weight</th><td>120 g</td></tr>

has the shape `9 a`, the caption "weight" and the tags `td tr table`. One description serves to rank a
column, to refuse odd values in `apply`, to see drift, and to find the column again after a redesign.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from statistics import fmean, median_low

from induction.learn.columns.attributes import stated_names
from induction.learn.columns.column import SAMPLED_CELLS, Cell, Column
from induction.learn.columns.types import LINE_CHARS, is_date, is_in_words, kind_of
from induction.learn.columns.units import PageSet, Unit
from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.model import Element
from induction.page.tokens import COLONS, fold, tokens
from induction.wrapper.baseline import Look, Setting, Symptom, Trace
from induction.wrapper.profile import Profile, Trait, has_digit, is_figure, shape_of
from induction.wrapper.values.prices import BARE_PRICE, hundredths

SHOWN_CHARS = 80
"""Enough of a value for a person to recognise it."""
# With fewer units, a value that was always there is too often optional after all.
_ALWAYS_UNITS = 8
# By the rule of three, a kind of value that 20 pages did not show is on under 15% of all pages.
_STRICT_VALUES = 20
# Fewer pages with one value may be the colours of one product.
_MANY_ALIKE = 8
_MAX_WORDS = 20
_NEAR_LEVELS, _FAR_LEVELS = 3, 7
# Names and titles are often half, or twice, the usual length.
_LENGTH_FACTOR = 2.5
_LOOSE_NUMBER = re.compile(r"(?<![\w-])\d[\d.,:/-]*")
LINK_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]++)?+[./]*([A-Za-z_-]{3,20})[/?]|(tel|mailto):")

shape = lru_cache(maxsize=REMEMBERED_NAMES)(shape_of)


def take_profile(units: Sequence[Sequence[str]], *, positional: bool = False, free: bool = False) -> Profile:
    """What `apply` checks. A position, unlike a caption or a name, does not vouch for its value, so its
    traits are firm sooner. A `free` text, such as a headline, may be anything."""
    texts = [text for values in units for text in values]
    filled = sum(map(bool, units))
    if not texts:
        return Profile(len(units), 0.0)
    shapes = Counter(map(shape, texts))
    needed = _ALWAYS_UNITS if positional else _STRICT_VALUES
    # A value seen on every page is one observation, however many pages there are.
    is_uniform = len(shapes) == 1 and min(filled, 2 * len(set(texts))) >= needed
    are_figures = all(is_figure(text) or kind_of(text) == "price" for text in texts)
    is_enough = 2 * filled >= _ALWAYS_UNITS
    # "PyCon 2019" and "EuroSciPy 2018" are names, and the next one may have no year.
    are_names = len({text.split()[0] for text in texts if text[:3].isalpha() and not kind_of(text)}) > 1
    are_figures = are_figures and (positional or filled >= needed or not are_names)
    traits: dict[Trait, bool] = {
        "length": is_enough,
        "digits": is_enough and (are_figures or (is_uniform and all(map(has_digit, texts)))),
        "words": filled >= needed and not any(map(is_figure if positional else has_digit, texts)),
        "shape": is_uniform and are_figures and not any(map(is_in_words, texts)),
    }
    return Profile(
        pages=len(units),
        fill=round(filled / len(units), 3),
        length=(min(map(len, texts)), max(map(len, texts))),
        shapes=tuple(own for own, _ in shapes.most_common(3)),
        always=filled == len(units) >= _ALWAYS_UNITS,
        firm=() if free else tuple(trait for trait, is_firm in traits.items() if is_firm),
        samples=tuple(text[:SHOWN_CHARS] for text in list(dict.fromkeys(texts))[:3]),
    )


def look_of(column: Column) -> Look:
    filled = [cell.values for cell in column.cells.values()]
    if not filled:
        return Look(len(column.pages))
    texts = [text for values in filled for text in values[:SAMPLED_CELLS]]
    words = Counter(word for values in filled for word in value_words(values))
    return Look(
        pages=len(column.pages),
        filled=len(filled),
        distinct=column.distinct,
        length=median_low(map(len, texts)),
        count=median_low(map(len, filled)),
        shapes=dict(Counter(map(usual_shape, filled)).most_common(5)),
        digits=round(median_low(map(digit_share, texts)), 2),
        dates=round(fmean(has_digit(text) and is_date(text) for text in texts), 2),
        words=" ".join(word for word, pages in words.most_common(_MAX_WORDS) if pages > 1),
        amount=median_amount(texts),
    )


def median_amount(texts: Sequence[str]) -> int:
    """In hundredths; 0 unless most of the texts are prices."""
    amounts = [hundredths(price[0]) for text in texts if (price := BARE_PRICE.search(text[:SHOWN_CHARS]))]
    return median_low(amounts) if 2 * len(amounts) > len(texts) else 0


def setting_of(column: Column) -> Setting:
    if not column.cells:
        return Setting()
    lines, offsets, captions, suffixes, echoes = [], [], [], [], []
    for index, cell in column.sample:
        unit, holder = column.pages.units[index], cell.nodes[0].holder
        lines.append([holder, *islice(holder.iterancestors(), _FAR_LEVELS - 1)])
        if (offset := _offset(column, index, cell)) is not None:
            offsets.append(offset)
        captions.append(caption_of(column, index))
        suffixes.append("" if column.cut.json else _suffix(unit, cell))
        echoes.append(fold(cell.values[0]) in unit.title)
    tags = [str(element.tag) for element in lines[0][:_NEAR_LEVELS]]
    if not column.is_shown:
        tags.insert(0, "json" if column.cut.json else column.node.place)
    return Setting(
        caption=_usual(captions),
        suffix=_usual(suffixes),
        tags=" ".join(tags),
        names=" ".join(name_words(column.cut.json)) or _shared_names([line[:_NEAR_LEVELS] for line in lines]),
        region=_shared_names([line[_NEAR_LEVELS:] for line in lines]),
        offset=median_low(offsets) if offsets else None,
        echo=round(fmean(echoes), 1),
    )


def symptoms(column: Column, trace: Trace) -> list[set[Symptom]]:
    """For each unit, how its values depart from the profile. Healthy pages show symptoms too."""
    answers = Counter(cell.values for cell in column.cells.values())
    look, words = trace.look, set(trace.look.words.split())
    # A headline has no caption, and a rule that looks for one cannot find a value under another.
    has_caption = bool(trace.setting.caption) and trace.setting.offset != 0
    if column.reader and column.reader.rules:
        has_caption = has_caption and not re.search(r"space\((?:text\(\))?\)=", column.reader.rules[0].xpath)
    # Format 1 does not say whether the values had a label.
    label = trace.setting.label if trace.setting.markup is not None else None
    holds_other_label = label is not None and inner_caption(column) not in ("", label)
    found: list[set[Symptom]] = [{"missing"} for _ in column.pages.units]
    # Among many old captures, the changed pages are far fewer than half.
    most_alike = max(2, min((len(found) - 1) / 2, max(_MANY_ALIKE, len(found) / 4)))
    for index, cell in column.cells.items():
        values = cell.values
        stretch = median_low(map(len, values[:SAMPLED_CELLS])) / max(1, look.length)
        seen: dict[Symptom, bool] = {
            # A shape seen once counts as odd, so that the baseline estimates how often new ones turn up.
            "shape": look.shapes.get(usual_shape(values), 0) < 2,
            "length": not 1 / _LENGTH_FACTOR <= stretch <= _LENGTH_FACTOR,
            "words": bool(words) and words.isdisjoint(value_words(values)),
            "count": len(values) == 1 < look.count or 3 * len(values) < look.count,
            "repeats": answers[values] > most_alike,
            "caption": has_caption and caption_of(column, index) != trace.setting.caption,
            "markup": has_new_name(cell, trace.setting),
            "label": holds_other_label or (label == "" and _follows_colon(column, index)),
        }
        found[index] = {symptom for symptom, is_seen in seen.items() if is_seen}
    return found


def inner_names(column: Column) -> str | None:
    """For `Setting.inner`."""
    words = set().union(*(_inner_words(cell) for cell in column.cells.values()))
    return " ".join(sorted(words)) if column.is_shown and len(words) <= _MAX_WORDS else None


def has_new_name(cell: Cell, old: Setting) -> bool:
    """A rule that goes by a tag or a place reads on when `<b class="price">` becomes `<b class="fee">`."""
    return old.inner is not None and not _inner_words(cell).issubset(old.inner.split())


def _inner_words(cell: Cell) -> set[str]:
    words: set[str] = set()
    for element in islice(cell.nodes[0].holder.iter(), _FAR_LEVELS):
        words.update(word for word in name_words(element.get("class", "")) if word.isalpha())
    return words


def inner_caption(column: Column) -> str:
    """The words before a colon that most of the values start with."""
    leads = [text.partition(": ")[0] if ": " in text else "" for text in column.texts]
    return caption_words(_usual(leads)) if column.distinct > 2 else ""


def _follows_colon(column: Column, index: int) -> bool:
    """Whether a caption stands right before the cell, on its line or in the element before."""
    node = column.cells[index].nodes[0]
    if not column.is_shown or node.place:
        return False
    element = node.element
    while (parent := element.getparent()) is not None:
        previous = element.getprevious()
        if previous is not None:
            return ((previous.tail or "").strip() or (previous.text or "").strip()).endswith(COLONS)
        if text := (parent.text or "").strip():
            return text.endswith(COLONS)
        element = parent
    return False


def caption_of(column: Column, index: int) -> str:
    """The last words before a cell's value, in its own node or in the leaf before."""
    if not column.is_shown:
        return ""
    unit, cell = column.pages.units[index], column.cells[index]
    lead, found, _ = unit.text(cell.nodes[0]).partition(cell.values[0])
    if found and any(map(str.isalpha, lead)):
        return caption_words(lead)
    start = (unit.span(cell.nodes[0]) or (0, 0))[0]
    for leaf in reversed(unit.leaves[max(0, start - _NEAR_LEVELS) : start]):
        if any(map(str.isalnum, leaf.text)):
            return caption_words(leaf.text)
    return ""


@lru_cache(maxsize=REMEMBERED_NAMES)
def caption_words(text: str) -> str:
    """Its last words. A number counts only where it is part of a word, as in ISBN-13."""
    return " ".join(tokens(_LOOSE_NUMBER.sub("", text[-LINE_CHARS:]))[-4:])


def usual_shape(values: Sequence[str]) -> str:
    if len(values) == 1:
        return shape(values[0])
    return Counter(map(shape, values[:SAMPLED_CELLS])).most_common(1)[0][0]


def value_words(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(word for text in values[:SAMPLED_CELLS] for word in _words(text[:LINE_CHARS])))


@lru_cache(maxsize=REMEMBERED_NAMES)
def digit_share(text: str) -> float:
    start = text[:LINE_CHARS]
    return sum(map(str.isdigit, start)) / max(1, sum(map(str.isalnum, start)))


def markup_names(element: Element) -> str:
    """The element's id, classes and other names, and the folder that it links to."""
    names = [value for name, value in element.items() if name in ("id", "class", "rel")]
    names += (name for _, name in stated_names(element))
    if element.tag == "a" and (folder := LINK_FOLDER.match(element.get("href", ""))):
        names.append(folder[1] or folder[2])
    return " ".join(names)


@lru_cache(maxsize=REMEMBERED_NAMES)
def _words(text: str) -> list[str]:
    return [word for word in tokens(text) if not word.isdecimal()]


def _offset(column: Column, index: int, cell: Cell) -> int | None:
    """How far from the headline the value is. Of its repetitions, the nearest is the telling one."""
    value, span = cell.values[0], column.pages.units[index].span(cell.nodes[0])
    places = [span[0]] if span and column.is_shown else []
    # A shorter value, such as a count, turns up elsewhere on a page by chance.
    if len(value) > 4:
        places += column.pages.remembered(_leaf_places)[index].get(value, ())
    return min((place - column.pages.headlines[index] for place in places), key=abs, default=None)


def _leaf_places(pages: PageSet) -> list[dict[str, list[int]]]:
    found = []
    for unit in pages.units:
        places = defaultdict(list)
        for index, leaf in enumerate(unit.leaves):
            places[leaf.text].append(index)
        found.append(dict(places))
    return found


def _suffix(unit: Unit, cell: Cell) -> str:
    rest = unit.text(cell.nodes[0]).partition(cell.values[0])[2]
    span = None if cell.nodes[0].is_attribute else unit.span(cell.nodes[0])
    if not rest and span and span[1] < len(unit.leaves):
        rest = unit.leaves[span[1]].text
    return next(iter(tokens(rest[:SHOWN_CHARS])), "")


def _usual(texts: list[str]) -> str:
    """What most of the texts are, if anything."""
    text, count = Counter(texts).most_common(1)[0]
    return text if 2 * count > len(texts) else ""


def _shared_names(lines: list[list[Element]]) -> str:
    words: Counter[str] = Counter()
    for line in lines:
        own = (word for element in line for word in name_words(markup_names(element)) if len(word) > 2)
        words.update(dict.fromkeys(own, 1))
    return " ".join([word for word, count in words.items() if 2 * count > len(lines)][:_MAX_WORDS])
