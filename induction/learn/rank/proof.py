"""The evidence that a column means what an old field did. A like shape in a like place is none.

    before: <th>Maker</th><td>Ann</td>       after: <dt>Brand</dt><dd>Bo</dd>       a synonym, so proven
                                             after: <th>Seller</th><td>Bo</td>      another caption

The model of matches says which column is likeliest. This says whether it may be taken with no person.
"""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise
from math import log
from statistics import median

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.nodes import Node
from induction.learn.columns.profile import (
    SHOWN_CHARS,
    has_new_name,
    inner_caption,
    inner_names,
    median_amount,
    setting_of,
    value_words,
)
from induction.learn.columns.types import date_span, kind_of
from induction.learn.rank.features import is_among_other_things, is_in_card, is_in_linked_box
from induction.learn.rank.wanted import Wanted
from induction.learn.rank.wording import (
    are_all_reworded,
    are_renamed,
    are_synonyms,
    captions_before,
    has_another_role,
    has_lost_its_wording,
    has_new_wording,
    have_meaning,
    is_another_charge,
    is_another_date,
    is_anothers_caption,
    is_called_another,
    is_its_caption,
    is_its_unit,
    names_of,
    opens_with_another_caption,
    says_name,
    with_candidates,
)
from induction.learn.schema.clues import clues_of, markup_of
from induction.learn.schema.meanings import answer, terms_of, words_in
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.linked_data import SCRIPTS
from induction.page.struck import struck_on_page
from induction.page.tokens import COLONS
from induction.wrapper.baseline import SEPARATOR, Setting
from induction.wrapper.fields import Field
from induction.wrapper.profile import has_digit, is_figure
from induction.wrapper.surroundings import is_superseded
from induction.wrapper.values.prices import BARE_PRICE, hundredths, is_leap
from induction.wrapper.values.sameness import contradicts, keys_of
from induction.wrapper.witnesses import declared_texts

_COUNTS_POSITION = re.compile(r"\[(?:\d+|last\(\)[^\]>]*)\]")
_LAST_POSITION = re.compile(r"(.+)\[(\d+)\]")
_SLUG = re.compile(r"\S*[^\W\d][_-][^\W\d]\S*")
_TESTS_NAME = re.compile(r"\[(?:@|has-class|contains\(@|starts-with\(@)")
# One page alone agrees, or differs, by chance.
_FEW_KNOWN = 2
# A value as long as a name is not on a page by chance.
_TELLING_CHARS = 8
_NEAR_LEAVES = 4


class Proof(IntEnum):
    AGAINST = -1
    """It has another caption, is struck out, or has another name and other values."""
    NONE = 0
    UNCHANGED = 1
    """It has the old values' words, or nothing about it has changed but the markup's names."""
    STATED = 2
    """The page gives it the old caption, name or declared property."""
    KNOWN = 3
    """Pages that were seen before give their known values."""


def proof_of(wanted: Wanted, column: Column, setting: Setting | None = None) -> Proof:
    """`setting` is the column's, if it is at hand."""
    proof = _evidence(wanted, column, setting or setting_of(column))
    return Proof.NONE if proof > Proof.NONE and _is_in_doubt(wanted, column, proof) else proof


def _is_in_doubt(wanted: Wanted, column: Column, proof: Proof) -> bool:
    """Whether it may have the field's names or values and yet be something else."""
    if _is_slug(wanted, column) or _is_only_seen_on_sale(wanted, column) or _is_a_teasers(wanted, column):
        return True
    if _is_any_option(column) or _is_more_than_its_date(wanted, column):
        return True
    if proof == Proof.KNOWN and _gives_all_known_values(wanted, column):
        return False
    # `og:type` is the kind of page, which is not the type or the category that the page showed.
    if column.node.holder.get("property") == "og:type" and not wanted.trace.setting.tags.startswith("@"):
        return True
    return _is_far_steadier(wanted, column) or _is_one_paragraph(wanted, column)


def _evidence(wanted: Wanted, column: Column, new: Setting) -> Proof:
    old, is_known = wanted.trace.setting, _gives_known_values(wanted, column)
    # A price that is now struck out is the known one, and no longer the one to pay.
    if is_struck(column) and not old.struck and not (is_known and old.markup is None):
        return Proof.AGAINST
    if _is_superseded(wanted, column) or _is_newly_struck(wanted, column):
        return Proof.AGAINST
    if is_known and _gives_all_known_values(wanted, column):
        return Proof.KNOWN
    if is_declared_so(wanted, column):
        return Proof.KNOWN if is_known else Proof.STATED
    if opens_with_another_caption(wanted, column, new):
        return Proof.AGAINST
    if is_known:
        return Proof.KNOWN
    if (
        is_another_charge(wanted, column)
        or _is_contradicted(wanted, column)
        or is_called_another(wanted, column, new)
    ):
        return Proof.AGAINST
    if _follows_former_price(wanted, column, new):
        return Proof.STATED
    return Proof.AGAINST if _is_replaced(wanted, column, new) else _proof_by_names(wanted, column, new)


def _is_superseded(wanted: Wanted, column: Column) -> bool:
    """Whether it was the price to pay, and on some pages no longer is."""
    witnesses, count = wanted.trace.witnesses, 0
    if not (witnesses and witnesses.lowest and column.is_shown):
        return False
    for index, cell in column.sample:
        count += is_superseded(cell.nodes[0].holder, cell.values[0]) or _is_undercut(wanted, column, index)
    return count > SOME * len(column.sample)


def _is_undercut(wanted: Wanted, column: Column, index: int) -> bool:
    """Whether it has a new caption, and a lower amount with none stands near: £8 Original price: £10."""
    leaves, ours = column.pages.units[index].leaves, BARE_PRICE.search(column.cells[index].values[0])
    span = range(*column.spans[index][0]) if index in column.spans else ()
    place = next((at for at in span if ours and ours[0] in leaves[at].text), 0)
    if not (ours and place):
        return False
    caption = leaves[place].text.partition(ours[0])[0].strip() or leaves[place - 1].text
    if not caption.endswith(COLONS) or is_its_caption(wanted, [caption], Setting(), is_redesign=False):
        return False
    price, near = hundredths(ours[0]), leaves[max(0, place - _NEAR_LEAVES) : place + _NEAR_LEAVES]
    bare = (leaf for before, leaf in pairwise(near) if not (leaf.is_struck or before.text.endswith(COLONS)))
    amounts = (hundredths(leaf.text) for leaf in bare if BARE_PRICE.fullmatch(leaf.text))
    return any(amount < price and not is_leap(price, amount) for amount in amounts)


def _is_newly_struck(wanted: Wanted, column: Column) -> bool:
    """Whether a sale has struck out some of its values, and the field is one that leaves those out."""
    holders = (cell.nodes[0].holder for cell in column.cells.values())
    return wanted.is_never_struck and column.is_shown and any(map(struck_on_page, holders))


def _is_replaced(wanted: Wanted, column: Column, new: Setting) -> bool:
    """Whether, in the old layout, its element has another name and its values are others.

    Either alone is common: classes are renamed, and a sale changes every price. A sale only adds a class.
    """
    old = wanted.trace.setting
    differs = wanted.differs_from(column)
    has_left_the_title = old.echo == 1 and new.echo == 0
    if old.region != new.region or not (differs or has_left_the_title):
        return False
    if sum(has_new_name(cell, old) for _, cell in column.sample) <= MOST * len(column.sample):
        return False
    before, after = (set((names or "").split()) for names in (old.inner, inner_names(column)))
    is_only_added = bool(before) and before <= after
    gained = list(map(terms_of, after - before))
    return not is_only_added and not are_synonyms(names_of(wanted), gained, loosely=True)


def _proof_by_names(wanted: Wanted, column: Column, new: Setting) -> Proof:
    old = wanted.trace.setting
    # Shops give the price to pay the former price's caption, for screen readers.
    if old.struck and not is_struck(column):
        return Proof.NONE
    differs = wanted.differs_from(column)
    # A caption may head several lists, and a page's cast or tags do not all change.
    if differs and (column.crowd > 1 or (column.many and not wanted.trace.look.digits)):
        return Proof.NONE
    # Prices may change, but not on every page while all else stays.
    has_changed = differs and len(wanted.seen) >= _FEW_KNOWN
    captions = [own for own in captions_before(column) if not is_its_unit(wanted, own)]
    is_redesign = are_renamed(old, new)
    if has_another_role(wanted, column, new):
        return Proof.AGAINST
    # A caption with a word more is a rewording only if the known pages keep their values.
    is_reworded = has_new_wording(wanted, column) and not differs
    is_reworded = is_reworded or (is_redesign and has_lost_its_wording(wanted, column))
    if is_its_caption(wanted, captions, new, is_reworded and not has_changed):
        return Proof.STATED
    is_doubted = has_changed or have_meaning(map(terms_of, captions)) or _has_lost_its_names(wanted, column)
    if _keeps_its_rule(wanted, column) and not (captions and is_doubted):
        return Proof.STATED
    if old.struck:
        return Proof.STATED if is_former_price(column) else Proof.NONE
    # Some words stand before any headline, but not with a colon.
    has_colon = inner_caption(column) or any(caption.endswith(COLONS) for caption in captions)
    is_captioned = old.label or (captions if column.pages.outer else has_colon)
    is_headline = old.offset == new.offset == 0 and not is_captioned
    if is_headline and not has_changed and not _heads_other_things(wanted, column):
        return Proof.STATED
    is_other = bool(captions) and not are_all_reworded(wanted, column, captions)
    if is_other or is_anothers_caption(wanted, captions, new):
        return Proof.AGAINST
    if is_another_date(wanted, column) or (not is_redesign and _has_foreign_name(wanted, column)):
        return Proof.NONE
    # A name or a category does not change at all, so one known page speaks against a mere likeness.
    has_changed = has_changed or (differs and not wanted.trace.look.digits)
    if _is_named_so(wanted, column, is_redesign, has_changed):
        return Proof.STATED
    return Proof.UNCHANGED if not has_changed and _is_unchanged(wanted, column, new) else Proof.NONE


def _heads_other_things(wanted: Wanted, column: Column) -> bool:
    """Whatever is repeated has a first text. A row of facts opens with its caption, and is no item."""
    outer, look = column.pages.outer, wanted.trace.look
    if outer is None:
        return False
    firsts = [unit.leaves[0].text for unit in column.pages.units if unit.leaves]
    are_facts = sum(map(outer.is_template_text, firsts)) > NEARLY_ALL * len(firsts)
    are_prose = look.length <= SHOWN_CHARS < median(map(len, column.texts)) / _FEW_KNOWN
    return are_facts or are_prose or _has_other_kinds(wanted, column)


def described(column: Column) -> Setting:
    """The column's setting, with the words by which it may later be proven."""
    if not column.cells:
        return Setting()
    names = [text for text in dict.fromkeys(markup_of(column)) if terms_of(text)]
    index, _ = column.sample[0]
    spans = column.spans.get(index)
    caption = captions_of(column.pages).before(index, spans[0][0]) if spans else None
    setting = setting_of(column)
    is_labelled = caption and (caption.is_marked or caption.is_heading or caption.is_inline)
    label = inner_caption(column) or (setting.caption if is_labelled or column.cut.after else "")
    if headings := captions_of(column.pages).headings(column.node.holder):
        label = " ".join(headings)
    markup = SEPARATOR.join(names)
    return replace(setting, label=label, markup=markup, struck=is_struck(column), inner=inner_names(column))


def counts_position(field: Field) -> bool:
    return any(_COUNTS_POSITION.search(rule.xpath) for rule in field.rules)


def holds_its_position(wanted: Wanted, column: Column, proven: Iterable[Field]) -> bool:
    """Whether its old rule counts to an item of a list, and a `proven` rule still counts to a later one.

    Then no item before that one has come or gone. `column` is what the old rule reads.
    """
    own = _position_of(wanted.field)
    if own is None or not column.cells or proof_of(wanted, column) == Proof.AGAINST:
        return False
    if not wanted.has_its_shape(column) or len(wanted.agreeing(column)) < len(wanted.seen):
        return False
    others = filter(None, map(_position_of, proven))
    return any(items == own[0] and position > own[1] for items, position in others)


def _position_of(field: Field) -> tuple[str, int] | None:
    found = _LAST_POSITION.fullmatch(field.rules[0].xpath) if len(field.rules) == 1 else None
    return (found[1], int(found[2])) if found else None


def is_struck(column: Column) -> bool:
    return column.is_shown and all(struck_on_page(cell.nodes[0].holder) for _, cell in column.sample)


def is_former_price(column: Column) -> bool:
    """Of the page's own subject: not one of several, nor only a currency's sign."""
    return is_struck(column) and not column.position and all(map(has_digit, column.texts))


def _gives_known_values(wanted: Wanted, column: Column) -> bool:
    """One page will do where values are unique. A few that recur, such as yes and no, agree by chance."""
    same, look = wanted.agreeing(column), wanted.trace.look
    distinct = len({column.keys[index] for index in same})
    # On a page with no sale, the price stands where the former price does on the others.
    if wanted.trace.setting.struck and wanted.surplus(column):
        return False
    if look.distinct > NEARLY_ALL * look.filled and look.length >= 2 * _FEW_KNOWN:
        # Amounts change. A date that agrees on some pages only is another, as a case's first event is.
        return len(same) > (NEARLY_ALL if look.dates > MOST else SOME) * len(wanted.seen)
    if len(same) == len(wanted.seen) and look.length >= _TELLING_CHARS and any(map(wanted.was_unique, same)):
        return True
    if _is_stray_figure(wanted, column):
        return False
    is_telling = distinct >= min(_FEW_KNOWN, look.distinct) or len(same) == len(wanted.seen) > _FEW_KNOWN
    return is_telling and len(same) > max(1, MOST * len(wanted.seen))


def _gives_all_known_values(wanted: Wanted, column: Column) -> bool:
    """A few values agree by chance, so only all of them outweigh a sign against the column."""
    return len(wanted.agreeing(column)) == len(wanted.seen) >= _FEW_KNOWN


def _is_stray_figure(wanted: Wanted, column: Column) -> bool:
    """Whether a short value that was shown is now in an attribute or a script. Any page has a 3 in one."""
    was_shown = not wanted.trace.setting.tags.startswith(("@", "json"))
    return wanted.trace.look.length <= _FEW_KNOWN and was_shown and not column.is_shown


def _is_any_option(column: Column) -> bool:
    """A form's menu of every category has each page's own among them."""
    holder = column.node.holder
    return holder.tag == "option" and "selected" not in holder.attrib and not column.many


def _is_more_than_its_date(wanted: Wanted, column: Column) -> bool:
    """Whether a line such as "By Ann Lee 3 May 2020" stands for what was a date and nothing else."""
    if wanted.trace.look.dates <= NEARLY_ALL:
        return False
    lines = [text for text in column.texts if not kind_of(text) and date_span(text)]
    return len(lines) > SOME * len(column.texts)


def _is_far_steadier(wanted: Wanted, column: Column) -> bool:
    """Whether it is the template's text, such as "Loading…", where the old values all differed."""
    look, counts = wanted.trace.look, Counter(column.keys.values())
    is_one_text = max(counts.values(), default=0) > max(_FEW_KNOWN, MOST * len(column.cells))
    return (
        is_one_text and look.distinct > max(_FEW_KNOWN, NEARLY_ALL * look.filled) and not column.pages.outer
    )


def _is_only_seen_on_sale(wanted: Wanted, column: Column) -> bool:
    """Whether no page shows what stands in a former price's place when there is none. It may be the price."""
    look = wanted.trace.look
    was_optional = wanted.trace.setting.struck and look.filled < look.pages
    return was_optional and column.fill == 1 and column.is_shown and not is_struck(column)


def _is_a_teasers(wanted: Wanted, column: Column) -> bool:
    """Whether far fewer pages have it, and it is in a card or has none of the known values.

    Where values are few, some card has the page's own. A review has a "Date:" too.
    """
    look = wanted.trace.look
    if column.cut.json and is_among_other_things(column) and not _gives_all_known_values(wanted, column):
        return True
    # The cards under "People also viewed" are on every page, and may have the field's very caption.
    if not column.pages.outer and wanted.differs_from(column) and is_in_linked_box(column):
        return True
    if column.fill >= MOST * look.filled / look.pages or not column.is_shown or column.pages.outer:
        return False
    return is_in_card(column) or (len(wanted.seen) >= _FEW_KNOWN and not wanted.agreeing(column))


def _is_slug(wanted: Wanted, column: Column) -> bool:
    """Whether it has the old values as an address spells them: "Ann_Lee" or "ann-lee" for "Ann Lee"."""
    were_words = all(" " in text and not is_figure(text) for text in wanted.samples)
    return were_words and all(map(_SLUG.fullmatch, column.texts))


def _is_one_paragraph(wanted: Wanted, column: Column) -> bool:
    """Whether it is a part of a text whose whole is nearer to the length that the values had."""
    profile = wanted.field.profile
    if profile is None or wanted.trace.look.length <= SHOWN_CHARS or column.many or not column.is_shown:
        return False
    if not (column.node.is_text or column.position or (column.reader and counts_position(column.reader))):
        return False
    part = whole = 1
    for index, cell in column.cells.items():
        part = max(part, len(cell.values[0]))
        if (parent := cell.nodes[0].parent) is not None:
            whole = max(whole, len(column.pages.units[index].text(Node(parent))))
    longest = profile.length[1]
    return abs(log(whole / longest)) < abs(log(part / longest))


def is_declared_so(wanted: Wanted, column: Column) -> bool:
    """Whether the properties that had the field's values now have the column's."""
    witnesses, same = wanted.trace.witnesses, 0
    if witnesses is None or column.distinct < 2:
        return False
    for index, cell in column.sample:
        declared = declared_texts(witnesses, column.pages.units[index].scope)
        same += any(set(keys_of(text)) & set(keys_of(cell.values[0])) for text in declared)
    return same > NEARLY_ALL * len(column.sample)


def _is_contradicted(wanted: Wanted, column: Column) -> bool:
    """Whether the old rule still reads it, and the properties that had the field's values have others."""
    witnesses, count = wanted.trace.witnesses, 0
    if witnesses is None or column.many or not column.repeats(wanted.read_from(column.pages)):
        return False
    for index, cell in column.sample:
        declared = declared_texts(witnesses, column.pages.units[index].scope)
        count += bool(declared) and all(contradicts(cell.values[0], text) for text in declared)
    return count > MOST * len(column.sample)


def _follows_former_price(wanted: Wanted, column: Column, new: Setting) -> bool:
    """Whether a sale has begun: in the price's place is a struck-out one, and this is right behind it."""
    old = wanted.trace.setting
    if old.struck or old.offset is None or new.offset is None or abs(old.offset - new.offset) > _FEW_KNOWN:
        return False
    if not all(kind_of(text) == "price" for text in (wanted.samples[0], *column.texts)):
        return False
    current = wanted.read_from(column.pages).keys
    others = [index for index in column.spans if current.get(index) != column.keys[index]]
    before = [column.pages.units[index].leaves[column.spans[index][0][0] - 1] for index in others]
    return bool(before) and all(leaf.is_struck for leaf in before)


def _is_named_so(wanted: Wanted, column: Column, is_redesign: bool, has_changed: bool) -> bool:
    """Whether its markup, or that of a copy of its values, has a telling name of the field's."""
    # Figures may all change with a relaunch. Names and categories do not.
    if column.position or (has_changed and not (is_redesign and wanted.trace.look.digits)):
        return False
    clues, own = clues_of(column), terms_of(wanted.field.name)
    # `fee` may be a word for the price, or a charge on top of it.
    if _has_another_size(wanted, column) and clues.words.isdisjoint(words_in(wanted.field.name)):
        return False
    telling = [name for name in names_of(wanted) if name == own or have_meaning([name])]
    if has_changed:
        return are_synonyms(telling, clues.markup, loosely=False)
    return are_synonyms(telling, (*clues.markup, *clues.twin), loosely=is_redesign)


def _is_unchanged(wanted: Wanted, column: Column, new: Setting) -> bool:
    if (
        _is_stray_figure(wanted, column)
        or _has_another_size(wanted, column)
        or _has_other_kinds(wanted, column)
    ):
        return False
    old, markup = wanted.trace.setting, clues_of(column).markup
    is_renamed = are_renamed(old, new) or not (old.markup or markup)
    # Pages have many dates and amounts, so a name that is not understood may well be another's.
    has_look_alikes = wanted.trace.look.amount or wanted.trace.look.dates > MOST
    is_nameless = not markup if has_look_alikes and old.markup else not have_meaning(markup)
    if is_renamed and _is_in_its_place(old, new) and is_nameless:
        return True
    if min(old.echo, new.echo) > NEARLY_ALL or _has_familiar_words(wanted, column):
        return True
    is_told_apart = not column.position or _is_in_its_place(old, new)
    return is_told_apart and are_synonyms(names_of(wanted), markup, loosely=False)


def _has_another_size(wanted: Wanted, column: Column) -> bool:
    """A fee in the price's place has its shape, but not its size."""
    return is_leap(wanted.trace.look.amount, median_amount(column.values))


def _has_other_kinds(wanted: Wanted, column: Column) -> bool:
    """Whether the field had a few values that recurred, as venues do, and it has none of their words."""
    look = wanted.trace.look
    if not look.words or look.digits or look.distinct > SOME * look.filled:
        return False
    return set(look.words.split()).isdisjoint(word for text in column.values for word in value_words([text]))


def _has_foreign_name(wanted: Wanted, column: Column) -> bool:
    """Whether its markup has a new name that says something else, as `posted` in the place of `date`."""
    columns = with_candidates(column) if column.reader else [column]
    names = {name for own in columns for name in markup_of(own)}
    gained = names.difference((wanted.trace.setting.markup or "").split(SEPARATOR))
    texts, own_names = list(filter(None, map(terms_of, gained))), names_of(wanted)
    foreign = [text for text in texts if not any(says_name(name, text) for name in own_names)]
    if len(foreign) == len(texts):
        return bool(foreign)
    # Every `<time>` says "date", so a name for some kind of date outweighs that.
    is_date = wanted.trace.look.dates > MOST
    return is_date and any(answer(name, text).covered for text in foreign for name in own_names)


def _has_lost_its_names(wanted: Wanted, column: Column) -> bool:
    names = (wanted.trace.setting.markup or "").split(SEPARATOR)
    return any(names) and set(names).isdisjoint(markup_of(column))


def _keeps_its_rule(wanted: Wanted, column: Column) -> bool:
    """Whether the old rule, which goes by names and not by position, still reads it."""
    rules = wanted.field.rules
    if not rules or counts_position(wanted.field):
        return False
    if rules[0].xpath != SCRIPTS and not _TESTS_NAME.search(rules[0].xpath):
        return False
    current = wanted.read_from(column.pages)
    return column.repeats(current) and (not column.is_shown or column.overlaps(current))


def _is_in_its_place(old: Setting, new: Setting) -> bool:
    """Whether it has the same words on both sides, and is as far from the headline."""
    is_as_far = old.offset is not None and new.offset is not None and abs(old.offset - new.offset) <= 1
    is_between_same = (old.caption, old.suffix) == (new.caption, new.suffix)
    return is_between_same and (is_as_far or bool(old.caption and old.suffix))


def _has_familiar_words(wanted: Wanted, column: Column) -> bool:
    """Whether the values are mostly made of the old ones' words: the same authors, genres or unit."""
    familiar, count = set(wanted.trace.look.words.split()), 0
    if kind_of(column.texts[0]) in ("date", "price", "number", "year", "rating"):
        return False
    for _, cell in column.sample:
        words = value_words(cell.values)
        is_familiar = bool(words) and len(familiar.intersection(words)) >= MOST * len(words)
        count += is_familiar or wanted.was_value(cell.values[0])
    return count >= MOST * len(column.sample)
