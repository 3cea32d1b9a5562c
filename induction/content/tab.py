"""The browser tab in which pages are measured.

It gets one self-contained string. It runs no script, every request that it makes is refused, and its
browser can look up no host.
"""

import atexit
import os
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from importlib.resources import files
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

from induction.content.browser import chromium
from induction.content.segments import WINDOW_HEIGHT, WINDOW_WIDTH
from induction.page.model import UnreadablePageError

if TYPE_CHECKING:
    from playwright.sync_api import Browser
    from playwright.sync_api import Page as Tab

# The largest real pages are laid out in a few seconds.
MAX_LAYOUT_SECONDS = 25
# A tab's memory grows with every page that it has shown.
_PAGES_PER_TAB = 100


def measure(html: str) -> str:
    """What measure.js says of the page."""
    return _renderer(os.getpid()).measure(html)


class _Renderer:
    """A browser that lasts as long as the process, on a thread of its own because Playwright needs one."""

    def __init__(self) -> None:
        self._requests: SimpleQueue[tuple[str, Future[str]] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()
        atexit.register(self._stop)

    def measure(self, html: str) -> str:
        answer: Future[str] = Future()
        self._requests.put((html, answer))
        return answer.result()

    def _stop(self) -> None:
        self._requests.put(None)
        self._thread.join(timeout=5)

    def _serve(self) -> None:
        """Any failure closes the browser, and the next page gets a new one."""
        request = self._requests.get()
        while request:
            try:
                with chromium() as browser:
                    while request:
                        with closing(_sealed_tab(browser)) as tab:
                            for _ in range(_PAGES_PER_TAB):
                                request[1].set_result(_lay_out(tab, request[0]))
                                if not (request := self._requests.get()):
                                    break
            except Exception as error:
                if request:
                    request[1].set_exception(error)
                    request = self._requests.get()


@cache
def _renderer(process: int) -> _Renderer:
    """One for each process, because a forked child does not inherit threads."""
    return _Renderer()


def _sealed_tab(browser: "Browser") -> "Tab":
    tab = browser.new_page(
        viewport={"width": WINDOW_WIDTH, "height": WINDOW_HEIGHT},
        java_script_enabled=False,
        offline=True,
        service_workers="block",
        accept_downloads=False,
    )
    tab.route("**/*", lambda route: route.abort())
    return tab


def _lay_out(tab: "Tab", html: str) -> str:
    from playwright.sync_api import Error

    tab.set_default_timeout(1000 * MAX_LAYOUT_SECONDS)
    try:
        tab.set_content(html)
        # Unlike evaluate, this gives up when the time is over.
        handle = tab.wait_for_function(files(__package__).joinpath("measure.js").read_text("utf-8"))
        answer: str = handle.json_value()
    except Error as error:
        raise UnreadablePageError(
            f"the browser failed to lay it out: {error.message.splitlines()[0]}"
        ) from error
    return answer
