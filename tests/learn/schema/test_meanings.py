import pytest

from induction.learn.schema.looks import LOOKS
from induction.learn.schema.meanings import answer, end_in, is_short_for, meaning_of, terms_of, vocabulary


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("manufacturer", "Hersteller:"),
        ("list_price", "productOldPrice"),
        ("regular_price", "price--old"),
        ("isbn13", "ISBN-13"),
        ("price", "販売価格"),
        ("wing_spans", "Wing span"),
        ("salary", "Rémunération"),
    ],
)
def test_a_text_that_says_just_the_name(name, text):
    assert answer(terms_of(name), terms_of(text)).merit == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("price", "Shipping price"),
        ("price", "Old price"),
        ("deadline", "Date"),
        ("album", "Hotel"),
        ("author", "byline__title"),
    ],
)
def test_a_text_that_says_something_else_or_more(name, text):
    assert answer(terms_of(name), terms_of(text)).merit < 0.7


def test_a_caption_may_be_the_telling_part_of_a_name():
    assert is_short_for(terms_of("member_count"), terms_of("Members"))
    assert not is_short_for(terms_of("shipping_price"), terms_of("Price"))


def test_what_a_name_expects():
    assert [meaning_of(name).look for name in ("date_filed", "sold_on", "number_of_votes")] == [
        "date",
        "date",
        "count",
    ]
    assert [meaning_of(name).place for name in ("product_name", "author_name")] == ["headline", ""]
    assert [end_in(name) for name in ("salaryMax", "min_price", "price")] == ["high", "low", None]


def test_the_vocabulary_refers_only_to_what_there_is():
    for meaning in vocabulary().values():
        assert meaning.look in {"", *LOOKS}
        assert meaning.kind_of in {"", *vocabulary()}
