"""The currency that an amount is shown in, and whether it is the sample's.

    text          mark     may be
    €5, 5 EUR     EUR      EUR
    CA$5, $5 CAD  CAD      CAD
    $5            $        USD, CAD, AUD and others: the page's country decides
    5 pesos       pesos    unknown, so only the same word is the same currency

A mark is an ISO code where the text leaves no doubt, and else the sign or word as it is shown.
"""

import re
from functools import cache

from induction.page.locales import cldr, currencies_of, is_currency_code
from induction.wrapper.values.text import first_word, is_letter, last_word

SIGNS = "$¢£¤¥֏؋৳฿៛₠-⃀"
"""For a character class."""

# Spellings that CLDR's English symbols lack.
_SPELLINGS = {
    "EUR": "euro euros евро",
    "USD": "us$ $us u$s us",
    "CAD": "$ca cdn$ can$ cdn canadian",
    "AUD": "au$ $au australian",
    "RUB": "₽ руб рубль рубля рублей р",
    "UAH": "₴ грн",
    "PLN": "zł zl",
    "CZK": "kč",
    "HUF": "ft",
    "RON": "lei",
    "BGN": "лв",
    "TRY": "₺ tl",
    "CHF": "fr sfr",
    "JPY": "円 jp¥",
    "CNY": "rmb",
    "KRW": "원",
    "THB": "฿ บาท",
    "VND": "đ đồng vnđ",
    "IDR": "rp",
    "MYR": "rm",
}
_SHARED = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL",
    "¥": "JPY CNY",
    "元": "CNY TWD HKD",
    "kr": "SEK NOK DKK ISK",
    "rs": "INR PKR LKR NPR MUR",
}
# Hundredths, and the marks of the currencies that have them.
_MINOR_UNITS = {
    "¢ c cent cents centavos": f"$ EUR ZAR {_SHARED['$']}",
    "ct cts centime centimes céntimos": "EUR CHF",
    "p pence": "GBP",
    "коп": "RUB UAH",
    "gr groszy": "PLN",
    "öre øre": f"kr {_SHARED['kr']}",
    "paise": "rs INR",
}
_COUNTRY = "(?:(?i:us|au|ca|nz|hk|mx)|NT|[CRS])"
_SIGN = rf"(?:(?<![A-Za-z])(?:{_COUNTRY} ?|[A-Z]{{1,3}}))?[{SIGNS}](?: ?(?:US|CA|AU|NZ)\b|[SU]\b)?"
_SIGN_OR_CODE = re.compile(rf"{_SIGN}|(?<![A-Za-z])[A-Z]{{3}}(?![A-Za-z])")
# What may stand between a number and its currency, as in "12,- Euro" and "5 millones de euros".
_LEAD = re.compile(r"^[ .,:-]*(?:de |di |d')?")
_LONGEST_SIGN = 4
_STEM = 3


def take_currency(before: str, after: str) -> tuple[str, str, str]:
    """The mark of the currency beside a number, if any, and the text on each side without it."""
    marks: list[str] = []
    before = _take_signs(before, marks, is_before=True)
    after = _take_signs(after, marks, is_before=False)
    following = first_word(_LEAD.sub("", after))
    preceding = last_word(before.rstrip(" .-−("))
    if mark := _known(following):
        marks.append(mark)
        head, _, tail = after.partition(following)
        after = head.rstrip() + tail.removeprefix(".")
    elif not marks and (mark := _known(preceding)):
        marks.append(mark)
        head, _, tail = before.rpartition(preceding)
        before = head + tail.lstrip(". ")
    codes = [mark for mark in marks if is_currency_code(mark)]
    if len(set(codes)) > 1:
        raise ValueError("it names several currencies")
    return (codes or marks or [""])[0], before, after


def _take_signs(text: str, marks: list[str], *, is_before: bool) -> str:
    for found in reversed(list(_SIGN_OR_CODE.finditer(text))):
        sign, head, tail = found[0], text[: found.start()], text[found.end() :]
        if sign.isalpha() and not _known(sign):
            # "ALL" and "TOP" are codes too, so a rare one counts only next to the number.
            between = tail if is_before else head
            if not is_currency_code(sign) or any(map(is_letter, between)):
                continue
        marks.append(_known(sign) or sign)
        # In "-$ 5" the minus is the number's, and so is that in "5,00 €-".
        text = head + tail.lstrip() if is_before else head.rstrip() + tail
    return text


def nearest_word(before: str, after: str) -> str:
    """What stands where a currency would: "pesos" in `5 pesos`, "ksh" in `Ksh 5`."""
    preceding = last_word(before.rstrip(" ./"))
    word = first_word(after.lstrip()) or (preceding if len(preceding) <= _LONGEST_SIGN else "")
    return word.lower()


def minor_unit(after: str, currency: str | None) -> str:
    """The word, if the number counts hundredths. `currency` is the sample's, where that is known."""
    rest = after.lstrip()
    word = "¢" if rest.startswith("¢") else first_word(rest).lower()
    for words, owners in _MINOR_UNITS.items():
        if word not in words.split():
            continue
        if currency and currency not in owners.split():
            raise ValueError(f'"{word}" is no part of the sample\'s currency, {currency}')
        # "500 p." is roubles on many a page, and "5 p/m" is per month.
        if is_letter(word[0]) and len(word) == 1 and (rest != after or rest[1:2] == "."):
            raise ValueError(f'"{word}" may stand for hundredths')
        return rest[: len(word)]
    return ""


def check_currency(mark: str, tag: str, sample_mark: str, sample_tag: str) -> None:
    """Raise ValueError unless the amount is in the sample's currency. One with no mark is taken to be."""
    if mark == sample_mark and tag == sample_tag:
        return
    # Many sites say that they are American and are not, so for them `$` is not known to be USD.
    is_at_home = tag == sample_tag and tag not in ("", "en", "en-us")
    if is_at_home and (mark == _local_code(sample_mark, tag) or sample_mark == _local_code(mark, tag)):
        return
    if mark and not _is_same_mark(mark, sample_mark):
        raise ValueError(f"its currency is {mark}, and the sample's is {sample_mark or 'not shown'}")
    if tag != sample_tag and _local_code(sample_mark, tag) != _local_code(sample_mark, sample_tag):
        raise ValueError(f"{sample_mark} may be another currency on a page in {tag} than in the sample")


def may_be_same(mark: str, other: str) -> bool:
    """True of `$` and `USD`, and not of `$` and `EUR`."""
    shared = other in _SHARED.get(mark, "").split() or mark in _SHARED.get(other, "").split()
    return shared or _is_same_mark(mark, other)


def _is_same_mark(mark: str, other: str) -> bool:
    # Words are inflected: peso, pesos.
    is_word = mark.isalpha() and mark.islower()
    return mark[:_STEM] == other[:_STEM] if is_word else mark == other


def _local_code(mark: str, tag: str) -> str:
    """What a shared sign means in the tag's country. Abroad, and with no country, `$` is the US dollar."""
    for code in currencies_of(tag):
        if code in _SHARED.get(mark, "").split():
            return code
    return "USD" if mark == "$" else mark


def _known(sign: str) -> str:
    key = sign.lower().replace(" ", "")
    # In these spellings they are words and units, such as feet.
    if sign in ("", "ft", "fr", "tl", "rp", "rm", "us", "try", "Try"):
        return ""
    return key if key in _SHARED else _marks().get(key, "")


@cache
def _marks() -> dict[str, str]:
    marks = {sign.lower(): code for code, sign in cldr().currency_signs.items()}
    marks |= {code.lower(): code for code in marks.values()}
    for code, spellings in _SPELLINGS.items():
        marks |= dict.fromkeys([code.lower(), *spellings.split()], code)
    return marks
