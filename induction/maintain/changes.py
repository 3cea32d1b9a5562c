"""A repair as a person would check it: each field's values before and after, on a few pages."""

from collections.abc import Iterator, Sequence

from induction.maintain.reading import TEXT, TITLE, Reading
from induction.maintain.rebuild import Succession
from induction.maintain.verdict import Change, Sighting

_SHOWN_PAGES = 3
_SHOWN_CHARS = 160


def describe_changes(
    successions: Sequence[Succession], pairs: Sequence[tuple[Reading, Reading]]
) -> list[Change]:
    """Each pair is one page, as the current version and as the candidate read it."""
    return [
        change
        for succession in successions
        for change in _changes(succession, [pair for pair in pairs if pair[1].template is succession.new])
    ]


def _changes(succession: Succession, pairs: Sequence[tuple[Reading, Reading]]) -> Iterator[Change]:
    lost = succession.repair.lost
    traces = succession.old.baseline.fields if succession.old and succession.old.baseline else {}
    for name in dict.fromkeys([TITLE, TEXT, *(name for _, after in pairs for name in after.values), *lost]):
        seen = [Sighting(a.document.page.source, _value(b, name), _value(a, name)) for b, a in pairs]
        differing = [Sighting(s.source, _cut(s.before), _cut(s.after)) for s in seen if s.before != s.after]
        if differing or name in lost:
            earlier = list(traces[name].known.values())[:_SHOWN_PAGES] if name in traces else []
            yield Change(succession.new.name, name, name in lost, differing[:_SHOWN_PAGES], earlier)


def _value(reading: Reading, name: str) -> str | None:
    if name in (TITLE, TEXT):
        return (reading.title if name == TITLE else reading.text) or None
    return " · ".join(reading.values.get(name, ())) or None


def _cut(text: str | None) -> str | None:
    """Both ends of a long text, where boilerplate comes and goes."""
    if text is None or len(text) <= _SHOWN_CHARS:
        return text
    return f"{text[: _SHOWN_CHARS // 2]} … {text[-_SHOWN_CHARS // 2 :]}"
