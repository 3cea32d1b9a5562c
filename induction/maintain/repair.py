"""Finding a template's fields, groups and main list again on pages that have changed."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log

from msgspec.structs import replace

from induction.learn.baseline import first_items
from induction.learn.carry import for_sibling
from induction.learn.columns.column import Column, texts_of
from induction.learn.columns.profile import has_new_name, shape, take_profile
from induction.learn.columns.types import kind_of
from induction.learn.columns.units import PageSet
from induction.learn.formats import format_of
from induction.learn.lists.features import ranked_regions
from induction.learn.rank.assign import Match
from induction.learn.rank.features import is_part_of_link
from induction.learn.rank.match import Found, find_columns
from induction.learn.rank.proof import Proof, counts_position, proof_of
from induction.learn.rank.wanted import Wanted, known_pages
from induction.learn.records import discover_records
from induction.learn.rules.containers import container_rule
from induction.learn.rules.search import MAX_RULES, profiled, write_field
from induction.learn.sample import TemplateSample
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.teach.choosing import learn_field, taught_by_cells
from induction.learn.teach.goals import Goal
from induction.maintain.health import POSTS
from induction.maintain.losses import NO_LIST
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field, Rule, containers, rule_texts
from induction.wrapper.formats import DATE_TYPES, NUMBER_TYPES
from induction.wrapper.model import Edit, Template
from induction.wrapper.profile import Profile
from induction.wrapper.records import Records
from induction.wrapper.teaching import RECORDS, Spec
from induction.wrapper.values.currencies import may_be_same

# More pages make the search slower and no surer.
_SEARCH_PAGES = 16
_MAX_REGIONS = 6
# Teasers share a few members with the main list, but not this many.
_MANY_MEMBERS = 6


@dataclass(frozen=True, slots=True)
class Doubts:
    """What the health check said of a template whose pages keep their layout."""

    suspect: Collection[str] = ()
    """The subjects that drifted."""
    broken: Collection[str] = ()
    """Those of them whose rules cannot be left as they are."""
    rarer: Mapping[str, float] = field(default_factory=dict)
    """For those that are only missing more often, the share of the newest pages that have them."""
    gone: Collection[str] = ()
    """Those that the newest pages all lack."""


@dataclass(slots=True)
class Repair:
    fields: tuple[Field, ...] = ()
    records: tuple[Records, ...] = ()
    found: dict[str, float] = field(default_factory=dict)
    """The chance of each field that was searched for and found."""
    lost: list[str] = field(default_factory=list)
    guesses: dict[str, Field] = field(default_factory=dict)
    """For a person to judge: fields as they would read a column that is likely theirs, but not proven."""
    idle: dict[str, Field] = field(default_factory=dict)
    """The lost fields whose rules go by names and now find nothing, as they were."""

    def take_in(self, members: "Repair") -> None:
        self.found |= members.found
        self.lost += members.lost
        self.guesses |= members.guesses
        self.idle |= members.idle


class Repairer:
    """Looks for the fields of old templates in one sample."""

    def __init__(self, sample: TemplateSample) -> None:
        self._sample = sample
        self._pages = PageSet(sample.short_pages.units[:_SEARCH_PAGES])

    def repair(self, old: Template, doubts: Doubts | None = None) -> Repair:
        """With no `doubts` the layout is new, and no rule is trusted for having worked before."""
        if old.baseline is None:
            return Repair(old.fields, old.records)
        search = _Search(old.baseline, doubts, self, old.edits)
        known = self.known_pages(old.baseline)
        repair = search.fields(old.fields, self._pages, "", known)
        # The search saw only some of the pages, and the others may lack a value.
        repair.fields = tuple(
            for_sibling(own, self._sample.pages) if own.name in repair.found else own for own in repair.fields
        )
        repair.records = search.records(old.records, self._pages, known, repair)
        return repair

    def known_pages(self, baseline: Baseline) -> dict[int, str]:
        """`known_pages`, of those that are searched."""
        return {
            place: key for place, key in known_pages(baseline, self._sample).items() if place < _SEARCH_PAGES
        }

    @cached_property
    def discovered(self) -> tuple[Records, ...]:
        return discover_records(self._pages)

    @cached_property
    def regions(self) -> list[Rule]:
        """Rules for the sample's repeated parts, of which one may be a group's containers."""
        likeliest = (region.elements for region, _ in ranked_regions(self._pages)[:_MAX_REGIONS])
        regions = [
            found.rule.xpath for own in likeliest if (found := container_rule(self._pages, own, many=True))
        ]
        return list(map(Rule, dict.fromkeys([*(layout.each for layout in self.discovered[:1]), *regions])))


@dataclass(frozen=True, slots=True)
class _Search:
    baseline: Baseline
    doubts: Doubts | None
    repairer: Repairer
    edits: Sequence[Edit] = ()

    def fields(
        self, fields: Sequence[Field], pages: PageSet, prefix: str, known: Mapping[int, str]
    ) -> Repair:
        wanted = [self._wanted(f, prefix, known) for f in fields if self._is_traced(f, prefix)]
        kept, sought = [], {}
        for own in wanted:
            name = prefix + own.field.name
            if self._trusts(name) and _fills(own, own.read_from(pages)):
                kept.append((own, own.read_from(pages)))
            else:
                # Where the old rule works on other new pages, those that it misses likely lack the value.
                is_gone = self.doubts is None or name in self.doubts.broken
                # Nor is what fills the place of a value that an earlier night saw go that value.
                was_shown = bool(own.field.rules) and not own.field.absent
                sought[own] = Proof.UNCHANGED if is_gone and was_shown else Proof.STATED
        matches = find_columns(sought, kept, pages, _is_readable) if sought else {}
        repair, in_doubt = Repair(), {own.field.name: own for own in sought}
        for old in fields:
            if old.members:
                new = self._group(old, pages, prefix, known, repair)
            elif old.name in in_doubt:
                new = self._field(in_doubt[old.name], matches.get(old.name), pages, prefix, repair)
            else:
                new = old
            repair.fields += (new,)
        return repair

    def records(
        self, layouts: tuple[Records, ...], pages: PageSet, known: Mapping[int, str], repair: Repair
    ) -> tuple[Records, ...]:
        if not layouts or self._trusts_all(RECORDS):
            return layouts
        first = layouts[0]
        is_rarer = self.doubts is not None and RECORDS in self.doubts.rarer
        if first.text:
            if any(layout.text for layout in self.repairer.discovered):
                repair.found[RECORDS] = 0.0
                return tuple(
                    _with_keys_of(first, new, repair, self.edits) for new in self.repairer.discovered
                )
            if is_rarer:
                return tuple(replace(layout, always=False) for layout in layouts)
            repair.lost.append(RECORDS)
        else:
            old = Field(RECORDS, (Rule(first.each),), many=True, members=first.fields)
            group = self._group(old, pages, "", known, repair)
            if group is old and is_rarer:
                return tuple(replace(layout, always=False) for layout in layouts)
            if group.rules:
                each = " | ".join(rule.xpath for rule in group.rules)
                return (
                    replace(first, each=each, fields=group.members, only=first.only and each == first.each),
                )
        if first.each == NO_LIST and not first.always:
            repair.lost.remove(RECORDS)
            return layouts
        return (replace(first, each=NO_LIST, always=True),)

    def _field(
        self, wanted: Wanted, found: Found | None, pages: PageSet, prefix: str, repair: Repair
    ) -> Field:
        old, name = wanted.field, prefix + wanted.field.name
        if self.doubts and _has_become_a_list(wanted, pages):
            return old  # It goes on saying that there are several.
        new = _rewritten(wanted, found.match.column) if found else None
        is_fuller = (
            found and new and found.is_proven and found.match.column.fill > wanted.read_from(pages).fill
        )
        if self.doubts and name in self.doubts.rarer and not is_fuller and _has_stand_in(wanted, pages):
            return old  # It goes on saying that it is missing.
        # That older pages still have it does not find it again.
        is_gone = self.doubts is not None and name in self.doubts.gone
        is_only_on_older = is_gone and not is_fuller and wanted.read_from(pages).fill < MOST
        if found and new and found.is_proven and not is_only_on_older:
            repair.found[name] = found.match.chance
            return new
        if self._trusts(name):
            return old
        if new and not old.absent and not (found and found.is_proven):
            repair.guesses[name] = new
        if self.doubts and old.rules and name not in self.doubts.broken and not _is_misread(wanted, pages):
            return old if new else _as_optional(old, self.doubts.rarer.get(name))
        if self.doubts and old.rules and not counts_position(old) and _finds_nothing(old, pages):
            repair.idle[name] = old
        repair.lost += [] if old.absent else [name]
        return without_rules(old)

    def _group(
        self, old: Field, pages: PageSet, prefix: str, known: Mapping[int, str], repair: Repair
    ) -> Field:
        """The group in those containers in which its members are found best."""
        name = prefix + old.name
        if (old.absent and not old.rules) or self._trusts_all(name):
            return old
        best: tuple[float, Field, Repair] | None = None
        for group in self._placings(old, pages):
            inner = pages.inside(group)
            search = self if group is old else _Search(self.baseline, None, self.repairer)
            members = search.fields(old.members, inner, f"{name}.", first_items(inner, known))
            present = sum(not member.absent for member in old.members)
            unfound = set(members.lost) - members.guesses.keys()
            if 2 * len(unfound) > present or len(members.lost) >= present:
                continue
            if group is old and (self.doubts or not members.lost):
                best = 0.0, group, members
                break
            points = sum(members.found.values()) - self._size_change(name, group, pages)
            # Likelier lists come first, and a part of one only seems better for being fuller.
            if best is None or points > best[0] + MOST:
                best = points, group, members
            if len(members.found) >= _MANY_MEMBERS:
                break
        if best is None and self.doubts and name in self.doubts.rarer:
            return old
        if best is None:
            repair.lost += [] if old.absent else [name]
            return without_rules(old)
        repair.take_in(best[2])
        return replace(best[1], members=best[2].fields, absent=False)

    def _placings(self, old: Field, pages: PageSet) -> Iterator[Field]:
        def selects(group: Field) -> bool:
            return any(containers(group, unit.scope) for unit in pages.units)

        if selects(old):
            yield old
        rules = [Rule(".")] if not old.many else [] if pages.outer else self.repairer.regions
        yield from filter(selects, (replace(old, rules=(rule,)) for rule in rules))

    def _size_change(self, name: str, group: Field, pages: PageSet) -> float:
        """A row of three teasers has the members of a list of twenty products, but not its length."""
        sizes = sorted(filter(None, (len(containers(group, unit.scope)) for unit in pages.units)))
        trace = self.baseline.fields.get(name)
        return len(group.members) / 8 * abs(log(sizes[len(sizes) // 2] / trace.look.count)) if trace else 0.0

    def _wanted(self, old: Field, prefix: str, known: Mapping[int, str]) -> Wanted:
        trace = self.baseline.fields[prefix + old.name]
        return Wanted(old, trace, known, self.baseline.caption_set)

    def _is_traced(self, old: Field, prefix: str) -> bool:
        trace = self.baseline.fields.get(prefix + old.name)
        return not old.members and trace is not None and trace.look.filled > 0

    def _trusts(self, name: str) -> bool:
        return self.doubts is not None and name not in self.doubts.suspect

    def _trusts_all(self, group: str) -> bool:
        subjects = (group, POSTS) if group == RECORDS else (group,)
        return self.doubts is not None and not any(
            name in subjects or name.startswith(f"{group}.") for name in self.doubts.suspect
        )


def with_main_text(repair: Repair, old: Template, new: Template, sample: TemplateSample) -> Repair:
    """A lost field that was the page's main text, as a description often is, is the new main text."""
    if old.content is None or new.content is None or new.content.drop or new.marks == old.marks:
        return repair
    was_text, is_text = (tuple(map(Rule, own.keep)) for own in (old.content, new.content))
    fields, lost = list(repair.fields), list(repair.lost)
    for place, own in enumerate(old.fields):
        if own.name in lost and own.rules == was_text and not own.format:
            found = profiled(replace(own, rules=is_text), sample.pages)
            if found.profile and found.profile.fill > NEARLY_ALL:
                fields[place] = found
                lost.remove(own.name)
    guesses = {name: own for name, own in repair.guesses.items() if name in lost or name not in repair.lost}
    return dataclasses.replace(repair, fields=tuple(fields), lost=lost, guesses=guesses)


def without_rules(field: Field) -> Field:
    """The field as a column that is null on every row, and says why."""
    return replace(field, rules=())


def _is_misread(wanted: Wanted, pages: PageSet) -> bool:
    """Whether its old rule reads something else, or an element with a new name that nothing speaks for."""
    current = wanted.read_from(pages)
    if not current.cells:
        return False
    proof = proof_of(wanted, current)
    renamed = sum(has_new_name(cell, wanted.trace.setting) for cell in current.cells.values())
    return proof == Proof.AGAINST or (proof == Proof.NONE and renamed > NEARLY_ALL * len(current.cells))


def _finds_nothing(field: Field, pages: PageSet) -> bool:
    return not any(rule_texts(rule, unit.scope) for rule in field.rules for unit in pages.units)


def _has_become_a_list(wanted: Wanted, pages: PageSet) -> bool:
    """Whether its rule finds names side by side, as of co-authors. The first alone would be a wrong value."""
    old = wanted.field
    if old.many or not old.rules or wanted.trace.look.digits:
        return False
    lacking = [unit for at, unit in enumerate(pages.units) if at not in wanted.read_from(pages).cells]
    lists = 0
    for unit in lacking:
        items = unit.scope.elements(old.rules[0].xpath)
        are_twins = len({(item.getparent(), item.tag, item.get("class")) for item in items}) == 1
        is_inline = all(item.tag not in BLOCK_TAGS for item in items)
        lists += len(items) > 1 and are_twins and is_inline
    return lists > MOST * len(lacking)


def _has_stand_in(wanted: Wanted, pages: PageSet) -> bool:
    """Whether the pages that lack the field have a like figure in its place, so that it is no rarer."""
    offset, lacking = wanted.trace.setting.offset, len(pages) - len(wanted.read_from(pages).cells)
    if offset is None or not wanted.trace.look.digits or wanted.trace.setting.label:
        return False
    shapes, count = wanted.trace.look.shapes, 0
    for index, unit in enumerate(pages.units):
        place = pages.headlines[index] + offset
        near = unit.leaves[max(0, place) : place + 2] if index not in wanted.read_from(pages).cells else []
        count += any(shape(leaf.text) in shapes and kind_of(leaf.text) in ("price", "date") for leaf in near)
    return count > MOST * lacking


def _as_optional(field: Field, fill: float | None) -> Field:
    """A field that every sampled page had, and that is now on this share of the pages."""
    if fill is None or field.profile is None or not field.profile.always:
        return field
    return replace(field, profile=replace(field.profile, always=False, fill=round(fill, 3)))


def _is_readable(wanted: Wanted, match: Match) -> bool:
    new = _rewritten(wanted, match.column)
    if new is None:
        return False
    was_in_link = "a" in wanted.trace.setting.tags.split()[1:]
    return was_in_link or not (counts_position(new) and is_part_of_link(match.column))


def _rewritten(wanted: Wanted, column: Column) -> Field | None:
    known = column.pages.remembered(_written_fields)
    if (wanted, column) not in known:
        learned = _learned(wanted, column)
        known[wanted, column] = learned and _reading(wanted.field, learned, column.pages)
    return known[wanted, column]


def _learned(wanted: Wanted, column: Column) -> Field | None:
    """Known values vouch for a column that takes two rules, as where pages word its caption in two ways."""
    name = wanted.field.name
    written = write_field(name, column)
    if written and not column.reader:
        written = _retaught(wanted, column, written) or written
    if column.reader or not len(wanted.agreeing(column)) == len(wanted.seen) > 1:
        return written
    if written and Column.read(written, column.pages).keys == column.keys:
        return written
    taught = taught_by_cells(name, column, max_rules=2)
    return taught if taught and Column.read(taught, column.pages).keys == column.keys else written


def _retaught(wanted: Wanted, column: Column, written: Field) -> Field | None:
    """A surer field than `written`, if that counts positions or misses pages where the old field did not.

    The column may lack the pages on which the value stands a little apart, as a price on sale does.
    """
    look = wanted.trace.look
    is_counted = counts_position(written) and not counts_position(wanted.field)
    is_sparse = column.fill < 1 and look.filled == look.pages
    if not (is_counted or is_sparse):
        return None
    goals = [Goal(unit, cell.values) for unit, cell in column.sample[:MAX_RULES]]
    taught = learn_field(written.name, goals, column.pages, many=column.many)
    if taught is None or counts_position(taught):
        return None
    read = Column.read(taught, column.pages)
    is_true = all(column.keys.get(unit, key) == key for unit, key in read.keys.items())
    is_as_full = len(read.keys.keys() & column.keys.keys()) > NEARLY_ALL * len(column.cells)
    return taught if is_true and is_as_full and (is_counted or read.fill > column.fill) else None


def _written_fields(_: PageSet) -> dict[tuple[Wanted, Column], Field | None]:
    return {}


def _reading(old: Field, learned: Field, pages: PageSet) -> Field | None:
    """The field with its name and type, and the learned rules; None if the values are not of that type."""
    blanks = tuple(dict.fromkeys((*old.blanks, *learned.blanks)))
    field = replace(old, rules=learned.rules, blanks=blanks, profile=learned.profile, absent=False)
    texts = [texts_of(field, unit.scope) for unit in pages.units]
    if old.profile and learned.profile:
        profile = _inherited_profile(old.profile, learned.profile, texts)
        # The pages from while it was not shown are still read.
        was_shown = bool(old.rules) and not old.absent
        field = replace(field, profile=replace(profile, always=profile.always and was_shown))
    if old.format is None or old.format.type not in (*NUMBER_TYPES, *DATE_TYPES):
        return field
    # The site may write dates and numbers in a new way; consumers get them as before.
    try:
        form = format_of(field, Spec(old.format.type, end=old.format.end), pages)
    except ValueError:
        return None
    # Amounts in another currency or unit are another column, however well they fit.
    if old.format.measure and form.measure not in ("", old.format.measure):
        return None
    if old.format.currency and form.currency and not may_be_same(old.format.currency, form.currency):
        return None
    return replace(field, format=replace(form, measure=old.format.measure or form.measure))


def _inherited_profile(old: Profile, new: Profile, texts: Sequence[Sequence[str]]) -> Profile:
    """On an odd page, a new rule may read a paragraph or a whole price box. That stays refused."""
    # A redesign may write every figure in a new shape, but not turn figures into words.
    lenient = replace(old, firm=tuple(trait for trait in old.firm if trait in ("length", "digits")))
    usual = [own for own in texts if all(map(lenient.allows, own))]
    if 0 < len(texts) - len(usual) < SOME * len(texts):
        kept = take_profile(usual)
        firm = tuple(dict.fromkeys((*lenient.firm, *new.firm)))
        new = replace(new, length=kept.length, shapes=kept.shapes, firm=firm)
    return replace(new, always=False) if old.fill < 1 else new


def _fills(wanted: Wanted, column: Column) -> bool:
    """On pages that are known to have changed, a far emptier column is worth a search, proven or not."""
    look = wanted.trace.look
    return column.fill > NEARLY_ALL * look.filled / look.pages


def _with_keys_of(old: Records, new: Records, repair: Repair, edits: Sequence[Edit]) -> Records:
    """Posts that were discovered anew, with the keys that the old ones had."""
    names = {edit.was: edit.at[-1] for edit in edits if edit.action == "renamed" and edit.is_within(RECORDS)}
    renamed = [replace(member, name=names.get(member.name, member.name)) for member in new.fields]
    found = {member.name: member for member in renamed}
    lost = (f"{RECORDS}.{member.name}" for member in old.fields if member.name not in found)
    repair.lost += [name for name in lost if name not in repair.lost]
    return replace(
        new, fields=tuple(found.get(member.name) or without_rules(member) for member in old.fields)
    )
