"""Labelled sites for the nightly benchmarks: a folder of sites, each with pages/ and gold.jsonl.

A line of gold.jsonl is {"page": FILE, "fields": {NAME: [VALUE, ...]}}; `fields` may be left out.
"""

import json
import unicodedata
from dataclasses import dataclass

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.teaching import Example, Teaching

MAX_LEARNED = 40
EXAMPLE_PAGES = 3


@dataclass(frozen=True)
class Labelled:
    page: Page
    fields: dict
    text: str = ""


def read_site(folder):
    lines = sorted(
        map(json.loads, (folder / "gold.jsonl").read_text("utf-8").splitlines()), key=lambda g: g["page"]
    )
    return [
        Labelled(
            Page((folder / "pages" / g["page"]).read_bytes(), g["page"]),
            g.get("fields", {}),
            g.get("text", ""),
        )
        for g in lines
    ]


def split(pages):
    """Every other page to learn from, and the rest as pages not seen before."""
    half = pages[::2]
    count = min(MAX_LEARNED, len(half))
    return [half[place * len(half) // count] for place in range(count)], pages[1::2]


def taught_wrapper(learned, *, lists):
    """The wrapper from three example pages. Without `lists`, a label's values are alternatives."""
    chosen, shown = [], set()
    for _ in range(EXAMPLE_PAGES):
        rest = [item for item in learned if item not in chosen]
        chosen.append(max(rest, key=lambda item: len({name for name, v in item.fields.items() if v} - shown)))
        shown |= {name for name, values in chosen[-1].fields.items() if values}
    many = {name for item in learned for name, values in item.fields.items() if lists and len(values) > 1}

    def typed(name, values):
        values = [value.lstrip(": ") for value in values]
        return values if name in many else next(iter(values), None)

    examples = [
        Example(c.page.source, {name: typed(name, c.fields[name]) for name in sorted(shown)}) for c in chosen
    ]
    pages = [item.page for item in learned]
    teaching = Teaching(examples=tuple(examples))
    return induce("site", pages, teaching=teaching, examples=[item.page for item in chosen]).wrapper


def value_set(value):
    """Values as they are compared: letter case, spacing and punctuation at the edges do not count."""
    texts = (
        unicodedata.normalize("NFKC", v).casefold()
        for v in (value if isinstance(value, list) else [value])
        if v
    )
    return {"".join(text.split()).strip(":;,.|-()[]#") for text in texts} - {""}
