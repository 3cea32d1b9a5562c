"""Whether a thing can be bought, as one of a few fixed words.

"Only 3 left", "auf Lager" and `https://schema.org/InStock` are all `in_stock`.
"""

import re

_LONGEST = 80
# The first that fits is taken, so that "not in stock" is not "in stock".
_STATES = {
    "discontinued": r"discontinued|no longer (?:available|sold)|nicht mehr (?:lieferbar|verfügbar)"
    r"|descatalogado|снят с производства|生産終了|販売終了",
    "preorder": r"pre.?(?:order|sale)|vorbestell|précommande|preventa|pré-venda|preordin|предзаказ|预售|予約",
    "backorder": r"back.?order|nachbestell|sur commande|bajo pedido|su ordinazione|под заказ|取り寄せ",
    "out_of_stock": r"out.?of.?stock|sold.?out|unavailable|\b(?:not|no)\b.{0,12}(?:stock|availab|disponib)"
    r"|ausverkauft|vergriffen|nicht .{0,12}(?:lager|lieferbar|verfügbar|vorrätig)|rupture|épuisé"
    r"|indispon[ií]|non disponib|agotado|sin (?:stock|existencias)|hors stock|esaurito|esgotado"
    r"|fora de estoque|uitverkocht|niet (?:op voorraad|leverbaar|beschikbaar)|niedostępn|brak w"
    r"|нет в наличии|не в наличии|немає|отсутствует|缺货|售罄|无货|在庫(?:切れ|なし)|売り?切れ?|품절"
    r"|^false$|^0 (?:in stock|available|left)",
    "in_stock": r"in.?stock|(?:low|limited).?(?:stock|availability)|^(?:\d+ )?available(?: now| online)?\W*$"
    r"|\d+ left|(?:online|in.?store).?only|auf lager|lagernd|vorrätig|^(?:lieferbar|verfügbar)\W*$"
    r"|sofort (?:lieferbar|verfügbar)|en stock|^dispon[ií][bv]\w+\W*$|em estoque|op voorraad|^dostępn"
    r"|в наличии|в наявності|有货|现货|在庫あり|재고 ?있음|^true$",
}
_PATTERNS = {state: re.compile(words, re.IGNORECASE) for state, words in _STATES.items()}
# "Back in stock soon" and "tell me when it is in stock" say the opposite.
_NOT_YET = re.compile(
    r"\b(?:soon|when|again|expected|notify|bald|wieder|bientôt|pronto)\b|скоро", re.IGNORECASE
)


def read_availability(text: str) -> str:
    """Raises ValueError for a text that says none of the states."""
    for state, pattern in _PATTERNS.items() if len(text) <= _LONGEST else ():
        if pattern.search(text) and not (state == "in_stock" and _NOT_YET.search(text)):
            return state
    raise ValueError(f"it says none of {', '.join(sorted(_STATES))}")


def is_availability(text: str) -> bool:
    """Whether it says so in words. `true` may say anything."""
    try:
        return bool(read_availability(text)) and text not in ("true", "false")
    except ValueError:
        return False
