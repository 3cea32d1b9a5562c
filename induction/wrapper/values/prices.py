"""Finding the prices in a text: "£12.50", "12,50 zł", "CHF 1'200". `numbers.py` reads their amounts."""

import re

FIGURE = r"\d(?:[\d.,' \u202f]*\d)?[KkMm]?"
_CENTS = re.compile(r"[.,]\d\d(?!\d)")
_LEAP = 3
_SYMBOL = "[$€£¥₹₽₩₺₴₸₫₱฿￥]"
_ABBREVIATION = r"(?<![^\W\d])(?:RM|Rs\.?|Rp\.?|R\b|kr\.?)"
_CODE = (
    r"(?:USD|EUR|GBP|[ACN][UAZ]D|CHF|[SND][EOK]K|PLN|CZK|HUF|RON|RUB|BYN|UAH|KZT|INR|JPY|CNY|BRL|MXN|ZAR|AED|TRY"
    r"|TL|zł|Kč|Ft|lei|руб\.?|грн\.?|[円元원])"
)


def _figure_beside(symbol: str) -> re.Pattern[str]:
    currency = f"(?:{symbol}|{_ABBREVIATION}|{_CODE})"
    return re.compile(rf"{currency} ?{FIGURE}(?: {_CODE})?|{FIGURE} ?{currency}(?!\w)")


PRICE = _figure_beside(f"[A-Z]{{0,3}} ?{_SYMBOL}")
BARE_PRICE = _figure_beside(_SYMBOL)
"""Without the letters before a symbol, which are a country's in "US $5" but a caption in "WAS $5"."""


def hundredths(amount: str) -> int:
    """Roughly, and only to compare two amounts of one site."""
    digits = int(re.sub(r"\D", "", amount))
    return digits if _CENTS.search(amount) else 100 * digits


def is_leap(before: int, after: int) -> bool:
    """A sale or a new price list changes every price, but not threefold."""
    return max(before, after) > _LEAP * min(before, after) > 0
