"""No socket is opened here: names go to a stub resolver, and requests to a mock transport."""

import httpx
import pytest

from induction.crawl.fetch import Fetcher, is_public
from tests.crawl.web import crawl_site, page, problems

PUBLIC, PRIVATE = "1.2.3.4", "127.0.0.1"


class Network:
    def __init__(self, pages):
        self.addresses = {"public.test": [PUBLIC], "inner.test": [PRIVATE], "mixed.test": [PUBLIC, PRIVATE]}
        self.pages = pages
        self.reached = []

    def crawl(self, site, *seeds):
        fetcher = Fetcher("test", 30, self.resolve, httpx.MockTransport(self.answer))
        return crawl_site(site, *seeds, fetcher=fetcher, hosts=("*",))

    async def resolve(self, host):
        return self.addresses.get(host, [PRIVATE])

    def answer(self, request):
        name = request.headers["host"] + request.url.path
        self.reached.append((request.url.host, name))
        found = self.pages.get(name, "")
        found = found() if callable(found) else found
        if found.startswith("http"):
            return httpx.Response(302, headers={"location": found})
        return httpx.Response(200 if found else 404, stream=httpx.ByteStream(found.encode()))

    def at(self, address):
        return [name for reached, name in self.reached if reached == address]


@pytest.mark.parametrize("target", ["http://inner.test/x", "http://mixed.test/x", f"http://{PRIVATE}/x"])
@pytest.mark.parametrize("way", ["link", "redirect", "seed redirect", "sitemap"])
def test_a_public_host_cannot_lead_to_a_private_address(site, way, target):
    pages = {
        "link": {"public.test/": page("Home", target)},
        "redirect": {"public.test/": page("Home", "/go"), "public.test/go": target},
        "seed redirect": {"public.test/": target},
        "sitemap": {"public.test/robots.txt": f"Sitemap: {target}", "public.test/": page("Home")},
    }
    network = Network(pages[way])
    assert problems(network.crawl(site, "http://public.test/")) == {"link to a private address": 1}
    assert all(address == PUBLIC and name.startswith("public.test/") for address, name in network.reached)


def test_nor_can_its_robots_file(site):
    network = Network({"public.test/robots.txt": "http://inner.test/x"})
    assert "private address" in network.crawl(site, "http://public.test/").warnings[0]
    assert network.at(PRIVATE) == []


def test_a_private_seed_is_crawled_but_not_at_a_public_hosts_word(site):
    inner = {"inner.test/": page("Inner", "/own"), "inner.test/own": page("Own")}
    network = Network(
        {"public.test/": page("Home", "http://inner.test/admin", "http://inner.test/own"), **inner}
    )
    assert network.crawl(site, "http://public.test/", "http://inner.test/").pages == 3
    assert "inner.test/admin" not in network.at(PRIVATE)


def test_a_name_that_turns_private_is_not_followed(site):
    def rebind():
        network.addresses["public.test"] = [PRIVATE]
        return page("Home", "/next")

    network = Network({"public.test/": rebind})
    assert network.crawl(site, "http://public.test/").pages == 1
    assert network.at(PRIVATE) == []


def test_which_addresses_are_public():
    private = "10.0.0.1 100.64.0.1 169.254.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 ::ffff:127.0.0.1"
    assert not any(map(is_public, [*private.split(), "64:ff9b::7f00:1", "2002:7f00:1::"]))
    assert all(map(is_public, [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"]))
