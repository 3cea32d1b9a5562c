"""Whether a template's pages may be read from the regions of its rules alone."""

from msgspec.structs import replace

from induction.learn.sample import TemplateSample
from induction.page.decoding import to_utf8
from induction.wrapper.columns import TEXT, only_columns
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Provenance, Template, Wrapper
from induction.wrapper.shortcut import Shortcut, rules_checksum

# Finding an anchor costs as much as parsing this many bytes.
_BYTES_PER_HIT = 500
# The two searches cost a third of a parse, so more than this share of a page is sooner parsed whole.
_WORTHWHILE_SHARE = 0.65


def with_regions(template: Template, sample: TemplateSample) -> Template:
    """With the checksum of all its rules if regions hold and pay for them, else of those for the text."""
    template = replace(template, regions="")
    options = [template]
    if template.fields or template.records:
        options.append(only_columns(template, {TEXT}))
    for rules in options:
        if _is_proven(replace(rules, regions=rules_checksum(rules)), sample):
            return replace(template, regions=rules_checksum(rules))
    return template


def _is_proven(template: Template, sample: TemplateSample) -> bool:
    """Whether the regions are small, and give every sampled page the row that the whole page gives."""
    extractor = Extractor(Wrapper(site="", templates=(template,), provenance=Provenance("induced")))
    shortcut, costs = Shortcut([template]), []
    for unit in sample.pages.units:
        page = unit.document.page
        encoding, markup = to_utf8(page)
        cut = shortcut.cut(markup)
        cost = (len(cut.markup) + _BYTES_PER_HIT * cut.hits) / len(markup) if cut else 1
        row = extractor.from_regions(page, encoding, markup) if cost < 1 else None
        if row and row != extractor.extract(unit.document, unit.scope):
            return False
        costs.append(cost if row else cost + 1)
        if sum(costs) > _WORTHWHILE_SHARE * len(sample.pages):
            return False
    return True
