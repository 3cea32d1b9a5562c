"""A typed number loses its unit, so all of a column's numbers must be in one."""

from random import Random

import pytest

from induction.learn.schema.meanings import unit_in
from induction.wrapper.teaching import Spec
from induction.wrapper.values.measures import check_unit, usual_unit
from tests.learn.catalogue import page, pages, taught
from tests.maintain.shop import night


def weighing(number, unit="kg"):
    return f"<dl><dt>Weight</dt><dd>{2 + number} {unit}</dd></dl>"


@pytest.mark.parametrize(
    ("texts", "unit"),
    [
        (["2 kg", "3 Kilos", "500g"], "kg"),
        (["5m", "20m", "2h"], "min"),
        (["5 m", "20 m", "2 km"], "m"),
        (["1,200 sq. ft", "900 sqft", "2 acres"], "ft²"),
        (["70 m²", "85 m2"], "m²"),
        (["0,4 л", "5 л", "10 мл"], "l"),
        (["200 g", "2 tbsp", "100 ml", "3 eggs"], ""),
        (["12", "12 reviews"], ""),
    ],
)
def test_the_usual_unit(texts, unit):
    assert usual_unit(texts) == unit


@pytest.mark.parametrize(
    ("name", "unit"),
    [("weight_kg", "kg"), ("cookMinutes", "min"), ("price_min", ""), ("pay_per_hour", ""), ("year", "")],
)
def test_the_unit_in_a_name(name, unit):
    assert unit_in(name) == unit


@pytest.mark.parametrize("example", ["{} kg", "{}"])
def test_a_number_in_another_unit_is_null_with_the_reason(example):
    examples = [{"weight": example.format(2 + number)} for number in range(3)]
    extractor = taught(pages(weighing), *examples, schema={"weight": Spec("number")})
    rows = [extractor(page(98, weighing(98, unit))) for unit in ("kg", "kilos", "g")]
    assert [row.fields["weight"] for row in rows] == ["100", "100", None]
    assert "it is in g, and the field's numbers are in kg" in rows[2].problems[0]


def test_a_repair_does_not_change_a_numbers_unit():
    examples = [{"weight": f"{2 + number} kg"} for number in range(3)]
    wrapper = taught(pages(weighing), *examples, schema={"weight": Spec("number")}).wrapper
    changed = [page(n, f"<p><b>Weight</b> <i>{2 * n} lb</i></p>") for n in range(20, 32)]
    assert night(wrapper, changed).verdict.needs_person


@pytest.mark.parametrize(
    ("name", "row", "value"),
    [
        ("distance_km", "<dt>Distance</dt><dd>{} km</dd>", "50 km"),
        ("distance_km", "<dt>Distance</dt><dd>{} miles</dd>", None),
        ("weight_kg", "<dt>Weight (lbs):</dt><dd>{}</dd>", None),
        ("price_usd", "<dt>Price</dt><dd>${}.00</dd>", "$50.00"),
        ("price_usd", "<dt>Price</dt><dd>€{}.00</dd>", None),
    ],
)
def test_a_name_with_a_unit_takes_no_column_in_another(name, row, value):
    def body(number):
        return f"<dl>{row.format(10 + number)}</dl>"

    extractor = taught(pages(body), schema={name: Spec()})
    assert extractor(page(40, body(40))).fields[name] == value


def test_any_text_passes_or_gives_the_reason():
    rng, refused = Random(0), 0
    for _ in range(2000):
        text = "".join(rng.choices(["1", " ", "g", "kg", "sq", ".", "²", "/h", '"', "s", "½"], k=6))
        try:
            check_unit(text, "kg")
        except ValueError as reason:
            assert str(reason).startswith("it is in g,"), text
            refused += 1
    assert refused
