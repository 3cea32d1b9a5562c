"""Finding what else on a template's pages speaks of a field's value, for `apply` to hold it against.

    <dt>Price</dt><dd><b>£12</b> a night</dd> <meta itemprop="price" content="12">

gives the caption "Price", the unit "a night" and the declared property, if no sampled page belies them.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts
from induction.learn.columns.profile import SHOWN_CHARS
from induction.learn.columns.types import kind_of, may_be_caption
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.proof import is_struck
from induction.learn.shares import NEARLY_ALL
from induction.page.linked_data import SCRIPTS
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tokens import COLONS
from induction.wrapper.baseline import (
    Witnesses,
    checksum,
)
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.model import Template
from induction.wrapper.profile import is_figure
from induction.wrapper.surroundings import (
    NEAR_CHARS,
    is_superseded,
    shown_spares,
    side_boxes_around,
    text_after,
    text_before,
    why_another,
)
from induction.wrapper.values.availability import is_availability
from induction.wrapper.values.sameness import contradicts, is_stock_pair, keys_of
from induction.wrapper.witnesses import why_expected

# Fewer pages, or values, agree by chance.
FEWEST_PAGES = 4
_MAX_DECLARED = 3
# Many sites declare another title now and then, for search engines.
_HEADLINE_PAGES = 20


def witnesses_of(field: Field, column: Column) -> Witnesses | None:
    """Those that never spoke wrongly on the sampled pages. `column` is what the field reads there."""
    if not column.cells:
        return None
    units = column.pages.units
    empty = [unit.scope for index, unit in enumerate(units) if index not in column.cells]

    def is_truthful(witnesses: Witnesses) -> bool:
        return not any(why_expected(field, witnesses, scope) for scope in empty)

    def never_doubts(witnesses: Witnesses) -> bool:
        return not any(why_another(field, witnesses, unit.scope) for unit in units)

    caption = _caption(column)
    caption = caption if is_truthful(Witnesses(caption=caption)) else ""
    lead = _lead(field, column, caption)
    if not caption and is_truthful(inner := Witnesses(caption=_inner_caption(field))):
        caption = inner.caption
    declared = Witnesses(declared=_declared_twins(field, column), together=True)
    found = replace(
        declared,
        caption=caption,
        together=bool(declared.declared) and is_truthful(declared),
        lead=lead,
        apart=bool(lead) and lead != _steady_words(field, column, text_before),
        unit=_steady_words(field, column, text_after) if all(map(is_figure, column.texts)) else "",
        plain=_is_short_text(field, column) and never_doubts(Witnesses(plain=True)),
        lowest=_is_price_to_pay(field, column),
    )
    if found.lowest and shown_spares(field):
        found = replace(found, spares=never_doubts(replace(found, spares=True)))
    if column.is_shown and not (field.many or field.minor):
        found = replace(found, side_boxes=max(side_boxes_around(field, unit.scope) for unit in units))
    if _has_look_alikes(field, column):
        is_bare = never_doubts(replace(found, bare=True))
        found = replace(found, bare=is_bare, named=never_doubts(Witnesses(named=True)))
    return None if found == Witnesses() else replace(found, rule=checksum(field.rules[:1]))


def with_borrowed_witnesses(
    template: Template, siblings: Sequence[Template], asked: Collection[str]
) -> Template:
    """Where a field is missing on a layout, the signs of a value that held on its sibling hold there too.

    Its own sample cannot tell a rule that fails from a caption that stands with no value. Only the fields
    that were `asked` for are sure to mean the same on both.
    """
    if template.baseline is None:
        return template
    traces = dict(template.baseline.fields)
    for field in template.fields:
        trace = traces[field.name]
        if field.name not in asked or trace.look.filled == trace.look.pages:
            continue
        own = trace.witnesses or Witnesses(rule=checksum(field.rules[:1]))
        for lent in _witnesses_by_name(field.name, siblings):
            own = replace(own, caption=own.caption or lent.caption)
            if lent.together and (own.declared or not trace.look.filled):
                own = replace(own, declared=own.declared or lent.declared, together=True)
        if own.caption or own.together:
            traces[field.name] = replace(trace, witnesses=own)
    return replace(template, baseline=replace(template.baseline, fields=traces))


def _witnesses_by_name(name: str, templates: Sequence[Template]) -> Iterator[Witnesses]:
    for template in templates:
        trace = template.baseline.fields.get(name) if template.baseline else None
        if trace and trace.witnesses:
            yield trace.witnesses


def member_witnesses(field: Field, column: Column) -> Witnesses | None:
    """Only an item's price and date are checked, as a page has many items and each check costs time."""
    if not column.cells:
        return None
    is_price = _is_price_to_pay(field, column)
    is_date = _has_look_alikes(field, column) and kind_of(column.texts[0]) == "date"
    if not (is_price or is_date):
        return None
    found = Witnesses(bare=True, lowest=is_price, rule=checksum(field.rules[:1]))
    if any(why_another(field, found, unit.scope) for unit in column.pages.units):
        return replace(found, bare=False) if is_price else None
    return found


def headline_witnesses(rules: tuple[Rule, ...], pages: PageSet) -> Witnesses | None:
    """One property that has every sampled title. A `<meta>` is quicker to read than JSON-LD."""
    field = Field("headline", rules)
    column = Column.read(field, pages)
    twins = _declared_twins(field, column) if len(column.cells) == len(pages) >= _HEADLINE_PAGES else ()
    declared = sorted(twins, key=lambda rule: bool(rule.json))[:1]
    return Witnesses(declared=tuple(declared), rule=checksum(rules)) if declared else None


def _lead(field: Field, column: Column, caption: str) -> str:
    """The words right before each value, where the rule would read on behind others."""
    lead = _steady_words(field, column, partial(text_before, is_apart=bool(caption)))
    is_asked_for = lead.rstrip("".join(COLONS)).strip() in field.rules[0].xpath
    return "" if is_asked_for or (caption and lead != caption) else lead


def _steady_words(field: Field, column: Column, beside: Callable[[Element], str]) -> str:
    """The short text that is `beside` the value on every page that has one."""
    if field.many or len(column.cells) < FEWEST_PAGES:
        return ""
    texts = set()
    for index in column.cells:
        elements = column.pages.units[index].scope.elements(field.rules[0].xpath)
        texts.add(beside(elements[0]) if elements else "")
    text = texts.pop()
    return text if not texts and len(text) <= NEAR_CHARS and any(map(str.isalpha, text)) else ""


def _is_short_text(field: Field, column: Column) -> bool:
    """A headline or a description may strike out a word for fun, and a list what is sold out."""
    if field.many or field.rules[0].unstruck or not column.is_shown or "title" in concepts(field.name):
        return False
    return max(map(len, column.texts)) <= SHOWN_CHARS


def _is_price_to_pay(field: Field, column: Column) -> bool:
    if field.many or not column.is_shown or "price" not in concepts(field.name) or is_struck(column):
        return False
    are_prices = all(kind_of(text) == "price" for text in column.texts)
    return are_prices and not any(
        is_superseded(cell.nodes[0].holder, cell.values[0]) for cell in column.cells.values()
    )


def _has_look_alikes(field: Field, column: Column) -> bool:
    """Whether it is a price, a date or an author. Pages have others of each, in the same markup."""
    if field.many or field.may_be_empty or not column.is_shown or len(column.cells) < FEWEST_PAGES:
        return False
    return "author" in concepts(field.name) or {kind_of(text) for text in column.texts} in (
        {"price"},
        {"date"},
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


def _inner_caption(field: Field) -> str:
    """The one that the value is cut from, as in "Salary: £900"."""
    words = field.rules[0].after.strip()
    return words if words.endswith(COLONS) and may_be_caption(words) else ""


def _declared_twins(field: Field, column: Column) -> tuple[Rule, ...]:
    """The properties that have the shown value. Some may only by chance, as a last change equals a date."""
    is_stock = column.distinct > 1 and all(map(is_availability, column.texts))
    if not column.is_shown or (column.distinct < FEWEST_PAGES and not is_stock):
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
        shown = cell.values[0]
        same += any(set(keys_of(text)) & set(keys_of(shown)) or is_stock_pair(shown, text) for text in texts)
    return same >= max(FEWEST_PAGES, NEARLY_ALL * len(column.cells))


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
