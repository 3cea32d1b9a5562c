"""Starting the system's Chromium, headless and cut off from the network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from induction.errors import InductionError, require_extra

if TYPE_CHECKING:
    from playwright.sync_api import Browser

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


def find_chromium() -> str:
    """The browser's path. Raises InductionError if it, or Playwright, is missing."""
    require_extra("playwright", "browser", "Laying pages out in a browser")
    if chosen := os.environ.get(BROWSER_SETTING):
        if path := shutil.which(chosen):
            return path
        raise InductionError(f"{chosen}: {BROWSER_SETTING} names no program. Set it to the path of Chromium.")
    if path := next(filter(None, map(shutil.which, _NAMES)), None):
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
