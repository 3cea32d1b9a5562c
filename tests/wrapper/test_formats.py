import subprocess
import sys

import pytest

from induction import yamlfile
from induction.page.metadata import Origin
from induction.wrapper.formats import Format

DOLLARS = Format("price", locale="en-us", currency="$")
EUROS = Format("price", locale="en", currency="EUR")
DAY_FIRST = Format("date", date_order="DMY", languages=("en",), locale="en-gb")


@pytest.mark.parametrize(
    ("form", "text", "tag", "value"),
    [
        (EUROS, "1.299,00 €", "de", "1299.00"),
        (EUROS, "€12.50", "de", "12.50"),
        (EUROS, "€1,299", "en-gb", "1299"),
        (EUROS, "€1,299", "", "1299"),
        (DOLLARS, "$5", "fr", "5"),
        (DAY_FIRST, "03/25/2020", "en-us", "2020-03-25"),
        (DAY_FIRST, "03/04/2020", "en", "2020-04-03"),
        (DAY_FIRST, "03/04/2020", "fr", "2020-04-03"),
        (DAY_FIRST, "3 avril 2020", "fr", "2020-04-03"),
    ],
)
def test_a_page_in_another_locale_is_read_where_there_is_no_doubt(form, text, tag, value):
    assert form.read(text, tag) == value


@pytest.mark.parametrize(
    ("form", "text", "tag", "reason"),
    [
        (EUROS, "1.299 €", "de", "may be 1.299 or 1299"),
        (EUROS, "€1,299", "xx", "may be 1.299 or 1299"),
        (EUROS, "1.299 €", "en", "three decimals"),
        (DOLLARS, "$5", "en-ca", "another currency"),
        (DAY_FIRST, "03/04/2020", "en-us", "may be 2020-03-04 or 2020-04-03"),
        (DAY_FIRST, "20/04/03", "ja", "may be"),
    ],
)
def test_a_text_that_another_locale_reads_otherwise_is_refused(form, text, tag, reason):
    with pytest.raises(ValueError, match=reason):
        form.read(text, tag)


@pytest.mark.parametrize(
    ("form", "text", "value"),
    [
        (Format("number", ","), "1.234", "1234"),
        (Format("number"), "1.85m", "1.85"),
        (Format("number"), "300 K", "300"),
        (Format("number"), "(123)", "123"),
        (Format("price"), "€5", "5"),
        (Format("price"), "$3.459", "3.459"),
        (Format("price"), "£1.2m", "1200000"),
        (Format("date", languages=("de", "en")), "3. März 2020", "2020-03-03"),
        (Format("date", languages=("en",)), "03/04/2020", "2020-04-03"),
    ],
)
def test_a_format_with_no_locale_holds_on_every_page(form, text, value):
    assert form.read(text, "en-us") == form.convert(text, Origin()) == value


def test_what_is_left_open_survives_the_file(tmp_path):
    form = Format("price", None, None, locale="", currency="", compact=True)
    path = tmp_path / "format.yaml"
    path.write_text(yamlfile.dump(form))
    assert yamlfile.read_model(path, Format) == form


def test_the_libraries_are_loaded_only_for_the_types_that_need_them():
    code = (
        "import sys; from induction.wrapper.formats import Format; Format('number').read('1,234.5');"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "dateparser" not in loaded.split()


def test_initials_after_a_price_are_no_magnitude():
    assert Format("price", ",").read("€ 250.000 k.k.", "nl") == "250000"


@pytest.mark.parametrize("text", ["€ 3 ton", "₹5 LPA", "20% off"])
def test_a_price_that_is_not_its_figure_is_refused(text):
    with pytest.raises(ValueError, match=r"multiply|percentage"):
        Format("price").read(text)
