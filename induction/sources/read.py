"""Every page of the given sources, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from induction.page.model import Page


def read_pages(sources: Sequence[str]) -> Iterator[Page]:
    for source in map(Path, sources):
        for path in sorted(source.rglob("*.html")) if source.is_dir() else [source]:
            yield Page(path.read_bytes(), str(path))
