"""Remote sources, against servers that the tests start on loopback."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from hashlib import md5

import fsspec
import pytest
import s3fs
from moto.core import DEFAULT_ACCOUNT_ID
from moto.s3.models import s3_backends
from moto.server import ThreadedMotoServer

from induction.errors import InductionError
from induction.sources import remote
from induction.sources.locate import locate
from induction.sources.parts import Stretch, plan
from induction.sources.read import newest_pages
from induction.sources.remote import modified_time
from induction.sources.tally import Tally
from tests.archives import bodies, by_record, html, page_records, put, read, sample_records, zipped
from tests.sites import news


@pytest.fixture(scope="module")
def bucket():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")
        ]:
            patch.delenv(name)
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
        patch.setenv("AWS_ACCESS_KEY_ID", "dummy")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        s3 = s3fs.S3FileSystem(skip_instance_cache=True)
        s3.mkdir("crawls")
        s3.pipe("crawls/may/1.warc.gz", by_record(page_records(2)))
        s3.pipe("crawls/may/2.zip", zipped({"a.html": html(2)}))
        s3.pipe("crawls/may/deep/3.html", html(3))
        s3.pipe("crawls/news.warc", b"".join(sample_records(news.pages(30)) * 60))
        yield "s3://crawls"
    server.stop()


def test_a_file_a_prefix_and_a_glob(bucket):
    assert bodies(read(f"{bucket}/may/1.warc.gz")[0]) == [html(0), html(1)]
    assert bodies(read(f"{bucket}/may/*.zip")[0]) == [html(2)]
    for prefix in ("may", "may/"):
        pages, _ = read(f"{bucket}/{prefix}")
        assert bodies(pages) == [html(n) for n in range(4)]
        assert pages[3].source == "s3://crawls/may/deep/3.html"


@pytest.mark.parametrize("source", ["s3://crawls/june", "s3://crawls/*.arc", "s3://nothing/a.warc"])
def test_a_missing_object_is_named(bucket, source):
    with pytest.raises(InductionError, match="not found"):
        read(source)


def test_workers_read_their_own_stretches_of_an_object(bucket, run):
    source = f"{bucket}/news.warc"
    assert [type(part) for part in plan([source])][:2] == [Stretch, Stretch]
    run("induce", "news")
    command = [sys.executable, "-m", "induction", "apply", "news", source, "--jobs", "2"]
    rows = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    assert [row["url"] for row in rows] == [sample.url for sample in news.pages(30)] * 60


def upload(key, content):
    s3fs.S3FileSystem(skip_instance_cache=True).pipe_file(f"crawls/{key}", content)


ODD_NAMES = [
    "File::Find",
    "a[1]",
    "a1",
    "star*",
    "two words",
    "a#b",
    "item?id=3",
    "100%",
    "a%20b",
    "a+b",
    "é",
]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_key_is_read_by_name_by_prefix_and_by_glob(bucket, name):
    number = ODD_NAMES.index(name)
    upload(f"odd/{name}/{name}.html", html(number))
    address = f"{bucket}/odd/{name}/{name}.html"
    for source in (address, f"{bucket}/odd/{name}", f"{bucket}/odd/{name}/"):
        assert [(page.source, page.body) for page in read(source)[0]] == [(address, html(number))]
    for source in (f"{bucket}/odd", f"{bucket}/odd/*/*.html", f"{bucket}/odd/*"):
        assert (address, html(number)) in [(page.source, page.body) for page in read(source)[0]]


def test_a_chain_of_drivers_is_still_a_chain(bucket, tmp_path):
    upload("chained/a::b.html", html(1))
    assert bodies(read(f"simplecache::{bucket}/chained")[0]) == [html(1)]
    assert bodies(read(f"zip://a.html::{bucket}/may/2.zip")[0]) == [html(2)]
    assert bodies(read(f"zip://*.html::{put(tmp_path / 'a.zip', zipped({'a.html': html(3)}))}")[0]) == [
        html(3)
    ]


def test_only_the_newest_objects_are_fetched(bucket, monkeypatch):
    for name, year in {"a": 2021, "b": 2024, "c": 2019, "d": 2023}.items():
        upload(f"dated/{name}.html", html(year))
        stored = s3_backends[DEFAULT_ACCOUNT_ID]["aws"].get_object("crawls", f"dated/{name}.html")
        stored.last_modified = datetime(year, 1, 1, tzinfo=UTC)
    opened, open_remote = [], remote.open_remote
    monkeypatch.setattr(remote, "open_remote", lambda file: opened.append(file.key) or open_remote(file))
    assert bodies(newest_pages([f"{bucket}/dated"], 2, Tally())) == [html(2024), html(2023)]
    assert opened == ["crawls/dated/b.html", "crawls/dated/d.html"]


def test_a_stamp_is_the_etag_as_in_stored_runs(bucket):
    [file] = locate([f"{bucket}/may/deep"])
    assert (file.name, file.stamp) == (f"{bucket}/may/deep/3.html", f'"{md5(html(3)).hexdigest()}"')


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
