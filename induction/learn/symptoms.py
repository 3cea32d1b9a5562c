"""The ways in which one page's values can depart from a field's trace.

One page proves nothing: healthy pages show symptoms too. A baseline counts how often, and the nightly
check asks whether fresh pages show them more often than that.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from induction.learn.traces import LIST_ITEMS, caption_of, cell_of, usual_shape, value_words
from induction.page.origin import Origin
from induction.wrapper.baseline import Symptom, Trace
from induction.wrapper.fields import Field, checked_value, field_texts
from induction.wrapper.scope import Scope

# Names and titles are often half, or twice, the usual length.
_LENGTH_FACTOR = 2.5
_COUNT_FACTOR = 3
# Two pages share a value by chance.
_REPEATS = 3


def accepted_texts(field: Field, scope: Scope, origin: Origin) -> list[str]:
    """The field's texts as the page shows them; none where `apply` would give null."""
    try:
        texts = field_texts(field, scope)
        for text in texts:
            checked_value(field, text, origin)
    except ValueError:
        return []
    return texts


def symptoms(
    field: Field, trace: Trace, column: Sequence[Sequence[str]], scopes: Sequence[Scope]
) -> list[set[Symptom]]:
    """For each page, what is odd about the texts that the field gave there."""
    answers = Counter(map(tuple, column))
    words = set(trace.look.words.split())
    found: list[set[Symptom]] = []
    for values, scope in zip(column, scopes, strict=True):
        if not values:
            found.append({"missing"})
            continue
        length = median_low(map(len, values[:LIST_ITEMS]))
        seen: dict[Symptom, bool] = {
            # A shape seen once counts as odd, so that the baseline estimates how often new ones turn up.
            "shape": trace.look.shapes.get(usual_shape(values), 0) < 2,
            "length": not 1 / _LENGTH_FACTOR <= length / max(1, trace.look.length) <= _LENGTH_FACTOR,
            "words": bool(words) and words.isdisjoint(value_words(values)),
            "count": len(values) == 1 < trace.look.count or _COUNT_FACTOR * len(values) < trace.look.count,
            "repeats": answers[tuple(values)] >= max(_REPEATS, len(column) / 2),
            "caption": _has_other_caption(field, trace, values, scope),
        }
        found.append({symptom for symptom, is_seen in seen.items() if is_seen})
    return found


def _has_other_caption(field: Field, trace: Trace, values: Sequence[str], scope: Scope) -> bool:
    # A headline has no caption, and a rule that looks for one cannot find a value under another.
    if not trace.setting.caption or trace.setting.offset == 0 or "normalize-space()=" in field.rules[0].xpath:
        return False
    cell = cell_of(field, values, scope)
    return cell is not None and caption_of(cell, scope.element) != trace.setting.caption
