"""The examples file."""

from pathlib import Path

from induction.page.model import Page
from induction.wrapper.teaching import Teaching


def read_teaching(path: Path) -> Teaching:
    return Teaching()


def example_pages(teaching: Teaching) -> list[str]:
    return []


def is_example_page(name: str, page: Page) -> bool:
    return page.url == name or f"/{page.source}".endswith(f"/{name}")
