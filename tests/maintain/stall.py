"""A made-up market stall, whose pages can lose or gain any part."""

import json
from functools import cache
from random import Random

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.teaching import Example, Teaching
from tests.sites.prose import person

OLD, NEW = range(24), range(40, 64)


def goods(number):
    rng = Random(f"goods {number}")
    return {
        "name": f"{rng.choice(['Tin', 'Oak', 'Reed', 'Slate'])} lantern no. {number}",
        "price": f"£{rng.randint(10, 90)}.{rng.randint(10, 99)}",
        "maker": person(rng),
        "height": f"{rng.randint(11, 99)} cm",
        "listed": f"{rng.randint(2, 27)} March 20{rng.randint(10, 24)}",
    }


def rows_of(number):
    own = goods(number)
    return {"Maker": own["maker"], "Height": own["height"], "Listed": own["listed"]}


def story(number):
    rng = Random(f"story {number}")
    return "".join(
        f"<p>{person(rng)} cut the panes of this one over {rng.randint(2, 40)} evenings, and {person(rng)} "
        f"carried it {rng.randint(3, 900)} miles to the fair, above stall {rng.randint(1, 999)}.</p>"
        for _ in range(rng.randint(5, 7))
    )


def stall_page(number, *, offer=None, rows=None, body=None, declared=None):
    own = goods(number)
    offer = f'<b class="price">{own["price"]}</b>' if offer is None else offer
    cells = "".join(f"<dt>{key}</dt><dd>{value}</dd>" for key, value in (rows or rows_of(number)).items())
    data = json.dumps({"@type": "Product", "offers": {"price": declared}})
    script = f'<script type="application/ld+json">{data}</script>' if declared else ""
    html = f"""<html><head><meta charset="utf-8"><title>{own["name"]} - The stall</title>
{script}</head><body>
<nav><a href="/">The stall</a> <a href="/help">Help</a></nav><div id="goods"><h1>{own["name"]}</h1>
<p class="offer">{offer}</p><dl class="facts">{cells}</dl>
<div class="story">{body or story(number)}</div></div>
<footer>Open on market days</footer></body></html>"""
    return Page(html.encode(), f"{number}.html")


def declaring(number, **options):
    return stall_page(number, **{"declared": goods(number)["price"][1:], **options})


def renamed(number, old, new, source=None):
    """The rows with `old` under the caption `new`, holding the value of page `source`."""
    values = rows_of(number) | {old: rows_of(number if source is None else source)[old]}
    return {new if key == old else key: value for key, value in values.items()}


@cache
def stall_wrapper(*, taught, draw=stall_page):
    pages = [draw(number) for number in OLD]
    teaching = Teaching(examples=tuple(Example(f"{number}.html", goods(number)) for number in range(3)))
    return induce("stall", pages, teaching=teaching if taught else None, examples=pages[:3]).wrapper
