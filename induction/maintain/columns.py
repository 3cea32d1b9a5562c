"""Every column that fresh pages offer, as candidates for a field whose rule has failed.

The search starts at the text leaves and climbs toward the root, through elements that join a few of
them. Nodes of different pages form a column when they share a path, or follow the same caption.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from induction.learn.fields.captions import is_marked_caption
from induction.learn.fields.goals import is_placeholder
from induction.learn.fields.locate import match_key
from induction.learn.fields.nodes import Node
from induction.learn.fields.study import Study, stem
from induction.learn.symptoms import accepted_texts
from induction.learn.traces import Cell, Surroundings, caption_of, caption_words, cell_of, look_of, setting_of
from induction.maintain.trims import trims_for
from induction.page.linked_data import SCRIPTS, page_data
from induction.page.model import Element
from induction.page.paths import common_ancestor
from induction.wrapper.baseline import Look, Setting
from induction.wrapper.fields import Field, Rule

# A description has a few dozen text nodes; more is a section of the page.
_MAX_JOINED_NODES = 40
_PATH_STEPS = 3
# Of several like nodes on a page, the first few and the last can each be a field.
_PLACES = (0, 1, 2, 3, -1)
# The items of a list are this close: a link in a cell in a row.
LIST_LEVELS = 5
_SETTING_PAGES = 6
_VALUE_ATTRIBUTES = ("content", "href", "src", "data-src", "datetime", "title", "alt", "value")


@dataclass(eq=False)
class Column:
    cells: dict[int, Cell]
    """By page."""
    pages: Sequence[Surroundings]
    crowd: int = 1
    """How many nodes like its own a page has; many mean a list of teasers or comments."""
    is_cut: bool = False
    field: Field | None = None
    """The field that reads it, if there is one already."""

    @cached_property
    def look(self) -> Look:
        return look_of(
            [self.cells[page].values if page in self.cells else () for page in range(len(self.pages))]
        )

    @cached_property
    def setting(self) -> Setting:
        return setting_of(
            [(cell, self.pages[page]) for page, cell in islice(self.cells.items(), _SETTING_PAGES)]
        )

    @cached_property
    def captioned(self) -> int:
        """The number of its pages, if one caption precedes its value on them all."""
        captions = {caption_of(cell, self.pages[page].root) for page, cell in self.cells.items()}
        return len(self.cells) if len(captions) == 1 and all(captions) else 0

    @cached_property
    def keys(self) -> dict[int, frozenset[str]]:
        """Each page's values, in the form in which they are compared."""
        return {page: frozenset(map(match_key, cell.values)) for page, cell in self.cells.items()}

    @cached_property
    def answers(self) -> tuple[tuple[int, tuple[str, ...]], ...]:
        return tuple((page, cell.values) for page, cell in self.cells.items())


class _Leaf(NamedTuple):
    node: Node
    path: Hashable
    caption: str = ""
    """The template's text just before it."""
    json: str = ""


class Columns:
    """The columns of a study's pages."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.pages = [Surroundings(study, page) for page in range(len(study))]
        self._texts: dict[Node, str] = {}
        self._like: dict[tuple[int, Hashable], list[_Leaf]] = defaultdict(list)

    @cached_property
    def stock_phrases(self) -> set[str]:
        """The template's texts, in the form in which captions are kept."""
        return {caption_words(text) for text in self.study.census if self.study.is_template_text(text)}

    def of_field(self, field: Field) -> Column:
        cells = (
            cell_of(field, accepted_texts(field, scope, origin), scope)
            for scope, origin in zip(self.study.scopes, self.study.origins, strict=True)
        )
        return Column({page: cell for page, cell in enumerate(cells) if cell}, self.pages, field=field)

    def singles(self, cuts: Sequence[Rule]) -> list[Column]:
        """Columns of one value a page."""
        found = []
        for leaves, crowd in self._aligned:
            cells = {page: Cell(self._values(leaf)[:1], leaf.node, leaf.json) for page, leaf in leaves}
            found += self._with_trims(cells, crowd, cuts, many=False)
        return found

    def lists(self, cuts: Sequence[Rule]) -> list[Column]:
        """Columns of a list a page: like nodes that stand together, all like nodes, or a text's parts."""
        found = []
        for leaves, _ in self._aligned:
            runs = {page: self._run(page, leaf) for page, leaf in leaves}
            every = {page: self._like[page, leaf.path] for page, leaf in leaves}
            if all(runs.values()):
                found += self._with_trims(self._listed(runs), 1, cuts, many=True)
            if runs != every and all(every[page][0] == leaf for page, leaf in leaves):
                found += self._with_trims(self._listed(every), 2, cuts, many=True)
        return found

    def _listed(self, runs: dict[int, list[_Leaf]]) -> dict[int, Cell]:
        return {
            page: Cell(tuple(value for leaf in run for value in self._values(leaf)), run[0].node, run[0].json)
            for page, run in runs.items()
        }

    @cached_property
    def _aligned(self) -> list[tuple[tuple[tuple[int, _Leaf], ...], int]]:
        """Each way to pick one like node on several pages, with the size of the crowd that it is in."""
        groups: dict[Hashable, dict[int, list[_Leaf]]] = defaultdict(lambda: defaultdict(list))
        for page in range(len(self.study)):
            for leaf, keys in (*self._seen(page), *self._unseen(page)):
                self._like[page, leaf.path].append(leaf)
                for key in keys:
                    groups[key][page].append(leaf)
        crowds: dict[tuple[tuple[int, _Leaf], ...], int] = {}
        for by_page in groups.values():
            crowd = median_low(map(len, by_page.values()))
            for place in _PLACES if crowd > 1 else (0,):
                leaves = tuple((page, own[place]) for page, own in by_page.items() if len(own) > place)
                if len(leaves) >= min(2, len(self.study)):
                    size = crowd * (2 if place else 1)
                    crowds[leaves] = min(size, crowds.get(leaves, size))
        return list(crowds.items())

    def _seen(self, page: int) -> Iterator[tuple[_Leaf, list[Hashable]]]:
        texts, spans = self.pages[page].texts, self.pages[page].spans
        caption, trails = "", _Trails()
        for index, (text_node, text) in enumerate(texts):
            for rank, node in enumerate(_climb(text_node, index, spans)):
                path = self._path(node)
                keys: list[Hashable] = [
                    path,
                    (path, trails.of(node.holder)),
                    (self._step(node), node.is_text),
                ]
                if caption:
                    keys += [(caption, rank), (caption, path)]
                yield _Leaf(node, path, caption), keys
            if any(map(str.isalnum, text)):
                is_caption = self.study.is_template_text(text) or is_marked_caption(text_node, text)
                caption = stem(text) if is_caption else ""

    def _unseen(self, page: int) -> Iterator[tuple[_Leaf, list[Hashable]]]:
        """Values in attributes and in JSON-LD."""
        for element in self.study.roots[page].iter():
            for name in _VALUE_ATTRIBUTES:
                if element.get(name, "").strip():
                    label = element.get("property") or element.get("name") or element.get("itemprop")
                    node = Node(element, f"@{name}")
                    path = (self._path(node), label)
                    yield _Leaf(node, path), [path]
        if not self.study.relative and (scripts := self.study.scopes[page].elements(SCRIPTS)):
            for json in self.study.scopes[page].linked_data(SCRIPTS):
                yield _Leaf(Node(scripts[0]), json, json=json), [json]

    def _step(self, node: Node) -> Hashable:
        return self.study.vocabulary.step(node.holder), node.holder.get("itemprop")

    def _path(self, node: Node) -> Hashable:
        root_relative = (node.holder, *islice(node.holder.iterancestors(), _PATH_STEPS - 1))
        return tuple(map(self.study.vocabulary.step, root_relative)), "text" if node.is_text else node.place

    def _run(self, page: int, first: _Leaf) -> list[_Leaf]:
        """The list that `first` opens; none if it stands in the middle of one."""
        like = self._like[page, first.path]
        place = like.index(first)
        if place and self._follows(page, like[place - 1], first):
            return []
        run, holder = [first], None
        for leaf in like[place + 1 :]:
            if not self._follows(page, run[-1], leaf):
                break
            holder = common_ancestor([first.node.holder, leaf.node.holder]) if holder is None else holder
            if holder not in _around(leaf.node.holder):
                break
            run.append(leaf)
        return run

    def _follows(self, page: int, last: _Leaf, leaf: _Leaf) -> bool:
        has_own_caption = len(leaf.caption) > len("and") and self._captions[page][leaf.caption] == 1
        is_item = has_own_caption and stem(self._values(last)[0]) == leaf.caption
        is_near = not _around(last.node.holder).isdisjoint(_around(leaf.node.holder))
        return is_near and (is_item or not has_own_caption)

    @cached_property
    def _captions(self) -> list[Counter[str]]:
        return [Counter(stem(text) for _, text in page.texts) for page in self.pages]

    def _values(self, leaf: _Leaf) -> tuple[str, ...]:
        if leaf.json:
            return tuple(page_data(leaf.node.element)[leaf.json])
        if leaf.node not in self._texts:
            self._texts[leaf.node] = leaf.node.text
        return (self._texts[leaf.node],)

    def _with_trims(
        self, cells: dict[int, Cell], crowd: int, cuts: Sequence[Rule], *, many: bool
    ) -> list[Column]:
        found = [Column(_filled(cells), self.pages, crowd)]
        texts = [cell.values[0] for cell in cells.values()]
        is_link = next(iter(cells.values())).node.place in ("@href", "@src")
        seen = {found[0].answers}
        for trim in () if is_link or len(set(texts)) < 2 else trims_for(texts, cuts, many=many):
            cut = {
                p: c._replace(values=tuple(v for text in c.values for v in trim(text)))
                for p, c in cells.items()
            }
            column = Column(_filled(cut), self.pages, crowd, is_cut=True)
            if 2 * len(column.cells) >= len(cells) and column.answers not in seen:
                seen.add(column.answers)
                found.append(column)
        return [column for column in found if column.cells]


class _Trails:
    """A number for each distinct path of tags from the root, the same on every page."""

    def __init__(self) -> None:
        self._known: dict[Element, int] = {}

    def of(self, element: Element) -> int:
        line, trail = [], 0
        for ancestor in (element, *element.iterancestors()) if element not in self._known else (element,):
            if ancestor in self._known:
                trail = self._known[ancestor]
                break
            line.append(ancestor)
        for ancestor in reversed(line):
            trail = self._known[ancestor] = hash((trail, ancestor.tag))
        return trail


def _climb(node: Node, index: int, spans: dict[Node, tuple[int, int]]) -> Iterator[Node]:
    """A text node, then each element that starts with it and holds more than the last."""
    yield Node(node.element) if node.place == "text" and not len(node.element) else node
    end = index
    element: Element | None = node.holder
    while element is not None and element.tag != "body":
        first, last = spans[Node(element)]
        if first < index or last - index >= _MAX_JOINED_NODES:
            return
        if last > end:
            end = last
            yield Node(element)
        element = element.getparent()


def _around(element: Element) -> set[Element]:
    return {element, *islice(element.iterancestors(), LIST_LEVELS - 1)}


def _filled(cells: dict[int, Cell]) -> dict[int, Cell]:
    kept = {
        page: cell._replace(values=tuple(v for v in cell.values if v and not is_placeholder(v)))
        for page, cell in cells.items()
    }
    return {page: cell for page, cell in kept.items() if cell.values}
