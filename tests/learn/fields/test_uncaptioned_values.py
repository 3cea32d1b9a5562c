"""Layouts in which a missing value lets the next one take its place. Each is found, and taught."""

import pytest

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.rules.search import write_field
from induction.page.parse import parse
from tests.learn.catalogue import found, name, page, pages, taught, word
from tests.learn.fields.layouts import UNCAPTIONED, body, values
from tests.sites import forum


def unseen(extract, parts):
    return [extract(page(number, body(parts, number))).fields for number in range(20, 30)]


@pytest.mark.parametrize("layout", UNCAPTIONED)
def test_with_no_labels_each_value_has_a_column_to_itself(layout):
    parts, keys = UNCAPTIONED[layout]
    rows = unseen(found(pages(lambda number: body(parts, number))), parts)
    columns = [[row[key] for row in rows] for key in rows[0]]
    for key in keys:
        assert [values(number)[key] for number in range(20, 30)] in columns


@pytest.mark.parametrize(
    ("parts", "keys"),
    [*UNCAPTIONED.values(), (["<p>", "{rating} | ", "{minutes} min | {maker}</p>"], ["rating"])],
)
def test_examples_that_all_have_the_value_teach_a_rule_that_gives_null_without_it(parts, keys):
    examples = [{key: values(number)[key] for key in keys} for number in range(3)]
    extract = taught(pages(lambda number: body(parts, number)), *examples)
    assert unseen(extract, parts) == [{key: values(number)[key] for key in keys} for number in range(20, 30)]


def test_who_is_online_under_a_thread_is_no_field():
    threads = [sample.page for sample in forum.pages() if sample.kind == "thread"]
    extract = found(threads[:12])
    assert {(row.status, *row.fields) for row in map(extract, threads[12:])} == {("ok",)}


def test_doubt_about_a_sparse_field_is_null_with_its_reason():
    def details(number, colours):
        rows = "".join(f"<li>Colour: {word(f'{number} {n}')}</li>" for n in range(colours))
        return f"<ul><li>Maker: {name(number)}</li>{rows}</ul>"

    row = found(pages(lambda number: details(number, number % 2)))(page(30, details(30, 2)))
    assert (row.status, row.fields) == ("partial", {"maker": name(30), "colour": None})
    assert row.problems[0].startswith("colour: ")


def test_a_layout_cell_with_a_table_in_it_is_no_description():
    parts = [
        "<table><tr><td>{essay}<table><tr><th>Maker<td>{maker}<tr><th>Engine<td>{engine}</table></table>"
    ]
    parts.append("<div class='about'><p>{maker} {essay} {essay}</p></div>")
    row = unseen(found(pages(lambda number: body(parts, number))), parts)[0]
    assert row["engine"] == values(20)["engine"]
    assert not [text for text in row.values() if f"Engine {row['engine']}" in text]


@pytest.mark.parametrize("unit", ["min", ""])
def test_a_counted_rule_that_reads_a_neighbour_on_a_sampled_page_is_not_kept(unit):
    def body(number):
        origin = (
            f"{word(-number)}-{word(number + 50)}-{word(number + 70)} {1950 + number}. {80 + number}{unit}"
        )
        lines = [name(number), word(number), origin, "Digital 4K. Stereo", "Subtitles", "Restored", "Loud"]
        return (
            f"<ul>{''.join(f'<li><p>{line}</p></li>' for line in lines[number == 5 : 4 + number % 4])}</ul>"
        )

    sample = PageSet.of([parse(own) for own in pages(body)])
    years = {number: str(1950 + number) for number in range(12)}
    column = next(own for own in candidates(sample) if own.keys == years)
    read = Column.read(write_field("year", column), sample).keys
    assert read == years if unit else read.items() <= years.items()
