"""Small catalogues: one frame around a body that each test writes, and ways to learn from them."""

from random import Random

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Teaching

_SYLLABLES = "ka lo mi ren tu vas or bel din fa".split()


def word(seed):
    """A capitalised word that differs from seed to seed."""
    return "".join(Random(str(seed)).choices(_SYLLABLES, k=4)).title()


def name(seed):
    return f"{word(f'first {seed}')} {word(f'last {seed}')}"


def title(number):
    return f"{word(f'title {number}')} Lamp"


def page(number, body, head="", lang="en"):
    html = f"""<!DOCTYPE html><html lang="{lang}"><head><meta charset="utf-8">
<title>{title(number)} | Shop</title>
{head}</head><body><nav><ul><li><a href="/">Home</a></li><li><a href="/help">Help</a></li></ul></nav>
<div id="main"><h1>{title(number)}</h1>{body}</div>
<footer><p>All prices include tax.</p></footer></body></html>"""
    return Page(html.encode(), f"{number}.html", f"https://shop.example/items/{number}.html")


def pages(body, count=12, head=lambda number: "", lang="en"):
    return [page(number, body(number), head(number), lang) for number in range(count)]


def found(sample):
    """An extractor whose fields were found with no labels."""
    return Extractor(induce("shop", sample).wrapper)


def taught(sample, *examples, previous=None, **teaching):
    """An extractor taught by `examples`: the fields of pages 0, 1 and so on, or whole Examples."""
    given = tuple(e if isinstance(e, Example) else Example(f"{n}.html", e) for n, e in enumerate(examples))
    required = [own for own in sample if own.source in {example.page for example in given}]
    lesson = Teaching(examples=given, **teaching)
    return Extractor(induce("shop", sample, teaching=lesson, examples=required, previous=previous).wrapper)
