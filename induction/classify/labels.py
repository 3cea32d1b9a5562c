"""The labels file: a table with the columns `page` and `label`, as people and spreadsheets save it."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from w3lib.encoding import html_to_unicode

from induction.errors import InductionError
from induction.files import read_at_most
from induction.page.tokens import fold, squeeze

# A million rows of long addresses.
MAX_LABELS_BYTES = 128 * 2**20
# More labels than this means the wrong column, such as titles.
MAX_LABELS = 1000

_SEPARATORS = ",;\t|"
# Room for a title and notes above the header.
_HEADER_LINES = 50
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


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
    rows = list(_rows(path, _text(path)))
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
    require_two_classes(path, [row.label for row in labelled])
    return Labels(path, labelled, len(rows) - len(labelled))


def require_two_classes(path: Path, labels: list[str]) -> None:
    """Two pages of a label are the fewest that let it be learned from one and tested on another."""
    counts = Counter(labels)
    if sum(count > 1 for count in counts.values()) < 2:
        found = ", ".join(f"'{label}' on {count}" for label, count in counts.most_common(5))
        cause = {0: "no page has a label", 1: f"only one class ({found})"}.get(len(counts))
        raise InductionError(
            f"{path}: {cause or f'too few pages ({found})'}. "
            "Give at least two classes, each with two or more different, readable pages."
        )


def _text(path: Path) -> str:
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
    raise InductionError(
        f"{path}: no {missing or 'header'}; the file {f'starts with {start!r}' if start else 'is empty'}. "
        "Put the header page,label above the rows."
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
