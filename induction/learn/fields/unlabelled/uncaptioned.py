"""Columns of values that only their place in the template identifies: single texts, lists and prose."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from induction.learn.fields.captions import label_after
from induction.learn.fields.nodes import Node, nodes_after, text_nodes, tightest
from induction.learn.fields.study import Study
from induction.learn.fields.unlabelled.columns import Cell, Column, Source, shared_opening
from induction.learn.fields.unlabelled.places import Places
from induction.learn.value_kinds import kind_of
from induction.page.hints import Role, roles
from induction.page.model import Element
from induction.page.paths import outermost
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit, shape_of

# A text node this long is part of a paragraph, whose links and emphasis are not values.
_PROSE_SIZE = 110
_PARAGRAPH_SHARE = 0.6
# A few unlike values in like elements come in the same number on nearly every page; a list does not.
_MAX_FIXED = 6
_STEADY_SHARE = 0.75
_SINGLE_SHARE = 0.87
# A price set as "$", "12" and ".99".
_MAX_FIGURE_CHARS = 16
_MAX_FIGURE_PIECES = 4
_PUNCTUATION = " :：|,;·•›»>/-–—"

Key = tuple[object, ...]


def uncaptioned_columns(study: Study, places: Places, used: Collection[Node]) -> list[Column]:
    """`used` holds the text nodes that belong to captioned columns."""
    found: dict[Key, Column] = {}
    for page, texts in enumerate(study.texts):
        for key, heading, source, cell in _cells(texts, study, places, used):
            if (column := found.get(key)) is None:
                column = found[key] = Column(source, heading, row=key)
            column.cells.setdefault(page, []).append(cell)
    return [
        _without_stock_words(own)
        for place in found.values()
        for column in _by_kind(place)
        if len(column.cells) > 1
        for own in _resolve(column)
    ]


def _cells(
    texts: Sequence[tuple[Node, str]], study: Study, places: Places, used: Collection[Node]
) -> Iterator[tuple[Key, str, Source, Cell]]:
    prose = {
        node: root
        for root in _prose_roots(texts, places)
        for node, text in text_nodes(root)
        if not _stands_out(node, text, root)
    }
    sections = _sections(texts, study)
    done: set[Element] = set()
    for node, text in texts:
        whole = prose.get(node)
        source = Source.PLACE if whole is None else Source.PROSE
        if whole is None and len(text) <= _MAX_FIGURE_CHARS:
            whole = _figure_around(node, used)
        if whole is not None:
            if whole in done:
                continue
            done.add(whole)
            node, text = Node(whole), Node(whole).text
        if node not in used and text.strip(f"{_PUNCTUATION}()[]") and not places.of(node).aside:
            heading = next((sections[e] for e in islice(_upward(node), 12) if e in sections), "")
            if (label := label_after(node, study)) is not None:
                heading, source = Node(label).text, Source.PHRASE
            yield (places.of(node).key, heading), heading, source, Cell(text, tightest(node))


def _stands_out(node: Node, text: str, root: Element) -> bool:
    """Whether a short text has a name of its own among the paragraphs, as a byline may."""
    inner = takewhile(lambda element: element is not root, islice(_upward(node), 3))
    return len(text) < _PROSE_SIZE and any(e.get("itemprop") or Role.META in roles(e) for e in inner)


def _upward(node: Node) -> Iterator[Element]:
    yield node.holder
    yield from node.holder.iterancestors()


def _sections(texts: Sequence[tuple[Node, str]], study: Study) -> dict[Element, str]:
    """For each element that follows one of the template's headings, that heading."""
    found: dict[Element, str] = {}
    for node, text in texts:
        heading = next((e for e in islice(_upward(node), 2) if e.tag in HEADING_TAGS), None)
        if heading is None or not study.is_template_text(text) or text_size(text) > 40:
            continue
        # A heading often shares a bar with a link or two.
        for element in (heading, *islice(heading.iterancestors(), 2)):
            if len(list(islice(text_nodes(element), 4))) > 3:
                break
            later = [
                sibling.element for sibling in islice(nodes_after(Node(element)), 8) if not sibling.is_text
            ]
            found.update(dict.fromkeys(later, text))
    return found


def _prose_roots(texts: Sequence[tuple[Node, str]], places: Places) -> list[Element]:
    boxes = dict.fromkeys(
        node.holder if node.holder.get("itemprop") or node.holder.get("id") else place.box
        for node, text in texts
        if len(text) * 3 >= _PROSE_SIZE
        and text_size(text) >= _PROSE_SIZE
        and not (place := places.of(node)).aside
    )
    shares: dict[Element, bool] = {}
    roots = []
    for box in boxes:
        parent = box.getparent()
        if box.tag == "p" and not box.attrib and parent is not None:
            if parent not in shares:
                shares[parent] = parent.find("h1") is None and len(
                    parent.findall("p")
                ) >= _PARAGRAPH_SHARE * len(parent)
            roots.append(parent if shares[parent] else box)
        elif not _is_panel(box):
            roots.append(box)
    return outermost(roots)


def _is_panel(box: Element) -> bool:
    """Whether it is a part of the layout: it holds the headline, or is a cell with tables of its own."""
    return box.find(".//h1") is not None or (box.tag == "td" and box.find(".//table") is not None)


def _figure_around(node: Node, used: Collection[Node]) -> Element | None:
    """The element, if it holds one short figure that markup cuts into pieces."""
    if any(map(str.isalpha, node.raw)):
        return None
    for element in islice(_upward(node), 2):
        pieces = (
            list(islice(text_nodes(element), _MAX_FIGURE_PIECES + 1))
            if 0 < len(element) <= _MAX_FIGURE_PIECES
            else []
        )
        glued = "".join(text for _, text in pieces)
        is_figure = len(glued) <= _MAX_FIGURE_CHARS and has_digit(glued) and not any(map(str.isalpha, glued))
        if len(pieces) > 1 and is_figure and pieces[0][0] not in used and Node(element).text == glued:
            return element
    return None


def _by_kind(column: Column) -> list[Column]:
    """Among a varying number of lines, the one price or telephone number is a column wherever it stands."""
    counts = set(map(len, column.cells.values()))
    if len(counts) < 2 or max(counts) > _MAX_FIXED or column.source is Source.PROSE:
        return [column]
    kinds: dict[str, dict[int, list[Cell]]] = {}
    for page, cells in column.cells.items():
        for cell in cells:
            kind = kind_of(cell.text)
            kinds.setdefault(kind if kind in ("price", "phone") else "", {}).setdefault(page, []).append(cell)
    is_clear = all(
        len(pages) > len(column.cells) / 2 and (not kind or all(len(cells) == 1 for cells in pages.values()))
        for kind, pages in kinds.items()
    )
    return [replace(column, cells=pages) for pages in kinds.values()] if is_clear else [column]


def _ends(column: Column) -> list[Column]:
    """The first and the last of a varying number of lines, if each has a shape of its own: street, town."""
    ends = [{page: [cells[index]] for page, cells in column.cells.items()} for index in (0, -1)]
    shapes = [Counter(shape_of(cell.text) for (cell,) in end.values()).most_common(1)[0] for end in ends]
    is_steady = all(count >= _STEADY_SHARE * len(column.cells) for _, count in shapes)
    return [replace(column, cells=end) for end in ends] if is_steady and shapes[0][0] != shapes[1][0] else []


def _resolve(column: Column) -> list[Column]:
    """One place as one value, as a fixed number of values, or as a list."""
    # A page may hold its details twice, once for small screens.
    pages = {page: _distinct(cells) for page, cells in column.cells.items()}
    counts = Counter(map(len, pages.values()))
    is_listable = column.first.node.holder.tag in ("a", "li")
    if counts[1] >= len(pages) * (1 if is_listable else _SINGLE_SHARE):
        column.cells = {page: cells[:1] for page, cells in pages.items()}
        return [column]
    if column.source is Source.PROSE:
        return []
    count, frequency = counts.most_common(1)[0]
    is_capped = is_listable and bool(column.caption) and count == max(counts) and frequency < len(pages)
    if not is_listable and min(counts) == 2 < max(counts) <= _MAX_FIXED and (ends := _ends(column)):
        return ends
    if count == 1 or is_capped or frequency < _STEADY_SHARE * len(pages):
        column.many = True
        return [column]
    # The same number of links on every page are teasers or a menu.
    steady = {page: cells for page, cells in pages.items() if len(cells) == count}
    if (
        count > _MAX_FIXED
        or column.first.node.holder.tag == "a"
        or not _are_close(next(iter(steady.values())))
    ):
        return []
    return [
        Column(
            Source.PLACE,
            column.caption,
            {page: [cells[index]] for page, cells in steady.items()},
            row=column.row,
        )
        for index in range(count)
    ]


def _distinct(cells: list[Cell]) -> list[Cell]:
    firsts: dict[str, Cell] = {}
    for cell in cells:
        firsts.setdefault(cell.text, cell)
    return list(firsts.values())


def _are_close(cells: list[Cell]) -> bool:
    """Whether the values stand together, unlike the like parts of several cards."""
    return bool(set.intersection(*(set(islice(_upward(cell.node), 3)) for cell in cells)))


def _without_stock_words(column: Column) -> Column:
    """Words that open or close every value are the template's: "on 3 May in" is "3 May"."""
    if column.source is Source.PROSE:
        return column
    # A dash before a digit is a minus sign.
    texts = [text if text[1:2].isdigit() else text.strip(_PUNCTUATION) for text in column.texts]
    lead, end = _stock_words(column, texts) if len(set(texts)) > 2 and not column.many else ("", "")
    trimmed = (text.removeprefix(lead).removesuffix(end).strip() or text for text in texts)
    column.cells = {
        page: [Cell(next(trimmed), cell.node) for cell in cells] for page, cells in column.cells.items()
    }
    if lead:
        column.caption, column.source = lead, Source.PHRASE
    return column


def _stock_words(column: Column, texts: list[str]) -> tuple[str, str]:
    words = [text.split() for text in texts]
    lead = " ".join(shared_opening([own[:-1] for own in words]))
    # Capitals and digits that all values share are a brand or a year, and belong to the value.
    is_stock = lead.islower() or lead.endswith((" on", " by")) or lead in ("By", "Posted", "Published")
    # A closing word is a unit, unless it is short and introduces the link that follows it.
    end = "".join(shared_opening([own[1:][-1:] for own in words]))
    node = column.first.node
    introduces = end.islower() and len(end) < 4 and node.is_text and next(nodes_after(node), None) is not None
    return lead if is_stock and not has_digit(lead) else "", end if introduces else ""
