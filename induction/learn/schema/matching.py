"""A schema's fields on one kind of page, or in one kind of record, from their names alone.

    schema: {maker: text, price: price, currency: currency}
    page:   <h1>Kettle</h1> <p>Marke: Bosch</p> <b>12,50 €</b>

The `name` model rates each column for each field, and the fields are then settled together. A column must
also be readable by a rule, and its values must be of the field's type. The currency reads the price's text.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.formats import with_type
from induction.learn.rank.assign import Match, Standard, assign
from induction.learn.rank.features import column_features, is_breadcrumb, is_declared
from induction.learn.rank.proof import counts_position
from induction.learn.rules.search import write_field
from induction.learn.schema.chances import NEEDED_CHANCE, Landmarks, offers_for
from induction.learn.schema.clues import is_headline
from induction.learn.schema.forms import best_forms
from induction.learn.schema.groups import container_options
from induction.learn.schema.language import language_field
from induction.learn.schema.meanings import end_in, is_name_for, meaning_of
from induction.learn.schema.readers import (
    around_amount,
    gap_filler,
    with_set_phrases,
    with_spare,
    without_item_numbers,
    without_top_of_trail,
    without_zero,
)
from induction.learn.schema.request import Request
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.teach.choosing import taught_by_cells
from induction.learn.teach.refining import refined_without_examples
from induction.page.linked_data import SCRIPTS
from induction.wrapper.fields import Field
from induction.wrapper.formats import NUMBER_TYPES
from induction.wrapper.teaching import Spec

STANDARD = Standard(chance=NEEDED_CHANCE, lead=1.3)
_SHOWN_CANDIDATES = 3


@dataclass
class Matched:
    """What was found of a schema."""

    fields: dict[str, Field] = field(default_factory=dict)
    telling: set[str] = field(default_factory=set)
    """The fields that say what kind of page it is: not a headline or a breadcrumb, which any has."""
    doubtful: set[str] = field(default_factory=set)
    """Those whose column was only likelier than the others."""
    captioned: set[str] = field(default_factory=set)
    """Those that stand once, behind a caption, with values that differ from page to page."""
    nearest: dict[str, list[Column]] = field(default_factory=dict)
    """Each field's likeliest columns, whether or not one was taken."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Why a field's likeliest column could not be read as its type."""

    @property
    def strength(self) -> int:
        return len(self.telling - self.doubtful)


def match_schema(
    schema: Mapping[str, Spec],
    pages: PageSet,
    taught: Sequence[Field] = (),
    *,
    barred: Collection[Column] = (),
    landmarks: Landmarks | None = None,
    may_have_cents: bool = True,
) -> Matched:
    """`taught` are the pages' other fields, whose columns are taken. No `barred` column is."""
    specs = _completed(schema, taught)
    matcher = _Matcher(pages, barred, landmarks or Landmarks((), {}), may_have_cents)
    for own in taught:
        matcher.take(Request(own.name, Spec()), own)
    plain = {name: spec for name, spec in specs.items() if not spec.fields and spec.type != "language"}
    matcher.settle([Request(name, spec) for name, spec in plain.items() if not spec.of])
    for name, spec in plain.items():
        if spec.of:
            matcher.derive(name, spec)
    found = matcher.matched
    matcher.settle(
        [Request(name, spec) for name, spec in plain.items() if spec.of and name not in found.fields]
    )
    for name, spec in specs.items():
        if spec.fields and (group := _group(name, spec, pages)):
            found.fields[name] = group
        elif spec.type == "language" and not pages.outer and (language := language_field(name, pages)):
            found.fields[name] = language
    return found


def unfound(name: str, spec: Spec, *, absent: bool) -> Field:
    """The field as a column that is null. Unless it may be `absent`, each row says why."""
    members = tuple(unfound(own, member, absent=absent) for own, member in spec.fields.items())
    return Field(name, (), spec.many, members=members, absent=absent)


def _completed(schema: Mapping[str, Spec], taught: Sequence[Field]) -> dict[str, Spec]:
    """`salary_max` is the high end of a range, and a currency or a period is that of the first price."""
    prices = [own.name for own in taught if own.format and own.format.type == "price"]
    prices += [name for name, spec in schema.items() if spec.type == "price"]
    specs = {}
    for name, spec in schema.items():
        if spec.type in NUMBER_TYPES and not spec.end:
            spec = replace(spec, end=end_in(name))
        if spec.type in ("currency", "period") and prices and not spec.of:
            spec = replace(spec, of=prices[0])
        specs[name] = spec
    return specs


class _Matcher:
    def __init__(
        self, pages: PageSet, barred: Collection[Column], landmarks: Landmarks, may_have_cents: bool
    ) -> None:
        self.matched = Matched()
        self._pages, self._barred, self._may_have_cents = pages, barred, may_have_cents
        self._landmarks = landmarks
        self._taken: list[tuple[Request, Column]] = []
        self._offers: dict[Request, list[Match]] = {}
        self._unreadable: dict[Request, Column] = {}

    def take(self, request: Request, reader: Field) -> None:
        self.matched.fields[request.name] = reader
        column = Column.read(reader, self._pages) if not reader.members else None
        if column and column.cells:
            self._taken.append((request, column))
            is_in_head = column.node.holder.tag in ("link", "title", "html")
            is_title = request.meaning.place == "headline" or is_headline(column)
            is_common = is_in_head or is_title or is_breadcrumb(column)
            is_blurb = request.meaning.look in ("prose", "image", "link") and not column.is_shown
            if column.distinct > 1 and not (is_common or is_blurb or request.spec.of):
                self.matched.telling.add(request.name)

    def settle(self, requests: Sequence[Request]) -> None:
        offers = {
            request: offers_for(request, self._pages, self._barred, self._landmarks) for request in requests
        }
        for request, own in offers.items():
            self.matched.nearest[request.name] = _distinct(own)
        self._offers |= offers
        assign(offers, list(self._taken), STANDARD, _may_share, self._accepts)

    def derive(self, name: str, spec: Spec) -> None:
        source = self.matched.fields.get(spec.of)
        if source and source.rules and not source.members:
            reader = replace(source, name=name, format=None, required=spec.required)
            # Its source reports a page that lacks the text.
            reader = replace(reader, profile=reader.profile and replace(reader.profile, always=False))
            reader = around_amount(reader, self._pages) if spec.type == "period" else reader
            if typed := self._typed(reader, spec):
                self.take(Request(name, spec), typed)

    def _accepts(self, request: Request, match: Match) -> bool:
        """Take the best form of the column that a rule reads, and that gives values of the type."""
        better = self._unreadable.get(request)
        # That no rule reads the likeliest column makes another value no likelier.
        if better and not match.agrees(Match(better, match.chance)):
            return False
        if self._holds_another_field(request, match.column):
            return False
        reader = None
        for column in best_forms(request, match, self._offers[request], self._barred):
            if request.meaning.look == "price" and self._may_have_cents and _may_be_cents(column):
                return False
            reader = write_field(request.name, column) or taught_by_cells(request.name, column, max_rules=1)
            if reader and match.chance < NEARLY_ALL and _is_counted_link(reader, column):
                return False
            if reader and self._has_surer_copy(request, match, reader):
                return False
            reader = reader and with_spare(reader, gap_filler(request, column, match.column))
            reader = reader and refined_without_examples(replace(reader, many=request.spec.many), self._pages)
            if reader and (typed := self._typed(reader, request.spec)):
                self.take(request, replace(typed, required=request.spec.required))
                if match.chance < MOST:
                    self.matched.doubtful.add(request.name)
                elif _is_own_detail(column):
                    self.matched.captioned.add(request.name)
                return True
        if reader is None:
            self._unreadable.setdefault(request, match.column)
        return False

    def _holds_another_field(self, request: Request, column: Column) -> bool:
        """A card's strip of town, size and rooms is no address. A text may mention anything."""
        if request.meaning.look in ("prose", "") or column.many or column.whole or not column.spans:
            return False
        for other, taken in self._taken:
            is_its_part = other.meaning.kind_of in ("location", "address") or other.meaning.look == "postcode"
            if not is_its_part and column.overlaps(taken) and column_features(column)["lines"] > MOST:
                return True
        return False

    def _has_surer_copy(self, request: Request, match: Match, reader: Field) -> bool:
        """Whether its rules miss many pages, and a less likely column has its values behind a caption."""
        if reader.profile is None or reader.profile.fill > NEARLY_ALL * match.column.fill:
            return False
        others = (own for own in self._offers[request] if NEEDED_CHANCE < own.chance < match.chance)
        return any(own.column.is_marked and own.column.fill == 1 and own.agrees(match) for own in others)

    def _typed(self, reader: Field, spec: Spec) -> Field | None:
        if meaning_of(reader.name).look == "rating":
            reader = without_zero(reader, self._pages)
        if meaning_of(reader.name).place == "breadcrumb" and spec.many:
            reader = without_top_of_trail(reader, self._pages)
        if spec.many and is_name_for(reader.name, "instruction"):
            reader = without_item_numbers(reader, self._pages)
        if spec.type in NUMBER_TYPES or meaning_of(reader.name).look == "price":
            reader = with_set_phrases(reader, self._pages, is_text=spec.type == "text")
        try:
            typed = with_type(reader, spec, self._pages)
        except ValueError as doubt:
            self.matched.doubts.setdefault(reader.name, str(doubt))
            return None
        readable = len(Column.read(typed, self._pages, checked=True).cells)
        return typed if readable > NEARLY_ALL * len(Column.read(reader, self._pages).cells) else None


def _is_own_detail(column: Column) -> bool:
    is_varied = column.distinct > MOST * len(column.pages)
    is_single = column.crowd == 1 and not column.many
    return column.is_marked and is_single and is_varied and not is_headline(column)


def _is_counted_link(reader: Field, column: Column) -> bool:
    """The first item of a menu or of a box of neighbours may look like any value."""
    if column.pages.outer or column.is_marked or not counts_position(reader):
        return False
    features = column_features(column)
    return features["linked"] == 1 and features["repeated_around"] > 0 and not features["breadcrumb"]


def _may_share(a: Request, b: Request) -> bool:
    """The two ends of a range are in one column, and a page that was never changed has one date."""
    if any(one.means("published") and other.means("modified") for one, other in ((a, b), (b, a))):
        return True
    return bool(a.spec.end and b.spec.end and a.spec.end != b.spec.end)


def _may_be_cents(column: Column) -> bool:
    """Scripts often count money in hundredths, and nothing says so."""
    return bool(column.cut.json) and not is_declared(column) and all(map(str.isdecimal, column.texts))


def _distinct(ranking: Sequence[Match]) -> list[Column]:
    """The first few that are not other forms of a likelier one."""
    kept: list[Match] = []
    for match in ranking:
        if len(kept) < _SHOWN_CANDIDATES and not any(own.agrees(match) for own in kept):
            kept.append(match)
    return [match.column for match in kept]


def _group(name: str, spec: Spec, pages: PageSet) -> Field | None:
    """The group in the containers in which the most of its members are found."""
    best, most = None, min(1, len(spec.fields) - 1)
    for group in container_options(Request(name, spec), pages):
        is_stated = group.rules[0].xpath == SCRIPTS
        found = match_schema(spec.fields, pages.inside(group), may_have_cents=not is_stated).fields
        filled = sum(bool(own.profile and own.profile.fill > MOST) for own in found.values())
        if filled > most:
            members = (found.get(own) or unfound(own, m, absent=True) for own, m in spec.fields.items())
            best, most = replace(group, members=tuple(members)), filled
    return best
