"""The web's common words for values, and the words in markup that say nothing of one.

`concepts("Hersteller")` and `concepts("productBrand")` both hold `brand`. No word here is one site's.
"""

import re
from functools import lru_cache

from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.tokens import tokens

# The first word of each line is the concept.
_SYNONYMS = """
author by byline written writer creator contributor autor autore auteur von par por door автор 作者 著者
date published posted pubdate publication released release created issued recorded datum fecha дата 日期
title headline heading name titel titre titulo nom nombre название
price cost amount msrp preis prix precio prezzo preço prijs cena цена 价格 価格
currency
tag keyword topic tagged skill
category section genre rubric type breadcrumb kategorie catégorie categoría категория cuisine
publisher imprint verlag editeur editorial 出版社
rating score star rated bewertung
review vote
description summary synopsis abstract overview blurb excerpt snippet beschreibung описание
company employer organization organisation organizer hiring seller store firma
brand manufacturer make maker vendor marke hersteller marque marca бренд производитель
phone tel telephone call telefon téléphone телефон
email
address street addr adr adresse dirección адрес
location locality city place town region venue country state county ort
postcode postal zip
website homepage url web
format binding edition
isbn ean gtin upc asin barcode
sku mpn model code артикул
image photo picture cover thumbnail img
duration runtime length minutes
availability available stock inventory
salary pay compensation wage gehalt
director directed
cast actor starring speaker artist narrator performer
ingredient zutaten
instruction step direction method zubereitung
serving serve yield portion
year
start begin
end deadline expire expiry closing
size dimension height width depth area
weight
colour color
material
language
condition
bedroom bed
bathroom bath
room
mileage engine fuel transmission
experience seniority
variant
"""
_CONCEPTS = {word: line.split()[0] for line in _SYNONYMS.strip().splitlines() for word in line.split()}
CORE_CONCEPTS = frozenset(
    "author date title price tag category publisher rating company brand phone address location isbn sku "
    "duration availability salary director cast ingredient instruction".split()
)
"""What people most often want of a page."""
# These also describe looks and layout, so in a class they prove nothing.
_DOUBTFUL = frozenset(
    "section type start end size height width depth area weight color state region place cover img code "
    "heading direction web call make length format room step model by von par por door pay".split()
)
STYLE_WORDS = frozenset(
    "anchor aria clamp color colour dot ellipsis fixed fluid highlight highlighted margin more nostyle only "
    "padding popover responsive rich spacer spacing sticky strike subdued template tooltip unstyled vert "
    "zero".split()
)
"""In a class by themselves, these name a look; beside other words, as in `product-color`, perhaps a value."""
LAYOUT_WORDS = frozenset(
    "absolute active align and auto badge base big black block blue body bold border bottom box btn button "
    "capitalize card cell center class clear clearfix col column component container content copy ctl dark "
    "data default desktop detail details div element entry field fill first flex float font for full gray "
    "green grey grid group header hidden hide holder icon info inline inner italic item items label large "
    "last layout lbl left light line link list lowercase main media medium meta mid middle mobile module "
    "muted none normal nowrap odd outer pad page panel pill pre primary pull quiet red regular relative "
    "right root rounded row secondary section shadow show single small span strong style sub table text the "
    "this top truncate txt typography underline uppercase val value view white widget with "
    "wrap wrapper".split()
)
# Whole classes of Tailwind, Bootstrap and their like: `hover:underline`, `mt-2`, `font-semibold`.
_UTILITY = re.compile(
    r"[:\[/!]|^-?(?:[mp][trblxyse]?|[whdz]|f[wst]|lh|bg|gap|space|m(?:in|ax)-[wh]|font|leading|tracking|flex"
    r"|whitespace|overflow|justify|items|self|align|rounded|shadow|opacity|cursor|line-clamp|break|shrink"
    r"|tabular|col|grid|border|order|float|pull|is|has|u|transition|duration)-|(?:^|-)(?:color|size|spacing)-"
    r"|^text-(?:\w+-\d+|\d?x[sl]|sm|base|lg|success|danger|warning|info|ellipsis|end|start|center|left|right"
    r"|muted|white|black|primary|secondary|\w*case)$"
    r"|^(?:flex|grid|block|inline(?:-\w+)?|relative|absolute|hidden|truncate|underline|\w*case|italic|bold|row"
    r"|col|left|right|center|rounded|border|shadow|group|small|grow|[mp][trblxy]?\d+)$"
)
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|astro)-|\d[a-zA-Z]+\d|^_|[a-z]\d[a-z]{2}|[a-z][A-Z]{2}[a-z]?$"
    r"|^(?=[a-zA-Z]{5,7}$)(?=.*[a-z])(?:.*[A-Z]{2}|[a-z]{1,2}[A-Z]|.+[A-Z][a-z]?$)"
)
# What CSS modules append to a name: `Card_cost__a8Xk2`.
HASH = re.compile(r"(?<=[A-Za-z])(?:__?|--)(?=[a-zA-Z_-]*\d|[\w-]*[A-Z][\w-]*[A-Z])[\w-]{4,8}$")
_UNSAYABLE = re.compile(
    r"[^aeiouy]{5}|^[^aeiouy]{4}|^[^aeiouy]+$|q(?!u)|[jvwx][^aeiouyhnrtpcls]|^y[^aeiou]|ttl"
)


@lru_cache(maxsize=REMEMBERED_NAMES)
def words_of(names: str) -> tuple[str, ...]:
    """The words of a caption, a key or a class, in lower case."""
    return tuple(name_words(names) if names.isascii() else tokens(names))


@lru_cache(maxsize=REMEMBERED_NAMES)
def concepts(names: str) -> frozenset[str]:
    """Each word as its concept, if it has one. Words of layout are left out."""
    words = (word for word in words_of(names) if word not in LAYOUT_WORDS)
    return frozenset(concept_of(word) or word.removesuffix("s") for word in words)


def main_concept(name: str) -> str:
    """The concept of a name's last word that has one: `price` for `club_price`."""
    return next(filter(None, map(concept_of, reversed(words_of(name)))), "")


def concept_of(word: str) -> str:
    if word.endswith("ies"):
        word = f"{word[:-3]}y"
    return _CONCEPTS.get(word) or _CONCEPTS.get(word.removesuffix("s"), "")


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_a_value(names: str, *, in_markup: bool = False) -> bool:
    """Whether one of the words is a common name for a value."""
    return any(concept_of(word) and not (in_markup and word in _DOUBTFUL) for word in words_of(names))


def share_in(ours: frozenset[str], theirs: frozenset[str]) -> float:
    """The share of our concepts that they have, in full or abbreviated."""
    shared = 0
    for own in ours:
        starts = (min(len(own), len(other)) > 3 and own[:5] == other[:5] for other in theirs)
        shared += own in theirs or any(starts)
    return shared / max(1, len(ours))


@lru_cache(maxsize=REMEMBERED_NAMES)
def is_fragile(name: str) -> bool:
    """Whether a class or id is generated or says only how a thing looks, so that any build may change it."""
    if _UTILITY.search(name) or _GENERATED.search(name) or HASH.search(name):
        return True
    return not any(len(word) > 1 and is_word(word) for word in name_words(name))


def is_word(letters: str) -> bool:
    """Whether a person could say it, unlike `kTqmz`."""
    return bool(concept_of(letters)) or not _UNSAYABLE.search(letters)
