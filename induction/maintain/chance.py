"""Whether fresh pages show a symptom more often than the baseline did: Fisher's exact test, one-sided."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb, log2
from typing import NamedTuple

# Fewer pages than this in a row are an accident, whatever the baseline.
_MIN_RUN = 3


class Rate(NamedTuple):
    seen: int
    pages: int

    @property
    def share(self) -> float:
        return self.seen / self.pages if self.pages else 0.0


class Onset(NamedTuple):
    p_value: float
    rate: Rate
    """The symptom among the newest pages, back to where it began."""


@lru_cache(maxsize=8192)
def excess_p_value(before: Rate, now: Rate) -> float:
    """The chance of `now`, or a higher rate, if both came from one population."""
    if now.share <= before.share:
        return 1.0
    seen = before.seen + now.seen
    ways = sum(
        comb(now.pages, ours) * comb(before.pages, seen - ours)
        for ours in range(now.seen, min(seen, now.pages) + 1)
    )
    return ways / comb(before.pages + now.pages, seen)


def onset(before: Rate, flags: Sequence[bool], *, may_be_sparse: bool = False) -> Onset:
    """The run of newest pages in which the symptom stands out most; `flags` are newest first.

    Old captures behind a recent change would dilute it, so every run is tested, against the baseline
    and the older pages together. Runs overlap, and count as about log2(n) separate looks.
    Most of a run's pages must have the symptom, unless it `may_be_sparse`.
    """
    whole = Rate(sum(flags), len(flags))
    best = Onset(excess_p_value(before, whole), whole)
    seen = 0
    for pages, flag in enumerate(flags[:-1], 1):
        seen += flag
        if flag and seen >= _MIN_RUN and (may_be_sparse or 2 * seen > pages) and not flags[pages]:
            rest = Rate(before.seen + whole.seen - seen, before.pages + whole.pages - pages)
            run = Rate(seen, pages)
            p_value = max(excess_p_value(before, run) ** 2, excess_p_value(rest, run)) * log2(len(flags))
            best = min(best, Onset(p_value, run))
    # Where just the newest pages have it, the few older ones do not make it a matter of degree.
    is_step = whole.seen >= _MIN_RUN and all(flags[: whole.seen])
    return best._replace(rate=Rate(whole.seen, whole.seen)) if is_step else best
