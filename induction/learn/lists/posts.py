"""A list as a thread: an author, a date and a body among its records' columns.

    <div class="post"><b>ferret42</b> Joined: May 2004 <i>3 June 2020</i><div>It leaks.</div></div>

Three models choose them. An opening post that has a layout of its own is found ahead of the replies.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from induction.learn.columns.candidates import cut_column
from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.types import (
    LINE_CHARS,
    SHORT_CHARS,
    is_dateline,
)
from induction.learn.columns.units import PageSet, Unit
from induction.learn.lists.post_features import (
    CLUES,
    is_each_posts_date,
    is_of_later_event,
    is_plain_author,
    later_events,
    post_candidates,
)
from induction.learn.lists.post_text import innermost_named, passage_of
from induction.learn.rank.features import copies
from induction.learn.rank.model import model
from induction.learn.rules.containers import container_rule
from induction.learn.rules.search import MAX_RULES, profiled, ranked_paths, write_field
from induction.learn.rules.steps import plain_step
from induction.learn.rules.xpath import Paths
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.model import Document, Element
from induction.page.paths import class_test, classes_of, common_ancestor, literal
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import Records

# Under this chance, a column has shown no sign of being the author or the date.
_MIN_CHANCE = 0.05
_MAX_OPENING_BOXES = _MAX_NAME_BOXES = 3
_ASIDE_TAGS = ("h1", "h2", "h3", "nav", "aside")


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts of one layout."""

    layout: Records
    body: Column
    byline: dict[str, Column]

    def signature(self, index: int) -> list[str | None]:
        return [column.keys.get(index) for column in self.byline.values()]


def thread_layouts(layout: Records, records: PageSet) -> tuple[Records, ...]:
    """The replies' layout, and the opening post's if it has its own; none if the records are no posts."""
    replies = _as_posts(layout, records)
    # Dated items with no author and no prose are events, or a table's rows.
    if replies is None or ("author" not in replies.byline and max(map(len, replies.body.texts)) < LINE_CHARS):
        return ()
    # The author may stand outside the box that holds the text and its date.
    for found in opening_records(replies.body):
        opening = _as_posts(*found)
        if opening and "author" in opening.byline:
            return (replies.layout,) if _is_heading(opening, replies) else (replies.layout, opening.layout)
    return (replies.layout,)


def _best(records: PageSet, role: str) -> Iterator[Column]:
    columns, rows = post_candidates(records, role)
    chances = dict(zip(columns, model(role).chances(rows), strict=True))
    ranking = sorted(columns, key=lambda column: -chances[column])
    best, likely = ranking[:MAX_RULES], []
    for column in best:
        # With no names in the markup every chance is low, but one column may still stand far ahead.
        rivals = [
            chances[own] for own in best if own.fill >= NEARLY_ALL * column.fill and not column.repeats(own)
        ]
        leads = chances[column] >= SOME * _MIN_CHANCE and SOME * chances[column] > max(rivals, default=0)
        if chances[column] >= _MIN_CHANCE or role == "body" or (role == "author" and leads):
            likely.append(column)
    if role != "body" and not likely:
        is_plain = is_each_posts_date if role == "date" else is_plain_author
        plain = {column for column, row in zip(columns, rows, strict=True) if is_plain(row)}
        likely = [column for column in ranking if column in plain][:1]
    if role != "body" and likely and is_of_later_event(likely[0]):
        # The right column has the same values on the posts that nobody edited.
        first = likely[0].keys.items()
        others = (own for own in ranking if own.fill > NEARLY_ALL and not is_of_later_event(own))
        for own in sorted(islice(others, MAX_RULES), key=lambda own: -len(own.keys.items() & first)):
            if own in likely or len(own.keys.items() & first) > SOME * len(first):
                yield own
    yield from likely


def find_byline(records: PageSet) -> tuple[dict[str, Column], tuple[Field, ...]]:
    columns, fields = {}, []
    for role in ("author", "date"):
        likely = _best(records, role)
        for column in map(_from_its_start, likely) if role == "author" else likely:
            # A quotation may hold a name and a date in the byline's own markup.
            if field := _past_later_events(role, column) or write_field(role, column, exact=True):
                columns[role] = column
                fields.append(_with_guests(field, column) if role == "author" else field)
                break
    return columns, tuple(fields)


def _past_later_events(role: str, column: Column) -> Field | None:
    """Where an editor's name and date may stand first, in the author's own markup: the first that is not."""
    events = dict(later_events(column))
    plain = {index: key for index, key in column.keys.items() if index not in events}
    if not events or not plain:
        return None
    index, lead = next(iter(events.items()))
    node = column.cells[index].nodes[0]
    if node.place:
        return None
    levels = [node.element, *node.element.iterancestors()]
    box = "." + "/.." * levels.index(common_ancestor([lead.node.holder, node.element]))
    test = f"not(starts-with(normalize-space({box}), {literal(lead.text.split()[0])}))"
    for path in ranked_paths(Paths(column.pages, index, node, plain=True).direct()):
        field = Field(role, (column.cut.rule(f"({path.xpath}[{test}])[1]"),))
        read = Column.read(field, column.pages)
        if plain.items() <= read.keys.items() and not is_of_later_event(read):
            return profiled(field, column.pages)
    return None


def _from_its_start(author: Column) -> Column:
    """ "Ann, Hull" and "Bo, Reno, NV" both open with the name, which a count from the end misses."""
    if author.whole is None or author.cut.part > -2:
        return author
    first = cut_column(author.whole, author.cut._replace(part=1, through=0))
    return first if len(first.keys.items() & author.keys.items()) > MOST * len(author.cells) else author


def _with_guests(field: Field, author: Column) -> Field:
    """A guest's name is no link, and the sample may have had no guest. "by … on" finds it too."""
    for other in copies(author) if author.node.holder.tag == "a" else ():
        is_between = other.cut.after and other.cut.before and other.keys == author.keys
        if is_between and (spare := write_field(field.name, other, exact=True)):
            return replace(field, rules=field.rules + spare.rules)
    namesake = _namesake_rule(author)
    if namesake and author.keys.items() <= Column.read(Field("", (namesake,)), author.pages).keys.items():
        return replace(field, rules=(*field.rules, namesake))
    return field


def _namesake_rule(author: Column) -> Rule | None:
    """For `a.username`, any `.username` in the small box around it: a guest has a `span` there."""
    index, cell = author.sample[0]
    spans, holder = author.pages.units[index].spans, cell.nodes[0].holder
    link = next(holder.iter("a"), None) if author.cut.is_whole else None
    name = next(filter(CLUES["name"].search, classes_of(link)), None) if link is not None else None
    if link is None or name is None:
        return None
    boxes = []
    for box in islice(link.iterancestors(), _MAX_NAME_BOXES):
        start, end = spans.get(box, (0, SAMPLED_CELLS + 1))
        is_small = end - start <= SAMPLED_CELLS and box not in author.pages.units[index].rows
        if is_small and CLUES["person"].search(plain_step(box).xpath):
            boxes.append(plain_step(box).xpath)
    return Rule(f".//{boxes[-1]}//*[{class_test(name)}]") if boxes else None


def _as_posts(layout: Records, records: PageSet) -> Posts | None:
    byline, fields = find_byline(records)
    for body in map(innermost_named, _best(records, "body")) if fields else ():
        if passage := passage_of(body, list(byline.values())):
            return Posts(replace(layout, fields=fields, text=passage), body, byline)
    return None


def opening_records(body: Column) -> Iterator[tuple[Records, PageSet]]:
    """On each page, an element ahead of the replies with a text and a date of its own; the smallest first."""
    records, pages = body.pages, body.pages.outer
    if pages is None:
        return
    firsts = {unit.document: unit.root for unit in reversed(records.units)}
    body_step, boxes = plain_step(body.node.holder).xpath, dict[int, list[Element]]()
    for index, unit in enumerate(pages.units):
        if unit.document in firsts:
            openings = _openings(pages, index, firsts[unit.document], body_step)
            boxes[index] = list(islice(openings, _MAX_OPENING_BOXES))
    for level in range(_MAX_OPENING_BOXES):
        found = {index: [own[level]] for index, own in boxes.items() if level < len(own)}
        if len(found) < MOST * len(firsts) or not (choice := container_rule(pages, found, many=False)):
            return
        elements = [unit.scope.shown(choice.rule.xpath) for unit in pages.units]
        if any(unit.root in own for unit in records.units for own in elements):
            return
        yield Records(choice.rule.xpath), pages.records(elements)


def _openings(pages: PageSet, index: int, first_reply: Element, body_step: str) -> Iterator[Element]:
    """The elements ahead of the replies that hold the opening text, a date outside that, and ever more."""
    unit = pages.units[index]
    end = unit.spans.get(first_reply, (0, 0))[0]
    found = _text_like_replies(unit, end, body_step) or _weightiest_text(pages, index, end)
    if found is None:
        return
    (text, inside), last = found, None
    for element in (text, *text.iterancestors()):
        start, stop = span = unit.spans[element]
        if stop > end:
            break
        is_dated = any(is_dateline(unit.leaves[at].text) for at in range(start, stop) if at not in inside)
        if is_dated and span != last:
            last = span
            yield element


def _text_like_replies(unit: Unit, end: int, body_step: str) -> tuple[Element, range] | None:
    """The first element before the leaf `end` that has the name of the replies' bodies, and its leaves."""
    for element in unit.scope.elements(f"//{body_step}") if "[" in body_step else ():
        if element in unit.spans and unit.spans[element][1] <= end:
            return element, range(*unit.spans[element])
    return None


def _weightiest_text(pages: PageSet, index: int, end: int) -> tuple[Element, range] | None:
    """The element of the leaf before `end` that says most, other than headings, links and dates."""
    information, leaves = pages.information[index], pages.units[index].leaves
    amounts = {at: information[at + 1] - information[at] for at in range(end)}
    for at in sorted(amounts, key=amounts.__getitem__, reverse=True):
        holder = leaves[at].node.holder
        is_aside = any(element.tag in _ASIDE_TAGS for element in (holder, *holder.iterancestors()))
        if amounts[at] > SHORT_CHARS / 4 and not (
            is_aside or leaves[at].in_link or is_dateline(leaves[at].text)
        ):
            return holder, range(at, at + 1)
    return None


def _is_heading(opening: Posts, replies: Posts) -> bool:
    """A thread's heading repeats the byline of its first post."""
    if plain_step(opening.body.node.holder) == plain_step(replies.body.node.holder):
        return False
    first_bylines: dict[Document, list[str | None]] = {}
    for index, unit in enumerate(replies.body.pages.units):
        first_bylines.setdefault(unit.document, replies.signature(index))
    units = opening.body.pages.units
    echoes = sum(opening.signature(at) == first_bylines.get(unit.document) for at, unit in enumerate(units))
    return echoes > MOST * len(units)
