"""What another site's values say of a column.

    samples: [27 City / 36 Hwy, 24 City / 32 Hwy]     <li>28 mpg city / 34 mpg hwy</li>     the same units
    samples: [Diner, Brazilian, Indian]               <a>Indian</a> … <a>Diner</a>          the same values

Sites of one kind sell the same things, and measure them alike.
"""

from collections.abc import Iterable, Mapping, Sequence

from induction.learn.columns.column import Column, match_key
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import Ranked
from induction.learn.schema.request import Request
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL
from induction.page.tokens import tokens
from induction.wrapper.profile import has_digit

# One value, or one unit, is shared by chance. So is any short one, such as "12" or "Yes".
_FEWEST_SHARED = 2
_TELLING_CHARS = 5


def likest_to_samples(
    request: Request, pairs: Sequence[tuple[Ranked, Features]], chances: Mapping[Column, float]
) -> Column | None:
    """Of the columns that the model likes about equally, the first that the samples speak for."""
    best = max(chances.values(), default=0)
    for own, row in pairs:
        is_close = chances[own.column] > max(A_LITTLE, NEARLY_ALL * best)
        is_own = row["fill"] > MOST and own.column.crowd == 1 and not row["aside"]
        if is_close and is_own and is_like_samples(request, own.column):
            return own.column
    return None


def sampled_part(request: Request, whole: Column, offered: Iterable[Column]) -> Column:
    """A headline may say more than the other site's did, and have that site's value in a part."""
    if request.meaning.place not in ("headline", "subject") or shared_values(request, whole):
        return whole
    parts = (own for own in offered if own.overlaps(whole) and own.fill >= whole.fill and not own.whole)
    return next((own for own in parts if own.distinct > 1 and shared_values(request, own)), whole)


def is_like_samples(request: Request, column: Column) -> bool:
    """Whether it has some of the very values, or figures with the same words between them."""
    if shared_values(request, column) >= _FEWEST_SHARED:
        return True
    theirs = _units(request.spec.samples)
    if len(theirs) < _FEWEST_SHARED or not column.is_shown or column.distinct < 2:
        return False
    ours = _units(column.texts)
    return len(ours & theirs) >= max(_FEWEST_SHARED, MOST * len(ours | theirs))


def shared_values(request: Request, column: Column) -> int:
    samples = {match_key(text) for text in request.spec.samples if len(text) >= _TELLING_CHARS}
    return len(samples.intersection(map(match_key, column.values))) if samples and column.is_shown else 0


def _units(texts: Sequence[str]) -> set[str]:
    """The words that all of these figures have."""
    if len(set(texts)) < 2 or not all(map(has_digit, texts)):
        return set()
    return set.intersection(*({word for word in tokens(text) if word.isalpha()} for text in texts))
