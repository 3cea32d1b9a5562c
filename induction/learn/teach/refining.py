"""Fitting a taught field to what the sample shows and the examples did not.

    example     <h1>Tin lantern</h1>                        <b>Maker:</b> <a>Ann</a>
    unlabelled  <h1>Oil lamp <span class="new">New</span></h1>   <b>Makers:</b> Bo

The title's rule gets a `drop` for the badge, and the maker's a spare rule for the other caption. Each step
must leave the examples as they were typed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from induction.learn.columns.captions import Caption, captions_of, has_content
from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut, is_ragged
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import COLONS, LINE_CHARS, SHORT_CHARS, is_placeholder
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.proof import counts_position
from induction.learn.rules.search import MAX_RULES, Choice, Outcome, best_rules, choices, looks_of, profiled
from induction.learn.rules.steps import AnchorKind, bare_step, plain_step
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.teach.choosing import added_values, are_alike, may_stand_for
from induction.learn.teach.goals import Goal, GoalSearch
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.fields import Field, Rule, rule_texts

_LIST_SEPARATORS = (" / ", "|", "•", "·", ";", "、", ", ", "/")
# Without a class, other inline elements stress a value's own words or link them.
_SMALL_PRINT_TAGS = ("small", "font")
_STRESSING_TAGS = ("i", "em", "sup", "sub", "abbr", "cite", "ruby", "time")
_CAPTION_TEST = re.compile(r'(normalize-space\((?:text\(\))?\))="([^"]+)"')
_PICKING_TEST = re.compile(r"has-class|contains|@|last\(|\b(?:s|del|strike)\b")
_ONE_WORD = re.compile(r"(?P<stem>[A-Za-z]+?)(?<!ing)(?P<plural>s?)(?P<colon>:?)")
_JOINING_END = re.compile(r"(?:[&+–]|\b(?:and|or|to|und|et|y))$")


def refined(field: Field, goals: Sequence[Goal], pages: PageSet) -> Field:
    search, better = GoalSearch(goals, pages, field.many), field
    for step in (
        _without_steady_items,
        _without_additions,
        _as_lists,
        _with_other_captions,
        _with_spare_rules,
    ):
        column = Column.read(better, pages)
        examples = [goal for goal in goals if goal.values and goal.unit in column.cells]
        proposal = step(better, column, examples) if examples else None
        if proposal and search.holds(Column.read(proposal, pages)):
            better = proposal
    if better is field:
        return field
    kept = {value for goal in goals for value in goal.values or ()}
    return profiled(better, pages, positional=counts_position(better), kept=kept)


def without_additions(field: Field, pages: PageSet) -> Field:
    """For a field with no examples: where most values are one plain text, those stand in for them."""
    column = Column.read(field, pages)
    plain = [
        Goal(unit, column.cells[unit].values)
        for unit, spans in column.spans.items()
        if all(end - start == 1 for start, end in spans)
    ]
    if pages.outer or not MOST * len(column.cells) <= len(plain) < len(column.cells) or not plain:
        return field
    proposal = _without_additions(field, column, plain)
    return profiled(proposal, pages, positional=counts_position(proposal)) if proposal else field


def _without_steady_items(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """A link that says "more" is in every list, and in none that was typed."""
    if not field.many or len(column.cells) <= MAX_RULES:
        return None
    lists = Counter(value for cell in column.cells.values() for value in set(cell.values))
    steady = [value for value, count in lists.items() if count > NEARLY_ALL * len(column.cells)]
    for goal in examples:
        others = {value for value in column.cells[goal.unit].values if value not in steady}
        if len(others) != len(goal.keys):
            return None
    return replace(field, blanks=(*field.blanks, *steady)) if steady else None


def _without_additions(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Some pages have a badge, a hint or a link beside the value, in an element that no example had."""
    rule, *spares = field.rules
    if rule.json or rule.join or column.node.place or max(map(len, column.texts)) > LINE_CHARS:
        return None
    units = column.pages.units
    typed = [(units[goal.unit], node) for goal in examples for node in column.cells[goal.unit].nodes]
    known = {part for _, node in typed for part in node.element.iterdescendants()}
    is_plain = all((span := unit.span(node)) and span[1] - span[0] == 1 for unit, node in typed)
    steps = set()
    for index, cell in column.cells.items():
        for part in (part for node in cell.nodes for part in _edge_parts(units[index], node.element)):
            # Among a value's several parts, one more is an addition only if it is a set phrase.
            is_foreign = is_plain or column.pages.census[units[index].text(Node(part))] > 1
            if is_foreign and (step := _step_to_addition(part, known)):
                steps.add(step)
    if not steps:
        return None
    proposal = replace(field, rules=(replace(rule, drop=" | ".join(sorted(steps))), *spares))
    trimmed = Column.read(proposal, column.pages)
    rests = [
        value
        for index, cell in trimmed.cells.items()
        if cell != column.cells.get(index)
        for value in cell.values
    ]
    is_cut_short = any(is_ragged(rest) or _JOINING_END.search(rest) for rest in rests)
    return proposal if trimmed.cells.keys() >= column.cells.keys() and not is_cut_short else None


def _edge_parts(unit: Unit, element: Element) -> Iterator[Element]:
    """The children that hold its first or its last text, and not both."""
    first, end = unit.spans.get(element, (0, 0))
    for child in element:
        start, stop = unit.spans.get(child, (0, 0))
        if start < stop and (start == first) != (stop == end):
            yield child


def _step_to_addition(part: Element, known: set[Element]) -> str:
    """Empty if the part may be one of the value's own. `known` are the parts of the examples."""
    is_set_apart = bool(part.get("class") or part.get("id")) or part.tag in (*_SMALL_PRINT_TAGS, *BLOCK_TAGS)
    if not is_set_apart or part.tag in _STRESSING_TAGS:
        return ""
    namesakes = [other for other in known if other.tag == part.tag]
    if not namesakes and part.tag != "a":
        return bare_step(part).xpath
    step = plain_step(part)
    is_new = step != bare_step(part) and all(plain_step(other) != step for other in namesakes)
    return step.xpath if is_new else ""


def _as_lists(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Each example had one item. Other pages have several in one element, on lines or between separators."""
    rule, *spares = field.rules
    if (
        not field.many
        or rule.json
        or rule.split
        or any(len(cell.values) > 1 for cell in column.cells.values())
    ):
        return None
    options = []
    if not (column.node.place or rule.join or rule.drop) and column.cut.is_whole:
        elements = (node.element for cell in column.cells.values() for node in cell.nodes)
        if any(element.find(".//br") is not None for element in elements):
            options.append(replace(rule, xpath=f"{rule.xpath}//text()"))
    for separator in _LIST_SEPARATORS:
        if any(separator in cell.values[0] for cell in column.cells.values()):
            options.append(replace(rule, split=separator))
    for option in options:
        proposal = replace(field, rules=(option, *spares))
        items = [
            value for cell in Column.read(proposal, column.pages).cells.values() for value in cell.values
        ]
        if len(items) > len(column.cells) and are_alike(items, column):
            return proposal
    return None


def _with_other_captions(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """The rule goes by "Price range:", and some units have "Price:" in its place."""
    rule, *spares = field.rules
    tests = {own[2]: own for own in _CAPTION_TEST.finditer(rule.xpath)}
    if not tests:
        return None
    caption, test = tests.popitem()
    texts = (text for text in column.pages.census if len(text) <= SHORT_CHARS and text not in tests)
    others = [text for text in texts if text != caption and may_stand_for(text, caption)]
    twin, better = _unseen_twin(caption, column), field
    for other in dict.fromkeys([*others[:MAX_RULES], twin] if twin else others[:MAX_RULES]):
        xpath = better.rules[0].xpath.replace(test[0], f"{test[0]} or {test[1]}={literal(other)}")
        proposal = replace(field, rules=(replace(rule, xpath=xpath), *spares))
        read = Column.read(proposal, column.pages)
        is_same = read.keys == column.keys
        if column.keys.items() <= read.keys.items() and (
            other == twin if is_same else are_alike(added_values(read, column), column)
        ):
            better, column = proposal, read
    return None if better is field else better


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


def _with_spare_rules(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Spare rules for the units that the rules leave empty, though they have the caption and such a value."""
    pages = column.pages
    own = {_caption_of(column, goal.unit) for goal in examples}
    if "" in own or len(column.cells) == len(pages) or not _is_plain_value(field.rules[0], column):
        return None
    empty = [index for index in range(len(pages)) if index not in column.cells]
    places = {index: place for index in empty if (place := _captioned_value(column, index, own))}
    cut = Cut(unstruck=column.cut.unstruck)

    def offer(index: int) -> Iterator[Choice]:
        node, _, lead = places[index]
        own_cut = cut._replace(after=lead)
        looks = looks_of([node.text], own_cut) if lead else []
        for choice in choices(pages, index, [node], own_cut, many=field.many, looks=looks):
            if choice.anchor == AnchorKind.CAPTION or (
                choice.anchor <= AnchorKind.PHRASE and "normalize-space" in choice.rule.xpath
            ):
                yield choice

    def judge(rule: Rule, index: int) -> Outcome:
        found = [text for text in rule_texts(rule, pages.units[index].scope) if not is_placeholder(text)]
        if not found:
            return Outcome.MISSED if index in places else Outcome.BLANK
        if index in column.cells:
            return Outcome.BLANK if set(found) <= set(column.cells[index].values) else Outcome.WRONG
        is_right = index in places and found[0] == places[index][1] and (field.many or len(set(found)) == 1)
        return Outcome.RIGHT if is_right and are_alike(found, column) else Outcome.WRONG

    spares = best_rules(
        offer, judge, list(places), [index for index in range(len(pages)) if index not in places], 0
    )
    rules = (*field.rules, *(choice.rule for choice in spares))[:MAX_RULES]
    return replace(field, rules=rules) if spares else None


def _is_plain_value(rule: Rule, column: Column) -> bool:
    """Whether it is all that its caption names. After "Price:", a class or a look may pick one of several."""
    if column.node.holder.tag == "a" and not column.node.place:
        return True
    has_caption = rule.after.endswith(COLONS) or _CAPTION_TEST.search(rule.xpath)
    last_step = _CAPTION_TEST.split(rule.xpath)[-1]
    return bool(has_caption) and (bool(rule.after) or not _PICKING_TEST.search(last_step))


def _caption_of(column: Column, index: int) -> str:
    if column.cut.after.endswith(COLONS):
        return column.cut.after
    spans = column.spans.get(index)
    caption = captions_of(column.pages).before(index, spans[0][0]) if spans else None
    return caption.text if caption and caption.is_marked else ""


def _captioned_value(column: Column, index: int, own: set[str]) -> tuple[Node, str, str] | None:
    """The node that the unit has behind its one such caption, its value, and the caption if that is in it."""
    unit, captions = column.pages.units[index], captions_of(column.pages).of(index)
    found = []
    for at, leaf in enumerate(unit.leaves[:-1]):
        if len(leaf.text) > SHORT_CHARS or leaf.is_unseen:
            continue
        words, colon, rest = leaf.text.partition(": ")
        if colon and any(may_stand_for(f"{words}:", caption) for caption in own):
            found.append((leaf.node if len(leaf.node.holder) else Node(leaf.node.holder), rest, f"{words}:"))
        elif at in captions and any(may_stand_for(leaf.text, caption) for caption in own):
            node = _node_after(unit, captions[at])
            found.append((node, unit.text(node), ""))
    values = {text for _, text, _ in found}
    return found[0] if len(values) == 1 and are_alike(list(values), column) else None


def _node_after(unit: Unit, caption: Caption) -> Node:
    leaves = unit.leaves[caption.leaf + 1 : caption.end] or unit.leaves[caption.leaf + 1 :]
    leaf = next((own for own in leaves if has_content(own.text) and not own.is_struck), leaves[0])
    return leaf.node if len(leaf.node.holder) else Node(leaf.node.holder)
