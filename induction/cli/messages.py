"""What commands say to the person running them: messages, a progress bar, and the lines that close a run."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from induction.redaction import without_secrets

if TYPE_CHECKING:
    from induction.output.summary import Summary
    from induction.sources.tally import Tally

EXIT_NEEDS_PERSON = 3

_STATUSES = ("ok", "partial", "unmatched", "failed")
_SHOWN_DAMAGE = 20
# A quicker run needs no bar.
_BAR_DELAY_SECONDS = 0.5


def say(message: str) -> None:
    """Messages go to standard error, because standard output is for data."""
    click.echo(without_secrets(message), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(sources: Sequence[str], *, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the bytes and the pages that were just finished."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda size, pages: None
        return
    from tqdm import tqdm

    from induction.sources.locate import total_size

    pages_done = 0
    with tqdm(unit="B", unit_scale=True, leave=False, delay=_BAR_DELAY_SECONDS, dynamic_ncols=True) as bar:

        def measure() -> None:
            bar.total = total_size(sources)

        def advance(size: int, pages: int) -> None:
            nonlocal pages_done
            pages_done += pages
            bar.set_description(f"{pages_done:,} pages", refresh=False)
            bar.update(size)

        # Listing millions of files takes a while, which the work need not wait for.
        threading.Thread(target=measure, daemon=True).start()
        yield advance


def say_summary(summary: "Summary", seconds: float, resumed_pages: int = 0) -> None:
    statuses = ", ".join(f"{summary.statuses[s]:,} {s}" for s in _STATUSES if summary.statuses[s])
    pages = counted(summary.pages, "page")
    rate = (summary.pages - resumed_pages) / seconds
    say(f"{pages}{statuses and ': '}{statuses} ({seconds:.1f} s, {rate:,.0f} pages/s)")
    if resumed_pages:
        say(f"An earlier run did {resumed_pages:,} of them.")
    if summary.statuses["unmatched"] > summary.pages / 2:
        say("Most pages fit no template. Check the site's name; after a redesign, run `induction nightly`.")
    if summary.mislabelled:
        pages = counted(summary.mislabelled, "page")
        say(f"Not read: {pages} in UTF-8 that declare another charset. Run again with --encoding utf-8.")
    say_tally(summary.tally)


def say_tally(tally: "Tally") -> None:
    if tally.skipped:
        say(f"Skipped: {', '.join(f'{count:,} {reason}' for reason, count in tally.skipped.most_common())}")
    for place in tally.damage[:_SHOWN_DAMAGE]:
        say(f"Damaged: {place}")
    if tally.damaged > _SHOWN_DAMAGE:
        say(f"Damaged: {tally.damaged - _SHOWN_DAMAGE:,} more places")
    if tally.damaged:
        say("Everything readable was read. Fetch or copy the damaged input again for the rest.")
