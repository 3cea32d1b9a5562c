import pickle

import pytest

from induction.sources.assets import Asset, Assets
from tests.archives import by_record, html, http, put, read, record, zipped

STYLE = Asset(b"p { color: red }", "text/css")
MIRROR = {
    "a.example/news/1.html": html(1),
    "a.example/css/a b.css": STYLE.body,
    "a.example/v.css?v=2": STYLE.body,
}
LINKS = ["../css/a%20b.css", "/css/a b.css?x=1", "https://a.example/css/a%20b.css", "//a.example/v.css?v=2"]


def get(source, link):
    return pickle.loads(pickle.dumps(Assets([str(source)]))).get(read(source)[0][0], link)


@pytest.mark.parametrize("link", LINKS)
def test_a_mirror_in_a_folder_or_a_zip(tmp_path, link):
    for name, content in MIRROR.items():
        put(tmp_path / "mirror" / name, content)
    assert get(tmp_path / "mirror", link) == STYLE
    assert get(put(tmp_path / "a.zip", zipped(MIRROR)), link) == STYLE


def test_the_files_of_a_crawl_share_their_assets(tmp_path):
    put(tmp_path / "1.warc.gz", by_record([record(http(html(1)), "https://a.example/news/1")]))
    put(tmp_path / "2.warc", record(http(STYLE.body, content_type="text/css"), "https://a.example/style"))
    assert get(tmp_path, "../style") == STYLE
    assert get(tmp_path, "https://b.example/style") is None


@pytest.mark.parametrize(
    "link", ["../out.css", "%2e%2e/out.css", "link.css", "{}/out.css", "file://{}/out.css", "a.txt"]
)
def test_nothing_outside_the_source_and_nothing_but_assets(tmp_path, link):
    put(tmp_path / "site/1.html", html(1))
    put(tmp_path / "site/a.txt", b"notes")
    (tmp_path / "site/link.css").symlink_to(put(tmp_path / "out.css", STYLE.body))
    assert get(tmp_path / "site", link.format(tmp_path)) is None
