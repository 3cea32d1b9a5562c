import pytest

from induction.learn.schema.looks import LOOKS
from induction.learn.schema.meanings import (
    answer,
    end_in,
    is_short_for,
    meaning_of,
    plain_name,
    terms_of,
    vocabulary,
)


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


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("player_height", "height"),
        ("contact_phone", "phone"),
        ("required_skills", "skill"),
        ("plot_summary", "description"),
        ("num_beds", "bedrooms"),
        ("no_of_pages", "pages"),
        ("tel_number", "phone"),
        ("engine_type", "engine"),
        ("homepage_url", "website"),
        ("cooking_minutes", "cook_time"),
        ("runtime_minutes", "duration"),
        ("price_usd", "price"),
        ("publish_time", "published"),
        ("article_text", "body"),
        ("last_name", "family_name"),
        ("originalprice", "regular_price"),
        ("pagetitle", "title"),
        ("taglist", "tag"),
    ],
)
def test_a_name_means_one_thing_whatever_subject_unit_or_idle_word_it_has(name, meaning):
    [term] = terms_of(plain_name(name))
    assert term.meanings[0] == meaning


@pytest.mark.parametrize(
    "name", ["seat_height", "shipping_weight", "member_count", "user_rating", "video_url", "coverage"]
)
def test_a_word_that_makes_it_another_value_stays(name):
    assert terms_of(plain_name(name)) == terms_of(name)
    assert len(terms_of(name)) == 1 + name.count("_")
