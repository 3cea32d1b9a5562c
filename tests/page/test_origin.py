import pytest

from induction.page.metadata import Origin
from induction.page.parse import parse_html


@pytest.mark.parametrize(
    ("html", "locale"),
    [
        ('<html lang=" pt_BR ">', "pt-br"),
        ('<html xml:lang="de">', "de"),
        ('<html><meta http-equiv="Content-Language" content="fr-CH">', "fr-ch"),
        ('<html><meta http-equiv="Content-Language" content="fr, de">', ""),
        ('<html lang="es"><meta property="og:locale" content="es_MX">', "es-mx"),
        ('<html lang="en"><meta property="og:locale" content="de_DE">', "en"),
        ('<html><meta property="og:locale" content="en_US">', "en"),
        ('<html><body lang="ja">', "ja"),
        ("<html>", ""),
    ],
)
def test_the_locale_is_the_one_that_the_page_declares(html, locale):
    assert Origin.of(parse_html(f"{html}<p>Text</p>")).locale == locale
