"""An extractor that goes wrong as the page tells it to. Worker processes import it from here."""

import os
import signal
import time
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from induction.errors import InductionError
from induction.page.row import blank_row


def echo(page):
    if page.problem:
        return blank_row(page, "failed", page.problem)
    return replace(blank_row(page, "ok"), text=page.body.decode(errors="replace"))


def obey(page):
    match page.body.split():
        case [b"raise"]:
            raise ValueError("as told")
        case [b"refuse"]:
            raise InductionError("no browser")
        case [b"surrogate"]:
            return replace(echo(page), title="\ud83d")
        case [b"sleep"]:
            time.sleep(60)
        case [b"spin", *_]:
            # Cubic, and all inside libxml2, where no signal handler runs.
            etree.fromstring(f"<a>{'<b/>' * 5000}</a>").xpath("//*[count(//*[count(//*) > 0]) > 0]")
        case [b"die"]:
            os.kill(os.getpid(), signal.SIGKILL)
        case [b"die-once", marker] if not Path(marker.decode()).exists():
            Path(marker.decode()).touch()
            os.kill(os.getpid(), signal.SIGKILL)
    return replace(echo(page), title=str(os.getpid()))
