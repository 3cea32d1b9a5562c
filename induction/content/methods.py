"""The single-page methods by name. Each is a module whose `extract` takes a Document and gives Content."""

from collections.abc import Callable
from importlib import import_module
from typing import TypeAlias

from induction.errors import InductionError
from induction.page.blocks import Content
from induction.page.model import Document

Method: TypeAlias = Callable[[Document], Content]

NAMES = ("auto", "blocks", "density", "fft", "filters", "separators", "vips")


def method(name: str) -> Method:
    """It is imported only now, because some methods need heavy packages."""
    if name not in NAMES:
        raise InductionError(f"No method is called '{name}'. Use one of: {', '.join(NAMES)}.")
    extract: Method = import_module(f"induction.content.{name}").extract
    return extract
