"""A repair as a person would check it: each field's values before and after, on a few pages."""

from collections.abc import Iterator, Sequence

from induction.learn.columns.profile import shape
from induction.learn.shares import NEARLY_ALL
from induction.maintain.health import TEXT, TITLE, CheckedPage
from induction.maintain.rebuild import Succession
from induction.maintain.verdict import Change, Sighting
from induction.wrapper.baseline import Look, page_key
from induction.wrapper.fields import quoted
from induction.wrapper.profile import is_figure

_SHOWN_PAGES = 3
_SHOWN_CHARS = 160


def describe_changes(
    successions: Sequence[Succession], pairs: Sequence[tuple[CheckedPage, CheckedPage]]
) -> list[Change]:
    """Each pair is one page, as the current version and as the candidate read it."""
    return [
        change
        for succession in successions
        for change in _changes(succession, [pair for pair in pairs if pair[1].template is succession.new])
    ]


def _changes(succession: Succession, pairs: Sequence[tuple[CheckedPage, CheckedPage]]) -> Iterator[Change]:
    lost = succession.repair.lost
    baseline = succession.old.baseline if succession.old else None
    traces, titles = (baseline.fields, baseline.known) if baseline else ({}, {})
    for name in dict.fromkeys([*lost, *(name for _, after in pairs for name in after.values), TITLE, TEXT]):
        known = traces[name].known if name in traces else titles if name == TITLE else {}
        differing = []
        for before, after in pairs:
            page, old, new = after.document.page, _value(before, name), _value(after, name)
            if old != new:
                differing.append(Sighting(page.source, _cut(old), _cut(new), known.get(page_key(page))))
        if differing or name in lost:
            differing.sort(key=lambda sighting: sighting.earlier is None)
            values = [value for _, after in pairs for value in after.values.get(name, ())[:1]]
            earlier = list(known.values())[:_SHOWN_PAGES]
            is_reformatted = name in traces and _is_reformatted(traces[name].look, values)
            yield Change(
                succession.new.name, name, name in lost, differing[:_SHOWN_PAGES], earlier, is_reformatted
            )


def format_notes(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        now = next((sighting.after for sighting in change.sightings if sighting.after), None)
        if change.is_reformatted and change.earlier and now:
            was = quoted(change.earlier[0])
            yield f"The format of {change.name} has changed: it was like {was}, and is like {quoted(now)}."


def _is_reformatted(look: Look, values: Sequence[str]) -> bool:
    """Only figures have a format; words come in any shape."""
    new = [value for value in values if is_figure(value) and shape(value) not in look.shapes]
    return len(new) > NEARLY_ALL * len(values) and bool(look.shapes)


def _value(reading: CheckedPage, name: str) -> str | None:
    if name in (TITLE, TEXT):
        return (reading.title if name == TITLE else reading.text) or None
    return " · ".join(reading.values.get(name, ())) or None


def _cut(text: str | None) -> str | None:
    """Both ends of a long text, where boilerplate comes and goes."""
    if text is None or len(text) <= _SHOWN_CHARS:
        return text
    return f"{text[: _SHOWN_CHARS // 2]} … {text[-_SHOWN_CHARS // 2 :]}"
