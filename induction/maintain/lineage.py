"""Which old template a newly induced one succeeds, if any, and whether its pages are real pages at all.

Where the marks of both are alike, old pages are told from new ones by signs. No old page is at hand, but the
old template says what such pages had. Whatever of that no new page has is a sign of the old layout.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from statistics import median_low

from lxml import etree

from induction.learn.baseline import address_words, own_text
from induction.learn.content.analysis import title_and_content
from induction.learn.sample import TemplateSample
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.maintain.misrouted import is_rather_of
from induction.maintain.repair import Repair, Repairer
from induction.page.links import host_in
from induction.page.model import Document
from induction.page.paths import literal
from induction.page.tokens import tokens
from induction.page.xpath import exists, select_elements
from induction.wrapper.baseline import Baseline, Trace
from induction.wrapper.fields import Field
from induction.wrapper.model import Template
from induction.wrapper.notices import new_sign, sign_counts, text_problem
from induction.wrapper.routing import fit

# An error, consent or login page has a line or two of its own: an address, a request number.
_MIN_OWN_TEXT = 200
# A redesign may drop comments and teasers, but not four fifths of what a page says.
_MIN_OWN_SHARE = 0.2
_FOUND_SHARE = 0.6
# Field search is the surest test and the slowest, so only the likeliest templates get it.
_MAX_TRIED = 3

# Each is a search on every page; a few are enough, as most old pages have the first.
_MAX_SIGNS = 3
_PAGE_HEADERS = "(//header | //nav)[not(ancestor::header or ancestor::main or ancestor::article)]"
_HAS_DIGIT = 'translate(., "0123456789", "") != string(.)'
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_TEXT_BEFORE = 'preceding::text()[translate(normalize-space(), ": \u00a0", "")][1]'


@dataclass(frozen=True, eq=False)
class Layout:
    """A template that was induced tonight, and its pages."""

    template: Template
    sample: TemplateSample

    @classmethod
    def of(cls, template: Template, documents: list[Document]) -> "Layout":
        found = [title_and_content(template, document) for document in documents]
        contents, titles = [content for _, content in found], [title for title, _ in found]
        return cls(template, TemplateSample(documents, contents, titles))

    @cached_property
    def repairer(self) -> Repairer:
        return Repairer(self.sample)

    @cached_property
    def own_text(self) -> int:
        return own_text(self.sample.short_pages)

    @property
    def has_one_title(self) -> bool:
        return len(set(self.sample.titles)) == 1

    @property
    def is_substantial(self) -> bool:
        """Whether its pages say enough of their own to be worth a new template."""
        return self.own_text >= _MIN_OWN_TEXT and not self.has_one_title

    def namesakes(self, templates: Sequence[Template]) -> set[str]:
        """The names of the old templates that read one of these very pages."""
        return {old.name for old in templates if old.baseline and self.repairer.known_pages(old.baseline)}

    def is_rather_of(self, rivals: Sequence[Baseline], old: Baseline) -> bool:
        """Whether its pages are, by their addresses or captions, of one of `rivals` and not of `old`."""
        units = self.sample.short_pages.units
        counts = (
            sum(is_rather_of(unit, rival, old) for unit in units) for rival in rivals if rival is not old
        )
        return max(counts, default=0) > NEARLY_ALL * len(units)

    def measures_up_to(self, old: Baseline) -> bool:
        """Whether its pages say about as much of their own as an old template's did."""
        lost_titles = self.has_one_title and 2 * old.titles > old.pages + 1
        return self.own_text >= _MIN_OWN_SHARE * old.own_text and not lost_titles

    def are_stubs(self, old: Baseline) -> bool:
        """Whether most have lost their text, as behind a paywall. A stub's first lines are still its own."""
        if old.text_limits is None:
            return False
        pages = zip(self.sample.documents, self.sample.titles, self.sample.contents, strict=True)
        stubs = [
            bool(content.text and text_problem(old.text_limits, document, title or "", content))
            for document, title, content in pages
        ]
        return sum(stubs) > MOST * len(stubs)

    def is_wall(self, old: Baseline) -> bool:
        """In a new layout only the rule for the text may fall short, so stubs need a sign of a notice too."""
        if old.text_limits is None or self.own_text >= MOST * old.own_text or not self.are_stubs(old):
            return False
        document, text = self.sample.documents[0], self.sample.contents[0].text
        # A new theme may offer to sign in at the top of every page.
        top = b"".join(map(etree.tostring, select_elements(document.root, _PAGE_HEADERS)))
        usual = Counter(old.text_limits.signs) | Counter(sign_counts(top))
        return bool(new_sign(usual, document.page.body, text))


@dataclass(frozen=True, slots=True, eq=False)
class Descent:
    old: Template
    repair: Repair
    points: float
    has_its_fields: bool
    is_sure: bool
    """Whether the evidence would do even if the old template were still in use."""

    def outdoes(self, other: "Descent") -> bool:
        """Whether it has found all of the other's fields and more, which the other would drop unnoticed."""
        return (
            self.has_its_fields and other.has_its_fields and set(other.repair.found) < set(self.repair.found)
        )


def descent_of(
    layout: Layout, templates: Sequence[Template], vanished: Collection[str], *, is_sole: bool = False
) -> Descent | None:
    """`vanished` names the templates whose pages no longer come, so that a successor is to be expected.

    A layout that `is_sole` has taken the place of them all, and so need not have any of their fields.
    """
    newest = {t.name: (t, t.baseline) for t in reversed(templates) if t.baseline}.values()
    ranked = sorted(((_likeness(layout, *old), *old) for old in newest), key=lambda entry: -entry[0])
    known = {old.name: len(layout.repairer.known_pages(baseline)) for old, baseline in newest}
    if max(known.values(), default=0) >= SOME * len(layout.sample.documents):
        ranked = [entry for entry in ranked if known[entry[1].name]]
    # Goods that end in a row of teasers have all that a shelf had, and may have lost some of their own.
    rivals = [baseline for _, old, baseline in ranked if old.name in vanished]
    ranked = [own for own in ranked if not (own[1].records and layout.is_rather_of(rivals, own[2]))]
    possible: list[Descent] = []
    for likeness, old, baseline in ranked[:_MAX_TRIED]:
        # A template with a few fields, such as that of expired adverts, has them all on a fuller one's pages.
        count = len(_columns(baseline.fields))
        if any(own.has_its_fields and len(_columns(own.repair.found)) >= count for own in possible):
            continue
        descent = _descent(layout, old, baseline, likeness, is_sole)
        if descent and (descent.is_sure or old.name in vanished):
            possible.append(descent)
            if descent.has_its_fields and layout.namesakes(templates) == {old.name}:
                break
    fullest = [own for own in possible if not any(other.outdoes(own) for other in possible)]
    return max(fullest, key=lambda descent: descent.points, default=None)


def _descent(
    layout: Layout, old: Template, baseline: Baseline, likeness: float, is_sole: bool
) -> Descent | None:
    if layout.is_wall(baseline):
        return None
    repair = layout.repairer.repair(old)
    sought = len(repair.found) + len(repair.lost)
    found = len(repair.found) + len(repair.guesses)
    share = found / max(1, sought)
    has_its_fields = len(repair.found) >= max(2, _FOUND_SHARE * sought)
    is_known = len(layout.repairer.known_pages(baseline)) > 1
    # Any page has a headline, so one field among many says nothing.
    has_some = found >= min(2, sought / 2)
    is_likely = is_known or ((has_some or is_sole) and not _is_elsewhere(layout, baseline))
    if not has_its_fields and not (is_likely and layout.measures_up_to(baseline)):
        return None
    points = likeness + 3 * share + log(1 + len(_columns([*repair.found, *repair.guesses])))
    return Descent(old, repair, points, has_its_fields, has_its_fields or is_known)


def _columns(names: Iterable[str]) -> set[str]:
    """Teasers have a list's members too, so these count as one."""
    return {name.partition(".")[0] for name in names}


def _is_elsewhere(layout: Layout, baseline: Baseline) -> bool:
    """Whether the pages name a host that the old ones did not."""
    host = host_in(layout.sample.documents[0].url or "")
    name = max(tokens(host)[:-1] if host else (), key=len, default="")
    return bool(name) and "http" in baseline.address and name not in baseline.address.split()


def _likeness(layout: Layout, old: Template, baseline: Baseline) -> float:
    """From what is known without a search: the same pages, marks, addresses and amount of text."""
    documents = layout.sample.documents
    ours, theirs = set(address_words(documents).split()), set(baseline.address.split())
    length = median_low(len(content.text) for content in layout.sample.contents)
    stretch = abs(log((length + _MIN_OWN_TEXT) / (baseline.text_length[1] + _MIN_OWN_TEXT)))
    return (
        2 * log(1 + len(layout.repairer.known_pages(baseline)))
        + sum(fit(old, document.root) is not None for document in documents) / len(documents)
        + 2 * len(ours & theirs) / max(1, len(ours | theirs))
        - min(1.0, stretch / 2)
        + 2 * baseline.pages / baseline.matched[1]
    )


def old_signs(old: Template, new: Template, documents: Sequence[Document]) -> tuple[str, ...]:
    """XPath of things that pages of `old` had, and that these pages of `new` all lack."""
    traces = old.baseline.fields if old.baseline else {}
    rules = {field.name: field.rules for field in new.fields}
    changed = [f for f in old.fields if f.rules and f.rules != rules.get(f.name) and f.name in traces]
    changed.sort(key=lambda field: -traces[field.name].look.filled)
    values = [sign for field in changed for sign in _of_values(field, traces[field.name])]
    # The surest kind that there is will do: a new page is likelier to have a sign of the later kinds.
    for signs in (old.marks, _of_rules(old, new, changed), values):
        absent = [s for s in dict.fromkeys(signs) if not any(exists(d.root, s) for d in documents)]
        if absent:
            return tuple(absent[:_MAX_SIGNS])
    return ()


def _of_rules(old: Template, new: Template, changed: Sequence[Field]) -> Iterator[str]:
    yield from (field.rules[0].xpath for field in changed)
    yield from old.content.keep if old.content and old.content != new.content else ()
    for layout in old.records if old.records != new.records else ():
        yield layout.each
        yield from (f"({layout.each})[{field.rules[0].xpath}]" for field in layout.fields if field.rules)


def _of_values(field: Field, trace: Trace) -> Iterator[str]:
    """For a rule that still selects something, as a position does when rows are swapped."""
    nodes = f"({field.rules[0].xpath})"
    if trace.setting.caption:
        word = literal(trace.setting.caption.split()[-1])
        yield f'{nodes}[{_TEXT_BEFORE}[contains(translate(., "{_LETTERS}", "{_LETTERS.lower()}"), {word})]]'
    yield f"{nodes}[{_HAS_DIGIT}]" if trace.look.digits else f"{nodes}[not({_HAS_DIGIT})]"
    shape = next(iter(trace.look.shapes), "")
    yield from (f"{nodes}[contains(., {literal(mark)})]" for mark in dict.fromkeys(shape) if mark not in "a9")
