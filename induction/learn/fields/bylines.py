"""Telling which of an article's fields are its author and its date."""

import re
from collections.abc import Sequence
from statistics import fmean

from induction.learn.fields.found import Found
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit

_DATE = re.compile(
    r"(?<!\d)(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d"
    r"|(?<![\d.])\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d(?![\d.])"
    r"|\b\d\d?(?:\.|st|nd|rd|th)?[ -](?:de |of )?[^\W\d]{3,}\.?,?[ -](?:de )?(?:19|20)\d\d\b"
    r"|\b[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d\b"
)
_AUTHOR = re.compile(
    r"(?:^|_)(?:authors?|autore?s?|auteur|byline|by|von|par|por|writer|reporter|creator|автор|作者|著者|记者|撰文)(?:_|$)"
)
_NOT_A_NAME = re.compile(
    r"bio|desc|image|avatar|url|link|twitter|job|title|role|review|photo|comment|post_count"
)
_LATER = re.compile(r"modif|updat|edit|revis|review|comment|更新")
# A date line may add a weekday, a time and a zone; a name, a co-author or two.
_MAX_DATE_SIZE = 60
_MAX_NAME_SIZE = 45
_USUAL_SHARE = 0.8


def is_date(text: str) -> bool:
    return text_size(text) <= _MAX_DATE_SIZE and _DATE.search(text) is not None


def find_date(fields: Sequence[Found]) -> Found | None:
    """The date of publication: as the page shows it, unless its markup has it far more often."""

    def merit(found: Found) -> float:
        extra = fmean(max(0, text_size(text) - 30) for text in found.values) / 30
        return 4 * found.fill + found.is_shown + found.nearness - extra - 2 * bool(_LATER.search(found.hints))

    dated = [f for f in fields if not f.field.many and fmean(map(is_date, f.values)) >= _USUAL_SHARE]
    return max(
        (found for found in dated if found.fill >= 0.5 and len(set(found.values)) > 1),
        key=merit,
        default=None,
    )


def find_author(fields: Sequence[Found]) -> Found | None:
    def merit(found: Found) -> float:
        return (
            3 * found.fill
            + found.is_shown
            + found.nearness
            + (len(set(found.values)) > 1)
            + bool(_AUTHOR.search(found.field.name))
        )

    named = (
        found for found in fields if names_author(found.hints) and not _NOT_A_NAME.search(found.field.name)
    )
    return max((f for f in named if fmean(map(_is_name, f.values)) >= _USUAL_SHARE), key=merit, default=None)


def names_author(hints: str) -> bool:
    return _AUTHOR.search(hints) is not None


def _is_name(text: str) -> bool:
    return (
        text_size(text) <= _MAX_NAME_SIZE
        and not text.startswith("http")
        and not (has_digit(text) and " " in text)
        and any(map(str.isalpha, text))
    )
