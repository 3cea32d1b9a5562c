"""A caption that does not stand right before its value names that value, and not a neighbour."""

import pytest

from induction.wrapper.teaching import Spec
from tests.learn.catalogue import found, name, page, pages, taught, word

UNSEEN = range(20, 26)


def details(number):
    return {
        "Keeper": name(number),
        "Founded": str(1950 + number),
        "Harbour": word(number),
        "Fleet": word(-number),
    }


def terms_last(rows):
    return f"<dl>{''.join(f'<div><dd>{value}</dd><dt>{key}</dt></div>' for key, value in rows.items())}</dl>"


def tiles(rows):
    tile = '<div class="t"><p class="v">{}</p><p class="k">{}</p></div>'
    return f"<div>{''.join(tile.format(value, key) for key, value in rows.items())}</div>"


def rows_by_turns(rows):
    keys, values = [f"<td><b>{key}</b></td>" for key in rows], [f"<td>{own}</td>" for own in rows.values()]
    lines = (keys[:2], values[:2], keys[2:], values[2:])
    return f"<table>{''.join('<tr>' + ''.join(cells) + '</tr>' for cells in lines)}</table>"


def side_by_side(rows):
    keys, values = "<br>".join(f"<b>{key}:</b>" for key in rows), "<br>".join(rows.values())
    return f"<table><tr><td>{keys}</td><td>{values}</td></tr></table>"


def in_one_line(rows):
    return f"<p>{' '.join(f'{key}: {value}' for key, value in rows.items())}</p>"


def in_attributes(rows):
    cell = '<td data-label="{}">{}</td>'
    return f"<table><tr>{''.join(cell.format(*own) for own in rows.items())}</tr></table>"


@pytest.mark.parametrize(
    "layout", [terms_last, tiles, rows_by_turns, side_by_side, in_one_line, in_attributes]
)
@pytest.mark.parametrize("by_schema", [False, True], ids=["found", "schema"])
def test_each_value_gets_its_own_name(layout, by_schema):
    def body(number):
        return f"{layout(details(number))}<p>{' '.join(word((number, n)) for n in range(40))}.</p>"

    schema = {key.lower(): Spec() for key in details(0)}
    extract = taught(pages(body, 16), schema=schema) if by_schema else found(pages(body, 16))
    for number in UNSEEN:
        fields = extract(page(number, body(number))).fields
        assert [fields.get(key) for key in schema] == list(details(number).values())


def rooms(number):
    """The two are equal on the first three pages, and on many others."""
    return {"bedrooms": str(1 + number % 5), "bathrooms": str(1 + number % 3)}


@pytest.mark.parametrize("by_schema", [False, True], ids=["examples", "schema"])
def test_counts_that_are_often_equal_are_told_apart_by_their_tooltips(by_schema):
    def body(number):
        return '<ul><li title="Bedrooms">{}</li><li title="Bathrooms">{}</li></ul>'.format(
            *rooms(number).values()
        )

    lesson = {"schema": dict.fromkeys(rooms(0), Spec())} if by_schema else {}
    extract = taught(pages(body, 16), *([] if by_schema else map(rooms, range(3))), **lesson)
    assert [extract(page(n, body(n))).fields for n in UNSEEN] == list(map(rooms, UNSEEN))


def test_a_word_that_the_examples_share_by_chance_does_not_make_the_rule():
    def rows(number):
        return {"Firm": f"{word(number)} {'Ltd' if number < 4 else word(-number)}", "Town": word(number + 70)}

    examples = ({"firm": rows(number)["Firm"]} for number in range(3))
    extract = taught(pages(lambda number: side_by_side(rows(number)), 16), *examples)
    assert extract(page(20, side_by_side(rows(20)))).fields == {"firm": rows(20)["Firm"]}


def test_a_row_whose_value_most_pages_share_is_no_box_of_captions():
    def body(number):
        rows = {"Status": "Open" if number % 5 else "Shut", "Keeper": name(number) if number % 4 else None}
        cells = (f"<div><dt>{key}</dt><dd>{value}</dd></div>" for key, value in rows.items() if value)
        return f"<dl>{''.join(cells)}</dl><p>{' '.join(word((number, n)) for n in range(40))}.</p>"

    fields = found(pages(body, 16))(page(21, body(21))).fields
    assert (fields["status"], fields["keeper"]) == ("Open", name(21))
