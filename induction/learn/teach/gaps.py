"""Reading the sampled pages that a taught rule leaves empty, though they have its caption.

    example     <th>Salary:</th><td>£30,000</td>
    unlabelled  <th>Estimated salary:</th><td>£32,000</td>       the rule gets a second spelling
    unlabelled  <li><label>Salary:</label> <b>£28,000</b></li>   the field gets a spare rule

Either must give values like the others, and change none of those.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from induction.learn.columns.attributes import CAPTION_ATTRIBUTES
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.lexicon import concepts
from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.types import SHORT_CHARS, has_content, is_placeholder, kind_of
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rules.search import MAX_RULES, Choice, Outcome, best_rules, choices, looks_of
from induction.learn.rules.steps import CAPTION_TEST, AnchorKind, captions_in, named_steps
from induction.learn.teach.choosing import added_values, are_alike, may_stand_for
from induction.learn.teach.goals import Goal
from induction.page.hints import is_side_box
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tokens import COLONS
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.profile import has_digit, is_figure

_PICKING_TEST = re.compile(r"has-class|contains|@|last\(|\b(?:s|del|strike)\b")
_TOOLTIP_TEST = re.compile(rf'@(?:alt|{"|".join(CAPTION_ATTRIBUTES)})="([^"]+)"')
_ONE_WORD = re.compile(r"(?P<stem>[A-Za-z]{3,}?)(?<!ing)(?P<plural>s?)(?P<colon>:?)")


class _Place(NamedTuple):
    node: Node
    value: str
    lead: str = ""
    """The caption, if it is in the node's text."""


# A caption, a colon and a value.
_ROW_LEAVES = 3


def without_other_meanings(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """The rule writer takes "Owners" for the plural of "Owner", but its values may be counts."""
    rule, *spares = field.rules
    for test in CAPTION_TEST.finditer(rule.xpath):
        xpath = rule.xpath.replace(f" or {test[0]}", "").replace(f"{test[0]} or ", "")
        proposal = replace(field, rules=(replace(rule, xpath=xpath), *spares))
        if xpath != rule.xpath and (read := Column.read(proposal, column.pages)).cells:
            lost = added_values(column, read)
            if lost and all(map(is_figure, lost)) and not any(map(has_digit, read.values)):
                return proposal
    return None


def without_other_rows(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """A spare rule must not read "Doors" where "Seats" is missing. "Sale price" may stand in for "Price"."""
    rule, *spares = field.rules
    if any(kind_of(text) == "price" for text in column.texts):
        return None
    kept = [spare for spare in spares if not _reads_other_row(spare, rule, column.pages)]
    return replace(field, rules=(rule, *kept)) if kept != spares else None


def _reads_other_row(spare: Rule, rule: Rule, pages: PageSet) -> bool:
    """Whether their captions mean different things, and some unit has both, with different values."""
    ours, theirs = (captions_in(own.xpath) or _TOOLTIP_TEST.findall(own.xpath) for own in (rule, spare))
    if not (ours and theirs) or may_stand_for(theirs[-1], ours[-1]):
        return False
    if not concepts(theirs[-1]).isdisjoint(concepts(ours[-1])):
        return False
    pairs = ((rule_texts(rule, unit.scope), rule_texts(spare, unit.scope)) for unit in pages.units)
    return any(one and other and one != other for one, other in pairs)


def with_other_captions(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    rule, *spares = field.rules
    tests = {own["caption"]: own for own in CAPTION_TEST.finditer(rule.xpath) if own["sign"] == "="}
    if not tests:
        return None
    caption, test = list(tests.items())[-1]
    texts = (text for text in column.pages.census if len(text) <= SHORT_CHARS and text not in tests)
    others = [text for text in texts if may_stand_for(text, caption)][:MAX_RULES]
    twin, better = _unseen_twin(caption, column), None
    if twin and twin not in (*others, *tests):
        others.append(twin)
    for other in others:
        xpath = rule.xpath.replace(test[0], f"{test[0]} or {test['subject']}={literal(other)}")
        proposal = replace(field, rules=(replace(rule, xpath=xpath), *spares))
        read = Column.read(proposal, column.pages)
        if read.keys == column.keys:
            is_better = other == twin
        else:
            is_better = column.keys.items() < read.keys.items() and are_alike(
                added_values(read, column), column
            )
        if is_better:
            better, rule, column = proposal, proposal.rules[0], read
    return better


def _unseen_twin(caption: str, column: Column) -> str:
    """ "Guest" for "Guests" if no sampled list had one item, and "bed" for "beds" if no count was 1."""
    word = _ONE_WORD.fullmatch(caption)
    if not word:
        return ""
    sizes = {len(cell.values) for cell in column.cells.values()}
    if not word["plural"]:
        return f"{word['stem']}s{word['colon']}" if column.many and sizes == {1} else ""
    is_count = all(text.isdecimal() for text in column.texts) and not word["colon"]
    return word["stem"] + word["colon"] if is_count or (column.many and 1 not in sizes) else ""


def with_spare_rules(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    pages = column.pages
    own = {_caption_of(column, goal.unit) for goal in examples}
    if "" in own or column.fill == 1 or not _is_plain_value(field.rules[0], column):
        return None
    # Whatever the others call it, a row with the field's very name is the field's.
    own.add(field.name.replace("_", " "))
    places = {}
    for index in range(len(pages)):
        place = _captioned_value(column, index, own) if index not in column.cells else None
        if place and not _is_elsewhere(place.node.holder, pages.units[index], column):
            places[index] = place

    def offer(index: int) -> Iterator[Choice]:
        node, _, lead = places[index]
        cut = Cut(after=lead, unstruck=column.cut.unstruck)
        looks = looks_of([node.text], cut) if lead else []
        for choice in choices(pages, index, [node], cut, many=field.many, looks=looks):
            if choice.anchor <= AnchorKind.PHRASE and (lead or captions_in(choice.rule.xpath)):
                yield choice

    def judge(rule: Rule, index: int) -> Outcome:
        found = [text for text in rule_texts(rule, pages.units[index].scope) if not is_placeholder(text)]
        if not found:
            return Outcome.MISSED if index in places else Outcome.BLANK
        if index in column.cells:
            return Outcome.BLANK if set(found) <= set(column.cells[index].values) else Outcome.WRONG
        is_right = (
            index in places and found[0] == places[index].value and (field.many or len(set(found)) == 1)
        )
        return Outcome.RIGHT if is_right and are_alike(found, column) else Outcome.WRONG

    others = [index for index in range(len(pages)) if index not in places]
    spares = [choice.rule for choice in best_rules(offer, judge, list(places), others, tolerance=0)]
    return replace(field, rules=(*field.rules, *spares)[:MAX_RULES]) if spares else None


def _is_plain_value(rule: Rule, column: Column) -> bool:
    """Whether it is all that its caption names. After "Price:", a class or a look may pick one of several."""
    if column.node.holder.tag == "a" and not column.node.place:
        return True
    has_caption = rule.after.endswith(COLONS) or CAPTION_TEST.search(rule.xpath)
    last_step = CAPTION_TEST.split(rule.xpath)[-1]
    return bool(has_caption) and (bool(rule.after) or not _PICKING_TEST.search(last_step))


def _is_elsewhere(element: Element, unit: Unit, column: Column) -> bool:
    """Whether it is in a side box, or outside the column's own box though the unit has that."""
    around = [element, *element.iterancestors()]
    usual = column.pages.units[column.sample[0][0]]
    own = [box for box in column.node.holder.iterancestors() if box in usual.spans]
    if any(map(is_side_box, around)) and not any(map(is_side_box, own)):
        return True
    # The innermost named box that has other rows too.
    boxes = (box for box in own if usual.spans[box][1] - usual.spans[box][0] > _ROW_LEAVES)
    step = next((step for box in boxes for step in named_steps(box)[:1]), None)
    found = unit.scope.elements(f".//{step.xpath}") if step else []
    return bool(found) and set(found).isdisjoint(around)


def _caption_of(column: Column, index: int) -> str:
    if column.cut.after.endswith(COLONS):
        return column.cut.after
    spans = column.spans.get(index)
    caption = captions_of(column.pages).before(index, spans[0][0]) if spans else None
    return caption.text if caption and caption.is_marked else ""


def _captioned_value(column: Column, index: int, own: set[str]) -> _Place | None:
    """What the unit has behind such a caption, if that is one value and like the column's."""
    unit, captions = column.pages.units[index], captions_of(column.pages).of(index)
    found = []
    for at, leaf in enumerate(unit.leaves):
        if len(leaf.text) > SHORT_CHARS or leaf.is_unseen:
            continue
        words, colon, rest = leaf.text.partition(": ")
        if colon and any(may_stand_for(f"{words}:", caption) for caption in own):
            found.append(_Place(_node_of(leaf), rest, f"{words}:"))
        elif at in captions and any(may_stand_for(leaf.text, caption) for caption in own):
            after = unit.leaves[at + 1 : captions[at].end]
            values = (other for other in after if has_content(other.text) and not other.is_struck)
            found += (_Place(_node_of(other), other.text) for other in islice(values, 1))
    texts = {place.value for place in found}
    return found[0] if len(texts) == 1 and are_alike(list(texts), column) else None


def _node_of(leaf: Leaf) -> Node:
    """Its element, if that holds nothing else."""
    return leaf.node if len(leaf.node.holder) else Node(leaf.node.holder)
