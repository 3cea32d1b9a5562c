import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from induction.output.formats import Writer
from induction.page.row import Extraction
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.model import Provenance, Template, Wrapper


def written(forms, value):
    templates = tuple(Template("t", (), fields=(Field("x", (Rule("."),), format=form),)) for form in forms)
    wrapper = Wrapper(site="s", templates=templates, provenance=Provenance("taught"))
    stream = io.BytesIO()
    Writer("parquet", "page", [wrapper]).write(
        [Extraction(source="a", status="ok", fields={"x": value})], stream
    )
    return read_table(stream).to_pylist()[0]


DAY, ZONE = Format("date", precision="day"), Format("date", precision="zone")


@pytest.mark.parametrize(
    ("forms", "value", "right"),
    [
        ([Format("price")], "0.00125", Decimal("0.00125")),
        ([Format("integer")], "-12", -12),
        ([Format("integer"), Format("price")], "1.5", Decimal("1.5")),
        ([DAY], "2020-05-03", date(2020, 5, 3)),
        ([ZONE], "2020-05-03T10:00:00+02:00", datetime(2020, 5, 3, 8, tzinfo=UTC)),
        ([DAY, ZONE], "2020-05-03T10:00:00+02:00", datetime(2020, 5, 3, 10)),
        ([Format("date")], "2010-06", "2010-06"),
        ([DAY, None], "soon", "soon"),
    ],
)
def test_a_column_has_the_type_that_holds_all_its_fields(forms, value, right):
    line = written(forms, value)
    assert (line["x"], type(line["x"]), line["status"]) == (right, type(right), "ok")


@pytest.mark.parametrize(
    ("form", "value"),
    [
        (DAY, "2010-06"),
        (ZONE, "2020-05-03T10:00:00"),
        (Format("price"), "0.0000001"),
        (Format("integer"), "9" * 30),
    ],
)
def test_a_value_that_does_not_fit_is_null_and_quoted_in_the_problems(form, value):
    line = written([form], value)
    assert (line["x"], line["status"]) == (None, "partial")
    assert value in line["problems"][0]


def test_a_time_among_days_gives_its_day_and_is_quoted_in_the_problems():
    line = written([DAY], "2020-05-03T10:00:00")
    assert (line["x"], line["status"]) == (date(2020, 5, 3), "partial")
    assert "2020-05-03T10:00:00" in line["problems"][0]


def test_a_folder_of_format_1_goes_on_with_text_columns(run):
    run("induce", "bookshop")
    run("apply", "bookshop", "-o", "rows/", "--format", "parquet", "--shard-pages", 1)
    manifest = json.loads(Path("rows/_manifest.json").read_text())
    first = min(Path("rows").glob("*.parquet"))
    assert str(read_table(first).schema.field("records").type).startswith("list<")
    unfinished = {"format": 1, "complete": False, "shards": 1, "parts": 0, "parts_digest": ""}
    Path("rows/_manifest.json").write_text(json.dumps(manifest | unfinished))
    run("apply", "bookshop", "-o", "rows/", "--format", "parquet", "--shard-pages", 1)
    assert str(read_table(max(Path("rows").glob("*.parquet"))).schema.field("records").type) == "string"
