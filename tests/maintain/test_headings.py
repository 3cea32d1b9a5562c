"""A table's heading is its column's caption: it proves its own field, and counts against any other."""

from functools import partial
from random import Random

import pytest

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Teaching
from tests.maintain.shop import night
from tests.maintain.stall import NEW, OLD, goods, rows_of, stall_page, stall_wrapper, story


def standing(number, place):
    rng = Random(f"{number} {place}")
    figures = {key: str(rng.randint(3, 19)) for key in ("Won", "Lost", "Drawn")}
    return {"Team": goods(10 * number + place)["maker"], **figures, "Points": str(rng.randint(20, 60))}


def league(number, headings=("Team", "Won", "Lost", "Points")):
    head = "".join(f"<th>{key}</th>" for key in headings)
    rows = ("".join(f"<td>{standing(number, place)[key]}</td>" for key in headings) for place in range(8))
    html = f"""<html><head><title>Division {number}</title></head><body><nav><a href="/">League</a></nav>
<main><h1>Division {number}</h1><table class="standings"><tr>{head}</tr><tr>{"</tr><tr>".join(rows)}</tr>
</table></main></body></html>"""
    return Page(html.encode(), f"{number}.html")


def current(wrapper, result):
    return Extractor(result.candidate if result.verdict.verdict == "repaired" else wrapper)


@pytest.mark.parametrize("headings", [("Team", "Won", "Points"), ("Team", "Won", "Drawn", "Points")])
def test_a_column_that_is_gone_takes_no_neighbours_values(headings):
    wrapper = induce("league", list(map(league, OLD))).wrapper
    draw = partial(league, headings=headings)
    records = current(wrapper, night(wrapper, list(map(draw, NEW))))(draw(90)).records
    assert [(own["won"], own["lost"]) for own in records] == [
        (standing(90, n)["Won"], None) for n in range(8)
    ]


def facts_page(number, frame="goods", facts="table"):
    own, cells = goods(number), rows_of(number)
    table = f"<table><tr><th>{'<th>'.join(cells)}<tr><td>{'<td>'.join(cells.values())}</table>"
    listed = "<dl>" + "".join(f"<dt>{key}</dt><dd>{text}</dd>" for key, text in cells.items()) + "</dl>"
    shown = {"table": table, "list": listed, "none": ""}[facts]
    html = f"""<html><head><meta charset="utf-8"><title>{own["name"]}</title></head><body>
<div id="{frame}-top"><a href="/">The stall</a></div><div id="{frame}"><h1>{own["name"]}</h1>
<div class="{frame}-facts">{shown}</div><div class="{frame}-text">{story(number)}</div></div></body></html>"""
    return Page(html.encode(), f"{number}.html")


def facts_wrapper():
    pages = list(map(facts_page, OLD))
    names = ("maker", "height", "listed")
    examples = tuple(Example(f"{n}.html", {name: goods(n)[name] for name in names}) for n in range(3))
    return induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper


def half_redesigned(facts):
    return [facts_page(number, "piece", facts) if number % 2 else facts_page(number) for number in NEW]


def test_headings_that_become_captions_prove_their_fields_while_old_pages_still_come():
    wrapper = facts_wrapper()
    extract = current(wrapper, night(wrapper, half_redesigned("list")))
    assert list(extract(facts_page(91, "piece", "list")).fields.values()) == list(rows_of(91).values())


def test_many_new_pages_with_none_of_the_taught_fields_call_for_a_person():
    verdict = night(facts_wrapper(), half_redesigned("none")).verdict
    assert (verdict.verdict, verdict.needs_person) == ("repaired", True)


@pytest.mark.parametrize("caption", ["Versandgewicht", "Paketgewicht"])
def test_a_compound_is_a_caption_with_a_word_more(caption):
    def draw(number, caption="Gewicht"):
        return stall_page(number, rows=rows_of(number) | {caption: f"{1 + number % 9},{number % 7} kg"})

    wrapper = stall_wrapper(taught=False, draw=draw)
    result = night(wrapper, [draw(number, caption) for number in NEW])
    assert current(wrapper, result)(draw(90, caption)).fields["gewicht"] is None
