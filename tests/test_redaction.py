import random

import pytest

from induction.errors import InductionError
from induction.page.metadata import Origin
from induction.page.model import Page
from induction.page.parse import parse
from induction.redaction import public_address


@pytest.mark.parametrize(
    ("address", "public"),
    [
        ("https://ann:p@ss@a.example/x", "https://a.example/x"),
        ("https://a.example/x?X-Amz-Expires=6&X-Amz-Credential=c&X-Amz-Signature=s", "https://a.example/x"),
        ("https://a.example/x?id=5&Expires=6&Signature=s&Key-Pair-Id=k#top", "https://a.example/x?id=5#top"),
        ("https://a.example/x?sv=1&se=2&sp=r&sig=s&sku=7", "https://a.example/x?sku=7"),
        ("https://a.example/x?accessToken=t&page=2", "https://a.example/x?page=2"),
        ("https://a.example/x?api_key=k;page=2", "https://a.example/x?page=2"),
        ("https://a.example/x?key=Ab3dEf6hIj9lMn2pQr5tUv", "https://a.example/x"),
        ("https://a.example/x#access_token=t", "https://a.example/x"),
        ("https://a.example/x?md5=Zq8&expires=6&clientSecret=s&sign=9f2c41", "https://a.example/x"),
        ("https://a.example/x?id=5&next=https%3A%2F%2Fann%3Ahush%40b.example", "https://a.example/x?id=5"),
        ("mirror/x?id=5&token=t", "mirror/x?id=5"),
    ],
)
def test_secrets_go_and_what_names_the_page_stays(address, public):
    assert public_address(address) == public


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/@ann/x?key=blue&design=2&author=3&expires=2030",
        "https://a.example/x?pageToken=abc&sort_key=price",
        "https://a.example?mail=ann@a.example",
        "https://a.example/x?token=ETH&auth=dickens&sp=2&sign=leo",
        "crawl.warc.gz#5120",
    ],
)
def test_an_address_with_no_secret_is_unchanged(address):
    assert public_address(address) == address


def test_a_secret_goes_wherever_it_stands_in_the_query():
    rng = random.Random(0)
    for _ in range(200):
        kept = [
            f"{name}={rng.randrange(99)}" for name in rng.sample(["id", "q", "sku", "p"], rng.randint(1, 4))
        ]
        pairs = list(kept)
        pairs.insert(rng.randint(0, len(kept)), f"{rng.choice(['sig', 'TOKEN', 'x-goog-signature'])}=hush")
        assert (
            public_address(f"https://a.example/?{'&'.join(pairs)}") == f"https://a.example/?{'&'.join(kept)}"
        )


def test_the_address_that_a_page_declares_has_none():
    html = b'<base href="https://ann:hush@a.example/"><link rel="canonical" href="x?sig=hush">'
    document = parse(Page(html, "page"))
    assert (document.url, Origin.of(document).resolve("y")) == ("https://a.example/x", "https://a.example/y")


def test_an_error_has_none():
    assert str(InductionError("https://ann:hush@a.example/x?sig=hush: gone.")) == "https://a.example/x: gone."
