"""A generated page, and the head and folder that every site needs."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from induction.page.model import Page


@dataclass(frozen=True)
class Sample:
    """One page and what a perfect extractor would say about it."""

    name: str
    url: str
    kind: str
    """The template: article, index, book, listing, thread or board."""
    html: str
    title: str
    text: str | None = None
    """The main content; None where the page is a list."""
    fields: dict = field(default_factory=dict)
    records: list = field(default_factory=list)

    @property
    def page(self):
        return Page(self.html.encode(), self.name)


def write(folder, samples):
    """Put the pages in `folder`, and return it."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for sample in samples:
        (folder / sample.name).write_bytes(sample.html.encode())
    return folder


def head(title, url, extra="", style="style.css"):
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="canonical" href="{url}">
<link rel="stylesheet" href="{style}">{extra}
</head>"""


def link(href, text):
    return f'<a href="{href}">{escape(text)}</a>'


def wrap(tag, items):
    return "".join(f"<{tag}>{item}</{tag}>" for item in items)
