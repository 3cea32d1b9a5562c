"""Recording what a template's data looks like, for the nightly check and for repair."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from statistics import median_low
from zlib import crc32

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.profile import SHOWN_CHARS, caption_words, look_of, setting_of, symptoms
from induction.learn.columns.units import PageSet
from induction.learn.sample import TemplateSample
from induction.page.model import Document, Page
from induction.page.tokens import text_size, tokens
from induction.wrapper.baseline import SEPARATOR, Baseline, Look, Trace
from induction.wrapper.fields import Field, Rule, containers
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import RECORDS

# Agreement on a few pages is no accident, and each costs a line for every field.
_KNOWN_PAGES = 4
_KNOWN_ITEMS = 5
MAX_STOCK = 60


def with_baselines(
    templates: Sequence[Template], samples: Mapping[str, TemplateSample], strays: int = 0
) -> tuple[Template, ...]:
    """Each template with the baseline of its sample. `strays` sampled pages had no template.

    Of templates that share a name, the first is the newest layout, and the sample is its own.
    """
    pages = sum(len(sample.documents) for sample in samples.values())
    waiting = dict(samples)
    return tuple(
        with_baseline(template, waiting.pop(template.name), (pages, pages + strays))
        if template.name in waiting
        else template
        for template in templates
    )


def with_baseline(template: Template, sample: TemplateSample, matched: tuple[int, int]) -> Template:
    """A field that has no rule keeps the trace that it had, by which it may yet be found."""
    pages = sample.pages
    keys = [page_key(document.page) for document in sample.documents[:_KNOWN_PAGES]]
    lengths = sorted(len(content.text) for content in sample.contents)
    lines = Counter(line for content in sample.contents for line in line_checksums(content.text))
    earlier = template.baseline.fields if template.baseline else {}
    baseline = Baseline(
        pages=len(pages),
        matched=matched,
        own_text=own_text(sample.short_pages),
        titles=len(set(sample.titles)),
        text_length=(lengths[0], median_low(lengths), lengths[-1]),
        stock=" ".join(sorted(line for line, count in lines.most_common(MAX_STOCK) if count > 1)),
        captions=SEPARATOR.join(marked_captions(sample.short_pages)),
        address=address_words(sample.documents),
        known={key: (title or "")[:SHOWN_CHARS] for key, title in zip(keys, sample.titles, strict=False)},
        fields=dict(_traces(traced_fields(template), pages, keys, earlier, "")),
    )
    return replace(template, baseline=baseline)


def traced_fields(template: Template) -> list[Field]:
    """The template's fields, and its main list as a group."""
    lists = [
        Field(RECORDS, (Rule(r.each, hidden=r.hidden),), many=True, members=r.fields)
        for r in template.records[:1]
    ]
    return [*template.fields, *(group for group in lists if group.members)]


def page_key(page: Page) -> str:
    """What a page is known by from one capture to the next."""
    return page.url or PurePath(page.source).name


def known_keys(wrapper: Wrapper) -> set[str]:
    return {key for template in wrapper.templates if template.baseline for key in template.baseline.known}


def known_text(values: Sequence[str]) -> str:
    return SEPARATOR.join(text[:SHOWN_CHARS] for text in values[:_KNOWN_ITEMS])


def line_checksums(text: str) -> dict[str, str]:
    """Each distinct line of a text, by its checksum."""
    return {f"{crc32(line.encode()) >> 8:06x}": line for line in text.splitlines()}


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
    fields: Sequence[Field], pages: PageSet, keys: Sequence[str], earlier: Mapping[str, Trace], prefix: str
) -> Iterable[tuple[str, Trace]]:
    for field in fields:
        name = prefix + field.name
        if field.members:
            sizes = [size for unit in pages.units if (size := len(containers(field, unit.scope)))]
            trace = Trace(Look(len(pages), len(sizes), count=median_low(sizes or [1])))
            yield name, trace if sizes else earlier.get(name, trace)
            yield from _traces(field.members, pages.inside(field), (), earlier, f"{name}.")
        else:
            trace = trace_of(Column.read(field, pages, checked=True), keys)
            yield name, trace if trace.look.filled else earlier.get(name, trace)


def trace_of(column: Column, keys: Sequence[str] = ()) -> Trace:
    """The column's profile as it is stored. `keys` name its first units, whose values are kept."""
    trace = Trace(look_of(column), setting_of(column))
    seen = Counter(symptom for found in symptoms(column, trace) for symptom in found - {"missing"})
    known = {key: known_text(column.cells[at].values) for at, key in enumerate(keys) if at in column.cells}
    return replace(trace, symptoms=dict(sorted(seen.items())), known=known)


def marked_captions(pages: PageSet) -> list[str]:
    found: Counter[str] = Counter()
    for index in range(min(len(pages), SAMPLED_CELLS)):
        for caption in captions_of(pages).of(index).values():
            if caption.is_marked and pages.census[caption.text] > 1:
                found[caption_words(caption.text)] += 1
    return sorted(caption for caption, _ in found.most_common(MAX_STOCK) if caption)
