"""The ids and classes that are stable across a site, and the path steps written with them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from string import digits
from typing import NamedTuple

from induction.page.model import Document, Element
from induction.page.paths import classes_of, tag_of

# A name on fewer pages than this share says which page it is, not which part of the page.
_STABLE_SHARE = 0.3
# Serial numbers, hashes, and the subjects and states that engines copy into classes.
VOLATILE = re.compile(
    r"\d{4,}|[-_]\d{3}$|^(?:\w+_)?(?:tag|cat|category|author|format|status)-(?!name|link|list|box|bio|info)"
    r"|^(?:odd|even|alt|first|last|active|selected|current|available|in-?stock|clearfix|(?:bg|row|alt)[12])$"
)
# `col1` and `col2` name parts of a layout; a longer series, such as `result_7`, numbers the items of a list.
_SERIES_LENGTH = 5
# Web Forms number a list's items in the middle of each id: `posts_ctl03_author`.
ITEM_ID = re.compile(r".+_ctl\d+(_\w+)")


class Step(NamedTuple):
    """One element of a prefix expression."""

    tag: str
    id: str = ""
    classes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.tag + (f"#{self.id}" if self.id else "") + "".join(f".{name}" for name in self.classes)


class Vocabulary:
    def __init__(
        self,
        documents: Sequence[Document | list[Element]],
        stable_share: float = _STABLE_SHARE,
        *,
        are_records: bool = False,
    ) -> None:
        """`documents` are pages, or the elements of each of some records."""
        ids: Counter[str] = Counter()
        classes: Counter[str] = Counter()
        for document in documents:
            elements = document if isinstance(document, list) else list(document.body.iter())
            ids.update({name for element in elements if (name := element.get("id"))})
            classes.update({name for element in elements for name in classes_of(element)})
        floor = min(len(documents), max(2.0, stable_share * len(documents)))
        self._ids = _stable(ids, floor) - _numbered(ids) - (_of_items(ids) if are_records else set())
        self._classes = _stable(classes, floor)
        self._steps: dict[tuple[object, str | None, str | None], Step] = {}

    def step(self, element: Element) -> Step:
        """The element's tag with its stable id and classes."""
        key = (element.tag, element.get("id"), element.get("class"))
        if (step := self._steps.get(key)) is None:
            name = key[1] if key[1] and key[1] in self._ids else ""
            classes = tuple(sorted(self._classes.intersection(classes_of(element))))
            step = self._steps[key] = Step(tag_of(element), name, classes)
        return step


def _stable(pages: Counter[str], floor: float) -> set[str]:
    return {name for name, count in pages.items() if count >= floor and not VOLATILE.search(name)}


def _numbered(names: Collection[str]) -> set[str]:
    stems = {name: name.rstrip(digits) for name in names if name[-1] in digits}
    lengths = Counter(stems.values())
    return {name for name, stem in stems.items() if lengths[stem] >= _SERIES_LENGTH}


def _of_items(names: Collection[str]) -> set[str]:
    """In records these count the record. On a page they tell its rows apart."""
    endings = {name: found[1] for name in names if (found := ITEM_ID.fullmatch(name))}
    counts = Counter(endings.values())
    return {name for name, ending in endings.items() if counts[ending] > 1}
