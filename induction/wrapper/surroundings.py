"""Telling from what stands beside a value that it is another one than the sample had in its place.

    sampled:  <dt>Maker</dt><dd class="who">Ann</dd>     <b class="price">£9</b>        <i>4</i> out of 5
    doubted:  <dt>Seller</dt><dd class="who">Bo</dd>     Was <b class="price">£9</b>    <i>4</i> out of 10

A rule that goes by a name or a place reads all six. Words that were only reworded are doubted too, until the
nightly check has proven that they mean the same.
"""

import re
from functools import lru_cache
from itertools import filterfalse, islice

from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.model import Element
from induction.page.struck import ABOUT_OTHERS, STRUCK_TAGS, is_struck, struck_parts
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import COLONS, CONJUNCTIONS, squeeze, tokens
from induction.wrapper.baseline import Witnesses
from induction.wrapper.fields import Field, Rule, quoted, rule_texts
from induction.wrapper.profile import has_digit
from induction.wrapper.scope import Scope, holder_of, node_text
from induction.wrapper.values.periods import periods_in
from induction.wrapper.values.prices import BARE_PRICE, hundredths, is_leap

NEAR_CHARS = 30
"""A longer text beside a value is no caption or unit."""
_FORMER_PRICE = re.compile(r"\b(?:was|rrp|msrp|statt|uvp|antes)[ :\xa0]*$", re.IGNORECASE)
_ROLE_BY = r"\b(?:photo|image|picture|illustrat|video|edit|review|translat|narrat|check|sponsor)\w* by"
OTHER_ROLE = re.compile(rf"{_ROLE_BY}(?=[ :\xa0]*$)")
CREDIT = re.compile(rf"{_ROLE_BY}\b|\b(?:ph|f)oto?s?[:.]", re.IGNORECASE)
# In a class, these name another amount than the price, a later date than the page's, or no author.
_OTHER_NAMES = frozenset(
    "rrp msrp uvp shipping delivery postage versand deposit fee instalment installment monthly saving "
    "updated modified expires photographer credit editor translator illustrator reviewer".split()
)
_OTHER_DATE = re.compile(
    r"\b(?:deadline|closing date|apply by|expiry date|valid until|bewerbungsfrist|date limite|fecha límite"
    r"|closes|expires|(?:updated|edited|modified)(?: on)?"
    r"|actualiza\w+(?: el)?|aktualisiert(?: am)?|mis à jour(?: le)?)\b",
    re.IGNORECASE,
)
# What stands before another amount than the price, another date than the page's, and others than its author.
_OTHER_VALUE = re.compile(
    rf"{_FORMER_PRICE.pattern}|(?<!free )\b(?:save|delivery|shipping|postage|deposit|versand|kaution"
    r"|spar(?:en|st)|ersparnis|économisez|ahorras?|risparmi|bespaart?"
    r"|\d+ ?[x×](?: de)?|(?:payments?|instal+ments?|raten|cuotas|parcelas|mensualités|fois) \w{1,3}"
    rf"|livraison|envío|{_OTHER_DATE.pattern}|(?:ph|f)otos?(?=:)|{OTHER_ROLE.pattern})[ :\xa0]*$",
    re.IGNORECASE,
)
# What follows a discount, a charge, an instalment, a members' price, a unit's, or one before tax.
# Cents follow an amount that lacks them.
_OTHER_AMOUNT = re.compile(
    r"\(?(?:(?:off|discount|rabatt|cashback|deposit|kaution|delivery|shipping|postage|rrp|uvp|netto|ht)\)?$"
    r"|[x×] ?\d|with \w*card|for members|(?:/|per ) ?\d* ?(?:k?g|m?l|m²|oz|lb)\b"
    r"|[.,]\d\d$|(?:ex|ex[ck]l|zzgl|plus|\+)\.? ?(?:vat|tax|mwst))",
    re.IGNORECASE,
)
_CO_AUTHOR = re.compile(f"(?:{'|'.join(CONJUNCTIONS)}) [A-ZÀ-Þ]")
_SALE = re.compile(
    r"\b(?:sale|special|reduced|discounted|now|deal|promo|offer|final|new|angebot|aktion|jetzt|oferta|ahora"
    r"|soldes?|maintenant|offerta)\b"
)
_SAVING = re.compile(r"\b(?:sav(?:e|ings?)|off|discount|badge|shipping|delivery)\b")
_MINUS = ("-", "−")
_PERCENT_OFF = re.compile(r"\(?[-−]?\d+ ?%(?: off)?\)?")
_FORMER = re.compile(r"\b(?:regular|original|normal|list|old|was|before)\b")
# A badge and a word may stand between two prices.
_NEAR_SIBLINGS = 3
# A caption, a sign, a figure and its cents.
_PRICE_PARTS = 4
# A caption may gain these and still name the price to pay, the page's own date or its author.
_HARMLESS_WORDS = frozenset(
    "now only just our your sale special current price date published posted on written by author".split()
)


def why_another(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    """What about the field's element says that it holds something else; empty if nothing does."""
    if witnesses.side_boxes is not None and side_boxes_around(field, scope) > witnesses.side_boxes:
        return "it stands in a side box or a list, unlike any sampled value, and may be another item's"
    if not (witnesses.plain or witnesses.named or witnesses.reach):
        return ""
    if witnesses.spares and not rule_texts(field.rules[0], scope):
        return _why_spare_is_another(field, witnesses, scope)
    nodes = scope.nodes(field.rules[0].xpath)
    if not nodes or isinstance(element := nodes[0], str):
        return ""
    return _why_element_is_another(element, field, witnesses, scope)


def _why_element_is_another(element: Element, field: Field, witnesses: Witnesses, scope: Scope) -> str:
    if witnesses.plain and _is_struck_in_part(element):
        return "it is struck out, in whole or in part, which no sampled value was"
    if witnesses.named and (name := name_for_another_value(element.get("class", ""))):
        return f"its class is {quoted(name)}, which no sampled value's was"
    if witnesses.lead:
        before = text_before(element, is_apart=witnesses.apart)
        if before != witnesses.lead and _has_other_word(before, f"{field.name} {witnesses.lead}"):
            return f"its caption is {quoted(before)}, where the sample had {quoted(witnesses.lead)}"
    if witnesses.unit and is_other_unit(after := text_after(element), witnesses.unit):
        return f"it is followed by {quoted(after)}, where the sample had {quoted(witnesses.unit)}"
    if not (witnesses.bare or witnesses.lowest):
        return ""
    text = next(iter(rule_texts(field.rules[0], scope)), "")
    if witnesses.bare:
        words = words_for_another_value(field, element, text, witnesses.unit)
        if words := words or _new_caption(element, f"{field.name} {witnesses.caption} {witnesses.lead}"):
            return f"it stands with {quoted(words)}, which no sampled value did"
    if witnesses.lowest and (offer := _sale_price_beside(element, text)):
        return f"the sale price {quoted(offer)} stands beside it, which no sampled value had"
    return ""


def side_boxes_around(field: Field, scope: Scope) -> int:
    """Of the first rule that selects anything: the fewest around one of its nodes."""
    for rule in field.rules:
        if nodes := scope.nodes(rule.xpath):
            holders = (holder_of(node) for node in nodes if not rule.json)
            return min((scope.side_boxes(own) for own in holders if own is not None), default=0)
    return 0


def shown_spares(field: Field) -> list[Rule]:
    """The spare rules of a price that read what the page shows."""
    return [rule for rule in field.rules[1:] if rule.unstruck and not rule.json and "/@" not in rule.xpath]


def _why_spare_is_another(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    """Markup that the sample lacked says nothing of an amount, so only a bare one is the price."""
    for rule in shown_spares(field):
        for node in scope.unstruck(rule.xpath)[:1]:
            element, text = holder_of(node), next(iter(rule_texts(rule, scope)), "")
            amount = BARE_PRICE.search(text)
            if element is None or amount is None:
                continue
            if name := name_for_another_value(element.get("class", "")):
                return f"its class is {quoted(name)}, which no sampled value's was"
            before = text[: amount.start()].strip() or text_before(element)
            names = f"{field.name} {witnesses.caption} {witnesses.lead}"
            words = words_for_another_value(field, element, text, witnesses.unit)
            if words := words or (before if _is_other_label(before, names) else ""):
                return f"it stands with {quoted(words)}, which no sampled value did"
    return ""


def _is_other_label(text: str, names: str) -> bool:
    """A text with an amount of its own is about that one."""
    words = _SALE.sub("", text[-NEAR_CHARS:].lower())
    return not BARE_PRICE.search(text) and _has_other_word(words, names)


def text_before(element: Element, *, is_apart: bool = False) -> str:
    """The last text on its line. If a caption `is_apart`, it may be in the cell or the block before."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is None and parent is not None:
        if (text := squeeze(parent.text or "")) or not is_apart:
            return text
        previous = parent.getprevious()
    if previous is None:
        return ""
    if text := squeeze(previous.tail or ""):
        return text
    if is_apart and len(previous) == 1:
        return squeeze(previous[0].tail or "") or squeeze(previous[0].text or previous.text or "")
    is_near = not len(previous) and (is_apart or previous.tag not in BLOCK_TAGS)
    return squeeze(previous.text or "") if is_near else ""


def text_after(element: Element) -> str:
    """The next text on its line."""
    if element.tag in BLOCK_TAGS:
        return ""
    if text := squeeze(element.tail or ""):
        return text
    following = element.getnext()
    return "" if following is None or following.tag in BLOCK_TAGS else squeeze(following.text or "")


def is_other_unit(text: str, unit: str) -> bool:
    """Whether the text after a figure is another than its usual `unit`. "per month" is "pcm" all the same."""
    if text == unit or text.startswith(f"{unit} ") or len(text) > NEAR_CHARS:
        return False
    if (periods := periods_in(f"1 {unit}")) and periods == periods_in(f"1 {text}"):
        return False
    return _has_other_word(text, unit) or not set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", unit))


@lru_cache(maxsize=REMEMBERED_NAMES)
def name_for_another_value(classes: str) -> str:
    """The class that makes a price, a date or an author another: `price--rrp`, `photographer`."""
    # A post that was never changed has one date, with the names of both.
    if "published" in classes:
        return ""
    for name in classes.split():
        words = name_words(name)
        if not _OTHER_NAMES.isdisjoint(words) and ABOUT_OTHERS.isdisjoint(words) and "free" not in words:
            return name
    return ""


def is_caption_of_another(caption: str) -> bool:
    """Whether it names another amount than the price, or another date than the page's: "Ex Tax:"."""
    return bool(_OTHER_VALUE.search(caption) or _OTHER_AMOUNT.match(caption))


def words_for_another_value(field: Field, element: Element, text: str, unit: str) -> str:
    """Those that make the element's value, `text`, another: "Was", "Photo by", "a month", "ex. VAT"."""
    before, after = text_before(element), text_after(element)
    amount = BARE_PRICE.search(text)
    # A text keeps its own period or unit, but a type takes the amount out of them.
    if amount:
        before = text[: amount.start()].strip() or before
        after = (field.format and text[amount.end() :].strip()) or after
    elif text and any(rule.only_date or rule.match for rule in field.rules):
        before = node_text(element).partition(text)[0].strip() or before
    if amount and text.startswith(_MINUS):
        return text[0]
    if found := _OTHER_VALUE.search(before[-NEAR_CHARS:]) or CREDIT.match(text):
        return found[0].strip()
    if has_digit(text) and not amount and (label := _label_of_another_date(element, after)):
        return label
    if not (after := after[:NEAR_CHARS]) or (unit and after.startswith(unit)):
        return ""
    if amount is None:
        return after if _CO_AUTHOR.match(after) else ""
    has_period = not unit and not BARE_PRICE.search(after) and periods_in(f"1 {after}")
    return after if has_period or _OTHER_AMOUNT.match(after) else ""


def _label_of_another_date(element: Element, after: str) -> str:
    """In its tooltip, or behind it with no date of its own to name."""
    labels = [element.get("title", ""), element.get("aria-label", "")]
    parent = element.getparent()
    if after and _OTHER_DATE.search(after) and parent is not None and node_text(parent).endswith(after):
        labels.append(after)
    is_other = (own for own in labels if len(own) <= NEAR_CHARS and _OTHER_DATE.search(own))
    return next((own for own in is_other if not has_digit(own) and not own.endswith(COLONS)), "")


def is_superseded(element: Element, price: str) -> bool:
    """Whether the page calls the price a former one, or has a sale price beside it."""
    amount = BARE_PRICE.search(price)
    before = node_text(element).partition(amount[0] if amount else price)[0].strip() or text_before(element)
    return bool(_FORMER_PRICE.search(before[-NEAR_CHARS:]) or _sale_price_beside(element, price))


def _sale_price_beside(element: Element, price: str) -> str:
    """Another amount near the price that may be the one to pay."""
    if not (ours := BARE_PRICE.search(price)):
        return ""
    parent = element.getparent()
    box = parent if parent is not None and len(parent) == 1 else element
    if (tail := squeeze(element.tail or "")) and _SALE.search(tail.lower()) and _rivals(tail, "", ours[0]):
        return tail
    before, after = (islice(box.itersiblings(preceding=own), _NEAR_SIBLINGS) for own in (True, False))
    # The price may be cut from a text that holds both.
    near = (own for own in (*before, *after, *element[:_PRICE_PARTS]) if len(own) <= _PRICE_PARTS)
    amounts = [own for own in near if BARE_PRICE.search("".join(own.itertext()))]
    is_on_sale = any(map(is_struck, amounts))
    for other in filterfalse(is_struck, amounts):
        offer = node_text(other, unstruck=True)
        classes = " ".join(part.get("class", "") for part in islice(other.iter(), _PRICE_PARTS))
        is_bare = other.tag not in BLOCK_TAGS and not _has_words_beside(other)
        if offer not in ours[0] and _rivals(offer, classes, ours[0], is_bare, is_on_sale):
            return offer
    return ""


def _has_words_beside(element: Element) -> bool:
    return _is_other_label(text_before(element), "") or _is_other_label(text_after(element), "")


def _rivals(offer: str, classes: str, price: str, is_bare: bool = False, is_on_sale: bool = False) -> bool:
    """Whether its words or its classes call it a sale's, or it is lower and nothing says what else it is."""
    theirs = BARE_PRICE.search(offer) if len(offer) <= NEAR_CHARS else None
    if not theirs or hundredths(theirs[0]) == hundredths(price):
        return False
    before, after = offer[: theirs.start()].strip(), offer[theirs.end() :].strip()
    # "-£3", "Save £3" and "£3 a month" are not what the thing costs.
    if _PERCENT_OFF.sub("", after) or before.endswith(_MINUS) or _is_other_label(before, ""):
        return False
    words = " ".join(name_words(f"{before} {classes}"))
    if _SAVING.search(words) or name_for_another_value(classes):
        return False
    if hundredths(theirs[0]) > hundredths(price):
        # Then the field's rule has read the saving.
        return is_on_sale and bool(_SALE.search(words)) and not _FORMER.search(words)
    return bool(_SALE.search(words)) or (is_bare and not is_leap(hundredths(price), hundredths(theirs[0])))


def _new_caption(element: Element, names: str) -> str:
    before = text_before(element, is_apart=True)
    return before if before.endswith(COLONS) and _has_other_word(before, names) else ""


def _has_other_word(text: str, names: str) -> bool:
    """Whether it is short, and has a word that is not among the `names`, in the singular or the plural."""
    if len(text) > NEAR_CHARS:
        return False
    known = {word.removesuffix("s") for word in (*tokens(names), *_HARMLESS_WORDS)} | {""}
    return any(word.isalpha() and word.removesuffix("s") not in known for word in tokens(text))


def _is_struck_in_part(element: Element) -> bool:
    """An empty `<s>` is an icon."""
    parent = element.getparent()
    if parent is not None and parent.tag in STRUCK_TAGS:
        return True
    return len(element) > 0 and any((own.text or "").strip() for own in struck_parts(element))
