"""Building a candidate wrapper from the pages that have changed.

Pages that keep their template's marks get that template with new rules. The others are induced afresh,
and each template that comes out takes the name and columns of the one it succeeds. Old templates stay
behind the new ones, so that older captures are still read.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median_low

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.baseline import with_baseline
from induction.learn.columns.naming import unique
from induction.learn.content.analysis import analyse
from induction.learn.induce import induce_layout
from induction.learn.sample import TemplateSample
from induction.learn.sampling import SampledPage, digest, distinct
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.tables import Tables
from induction.learn.templates.grouping import group_by_headline, group_by_template
from induction.maintain.health import TEXT, TITLE, CheckedPage, Drift
from induction.maintain.lineage import Descent, Layout, descent_of, old_signs
from induction.maintain.losses import is_asked_for, read_names, retired_fields, with_retired
from induction.maintain.repair import Doubts, Repair, with_main_text
from induction.maintain.strictness import as_strict_as
from induction.page.metadata import Origin
from induction.page.model import Document
from induction.wrapper.fields import Field, read_fields
from induction.wrapper.model import Provenance, Settings, Template, Wrapper
from induction.wrapper.places import named_fields
from induction.wrapper.routing import fit

# Pages that have nearly all of a template's marks are still of its layout.
_SAME_LAYOUT_SHARE = 0.9
# Pages that lack a field, which other new pages have, may lack the marks of its part too.
_OPTIONAL_PARTS_SHARE = 0.65
# A rule that fails on this share of the newest pages cannot be left in place.
_BROKEN_SHARE = 0.8
# So few pages are easily split by their optional parts, into groups too small to search.
_FEW_PAGES = 16
_SEARCHABLE_PAGES = 4
# A template that should have had this many of the newest pages, and has none, is gone.
_EXPECTED_PAGES = 3
_NOT_REAL = "look like error, consent or login pages: they say almost nothing of their own"


@dataclass(frozen=True, slots=True, eq=False)
class Succession:
    """A new template, and the one that it follows; none if it is really new."""

    old: Template | None
    new: Template
    sample: TemplateSample
    repair: Repair = field(default_factory=Repair)


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    wrapper: Wrapper
    successions: list[Succession]
    refusals: list[str]
    """Why some of the changed pages got no template."""
    heirless: list[Template]
    """The vanished templates of which some of the changed pages should have been, and that none succeeds."""


def rebuild(
    current: Wrapper, drifts: Sequence[Drift], changed: Sequence[CheckedPage], vanished: Collection[str]
) -> Candidate:
    """`vanished` names the templates whose pages no longer come."""
    doubted = [drift.template for drift in drifts if drift.signal.subject == TEXT]
    readers = {own.document: own.template for own in changed if own.text and own.template not in doubted}
    draft = _Draft(current, set(vanished), readers)
    strangers = [reading.document for reading in changed if reading.template is None]
    for template in current.templates:
        documents = [reading.document for reading in changed if reading.template is template]
        doubts = _doubts([drift for drift in drifts if drift.template is template])
        lack_parts = bool(doubts.rarer) and template.name not in vanished
        # A field that goes costs no page its template, so then the markup has changed more widely.
        gone = 0 if any(reading.template is None for reading in changed) else len(doubts.gone)
        if documents and _keeps_layout(template, documents, lack_parts, gone):
            draft.amend(template, documents, doubts)
        else:
            strangers += documents
    ranks = {reading.document: rank for rank, reading in enumerate(changed)}
    draft.induce(draft.gather(sorted(strangers, key=ranks.__getitem__)))
    wrapper = replace(
        current,
        hosts=tuple(sorted({*current.hosts, *draft.hosts})),
        templates=_succeeded(current.templates, draft.successions),
        noise=tuple(dict.fromkeys((*draft.noise, *current.noise))),
        provenance=Provenance(
            "repaired",
            settings=current.provenance.settings,
            sample=tuple(sorted(digest(reading.document.page) for reading in changed)),
        ),
    )
    return Candidate(wrapper, draft.successions, draft.refusals, draft.missing(len(strangers)))


def is_expected(template: Template, pages: int) -> bool:
    """Whether, going by its share of the old sample, a few of so many pages should be the template's."""
    old = template.baseline
    return old is not None and pages * old.pages >= _EXPECTED_PAGES * old.matched[1]


@dataclass(eq=False)
class _Draft:
    current: Wrapper
    heirless: set[str]
    """The names of the vanished templates that have no successor yet."""
    text_readers: Mapping[Document, Template | None]
    """For each page whose text is in no doubt, the current template that reads it."""
    successions: list[Succession] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    noise: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()

    def amend(self, old: Template, documents: list[Document], doubts: Doubts) -> None:
        """New rules for what has drifted in a template whose layout stands."""
        pages, new = _distinct(documents), old
        if len(pages) > 1 and (TEXT in doubts.suspect or TITLE in doubts.suspect):
            fresh = analyse(pages, (), self._settings).template
            new = replace(old, title=fresh.title, content=fresh.content)
        layout = Layout.of(new, [page.document for page in pages])
        is_real = old.baseline and layout.measures_up_to(old.baseline) and not _stay_stubs(old, layout)
        if len(pages) > 1 and is_real:
            self.successions.append(self._succession(old, layout, layout.repairer.repair(old, doubts)))
        elif len(documents) > 1:
            self.refusals.append(f"{len(documents)} pages of the template {old.name} {_NOT_REAL}")

    def gather(self, documents: list[Document]) -> list[Document]:
        """Give one template to those of a few pages that hold an old template's fields; return the rest."""
        own = self._of_main_kind(documents) if len(documents) <= _FEW_PAGES else documents
        while 1 < len(_distinct(own)) <= _FEW_PAGES and 2 * len(own) > len(documents):
            layout = self._layout_of(own, documents)
            if len(layout.namesakes(self.current.templates)) > 1:
                break
            descent = descent_of(layout, self.current.templates, self.heirless)
            if not descent or not descent.has_its_fields or self._is_slight(descent.old):
                break
            if self._hidden_kind(layout, descent):
                break
            holders = [document for document in own if _holds_fields(document, descent.repair.fields)]
            if len(holders) == len(own):
                self.successions.append(self._heir(layout, descent))
                return [document for document in documents if document not in own]
            own = holders
        return documents

    def _of_main_kind(self, documents: list[Document]) -> list[Document]:
        """The largest group of like pages, and the pages in which rules for that group find the fields.

        Rules for mixed pages are loose enough to take a shelf's heading and first price for a product's.
        """
        pages = _distinct(documents)
        group = next(iter(group_by_template(pages)), []) if len(pages) > _SEARCHABLE_PAGES else []
        if len(group) == len(pages) or len(group) < max(_SEARCHABLE_PAGES, len(pages) / 2):
            return documents
        main = [page.document for page in group]
        layout = self._layout_of(main, documents)
        descent = descent_of(layout, self.current.templates, self.heirless)
        if not descent or not descent.has_its_fields:
            return documents
        fields = descent.repair.fields
        return [own for own in documents if own in main or _belongs_with(layout.template, own, fields)]

    def induce(self, documents: list[Document]) -> None:
        """Templates for pages that fit none. The largest group has first claim on a vanished name."""
        if len(documents) < 2:
            return
        try:
            induction = induce_layout(self.current.site, [d.page for d in documents], self._settings)
        except InductionError:
            are_copies = len(_distinct(documents)) < len(documents)
            self.refusals.append(f"{len(documents)} pages {_NOT_REAL if are_copies else 'share no template'}")
            return
        self.noise, self.hosts = induction.wrapper.noise, induction.wrapper.hosts
        layouts = []
        for template in induction.wrapper.templates:
            layouts += self._divided(Layout(template, induction.samples[template.name]), documents)
        found: dict[Layout, Succession] = {}
        is_all_vanished = all(template.name in self.heirless for template in self.current.templates)
        for layout in sorted(layouts, key=lambda layout: -len(layout.sample.documents)):
            is_sole = is_all_vanished and 2 * len(layout.sample.documents) > len(documents)
            if placed := self._placed(layout, [*self.successions, *found.values()], is_sole):
                found[layout] = placed
            else:
                self.refusals.append(f"{len(layout.sample.documents)} pages {_NOT_REAL}")
        self.successions += (found[layout] for layout in layouts if layout in found)

    def _divided(self, layout: Layout, documents: Sequence[Document]) -> list[Layout]:
        """A new theme can make two kinds of page look alike. Only one of them has the old one's fields."""
        if len({template.name for template in self.current.templates}) < 2:
            return [layout]
        descent = descent_of(layout, self.current.templates, self.heirless)
        kinds = self._hidden_kind(layout, descent) if descent else []
        if descent and descent.has_its_fields and not kinds:
            kinds = _kinds(layout, descent.repair.fields)
        return [self._layout_of(own, documents) for own in kinds] or [layout]

    def _hidden_kind(self, layout: Layout, descent: Descent) -> list[list[Document]]:
        """Detail pages that end in a row of teasers have all the fields of a list page, and their own too."""
        for old in self.missing(len(layout.sample.documents)):
            if read_names(old) <= read_names(descent.old):
                continue
            if kinds := _kinds(layout, old.fields) or _kinds(layout, layout.repairer.repair(old).fields):
                return kinds
            # A page builder makes every kind of page from the same boxes, but not their headlines.
            for own in group_by_headline(_distinct(layout.sample.documents)):
                part = Layout.of(layout.template, [page.document for page in own])
                repair = part.repairer.repair(old)
                if len(repair.found) > len(repair.lost) and (kinds := _kinds(layout, repair.fields)):
                    return kinds
        return []

    def missing(self, pages: int) -> list[Template]:
        """The templates of which some of so many pages should be, and that have no successor yet."""
        newest = {template.name: template for template in reversed(self.current.templates)}
        succeeded = {step.old.name for step in self.successions if step.old}
        return [
            newest[name] for name in sorted(self.heirless - succeeded) if is_expected(newest[name], pages)
        ]

    def _layout_of(self, own: Sequence[Document], documents: Sequence[Document]) -> Layout:
        pages, others = _distinct(own), [document for document in documents if document not in own]
        return Layout.of(analyse(pages, others, self._settings).template, [page.document for page in pages])

    def _placed(self, layout: Layout, siblings: Sequence[Succession], is_sole: bool) -> Succession | None:
        namesakes = layout.namesakes(self.current.templates)
        for sibling in siblings:
            # Rules that were proven on a larger group are surer than a new search of a small one.
            holders = (
                _belongs_with(sibling.new, own, sibling.repair.fields) for own in layout.sample.documents
            )
            is_akin = sibling.old and namesakes <= {sibling.old.name}
            is_fit = is_akin and len(sibling.repair.found) > 1 and all(holders)
            if sibling.old and is_fit and not self._has_fuller_rival(sibling.old):
                return self._succession(sibling.old, layout, sibling.repair)
        if descent := descent_of(layout, self.current.templates, self.heirless, is_sole=is_sole):
            return self._heir(layout, descent)
        for sibling in siblings:
            # Pages that lack most of the optional parts are still of the template that read one of them.
            if sibling.old and namesakes == {sibling.old.name}:
                return self._succession(sibling.old, layout, sibling.repair)
        if not layout.is_substantial:
            return None
        name = unique(
            layout.template.name, {t.name for t in (*self.current.templates, *(s.new for s in siblings))}
        )
        [new] = Tables({name: layout.sample}).filled(
            [replace(layout.template, name=name)], None, self.current
        )
        return Succession(None, with_baseline(new, layout.sample, self.current.match_rate), layout.sample)

    def _is_slight(self, old: Template) -> bool:
        """Pages of any kind may have the few fields of such a template, and mixed pages only those."""
        return 2 * len(read_names(old)) < max(len(read_names(other)) for other in self.current.templates)

    def _has_fuller_rival(self, old: Template) -> bool:
        """Live adverts have all the fields of expired ones, and are still of another template."""
        return any(read_names(old) < read_names(other) for other in self.current.templates)

    def _heir(self, layout: Layout, descent: Descent) -> Succession:
        self.heirless.discard(descent.old.name)
        return self._succession(descent.old, layout, descent.repair)

    def _succession(self, old: Template, layout: Layout, repair: Repair) -> Succession:
        layout = self._with_old_text(old, layout)
        repair = with_main_text(repair, old, layout.template, layout.sample)
        new = replace(
            layout.template,
            name=old.name,
            fields=repair.fields,
            records=repair.records,
            baseline=old.baseline,
        )
        unasked = [name for name in repair.lost if not is_asked_for(name, old, self.current.teaching)]
        new = with_retired(new, unasked, repair.idle, layout.sample.pages)
        signs = () if _reads_alike(old, new) else old_signs(old, new, layout.sample.documents)
        new = replace(new, unless=tuple(dict.fromkeys((*signs, *new.unless))))
        new = with_baseline(new, layout.sample, self.current.match_rate)
        return Succession(old, as_strict_as(old, new), layout.sample, repair)

    def _with_old_text(self, old: Template, layout: Layout) -> Layout:
        """A rule for the text that still holds is kept. One from a few pages may take another part."""
        documents = layout.sample.documents
        read = sum(self.text_readers.get(document) is old for document in documents)
        if read <= MOST * len(documents) or old.content == layout.template.content:
            return layout
        kept = Layout.of(replace(layout.template, content=old.content), documents)
        return kept if all(content.text for content in kept.sample.contents) else layout

    @property
    def _settings(self) -> Settings:
        return replace(self.current.provenance.settings or Settings(), encoding=self.current.encoding)


def _reads_alike(old: Template, new: Template) -> bool:
    """Then pages need not be told apart: some only lack a part that had always been there."""
    before, after = ([(name, field.rules) for name, field in named_fields(own)] for own in (old, new))
    lists = [[layout.each for layout in own.records] for own in (old, new)]
    is_same_frame = (old.marks, old.title, old.content) == (new.marks, new.title, new.content)
    return (
        is_same_frame
        and before == after
        and lists[0] == lists[1]
        and retired_fields(old) == retired_fields(new)
    )


def _succeeded(templates: Sequence[Template], successions: Sequence[Succession]) -> tuple[Template, ...]:
    """The new templates, then the old ones that a page can still reach."""
    ranked = [s.new for s in successions if not s.old or s.old.marks != s.new.marks]
    for old in templates:
        # An amended template takes its old one's rank, since the first of equal fits wins.
        amended = [s.new for s in successions if s.old is old and s.new.marks == old.marks]
        ranked += amended if any(new.unless == old.unless for new in amended) else [*amended, old]
    return tuple(ranked)


def _doubts(drifts: Sequence[Drift]) -> Doubts:
    broken, rarer = set(), {}
    for drift in drifts:
        subject, symptom = drift.signal
        if symptom == "missing" and not drift.is_gone:
            rarer[subject] = 1 - drift.now.share
        # A caption that is merely reworded, or a class that is renamed, leaves the rule right.
        elif drift.now.share >= _BROKEN_SHARE and symptom not in ("caption", "label", "markup"):
            broken.add(subject)
    gone = {drift.signal.subject for drift in drifts if drift.is_gone}
    return Doubts({drift.signal.subject for drift in drifts}, broken, rarer, gone)


def _stay_stubs(old: Template, layout: Layout) -> bool:
    """A new rule may leave out the words that asked for money, and yet find no more of the text."""
    limits = old.baseline.text_limits if old.baseline else None
    if old.baseline is None or limits is None:
        return False
    length = median_low(len(content.text) for content in layout.sample.contents)
    is_short = length < max(limits.short, NEARLY_ALL * limits.usual)
    return is_short and Layout.of(old, layout.sample.documents).are_stubs(old.baseline)


def _keeps_layout(template: Template, documents: Sequence[Document], lack_parts: bool, gone: int) -> bool:
    """`gone` counts the fields that the pages have lost. If they are few, each may have taken a mark."""
    fits = [fit(template, document.root) for document in documents]
    share = fmean(found.share if found else 0.0 for found in fits)
    lost_marks = round((1 - share) * len(template.marks))
    lack_parts = lack_parts or lost_marks <= gone < len(read_names(template)) / 2
    return share >= (_OPTIONAL_PARTS_SHARE if lack_parts else _SAME_LAYOUT_SHARE)


def _kinds(layout: Layout, fields: Sequence[Field]) -> list[list[Document]]:
    """The pages that hold these fields and the others, if they differ so. A lone other page is left out."""
    holders = [own for own in layout.sample.documents if _holds_fields(own, fields)]
    rest = [own for own in layout.sample.documents if own not in holders]
    if len(_distinct(holders)) < 2 or not rest:
        return []
    return [holders, rest] if len(_distinct(rest)) > 1 else [holders]


def _belongs_with(template: Template, document: Document, fields: Sequence[Field]) -> bool:
    """For a page that was grouped apart. A shelf's heading and trail may be most of the fields."""
    return _holds_fields(document, fields, least=2 if fit(template, document.root) else 3)


def _holds_fields(document: Document, fields: Sequence[Field], *, least: int = 2) -> bool:
    """Whether the page has most of the values that a page of the template is expected to."""
    fills = {f: f.profile.fill for f in fields if f.rules and f.profile}
    # A shelf has a heading too, and some card on it has a former price.
    usual = {f: fill for f, fill in fills.items() if fill > MOST}
    expected = usual if len(usual) > 1 else fills
    values = read_fields(list(expected), document.root, Origin(), []).values()
    count = sum(value is not None for value in values)
    return count >= max(2, min(least, len(expected))) and count > MOST * sum(expected.values())


def _distinct(documents: Sequence[Document]) -> list[SampledPage]:
    return distinct([SampledPage.of(document) for document in documents])
