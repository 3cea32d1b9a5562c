import pytest

from induction.crawl import hosts
from induction.store.workspace import Site
from tests.crawl.web import Web


@pytest.fixture
def web():
    with Web() as served:
        yield served


@pytest.fixture
def other_web():
    with Web() as served:
        yield served


@pytest.fixture
def site(tmp_path):
    return Site("site", tmp_path)


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(hosts, "FIRST_BACKOFF", 0.02)
