"""From the labels file to the examples that a classifier learns from.

    page,label
    news/0001.html,news               a path under a source
    0007.html,shop                    the end of a path, if only one page has it
    https://a.example/t/3,talk        a URL

`read_labels` reads the table as people and spreadsheets save it, `match_pages` finds the page that each row
means, and `read_examples` gives those pages' features.
"""

import csv
import difflib
import hashlib
import io
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from induction.classify.features import Features, page_features, zone_of
from induction.errors import InductionError
from induction.files import read_at_most
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.tokens import fold, squeeze
from induction.redaction import public_address
from induction.sources.locate import is_remote, listed

# A million rows of long addresses.
MAX_LABELS_BYTES = 128 * 2**20
# More labels than this means the wrong column, such as titles.
MAX_LABELS = 1000

_SEPARATORS = ",;\t|"
# Room for a title and notes above the header.
_HEADER_LINES = 50
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# Enough of the source's names to suggest the one that was meant.
_REMEMBERED_NAMES = 5000
_LISTED_ROWS = 5
# How well a name fits a page, best first.
_WHOLE_PATH, _URL, _END_OF_PATH, _OTHER_CASE = range(4)


@dataclass(frozen=True, slots=True)
class Labelled:
    page: str
    label: str
    line: int


@dataclass(frozen=True, slots=True)
class Labels:
    path: Path
    rows: list[Labelled]
    """One for each page that has a label."""
    unlabelled: int
    """Rows that name a page and leave its label empty."""


def read_labels(path: Path) -> Labels:
    """Labels that differ only in letter case or spacing are one label, in its commonest spelling."""
    rows = list(_rows(path, _file_text(path)))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.label:
            spellings[fold(row.label)][row.label] += 1
    usual = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    if len(usual) > MAX_LABELS:
        raise InductionError(
            f"{path}: {len(usual):,} different labels, and the limit is {MAX_LABELS:,}. "
            "Check that the 'label' column holds the classes."
        )
    labelled = [Labelled(row.page, usual[fold(row.label)], row.line) for row in rows if row.label]
    _require_two_classes(path, [row.label for row in labelled])
    return Labels(path, labelled, len(rows) - len(labelled))


def _require_two_classes(path: Path, labels: list[str]) -> None:
    """Two pages of a label are the fewest that let it be learned from one and tested on another."""
    counts = Counter(labels)
    if sum(count > 1 for count in counts.values()) >= 2:
        return
    found = ", ".join(f"'{label}' on {count}" for label, count in counts.most_common(5))
    if not counts:
        cause = "no page has a label"
    elif len(counts) == 1:
        cause = f"only one class ({found})"
    else:
        cause = f"too few pages ({found})"
    raise InductionError(
        f"{path}: {cause}. Give at least two classes, each with two or more different, readable pages."
    )


def _file_text(path: Path) -> str:
    raw = read_at_most(path, MAX_LABELS_BYTES)
    if raw.startswith(_WORKBOOK_STARTS):
        raise InductionError(f"{path}: a workbook, not CSV. In the spreadsheet, save it as CSV.")
    return html_to_unicode(None, raw)[1].replace("\0", "")  # fixed-width exports pad with NUL


def _rows(path: Path, text: str) -> Iterator[Labelled]:
    separator, header_line, header = _find_header(path, text)
    page_column, label_column = header.index("page"), header.index("label")
    for line, cells in _table(path, text, separator, header_line):
        if any(cells[len(header) :]):
            raise InductionError(
                f"{path}: line {line}: more cells than the header has. "
                f"Put quotes around a value that holds {separator!r}."
            )
        cells += [""] * len(header)
        page, label = cells[page_column], squeeze(cells[label_column])
        if label and not page:
            raise InductionError(f"{path}: line {line}: the label '{label}' has no page. Name its page.")
        if page and (fold(page), fold(label)) != ("page", "label"):
            yield Labelled(page, label, line)


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The separator, the header's line number and its names: the first line that has both columns."""
    lines = list(islice(io.StringIO(text, newline=""), _HEADER_LINES))
    seen: set[str] = set()
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            names = [fold(cell) for _, cells in _table(path, line, separator, strict=False) for cell in cells]
            if names.count("page") > 1 or names.count("label") > 1:
                raise InductionError(f"{path}: line {number}: two columns have the same name. Rename one.")
            if "page" in names and "label" in names:
                return separator, number, names
            seen.update(names)
    missing = " and no ".join(f"'{name}' column" for name in ("page", "label") if name not in seen)
    start = next((squeeze(line)[:60] for line in lines if line.strip()), None)
    content = f"starts with {start!r}" if start else "is empty"
    raise InductionError(
        f"{path}: no {missing or 'header'}; the file {content}. Put the header page,label above the rows."
    )


def _table(
    path: Path, text: str, separator: str, skip: int = 0, *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row after `skip` lines, with the number of its first line."""
    lines = (line.rstrip() + "\n" for line in islice(io.StringIO(text, newline=""), skip, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InductionError(f"{path}: line {line}: {error}. Check its quotation marks.") from error


class PageIdentity(NamedTuple):
    """What tells a page from the others of its sources."""

    source: str
    offset: int | None


def _identity(page: Page) -> PageIdentity:
    return PageIdentity(page.source, page.offset)


def match_pages(
    labels: Labels, pages: Iterable[Page], sources: Sequence[str]
) -> dict[PageIdentity, Labelled]:
    """A row may give a page's path under a source, its URL, or an end of its path that no other page has."""
    wanted = {_plain(row.page) for row in labels.rows}
    wanted |= {name.casefold() for name in wanted}
    roots = [f"{_absolute(source).rstrip('/')}/" for source in sources]
    has_urls = any("://" in name for name in wanted)
    found: dict[tuple[str, int], dict[PageIdentity, None]] = defaultdict(dict)
    seen: list[str] = []
    for page in pages:
        names = list(_names(page, roots, _url(page) if has_urls else page.url))
        if len(seen) < _REMEMBERED_NAMES:
            seen.append(names[0][0])
        for name, rank in names:
            if name in wanted:
                found[name, rank][_identity(page)] = None
    matched: dict[PageIdentity, Labelled] = {}
    unknown = []
    for row in labels.rows:
        identity = _best_match(labels.path, row, found)
        if identity is None:
            unknown.append(row)
            continue
        first = matched.setdefault(identity, row)
        if first.label != row.label:
            raise InductionError(
                f"{labels.path}: line {row.line}: '{row.page}' is labelled '{row.label}' here and "
                f"'{first.label}' on line {first.line}. A page has one label: remove a row."
            )
    if unknown:
        raise InductionError(_unknown_pages(labels.path, unknown, sources, seen))
    return matched


def _names(page: Page, roots: Sequence[str], url: str | None) -> Iterator[tuple[str, int]]:
    """Everything that a row could call the page, and how well each fits. The usual name comes first."""
    path = _absolute(page.source)
    if page.url:
        yield _plain(page.url), _URL
    for root in roots:
        if path.startswith(root):
            yield path.removeprefix(root), _WHOLE_PATH
    yield _plain(page.source), _WHOLE_PATH
    if url:
        yield _plain(url), _URL
    steps = path.split("/")
    for start in range(len(steps)):
        end_of_path = "/".join(steps[start:])
        yield end_of_path, _END_OF_PATH
        yield end_of_path.casefold(), _OTHER_CASE


def _best_match(
    path: Path, row: Labelled, found: dict[tuple[str, int], dict[PageIdentity, None]]
) -> PageIdentity | None:
    name = _plain(row.page)
    for key in ((name, _WHOLE_PATH), (name, _URL), (name, _END_OF_PATH), (name.casefold(), _OTHER_CASE)):
        if key in found:
            first, *others = found[key]
            # Several captures of one URL are the same page.
            if others and key[1] != _URL:
                raise InductionError(
                    f"{path}: line {row.line}: '{row.page}' could be {first.source} or {others[0].source}. "
                    "Give more of its path, or its URL."
                )
            return first
    return None


def _unknown_pages(path: Path, rows: Sequence[Labelled], sources: Sequence[str], seen: list[str]) -> str:
    if not seen:
        return f"{listed(sources)}: found no HTML pages. Name the folder or archive that {path} is about."
    names = ", ".join(f"'{row.page}' (line {row.line})" for row in rows[:_LISTED_ROWS])
    more = f" and {len(rows) - _LISTED_ROWS:,} more" if len(rows) > _LISTED_ROWS else ""
    [nearest] = difflib.get_close_matches(_plain(rows[0].page), seen, 1, 0)
    return (
        f"{path}: no such page in {listed(sources)}: {names}{more}. "
        f"Give each page's path under the source or its URL, such as '{nearest}'."
    )


def _url(page: Page) -> str | None:
    try:
        return page.url or parse(page, only_links=True).url
    except UnreadablePageError:
        return None


def _absolute(source: str) -> str:
    # Not Path.resolve: a link keeps the name under which the user sees it.
    return _plain(source if is_remote(source) else os.path.abspath(source))  # noqa: PTH100


def _plain(name: str) -> str:
    """One spelling for Windows' backslashes and for macOS's decomposed accents."""
    return unicodedata.normalize("NFC", public_address(name)).replace("\\", "/").removeprefix("./")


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
    """Each labelled page's features and label, less those that would teach nothing or flatter the figures."""
    seen: set[tuple[bytes, str]] = set()
    for page in pages:
        row = matched.get(_identity(page))
        if row is None:
            continue
        try:
            features = page_features(parse(page))
            if not features:
                raise UnreadablePageError("the page has no text")
        except UnreadablePageError as error:
            left_out.unreadable.append(f"{page.source}: {error}")
            continue
        key = (_digest(features), row.label)
        if key in seen:
            left_out.copies += 1
        else:
            seen.add(key)
            yield features, row.label
    _require_two_classes(labels_path, [label for _, label in seen])


def _digest(features: Features) -> bytes:
    """Of the text alone if there is one, since two captures of a page differ in their teasers."""
    text = [feature for feature in features if zone_of(feature) == "text"]
    return hashlib.sha256(" ".join(text or features).encode()).digest()
