"""A made-up market with pages of two kinds: goods, which come in sizes, and shelves of them."""

import json
from functools import cache
from random import Random

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.teaching import Example, Teaching
from tests.maintain.stall import OLD, goods, rows_of, story

SHELVES = range(8)


def framed(name, title, body, data=None, *, themed=False):
    script = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(data)}</script>' if data else ""
    top, main, bottom = ("flex gap-4", "mx-auto px-4", "mt-8") if themed else ("menu", "content", "legal")
    html = f"""<html><head><meta charset="utf-8"><title>{title} - The market</title></head><body>
<header class="{top}"><a href="/">The market</a><nav><a href="/new">New in</a> <a href="/help">Help</a></nav>
</header><main class="{main}">{body}</main><footer class="{bottom}"><p>Open on market days</p></footer>
{script}</body></html>"""
    return Page(html.encode(), name)


def sizes(number):
    rng = Random(f"sizes {number}")
    names = rng.sample(["Small", "Medium", "Large", "Tall", "Wide"], rng.randint(2, 4))
    return [{"size": name, "price": f"£{rng.randint(10, 90)}.{rng.randint(10, 99)}"} for name in names]


def size_item(own):
    return f'<li class="variant"><span class="size">{own["size"]}</span> {own["offer"]}</li>'


def goods_page(number, offer='<span class="price">{price}</span>', data=None):
    own = goods(number)
    items = "".join(size_item({**size, "offer": offer.format(**size)}) for size in sizes(number))
    cells = "".join(f"<tr><th>{key}<td>{value}" for key, value in rows_of(number).items())
    body = f"""<div class="goods"><h1>{own["name"]}</h1><ul class="variants">{items}</ul>
<table class="facts">{cells}</table><div class="story">{story(number)}</div></div>"""
    return framed(f"goods/{number}.html", own["name"], body, data)


def cards(numbers, *, themed=False):
    box, price = ("rounded p-2", "font-bold") if themed else ("card", "cost")
    return "".join(
        f'<div class="{box}"><h3><a href="/goods/{n}">{goods(n)["name"]}</a></h3>'
        f'<span class="{price}">{goods(n)["price"]}</span></div>'
        for n in numbers
    )


def shelf_page(number, *, themed=False):
    grid = cards(range(12 * number, 12 * number + 12), themed=themed)
    head, box = ("text-3xl", "grid gap-4") if themed else ("shelf-name", "shelf")
    body = f'<h1 class="{head}">Lanterns, shelf {number}</h1><div class="{box}">{grid}</div>'
    return framed(f"shelf/{number}.html", f"Lanterns, shelf {number}", body, themed=themed)


def themed_goods_page(number, related=4):
    own = goods(number)
    cells = "".join(f"<tr><th>{key}<td>{value}" for key, value in rows_of(number).items())
    more = cards(range(number + 1, number + 1 + related), themed=True)
    body = f"""<h1 class="text-3xl">{own["name"]}</h1><table class="w-full">{cells}</table>
<div class="prose">{story(number)}</div><h2>More lanterns</h2><div class="grid gap-4">{more}</div>"""
    return framed(f"goods/{number}.html", own["name"], body, themed=True)


def taught(pages, values):
    """From the first pages, which have these values."""
    examples = tuple(Example(page.source, own) for page, own in zip(pages, values, strict=False))
    return induce(
        "market", pages, teaching=Teaching(examples=examples), examples=pages[: len(values)]
    ).wrapper


@cache
def sized_wrapper():
    return taught(
        [goods_page(n) for n in OLD], [{"name": goods(n)["name"], "sizes": sizes(n)} for n in range(3)]
    )
