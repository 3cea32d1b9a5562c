"""Names that a person would have chosen, in any language.

<b>ISBN-13:</b> 978…                   isbn_13, from its caption
<span itemprop="datePublished">        date_published, from its declared property
<span class="Card_oldPrice__a8Xk2">    old_price, from markup that is made of words
<span class="x7f">£12</span>           price, from its type
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator
from itertools import count

from induction.learn.columns.attributes import CONTACT_LINKS, leads_to_website, stated_names
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.icons import icon_meanings
from induction.learn.columns.lexicon import (
    HASH,
    LAYOUT_WORDS,
    STYLE_WORDS,
    concept_of,
    is_fragile,
    is_word,
    main_concept,
    names_a_value,
    words_of,
)
from induction.learn.columns.profile import LINK_FOLDER
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, is_date, kind_of
from induction.learn.rank.features import (
    copies,
    inner_elements,
    is_breadcrumb,
    is_declared,
    own_elements,
    own_names,
)
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.tree.vocabulary import VOLATILE
from induction.page.model import Element
from induction.page.paths import classes_of
from induction.page.struck import struck_on_page
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import COLONS, fold, tokens
from induction.wrapper.profile import has_digit
from induction.wrapper.values.prices import PRICE

_CAMEL_HUMP = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z][a-z])")
_MAX_WORDS = 5
# Keys that could be any thing's, so that the key before them is the name: `author.name` is `author`.
_GENERIC_KEYS = frozenset(
    {"name", "url", "value", "amount", "text", "content", "title", "item", "node", "label"}
)
_VOCABULARY = re.compile(
    r"^(?:og|article|book|product|music|video|twitter|dc|dcterms|citation)[:._]", re.IGNORECASE
)
_SUFFIXES = frozenset({"list", "text", "first", "middle", "last", "number"})
_OTHER_CREDIT = re.compile(
    r"((?:photo|image|illustrat|edit|translat|review|sponsor)\w*) by\W*$", re.IGNORECASE
)
_WORDY_CONCEPTS = frozenset("title availability author category brand description location".split())
_BY_WORDS = frozenset({"by", "von", "par", "por", "door"})
_JOINING_WORDS = frozenset("on at in of to from am um le de a an the and".split())


def slug(text: str) -> str:
    """ "ISBN-13:" is `isbn_13`, "datePublished" is `date_published`, and "出版社：" is `出版社`."""
    text = unicodedata.normalize("NFKC", _CAMEL_HUMP.sub(" ", text)).replace("(s)", "s").lower()
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    return "_".join(spaced.split()[:_MAX_WORDS])


def unique(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    return name if name not in taken else next(f"{name}_{n}" for n in count(2) if f"{name}_{n}" not in taken)


def names_for(column: Column) -> list[str]:
    """The column's possible names, the best first; none if nothing says what it is."""
    names = [name for name in _names(column) if name and not name[0].isdigit() and _suits(name, column)]
    if names and column.is_shown and _type_name(column) == "price" and struck_on_page(column.node.holder):
        names.insert(column.is_marked, "former_price")
    return list(dict.fromkeys(names))


def concept_named(column: Column) -> str:
    """The concept of its best name; empty if that is no well-known one."""
    return main_concept(next(iter(names_for(column)), ""))


def _suits(name: str, column: Column) -> bool:
    """A box with the class "image" holds the picture's caption too, and "date" a bare "Posted on"."""
    if name in ("image", "url"):
        return not column.is_shown or _type_name(column) == "website"
    meant = main_concept(name)
    if meant == "price" and not any(PRICE.search(text) or kind_of(text) for text in column.texts):
        return not all(text[0].isdigit() and text[-1].isalpha() for text in column.texts)  # "23 copies"
    # "In stock" before a price is the last value, and a box named "title" may hold the price.
    if meant in _WORDY_CONCEPTS and all(PRICE.match(text) for text in column.texts):
        return False
    if meant in ("author", "colour") and set(map(kind_of, column.texts)) == {"number"}:
        return column.is_marked
    if name == "title" and not (column.pages.outer or column.is_marked):
        return _is_like_the_headline(column)
    return name != "date" or any(has_digit(text) or is_date(text) for text in column.texts)


def free_name(column: Column, names: list[str], taken: Container[str]) -> str:
    """The first of `names` that is not taken, else one told apart by where the column stands or its type."""
    # A part's second name would be its whole's too.
    for name in names[: 1 if column.cut.part else 2]:
        if name not in taken:
            return name
    for word in _qualifiers(column) if names else ():
        name = f"{word}_{names[0]}" if word not in _SUFFIXES else f"{names[0]}_{word}"
        if word and word not in names[0] and names[0] not in word and name not in taken:
            return name
    return ""


def _names(column: Column) -> Iterator[str]:
    kind = _type_name(column)
    if column.is_link:
        yield "image" if column.node.holder.tag == "img" else _property_name(column) or _link_name(column)
        return
    is_part = column.whole is not None and not (column.many and not column.whole.many)
    if credit := other_credit(column):
        yield f"{credit}_by"
    if column.caption.rstrip(":").lower() in _BY_WORDS and not is_part:
        yield "author"
    if is_breadcrumb(column) and not _is_headline(column):
        yield "breadcrumbs" if column.many else "category"
    if kind == "price":
        yield _price_name(column)
    if column.is_marked and not is_part:
        yield slug(column.caption)
    yield _affix_name(column)
    if not is_part:
        yield _property_name(column)
    for other in copies(column):
        if is_declared(other) and not other.whole and column.distinct > 2:
            yield _property_name(other)
    if is_part and kind not in ("number", ""):
        yield kind
    if column.is_marked or names_a_value(column.caption) or (column.many and column.is_labelled):
        yield slug(column.caption)
    yield from _weaker_names(column, kind)


def _weaker_names(column: Column, kind: str) -> Iterator[str]:
    """A common word in the markup comes before the type, and any other word after it."""
    elements = (*own_elements(column), *inner_elements(column))
    markup = [name for element in elements for name in _markup_names(element)]
    if column.node.is_attribute:
        markup.insert(0, _meaning_of(column.node.place[1:]) * (column.node.place not in ("@title", "@class")))
    yield from (name for name in markup if names_a_value(name, in_markup=True))
    # A clock stands before a time, a date, a duration and "Full-time".
    yield from (
        name for name in icon_meanings(column)[:1] if name not in ("time", "work") and not column.whole
    )
    yield kind if kind != "number" else ""
    if (
        column.is_labelled
        and len(column.caption.split()) <= 3
        and column.caption.lower() not in _JOINING_WORDS
    ):
        yield slug(column.caption)
    yield from markup
    yield _role_name(column)
    for element in own_elements(column, 3):
        yield from (name for name in _markup_names(element) if names_a_value(name, in_markup=True))


def other_credit(column: Column) -> str:
    """What the person did, if not write: "photo" for "Photo by Ann"."""
    if "by" not in words_of(f"{column.caption} {column.cut.after}"):
        return ""
    index, cell = column.sample[0]
    lead = column.pages.units[index].text(cell.nodes[0]).partition(cell.values[0])[0]
    found = _OTHER_CREDIT.search(lead or column.caption)
    return found[1].lower() if found else ""


def _link_name(column: Column) -> str:
    return "website" if leads_to_website(column.node.holder) else "url"


def _price_name(column: Column) -> str:
    """Where the page's own word for it would mislead, or be lost."""
    # Only a style sheet strikes it out, but it is there on some pages alone.
    if column.fill <= MOST and "regular" in words_of(own_names(column)):
        return "regular_price"
    # Shops tell screen readers that the price to pay is the "Regular price", also in a sale.
    index, _ = column.sample[0]
    start = column.spans[index][0][0] if index in column.spans else 0
    is_unseen = start > 0 and column.pages.units[index].leaves[start - 1].is_unseen
    return (
        "price" if is_unseen and column.fill > NEARLY_ALL and not struck_on_page(column.node.holder) else ""
    )


def _is_headline(column: Column) -> bool:
    index, cell = column.sample[0]
    unit, value = column.pages.units[index], cell.values[0]
    return not column.many and (value in unit.headings or unit.title.startswith(fold(value)))


def _is_like_the_headline(column: Column) -> bool:
    """Whether it shares a word with the page's own titles. Any box may have a part with the class "title"."""
    count = 0
    for index, cell in column.sample:
        unit = column.pages.units[index]
        headline = unit.leaves[column.pages.headlines[index]].text
        words = set(tokens(" ".join((unit.title, headline, *unit.headings))))
        count += not words.isdisjoint(tokens(cell.values[0]))
    return count > MOST * len(column.sample)


def _type_name(column: Column) -> str:
    kind, seen = Counter(map(kind_of, column.texts)).most_common(1)[0]
    return kind if seen >= NEARLY_ALL * len(column.texts) else ""


def _role_name(column: Column) -> str:
    """What its tag or its length says."""
    if any(element.tag in HEADING_TAGS for element in (*own_elements(column), *inner_elements(column))):
        return "title" if column.pages.outer else "heading"
    if column.node.place == "@datetime":
        return "datetime"
    return "description" if 2 * min(map(len, column.texts)) > LINE_CHARS // 2 and not column.many else ""


def _affix_name(column: Column) -> str:
    """The words that it is cut from, as in "by Ann" and "245 pages"."""
    cut = column.cut
    if cut.after.strip().lower() in _BY_WORDS:
        return "author"
    if cut.after in CONTACT_LINKS:
        return CONTACT_LINKS[cut.after]
    for words in (cut.lead, cut.before if _type_name(column) == "number" else ""):
        name = slug(words)
        is_telling = words is cut.before or names_a_value(words) or words.rstrip().endswith(COLONS)
        if len(name) > 2 and name not in _JOINING_WORDS and is_telling:
            # A cut leaves the plural's ending off.
            whole = column.whole.texts if column.whole else ()
            return f"{name}s" if any(f"{words.rstrip()}s" in text for text in whole) else name
    return ""


def _property_name(column: Column) -> str:
    """`offers.price` is `price`, `author.name` is `author`, and `og:image` is `image`."""
    keys = [key for key in column.cut.json.split(".") if "*" not in key]
    if keys and is_declared(column):
        keys = keys[1:]
    for element in [] if keys else own_elements(column, 3)[::-1]:
        stated = element.get("itemprop") or (
            element.tag == "meta" and (element.get("property") or element.get("name"))
        )
        if stated and (element in own_elements(column) or "itemscope" in element.attrib):
            keys += _VOCABULARY.sub("", stated).split(":")
        elif element is column.node.holder and not keys:
            return ""
    while len(keys) > 1 and keys[-1] in _GENERIC_KEYS:
        keys.pop()
    name = slug(keys[-1]) if keys else ""
    return {"item_list_element": "breadcrumbs"}.get(name, name)


def _markup_names(element: Element) -> list[str]:
    stated = [*(name for _, name in stated_names(element)), element.get("rel", "")]
    # A class that its neighbour has too is that of their row.
    beside = [own for own in (element.getprevious(), element.getnext()) if own is not None]
    classes = sorted(classes_of(element), key=lambda name: any(name in classes_of(own) for own in beside))
    names = [_meaning_of(name) for name in (*stated, *classes, element.get("id", "")) if name]
    if element.tag == "a" and (folder := LINK_FOLDER.match(element.get("href", ""))):
        names.append(concept_of(folder[1] or folder[2]))
    return [name for name in names if name and name not in ("nofollow", "noopener", "noreferrer", "bookmark")]


def _meaning_of(name: str) -> str:
    """`productCard__old-price--big` is `old_price`; a name that says nothing of the value gives ""."""
    name = HASH.sub("", name).partition("--")[0]
    if name in ("by", "byline"):
        return "author"
    if is_fragile(name) or VOLATILE.search(name):
        return ""
    # Of block__element the element, unless it could be any block's: `byline__name`.
    element = name.rpartition("__")[2]
    pieces = words_of(name if element in _GENERIC_KEYS or element in LAYOUT_WORDS else element)
    words = [word for word in pieces if len(word) > 2 and word not in LAYOUT_WORDS]
    if not all(map(is_word, words)):
        words = [word for word in words if concept_of(word)]
    return "" if STYLE_WORDS.issuperset(words) else "_".join(words[-3:])


def _qualifiers(column: Column) -> Iterator[str]:
    """Words that tell a column from its namesake: its section, its type, the markup around it."""
    if column.many:
        yield "list"
    if column.cut.json:
        yield from map(slug, reversed(column.cut.json.split(".")[:-1]))
    if column.whole and _type_name(column) and not column.cut.part:
        yield _type_name(column)
    if column.cut.part:
        yield {1: "first", -1: "last"}.get(column.cut.part, "middle")
    elif column.whole and bool(column.cut.after) != bool(column.cut.before):
        yield "last" if column.cut.after else "first"
    captions, (index, _) = captions_of(column.pages), column.sample[0]
    section = captions.section(index, column.spans[index][0][0]) if index in column.spans else None
    while section:
        is_brief = section.text.count(" ") < 2 and not has_digit(section.text)
        if section.is_heading and section.end - section.leaf < SHORT_CHARS and is_brief:
            yield slug(section.text)
        section = captions.section(index, section.leaf)
    for element in own_elements(column, 4):
        yield from _markup_names(element)
    yield _type_name(column) or "text"
