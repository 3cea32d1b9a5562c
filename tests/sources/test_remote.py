"""Remote sources, against servers that the tests start on loopback."""

import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import s3fs
from moto.server import ThreadedMotoServer

from induction.errors import InductionError
from induction.sources.parts import Stretch, plan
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


def test_http_without_ranges_and_without_showing_the_password(tmp_path):
    put(tmp_path / "a.warc.gz", by_record(page_records(2)))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        pages, _ = read(f"http://user:secret@{host}/a.warc.gz")
        with pytest.raises(InductionError, match=f"^http://{host}/b.warc: not found"):
            read(f"http://user:secret@{host}/b.warc")
        server.shutdown()
    assert bodies(pages) == [html(0), html(1)]
    assert pages[0].source == f"http://{host}/a.warc.gz#0"
