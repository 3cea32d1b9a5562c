"""Small sites for the tests of repair, and a night run on them in memory."""

from functools import cache
from random import Random

from induction.learn.induce import induce
from induction.maintain.night import run_night
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Spec, Teaching
from tests.sites import bookshop
from tests.sites.prose import person

BOOK_FIELDS = ("title", "author", "publisher", "published", "isbn", "price")


def books(numbers, **options):
    return [bookshop.book_page(number, **options) for number in numbers]


@cache
def book_wrapper(*, typed=False):
    """Taught from three of books 1 to 16."""
    samples = books(range(1, 17))
    examples = tuple(Example(s.name, {name: s.fields[name] for name in BOOK_FIELDS}) for s in samples[:3])
    teaching = Teaching({"published": Spec("date")} if typed else {}, examples)
    pages = [sample.page for sample in samples]
    return induce("shop", pages, teaching=teaching, examples=pages[:3]).wrapper


def night(wrapper, samples):
    return run_night(wrapper, [getattr(sample, "page", sample) for sample in samples])


def fields(wrapper, samples):
    return [Extractor(wrapper)(getattr(sample, "page", sample)).fields for sample in samples]


def right_fields(samples, **changes):
    return [{name: sample.fields[name] for name in BOOK_FIELDS} | changes for sample in samples]


def trip(number):
    rng = Random(f"trip {number}")
    return {
        "guide": person(rng),
        "seats": str(rng.randint(10, 99)),
        "code": f"T{number}-{rng.randint(100, 999)}/x",
    }


def trip_page(number, order=("guide", "seats", "code"), extra="", names=None):
    """A page whose values have no caption. Without `names`, only their order tells them apart."""
    rng, values = Random(f"trip page {number}"), trip(number)
    cells = "".join(f"<li{f' class={names[n]}' if names else ''}>{values[n]}</li>" for n in order)
    story = "".join(
        f"<p>On day {day} of trip {number}, {person(rng)} leads the walk for {rng.randint(2, 30)} miles, "
        f"and {person(rng)} cooks for everyone at the hut beside lake number {rng.randint(1, 9999)}.</p>"
        for day in range(1, 5)
    )
    html = f"""<html><head><title>Trip {number} to the hills</title></head><body>
<div id="top"><a href="/">Hill trips</a></div><div id="trip"><h1>Trip {number} to the hills</h1>
<ul class="facts">{cells}</ul><div class="story">{story}{extra}</div></div></body></html>"""
    return Page(html.encode(), f"{number}.html")


def trip_wrapper(**options):
    pages = [trip_page(number, **options) for number in range(12)]
    teaching = Teaching(examples=tuple(Example(f"{number}.html", trip(number)) for number in range(3)))
    return induce("trips", pages, teaching=teaching, examples=pages[:3]).wrapper
