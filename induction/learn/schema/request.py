"""A field that is asked for by its name alone, and what that name means."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from induction.learn.columns.types import kind_of
from induction.learn.schema.looks import LOOKS
from induction.learn.schema.meanings import (
    Answer,
    Meaning,
    Terms,
    answer,
    is_name_for,
    is_plural,
    meaning_of,
    name_terms,
    plain_name,
)
from induction.wrapper.teaching import Spec

_LOOK_OF_TYPE = {
    "price": "price",
    "date": "date",
    "day": "date",
    "integer": "count",
    "number": "count",
    "url": "link",
    "currency": "currency",
    "availability": "availability",
}


@dataclass(frozen=True, eq=False)
class Request:
    name: str
    spec: Spec

    @cached_property
    def names(self) -> list[Terms]:
        """The plainest form of its own name comes first."""
        names = dict.fromkeys(map(name_terms, (plain_name(self.name), self.name, *self.spec.aliases)))
        return list(names)

    @cached_property
    def meaning(self) -> Meaning:
        """The name's, else an alias's. A type outranks the look that the meaning would have."""
        meanings = [meaning_of(name) for name in (plain_name(self.name), self.name, *self.spec.aliases)]
        meaning = next((own for own in meanings if own.words or own.look), Meaning())
        # `members` are a count or a list, and not whom the page is about.
        if meaning.place == "subject" and meaning.unlike and is_plural(self.name, meaning):
            meaning = replace(meaning, place="", look="", unlike=False)
        kinds = set(map(kind_of, self.spec.samples))
        if not (meaning.look or meaning.unit) and len(kinds) == 1 and kinds < LOOKS.keys():
            meaning = replace(meaning, look=kinds.pop())
        if any(own.place == "headline" for own in meanings):
            meaning = replace(meaning, place="headline")
        is_implied = self.spec.type in ("url", "number", "integer") and (meaning.look or meaning.unit)
        if self.spec.type in _LOOK_OF_TYPE and not is_implied:
            return replace(meaning, look=_LOOK_OF_TYPE[self.spec.type], unit="")
        return meaning

    def means(self, meaning: str) -> bool:
        return is_name_for(self.name, meaning)

    def says(self, word: str) -> bool:
        return any(word in term.words for name in self.names for term in name)

    def best_answer(self, texts: Sequence[Terms]) -> Answer:
        answers = (answer(name, text) for name in self.names for text in texts)
        return max(answers, key=lambda own: (own.merit, -own.contrary), default=Answer())
