"""Running a wrapper on sampled pages, and noting on each what departs from the baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from induction.learn.columns.column import Column
from induction.learn.columns.profile import symptoms
from induction.learn.columns.units import PageSet, Unit, record_rows
from induction.page.model import Document
from induction.wrapper.baseline import Baseline, line_checksums
from induction.wrapper.executor import UNMATCHED, read_page
from induction.wrapper.fields import Field, containers
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.places import traced_fields
from induction.wrapper.records import read_passage
from induction.wrapper.routing import route

# Subjects that are not fields. No field's name can clash with one, as these are in brackets.
PAGE, TITLE, TEXT, POSTS = "(page)", "(title)", "(text)", "(posts)"

# A text is odd if it is this many times shorter, or longer, than the baseline's median and range allow.
_LENGTH_FACTOR = 3
# A line in the main text of most pages is the template's, not the author's.
_BOILERPLATE_SHARE = 0.6
_MIN_REPEATS = 3


class Signal(NamedTuple):
    """One thing that can be wrong with a page."""

    subject: str
    symptom: str


@dataclass(slots=True, eq=False)
class CheckedPage:
    """What a wrapper made of one page."""

    document: Document
    template: Template | None = None
    title: str | None = None
    text: str = ""
    problems: list[str] = field(default_factory=list)
    """Why the wrapper's row is not `ok`."""
    nulls: set[str] = field(default_factory=set)
    values: dict[str, list[str]] = field(default_factory=dict)
    """By traced name. A member's values are those of one container, and a group has its size."""
    signals: set[Signal] = field(default_factory=set)


def read_sample(wrapper: Wrapper, documents: Sequence[Document]) -> list[CheckedPage]:
    units = dict(zip(documents, PageSet.of(documents).units, strict=True))
    readings = [_read_page(wrapper, units[document]) for document in documents]
    for template in wrapper.templates:
        own = [reading for reading in readings if reading.template is template]
        if own and template.baseline:
            pages = PageSet([units[reading.document] for reading in own])
            _read_fields(traced_fields(template), template.baseline, own, pages, "")
            _note_titles(own)
            _note_posts(template, own, pages)
            if template.content:
                _note_texts(template.baseline, own)
    return readings


def _read_page(wrapper: Wrapper, unit: Unit) -> CheckedPage:
    if not (fit := route(wrapper.templates, unit.scope)):
        return CheckedPage(unit.document, problems=[UNMATCHED], signals={Signal(PAGE, "unmatched")})
    row, content = read_page(unit.document, unit.scope, fit)
    problems = [own for own in row.problems if row.status != "ok" and own not in unit.document.problems]
    nulls = {name for name, value in row.fields.items() if value is None}
    return CheckedPage(unit.document, fit.template, row.title, content.text, problems, nulls)


def _read_fields(
    fields: Sequence[Field], baseline: Baseline, readings: Sequence[CheckedPage], pages: PageSet, prefix: str
) -> None:
    """`readings` has one entry for each unit of `pages`."""
    for member in fields:
        name = prefix + member.name
        if member.members:
            _read_fields(member.members, baseline, *_enter(member, name, readings, pages), f"{name}.")
        elif trace := baseline.fields.get(name):
            column = Column.read(member, pages, checked=True)
            for index, (reading, found) in enumerate(zip(readings, symptoms(column, trace), strict=True)):
                # The page may contradict what the rule reads.
                is_filled = index in column.cells and name not in reading.nulls
                reading.values[name] = list(column.cells[index].values) if is_filled else []
                reading.signals.update(Signal(name, own) for own in (found if is_filled else ["missing"]))


def _enter(
    group: Field, name: str, readings: Sequence[CheckedPage], pages: PageSet
) -> tuple[list[CheckedPage], PageSet]:
    """One container of each page: those of one page are alike, and would count as many observations."""
    entered, units = [], []
    for reading, unit in zip(readings, pages.units, strict=True):
        found = containers(group, unit.scope)
        reading.values[name] = [f"{len(found)} found"] if found else []
        if found:
            entered.append(reading)
            units.append(
                Unit(unit.document, unit.origin, record_rows([found])[found[len(found) // 2]], set(found))
            )
        else:
            reading.signals.add(Signal(name, "missing"))
    return entered, PageSet(units, pages)


def _note_titles(readings: Sequence[CheckedPage]) -> None:
    titles = Counter(reading.title for reading in readings)
    for reading in readings:
        if titles[reading.title] >= max(_MIN_REPEATS, _BOILERPLATE_SHARE * len(readings)):
            reading.signals.add(Signal(TITLE, "repeats"))


def _note_posts(template: Template, readings: Sequence[CheckedPage], pages: PageSet) -> None:
    for layout in template.records[:1]:
        for reading, unit in zip(readings, pages.units, strict=True):
            posts = unit.scope.elements(layout.each) if layout.text else []
            if layout.text and posts and not any(read_passage(layout.text, post) for post in posts):
                reading.signals.add(Signal(POSTS, "missing"))


def _note_texts(baseline: Baseline, readings: Sequence[CheckedPage]) -> None:
    shortest, median, longest = baseline.text_length
    stock = set(baseline.stock.split())
    lines = [line_checksums(reading.text).keys() - stock for reading in readings]
    pages = Counter(line for own in lines for line in own)
    # Counted among the newest pages too, or old captures would hide a line that came last night.
    recent = Counter(line for own in lines[: 2 * _MIN_REPEATS] for line in own)
    floor = max(_MIN_REPEATS, _BOILERPLATE_SHARE * len(readings))
    for reading, own in zip(readings, lines, strict=True):
        seen = {
            "short": len(reading.text) < min(shortest, median / _LENGTH_FACTOR)
            or any(problem.startswith("text:") for problem in reading.problems),
            "long": len(reading.text) > max(longest, median * _LENGTH_FACTOR),
            "boilerplate": any(pages[line] >= floor or recent[line] == 2 * _MIN_REPEATS for line in own),
        }
        reading.signals.update(Signal(TEXT, symptom) for symptom, is_seen in seen.items() if is_seen)
