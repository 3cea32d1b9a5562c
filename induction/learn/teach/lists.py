"""Rules for a list as a whole: its box, and how the items are read in it.

    <div><h5>Writers:</h5> <a>Ann Lee</a> (story), Bo Day <a class="more">more</a></div>

No path to "Ann Lee" leads to "Bo Day" too. But the box that holds both is found by its caption, and its items
are all of its texts, trimmed, but for those in the heading and in the link that was not typed.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from induction.learn.columns.column import SAMPLED_CELLS, match_key
from induction.learn.columns.cuts import Cut
from induction.learn.columns.nodes import Node, read_leaves
from induction.learn.columns.spots import finder
from induction.learn.columns.types import LINE_CHARS, has_content
from induction.learn.columns.units import PageSet
from induction.learn.rules.search import MAX_RULES, Choice, choices
from induction.learn.rules.steps import AnchorKind, Path, bare_step, named_steps
from induction.learn.teach.goals import Goal, GoalSearch
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tokens import CONJUNCTIONS
from induction.page.xpath import exists

_SEPARATORS = (",", ";", "|", "/", "·", "•", "、")
_JOINTS = tuple(f" {word} " for word in CONJUNCTIONS)
_MAX_BOX_PATHS = 12
_SHORTEST_CAPTION = 4
# Roles, notes and captions may make a list's box this many times as long as its items.
_MAX_SURPLUS = 6

Reader = tuple[str, Cut]
"""A path from the box, and the cut of what that selects."""


def list_rules(search: GoalSearch, goals: Sequence[Goal], pages: PageSet) -> list[Choice]:
    """For each way to read the box, the surest rule that meets the goals."""
    lists = [goal for goal in goals if len(goal.values or ()) > 1 and not goal.spots]
    boxes = {goal: box for goal in lists if (box := _box_of(goal, pages)) is not None}
    if not boxes:
        return []
    paths = list(_box_paths(boxes, pages))
    found: list[Choice] = []
    for rest, cut in _readers(boxes):
        rules = (Choice(cut.rule(path.xpath + rest), path.anchor, path.length + 1) for path in paths)
        found += islice((own for own in rules if search.gives_just_goals(own.rule)), 2)
    return found


def _box_of(goal: Goal, pages: PageSet) -> Element | None:
    """The element that holds all of the items, and the least besides."""
    room = _MAX_SURPLUS * sum(map(len, goal.keys)) + LINE_CHARS
    spots = finder(pages, goal.unit).find((goal.values or ("",))[0])
    sizes = {}
    for spot in [own for own in spots if not (own.node.is_attribute or own.cut.json)][: 2 * SAMPLED_CELLS]:
        for box in (spot.node.holder, *spot.node.holder.iterancestors()):
            text = match_key(Node(box).raw)
            if len(text) > room or box.tag in ("head", "body"):
                break
            if all(key in text for key in goal.keys):
                sizes[box] = (box not in pages.units[goal.unit].spans, len(text))
                break
    return min(sizes, key=sizes.__getitem__, default=None)


def _box_paths(boxes: dict[Goal, Element], pages: PageSet) -> Iterator[Path]:
    """From a caption that opens the box, and as to a single value. Inner wrappers may come and go."""
    goal, box = max(boxes.items(), key=lambda pair: len(pair[0].keys))
    unit = pages.units[goal.unit]
    captions = {_opening_word(own) for own in boxes.values()}
    caption = captions.pop() if len(captions) == 1 else ""
    if len(caption) >= _SHORTEST_CAPTION and not any(match_key(caption) in key for key in goal.keys):
        step = f"{bare_step(box[0]).xpath}[starts-with(normalize-space(), {literal(caption)})]"
        yield Path(f"{'.' * unit.is_record}//{step}/parent::{bare_step(box).xpath}", AnchorKind.CAPTION, 2)
    wrappers = takewhile(lambda outer: unit.spans.get(outer) == unit.spans.get(box), box.iterancestors())
    nodes = [Node(own) for own in (box, *islice(wrappers, MAX_RULES))][::-1]
    for choice in islice(choices(pages, goal.unit, nodes, Cut(), many=False), _MAX_BOX_PATHS):
        if choice.anchor < AnchorKind.COUNTED:
            yield Path(choice.rule.xpath, choice.anchor, choice.length)


def _opening_word(box: Element) -> str:
    """The first word of the element that the box starts with, in the singular."""
    words = Node(box[0]).text.split() if len(box) and not (box.text or "").strip() else []
    return words[0].rstrip("s:：") if words else ""


def _readers(boxes: dict[Goal, Element]) -> Iterator[Reader]:
    is_hidden = any(_has_hidden_item(goal, box) for goal, box in boxes.items())
    cut = Cut(hidden=is_hidden)
    yield from ((path, cut) for path in _element_paths(boxes))
    texts = [leaf.text for box in boxes.values() for leaf in read_leaves([box])[0] if not leaf.in_link]
    separators = [own for own in _SEPARATORS if any(own in text for text in texts)]
    cuts = [cut._replace(split=separator, trim=True) for separator in (*separators[:2], "")]
    cuts += (
        cut._replace(split=",", trim=True, joint=own) for own in _JOINTS if any(own in text for text in texts)
    )
    for trimmed in cuts:
        if path := _text_path(boxes, trimmed):
            yield path, trimmed


def _has_hidden_item(goal: Goal, box: Element) -> bool:
    shown = match_key("".join(leaf.text for leaf in read_leaves([box])[0]))
    return any(key not in shown for key in goal.keys)


def _element_paths(boxes: dict[Goal, Element]) -> Iterator[str]:
    """For each tag that all the items have, a path to them that leaves out the others with that tag."""
    for tag in sorted({bare_step(part).xpath for box in boxes.values() for part in box.iterdescendants()}):
        items: list[Element] = []
        others: list[Element] = []
        for goal, box in boxes.items():
            texts = {part: match_key(Node(part).text) for part in box.iterdescendants(tag)}
            if not goal.keys.keys() <= set(texts.values()):
                break
            items += (part for part, key in texts.items() if key in goal.keys)
            others += (part for part, key in texts.items() if key and key not in goal.keys)
        else:
            shared = (own.xpath for own in named_steps(items[0]) if own.anchor == AnchorKind.NAME)
            step = next((own for own in shared if all(exists(item, f"self::{own}") for item in items)), tag)
            others = [other for other in others if exists(other, f"self::{step}")]
            if (test := _exclusion(items, others, "self")) is not None:
                yield f"//{step}{test}"


def _text_path(boxes: dict[Goal, Element], cut: Cut) -> str:
    """To all the texts of the box but those that are no items; empty if no test tells these apart."""
    holders, others = [], []
    for goal, box in boxes.items():
        for leaf in read_leaves([box], with_hidden=True)[0]:
            keys = [match_key(value) for value in cut.apply(leaf.text) if has_content(value)]
            holders += [leaf.node.holder] if any(key in goal.keys for key in keys) else []
            others += [leaf.node.holder] if any(key not in goal.keys for key in keys) else []
    test = _exclusion(holders, others, "parent")
    return "" if test is None else f"//text()[not(ancestor::sup)]{test}"


def _exclusion(items: Sequence[Element], others: Sequence[Element], axis: str) -> str | None:
    """A predicate that the items pass and the others fail; None if a few names do not make one."""
    tests: dict[str, None] = {}
    for other in others:
        options = (own for own in _tests_of(other) if not any(exists(item, own) for item in items))
        if not any(exists(other, own) for own in tests):
            if (test := next(options, None)) is None or len(tests) == MAX_RULES:
                return None
            tests[test] = None
    if not tests:
        return ""
    test = f"not({' or '.join(tests)})"
    return f"[{test}]" if axis == "self" else f"[parent::*[{test}]]"


def _tests_of(element: Element) -> Iterator[str]:
    """What an element passes by its own tag or names, and then by those of its parent."""
    for axis, owner in (("self", element), ("parent", element.getparent())):
        for step in (bare_step(owner), *named_steps(owner)) if owner is not None else ():
            yield f"{axis}::{step.xpath}"
