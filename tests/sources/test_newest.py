import os

from induction.sources.read import newest_pages
from induction.sources.tally import Tally
from tests import archives


def capture(url, year):
    block = archives.http(f"<html><p>{url} in {year}</p></html>".encode())
    return archives.record(block, f"http://a.example/{url}", date=f"{year}-01-01T00:00:00Z")


def test_the_newest_capture_of_each_address_counts_and_old_files_stay_shut(tmp_path):
    captures = [("a", 2021), ("b", 2015), ("a", 2020), ("c", 2012), ("d", 2018)]
    (tmp_path / "crawl.warc").write_bytes(b"".join(capture(*entry) for entry in captures))
    (tmp_path / "page.html").write_text("<html><p>a file of 2017</p></html>")
    (tmp_path / "cut.warc").write_bytes(capture("e", 2001)[:-30])
    os.utime(tmp_path / "page.html", (1.5e9, 1.5e9))
    os.utime(tmp_path / "cut.warc", (1e9, 1e9))
    tally = Tally()
    texts = [page.body[9:-11].decode() for page in newest_pages([str(tmp_path)], 3, tally)]
    assert (texts, tally.damaged) == (["a in 2021", "d in 2018", "a file of 2017"], 0)
    newest_pages([str(tmp_path)], 10, tally)
    assert tally.damaged == 1


def test_pages_of_other_names_stay_shut_but_archives_are_searched(tmp_path):
    archives.put(tmp_path / "a.html", archives.html(1))
    archives.put(tmp_path / "b.html", archives.html(2))
    archives.put(tmp_path / "c.warc", capture("c", 2020))
    pages = newest_pages([str(tmp_path)], 9, Tally(), names={"b.html"})
    assert [page.source for page in pages] == [f"{tmp_path}/b.html", f"{tmp_path}/c.warc#0"]
