import pytest

from induction.learn.formats import settle_format
from induction.page.metadata import Origin
from induction.page.parse import parse_html
from induction.wrapper.teaching import Spec


def origin(tag):
    return Origin.of(parse_html(f'<html lang="{tag}"><p>Text</p></html>'))


def settled(kind, tag, sample):
    column = [[text] for text in sample.split("|")]
    return settle_format(Spec(kind), column, [origin(tag)] * len(column))


@pytest.mark.parametrize(
    ("kind", "tag", "sample", "later", "value"),
    [
        ("number", "es-MX", "12,345|2,500", "7,125", "7125"),
        ("number", "de-CH", "12.345|2.500", "7.125", "7.125"),
        ("number", "", "12|25", "7.125", None),
        ("number", "en", "1.5|2.5|3,5|4,5|5.5", "7.125", None),
        ("price", "de", "1,759 €|1,659 €", "1,809 €", "1.809"),
        ("price", "es", "$1,299|$2,500", "$3,100", "3100"),
        ("price", "en", "KWD 1.250|KWD 2.500", "KWD 3.100", "3.100"),
        ("price", "en", "5 €|12 €", "1.299 €", None),
        ("price", "en", "$5|$6|€7", "$8", "8"),
        ("price", "en", "$5|$6|€7", "€7", None),
        ("price", "en", "55¢|60¢|$1.20", "$1.30", "1.30"),
        ("price", "es-AR", "5 pesos|6 pesos", "1 peso", "1"),
        ("price", "es-AR", "5 pesos|6 pesos", "7 dólares", None),
        ("number", "en", "$5|$6", "€7", "7"),
        ("number", "en", "12K views|950 views", "4M views", "4000000"),
        ("number", "en", "1.2m|900k", "5m", "5000000"),
        ("number", "en", "1.2m|900k", "5 m", None),
        ("number", "en", "4K|1080p", "4K", None),
        ("number", "en", "5 m|12 m", "7 m", "7"),
        ("number", "en", "5m|2h", "7m", "7"),
        ("number", "en", "5 m|12|40", "7 m", None),
        ("number", "en", "2700 K|300 K", "500 K", "500"),
        ("number", "en", "(12)|(130)|0", "(7)", "7"),
        ("number", "en", "12|130", "(7)", None),
        ("price", "en", "$1.20|$3.00", "($7.00)", "-7.00"),
        ("price", "en", "($1.20)|($3.00)", "($7.00)", None),
        ("date", "en-US", "3 May 2020|4 June 2020", "03/04/2020", None),
        ("date", "en-US", "01/02/2020|03/04/2020", "03/04/2020", "2020-03-04"),
        ("date", "en", "25/03/2020|26/03/2020|03/27/2020", "03/04/2020", None),
        ("date", "en-GB", "13/05/31|14/06/20", "15/07/21", "2021-07-15"),
        ("date", "en", "3. März 2020|4. Mai 2020", "5. Dezember 2020", "2020-12-05"),
        ("date", "en", "3 listopada 2020", "4 listopada 2020", None),
    ],
)
def test_the_sample_says_how_a_later_value_is_read(kind, tag, sample, later, value):
    form = settled(kind, tag, sample)
    try:
        found = form.convert(later, origin(tag))
    except ValueError:
        found = None
    assert found == value


@pytest.mark.parametrize(
    ("kind", "tag", "sample"),
    [
        ("price", "en-US", "$3.459|$3.599"),
        ("price", "de", "$1,299|$2,500"),
        ("number", "es", "12,345|2,500"),
        ("date", "en-US", "01.02.2020|03.04.2020"),
        ("number", "ja", "▲5|▼6"),
    ],
)
def test_a_tag_that_may_mislead_settles_nothing(kind, tag, sample):
    with pytest.raises(ValueError, match=r"two ways|a rise"):
        settled(kind, tag, sample)


def test_pages_with_another_tag_have_no_say():
    column = [["12,5"], ["13,5"], ["1,234"], ["2,345"], ["3,456"]]
    form = settle_format(Spec("number"), column, [*[origin("de")] * 2, *[origin("en")] * 3])
    assert (form.convert("1,234", origin("en")), form.convert("12,5", origin("de"))) == ("1234", "12.5")
