"""Taking a field's profile from a sample, and deciding which of its traits are firm.

A trait is firm when a new value that lacks it is more likely a fault than a rarity. That takes more
pages for a caption or a name, which vouch for the value, than for a position, which does not.
"""

from collections import Counter
from collections.abc import Sequence

from induction.wrapper.profile import Profile, Trait, has_digit, is_figure, shape_of

# With fewer pages, a field that was always there is too often optional after all.
_ALWAYS_PAGES = 8
_LENGTH_VALUES = 4
_DIGITS_VALUES = 4
# By the rule of three, a kind of value that 20 pages did not show is on under 15% of all pages.
_STRICT_VALUES = 20
_STRICT_VALUES_BY_POSITION = 8
_MAX_SHAPES = 3
_SAMPLES = 3
_SAMPLE_CHARS = 80


def take_profile(pages: Sequence[Sequence[str]], *, positional: bool = False, free: bool = False) -> Profile:
    """The profile of a field's texts on each page. A `free` text, such as a headline, may be anything."""
    texts = [text for page in pages for text in page]
    filled = sum(map(bool, pages))
    if not texts:
        return Profile(len(pages), 0.0)
    shapes = Counter(map(shape_of, texts))
    return Profile(
        pages=len(pages),
        fill=round(filled / len(pages), 3),
        length=(min(map(len, texts)), max(map(len, texts))),
        shapes=tuple(shape for shape, _ in shapes.most_common(_MAX_SHAPES)),
        always=filled == len(pages) >= _ALWAYS_PAGES,
        firm=() if free else _firm_traits(texts, filled, shapes, positional),
        samples=tuple(text[:_SAMPLE_CHARS] for text in list(dict.fromkeys(texts))[:_SAMPLES]),
    )


def _firm_traits(texts: list[str], filled: int, shapes: Counter[str], positional: bool) -> tuple[Trait, ...]:
    # A value seen on every page is one observation, however many pages there are.
    evidence = min(filled, 2 * len(set(texts)))
    strict = evidence >= (_STRICT_VALUES_BY_POSITION if positional else _STRICT_VALUES)
    digits = all(map(has_digit, texts))
    uniform = len(shapes) == 1
    figures = digits and (all(map(is_figure, texts)) or (uniform and strict))
    traits: dict[Trait, bool] = {
        "length": filled >= _LENGTH_VALUES,
        "digits": figures and filled >= _DIGITS_VALUES,
        "words": not any(map(has_digit, texts))
        and filled >= (_STRICT_VALUES_BY_POSITION if positional else _STRICT_VALUES),
        "shape": uniform and strict and all(map(is_figure, texts)),
    }
    return tuple(trait for trait, is_firm in traits.items() if is_firm)
