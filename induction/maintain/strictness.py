"""What a repaired template keeps of its old baseline, so that no night lowers what is expected of a page."""

from math import ceil

from msgspec.structs import replace

from induction.maintain.losses import read_names
from induction.wrapper.baseline import TextLimits, Trace, Witnesses, checksum
from induction.wrapper.fields import Field
from induction.wrapper.model import Template
from induction.wrapper.places import named_fields


def as_strict_as(old: Template, new: Template) -> Template:
    """Tonight's rows that are not `ok`, such as ended adverts, must not become what later nights expect."""
    before, after = old.baseline, new.baseline
    if before is None or after is None:
        return new
    if old.marks == new.marks and before.ended is not None:
        after = replace(after, ended=before.ended)
    if old.marks == new.marks and old.title == new.title:
        after = replace(after, headline=before.headline)
    traces = dict(after.fields)
    for name, field in named_fields(new):
        if name in traces:
            traces[name] = _as_wary_as(before.fields.get(name), traces[name], field)
    after = replace(after, fields=traces)
    # With none of the old fields, the pages are of another kind.
    if read_names(new) or not read_names(old):
        after = replace(after, text_limits=_no_lower_limits(before.text_limits, new))
    if after.troubled and before.troubled is not None:
        usual = ceil(after.pages * before.troubled / before.pages)
        after = replace(after, troubled=min(after.troubled, usual))
    return replace(new, baseline=after)


def _no_lower_limits(old: TextLimits | None, new: Template) -> TextLimits | None:
    """A text that was far too short is so in a new theme too, however many of tonight's pages have one."""
    limits = new.baseline.text_limits if new.baseline else None
    if old is None or new.content is None or new.content.optional:
        return limits
    limits = limits or TextLimits(0, 0, notices=old.notices, rule=checksum(new.content))
    return replace(limits, least=max(limits.least, old.least), short=max(limits.short, old.least))


def _as_wary_as(old: Trace | None, new: Trace, field: Field) -> Trace:
    """A rule that stands must not come to accept "Was £9" or a lone caption, as tonight's pages have it."""
    before = old.witnesses if old else None
    if before is None or before.rule != checksum(field.rules[:1]):
        return new
    after = new.witnesses or Witnesses(rule=before.rule)
    wary = replace(
        after,
        bare=before.bare or after.bare,
        lowest=before.lowest or after.lowest,
        spares=before.spares or after.spares,
        caption=after.caption or before.caption,
    )
    return replace(new, witnesses=wary)
