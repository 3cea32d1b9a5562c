"""Workers read JSON Lines and Parquet for themselves, and get the pages that one reader would."""

import json

import pyarrow
import pytest
from pyarrow.parquet import write_table

from induction.sources import parts
from induction.sources.locate import locate
from induction.sources.parts import Batch, PartState, parts_of


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_table_is_cut_into_parts_with_the_same_pages(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(parts, "PART_BYTES", 1000)
    monkeypatch.setattr(parts, "_SMALL_FILE_BYTES", 0)
    rows = [{"url": f"https://a.example/{n}", "html": f"<p>{'x' * n**2}</p>"} for n in range(50)]
    path = tmp_path / f"pages.{suffix}"
    if suffix == "parquet":
        write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=7)
    else:
        lines = list(map(json.dumps, rows))
        path.write_text("\r\n".join([*lines[:20], "", "{broken", *lines[20:]]), "utf-8")

    def read(**options):
        reading, planned = PartState(), list(parts_of(locate([str(path)]), **options))
        return planned, [page for part in planned for page in part.pages(reading)], reading.tally.damage

    (cut, *ours), (_, *theirs) = read(), read(cuts_tables=False)
    assert len(cut) > 5
    assert not any(isinstance(part, Batch) for part in cut)
    assert ours == theirs
    assert len(ours[0]) == len(rows)
