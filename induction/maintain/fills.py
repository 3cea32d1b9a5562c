"""The check at the end of `apply`: whether a column is far emptier in this run than in its sample."""

from collections import Counter
from collections.abc import Iterator, Sequence

from induction.maintain.chance import Rate, excess_p_value
from induction.output.summary import ALL_RECORDS, PAGES, Fills
from induction.wrapper.columns import TEXT, TITLE
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Template
from induction.wrapper.teaching import RECORDS

# A rarer column may well be absent from a run over one part of a site.
_USUAL_FILL = 0.5
_COLLAPSED_SHARE = 0.25
_P_VALUE = 0.001
# One or two pages are looked at, not run.
_FEWEST_PAGES = 5


def fill_problems(extractor: Extractor, fills: Fills) -> list[str]:
    """A sentence for each column that has collapsed, or is under its `min_fill`."""
    wrapper = extractor.wrapper
    counts = fills.get(wrapper.site, {})
    pages = sum(own[PAGES] for own in counts.values())
    matched = Rate(pages - counts.get("", Counter())[PAGES], pages)
    problems = []
    if _has_collapsed(Rate(*wrapper.match_rate), matched):
        problems.append(f"only {matched.seen:,} of {pages:,} pages fit a template")
    for name, own in counts.items():
        if own[PAGES] < _FEWEST_PAGES:
            continue
        layouts = [template for template in wrapper.templates if template.name == name]
        for column, before in _sample_fills(layouts).items():
            if _is_read(column, extractor) and _has_collapsed(before, now := _rate(column, own)):
                fill = _worded(column, now)
                problems.append(f"{column} {fill} of the template {name}, against {before.share:.0%} before")
    problems += unmet_fills(extractor, fills)
    return problems


def unmet_fills(extractor: Extractor, fills: Fills) -> Iterator[str]:
    """A sentence for each `min_fill` that is not met on the pages whose templates have its column."""
    wrapper = extractor.wrapper
    counts = fills.get(wrapper.site, {})
    for column, check in extractor.checks.items():
        homes = {template.name for template in wrapper.templates if column in columns_of(template)}
        now = _rate(column, sum((counts.get(name, Counter()) for name in homes), Counter()))
        if now.pages and _is_read(column, extractor) and now.share < check.min_fill:
            yield f"{column} {_worded(column, now)}, under its `min_fill` of {check.min_fill:.0%}"


def columns_of(template: Template) -> list[str]:
    """Those whose fill is counted."""
    members = [f"{RECORDS}.{member.name}" for layout in template.records for member in layout.fields]
    own = ["title", *(["text"] if template.content else []), *([RECORDS] if template.records else [])]
    return [*own, *(field.name for field in template.fields), *members]


def _is_read(column: str, extractor: Extractor) -> bool:
    return column not in (TITLE, TEXT) or not extractor.only or column in extractor.only


def _sample_fills(layouts: Sequence[Template]) -> dict[str, Rate]:
    """Rows do not say which layout of a template they are of, so the emptiest counts."""
    fills: dict[str, Rate] = {}
    for template in layouts:
        for column, rate in _expected(template):
            fills[column] = min(rate, fills.get(column, rate), key=lambda own: own.share)
    return fills


def _expected(template: Template) -> Iterator[tuple[str, Rate]]:
    baseline = template.baseline
    if baseline and template.content and not template.content.optional:
        yield "text", Rate(baseline.pages, baseline.pages)
    named = [(field.name, field) for field in template.fields]
    for layout in template.records[:1]:
        named += [(f"{RECORDS}.{member.name}", member) for member in layout.fields]
        if baseline and layout.always:
            yield RECORDS, Rate(baseline.pages, baseline.pages)
    for name, field in named:
        trace = baseline.fields.get(name) if baseline else None
        if field.absent or field.may_be_empty:
            yield name, Rate(0, 1)
        elif field.profile:
            pages = min(field.profile.pages, baseline.pages) if baseline else field.profile.pages
            yield name, Rate(round(field.profile.fill * pages), pages)
        elif trace:
            yield name, Rate(trace.look.filled, trace.look.pages)


def _rate(column: str, counts: Counter[str]) -> Rate:
    return Rate(counts[column], counts[ALL_RECORDS if _is_member(column) else PAGES])


def _is_member(column: str) -> bool:
    return column.startswith(f"{RECORDS}.")


def _has_collapsed(before: Rate, now: Rate) -> bool:
    if (
        before.share < _USUAL_FILL
        or now.pages < _FEWEST_PAGES
        or now.share >= _COLLAPSED_SHARE * before.share
    ):
        return False
    # Like pages come in runs, so more of them than the sample had are no more evidence.
    pages = min(now.pages, before.pages)
    missing = Rate(round((1 - now.share) * pages), pages)
    return excess_p_value(Rate(before.pages - before.seen, before.pages), missing) <= _P_VALUE


def _worded(column: str, rate: Rate) -> str:
    return f"has a value on {rate.seen:,} of {rate.pages:,} {RECORDS if _is_member(column) else 'pages'}"
