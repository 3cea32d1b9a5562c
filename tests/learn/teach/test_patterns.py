"""A value inside a line is cut by its own form, and typed lists are not taken for the start of others."""

import re
from random import Random

import pytest

from induction.learn.induce import induce
from induction.learn.teach.patterns import pattern_of
from induction.page.parse import parse_html
from induction.wrapper.fields import Rule, rule_values
from induction.wrapper.teaching import Example, Teaching
from tests.learn.catalogue import name, page, pages, taught, word

# The line on sampled page n, the value there, and the line and the value of a later page.
LINES = {
    "weekday": (
        "Daily on Monday {n} May 2020 17.24 EDT",
        "{n} May 2020",
        "Daily on Friday 9 June 2021 08.10 GMT",
        "9 June 2021",
    ),
    "half of the day": (
        "4:4{n} pm April {n}, 2011",
        "April {n}, 2011",
        "9:05 am May 30, 2012",
        "May 30, 2012",
    ),
    "zone": ("July {n}, 2012 {n}:11 PM PDT", "{n}:11 PM", "May 3, 2013 10:45 AM PST", "10:45 AM"),
    "place": ("July {n}, 2012 (Wire)", "July {n}, 2012", "LEEDS May 3, 2013 (Wire)", "May 3, 2013"),
    "time": ("January 1{n}, 201{n}", "201{n}", "May 3, 2020 2:23 AM", "2020"),
    "last words": (
        "{n} Mill Lane, Ely, AK, 9970{n} | Map",
        "9970{n}",
        "3 Fen Road, Wells, AK, 99755",
        "99755",
    ),
    "no code": ("Ely{n}ton, M{letter} 1234{n}", "M{letter}", "Multiple locations", None),
}


@pytest.mark.parametrize(("line", "value", "later", "wanted"), LINES.values(), ids=LINES)
def test_a_value_of_a_set_form_does_not_depend_on_its_neighbours(line, value, later, wanted):
    def filled(text, number):
        return text.format(n=number + 1, letter="ADEINOST"[number])

    sample = pages(lambda number: f'<p class="line">{filled(line, number)}</p>', 6)
    extract = taught(sample, *({"part": filled(value, number)} for number in range(3)))
    assert extract(page(40, f'<p class="line">{later}</p>')).fields == {"part": wanted}


def test_a_pattern_finds_each_value_that_it_was_made_from():
    rng, made = Random(5), 0
    makers = [
        lambda: str(rng.randint(1, 31)),
        lambda: str(rng.randint(1000, 9999)),
        lambda: rng.choice(["May", "Sept.", "März", "января"]),
        lambda: rng.choice(["AM", "pm", "TX"]),
    ]
    for _ in range(300):
        form = [(rng.choice(makers), rng.choice([" ", ", ", ":", "/", " (", "-", "+"])) for _ in range(3)]
        values = ["".join(make() + joint for make, joint in form) + makers[1]() for _ in range(3)]
        if pattern := pattern_of(values):
            made += 1
            assert [re.findall(pattern, f"» {value} «") for value in values] == [[own] for own in values]
    assert made > 250


def test_match_keeps_each_find_after_the_other_cuts():
    root = parse_html("<p>Built 1901. Sold: 1950 and 1987; let 2001</p>").root
    assert rule_values(Rule("//p", after="Sold:", before=";", match=r"(19)\d\d"), root) == ["1950", "1987"]


@pytest.mark.parametrize(
    "keys", [{"match": "("}, {"match": "a", "split": ","}, {"match": "a", "only_date": True}]
)
def test_a_rule_with_a_bad_match_is_refused(keys):
    with pytest.raises(ValueError, match="`match`"):
        Rule("//p", **keys)


def test_the_end_of_a_code_with_hyphens_is_not_cut_at_an_examples_own_state():
    def town(number):
        return " ".join(word((number, part)) for part in range(1 + number % 2))

    def body(number):
        return f'<p class="where">US-{word(number)[:2].upper()}{number}-{town(number)}</p>'

    extract = taught(pages(body, 6), *({"town": town(number)} for number in range(3)))
    assert extract(page(41, body(41))).fields == {"town": town(41)}


def test_a_shown_count_is_read_rather_than_its_hidden_copy():
    def body(count):
        shown = f'<div id="toggle">{count} Comments</div>' if count > 0 else ""
        return f'<span id="count" style="display:none">{count}</span>{shown}'

    extract = taught(pages(lambda number: body(20 + number), 6), *({"said": str(20 + n)} for n in range(3)))
    assert [extract(page(40, body(count))).fields["said"] for count in (7, -1)] == ["7", None]


@pytest.mark.parametrize("joint", [" and ", " & "])
def test_the_names_of_a_byline_are_a_list(joint):
    def names(number):
        return [name((number, place)) for place in range(1 + number % 2)]

    def body(number):
        return f'<p class="by">Posted by {joint.join(names(number))} on May {number + 1}, 2020</p>'

    extract = taught(pages(body, 6), *({"authors": names(number)} for number in range(3)))
    assert [extract(page(n, body(n))).fields["authors"] for n in (20, 21)] == [names(20), names(21)]


def test_whole_lists_of_different_lengths_are_not_the_start_of_all_of_a_tables_links():
    def roles(number):
        return [word((number, place)) for place in range(1 + (number == 2))]

    def body(number):
        rows = [roles(number), *([word((number, row, "other"))] for row in range(4))]
        cells = ["".join(f'<a href="/{own}">{own}</a> ' for own in row) for row in rows]
        lead = ["<img>"] * (number % 2)
        return "<table>" + "".join(f"<tr><td>{cell}</td></tr>" for cell in lead + cells) + "</table>"

    examples = ({"roles": roles(number), "first": word((number, 0, "other"))} for number in range(3))
    assert taught(pages(body, 6), *examples)(page(40, body(40))).fields.get("roles") in (None, roles(40))


def test_two_items_teach_a_list_of_which_another_example_has_all():
    def tags(number):
        return [word((number, place)) for place in range(4)]

    def body(number):
        return '<p class="tags">' + " ".join(f'<a href="/{own}">{own}</a>' for own in tags(number)) + "</p>"

    sample, typed = pages(body, 6), [{"tags": tags(0)[:2]}, {"tags": tags(1)[:2]}, {"tags": tags(2)}]
    teaching = Teaching(examples=tuple(Example(f"{number}.html", own) for number, own in enumerate(typed)))
    assert induce("shop", sample, teaching=teaching, examples=sample[:3]).errors == ()


def test_a_list_may_follow_another_value_on_its_line():
    def kinds(number):
        return [word((number, place)) for place in range(1 + number % 3)]

    def body(number):
        return f'<p class="line">{"€" * (1 + number % 4)} · {", ".join(kinds(number))}</p>' * 2

    extract = taught(pages(body, 6), *({"kinds": kinds(number)} for number in range(3)))
    assert extract(page(41, body(41))).fields == {"kinds": kinds(41)}


def test_a_cell_is_read_under_its_heading_though_the_table_has_a_column_more():
    def body(number, more=False):
        heads = "<th>Date</th><th>Event</th><th>Result</th>" + "<th>Remarks</th>" * more
        cells = (
            f"<td>May {number % 9 + 1}</td><td>{name(number)}</td><td>{word(number)}</td>"
            + "<td>x</td>" * more
        )
        about = " ".join(word((number, place)) for place in range(30))
        return f'<p class="about">{about}</p><table id="events"><tr>{heads}</tr><tr>{cells}</tr></table>'

    extract = taught(pages(body, 6), *({"event": name(number)} for number in range(3)))
    assert extract(page(40, body(40, more=True))).fields == {"event": name(40)}
