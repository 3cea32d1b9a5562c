"""Every column that a set of units offers. A value that is no candidate is lost to every task.

    <p>by Ann on 3 May</p>   <script type="application/ld+json">{"wordCount": 900}</script>

The aligned nodes give the line, the cuts that its shared words suggest give "Ann" and "3 May", and each path
in the JSON gives one more.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from induction.learn.columns.alignment import MAX_LEAVES, POSITIONS, aligned
from induction.learn.columns.attributes import CONTACT_LINKS
from induction.learn.columns.column import SAMPLED_CELLS, Cell, Column
from induction.learn.columns.cuts import SEPARATORS, Cut, is_ragged, likely_cuts
from induction.learn.columns.lexicon import names_a_value
from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, is_placeholder, kind_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.shares import SOME
from induction.page.linked_data import SCRIPTS
from induction.page.tokens import COLONS
from induction.wrapper.fields import Field

_FEW_CELLS = 4
_START_SIGNS = (*COLONS, "- ", "– ", "— ")
_END_SIGNS = "·•▪|"


def candidates(pages: PageSet) -> list[Column]:
    return pages.remembered(_candidates)


def _candidates(pages: PageSet) -> list[Column]:
    if not pages.units:
        return []
    shown = map(_without_signs, filter(_varies, pages.remembered(aligned)))
    wholes = [*shown, *_json_columns(pages)]
    found = list(wholes)
    for column in wholes:
        is_varied = column.distinct > 1 and not column.is_link
        if is_varied and column.crowd <= SAMPLED_CELLS and not is_unlikely(column):
            found += (*_paired_parts(column), *_cut_columns(column))
        elif column.is_link and column.texts[0].startswith(tuple(CONTACT_LINKS)):
            scheme = column.texts[0].partition(":")[0]
            found.append(cut_column(column, Cut(after=f"{scheme}:", before="?")))
    return found


def constant_columns(pages: PageSet) -> list[Column]:
    """The short values that are the same on every page, and so are no candidates unless asked for."""
    found = [column for column in pages.remembered(aligned) if not _varies(column)]
    for place in pages.tree.nodes if pages.units and not pages.outer else ():
        is_single = len(place.elements) > 1 and all(len(own) == 1 for own in place.elements.values())
        if is_single and len(place.children) < 2 and pages.is_constant(place):
            cells = {}
            for index, (element,) in place.elements.items():
                cells[index] = Cell([Node(element)], (pages.units[index].text(Node(element)),))
            found.append(Column(pages, cells))
    return [column for column in found if all(0 < len(text) <= SHORT_CHARS for text in column.texts)]


def _varies(column: Column) -> bool:
    """What never changes is the template's, unless a caption names it or only some records have it."""
    is_named = bool(column.caption) or column.pages.outer is not None
    return column.distinct > 1 or is_named or len(column.cells) == 1 < len(column.pages)


def _without_signs(column: Column) -> Column:
    """In "<b>Town</b>: Leeds • <b>Year</b>: 1990" neither the colon nor the bullet is a value's."""
    if not (column.is_marked and column.cut.is_whole) or column.many:
        return column
    after = next((sign for sign in _START_SIGNS if all(text.startswith(sign) for text in column.values)), "")
    before = next((text[-1] for text in column.texts if text[-1] in _END_SIGNS), "")
    if any(before in text[:-1] for text in column.values):
        before = ""
    if not (after or before):
        return column
    trimmed = replace(cut_column(column, Cut(after=after.strip(), before=before)), whole=None)
    return trimmed if trimmed.cells else column


def is_unlikely(column: Column) -> bool:
    """Whether nobody would want it unasked: any one of several like items, or a rare, nameless part."""
    if column.position not in (0, 1, -1) and not (column.stands_apart or float(column.crowd).is_integer()):
        return column.crowd > len(POSITIONS) or column.position > 0
    is_rare = column.fill < SOME and not column.pages.outer
    return is_rare and not (column.is_marked or any(map(kind_of, column.texts)))


def cut_column(column: Column, cut: Cut) -> Column:
    """The column with each of its texts cut."""
    cells = {}
    for index, cell in column.cells.items():
        values = [piece for value in cell.values for piece in cut.apply(value) if not is_placeholder(piece)]
        if values:
            cells[index] = Cell(cell.nodes, tuple(values))
    cut = cut._replace(json=column.cut.json, join=column.cut.join)
    many = column.many or bool(cut.split and not cut.part)
    reader = column.reader and Field("", (cut.rule(column.reader.rules[0].xpath),), many)
    return replace(column, cells=cells, cut=cut, many=many, whole=column, reader=reader)


def _cut_columns(column: Column) -> Iterator[Column]:
    if _has_lines(column) and not column.many:
        return
    if all(map(kind_of, column.texts)) and kind_of(column.texts[0]) not in ("rating", "date"):
        return
    if not column.cut.is_whole or not (column.is_shown or column.node.place == "@class"):
        cuts = []
    else:
        distinct = list(dict.fromkeys(cell.values[0] for cell in column.cells.values()))
        cuts = likely_cuts(thinned(distinct, SAMPLED_CELLS + 2))
    # A link leads to one thing, though that be "Pots, planters".
    is_one_item = column.many or column.is_link_text or any(map(kind_of, column.texts))
    if not is_one_item and max(map(len, column.texts)) <= LINE_CHARS:
        for separator in SEPARATORS:
            counts = [text.count(separator) for text in column.texts]
            # "Austin, TX" and "Lee, Ann; Day, Bo" are no lists of their halves.
            pairs = [1 + text.count(";") for text in column.texts]
            is_pair = separator == ", " and len(counts) > _FEW_CELLS and counts == pairs
            if sum(map(bool, counts)) > 1 and not is_pair:
                cuts.append(column.cut._replace(split=separator))
    seen = [column.keys]
    for cut in cuts:
        part = cut_column(column.whole or column, cut) if not column.cut.after else _split(column, cut)
        if column.many and cut.after and all(len(cell.values) == 1 for cell in part.cells.values()):
            part.many = False  # The words pick one line of the list.
        is_new = part.many != column.many or part.keys not in seen
        if 2 * len(part.cells) >= len(column.cells) and is_new and not any(map(is_ragged, part.texts[:3])):
            seen.append(part.keys)
            yield part


def _paired_parts(column: Column) -> Iterator[Column]:
    """ "Height/Weight: 6-11/280" is two values, each with a caption."""
    captions = [caption.strip() for caption in column.caption.rstrip(":： ").split("/")]
    if len(captions) != 2 or min(map(len, captions)) < 2 or column.many or not column.cut.is_whole:
        return
    for separator in ("/", ", ") if column.is_marked else ():
        if all(cell.values[0].count(separator) == 1 for cell in column.cells.values()):
            for place, caption in enumerate(captions, 1):
                yield replace(cut_column(column, Cut(split=separator, part=place)), caption=f"{caption}:")
            return


def _has_lines(column: Column) -> bool:
    """The parts of a box are columns already."""
    index, _ = column.sample[0]
    start, end = column.spans[index][0] if index in column.spans else (0, 0)
    leaves = column.pages.units[index].leaves[start:end]
    return any(leaf.gap == "\n" for leaf in leaves[1:]) or _has_glued_figures(leaves)


def _has_glued_figures(leaves: Sequence[Leaf]) -> bool:
    """Whether a price runs into a discount, as "$35.00" and "20% off" do where a style parts them."""
    pairs = pairwise(leaf for leaf in leaves if not leaf.is_struck)
    return any(kind_of(a.text) == "price" and not b.gap and "%" in b.text for a, b in pairs)


def _split(column: Column, cut: Cut) -> Column:
    """A value that is cut from behind its caption already, as a list."""
    return replace(cut_column(column, Cut(split=cut.split)), cut=cut)


def _json_columns(pages: PageSet) -> Iterator[Column]:
    """A column for each path that varies. Of a page's state, only for keys that name a value."""
    found: dict[tuple[str, str], dict[int, Cell]] = defaultdict(dict)
    for index, unit in enumerate(pages.units):
        for source in unit.json:
            nodes = [Node(source.element)]
            is_declared = source.xpath in (SCRIPTS, ".")
            for path, values in source.paths.items():
                is_named = is_declared or names_a_value(" ".join(path.rsplit(".", 2)[-2:]))
                if is_named and len(values) <= MAX_LEAVES and any(values):
                    found[source.xpath, path][index] = Cell(nodes, tuple(filter(None, values)))
    for (xpath, path), cells in found.items():
        many = any(len(set(cell.values)) > 1 for cell in cells.values())
        if not many:
            cells = {index: Cell(cell.nodes, cell.values[:1]) for index, cell in cells.items()}
        cut = Cut(json=path)
        column = Column(pages, cells, cut, many, reader=Field("", (cut.rule(xpath),), many))
        if len(cells) >= min(2, len(pages)) and (column.distinct > 1 or xpath in (SCRIPTS, ".")):
            yield column
