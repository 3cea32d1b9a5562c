"""Whether the words around a column are an old field's reworded, or say that it is something else.

    before: Maker: Ann       after: Brand: Bo             a synonym
    before: £900 pcm         after: £950 per month        the same unit
    before: By Ann           after: Photo by Bo           another role

The proof of a column rests on these where no page that was seen before gives its known value.
"""

import re
from collections.abc import Iterable, Sequence

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts
from induction.learn.columns.profile import (
    caption_of,
    caption_words,
    inner_caption,
)
from induction.learn.columns.types import kind_of
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import copies
from induction.learn.rank.wanted import Wanted
from induction.learn.schema.clues import clues_of
from induction.learn.schema.meanings import Terms, answer, kinds_of_date, terms_of, vocabulary
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.model import Element
from induction.page.tokens import COLONS, CONJUNCTIONS, tokens
from induction.wrapper.baseline import SEPARATOR, Setting
from induction.wrapper.profile import has_digit
from induction.wrapper.surroundings import (
    CREDIT,
    NEAR_CHARS,
    OTHER_ROLE,
    is_other_unit,
    name_for_another_value,
    text_after,
    text_before,
    words_for_another_value,
)
from induction.wrapper.values.periods import periods_in

# So few may all be gone with their fields.
_FEW_CAPTIONS = 2
_PREFIX_CHARS = 3
_QUALIFIERS = frozenset(
    "average avg median typical estimated est expected lowest highest minimum maximum min max last previous "
    "next original former sold child children student senior member trade wholesale daily weekly monthly "
    "hourly net gross extra additional local market interview".split()
)
_INITIALS = re.compile(r"\b[A-Z]{2}\b")


def is_called_another(wanted: Wanted, column: Column, new: Setting) -> bool:
    """Whether it has words beside it for which `apply` refuses a value, and that are no rewording."""
    witnesses, count = wanted.trace.witnesses, 0
    if witnesses is None or not column.is_shown:
        return False
    # In a new layout, or in new words, others stand beside a value by chance.
    is_as_before = not (are_renamed(wanted.trace.setting, new) or has_new_wording(wanted, column))
    for index, cell in column.sample:
        element, text = cell.nodes[0].holder, column.pages.units[index].text(cell.nodes[0])
        lead, value, rest = text.partition(cell.values[0])
        words = witnesses.bare and words_for_another_value(
            wanted.field, element, value + rest, witnesses.unit
        )
        is_credit = witnesses.bare and CREDIT.search(lead)
        if words or is_credit or (witnesses.named and _has_another_class(column, index)):
            count += 1
        elif is_as_before:
            after = rest.strip() or text_after(element)
            count += _is_other_unit(witnesses.unit, after) or _is_narrowed(witnesses.lead, element)
    return count > MOST * len(column.sample)


def _has_another_class(column: Column, index: int) -> bool:
    """The column may be cut from a box around the element that has it."""
    value, spans = column.cells[index].values[0], column.spans.get(index, [(0, 0)])
    leaves = column.pages.units[index].leaves[slice(*spans[0])]
    holders = [column.cells[index].nodes[0].holder, *(own.node.holder for own in leaves if value in own.text)]
    return any(name_for_another_value(holder.get("class", "")) for holder in holders)


def is_its_unit(wanted: Wanted, words: str) -> bool:
    unit = wanted.trace.witnesses.unit if wanted.trace.witnesses else ""
    return bool(unit) and len(words) <= NEAR_CHARS and not is_other_unit(words, unit)


def _is_other_unit(unit: str, after: str) -> bool:
    if not (unit and is_other_unit(after, unit)):
        return False
    return has_digit(unit) or not are_synonyms([terms_of(unit)], [terms_of(after)], loosely=False)


def _is_narrowed(lead: str, element: Element) -> bool:
    """Whether the words before it have gained one with a meaning of its own, as in "Seller rated"."""
    found = answer(terms_of(lead), terms_of(text_before(element)))
    return found.covered == 1 and found.contrary > 0


def has_another_role(wanted: Wanted, column: Column, new: Setting) -> bool:
    """Whether the words before it say what is by someone, and that is no longer the page: "Photo by"."""
    if new.caption == wanted.trace.setting.caption or not (column.cut.after or column.is_labelled):
        return False
    return bool(OTHER_ROLE.search(new.caption)) and not OTHER_ROLE.search(wanted.trace.setting.caption)


def with_candidates(column: Column) -> list[Column]:
    """The column, and the candidates that have its values on the same leaves.

    They may have a caption that it lacks: a rule's column has none, nor a box that holds a hidden one.
    A column that has more pages than such a candidate may have slid into another row on those.
    """
    others = (other for other in copies(column) if column.reader or column.keys.items() <= other.keys.items())
    return [column, *(other for other in others if other.overlaps(column))]


def captions_before(column: Column) -> list[str]:
    captions = [inner_caption(column)]
    for own in with_candidates(column) if column.is_shown else ():
        # The caption of a line is not that of each of its parts.
        if any(map(str.isalpha, own.cut.after)):
            captions.append(_cut_caption(own))
        elif own.is_labelled or own.is_marked:
            captions.append(own.caption)
    return [caption for caption in captions if terms_of(caption)]


def _cut_caption(column: Column) -> str:
    """A cut needs only a caption's last word, which is not all of "Publié le" or of "Shipping weight"."""
    if any(term.is_telling for term in terms_of(column.cut.after)):
        return _word_before_cut(column) + column.cut.after
    index, _ = column.sample[0]
    return " ".join(caption_of(column, index).split()[-2:])


def _word_before_cut(column: Column) -> str:
    """With its space, if every page has the same one in the same piece of text."""
    pattern, words = re.compile(rf"([^\W\d]+ ){re.escape(column.cut.after.strip())}"), set()
    for _, cell in column.sample:
        found = filter(None, map(pattern.search, cell.nodes[0].holder.itertext()))
        words.add(next((own[1] for own in found), ""))
    return words.pop() if len(words) == 1 else ""


def is_its_caption(wanted: Wanted, captions: Sequence[str], new: Setting, is_redesign: bool) -> bool:
    old, spelt = wanted.trace.setting, set(map(caption_words, captions))
    if spelt & {old.caption, caption_words(old.label)} - {""}:
        return True
    if is_anothers_caption(wanted, captions, new):
        return False
    captions = [own for own in captions if is_redesign or not _has_new_initials(own, old)]
    captions = [own for own in captions if not _has_new_qualifier(own, wanted)]
    names, texts = names_of(wanted), [terms_of(own) for own in captions if not _names_two_things(own)]
    # "Ticket price" is the price, but another word for it and a word more make another charge: "Booking fee".
    if kind_of(wanted.samples[0]) == "price":
        is_redesign = is_redesign and any(term in text for name in names for term in name for text in texts)
    return are_synonyms(names, texts, loosely=is_redesign)


def is_anothers_caption(wanted: Wanted, captions: Sequence[str], new: Setting) -> bool:
    """Whether the old pages had it too, for something else. A table's heading is one of the `captions`."""
    return not wanted.other_captions.isdisjoint((new.caption, *map(caption_words, captions)))


def _has_new_initials(caption: str, old: Setting) -> bool:
    """Two letters are mostly an article, but not the capitals in "HQ location" or "US size"."""
    initials = (word for word in _INITIALS.findall(caption) if word.lower() not in old.caption.split())
    return not caption.isupper() and any(not have_meaning([terms_of(word)]) for word in initials)


def _has_new_qualifier(caption: str, wanted: Wanted) -> bool:
    """ "Average salary" and "Child price" are no rewordings, however many captions have changed."""
    old = wanted.trace.setting
    known = tokens(f"{old.caption} {old.label} {wanted.field.name.replace('_', ' ')}")
    return not _QUALIFIERS.intersection(tokens(caption)).issubset(known)


def _names_two_things(caption: str) -> bool:
    """ "Cast & crew" does not say which of them a column is."""
    return any(word in CONJUNCTIONS for word in caption.lower().split()[1:-1])


def are_all_reworded(wanted: Wanted, column: Column, captions: Sequence[str]) -> bool:
    """Where a site has changed its language, an unknown caption says nothing for a column or against it."""
    return _are_gone(wanted.captions, column.pages) and not have_meaning(map(terms_of, captions))


def has_new_wording(wanted: Wanted, column: Column) -> bool:
    """Whether most of the template's captions are gone, and not just the field's."""
    return len(wanted.other_captions) > _FEW_CAPTIONS and _are_gone(wanted.other_captions, column.pages)


def has_lost_its_wording(wanted: Wanted, column: Column) -> bool:
    """Whether hardly any of the template's other captions stand, so that a new theme explains a change."""
    return not wanted.other_captions or _are_gone(wanted.other_captions, column.pages)


def _are_gone(captions: frozenset[str], pages: PageSet) -> bool:
    return len(captions & (pages.outer or pages).remembered(template_phrases)) < SOME * len(captions)


def template_phrases(pages: PageSet) -> set[str]:
    return {caption_words(text) for text in pages.census if pages.is_template_text(text)}


def opens_with_another_caption(wanted: Wanted, column: Column, new: Setting) -> bool:
    """A caption inside the value's own text outweighs the one before it, and a headline's place."""
    after = column.cut.after.strip()
    lead = inner_caption(column) or (after if after.endswith(COLONS) else "") or _opening_heading(column)
    if not terms_of(lead):
        return False
    is_reworded = has_new_wording(wanted, column) and not wanted.differs_from(column)
    return not is_its_caption(wanted, [lead], new, is_reworded or are_renamed(wanted.trace.setting, new))


def _opening_heading(column: Column) -> str:
    """Under a caption whose value is gone, the next row may be taken whole, heading and all."""
    index, _ = column.sample[0]
    start, end = column.spans[index][0] if index in column.spans and column.cut.is_whole else (0, 0)
    caption = captions_of(column.pages).of(index).get(start) if end - start == 2 else None
    return caption.text if caption and caption.is_heading else ""


def is_another_charge(wanted: Wanted, column: Column) -> bool:
    """Whether it is an amount that is cut from a new word which says what for, as in "£12 deposit"."""
    tail = column.cut.before.strip()
    if not tail or kind_of(column.texts[0]) != "price":
        return False
    if any(rule.before.strip() == tail for rule in wanted.field.rules):
        return False
    terms = terms_of(tail) if tail[0].isalpha() else ()
    is_named = have_meaning([terms]) and not are_synonyms(names_of(wanted), [terms], loosely=True)
    return is_named or _has_gained_a_period(wanted, column)


def _has_gained_a_period(wanted: Wanted, column: Column) -> bool:
    """Whether "£900" is cut from "£900 a month", where the old amounts had no period in or behind them."""
    old, witnesses = wanted.trace.setting, wanted.trace.witnesses
    index, cell = column.sample[0]
    rest = column.pages.units[index].text(cell.nodes[0]).partition(cell.values[0])[2][:NEAR_CHARS]
    was_cut = any(rule.before or rule.split for rule in wanted.field.rules)
    if was_cut or old.suffix in tokens(rest) or (witnesses and witnesses.unit):
        return False
    return bool(periods_in(f"1{rest}")) and not periods_in(f"{wanted.samples[0]} {old.suffix}")


def is_another_date(wanted: Wanted, column: Column) -> bool:
    """Whether its markup names a kind of date that the field was not, as `updated` or `today` does."""
    if not wanted.trace.look.dates:
        return False
    before = kinds_of_date(names_of(wanted)) or {"published", "start"}
    after = kinds_of_date(terms for own in with_candidates(column) for terms in clues_of(own).markup)
    return bool(after) and before.isdisjoint(after)


def names_of(wanted: Wanted) -> list[Terms]:
    """All that the field was called."""
    setting = wanted.trace.setting
    texts = [wanted.field.name, setting.label, *(setting.markup or "").split(SEPARATOR)]
    if setting.caption in wanted.captions:
        texts.append(setting.caption)
    for rule in wanted.trace.witnesses.declared if wanted.trace.witnesses else ():
        texts.append(rule.json.removesuffix(".name").rpartition(".")[2])
    return list(filter(None, map(terms_of, texts)))


def are_synonyms(names: Sequence[Terms], texts: Sequence[Terms], *, loosely: bool) -> bool:
    """A word more may make another thing, as in "package weight". In a redesign it is likelier rewording."""
    for name in names:
        for text in texts:
            if says_name(name, text, loosely=loosely):
                return True
            # "Published", or "Publié le", is what a page usually means by a date.
            telling = tuple(term for term in text if term.is_telling)
            if len(telling) == 1 == len(name) and answer(telling, name).covered >= NEARLY_ALL and loosely:
                return True
    return False


def says_name(name: Terms, text: Terms, *, loosely: bool = True) -> bool:
    """Whether the text has all of the name and no other word or, `loosely`, none that goes against it."""
    found = answer(name, text)
    if _is_narrower(name, text):
        return False
    if loosely:
        return found.covered >= NEARLY_ALL and not found.contrary
    return found.covered >= NEARLY_ALL and not found.extra and not _is_compound_of(name, text)


def _is_narrower(name: Terms, text: Terms) -> bool:
    """Whether it has a word more, for a special kind of the thing: "Lot area" is not the "Area"."""
    meant = {meaning for term in name for meaning in term.meanings}
    added = (term for term in text if meant.isdisjoint(term.meanings)) if len(text) > len(name) else ()
    entries = (vocabulary()[meaning] for term in added for meaning in term.meanings)
    return any(entry.kind_of in meant and not entry.usual for entry in entries)


def _is_compound_of(name: Terms, text: Terms) -> bool:
    """ "Paketgewicht" has a word more than "Gewicht", as "Package weight" has."""
    ours, theirs = ([word for term in terms for word in term.words] for terms in (name, text))
    return any(word.endswith(own) and len(word) > len(own) + _PREFIX_CHARS for word in theirs for own in ours)


def have_meaning(texts: Iterable[Terms]) -> bool:
    return any(term.meanings for terms in texts for term in terms)


def are_renamed(old: Setting, new: Setting) -> bool:
    """Whether the markup around the value has mostly lost its names, as it does in a redesign."""
    before, after = (concepts(f"{own.names} {own.region}") for own in (old, new))
    return len(before & after) < max(1, MOST * len(before)) and (old.names, old.region) != (
        new.names,
        new.region,
    )
