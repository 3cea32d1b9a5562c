from decimal import Decimal
from random import Random

import pytest

from induction.page.origin import Origin
from induction.wrapper.formats import Format


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("$1,234.50", ".", "1234.50"),
        ("1.234,5 €", ",", "1234.5"),
        ("1\u00a0299,00 zł", ",", "1299.00"),
        ("CHF 1'200.25", ".", "1200.25"),
        ("Rs. 1,00,000", ".", "100000"),
        ("−3.5 °C", ".", "-3.5"),
        ("-$4", ".", "-4"),
        ("１２０円", ".", "120"),
        ("12 kg", ".", "12"),
    ],
)
def test_numbers(text, mark, number):
    assert Format("number", mark).convert(text, Origin()) == number


@pytest.mark.parametrize("text", ["12,50", "1.2k", "3 million", "4 to 6", "free", "1.2.3", "(1,2,3)"])
def test_a_number_that_would_be_misread_is_refused(text):
    with pytest.raises(ValueError, match="number"):
        Format("price", ".").convert(text, Origin())


def test_any_amount_survives_either_convention():
    rng = Random(0)
    for _ in range(300):
        amount = Decimal(rng.randrange(10 ** rng.randint(1, 11))).scaleb(-rng.randint(0, 3))
        written = f"{amount:,f}"
        assert Decimal(Format("number", ".").convert(written, Origin())) == amount
        assert Decimal(Format("number", ",").convert(written.translate({44: 46, 46: 44}), Origin())) == amount


@pytest.mark.parametrize(
    ("text", "order", "date"),
    [
        ("01/02/2020", "DMY", "2020-02-01"),
        ("01/02/2020", "MDY", "2020-01-02"),
        ("2020-01-02", "DMY", "2020-01-02"),
        ("June 2010", "DMY", "2010-06"),
        ("3. März 2020", "DMY", "2020-03-03"),
        ("May 3, 2020 4:05 pm", "MDY", "2020-05-03T16:05:00"),
    ],
)
def test_dates_are_as_precise_as_their_text(text, order, date):
    assert Format("date", date_order=order, languages=("en", "de")).convert(text, Origin()) == date


@pytest.mark.parametrize("text", ["yesterday", "3 May", "soon"])
def test_a_date_is_never_completed_from_today(text):
    with pytest.raises(ValueError, match="not a date"):
        Format("date", languages=("en",)).convert(text, Origin())


def test_a_date_in_the_other_order_is_refused():
    with pytest.raises(ValueError, match="order DMY"):
        Format("date", date_order="DMY", languages=("en",)).convert("03/25/2020", Origin())
