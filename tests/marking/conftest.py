"""An editor to drive through the web application's interface, and a browser to drive the page in."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from induction.content.browser import chromium
from induction.jobs.mark import marking_page
from induction.store.workspace import Site
from tests.marking.client import Client
from tests.marking.user import User

LAPTOP = {"width": 1366, "height": 720}


@pytest.fixture
def untaught(workspace):
    """The bundled sites, with no examples file."""
    Path("corpora/bookshop/examples.yaml").unlink()


@pytest.fixture
def shop(untaught):
    """The bookshop, open with no field."""
    client = Client("bookshop")
    client.edit("discover", on=False)
    return client


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with chromium(loopback=True) as started:
        yield started


@pytest.fixture
def visit(browser, untaught):
    """`visit("forum")` serves the site's marking page and opens it. Any script error fails the test."""
    users = []
    with ExitStack() as stack:

        def opened(site, *sources, **options):
            """The server of an earlier visit is stopped first."""
            stack.close()
            address = stack.enter_context(marking_page(Site(site), sources, **options))
            context = stack.enter_context(browser.new_context(viewport=LAPTOP))
            users.append(User(context.new_page(), address))
            return users[-1]

        yield opened
    assert [error for user in users for error in user.errors] == []
