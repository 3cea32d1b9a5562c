"""The names by which elements of one kind are told from others, each with the XPath test for it."""

import re
from functools import lru_cache
from typing import NamedTuple

from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.paths import class_test, literal

# Style frameworks give an element dozens of classes; the first few are the ones that say what it is.
_MAX_CLASSES = 5
# These tell one record from the next, not one part of a record from another.
_STATE = re.compile(
    r"\d{3}|^(?:is|has|no)-|(?:^|[-_])(?:odd|even|alt|first|last|active|selected|current|new|old|unread"
    r"|online|offline|clearfix)$",
    re.IGNORECASE,
)
_SERIAL_ID = re.compile(r"(\D+)\d.*")
_ROLE_ATTRIBUTES = ("itemprop", "data-role", "data-testid")
# Pages from before style sheets have nothing else to tell their cells apart.
_LOOKS = {"td": ("colspan", "valign", "width"), "table": ("cellpadding",), "font": ("size",)}
_DIGITS = "0123456789"


class Name(NamedTuple):
    word: str
    """The class, id or property; empty for a test of looks alone."""
    test: str
    """An XPath predicate."""


def names_of(element: Element) -> tuple[Name, ...]:
    """The most telling first."""
    if not (attributes := element.keys()):
        return ()
    get = element.get
    names = tuple(_attribute_name(key, get(key, "")) for key in _ROLE_ATTRIBUTES if key in attributes)
    names += _class_names(get("class", ""))
    if identifier := get("id"):
        names += _id_names(identifier)
    looks = () if names else _LOOKS.get(str(element.tag), ())
    return names or tuple(Name("", f"@{key}={literal(get(key, ''))}") for key in looks if key in attributes)


@lru_cache(maxsize=4096)
def words_of(names: tuple[Name, ...]) -> str:
    """The words in the names, in lower case with spaces between, to be searched for hints."""
    return " ".join(word for name in names for word in name_words(name.word))


def _attribute_name(key: str, value: str) -> Name:
    return Name(value, f"@{key}={literal(value)}")


@lru_cache(maxsize=4096)
def _class_names(attribute: str) -> tuple[Name, ...]:
    classes = [name for name in dict.fromkeys(attribute.split()) if not _STATE.search(name)][:_MAX_CLASSES]
    names = [Name(name, class_test(name)) for name in classes]
    # Striped tables alternate `row1` and `row2`.
    if classes and (stem := classes[0].rstrip(_DIGITS)) and stem != classes[0]:
        names.insert(0, Name(stem, f"contains(@class, {literal(stem)})"))
    return tuple(names)


def _id_names(identifier: str) -> tuple[Name, ...]:
    if serial := _SERIAL_ID.fullmatch(identifier):
        stem = serial[1]
        # Without the digit, the stem `p` of `p1234` would also fit `page` and `profile1234`.
        digit = f'contains("{_DIGITS}", substring(@id, {len(stem) + 1}, 1))'
        return (Name(stem, f"starts-with(@id, {literal(stem)}) and {digit}"),)
    return () if identifier[0] in _DIGITS else (_attribute_name("id", identifier),)
