from decimal import Decimal
from random import Random

import pytest
from babel import numbers

from induction.page.locales import decimal_mark
from induction.wrapper.formats import Format

LOCALES = """en_US en_IN en_ZA de de_CH fr es_ES es_MX pt pt_PT it nl pl cs ru uk sv fi tr el he ar_EG fa hi
    bn th vi id ja ko zh zh_TW""".split()


def read(kind, text, tag="en", **habits):
    form = Format(kind, decimal_mark(tag), locale=tag, **{"accounting": True, **habits})
    try:
        return form.read(text)
    except ValueError:
        return None


def cases(table):
    """Lines of `tag | text = value | ...`, in which a text with no value must be refused."""
    found = []
    for line in table.strip().splitlines():
        tag, *entries = line.strip().split(" | ")
        for entry in entries:
            text, _, value = entry.partition(" = ")
            found.append((tag, text, value or None))
    return pytest.mark.parametrize(("tag", "text", "value"), found)


@cases("""
    en | 12 kg = 12 | .5 = 0.5 | No.5 = 5 | 1'200.25 = 1200.25 | 1,00,000 = 100000 | １２０ = 120
    en | 12,50 | 4 to 6 | free | 1.2.3 | (1,2,3) | 5'11 | 1,234 567 | 1e3 | 0,123
    fr | 1\u202f299,5 = 1299.5 | 1\u2009299 = 1299
    ar | ١٬٢٣٤٫٥ = 1234.5
    hi | रु.५०० = 500
    en | 1½ = 1.5 | 2 ¾ cups = 2.75 | ½ = 0.5 | ⅓ | 1/2 | 1 1⁄2 | 1.5½ | 2 and a half
    en | 50 m² = 50 | 50 ㎡ = 50 | 10³ | 1990¹ | 10⁻³ | ①5
""")
def test_digits_and_separators(tag, text, value):
    assert read("number", text, tag) == value


@cases("""
    en | -5 = -5 | −5 = -5 | –5 °C = -5 | —5 = -5 | ‑5 = -5 | －5 = -5 | − 5 = -5 | minus 5 = -5 | -0 = 0
    en | -$4 = -4 | $-4 = -4 | -US$ 4 = -4 | CHF-4 = -4 | Change: -4 = -4 | 4.50- = -4.50
    en | (1,234.50) = -1234.50 | ($5) = -5 | $(5) = -5 | (-5) = -5 | ($1.2m) = -1200000
    en | Price - $5 = 5 | size-5 = 5 | 5-star = 5 | (12 reviews) = 12 | (5 ft) = 5 | Rs 500/- = 500
    en | - 5 | 1990– | ±5 | +/-5 | ▼5 | △5 | (123) | Loss ($5) | $5 DR | -R13 | (R13.50) | 5 below zero
    de | 12,- = 12 | 1.299,– € = 1299 | 5,00 €- = -5.00 | (5,00 zł) = -5.00 | -,99 €
    en | 1.299,-
    he | \u200e-\u200f5 = -5
    fr | au moins 5 = 5 | moins 5 = -5
    ja | ▲1,200 = -1200 | △5 = -5 | ¥500- | 気温-5℃
""")
def test_signs(tag, text, value):
    assert read("number", text, tag) == value


@cases("""
    en | 1.2k = 1200 | 3.4M views = 3400000 | 3 million = 3000000 | 2bn = 2000000000 | 2 lakh = 200000
    en | 5 млрд = 5000000000 | 5 Mio = 5000000 | 3万 = 30000 | 5 km = 5 | 16 MB = 16 | 5 mi = 5 | 5 L = 5
    en | 5 m | 5m | 300 K | 4K | 0.5M | 5 mil | 2 dozen | 5 hundred thousand | 5+ million
    es-es | 5 mil = 5000 | 5 mil millones = 5000000000 | 2 billones = 2000000000000 | 2 millones y medio
    de | 1,5 Tsd. = 1500 | 2 Billionen = 2000000000000 | 2 Billion | 6 Bio Eier | 5 TEUR | Mio. € 5
    ru | 5 тыс. = 5000 | 5 миллионах
    id | 5 rb = 5000 | 2,5jt = 2500000 | 5 M
    ko | 1억 2천만 = 120000000 | 1만 2천 = 12000 | 1억 2천 | 1억 5000 | 3조
    ja | 3万5000 = 35000 | 1億2,345万6789 = 123456789 | 1.5千万 = 15000000 | 3万5 | 3万五千 | 1万2万
    tr | -%5 = -5 | 5 bin = 5000
    en | 5к | 5jt | 5 milijuna
    zh | 1.2w | 5千克 | 100兆 | 2万亿 = 2000000000000
""")
def test_magnitudes(tag, text, value):
    assert read("number", text, tag) == value


@cases("""
    en | $1,234.50 = 1234.50 | £1.2m = 1200000 | $136 K = 136000 | ₹5 Cr = 50000000 | $5/m² = 5
    en | £5 m | $5 L | $5 K-cups | 5 $M | $19⁹⁹ | ₹.500 | €5 USD
    en | 55¢ = 0.55 | 50p = 0.50 | 99c = 0.99 | 139.9p = 1.399 | £1.50p = 1.50 | 0.99¢ | 500 p.
    de | 19€99 = 19.99 | 1.299€99 = 1299.99 | 99 ct = 0.99 | 1,2 Mio. € = 1200000 | 5 k€ = 5000 | 5 T€
    ko | 3만원 = 30000 | 5천원 = 5000 | 1억 2,000만 원 = 120000000
""")
def test_prices(tag, text, value):
    assert read("price", text, tag) == value


@cases("""
    en | $5 = 5 | 5 = 5 | From $5 each = 5 | 55¢ = 0.55 | $5 off ALL = 5
    en | €5 | CA$5 | US$5 | us$5 | C $5 | $5 CAD | $5 a month, AUD
    en | EUR 5 | 5 zł | 5 pounds | Ksh 5 | 50p | 12 ct
    en-ca | $5 CAD = 5 | US$5
""")
def test_a_price_among_dollars(tag, text, value):
    assert read("price", text, tag, currency="$") == value


@pytest.mark.parametrize("text", ["€5", "5 EUR", "5 euros", "ab 5,- Euro"])
def test_a_code_a_sign_and_a_name_are_one_currency(text):
    assert read("price", text, "de", currency="EUR") == "5"


def test_any_amount_survives_either_convention():
    rng = Random(0)
    for _ in range(300):
        amount = Decimal(rng.randrange(10 ** rng.randint(1, 35))).scaleb(-rng.randint(0, 3))
        written = f"{amount:,f}"
        assert Decimal(read("number", written)) == amount
        assert Decimal(read("number", written.translate({44: 46, 46: 44}), "de")) == amount


@pytest.mark.parametrize("locale", LOCALES)
def test_what_cldr_writes_is_right_or_null(locale):
    rng, tag = Random(locale), locale.lower().replace("_", "-")
    written = []
    for power in range(3, 13):
        amount = Decimal(rng.randint(-(10**7), 10**7)).scaleb(-2)
        written.append((numbers.format_decimal(amount, locale=locale, numbering_system="default"), amount))
        for style in ("standard", "accounting", "name"):
            currency = rng.choice(["USD", "EUR", "ZAR", "PLN", "INR"])
            written.append(
                (numbers.format_currency(amount, currency, locale=locale, format_type=style), amount)
            )
        amount = Decimal(rng.choice(["2", "1.2", "-3.5"])).scaleb(power)
        for width in ("short", "long"):
            text = numbers.format_compact_decimal(amount, format_type=width, locale=locale, fraction_digits=3)
            written.append((text, amount))
    found = [(text, read("price", text, tag), amount) for text, amount in written]
    assert [entry for entry in found if entry[1] and Decimal(entry[1]) != entry[2]] == []
    assert sum(value is not None for _, value, _ in found) > 0.7 * len(found)


def test_any_text_gives_a_number_or_a_reason():
    rng = Random(0)
    pieces = [*"0159.,'-−() $€¢kmM万千억천²½٫▲", "000", "EUR", " mil"]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        value = read(rng.choice(["number", "price"]), text, rng.choice(["en", "de", "ja", "xx", ""]))
        assert value is None or Decimal(value).is_finite()
