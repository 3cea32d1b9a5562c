"""The health check: which symptoms fresh pages show more often than chance and the baseline allow.

The wrapper reads each sampled page, and what departs from the baseline is noted as a signal, such as "price
is missing". A signal that 12 of tonight's 20 pages have, and 1 of the baseline's 40 had, is a drift.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from induction.learn.columns.column import Column
from induction.learn.columns.profile import symptoms
from induction.learn.columns.units import PageSet, Unit, record_rows
from induction.maintain.chance import Rate, onset
from induction.maintain.losses import lost_fields, retired_fields
from induction.maintain.misrouted import misrouted
from induction.page.model import Document
from induction.wrapper.baseline import MAX_STOCK, Baseline, Trace, line_checksums
from induction.wrapper.content import is_followed_by_prose
from induction.wrapper.executor import UNMATCHED, read_page, why_not_ok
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

# Below this a repair is tried, which the gate must still pass: four pages of four against none of four.
SUSPECT_P_VALUE = 0.015
# The same for pages that fit no template, once the markup is known to be new: two of six against none of six.
_FOLLOWING_P_VALUE = 0.25
# The same for a field that no page has any more: none of twenty against four of twenty.
_VANISHED_P_VALUE = 0.06
# Pages come in batches of one sort, so a shorter run without a field, before pages with it, says nothing.
_VANISHED_RUN = 8
# The chance, over all of a template's fields, of a false alarm.
_FAMILY_P_VALUE = 0.05
# A field has nine symptoms, of which about this many can show.
_TESTS_PER_SUBJECT = 5
_RARE_SHARE = 0.25
# New harm to this share of the rows matters, even where the samples are too small to prove it.
_HARMED_SHARE = 0.15
# A symptom on fewer of the pages than this may only mean that tonight's pages are of another sort.
_ALARM_SHARE = 0.8
_GONE_SHARE = 0.95
# Pages with no template give no fields at all, so fewer of them are enough.
_UNMATCHED_ALARM_SHARE = 0.4
# In a small sample, a page or two often share a template with no other.
_FEW_STRAYS = 0.5

_WORDING = {
    "unmatched": "fits no template",
    "marks": "lacks some of its marks",
    "problem": "is not `ok`",
    "missing": "is missing or refused",
    "shape": "has a new shape",
    "length": "has an unusual length",
    "words": "has unfamiliar words",
    "count": "has too few items",
    "repeats": "is the same",
    "caption": "follows another caption",
    "label": "has gained a caption",
    "markup": "has a new name in the markup",
    "short": "is much shorter",
    "long": "is much longer",
    "followed": "is followed by more prose",
    "boilerplate": "holds new boilerplate",
}


class Signal(NamedTuple):
    """One thing that can be wrong with a page."""

    subject: str
    symptom: str


NO_TEMPLATE = Signal(PAGE, "unmatched")
NEW_LAYOUT = Signal("(layout)", "marks")
"""Harmless in itself, but a rule for a rare field may have broken with the marks."""
NOT_OK = Signal("(row)", "problem")
"""For whatever reason, so that no harm goes unseen for want of a symptom of its own."""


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
    cause: str = ""
    """The first reason why the row is not `ok`, be it a fault of the page's bytes."""


def read_sample(wrapper: Wrapper, documents: Sequence[Document]) -> list[CheckedPage]:
    units = dict(zip(documents, PageSet.of(documents).units, strict=True))
    readings = [_read_page(wrapper, units[document]) for document in documents]
    strays = misrouted(wrapper, [(units[own.document], own.template) for own in readings if own.template])
    readings = [_unmatched(own.document) if units[own.document] in strays else own for own in readings]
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


def _unmatched(document: Document) -> CheckedPage:
    return CheckedPage(document, problems=[UNMATCHED], signals={NO_TEMPLATE})


def _read_page(wrapper: Wrapper, unit: Unit) -> CheckedPage:
    if not (fit := route(wrapper.templates, unit.scope)):
        return _unmatched(unit.document)
    row, content = read_page(unit.document, unit.scope, fit)
    problems = [own for own in row.problems if row.status != "ok" and own not in unit.document.problems]
    nulls = {name for name, value in row.fields.items() if value is None}
    signals = {Signal(TEXT, "followed")} if is_followed_by_prose(content) else set()
    if fit.share < 1:
        signals.add(NEW_LAYOUT)
    if cause := why_not_ok(row, content):
        signals.add(NOT_OK)
    return CheckedPage(
        unit.document, fit.template, row.title, content.text, problems, nulls, signals=signals, cause=cause
    )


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
                is_filled = index in column.cells and (member.may_be_empty or name not in reading.nulls)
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


@dataclass(frozen=True, slots=True, eq=False)
class Drift:
    """A symptom that is too common to be chance."""

    template: Template | None
    signal: Signal
    before: Rate
    now: Rate
    p_value: float
    readings: list[CheckedPage]
    """The pages that show it."""
    is_total: bool
    """Whether every sampled page shows it, and hardly any did before."""

    @property
    def is_sure(self) -> bool:
        """Whether it stands after Bonferroni's correction for all the tests of its template."""
        return self.p_value * _TESTS_PER_SUBJECT * self._subjects <= _FAMILY_P_VALUE

    @property
    def is_believed(self) -> bool:
        """Text that is left unread spoils no row's status, so nothing else would tell of it."""
        return self.is_sure or self.is_total or self.spoils_rows or self.signal.symptom == "followed"

    @property
    def is_alarming(self) -> bool:
        """Whether it calls for a person if nothing can be repaired."""
        if self.signal in (NEW_LAYOUT, NOT_OK):
            return False
        if self.signal == NO_TEMPLATE:
            return self.now.share >= _UNMATCHED_ALARM_SHARE
        return self.now.share >= _ALARM_SHARE and self.p_value * self._subjects <= _FAMILY_P_VALUE

    @property
    def is_harmful(self) -> bool:
        """Whether rows suffer from it, on however few of the pages: they are not `ok`, or lose their text."""
        return self.spoils_rows or (self.is_sure and self.signal.symptom == "short")

    @property
    def spoils_rows(self) -> bool:
        """Whether its rows are not `ok`. That is not one symptom among dozens, and needs no correction."""
        if self.signal in (NO_TEMPLATE, NOT_OK, NEW_LAYOUT):
            return self.signal != NEW_LAYOUT
        is_troubled = 2 * sum(bool(reading.problems) for reading in self.readings) > len(self.readings)
        return is_troubled and (self.is_sure or self._is_their_problem())

    def _is_their_problem(self) -> bool:
        start = f"{self.signal.subject.strip('()')}: "
        return all(any(own.startswith(start) for own in reading.problems) for reading in self.readings)

    @property
    def is_gone(self) -> bool:
        """Whether a value is missing from so many pages that it has not just become rarer.

        A broken rule may find something on a stray page. Where rows stay `ok`, that is taken for the value.
        """
        return self.signal.symptom == "missing" and self.now.share >= (_GONE_SHARE if self.spoils_rows else 1)

    @property
    def is_lost(self) -> bool:
        """Whether it is about a field that an earlier night left without a rule."""
        return self.template is not None and self.signal.subject in lost_fields(self.template)

    @property
    def _subjects(self) -> int:
        return 1 + (len(self.template.baseline.fields) if self.template and self.template.baseline else 0)

    def __str__(self) -> str:
        subject, symptom = self.signal
        place = f"{self.template.name}: " if self.template else ""
        return (
            f"{place}{subject.strip('()')} {_WORDING[symptom]} on {self.now.seen} of the newest "
            f"{self.now.pages} pages (before: {self.before.seen} of {self.before.pages}; "
            f"p = {self.p_value:.1g})"
        )


def find_drifts(wrapper: Wrapper, readings: Sequence[CheckedPage]) -> list[Drift]:
    """`readings` are newest first."""
    drifts: list[Drift] = []
    has_new_layout = False
    for template in wrapper.templates:
        own = [reading for reading in readings if reading.template is template]
        found = _symptom_drifts(template, own)
        layout = [drift for drift in _drifts_of(template, NEW_LAYOUT, own) if drift.is_believed]
        has_new_layout = has_new_layout or bool(layout)
        drifts += found or layout
        # A lost field spoils every row, and is reported by its name.
        if not any(drift.spoils_rows for drift in found) and not lost_fields(template):
            drifts += _drifts_of(template, NOT_OK, own)
    matched, sampled = wrapper.match_rate
    # A change of the markup costs some pages their template, and those may be too few to prove it.
    is_changed = has_new_layout or any(d.is_sure and d.is_alarming and not d.is_lost for d in drifts)
    level = _FOLLOWING_P_VALUE if is_changed else SUSPECT_P_VALUE
    return [*_tested(None, NO_TEMPLATE, Rate(sampled - matched, sampled), readings, level), *drifts]


def _symptom_drifts(template: Template, readings: Sequence[CheckedPage]) -> list[Drift]:
    signals = {signal for reading in readings for signal in reading.signals} - {NEW_LAYOUT, NOT_OK}
    expected = {Signal(name, "missing") for name in retired_fields(template)}
    suspects: list[Drift] = []
    for signal in sorted(signals - expected):
        suspects += _drifts_of(template, signal, readings)
    # Among dozens of tests, one is suspect by chance. Once one is sure, the others are believed too.
    if any(drift.is_believed for drift in suspects):
        return suspects
    # An optional field that no page has any more spoils no row, but is worth a search.
    shortest_run = min(len(readings), _VANISHED_RUN)
    return [drift for drift in suspects if drift.is_gone and drift.now.pages >= shortest_run]


def _drifts_of(template: Template, signal: Signal, readings: Sequence[CheckedPage]) -> Iterator[Drift]:
    if template.baseline and (before := usual_rate(template.baseline, signal)):
        yield from _tested(template, signal, before, [own for own in readings if _could_show(own, signal)])


def templates_in_use(readings: Sequence[CheckedPage]) -> list[Template]:
    return list({id(reading.template): reading.template for reading in readings if reading.template}.values())


def matched_share(readings: Sequence[CheckedPage]) -> float | None:
    matched = sum(reading.template is not None for reading in readings)
    return round(matched / len(readings), 3) if readings else None


def fill_share(readings: Sequence[CheckedPage]) -> float | None:
    """The values that were found, as a share of those that the baselines promise; None with no fields."""
    found = promised = 0.0
    for reading in readings:
        traces = reading.template.baseline.fields if reading.template and reading.template.baseline else {}
        retired = retired_fields(reading.template) if reading.template else []
        for name in reading.values.keys() & traces.keys() - set(retired):
            found += bool(reading.values[name])
            promised += Rate(traces[name].look.filled, traces[name].look.pages).share
    return round(min(1.0, found / promised), 3) if promised else None


def usual_rate(baseline: Baseline, signal: Signal) -> Rate | None:
    """How often the baseline's pages showed the symptom; None if it says nothing of this subject."""
    if trace := baseline.fields.get(signal.subject):
        rate = _field_rate(trace, signal.symptom)
        if rate and rate.pages > baseline.pages:
            return Rate(round(rate.share * baseline.pages), baseline.pages)
        return rate
    if signal.subject == TITLE and 2 * baseline.titles <= baseline.pages + 1:
        return None
    if signal == NOT_OK:
        assumed = round(_RARE_SHARE * baseline.pages)
        return Rate(assumed if baseline.troubled is None else baseline.troubled, baseline.pages)
    if signal.symptom == "followed":
        return None if baseline.followed is None else Rate(baseline.followed, baseline.pages)
    if signal.symptom == "short" and baseline.text_limits:
        return Rate(baseline.text_limits.notices, baseline.pages)
    if signal.symptom == "boilerplate":
        # A line that is not listed may have been on one page; if the list was cut short, on any number.
        return Rate(1, baseline.pages) if len(baseline.stock.split()) < MAX_STOCK else None
    return Rate(0, baseline.pages)


def _field_rate(trace: Trace, symptom: str) -> Rate | None:
    look = trace.look
    if symptom == "missing":
        return Rate(look.pages - look.filled, look.pages)
    is_category = 2 * look.distinct <= look.filled
    is_unique = 5 * look.distinct >= 4 * look.filled
    if (symptom == "words" and not is_category) or (symptom == "repeats" and not is_unique):
        return None
    return Rate(next((pages for name, pages in trace.symptoms.items() if name == symptom), 0), look.filled)


def _could_show(reading: CheckedPage, signal: Signal) -> bool:
    if signal.subject.startswith("("):
        return True
    return signal.subject in reading.values and (
        signal.symptom == "missing" or bool(reading.values[signal.subject])
    )


def _tested(
    template: Template | None,
    signal: Signal,
    before: Rate,
    readings: Sequence[CheckedPage],
    level: float = SUSPECT_P_VALUE,
) -> Iterator[Drift]:
    # Other symptoms come and go with the sort of page, so it takes most of a run to show a change.
    are_troubled = all(reading.problems for reading in readings if signal in reading.signals)
    is_grave = are_troubled or signal.symptom in ("followed", "marks")
    p_value, now = onset(before, [signal in reading.signals for reading in readings], may_be_sparse=is_grave)
    is_total = now.seen == len(readings) > 3 and before.share <= (_RARE_SHARE if template else _FEW_STRAYS)
    # A baseline of a few pages can never give significance, even when nothing is found any more.
    is_void = is_total and (template is None or (signal.symptom == "missing" and not before.seen))
    shown = [reading for reading in readings[: now.pages] if signal in reading.signals]
    drift = Drift(template, signal, before, now, p_value, shown, is_total)
    is_common = not before.seen and now.seen > _MIN_REPEATS and now.share >= _HARMED_SHARE
    if signal.symptom == "missing" and now.seen == len(readings):
        level = _VANISHED_P_VALUE
    if p_value <= level or is_void or (is_common and drift.spoils_rows):
        yield drift
