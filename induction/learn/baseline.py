"""Recording what a template's data looks like, for the nightly check and for repair.

With it goes what `apply` may expect of any page: each field's witnesses, and a text's length.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import exp, log
from statistics import median, median_low

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.profile import SHOWN_CHARS, caption_words, look_of, symptoms
from induction.learn.columns.units import PageSet
from induction.learn.rank.proof import described
from induction.learn.rank.wanted import digests_of
from induction.learn.regions import with_regions
from induction.learn.sample import TemplateSample
from induction.learn.schema.meanings import terms_of
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.witnesses import (
    FEWEST_PAGES,
    headline_witnesses,
    member_witnesses,
    with_borrowed_witnesses,
    witnesses_of,
)
from induction.page.model import Document
from induction.page.tokens import text_size, tokens
from induction.wrapper.baseline import (
    MAX_STOCK,
    SEPARATOR,
    Baseline,
    Look,
    TextLimits,
    Trace,
    checksum,
    line_checksums,
    page_key,
)
from induction.wrapper.content import is_followed_by_prose
from induction.wrapper.ended import ended_count
from induction.wrapper.executor import read_page, why_not_ok
from induction.wrapper.fields import Field, containers
from induction.wrapper.model import Template
from induction.wrapper.notices import TRAILING, new_sign, sign_counts, text_problem, trails_off
from induction.wrapper.places import traced_fields
from induction.wrapper.routing import fit

# Enough that some come back in a night's pages. Of most, only digests are kept.
_KNOWN_PAGES = 32
_PAGES_IN_FULL = 4
_KNOWN_ITEMS = 5

# How many standard deviations under the usual length, on a log scale, a text is no longer one of them.
_DEVIATIONS = 3.5
_DEVIATIONS_PER_MEDIAN_ERROR = 1.4826
# A notice is a few sentences. Where the usual text is too, its length says nothing.
_NOTICE_SIZE = 300
# Of a job, a home or a used car. A shop's goods are sold out, and may come back.
_ADVERT_FIELDS = frozenset("salary bedrooms rooms area year_built mileage".split())


def with_baselines(
    templates: Sequence[Template], samples: Mapping[str, TemplateSample], strays: int, asked: Collection[str]
) -> tuple[Template, ...]:
    """Each template with the baseline of its sample. `strays` sampled pages had no template.

    Of templates that share a name, the first is the newest layout, and the sample is its own. `asked` names
    the taught and the schema's fields.
    """
    pages = sum(len(sample.documents) for sample in samples.values())
    newest: dict[str, Template] = {}
    for template in templates:
        if template.name in samples and template.name not in newest:
            baseline = _baseline(template, samples[template.name], (pages, pages + strays))
            newest[template.name] = replace(template, baseline=baseline)
    siblings = list(newest.values())
    finished = []
    for template in templates:
        if own := newest.pop(template.name, None):
            template = _tried(with_borrowed_witnesses(own, siblings, asked), samples[template.name])
        finished.append(template)
    return tuple(finished)


def with_baseline(template: Template, sample: TemplateSample, matched: tuple[int, int]) -> Template:
    return _tried(replace(template, baseline=_baseline(template, sample, matched)), sample)


def _baseline(template: Template, sample: TemplateSample, matched: tuple[int, int]) -> Baseline:
    """A field that has no rule keeps the trace that it had, by which it may yet be found."""
    pages = sample.pages
    keys = {place: page_key(document.page) for place, document in enumerate(sample.documents[:_KNOWN_PAGES])}
    lengths = sorted(len(content.text) for content in sample.contents)
    lines = Counter(line for content in sample.contents for line in line_checksums(content.text))
    earlier = template.baseline.fields if template.baseline else {}
    return Baseline(
        pages=len(pages),
        matched=matched,
        own_text=own_text(sample.short_pages),
        titles=len(set(sample.titles)),
        text_length=(lengths[0], median_low(lengths), lengths[-1]),
        text_limits=text_limits(template, sample),
        headline=headline_witnesses(template.title, pages),
        followed=sum(map(is_followed_by_prose, sample.contents)),
        ended=_usual_ended_count(template, sample),
        stock=" ".join(sorted(line for line, count in lines.most_common(MAX_STOCK) if count > 1)),
        captions=SEPARATOR.join(marked_captions(sample.short_pages)),
        address=address_words(sample.documents),
        known={key: (sample.titles[place] or "")[:SHOWN_CHARS] for place, key in keys.items()},
        fields=dict(_traces(traced_fields(template), pages, keys, earlier, "")),
    )


def _tried(template: Template, sample: TemplateSample) -> Template:
    """With what applying it to its own sample shows: how many rows are not `ok`, and whether regions hold."""
    troubled = 0
    for unit in sample.pages.units:
        found = fit(template, unit.scope)
        troubled += bool(found and why_not_ok(*read_page(unit.document, unit.scope, found)))
    baseline = template.baseline and replace(template.baseline, troubled=troubled)
    return with_regions(replace(template, baseline=baseline), sample)


def known_text(values: Sequence[str]) -> str:
    return SEPARATOR.join(text[:SHOWN_CHARS] for text in values[:_KNOWN_ITEMS])


def first_items(items: PageSet, keys: Mapping[int, str]) -> dict[int, str]:
    """The `keys` of pages, given to the first of each one's items."""
    outer = items.outer.units if items.outer else ()
    waiting = {outer[place].document: key for place, key in keys.items()}
    return {at: waiting.pop(unit.document) for at, unit in enumerate(items.units) if unit.document in waiting}


def own_text(pages: PageSet) -> int:
    """How much the median page says that no other page does."""
    sizes = []
    for unit in pages.units:
        sizes.append(sum(text_size(leaf.text) for leaf in unit.leaves if pages.census[leaf.text] == 1))
    return median_low(sizes)


def address_words(documents: Sequence[Document]) -> str:
    addresses = [document.url or page_key(document.page) for document in documents]
    words = Counter(word for address in addresses for word in dict.fromkeys(tokens(address)))
    return " ".join(word for word, pages in words.items() if 2 * pages > len(documents))


def _traces(
    fields: Sequence[Field],
    pages: PageSet,
    keys: Mapping[int, str],
    earlier: Mapping[str, Trace],
    prefix: str,
) -> Iterable[tuple[str, Trace]]:
    for field in fields:
        name = prefix + field.name
        if field.members:
            sizes = [size for unit in pages.units if (size := len(containers(field, unit.scope)))]
            trace = Trace(Look(len(pages), len(sizes), count=median_low(sizes or [1])))
            yield name, trace if sizes else earlier.get(name, trace)
            inner = pages.inside(field)
            yield from _traces(field.members, inner, first_items(inner, keys), earlier, f"{name}.")
        else:
            column = Column.read(field, pages, checked=True)
            witnesses = member_witnesses(field, column) if prefix else witnesses_of(field, column)
            trace = replace(trace_of(column, keys), witnesses=witnesses)
            yield name, trace if trace.look.filled else _as_rare_as(field, earlier.get(name, trace))


def _as_rare_as(field: Field, trace: Trace) -> Trace:
    """A field that has become rarer is amended from the pages that lack it. Its profile has the new fill."""
    if not (field.rules and field.profile and field.profile.fill) or field.absent:
        return trace
    pages = max(trace.look.pages, round(trace.look.filled / field.profile.fill))
    return replace(trace, look=replace(trace.look, pages=pages))


def trace_of(column: Column, keys: Mapping[int, str]) -> Trace:
    """The column's profile as it is stored. `keys` name the units whose values are kept."""
    trace = Trace(look_of(column), described(column))
    seen = Counter(symptom for found in symptoms(column, trace) for symptom in found - {"missing"})
    values = {key: column.cells[at].values for at, key in keys.items() if at in column.cells}
    in_full = list(values)[: 0 if column.pages.outer else _PAGES_IN_FULL]
    return replace(
        trace,
        symptoms=dict(sorted(seen.items())),
        known={key: known_text(values[key]) for key in in_full},
        digests=digests_of(values),
    )


def marked_captions(pages: PageSet) -> list[str]:
    found: Counter[str] = Counter()
    for index in range(min(len(pages), SAMPLED_CELLS)):
        for caption in captions_of(pages).of(index).values():
            if caption.is_marked and pages.census[caption.text] > 1:
                found[caption_words(caption.text)] += 1
    return sorted(caption for caption, _ in found.most_common(MAX_STOCK) if caption)


def text_limits(template: Template, sample: TemplateSample) -> TextLimits | None:
    pages = [pair for pair in zip(sample.documents, sample.contents, strict=True) if pair[1].text]
    sizes = [text_size(content.text) for _, content in pages]
    if len(pages) < FEWEST_PAGES or (usual := median(sizes)) < _NOTICE_SIZE:
        return None
    signs: Counter[str] = Counter()
    for (document, content), size in zip(pages, sizes, strict=True):
        if size >= usual:
            signs |= Counter(sign_counts(document.page.body) | {TRAILING: int(trails_off(content.text))})
    # The sample may hold notices too.
    shortest = usual
    for (document, content), size in zip(pages, sizes, strict=True):
        if size >= SOME * usual or not new_sign(signs, document.page.body, content.text):
            shortest = min(shortest, size)
    spread = _DEVIATIONS_PER_MEDIAN_ERROR * median(abs(log(size / usual)) for size in sizes)
    least = min(MOST * shortest, usual * exp(-_DEVIATIONS * spread), 2 * _NOTICE_SIZE)
    is_optional = template.content is not None and template.content.optional
    short = max(least, min(max(shortest, SOME * usual), 4 * _NOTICE_SIZE))
    characters = median_low(len(content.text) for _, content in pages)
    limits = TextLimits(0 if is_optional else round(least), round(short), characters, dict(signs))
    notices = sum(bool(text_problem(limits, document, "", content)) for document, content in pages)
    return replace(limits, notices=notices, rule=checksum(template.content))


def _usual_ended_count(template: Template, sample: TemplateSample) -> int | None:
    """None unless the pages are adverts, and nearly all agree. Some sampled ones may have ended."""
    terms = (term for field in template.fields for term in terms_of(field.name))
    is_advert = any(not _ADVERT_FIELDS.isdisjoint(term.meanings) for term in terms)
    sources = [document.page.body for document in sample.documents]
    if template.records or len(sources) < FEWEST_PAGES or not (is_advert or b"JobPosting" in sources[0]):
        return None
    counts = Counter(map(ended_count, sources, (content.text for content in sample.contents)))
    return min(counts) if counts[min(counts)] >= NEARLY_ALL * len(sources) else None
