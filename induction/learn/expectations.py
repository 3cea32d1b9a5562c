"""What the sample says that `apply` may expect of any page: each field's witnesses, and a text's length."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log
from statistics import median

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts
from induction.learn.columns.units import PageSet, Unit
from induction.learn.sample import TemplateSample
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.linked_data import SCRIPTS
from induction.page.paths import literal
from induction.page.tokens import text_size
from induction.wrapper.baseline import TextLimits, Witnesses, checksum
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.model import Template
from induction.wrapper.notices import new_sign, sign_counts
from induction.wrapper.values.sameness import contradicts, keys_of
from induction.wrapper.witnesses import why_expected

# Fewer pages, or values, agree by chance.
_FEWEST = 4
_MAX_DECLARED = 3
# How many standard deviations under the usual length, on a log scale, a text is no longer one of them.
_DEVIATIONS = 3.5
_DEVIATIONS_PER_MEDIAN_ERROR = 1.4826
# A notice is a few sentences. Where the usual text is too, its length says nothing.
_NOTICE_SIZE = 300


def witnesses_of(field: Field, column: Column) -> Witnesses | None:
    """Those that never spoke wrongly on the sampled pages. `column` is what the field reads there."""
    if not column.cells:
        return None
    units = column.pages.units
    empty = [unit.scope for index, unit in enumerate(units) if index not in column.cells]

    def is_truthful(witnesses: Witnesses) -> bool:
        return not any(why_expected(field, witnesses, scope) for scope in empty)

    caption = _caption(column)
    declared = Witnesses(declared=_declared_twins(field, column), together=True)
    found = replace(
        declared,
        caption=caption if is_truthful(Witnesses(caption=caption)) else "",
        together=bool(declared.declared) and is_truthful(declared),
    )
    return replace(found, rule=checksum(field.rules[:1])) if found.caption or found.declared else None


def text_limits(template: Template, sample: TemplateSample) -> TextLimits | None:
    pages = [pair for pair in zip(sample.documents, sample.contents, strict=True) if pair[1].text]
    sizes = [text_size(content.text) for _, content in pages]
    if len(pages) < _FEWEST or (usual := median(sizes)) < _NOTICE_SIZE:
        return None
    signs: Counter[str] = Counter()
    for (document, _), size in zip(pages, sizes, strict=True):
        if size >= usual:
            signs |= Counter(sign_counts(document.page.body))
    # The sample may hold notices too.
    shortest = usual
    for (document, content), size in zip(pages, sizes, strict=True):
        if size >= SOME * usual or not new_sign(signs, document.page.body, content.text):
            shortest = min(shortest, size)
    spread = _DEVIATIONS_PER_MEDIAN_ERROR * median(abs(log(size / usual)) for size in sizes)
    least = min(MOST * shortest, usual * exp(-_DEVIATIONS * spread), 2 * _NOTICE_SIZE)
    is_optional = template.content is not None and template.content.optional
    short = max(least, min(max(shortest, SOME * usual), 4 * _NOTICE_SIZE))
    return TextLimits(
        0 if is_optional else round(least), round(short), dict(signs), checksum(template.content)
    )


def _caption(column: Column) -> str:
    """The text node that names the value on nearly all of its pages, and that stands nowhere else there."""
    found = []
    for index, _ in column.sample:
        spans, leaves = column.spans.get(index), column.pages.units[index].leaves
        caption = captions_of(column.pages).before(index, spans[0][0]) if spans else None
        if caption and caption.is_marked and sum(leaf.text == caption.text for leaf in leaves) == 1:
            found.append(caption.text)
    for text, count in Counter(found).most_common(1):
        if count > NEARLY_ALL * len(column.sample):
            return text
    return ""


def _declared_twins(field: Field, column: Column) -> tuple[Rule, ...]:
    """The properties that have the shown value. Some may only by chance, as a last change equals a date."""
    if not column.is_shown or column.distinct < _FEWEST:
        return ()
    declared = column.pages.remembered(_declared_rules)
    twins = []
    for rule in dict.fromkeys(rule for index, _ in column.sample[:2] for rule in declared[index]):
        if _agrees(column, rule):
            twins.append(rule)
    meant = concepts(field.name)
    twins.sort(key=lambda rule: (meant.isdisjoint(concepts(rule.json or rule.xpath)), not rule.json))
    return tuple(twins[:_MAX_DECLARED])


def _agrees(column: Column, rule: Rule) -> bool:
    same = 0
    for index, cell in column.cells.items():
        texts = rule_texts(rule, column.pages.units[index].scope)
        if texts and (len(set(texts)) > len(cell.values) or _all_contradict(cell.values[0], texts)):
            return False
        same += any(set(keys_of(text)) & set(keys_of(cell.values[0])) for text in texts)
    return same >= max(_FEWEST, NEARLY_ALL * len(column.cells))


def _all_contradict(shown: str, declared: Sequence[str]) -> bool:
    return all(contradicts(shown, text) for text in declared)


def _declared_rules(pages: PageSet) -> list[list[Rule]]:
    return [_declared_on(unit) for unit in pages.units]


def _declared_on(unit: Unit) -> list[Rule]:
    """A rule for each value in the page's JSON-LD, its microdata and its OpenGraph properties."""
    rules = [Rule(SCRIPTS, json=path) for path in unit.scope.json(SCRIPTS).listed()[0]]
    for meta in unit.root.iter("meta"):
        for attribute in ("itemprop", "property"):
            if (name := meta.get(attribute)) and meta.get("content"):
                rules.append(Rule(f"//meta[@{attribute}={literal(name)}]/@content"))
    return rules
