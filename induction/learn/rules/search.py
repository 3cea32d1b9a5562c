"""The one rule writer: of the paths to a column's nodes, the surest that gives the column on every unit.

    page 1: <b class="sale">£9</b>      page 2: <i class="full">£12</i>

Paths are written from one unit and tried on the others. Where the best fails, that unit offers its paths
too. Units that the first rule leaves empty get a second, so layouts that differ still share a column.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from induction.learn.columns.column import Column, match_key, texts_of
from induction.learn.columns.cuts import Cut, shared_tokens
from induction.learn.columns.facts import CAPTION_ENDS
from induction.learn.columns.nodes import Node, nodes_of
from induction.learn.columns.profile import take_profile
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, calendar_words, is_placeholder, kind_of
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rules.steps import AnchorKind, Path, normalize_space
from induction.learn.rules.xpath import Paths
from induction.page.paths import classes_of, literal
from induction.page.struck import struck_on_page
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.formats import Format
from induction.wrapper.profile import is_figure
from induction.wrapper.values.prices import PRICE

MAX_RULES = 3
MAX_TRIES = 60
"""Past this many paths to one node, the rest differ only in how they count."""
# Alignment makes a few mistakes of its own, so a rule may differ from a column on one unit in seven.
TOLERANCE = 0.15
_UNIT_AFTER_NUMBER = re.compile(r"\d ?([^\W\d_]{2,})")


class Outcome(Enum):
    """What a rule does on one unit."""

    RIGHT = "the wanted values"
    BLANK = "nothing, as wanted"
    MISSED = "nothing"
    WRONG = "something else"


class Choice(NamedTuple):
    rule: Rule
    anchor: AnchorKind
    length: int = 1


Offer = Callable[[int], Iterable[Choice]]
"""The rules that a unit suggests, the surest first."""
Judge = Callable[[Rule, int], Outcome]


def best_rules(
    offer: Offer, judge: Judge, wanted: Sequence[int], empty: Sequence[int], tolerance: float = TOLERANCE
) -> list[Choice]:
    """Rules that between them serve the `wanted` units, and give nothing on the `empty` ones."""
    chosen: list[Choice] = []
    while wanted and len(chosen) < MAX_RULES:
        # A spare rule runs wherever the value is absent, so it may make no mistake at all.
        allowed = 0 if chosen else tolerance * (len(wanted) + len(empty))
        choice, outcomes = _best_rule(offer, judge, wanted, empty, allowed)
        if choice is None or (chosen and tolerance and choice.anchor == AnchorKind.POSITION):
            break
        served = sum(outcome is Outcome.RIGHT for outcome in outcomes.values())
        # What one unit alone shows may be that unit's own: an id with its number, its place in a list.
        is_sure = choice.anchor <= AnchorKind.NAME and not re.search(r"\d", choice.rule.xpath)
        if chosen and tolerance and served == 1 and not is_sure:
            break
        chosen.append(choice)
        wanted = [index for index in wanted if outcomes[index] is Outcome.MISSED]
        empty = [index for index in empty if outcomes[index] is Outcome.BLANK]
    return chosen


def write_field(name: str, column: Column, *, exact: bool = False) -> Field | None:
    """The field that reads the column; None if no rule does. `exact` prefers steps to searches."""
    if column.reader:
        return profiled(replace(column.reader, name=name), column.pages)
    pages, cut = column.pages, column.cut._replace(unstruck=_is_unstruck(column))
    wanted = {index: [match_key(value) for value in cell.values] for index, cell in column.cells.items()}

    looks = looks_of((column.whole or column).texts, cut)
    widest = max(leaf_count(pages.units[index], cell.nodes) for index, cell in column.cells.items())
    widest = MAX_TRIES if cut.join else widest + 1

    def offer(index: int) -> Iterator[Choice]:
        nodes = list(dict.fromkeys(own[0] for own in _known_nodes(column, index)))[:MAX_RULES]
        if (inner := _innermost(pages.units[index], nodes[0])) not in nodes and not cut.join:
            nodes.append(inner)
        # The box around a former price holds the price to pay on a day with no sale.
        if struck_on_page(nodes[0].holder):
            nodes = [node for node in nodes if struck_on_page(node.holder)]
        # Of equal rules the first wins. A box may later hold other things than the part that has the name.
        nodes.sort(key=lambda node: name not in classes_of(node.holder))
        return choices(pages, index, nodes, cut, many=column.many, looks=looks, exact=exact)

    def judge(rule: Rule, index: int) -> Outcome:
        unit = pages.units[index]
        # Reading a text costs far more than selecting it, and most wrong rules select far too much.
        nodes = nodes_of(unit.scope, rule.xpath)
        if nodes in _known_nodes(column, index) and not cut.join:
            return Outcome.RIGHT
        if not cut.after and leaf_count(unit, nodes) > 3 * widest:
            return Outcome.WRONG
        found = [match_key(text) for text in rule_texts(rule, unit.scope) if not is_placeholder(text)]
        return _outcome(found if column.many else list(dict.fromkeys(found)), wanted.get(index, []))

    # The longest cell shows most of the markup.
    filled = sorted(column.cells, key=lambda index: -len(column.cells[index].nodes))
    empty = [index for index in range(len(pages)) if index not in wanted]
    chosen = best_rules(offer, judge, filled, empty)
    if chosen and _slips(chosen[0], column):
        chosen = best_rules(offer, judge, filled, empty, tolerance=0)
    if not chosen:
        return None
    rules = tuple(choice.rule for choice in chosen)
    field = Field(name, rules, column.many, format=Format("url") if column.is_link else None)
    field = profiled(field, pages, positional=chosen[0].anchor >= AnchorKind.COUNTED)
    return field if field.profile and 2 * field.profile.fill > column.fill else None


def _slips(choice: Choice, column: Column) -> bool:
    """Whether it counts, and so reads a neighbour of another kind on some unit, as "4K" among years."""
    if choice.anchor < AnchorKind.COUNTED:
        return False
    kinds = {kind_of(cell.values[0]) for cell in column.cells.values()}
    texts = (text for unit in column.pages.units for text in rule_texts(choice.rule, unit.scope))
    return "" not in kinds and any(kind_of(text) not in kinds and not is_placeholder(text) for text in texts)


def _known_nodes(column: Column, index: int) -> list[Sequence[Node]]:
    if index not in column.cells:
        return []
    return [column.cells[index].nodes, *(twin[index] for twin in column.twins if index in twin)]


def _innermost(unit: Unit, node: Node) -> Node:
    """The smallest element that holds all of the node's text."""
    if node.place or node.element not in unit.spans:
        return node
    element, span = node.element, unit.spans[node.element]
    while holders := [child for child in islice(element, MAX_TRIES) if unit.spans.get(child) == span]:
        element = holders[0]
    return Node(element)


def leaf_count(unit: Unit, nodes: Sequence[Node]) -> int:
    spans = (unit.span(node) for node in nodes if not node.is_attribute)
    return sum(span[1] - span[0] for span in spans if span)


def choices(
    pages: PageSet,
    index: int,
    nodes: Sequence[Node],
    cut: Cut,
    *,
    many: bool,
    looks: Sequence[Path] = (),
    exact: bool = False,
) -> Iterator[Choice]:
    """The rules that read one of these nodes with this cut, the surest first. None is out of proportion."""
    writers = [
        Paths(pages, index, node, many=(many and not cut.split) or cut.join, looks=looks) for node in nodes
    ]
    direct = [path for writer in writers for path in (writer.whole_line() if cut.join else writer.direct())]
    first = [path for path in direct if path.anchor <= AnchorKind.NAME and not exact]
    affords = pages.units[index].affords
    yield from (
        Choice(cut.rule(own.xpath), *own.rank) for own in ranked_paths(first, exact) if affords(own.xpath)
    )
    rest = [path for path in direct if path not in first]
    for writer in writers:
        rest += [*(writer.direct() if cut.join else ()), *writer.indirect()]
    yield from (
        Choice(cut.rule(own.xpath), *own.rank) for own in ranked_paths(rest, exact) if affords(own.xpath)
    )


def ranked_paths(paths: Sequence[Path], exact: bool = False) -> list[Path]:
    """The best paths, and some of the weakest, which alone are sure to select nothing else."""
    distinct: dict[str, Path] = {}
    for path in sorted(paths, key=lambda own: path_rank(own, exact)):
        distinct.setdefault(path.xpath, path)
    counted = [path for path in distinct.values() if path.anchor >= AnchorKind.COUNTED]
    others = [path for path in distinct.values() if path.anchor < AnchorKind.COUNTED]
    # "The first price of the card" holds however many rows the card has.
    firsts = [path for path in counted[MAX_TRIES // 3 :] if path.xpath.endswith(")[1]")]
    return others[: MAX_TRIES // 2] + counted[: MAX_TRIES // 3] + firsts[: MAX_TRIES // 3]


def looks_of(texts: Sequence[str], cut: Cut) -> list[Path]:
    """XPath tests that these texts, as yet uncut, pass: for a caption inside them, a unit or a pattern."""
    if cut.after.rstrip().endswith(CAPTION_ENDS) and len(cut.after) > 2:
        caption = literal(cut.after.strip())
        if all(text.startswith(cut.after) for text in texts):
            return [Path(f"starts-with(normalize-space(), {caption})")]
        return [Path(f"contains(., {caption})")]
    if max(map(len, texts)) > LINE_CHARS:
        return []
    marks = [text for text in (cut.after, cut.before) if any(map(str.isalpha, text))]
    # Of an address's lines, the town's is the one with the comma that it is cut at.
    is_at_comma = cut.before.strip() == "," or (cut.split.strip() == "," and cut.part)
    if is_at_comma and all("," in text for text in texts):
        marks.append(",")
    # The words of a single text are its own, but a figure's unit is not.
    if all(map(is_figure, texts)) or (len(set(texts)) > 2 and max(map(len, texts)) <= SHORT_CHARS // 3):
        shared = shared_tokens([*texts, *texts]).difference(calendar_words(texts[0]))
        marks += sorted((token for token in shared if all(token in text for text in texts)), key=_plainness)
    elif len(set(texts)) > 2:
        marks += sorted(set.intersection(*(set(_UNIT_AFTER_NUMBER.findall(text)) for text in texts)))
    marks += (sign for sign in ("www.", "@") if all(sign in text and kind_of(text) for text in texts))
    tests = [f"contains(., {literal(mark)})" for mark in marks[:2]]
    patterns = {re.sub(r"[0-9]", "9", normalize_space(text)) for text in texts}
    if len(patterns) == 1 and kind_of(texts[0]) in ("phone", "year"):
        tests.insert(0, f'translate(normalize-space(), "012345678", "999999999")={literal(patterns.pop())}')
    return [Path(test, AnchorKind.PHRASE) for test in tests]


def profiled(field: Field, pages: PageSet, *, positional: bool = False, kept: Collection[str] = ()) -> Field:
    """The field with its profile, and with the placeholders that it meets, other than `kept`, as blanks."""
    texts = [texts_of(field, unit.scope) for unit in pages.units]
    # A film may be called "Unknown".
    spared = {*kept, *(text for unit in pages.units for text in unit.headings if text.isalpha())}
    blanks = [text for own in texts for text in own if is_placeholder(text) and text not in spared]
    if blanks:
        field = replace(field, blanks=tuple(dict.fromkeys([*field.blanks, *blanks])))
        texts = [texts_of(field, unit.scope) for unit in pages.units]
    # A link may be anything, and so may a headline: a book may be called 1984.
    headlines = sum(
        bool(own) and _is_headline(own[0], unit) for own, unit in zip(texts, pages.units, strict=True)
    )
    is_link = field.format is not None and field.format.type == "url"
    is_free = is_link or 2 * headlines > len(pages) or bool(pages.outer and not positional)
    return replace(field, profile=take_profile(texts, positional=positional, free=is_free))


def _is_headline(text: str, unit: Unit) -> bool:
    key = match_key(text)
    return any(match_key(own).startswith(key) for own in (unit.title, *unit.headings))


def path_rank(path: Path, exact: bool) -> tuple[bool, bool, int, int]:
    return path.anchor >= AnchorKind.COUNTED, exact and "//" in path.xpath, path.anchor, path.length


def _best_rule(
    offer: Offer, judge: Judge, wanted: Sequence[int], empty: Sequence[int], allowed: float
) -> tuple[Choice | None, dict[int, Outcome]]:
    best: tuple[float, Choice | None, dict[int, Outcome]] = (len(wanted) + allowed, None, {})
    order, seeds, tried = [*wanted, *empty], [wanted[0]], set()
    for seed in seeds:
        for choice in offer(seed):
            # A position that fits the sample is no better than a name that nearly does.
            loss = allowed / 2 if choice.anchor >= AnchorKind.COUNTED else 0.0
            if loss >= best[0] or choice.rule in tried or judge(choice.rule, seed) is not Outcome.RIGHT:
                continue
            tried.add(choice.rule)
            if trial := _trial(choice.rule, judge, order, best[0] - loss, allowed):
                best = (loss + trial[0], choice, trial[1])
                if trial[0] == 0:
                    return best[1:]
        failed = [i for i in wanted if i not in seeds and best[2].get(i) is not Outcome.RIGHT]
        if failed and len(seeds) < MAX_RULES:
            seeds.append(min(failed, key=order.index))
    return best[1:]


def _trial(
    rule: Rule, judge: Judge, order: list[int], limit: float, allowed: float
) -> tuple[float, dict[int, Outcome]] | None:
    """The rule's loss and outcomes, unless it reaches `limit`. A unit that it fails on goes to the front."""
    outcomes, missed, wrong = {}, 0, 0
    for index in list(order):
        outcome = outcomes[index] = judge(rule, index)
        if outcome in (Outcome.MISSED, Outcome.WRONG):
            missed += outcome is Outcome.MISSED
            wrong += outcome is Outcome.WRONG
            order.remove(index)
            order.insert(0, index)
            if wrong > allowed or missed + 2 * wrong >= limit:
                return None
    return missed + 2 * wrong, outcomes


def _outcome(found: list[str], wanted: list[str]) -> Outcome:
    if not found:
        return Outcome.MISSED if wanted else Outcome.BLANK
    if len(found) != len(wanted):
        return Outcome.WRONG
    # Of a very long text, a column holds only the start.
    is_same = all(
        a == b or (len(b) > LINE_CHARS and a[:LINE_CHARS] == b[:LINE_CHARS] and len(a) >= len(b))
        for a, b in zip(found, wanted, strict=True)
    )
    return Outcome.RIGHT if is_same else Outcome.WRONG


def _is_unstruck(column: Column) -> bool:
    """A price or a date may be struck out on any later day, though none was in the sample."""
    if not column.is_shown or struck_on_page(column.node.holder):
        return False
    for index, spans in column.spans.items():
        leaves = column.pages.units[index].leaves[spans[0][0] : spans[0][1]]
        if any(leaf.is_struck for leaf in leaves):
            return True
    return any(map(is_priced if column.pages.outer else may_be_struck, (column.whole or column).texts))


def may_be_struck(text: str) -> bool:
    return is_priced(text) or kind_of(text) == "date"


def is_priced(text: str) -> bool:
    return len(text) <= SHORT_CHARS and PRICE.search(text) is not None


def _plainness(token: str) -> tuple[bool, int, str]:
    """A unit or a currency sign says more than a comma."""
    return token in ".,:-()", -len(token), token
