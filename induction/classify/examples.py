"""Reading the labelled pages, less those that would teach nothing or flatter the figures."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from induction.classify.labels import Labelled, require_two_classes
from induction.classify.matching import PageIdentity, place_of
from induction.classify.zones import Features, page_features, zone_of
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse


@dataclass(slots=True)
class LeftOut:
    unlabelled: int = 0
    """Rows with an empty label."""
    copies: int = 0
    """Pages with an earlier page's text and label. Cross-validation would test on what it was taught."""
    unreadable: list[str] = field(default_factory=list)
    """Each page that could not be read, and why."""


def read_examples(
    pages: Iterable[Page], matched: Mapping[PageIdentity, Labelled], labels_path: Path, left_out: LeftOut
) -> Iterator[tuple[Features, str]]:
    """Each labelled page's features and label."""
    seen: set[tuple[bytes, str]] = set()
    for page in pages:
        if (row := matched.get(place_of(page))) is None:
            continue
        try:
            features = _features(page)
        except UnreadablePageError as error:
            left_out.unreadable.append(f"{page.source}: {error}")
            continue
        if (key := (_digest(features), row.label)) in seen:
            left_out.copies += 1
        else:
            seen.add(key)
            yield features, row.label
    require_two_classes(labels_path, [label for _, label in seen])


def _features(page: Page) -> Features:
    if features := page_features(parse(page)):
        return features
    raise UnreadablePageError("the page has no text")


def _digest(features: Features) -> bytes:
    """Of the text alone if there is one, since two captures of a page differ in their teasers."""
    text = [feature for feature in features if zone_of(feature) == "text"]
    return hashlib.sha256(" ".join(text or features).encode()).digest()
