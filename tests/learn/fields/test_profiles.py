import pytest

from induction.learn.columns.profile import take_profile
from induction.wrapper.profile import shape_of
from tests.learn.catalogue import name


def profile_of(texts, **options):
    return take_profile([[text] if text else [] for text in texts], **options)


@pytest.mark.parametrize(
    ("text", "shape"),
    [("June 29, 2010", "a 9, 9"), ("$1,299.00", "$9"), ("030640615X", "9"), ("St. Mary's Press", "a")],
)
def test_shapes(text, shape):
    assert shape_of(text) == shape


def test_a_profile_describes_the_sample():
    profile = profile_of(["£5", "£12", None, "£5"])
    assert (profile.fill, profile.length, profile.shapes, profile.samples) == (
        0.75,
        (2, 3),
        ("£9",),
        ("£5", "£12"),
    )


def test_a_small_sample_makes_only_coarse_traits_firm():
    profile = profile_of([f"£{number}.99" for number in range(5)])
    assert not profile.always
    profile.check("from £3 to £5")
    with pytest.raises(ValueError, match="no digit"):
        profile.check("Heron Press")
    with pytest.raises(ValueError, match="starts with a caption"):
        profile.check("Postage: £4.99")


def test_a_large_uniform_sample_makes_its_shape_firm():
    profile = profile_of([f"97815{number:08}" for number in range(30)])
    assert profile.always
    with pytest.raises(ValueError, match="shaped '9 a 9'"):
        profile.check("9 July 2015")


def test_names_may_hold_a_digit_but_are_not_figures_or_essays():
    names = list(map(name, range(30)))
    profile_of(names).check("Studio 54 Press")
    profile_of(names, free=True).check("1984")
    for text in ("September 2010", "word " * 100):
        with pytest.raises(ValueError, match="sample"):
            profile_of(names).check(text)


def test_a_position_earns_trust_more_slowly_than_a_caption():
    names = list(map(name, range(10)))
    assert "words" not in profile_of(names).firm
    assert "words" in profile_of(names, positional=True).firm


def test_a_bare_caption_is_refused_unless_the_sample_had_such_values():
    with pytest.raises(ValueError, match="it is a caption"):
        profile_of(["Ann Lee", "Bo Ek", "Cy Young", "Di Marr", "Ed Noor"]).check("Chosen by:")
    profile_of(["Height:", "Width:", "Depth:", "Made in:", "Made by:"]).check("Chosen by:")
