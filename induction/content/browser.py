"""The system's Chromium, headless and cut off from the network, and the tab in which pages are measured.

The tab gets one self-contained string. It runs no script, every request that it makes is refused, and its
browser can look up no host.
"""

import atexit
import os
import shutil
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.resources import files
from itertools import repeat
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

from induction.content.segments import WINDOW_HEIGHT, WINDOW_WIDTH
from induction.errors import InductionError, require_extra
from induction.page.model import UnreadablePageError

if TYPE_CHECKING:
    from playwright.sync_api import Browser
    from playwright.sync_api import Page as Tab

BROWSER_SETTING = "INDUCTION_BROWSER"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    # A proxy would look up names in the browser's place.
    "--no-proxy-server",
)
# Every connection goes through the resolver, those to a bare IP address too.
_NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND"


# The largest real pages are laid out in a few seconds.
MAX_LAYOUT_SECONDS = 25
# A tab's memory grows with every page that it has shown.
_PAGES_PER_TAB = 100


def find_chromium() -> str:
    """The browser's path. Raises InductionError if it, or Playwright, is missing."""
    require_extra("playwright", "browser", "Laying pages out in a browser")
    if chosen := os.environ.get(BROWSER_SETTING):
        if path := shutil.which(chosen):
            return path
        raise InductionError(f"{chosen}: {BROWSER_SETTING} names no program. Set it to the path of Chromium.")
    for name in _NAMES:
        if path := shutil.which(name):
            return path
    raise InductionError(
        "No Chromium or Chrome is on PATH. Install one (on Debian: apt-get install chromium), "
        f"set {BROWSER_SETTING} to its path, or use --method separators, which needs no browser."
    )


def _is_root() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


@contextmanager
def chromium(*, loopback: bool = False) -> Iterator["Browser"]:
    """A browser that can reach no host; with `loopback`, only 127.0.0.1 and localhost."""
    path = find_chromium()
    from playwright.sync_api import Error, sync_playwright

    hosts = _NO_HOSTS + (", EXCLUDE 127.0.0.1, EXCLUDE localhost" if loopback else "")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=path, args=[*_QUIET_FLAGS, hosts], chromium_sandbox=not _is_root()
            )
        except Error as error:
            raise InductionError(
                f"{path}: the browser did not start: {error.message.splitlines()[0]}. "
                f"Check that it runs, or set {BROWSER_SETTING} to another Chromium."
            ) from error
        with closing(browser):
            yield browser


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
        tabs = _tabs()
        while request := self._requests.get():
            html, answer = request
            try:
                answer.set_result(_lay_out(next(tabs), html))
            except Exception as error:
                # The browser may be stuck or gone, so the next page gets a new one.
                with suppress(Exception):
                    tabs.close()
                tabs = _tabs()
                answer.set_exception(error)
        with suppress(Exception):
            tabs.close()


@cache
def _renderer(process: int) -> _Renderer:
    """One for each process, because a forked child does not inherit threads."""
    return _Renderer()


def _tabs() -> Generator["Tab", None, None]:
    """The tab for each page in turn. The browser starts with the first, and ends when this is closed."""
    with chromium() as browser:
        while True:
            with closing(_sealed_tab(browser)) as tab:
                yield from repeat(tab, _PAGES_PER_TAB)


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
