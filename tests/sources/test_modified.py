from datetime import UTC, datetime, timedelta

import fsspec
import pytest

from induction.sources.locate import locate
from induction.sources.remote import modified_time

MOMENT = datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC)
SECONDS = MOMENT.timestamp()


@pytest.mark.parametrize(
    "info",
    [
        {"LastModified": MOMENT, "ETag": '"1"'},
        {"mtime": SECONDS, "created": SECONDS + 99},
        {"mtime": MOMENT.replace(tzinfo=None)},
        {"mtime": None, "updated": "2024-05-06T07:08:09.000Z"},
        {"last_modified": "2024-05-06 09:08:09+02:00"},
        {"Last-Modified": "Mon, 06 May 2024 07:08:09 GMT"},
        {"timeModified": MOMENT},
        {"modificationTime": int(SECONDS) * 1000},
        {"modified_at": str(int(SECONDS) * 10**9)},
        {"modify": "20240506070809"},
        {"modify": "20240506070809.000"},
        {"date_time": (2024, 5, 6, 7, 8, 9)},
        {"created": SECONDS},
    ],
)
def test_each_drivers_spelling(info):
    assert modified_time(info) == SECONDS


@pytest.mark.parametrize(
    "value", [None, "", "soon", "inf", "nan", -1, 10**400, (0,), "Foo 99 2024", object()]
)
def test_what_is_no_time_is_unknown(value):
    assert modified_time({"mtime": value}) == 0


def test_an_ftp_listing_with_no_year_means_the_last_such_day():
    assert modified_time({"modify": "May 6 2024"}) == datetime(2024, 5, 6, tzinfo=UTC).timestamp()
    for days in range(0, 180, 9):
        moment = datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(days=days)
        assert modified_time({"modify": f"{moment:%b %d %H:%M}"}) == moment.timestamp()


def test_the_drivers_that_come_with_fsspec(tmp_path):
    (tmp_path / "a.html").write_text("<p>A")
    [file] = locate([f"file://{tmp_path}"])
    assert file.modified == (tmp_path / "a.html").stat().st_mtime
    memory = fsspec.filesystem("memory")
    memory.pipe_file(f"{tmp_path}/a.html", b"<p>A")
    [file] = locate([f"memory:/{tmp_path}"])
    assert file.modified == memory.created(file.key).timestamp()
