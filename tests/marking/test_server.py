import pytest

from induction.marking.server import MAX_REQUEST_BYTES
from tests.marking.client import ORIGIN, TOKEN

UNDO = f"{ORIGIN}/{TOKEN}/api/pages/0/undo"


def test_only_the_pages_own_requests_are_served(shop):
    get, post = shop.http.get, shop.http.post
    refused = [
        get(f"{ORIGIN}/api/site"),
        get(f"{ORIGIN}/tokén/api/site"),
        get(f"{ORIGIN}/{TOKEN}/api/site", headers={"Host": "rebound.example:8000"}),
        get(f"{ORIGIN}/{TOKEN}/api/site", headers={"Origin": "http://other.example"}),
        post(UNDO),
        post(UNDO, headers={"Origin": "null"}),
        post(UNDO, headers={"Origin": "http://127.0.0.1:8001"}),
    ]
    assert [response.status_code for response in refused] == [403] * len(refused)
    assert shop.view["can_undo"]
    assert post(UNDO, headers={"Origin": ORIGIN}, json={"revision": 1}).status_code == 200
    assert get(f"http://localhost:8000/{TOKEN}/api/site").status_code == 200


def test_assets_come_only_from_the_corpus_and_are_sandboxed(shop, workspace):
    (workspace / "private.svg").write_text("<svg>private</svg>")
    cover = shop.get("archive/0/asset?link=cover.svg")
    assert cover.data == (workspace / "corpora/bookshop/cover.svg").read_bytes()
    assert "sandbox" in cover.headers["Content-Security-Policy"]
    for link in ("../../private.svg", workspace / "private.svg", "0002.html"):
        assert shop.get(f"archive/0/asset?link={link}").data == b""


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("pages/999/undo", None, 422, "no page 999"),
        ("pages/0/edit", {"edits": [{"edit": "explode"}]}, 400, "explode"),
        ("pages/0/edit", {"edits": [{"edit": "keep", "path": ["nothing"]}]}, 422, "no field nothing"),
        ("pages/0/edit", {"edits": [{"edit": "add", "path": ["a"] * 7}]}, 400, "length <= 6"),
        ("pages/0/edit", "x" * MAX_REQUEST_BYTES, 413, "limit"),
    ],
    ids=["page", "edit", "field", "depth", "size"],
)
def test_a_bad_request_gets_a_message(shop, path, body, status, message):
    assert message in shop.post(path, body, status)
