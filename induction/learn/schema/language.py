"""The field that gives a page's language. Many templates say `lang="en"` whatever is written in them."""

from induction.learn.columns.units import PageSet
from induction.learn.shares import MOST, NEARLY_ALL
from induction.wrapper.fields import Field, Rule, read_field
from induction.wrapper.formats import Format
from induction.wrapper.profile import Profile

_TAG = Rule("/html/@lang")
_PROSE, _ALL_TEXT = Rule("//body//p", join=True), Rule("//body", join=True)


def language_field(name: str, pages: PageSet) -> Field | None:
    """It reads the page's tag if the sample's texts bear that out, and else judges each page's text."""
    readers = {}
    for rule in (_TAG, _PROSE, _ALL_TEXT):
        readers[rule] = Field(name, (rule,), format=Format("language"), profile=Profile(len(pages), 1.0))
    tagged, in_prose, in_all = (_languages(reader, pages) for reader in readers.values())
    judged = in_all | in_prose
    compared = tagged.keys() & judged.keys()
    is_borne_out = sum(tagged[unit] == judged[unit] for unit in compared) >= MOST * len(compared)
    for rule, found in ((_TAG, tagged if is_borne_out else {}), (_PROSE, in_prose), (_ALL_TEXT, in_all)):
        if len(found) > NEARLY_ALL * len(pages):
            return readers[rule]
    return None


def _languages(reader: Field, pages: PageSet) -> dict[int, object]:
    found = {index: read_field(reader, unit.scope, unit.origin, []) for index, unit in enumerate(pages.units)}
    return {index: language for index, language in found.items() if language}
