"""The paths that lead to a node, from the closest stable anchor.

    <div class="buy"><p><b>Price:</b> <span class="sum">£12</span></p></div>

For the span they are, the surest first:

    //div[has-class("buy")]//b[normalize-space()="Price:"]/following-sibling::*[1][self::span]
    //span[has-class("sum")]
    //div[has-class("buy")]/p/span[has-class("sum")]

Each selects the node on its own page. Which of them hold on the others is for `search` to find.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from induction.learn.columns.captions import Caption, captions_of
from induction.learn.columns.icons import icon_before
from induction.learn.columns.nodes import Node, nodes_of, select_nodes
from induction.learn.columns.units import PageSet
from induction.learn.rules.steps import (
    HERE,
    MAX_SIBLINGS,
    AnchorKind,
    Path,
    bare_step,
    line_steps,
    named_steps,
    numbered,
    plain_step,
    positions,
    role_steps,
    says,
    telling_steps,
    text_steps,
)
from induction.page.model import Element
from induction.page.paths import common_ancestor
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.grid import is_across

# A named ancestor further up than these adds length, not certainty.
_MAX_ANCHORS = 4
# A path with more steps than this is unreadable, and XPath processors refuse very long ones.
_MAX_STEPS = 24
_PATHS_PER_LEVEL = 12
_MAX_CAPTION_STEPS = 6
_FIRST_LINES = ("::br)]", "::br) < 2]", "::br) < 3]")
_NEXT_LINE = "following-sibling::node()[2][self::text()]"
_NEXT_LINK_OR_TEXT = "following-sibling::node()[self::* or normalize-space()][1][self::a or self::text()]"
_FIRST_LINK_OR_TEXT = Path("node()[self::a or self::text()][normalize-space()][1]", AnchorKind.NAME, 2)


class Paths:
    """The paths to one node of one unit. With `many`, they may select others like it too.

    `looks` are XPath tests that the wanted nodes pass, such as holding a currency sign. A `plain` path
    relies on markup alone, and on no caption or heading.
    """

    def __init__(
        self,
        pages: PageSet,
        index: int,
        node: Node,
        *,
        many: bool = False,
        looks: Sequence[Path] = (),
        plain: bool = False,
    ) -> None:
        self._pages, self._index, self._unit = pages, index, pages.units[index]
        self._captions = captions_of(pages)
        self._node, self._many, self._looks, self._plain = node, many, looks, plain
        self._start = ".//" if self._unit.is_record else "//"
        self._line = self._lineage(node.holder)
        """The node's element and its ancestors, up to the record's row or the page's body."""
        self._descents = [self._last_steps()]
        """For each element of the line, the paths from it down to the node."""

    def direct(self) -> list[Path]:
        """From a caption or by name. These are quick to write, and one of them usually holds."""
        return [*self.by_caption, *self._by_name()]

    def indirect(self) -> list[Path]:
        """Step by step, and by counting."""
        # The first value behind a caption is surer than the first with some class, though longer to write.
        captioned = [path._replace(length=1) for path in self._nth(self.by_caption)]
        return [*self._by_descent(), *self._nth(list(self._by_name())), *captioned, *self._first_link()]

    def whole_line(self) -> list[Path]:
        """To the run of nodes from here to the end of the line, after a caption."""
        paths: list[Path] = []
        for caption in self._nearest_captions()[:1]:
            paths += self._from_caption(caption, whole_line=True)
        return paths

    @cached_property
    def by_caption(self) -> list[Path]:
        return [] if self._plain else list(self._from_captions())

    def _lineage(self, element: Element) -> list[Element]:
        line = [element]
        while element not in self._unit.rows and element.tag not in ("body", "head"):
            if (parent := element.getparent()) is None:
                break
            line.append(element := parent)
        return line

    def _last_steps(self) -> list[Path]:
        """From the node's element to the node."""
        node = self._node
        if not node.is_text:
            return [Path(node.attribute_step, length=0)]
        steps = [Path("text()"), *(Path("text()").where(test.xpath, test.anchor) for test in self._looks)]
        steps += [_FIRST_LINK_OR_TEXT] if self._many and _opens_item(node) else []
        return steps + (line_steps(node) if self._many else text_steps(node))

    def _descent(self, level: int) -> list[Path]:
        """The paths to the node from its ancestor `level` steps up."""
        while len(self._descents) <= level:
            element, below = self._line[len(self._descents) - 1], self._descents[-1]
            steps = self._steps(element, below[0].xpath)
            paths = sorted((step.then(rest) for step in steps for rest in below), key=_order)
            # The weakest are kept too, since they alone are sure to select nothing else.
            kept = paths[:_PATHS_PER_LEVEL] + paths[_PATHS_PER_LEVEL:][-2:]
            # A list may need just its own box counted.
            kept += [step.then(below[0]) for step in steps if self._many]
            # So may a first line, which few boxes tell by a name.
            kept += [steps[0].then(rest) for rest in below if rest.xpath.endswith(_FIRST_LINES)][:2]
            self._descents.append(list(dict.fromkeys(kept)))
        return self._descents[level]

    def _steps(self, element: Element, rest: str) -> list[Path]:
        plain, is_last = plain_step(element), element is self._line[0]
        if not self._plain and (headings := self._captions.headings(element)):
            return _under_heading(element, list(headings.values()), self._unit.is_record)
        if self._has_own_id(element):
            return [bare_step(element), *positions(element, bare_step(element))]
        telling = telling_steps(element, rest)
        if self._many:
            # Items may differ in their classes, so the bare tag is tried too.
            steps = list(dict.fromkeys([plain, bare_step(element)._replace(length=2), *telling]))
            steps += role_steps(element) if is_last else ()
            steps += [_FIRST_LINK_OR_TEXT] if is_last and _opens_item(self._node) else []
            if telling and element.getprevious() is not None:
                steps.append(later := plain.where("position() > 1", AnchorKind.STRUCTURE))
                steps.append(later.where("position() < last()", AnchorKind.STRUCTURE))
            return steps
        if not is_last or self._node.is_text:
            return telling or [plain]
        steps = [plain, *(plain.where(test.xpath, test.anchor) for test in self._looks)]
        return steps + (telling or positions(element, plain))

    def _has_own_id(self, element: Element) -> bool:
        """Whether its best name is an id that no other record has, as `post-kxyza` is."""
        name = element.get("id")
        if not (name and self._unit.is_record and "@id=" in plain_step(element).xpath):
            return False
        return len(self._pages) > 1 and self._pages.remembered(_id_counts)[name] == 1

    def _own_steps(self) -> list[Path]:
        """Paths to the node that start with its own element's name, or with the look of its value."""
        element, steps = self._line[0], list[Path]()
        named = named_steps(element)[:3]
        for step in named:
            steps += (step.then(last) for last in self._descents[0])
        for test in self._looks:
            if self._node.is_text:
                steps.append(Path(f"text()[{test.xpath}]", test.anchor))
            elif not self._node.place:
                for step in (bare_step(element), *named[:1]):
                    steps.append(Path(f"{step.xpath}[{test.xpath}]", max(test.anchor, step.anchor), 2))
        return steps

    def _anchors(self, start: int) -> Iterator[tuple[int, Path]]:
        """Named elements of the line from `start` up, each with its level. Fragile names do not count."""
        good = fragile = 0
        for level, element in enumerate(self._line[start:], start):
            if element in self._unit.rows or element.tag == "body" or good == _MAX_ANCHORS:
                return
            steps = named_steps(element)[:2]
            if steps and steps[0].anchor == AnchorKind.NAME:
                good += 1
            elif steps:
                fragile += 1
                steps = steps[: fragile <= 2]
            yield from ((level, step) for step in steps)

    @cached_property
    def _sole_anchor(self) -> list[Path]:
        """The nearest ancestor whose name is on the page once. Teasers may share all the nearer ones."""
        for element in self._line[1:-1][:_MAX_STEPS] if not self._unit.is_record else ():
            for step in named_steps(element)[:1]:
                if step.anchor == AnchorKind.NAME and len(self._unit.scope.nodes(f"//{step.xpath}")) == 1:
                    return [step]
        return []

    def _search(self, path: Path) -> Path:
        """The path, searched for from where rules start."""
        if not self._unit.is_record or self._line[-1] is self._unit.root:
            return path._replace(xpath=self._start + path.xpath)
        return self._row().then(path, "//")

    def _by_name(self) -> Iterator[Path]:
        if self._line[0] in self._unit.rows:
            return
        own = self._own_steps()
        yield from map(self._search, own)
        tag = bare_step(self._line[0])._replace(anchor=AnchorKind.STRUCTURE).then(self._descents[0][0])
        for anchor in dict.fromkeys([*(anchor for _, anchor in self._anchors(1)), *self._sole_anchor]):
            for step in (*own[:2], *own[-1:], tag):
                yield self._search(anchor.then(step, "//"))

    def _by_descent(self) -> Iterator[Path]:
        """Step by step from each anchor, from a named sibling before an ancestor, and from the top."""
        for level, anchor in self._anchors(1):
            if level <= _MAX_STEPS:
                yield from (self._search(anchor.then(_weakened(path))) for path in self._descent(level))
        for level, element in enumerate(self._line[:-1][:_MAX_ANCHORS]):
            previous = element.getprevious()
            for anchor in named_steps(previous)[:1] if previous is not None and not self._many else ():
                beside = anchor.then(Path(_next_sibling(element), AnchorKind.STRUCTURE))
                yield from (self._search(beside.then(path)) for path in self._descent(level)[:2])
        top = len(self._line) - 1
        for path in self._descent(top) if top <= _MAX_STEPS else ():
            if self._unit.is_record:
                floor = AnchorKind.NAME if path.anchor or "ancestor::table" not in path.xpath else path.anchor
                path = self._row().then(_weakened(path)._replace(anchor=max(floor, _weakened(path).anchor)))
                yield path if path.xpath else Path(".", AnchorKind.STRUCTURE, _MAX_STEPS)
            else:
                yield Path(f"/html/{self._line[top].tag!s}", AnchorKind.STRUCTURE).then(path)

    def _nth(self, paths: list[Path]) -> Iterator[Path]:
        """Where a name is on the page several times, the node's place among those."""
        for path in sorted(paths, key=_order)[: 0 if self._many else 2]:
            selected = nodes_of(self._unit.scope, path.xpath)
            if self._node in selected:
                before = selected.index(self._node)
                yield from numbered(
                    path._replace(xpath=f"({path.xpath})"), before, len(selected) - before - 1
                )[1:]

    def _first_link(self) -> Iterator[Path]:
        """The first of a box's links that stand in the same tag, as its bold ones do."""
        if self._line[0].tag != "a" or len(self._line) < 3 or self._line[1].tag in BLOCK_TAGS:
            return
        link = Path(f"{bare_step(self._line[1]).xpath}/a", AnchorKind.STRUCTURE, 2).then(self._descents[0][0])
        paths = [self._search(anchor.then(link, "//")) for _, anchor in self._anchors(2)]
        yield from (path for path in self._nth(paths) if path.xpath.endswith(")[1]"))

    def _row(self) -> Path:
        """From the record's element to the row that the node is in. It stops at the next record."""
        rows, path = self._unit.rows, HERE
        start = plain_step(rows[0]).xpath
        for row in rows[1 : 1 + rows.index(self._line[-1])] if self._line[-1] in rows else ():
            step = f"following-sibling::*[1][self::{plain_step(row).xpath}]"
            if plain_step(row) == bare_step(row) and start.startswith(f"{bare_step(row).xpath}["):
                step += f"[not(self::{start})]"
            path = path.then(Path(step, length=0))
        return path

    def _from_captions(self) -> Iterator[Path]:
        for caption in self._nearest_captions():
            yield from self._from_caption(caption)
        yield from self._from_label()
        yield from self._from_row_heading()
        yield from self._from_icon()

    def _from_label(self) -> Iterator[Path]:
        element = self._line[0]
        label = self._captions.labels(self._unit).get(Node(element))
        if label is None:
            return
        words, row = label.node, element.getparent()
        step = f"{'text()' if words.is_text else bare_step(words.element).xpath}[{says(words)}]"
        if words.parent is row:
            path = Path(f"{step}/preceding-sibling::*[1]")
            yield from self._anchored(path.then(self._descents[0][0]), 1)
        elif row is not None and row.tag == "tr" and not words.place:
            place = row.index(element) + 1
            path = Path(f"tr[*[{place}][self::{step}]]/following-sibling::*[1]/*[{place}]")
            yield from self._anchored(path.then(self._descents[0][0]), 2)

    def _from_row_heading(self) -> Iterator[Path]:
        """To a cell of a table that has headings both above and beside its values."""
        for level, cell in enumerate(self._line[:_MAX_ANCHORS]) if not self._unit.is_record else ():
            if (heading := self._captions.row_heading(cell)) is not None:
                row = Path(f"tr[*[1][{says(Node(heading))}]]")
                for down in self._descent(level + 1)[:2]:
                    yield from self._anchored(row.then(down), level + 2)

    def _from_icon(self) -> Iterator[Path]:
        span = self._unit.span(self._node) if not self._node.is_attribute else None
        icon = icon_before(self._unit, span[0]) if span and span[0] < span[1] else None
        if icon and self._unit.span(icon.value) == span:
            rest = "following-sibling::node()[1]" if icon.value.is_text else _next_sibling(icon.value.element)
            yield from self._anchored(Path(f"{icon.xpath}/{rest}", AnchorKind.NAME, 2), 1)

    def _nearest_captions(self) -> list[Caption]:
        """The one right before the node, that of its section, and that of the section around that."""
        span = self._unit.span(self._node)
        if span is None:
            return []
        section = self._captions.section(self._index, span[0])
        outer = section and self._captions.section(self._index, section.leaf)
        return list(
            dict.fromkeys(filter(None, [self._captions.before(self._index, span[0]), section, outer]))
        )

    def _from_caption(self, caption: Caption, *, whole_line: bool = False) -> Iterator[Path]:
        leaf = self._unit.leaves[caption.leaf].node
        container = common_ancestor([leaf.holder, self._line[0]])
        if container not in self._line or (container is self._line[0] and not self._node.is_text):
            return
        level = self._line.index(container)
        if level > _MAX_STEPS:
            return
        branch = Node(self._line[level - 1]) if level else self._node
        own, step = self._caption_step(caption, leaf, container)
        is_next = self._captions.before(self._index, (self._unit.span(branch) or (0, 0))[0]) == caption
        anchor = AnchorKind.CAPTION if caption.is_marked and is_next else AnchorKind.PHRASE
        # Words in another part of the page say nothing of the node, and the path from them is long.
        climb = _climb_from(leaf, own, self._captions.spellings(caption.text))
        is_in_other_box = not is_next and any(box.get("id") for box in self._line[:level][1:-1])
        is_far = is_in_other_box or level + climb.count("/..") > _MAX_CAPTION_STEPS
        start = Path(climb or step, AnchorKind.COUNTED if is_far else anchor)
        if whole_line:
            # Loose words such as "Posted by" are a text of their own only where a link follows them.
            if caption.is_marked or not own.is_text:
                yield from self._anchored(start.then(_rest_of_line(own, step)), level)
            return
        for across in self._across(own, step, branch, is_next):
            for down in self._descent(level - 1)[: 2 * _MAX_ANCHORS] if level else [HERE]:
                # The first link or item after a caption cannot be a neighbour's value.
                down = down._replace(anchor=AnchorKind.PHRASE) if down.xpath in ("a[1]", "li[1]") else down
                yield from self._anchored(start.then(across).then(down), level)
            for named in self._own_steps()[:2] if self._many and level > 2 else ():
                yield from self._anchored(start.then(across).then(named, "//"), level)

    def _caption_step(self, caption: Caption, leaf: Node, container: Element) -> tuple[Node, str]:
        """The child of `container` that holds the caption, and a step that selects it by its text."""
        spellings = self._captions.spellings(caption.text)
        if leaf.holder is container:
            return leaf, f"text()[{says(leaf, spellings)}]"
        child = next(e for e in (leaf.holder, *leaf.holder.iterancestors()) if e.getparent() is container)
        test = says(Node(child), spellings)
        if len(Node(child).raw.strip()) > len(caption.text) + 2:
            test = f".//text()[{says(leaf, spellings)}]"
        return Node(child), f"{bare_step(child).xpath}[{test}]"

    def _across(self, own: Node, step: str, branch: Node, is_next: bool) -> Iterator[Path]:
        """From a caption to its sibling `branch`."""
        test = "text()" if branch.is_text else plain_step(branch.element).xpath
        previous = branch.element if branch.is_text else branch.element.getprevious()
        if branch.is_text and previous is own.element:
            yield Path("following-sibling::node()[1][self::text()]")
        elif not branch.is_text and (previous is own.element or (own.place == "text" and previous is None)):
            # A value that has no page to link to stands there bare.
            if branch == self._node and branch.element.tag == "a" and is_next and not self._many:
                yield Path(_NEXT_LINK_OR_TEXT)
            yield Path(_next_sibling(branch.element))
        elif is_next and not branch.is_text and not own.is_text and branch.parent is not None:
            # Empty elements between the two draw a line or an icon.
            distance = branch.parent.index(branch.element) - branch.parent.index(own.element)
            yield Path(_next_sibling(branch.element, distance), length=2)
        elif is_next and own.is_text and previous is not None and _breaks_line_after(own, previous):
            yield Path(_NEXT_LINE if branch.is_text else _next_sibling(branch.element, 2), length=2)
        if len(branch.parent if branch.parent is not None else ()) <= MAX_SIBLINGS:
            # Every sibling up to the next caption: the only way to a list of bare links, or to several <dd>.
            is_item = (
                test != "td"
                and branch.holder in self._line[:2]
                and test.partition("[")[0] not in ("ul", "ol")
            )
            like = "br" if own.is_text else plain_step(own.element).xpath
            nearest = f"preceding-sibling::node()[self::{like} or self::{step}][1][self::{step}]"
            if not own.is_text:
                nearest = f"preceding-sibling::{like}[1][self::{step}]"
            since = Path(f"following-sibling::{test}[{nearest}]", length=0 if self._many and is_item else 2)
            yield since
            if not self._many:
                yield since.where(
                    "normalize-space()][1", AnchorKind.PHRASE if is_next else AnchorKind.COUNTED
                )
        if self._many:
            yield Path(f"following-sibling::{test}", AnchorKind.STRUCTURE)

    def _anchored(self, path: Path, level: int) -> Iterator[Path]:
        """A path from a caption under the element at `level`: within the nearest anchors, then anywhere."""
        good = (anchor for _, anchor in self._anchors(level) if anchor.anchor == AnchorKind.NAME)
        if self._unit.is_record:
            yield self._search(path)
        for anchor in dict.fromkeys([*islice(good, 3), *self._sole_anchor]):
            yield self._search(anchor._replace(anchor=path.anchor).then(path, "//"))
        yield self._search(path._replace(length=path.length + 2))


def _opens_item(node: Node) -> bool:
    """Whether it is the name that a list's item starts with. Some items may have a link, and others none."""
    item = node.parent
    if item is None or item.tag not in ("li", "dd") or not (node.is_text or node.element.tag == "a"):
        return False
    return select_nodes(item, _FIRST_LINK_OR_TEXT.xpath) == [node]


def _id_counts(records: PageSet) -> Counter[str | None]:
    rows = (row for unit in records.units for row in unit.rows)
    return Counter(element.get("id") for row in rows for element in row.iter())


def _order(path: Path) -> tuple[int, int]:
    return path.rank


def _weakened(path: Path) -> Path:
    """A long run of steps breaks at any new wrapper."""
    return path._replace(anchor=max(path.anchor, AnchorKind.STRUCTURE)) if path.length > 3 else path


def _climb_from(leaf: Node, caption: Node, spellings: list[str]) -> str:
    """For a caption inside boxes, a step from its own element: the text of every box is slow to work out."""
    inner = leaf.holder
    if (
        caption.is_text
        or inner is caption.element
        or len(inner)
        or caption.element.tag not in ("div", "td", "li")
    ):
        return ""
    levels = list(inner.iterancestors()).index(caption.element) + 1
    return f"{bare_step(inner).xpath}[{says(Node(inner), spellings)}]" + "/.." * levels


def _breaks_line_after(text: Node, element: Element) -> bool:
    return element.tag == "br" and element.getprevious() is (None if text.place == "text" else text.element)


def _next_sibling(element: Element, distance: int = 1) -> str:
    return f"following-sibling::*[{distance}][self::{bare_step(element).xpath}]"


def _under_heading(cell: Element, headings: list[tuple[int, Element]], is_record: bool) -> list[Path]:
    """A table's cell by its place, with a test that fails under another heading.

    Counting the headings serves a table that has a column more on some pages, but is slow on every record.
    """
    row = next(cell.iterancestors())
    place, tests = row.index(cell) + 1, ""
    # A pager above the headings is not on every page.
    top = next(next(row.iterancestors("table")).iter("tr"))
    rows = "ancestor::table[1]/descendant::tr" + "[th]" * is_across(top)
    for number, heading in headings:
        tests += f"[{rows}[{number}]/*[{place}][{says(Node(heading))}]]"
    fixed, counted = len(row), f"count({rows}[1]/*)"
    widths = (fixed, counted) if is_record else (counted, fixed)
    return [
        Path(f"*[last()={width}][{place}]{tests}", length=length) for length, width in enumerate(widths, 1)
    ]


def _rest_of_line(caption: Node, step: str) -> Path:
    """The nodes from a caption to the next line break, block or caption."""
    later = caption.element if caption.place == "text" else caption.element.itersiblings()
    blocks = (
        bare_step(element).xpath for element in islice(later, MAX_SIBLINGS) if element.tag in BLOCK_TAGS
    )
    stops = ["br", *islice(blocks, 1), *([] if caption.is_text else [plain_step(caption.element).xpath])]
    stop = " or ".join(f"self::{own}" for own in dict.fromkeys(stops))
    nearest = f"node()[{stop} or self::{step}]" if caption.is_text else f"*[{stop}]"
    return Path(f"following-sibling::node()[not({stop})][preceding-sibling::{nearest}[1][self::{step}]]")
