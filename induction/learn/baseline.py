"""Recording what a template's data looks like, for the nightly check and for repair."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from statistics import median_low
from zlib import crc32

from msgspec.structs import replace

from induction.learn.fields.captions import is_marked_caption
from induction.learn.fields.study import Study
from induction.learn.sample import TemplateSample
from induction.learn.symptoms import accepted_texts, symptoms
from induction.learn.teach.groups import inner_study
from induction.learn.traces import Surroundings, caption_words, cell_of, look_of, setting_of
from induction.page.model import Document, Page
from induction.page.tokens import text_size, tokens
from induction.wrapper.baseline import SEPARATOR, Baseline, Look, Trace
from induction.wrapper.fields import Field, Rule, containers
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import RECORDS

# Agreement on a few pages is no accident, and each costs a line for every field.
_KNOWN_PAGES = 4
_KNOWN_ITEMS = 5
KNOWN_CHARS = 80
_SETTING_PAGES = 8
_MAX_CONTAINERS = 60
MAX_STOCK = 60
_MAX_CAPTIONS = 60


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
    study = Study.of(sample.documents, sample.vocabulary)
    keys = [page_key(document.page) for document in sample.documents[:_KNOWN_PAGES]]
    lengths = sorted(len(content.text) for content in sample.contents)
    lines = Counter(line for content in sample.contents for line in line_checksums(content.text))
    earlier = template.baseline.fields if template.baseline else {}
    baseline = Baseline(
        pages=len(study),
        matched=matched,
        own_text=own_text(study),
        titles=len(set(sample.titles)),
        text_length=(lengths[0], median_low(lengths), lengths[-1]),
        stock=" ".join(sorted(line for line, pages in lines.most_common(MAX_STOCK) if pages > 1)),
        captions=SEPARATOR.join(_captions(study)),
        address=address_words(sample.documents),
        known={key: (title or "")[:KNOWN_CHARS] for key, title in zip(keys, sample.titles, strict=False)},
        fields=dict(_traces(traced_fields(template), study, keys, earlier, "")),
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
    return SEPARATOR.join(text[:KNOWN_CHARS] for text in values[:_KNOWN_ITEMS])


def line_checksums(text: str) -> dict[str, str]:
    """Each distinct line of a text, by its checksum."""
    return {f"{crc32(line.encode()) >> 8:06x}": line for line in text.splitlines()}


def own_text(study: Study) -> int:
    """How much the median page says that no other page does."""
    return median_low(
        sum(text_size(text) for _, text in page if study.census[text] == 1) for page in study.texts
    )


def address_words(documents: Sequence[Document]) -> str:
    addresses = [document.url or page_key(document.page) for document in documents]
    words = Counter(word for address in addresses for word in dict.fromkeys(tokens(address)))
    return " ".join(word for word, pages in words.items() if 2 * pages > len(documents))


def container_study(group: Field, study: Study) -> Study:
    """A group's containers, thinned evenly to a number that is quick to read."""
    inner = inner_study(group, study)
    step = len(inner) // _MAX_CONTAINERS + 1
    return Study(inner.roots[::step], inner.origins[::step], study.vocabulary, relative=True)


def _traces(
    fields: Sequence[Field], study: Study, keys: Sequence[str], earlier: Mapping[str, Trace], prefix: str
) -> Iterable[tuple[str, Trace]]:
    pages = [Surroundings(study, page) for page in range(len(study))]
    for field in fields:
        name = prefix + field.name
        if field.members:
            sizes = [size for scope in study.scopes if (size := len(containers(field, scope)))]
            trace = Trace(Look(len(study), len(sizes), count=median_low(sizes or [1])))
            yield name, trace if sizes else earlier.get(name, trace)
            yield from _traces(field.members, container_study(field, study), (), earlier, f"{name}.")
        else:
            trace = _trace(field, study, pages, keys)
            yield name, trace if trace.look.filled else earlier.get(name, trace)


def _trace(field: Field, study: Study, pages: Sequence[Surroundings], keys: Sequence[str]) -> Trace:
    column = [accepted_texts(field, *place) for place in zip(study.scopes, study.origins, strict=True)]
    filled = [page for page, values in enumerate(column) if values][:_SETTING_PAGES]
    cells = [(cell_of(field, column[page], study.scopes[page]), pages[page]) for page in filled]
    trace = Trace(look_of(column), setting_of([(cell, page) for cell, page in cells if cell]))
    seen = Counter(s for found in symptoms(field, trace, column, study.scopes) for s in found - {"missing"})
    known = {key: known_text(values) for key, values in zip(keys, column, strict=False) if values}
    return replace(trace, symptoms=dict(sorted(seen.items())), known=known)


def _captions(study: Study) -> list[str]:
    found = Counter(
        caption_words(text)
        for page in study.texts[:_SETTING_PAGES]
        for node, text in page
        if study.census[text] > 1 and is_marked_caption(node, text)
    )
    return sorted(caption for caption, _ in found.most_common(_MAX_CAPTIONS) if caption)
