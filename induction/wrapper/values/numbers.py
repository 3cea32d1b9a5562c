"""Reading the one number in a text.

`Loss: -US$ 1,234.5m a year` is taken apart as:

    before    currency    digits     magnitude    after
    Loss: -   USD         1,234.5    m            a year

and is -1234500000. Whatever may change the number, and is not understood, refuses it.

Its sign comes from the text on either side, once the currency and the magnitude are taken out:

    -$5    $-5    EUR −5    5.00-    ($5.00)    ▲5 in Japanese     negative
    Price - $5    5-star    12,-     (12 reviews)                  not negative
    - 5    5-     ±5        ▼5                                     in doubt, so refused
"""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from induction.page.locales import DecimalMark, is_currency_code, language_of, territory_of
from induction.wrapper.values import currencies
from induction.wrapper.values.currencies import SIGNS
from induction.wrapper.values.magnitudes import (
    Magnitude,
    is_magnitude_word,
    magnitude_at,
    with_compounds_summed,
)
from induction.wrapper.values.text import first_word, is_letter, last_word, plain

# The Arabic decimal mark never groups thousands, so it also stands for any mark that is sure.
_POINT = "٫"
_NUMBER = re.compile(rf"(?:(?<![^ \-−+(<>=~≈{SIGNS}])[.,])?\d+(?:[.,'٫٬]\d+| \d{{3}}(?!\d))*", re.ASCII)
_WHOLE = re.compile(r"\d*|[1-9]\d{0,2}([.,' ٬])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:[,٬]\d\d)+[,٬]\d{3}")
_SIGN_AS_POINT = re.compile(r"(?<=\d)([€$£])(\d\d)(?![\w.,]\d|\w)")
_FRACTION = re.compile(r"(?:(?<![\d.,])(\d+) ?|(?<![\w.,]))([½¼¾⅕⅖⅗⅘⅛⅜⅝⅞])")
# A power or a footnote on a unit, as in m², leaves the number alone.
_RAISED_ON_UNIT = re.compile(rf"(?<=[^\W\d⁰¹²³⁴-⁹]|[{SIGNS}])-?[¹²³⁴-⁹](?![⁰¹²³⁴-⁹])")
_NO_CENTS = re.compile(r"[.,:/] ?[-=]+(?!\w)")
_SCALED_CURRENCY = re.compile(
    r"\b(?:[kKMT]([A-Z]{3})\b|[kmMtT]kr\b|[kKmMT]€)|[€$£] ?(?:[kKmMB]|bn|mn)\b(?!\w)"
)
_HALF = re.compile(r"半|반|\b(?:half|medio|meio|demi|mezzo|rưỡi|половиной)\b")
_LONGEST = 1000

_MINUS_WORDS = r"minus|negative|минус|мінус|マイナス|零下|氷点下|负|負|영하|마이너스"
# "Au moins 5" is "at least 5", so these count only where they stand alone.
_LESS_WORDS = r"moins|menos|meno|eksi"
_SAYS_MINUS = re.compile(rf"(?:{_MINUS_WORDS}|{_LESS_WORDS}) ?", re.IGNORECASE)
_UNCLEAR_BEFORE = re.compile(rf"(?:[±∓▼▽↓△]|[-+−]/?[-−]|{_MINUS_WORDS}) ?$", re.IGNORECASE)
_UNCLEAR_AFTER = re.compile(r"[▼▽↓]|^ ?(?:DR|Dr|CR)\b|\bbelow zero")
# A currency that is not known, and so is still in the text, as in "-R13" and "(S/ 5)".
_MINUS_AND_WORD = re.compile(r"(?<!\w)[-−][^\s()-]{1,5} ?$")
_BRACKET_AND_WORD = re.compile(r"\([^\s()]{0,5} ?$")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_TRAILING_DASH = re.compile(r" *[-−](?: *%| [A-Za-z]{1,3})? *$")
_DOUBT = "the number may be negative"


class Habits(NamedTuple):
    """What is known of a field besides its decimal mark. `Format` says what each means."""

    is_price: bool
    tag: str
    currency: str | None = None
    unit: str | None = ""
    compact: bool = False
    accounting: bool = False
    thousandths: bool = True


class Figure(NamedTuple):
    digits: str
    before: str
    magnitude: Magnitude
    after: str
    currency: str

    @property
    def mark(self) -> str:
        """The currency, or else the word that stands where it would."""
        is_minor = self.magnitude.power == -2
        return self.currency or ("" if is_minor else currencies.nearest_word(self.before, self.after))


def read_number(figure: Figure, mark: DecimalMark, habits: Habits) -> str:
    """The number with a point, no groups, and as many decimals as were shown."""
    whole, fraction = _whole_and_fraction(figure.digits, mark)
    after = figure.after
    if no_cents := _NO_CENTS.match(after):
        if fraction and no_cents[0][0] != "/":
            raise ValueError(f"not a number with the decimal mark '{mark}'")
        after = after[no_cents.end() :]
    is_money = habits.is_price or bool(figure.currency)
    if is_money and not whole and (len(fraction) > 2 or figure.before.endswith("-")):
        raise ValueError("the mark before the number may not be a decimal mark")
    is_negative = has_minus(
        figure.before, after, has_fraction=bool(fraction), language=language_of(habits.tag)
    ) or has_minus_brackets(
        figure.before, after, is_amount=is_money or len(fraction) == 2, accounting=habits.accounting
    )
    power = _power(figure, habits)
    if power < 0 and fraction and not whole.strip("0"):
        raise ValueError("the number may be in hundredths twice over")
    if (
        not habits.thousandths
        and not power
        and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", figure.digits)
        and fraction
    ):
        raise ValueError("the number has three decimals, which the sample's prices do not")
    amount = Decimal(f"{whole or 0}.{fraction}e{power}")
    return f"{amount.copy_negate() if is_negative and amount else amount:f}"


def take_apart(text: str, habits: Habits) -> Figure:
    """Raises ValueError unless the text holds just one number."""
    before, digits, after = _split(text)
    return Figure(digits, *_surroundings(before, after, habits)[1:])


# A field's values mostly differ only in their digits.
@lru_cache(maxsize=1024)
def _surroundings(before: str, after: str, habits: Habits) -> Figure:
    if habits.is_price and after.lstrip().startswith("%"):
        raise ValueError("a percentage is no price")
    may_be_minor = (habits.is_price or "¢" in after) and not currencies.take_currency(before, "")[0]
    if may_be_minor and (word := currencies.minor_unit(after, habits.currency)):
        return Figure("", before, Magnitude(word, -2), after.replace(word, "", 1), "")
    magnitude = magnitude_at(after, habits.tag, is_money=True)
    beyond = after.lstrip()[len(magnitude.word) :].removeprefix(".") if magnitude.word else after
    currency, left, right = currencies.take_currency(before, beyond)
    if not habits.is_price and not currency:
        magnitude = magnitude_at(after, habits.tag, is_money=False)
        right = right if magnitude.word else after
    figure = Figure("", left, magnitude, right, currency)
    _check_surroundings(figure, f"{before} 0 {beyond}", habits.tag)
    return figure


def _split(text: str) -> tuple[str, str, str]:
    if len(text) > _LONGEST:
        raise ValueError("it is too long for a number")
    text = _SIGN_AS_POINT.sub(rf"{_POINT}\2\1", plain(text))
    if not text.isascii():
        text = _FRACTION.sub(_as_decimal, with_compounds_summed(text))
    numbers = list(_NUMBER.finditer(text))
    if len(numbers) != 1:
        raise ValueError("it holds several numbers" if numbers else "it holds no number")
    if not text.isascii():
        for character in _RAISED_ON_UNIT.sub("", text):
            if unicodedata.category(character) == "No":
                raise ValueError(f"{character} may be part of the number")
    number = numbers[0]
    return text[: number.start()], number[0], text[number.end() :]


def _as_decimal(fraction: re.Match[str]) -> str:
    decimals = str(unicodedata.numeric(fraction[2])).removeprefix("0.")
    return f"{fraction[1] or 0}{_POINT}{decimals}"


def _whole_and_fraction(digits: str, mark: DecimalMark) -> tuple[str, str]:
    whole, point, fraction = digits.partition(_POINT if _POINT in digits else mark)
    if not _WHOLE.fullmatch(whole) or (point and not fraction.isdigit()):
        raise ValueError(f"not a number with the decimal mark '{mark}'")
    return "".join(filter(str.isdigit, whole)), fraction


def _check_surroundings(figure: Figure, text: str, tag: str) -> None:
    """Refuse a number that something else in `text` scales or adds to."""
    before, after = figure.before, figure.after
    if not any(map(is_letter, text)):
        return
    scaled = _SCALED_CURRENCY.search(text)
    if (
        (scaled and (not scaled[1] or is_currency_code(scaled[1])))
        or before[-1:].isnumeric()
        or (is_letter(after[:1]) and after[0].isnumeric())
        or _HALF.search(after)
        or is_magnitude_word(last_word(before.rstrip(" .:()-−")), tag)
        or is_magnitude_word(first_word(after.lstrip(" +()-")), tag)
    ):
        raise ValueError("the words around the number may change it")


def _power(figure: Figure, habits: Habits) -> int:
    magnitude = figure.magnitude
    if magnitude.is_lookalike and _is_unit(magnitude, habits):
        return 0
    if magnitude.power is None or (magnitude.power > 0 and not _is_sure(figure, habits)):
        raise ValueError(f'"{magnitude.word}" may or may not multiply the number')
    return magnitude.power


def _is_unit(magnitude: Magnitude, habits: Habits) -> bool:
    if habits.unit is not None:
        return magnitude.word == habits.unit
    # Nothing is known of the sample, so only the usual spellings of a magnitude are in doubt.
    return not magnitude.is_native and (magnitude.is_spaced or magnitude.word not in "kKMB")


def is_plainly_compact(figure: Figure) -> bool:
    """Whether the letter is a magnitude whatever the site's other values: `12k` and `3.4M`, but not `4K`."""
    magnitude = figure.magnitude
    if not magnitude.is_native and (magnitude.is_spaced or magnitude.word not in ("k", "K", "M")):
        return False
    return magnitude.word == "k" or re.fullmatch(r"[1-9]\d*[.,]\d\d?", figure.digits) is not None


def _is_sure(figure: Figure, habits: Habits) -> bool:
    """Whether the word is a magnitude here."""
    word, is_spaced = figure.magnitude.word, figure.magnitude.is_spaced
    # "$5 K-cups", "5 만화"
    if re.match(r"-[^\W\d]", figure.after) or (
        is_spaced and is_letter(figure.after[:1]) and not figure.currency
    ):
        return False
    if figure.magnitude.is_lookalike:
        # 3000K is a colour of light.
        is_short = len(re.split("[.,]", figure.digits)[0]) <= 3 and not re.search(r"[.,]\d{3}", figure.digits)
        if not is_short or not (habits.compact or is_plainly_compact(figure)):
            return False
    if word.lower() in ("l", "cr"):
        return figure.currency in ("INR", "rs") or territory_of(habits.tag) == "IN"
    # "£5 m" may be the price of a metre.
    return not is_spaced or word not in ("m", "b", "t", "T", "mm") or figure.magnitude.is_native


@lru_cache(maxsize=1024)
def has_minus(before: str, after: str, *, has_fraction: bool, language: str) -> bool:
    """Raises ValueError for a mark that may be a minus, and may be something else."""
    before = before.removesuffix("%")  # Turkish writes -%5.
    if before.rstrip().endswith(("▲", "△")) and language == "ja":
        return True
    if _SAYS_MINUS.fullmatch(before):
        return True
    if _UNCLEAR_BEFORE.search(before) or _MINUS_AND_WORD.search(before) or _UNCLEAR_AFTER.search(after):
        raise ValueError(_DOUBT)
    if "▲" in before and (language in ("", "ko") or _JAPANESE.search(before + after)):
        raise ValueError(_DOUBT)
    if before.rstrip().endswith("−"):
        return True
    if before.rstrip().endswith("-"):
        return _is_leading_minus(before)
    if _TRAILING_DASH.match(after):
        # Ledgers write "5.00-", but "1990-" is an open range and "¥500-" a whole amount.
        if has_fraction and not after.startswith(" -"):
            return True
        raise ValueError(_DOUBT)
    return False


def _is_leading_minus(before: str) -> bool:
    caption, _, gap = before.rpartition("-")
    if gap:
        # After a word it is a dash; at the start, or after a colon, it may be a bullet.
        if is_letter(caption.rstrip()[-1:]):
            return False
        raise ValueError(_DOUBT)
    last = caption[-1:]
    if not is_letter(last):
        return True
    # A hyphen, as in "size-5", unless the script has no spaces between its words.
    if last.lower() != last.upper():
        return False
    raise ValueError(_DOUBT)


def has_minus_brackets(before: str, after: str, *, is_amount: bool, accounting: bool) -> bool:
    """`accounting` says that the site's values are seldom in brackets, so that brackets mean something."""
    # A word in an amount's brackets may be its currency, while "(12 reviews)" is a count.
    is_alone = before.rstrip().endswith("(") and after.lstrip(" %").startswith(")")
    if not is_alone and not (is_amount and _BRACKET_AND_WORD.search(before)):
        return False
    has_caption = any(map(is_letter, before + after))
    if not accounting and (has_caption or not is_amount):
        return False
    if accounting and is_amount and is_alone and not has_caption:
        return True
    raise ValueError("the brackets may make the number negative")
