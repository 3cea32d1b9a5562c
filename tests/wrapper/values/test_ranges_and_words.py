from random import Random

import pytest

from induction.page.metadata import Origin
from induction.wrapper.formats import Format


def ends(text):
    return [Format("price", end=end, compact=True).convert(text, Origin()) for end in ("low", "high")]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("£30,000 - £35,000 a year", ["30000", "35000"]),
        ("$161K – $279K", ["161000", "279000"]),
        ("50-60k €", ["50000", "60000"]),
        ("$900 - $1.2k", ["900", "1200"]),
        ("от 100 000 до 150 000 ₽", ["100000", "150000"]),
        ("$12.50", ["12.50", "12.50"]),
        ("From $10", ["10", ""]),
        ("$10+", ["10", ""]),
        ("Up to $50,000", ["", "50000"]),
    ],
)
def test_the_ends_of_a_range(text, right):
    assert ends(text) == right


@pytest.mark.parametrize("text", ["$20 - $10", "$20 - 25%", "$5 or $6", "$1 - $2 - $3"])
def test_two_amounts_that_are_no_range_are_refused(text):
    with pytest.raises(ValueError):
        ends(text)


@pytest.mark.parametrize("seed", range(30))
def test_any_range_gives_back_its_ends(seed):
    rng = Random(seed)
    low, high = sorted(rng.sample(range(1, 10 ** rng.randint(1, 7)), 2))
    amount, joint = rng.choice(["${:,}", "{:,} EUR", "£{}"]), rng.choice(["-", " - ", " to ", "–", " ~ "])
    assert ends(amount.format(low) + joint + amount.format(high)) == [str(low), str(high)]


@pytest.mark.parametrize(
    ("kind", "text", "right"),
    [
        ("availability", "https://schema.org/InStock", "in_stock"),
        ("availability", "Only 3 left", "in_stock"),
        ("availability", "Not in stock", "out_of_stock"),
        ("availability", "0 in stock", "out_of_stock"),
        ("availability", "Derzeit nicht auf Lager", "out_of_stock"),
        ("availability", "Нет в наличии", "out_of_stock"),
        ("availability", "Available on backorder", "backorder"),
        ("availability", "Pre-order", "preorder"),
        ("currency", "12,50 €", "EUR"),
        ("currency", "CA$5 - CA$9", "CAD"),
        ("currency", "usd", "USD"),
        ("integer", "1,224 reviews", "1224"),
        ("day", "2020-05-03T10:00:00+02:00", "2020-05-03"),
        ("language", "pt_BR", "pt"),
        ("price", "Free", "0"),
        ("period", "£350pw", "week"),
        ("period", "£1,500 per calendar month", "month"),
        ("period", "$15/hr", "hour"),
        ("period", "45 000 € par an", "year"),
        ("period", "£30,000 p.a., 37.5 hours a week", "year"),
        ("period", "от 90 000 ₽ в месяц", "month"),
        ("period", "時給1,200円", "hour"),
        ("period", "YEAR", "year"),
        ("period", "£250,000 freehold", ""),
        ("period", "$40,000 and paid holidays", ""),
        ("period", "£30,000 + weekly bonus", ""),
        ("period", "£30,000 plus £500 a month for a car", ""),
        ("period", "£30,000 a year + monthly bonus", "year"),
        ("period", "$18, Erie, PA", ""),
        ("period", "Erie, PA", ""),
        ("period", "Competitive, with an annual bonus", ""),
        ("period", "£350 + VAT per day", "day"),
        ("period", "£30k+ per annum", "year"),
        ("period", "Between £25,000 and £30,000 a year", "year"),
        ("period", "3.200 EUR brutto pro Monat", "month"),
        ("period", "Monthly rent: £1,200", "month"),
        ("period", "Price per night: €90", "day"),
        ("period", "per week", "week"),
    ],
)
def test_fixed_words_and_codes(kind, text, right):
    assert Format(kind).convert(text, Origin()) == right


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("availability", "Back in stock soon"),
        ("availability", "Available in red"),
        ("currency", "$5"),
        ("currency", "5"),
        ("integer", "2.5"),
        ("day", "June 2010"),
        ("language", "12 34"),
        ("period", "£1,500 pcm (£346 pw)"),
    ],
)
def test_what_is_not_sure_is_refused(kind, text):
    with pytest.raises(ValueError):
        Format(kind).convert(text, Origin())
