"""Lining up the nodes of different units into columns.

    page 1: <ul class="specs"><li><b>Maker</b> Ann</li><li><b>Year</b> 1990</li></ul>
    page 2: <ul class="specs"><li><b>Year</b> 2004</li></ul>

Nodes of different units form a column when they share a key: their place in the site tree, a name, the
caption before them or the kind of their value. Here the place gives a list, a first and a last item, and
the captions give `Maker` and `Year`. Keys that pick the same leaves make one column.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean, median_low, mode
from typing import NamedTuple

from induction.learn.columns.attributes import (
    CAPTION_ATTRIBUTES,
    CONTACT_LINKS,
    stated_names,
    value_attributes,
)
from induction.learn.columns.captions import Caption, captions_of, stem
from induction.learn.columns.column import SAMPLED_CELLS, Cell, Column
from induction.learn.columns.cuts import Cut, caption_counts, caption_cuts
from induction.learn.columns.facts import dashed_caption, dashed_captions, is_fact
from induction.learn.columns.icons import icon_before
from induction.learn.columns.lexicon import is_fragile
from induction.learn.columns.nodes import Node, Span
from induction.learn.columns.types import (
    LINE_CHARS,
    SHORT_CHARS,
    has_content,
    is_filler,
    is_placeholder,
    kind_of,
    look_of,
)
from induction.learn.columns.units import PageSet, Unit, thinned
from induction.learn.shares import HARDLY_ANY, NEARLY_ALL, SOME
from induction.learn.tree.site_tree import SiteNode
from induction.learn.tree.vocabulary import Step
from induction.page.blocks import shown_text
from induction.page.paths import tag_of
from induction.page.tags import BLOCK_TAGS, CELL_TAGS
from induction.page.tokens import COLONS
from induction.wrapper.profile import has_digit

# A description has a few dozen leaves, and a list of values a few dozen items. More is a part of the page.
MAX_LEAVES = 80
POSITIONS = (1, 2, 3, 4, 5, 6, -1, -2)
_FIRM_KINDS = ("year", "date", "price", "phone")


class _Key(NamedTuple):
    """What the nodes of a column have in common."""

    place: Hashable
    is_struck: bool = False
    caption: str = ""
    is_marked: bool = False
    cut: Cut = Cut()


class _Found(NamedTuple):
    node: Node
    span: Span


_Group = dict[int, list[_Found]]


def aligned(pages: PageSet) -> list[Column]:
    return _Aligner(pages).columns() if pages.units else []


class _Aligner:
    """Files each node under its keys."""

    def __init__(self, pages: PageSet) -> None:
        self._pages, self._captions = pages, captions_of(pages)
        self._groups: dict[_Key, _Group] = defaultdict(lambda: defaultdict(list))
        self._columns: dict[Hashable, Column] = {}
        self._caption_counts = caption_counts(pages.census)
        self._dashed_captions = dashed_captions(pages)

    def columns(self) -> list[Column]:
        for index, unit in enumerate(self._pages.units):
            self._by_caption(index, unit)
            self._by_label(index, unit)
        for places in self._kinds_of_place():
            self._by_place(places)
        for index, unit in enumerate(self._pages.units):
            self._by_leaf(index, unit)
            self._by_attribute(index, unit)
        for key, group in self._groups.items():
            if key.place == "inner" and not key.cut.before:
                self._add_linked_values(key, group)
            elif key.place == "inner":
                # "Phone: 1 Fax: 2" is just "Phone: 1" where there is no fax.
                last = self._groups.get(key._replace(cut=Cut(after=key.cut.after)), {})
                group.update({index: own for index, own in last.items() if index not in group})
            # A sample may well have just one thing on sale.
            is_former_price = key.is_struck and not self._pages.outer
            if len(group) >= min(2, len(self._pages)) or key.place == "cell" or is_former_price:
                self._pick(key, group)
        for column in self._columns.values():
            if not column.caption:
                self._give_caption(column)
        columns = self._columns.values()
        return [column for column in columns if not (self._strays(column) or self._crosses_headings(column))]

    def _crosses_headings(self, column: Column) -> bool:
        """Whether it slides into the next cell of a table on the pages whose table lacks its own."""
        if self._pages.outer or column.many or column.node.holder.tag not in CELL_TAGS:
            return False
        tables = {}
        for cell in column.cells.values():
            element = cell.nodes[0].holder
            for text, (_, heading) in list(self._captions.headings(element).items())[-1:]:
                tables[text] = heading
        for text, heading in tables.items() if len(tables) > 1 else ():
            beside = (*heading.itersiblings(), *heading.itersiblings(preceding=True))
            if any(shown_text(other) in tables.keys() - {text} for other in beside):
                return True
        return False

    def _strays(self, column: Column) -> bool:
        """Whether it leaves its caption for another on some unit, as a position does past a missing row."""
        own = stem(column.caption)
        for index, spans in (
            column.spans.items() if column.is_marked and not (column.many or column.cut.after) else ()
        ):
            found = self._captions.before(index, spans[0][0])
            if found and found.is_marked and stem(found.text) != own:
                # The own caption may be that of the section, or of the table's column.
                section = self._captions.section(index, found.leaf)
                is_inside = column.is_headed or (section is not None and stem(section.text) == own)
                if not is_inside and self._captions.are_seen_together(own, stem(found.text)):
                    return True
        return False

    def _kinds_of_place(self) -> Iterable[tuple[SiteNode, ...]]:
        """Places that may be one: each alone, those with one path of tags, and those that share a name."""
        kinds: dict[Hashable, list[SiteNode]] = defaultdict(list)
        trails: dict[SiteNode | None, int] = {}
        for place in self._pages.tree.nodes[1:]:
            step, parent = place.step, place.parent
            trail = trails[place] = hash((trails.get(parent), step.tag, place.position))
            if not self._pages.is_constant(place):
                keys: list[Hashable] = [place, (trail, step), (parent and parent.step, step)]
                if step.classes and step.tag in ("a", "span"):
                    keys.append((parent, step.classes))  # A list's items, with a link and without.
                for key in keys + [(step.tag, name) for name in (step.id, *step.classes) if name]:
                    kinds[key].append(place)
        return dict.fromkeys(map(tuple, kinds.values()))

    def _by_place(self, places: tuple[SiteNode, ...]) -> None:
        """An element's keys: its kind of place, the names that it states, and its section or heading."""
        for place in places:
            for index, elements in place.elements.items():
                unit = self._pages.units[index]
                for element in (
                    elements if place.step.tag in CELL_TAGS and unit.is_record else elements[: 2 * MAX_LEAVES]
                ):
                    found = _Found(Node(element), unit.spans[element])
                    struck = _is_struck(unit, found.span)
                    self._groups[_Key(places, struck)][index].append(found)
                    if len(places) == 1:
                        self._by_own_keys(index, found, place, struck)

    def _by_own_keys(self, index: int, found: _Found, place: SiteNode, struck: bool) -> None:
        for name in stated_names(found.node.element):
            is_caption = name[0] in CAPTION_ATTRIBUTES
            key = _Key("label", struck, name[1], is_marked=True) if is_caption else _Key(name, struck)
            self._groups[key][index].append(found)
        self._by_section(index, found, place.step)
        if place.step.tag in CELL_TAGS:
            self._by_heading(index, self._pages.units[index], found)

    def _by_section(self, index: int, found: _Found, kind: Hashable) -> None:
        caption = self._captions.section(index, found.span[0])
        if caption and found.span[1] <= caption.end and found.span[0] not in self._captions.of(index):
            self._groups[_Key(("section", kind), caption=stem(caption.text))][index].append(found)

    def _by_heading(self, index: int, unit: Unit, cell: _Found) -> None:
        is_own_row = cell.node.element.getparent() is unit.root
        if headings := self._captions.headings(cell.node.element):
            place = "cell" if is_own_row else "column"
            self._groups[_Key(place, caption=" ".join(headings).strip(), is_marked=True)][index].append(cell)
        elif is_own_row:
            self._groups[_Key((unit.root.index(cell.node.element), len(unit.root)))][index].append(cell)

    def _by_leaf(self, index: int, unit: Unit) -> None:
        """Text nodes beside other nodes, values that hold their caption, and values of a plain kind."""
        node_of, start = self._pages.tree.node_of, self._pages.headlines[index]
        for at, leaf in enumerate(unit.leaves):
            text = leaf.text
            if self._pages.census[text] == len(self._pages) > 1 and ":" not in text:
                continue
            found, place = _Found(_tightest(unit, at), (at, at + 1)), node_of.get(leaf.node.holder)
            if place is None or not has_content(text):
                continue
            if found.node.is_text:
                self._groups[_Key((place, "text"), leaf.is_struck)][index].append(found)
                self._by_section(index, found, "text")
            if len(text) <= LINE_CHARS and (":" in text or "：" in text):
                self._by_inner_caption(index, found, text)
            if (caption := dashed_caption(text)) in self._dashed_captions:
                key = _Key("inner", caption=caption, is_marked=True, cut=Cut(after=caption))
                self._groups[key][index].append(found)
            if len(text) <= SHORT_CHARS:
                kind = kind_of(text)
                look = kind or _unit_of(text)
                self._groups[_Key((place, "look", look), leaf.is_struck)][index].append(found)
                if kind in ("price", "date", "phone") and at >= start and not leaf.is_unseen:
                    self._groups[_Key(kind, leaf.is_struck)][index].append(found)

    def _by_inner_caption(self, index: int, found: _Found, text: str) -> None:
        for cut in caption_cuts(text, self._caption_counts):
            self._groups[_Key("inner", caption=cut.after, is_marked=True, cut=cut)][index].append(found)

    def _add_linked_values(self, key: _Key, group: _Group) -> None:
        """ "Maker: Ann" is one text on some units, and on others "Maker:" and a link."""
        for index, unit in enumerate(self._pages.units):
            captions = self._captions.of(index)
            for at, caption in captions.items() if index not in group else ():
                node = unit.leaves[at].node
                start, end = unit.spans[node.holder]
                if caption.text == key.caption and start == at < end - 1:
                    rest = range(at + 1, end)
                    if not any(own in captions or unit.leaves[own].gap == "\n" for own in rest):
                        group[index].append(_Found(Node(node.holder), (start, end)))

    def _by_caption(self, index: int, unit: Unit) -> None:
        """After each caption: the next leaf, the largest element that it opens, and the rest of the line."""
        captions, leaves = self._captions.of(index), unit.leaves
        for caption in captions.values():
            at = caption.leaf + 1
            is_led = is_filler(leaves[at].text) and is_fact(self._pages, caption.text)
            at += at + 1 < len(leaves) and (is_led or leaves[at].text in COLONS)
            following = captions.get(at)
            is_empty = following and following.is_marked and (caption.is_marked or caption.is_heading)
            if at >= caption.end or is_empty:
                continue
            key = _Key("leaf", leaves[at].is_struck, stem(caption.text), caption.is_marked)
            self._groups[key][index].append(_Found(_tightest(unit, at), (at, at + 1)))
            branch = _branch(unit, at, caption)
            self._groups[key._replace(place="branch", is_struck=False)][index].append(branch)
            end = self._line_end(index, branch, caption)
            line = key._replace(place="line", is_struck=False, cut=Cut(join=True))
            self._groups[line][index].append(_Found(branch.node, (at, end)))

    def _by_label(self, index: int, unit: Unit) -> None:
        """Values whose caption stands elsewhere, or is an icon."""
        for value, label in self._captions.labels(unit).items():
            span = unit.span(value)
            if span and span[0] < span[1]:
                key = _Key("label", caption=unit.leaves[label.leaf].text, is_marked=True)
                self._groups[key][index].append(_Found(value, span))
        for at in range(len(unit.leaves)):
            if (icon := icon_before(unit, at)) and (span := unit.span(icon.value)):
                named = _Key("label", caption=icon.caption, is_marked=True)
                key = named if icon.caption else _Key(("icon", icon.xpath))
                self._groups[key][index].append(_Found(icon.value, span))

    def _line_end(self, index: int, branch: _Found, caption: Caption) -> int:
        leaves, captions, end = self._pages.units[index].leaves, self._captions.of(index), branch.span[1]
        if branch.node.element.tag in BLOCK_TAGS and not branch.node.is_text:
            return end
        while end < caption.end and leaves[end].gap != "\n":
            if end in captions and captions[end].is_marked:
                break
            end += 1
        return end

    def _by_attribute(self, index: int, unit: Unit) -> None:
        step_of, node_of = self._pages.vocabulary.step, self._pages.tree.node_of
        head = [] if unit.is_record else unit.root.iterfind("head/meta")
        for element in (*head, *unit.spans):
            for name in value_attributes(element, unit):
                node, parent = Node(element, f"@{name}"), element.getparent()
                found = _Found(node, unit.spans.get(element, (0, 0)))
                if name == "href" and (value := element.get(name, "")).startswith(tuple(CONTACT_LINKS)):
                    self._groups[_Key(value.partition(":")[0])][index].append(found)
                    continue
                if stated := stated_names(element):
                    self._groups[_Key((stated[0], name))][index].append(found)
                    continue
                home = next((node_of[e] for e in (element, *element.iterancestors()) if e in node_of), None)
                step = Step(tag_of(element)) if name == "class" else step_of(element)
                self._groups[_Key((home, _without_fragile_classes(step), name))][index].append(found)
                if parent is not None and element is not unit.root:
                    self._groups[_Key((step_of(parent), step, name))][index].append(found)

    def _pick(self, key: _Key, group: _Group) -> None:
        """The columns of one key: its only node, or its list of nodes and single ones of those."""
        group = {index: sorted(group[index], key=lambda found: found.span) for index in sorted(group)}
        sizes = [own[0].span[1] - own[0].span[0] for own in group.values()]
        if not self._pages.outer and (median_low(sizes) > MAX_LEAVES or self._is_box(group)):
            return
        crowd = fmean(map(len, group.values()))
        if crowd == 1:
            self._add(key, group, crowd)
            return
        if crowd <= MAX_LEAVES and not key.cut.join:
            self._add(key, group, 1, many=True)
            self._add_trail(key, group)
        for position in self._positions(key, group, crowd):
            picked = {}
            for index, own in group.items():
                if len(own) >= abs(position):
                    picked[index] = [own[position - 1 if position > 0 else position]]
            if position == 1 or len(picked) >= max(2, NEARLY_ALL * len(group)):
                column = self._add(key, self._in_place(picked, group), crowd, position)
                if column and crowd <= SAMPLED_CELLS and self._stands_apart(picked, group):
                    column.stands_apart = True

    def _stands_apart(self, picked: _Group, group: _Group) -> bool:
        """Whether the picked nodes hold another sort of value than their neighbours.

        Either they look different, or their values recur and are seldom found in the other places.
        """
        ours: list[str] = []
        theirs: list[str] = []
        for index in thinned(list(picked), SHORT_CHARS):
            for found in group[index]:
                text = self._pages.units[index].text(found.node)[:SHORT_CHARS]
                (ours if found is picked[index][0] else theirs).append(text)
        looks = {look_of(text) for text in ours}
        if sum(look_of(text) in looks for text in theirs) < SOME * len(theirs):
            return True
        values = set(ours)
        is_shared = sum(text in values for text in theirs) > HARDLY_ANY * len(theirs)
        return len(values) < NEARLY_ALL * len(ours) and not is_shared

    def _is_box(self, group: _Group) -> bool:
        """Whether the node holds the headline and more, or several captions: a part of the page, no value."""
        index, own = next(iter(group.items()))
        start, end = own[0].span
        if end - start > 3 and start <= self._pages.headlines[index] < end:
            return True
        captions = self._captions.of(index)
        return sum(at in captions and captions[at].is_marked for at in range(start, end)) > 2

    def _positions(self, key: _Key, group: _Group, crowd: float) -> Sequence[int]:
        """Counting makes sense among a few nodes that stand together."""
        own = max(group.values(), key=len)
        if key.place in ("price", "date", "phone"):
            return (1, 2, 3, -1) if self._pages.outer else (1, 2)
        if crowd > SAMPLED_CELLS or own[0].node.is_attribute:
            return (1,)
        is_together = own[-1].span[1] - own[0].span[0] <= 4 * len(own)
        return POSITIONS if is_together else (1, 2, -1)

    def _add_trail(self, key: _Key, group: _Group) -> None:
        """A list less a first item that never changes, as a trail of links starts at "Home"."""
        units = self._pages.units
        if len({units[index].text(own[0].node) for index, own in group.items()}) == 1:
            # A last item that many pages share is their shelf, and not the page itself.
            ends = {units[index].text(own[-1].node) for index, own in group.items()}
            ends_at_page = len(ends) > NEARLY_ALL * len(group)
            for part in (slice(1, None), slice(1, -1)) if ends_at_page else (slice(1, None),):
                rest = {index: own[part] for index, own in group.items() if own[part]}
                if len(rest) > 1:
                    self._add(key, rest, 1, many=True)

    def _in_place(self, picked: _Group, group: _Group) -> _Group:
        """Where a unit has more or fewer nodes than is usual, a figure among words is a neighbour's."""
        usual, units = mode(map(len, group.values())), self._pages.units
        texts = {index: units[index].text(own[0].node)[:SHORT_CHARS] for index, own in picked.items()}
        looks = {index: (has_digit(text), kind_of(text) in _FIRM_KINDS) for index, text in texts.items()}
        seen = {look for index, look in looks.items() if len(group[index]) == usual}
        return {index: own for index, own in picked.items() if looks[index] in seen or not seen}

    def _add(
        self, key: _Key, group: _Group, crowd: float, position: int = 0, *, many: bool = False
    ) -> Column | None:
        if not group:
            return None
        first = next(iter(group.values()))[0].node
        is_joined = key.cut.join and any(self._is_run(index, own[0]) for index, own in group.items())
        cut = key.cut._replace(join=is_joined)
        places = tuple((index, *(found.span for found in own)) for index, own in group.items())
        identity = (places, first if first.is_attribute else None, cut.after, many)
        nodes: dict[int, Sequence[Node]] = {index: [f.node for f in own] for index, own in group.items()}
        column = self._columns.get(identity)
        if column is None:
            cells = self._cells(group, cut)
            if not cells or (many and all(len(set(cell.values)) == 1 for cell in cells.values())):
                return None
            column = Column(self._pages, cells, cut, many, crowd=crowd, position=position)
            self._columns[identity] = column
        elif not is_joined and nodes not in column.twins:
            column.twins.append(nodes)
        if (abs(position), crowd) < (abs(column.position), column.crowd):
            column.position, column.crowd = position, crowd
        column.is_headed = column.is_headed or key.place == "cell"
        if key.place in ("cell", "column", "inner", "label") and position in (0, 1):
            column.caption, column.is_marked, column.is_labelled = key.caption, True, True
        return column

    def _is_run(self, index: int, found: _Found) -> bool:
        return self._pages.units[index].span(found.node) != found.span

    def _give_caption(self, column: Column) -> None:
        """The one right before most of its cells. A list may have a note between it and its heading."""
        found = []
        for index, _ in column.sample:
            if spans := column.spans.get(index):
                start = spans[0][0]
                before, section = self._captions.before(index, start), self._captions.section(index, start)
                if before and start < before.end and spans[-1][1] <= before.end:
                    found.append(before)
                elif section and column.many and start - section.leaf <= SAMPLED_CELLS:
                    found += [section._replace(is_marked=False)] * (spans[-1][1] <= section.end)
        for usual, count in Counter(stem(caption.text) for caption in found).most_common(1):
            if count > NEARLY_ALL * len(column.sample):
                caption = next(own for own in found if stem(own.text) == usual)
                column.caption, column.is_marked = caption.text, caption.is_marked
                column.is_labelled = caption.is_marked or caption.is_heading or caption.is_inline

    def _cells(self, group: _Group, cut: Cut) -> dict[int, Cell]:
        cells = {}
        for index, own in group.items():
            unit = self._pages.units[index]
            nodes, values = [], []
            for node, span in own:
                text = unit.joined(span) if cut.join else unit.text(node)
                for value in cut.apply(text) if cut.after else [text]:
                    if has_content(value) and not (len(value) <= SHORT_CHARS and is_placeholder(value)):
                        nodes.append(node)
                        values.append(value)
            if values:
                cells[index] = Cell(nodes, tuple(values))
        return cells


def _without_fragile_classes(step: Step) -> Step:
    return step._replace(classes=tuple(name for name in step.classes if not is_fragile(name)))


def _is_struck(unit: Unit, span: Span) -> bool:
    if span[0] == span[1]:
        return False
    first, last = unit.leaves[span[0]], unit.leaves[span[1] - 1]
    return last.is_struck and (first.is_struck or first.is_unseen)


def _tightest(unit: Unit, at: int) -> Node:
    """The leaf's element, where that holds no other."""
    node = unit.leaves[at].node
    return Node(node.holder) if unit.spans[node.holder] == (at, at + 1) else node


def _branch(unit: Unit, at: int, caption: Caption) -> _Found:
    """The largest node that holds the leaf and not the caption before it."""
    node = unit.leaves[at].node
    found = _Found(node, (at, at + 1))
    for element in (node.holder, *node.holder.iterancestors()):
        span = unit.spans.get(element)
        if span is None or span[0] <= caption.leaf:
            break
        found = _Found(Node(element), span)
    return found


def _unit_of(text: str) -> str:
    """What tells "105 min" from "12 votes", and both from words alone."""
    ending = text.rpartition(" ")[2].lstrip("0123456789")[:2]
    return f"{text[0].isdigit()} {ending}" if has_digit(text) else ""
