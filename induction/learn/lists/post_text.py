"""The rule for a post's text: its element, less the board's own parts inside it.

    <div class="body"><p class="by">Ann, 3 May</p>It leaks.<div class="signature">Ann's shed</div></div>

keeps `div.body`, and drops the byline and the signature.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from induction.learn.columns.column import Cell, Column
from induction.learn.columns.nodes import Node
from induction.learn.columns.profile import markup_names
from induction.learn.columns.types import (
    EDITED,
    LINE_CHARS,
    SHORT_CHARS,
    is_edit_note,
)
from induction.learn.lists.post_features import CLUES, is_free
from induction.learn.rules.containers import container_rule
from induction.learn.rules.steps import normalize_space, plain_step
from induction.learn.shares import NEARLY_ALL, SOME
from induction.page.blocks import text_blocks
from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.paths import literal, tag_of, tag_test
from induction.page.tags import HEADING_TAGS
from induction.page.xpath import exists, select_elements
from induction.wrapper.records import Passage

_QUOTATION = re.compile(r"quot|code|spoiler|cite|zitat", re.IGNORECASE)
# A small sample may have had no signature.
_SIGNATURE = 'div[contains(@class, "signature")]'
# Boards draw a line of underscores or dashes above a signature.
_SIGNATURE_RULE = re.compile(r"_{8,}|-{8,}|--")
_BOLD_FIRST_LINE = (
    "node()[self::* or normalize-space()][1][self::b or self::strong][following-sibling::node()[1][self::br]]"
)
_SHORT_PARTS = (
    f"(* | */* | */*/*)[string-length(normalize-space()) < {2 * SHORT_CHARS}][not(ancestor::blockquote)]"
)
_FIGURE = re.compile(r"\d+")
_EDIT_OPENING = re.compile(rf"\W*(?:\w+ )?\w*(?:{EDITED.pattern})\w*", re.IGNORECASE)


def passage_of(body: Column, byline: list[Column]) -> Passage | None:
    """None if no rule selects the body."""
    elements = {index: [cell.nodes[0].element] for index, cell in body.cells.items()}
    keep = container_rule(body.pages, elements, many=False, exact=True)
    if keep is None:
        return None
    drop = [*_nested(body), *_byline_lines(body, byline), *_subject(body)]
    drop += (xpath for xpath in _boilerplate(body) if not _takes_the_text(xpath, body))
    drop += (xpath for xpath in _notices(body, drop) if not _takes_the_text(xpath, body))
    return Passage(keep.rule.xpath, tuple(dict.fromkeys([*drop, _SIGNATURE])), _signature_rule(body))


def _takes_the_text(drop: str, body: Column) -> bool:
    """One post's text may have a class such as `edited`, beside the name that all the others have."""
    elements = [cell.nodes[0].element for cell in body.cells.values()]
    emptied = sum(not text_blocks(own, set(select_elements(own, drop))) for own in elements)
    return emptied > SOME * len(elements)


def innermost_named(body: Column) -> Column:
    """Of wrappers with the same text, an outer one may hold a signature on another page."""
    options = [{index: cell.nodes for index, cell in body.cells.items()}, *body.twins]

    def merit(nodes: dict[int, Sequence[Node]]) -> tuple[bool, int]:
        element = next(iter(nodes.values()))[0].holder
        is_own = not all(is_free(own[0].holder) for own in nodes.values()) and not any(
            own[0].place for own in nodes.values()
        )
        depth = sum(1 for _ in element.iterancestors())
        is_named = is_own and bool(markup_names(element))
        return is_named or is_own, depth if is_named else -depth

    best = max(options, key=merit)
    return Column(body.pages, {index: Cell(best[index], cell.values) for index, cell in body.cells.items()})


def _nested(body: Column) -> list[str]:
    """The replies inside a post's text, where a thread nests them there."""
    roots = {unit.root for unit in body.pages.units}
    for cell in body.cells.values():
        for inner in cell.nodes[0].element.iterdescendants():
            if inner in roots:
                return [f".//{plain_step(inner).xpath}"]
    return []


def _byline_lines(body: Column, byline: list[Column]) -> Iterator[str]:
    """For an author or a date inside the body, the largest part around it that is a short line."""
    units = body.pages.units
    for column in byline:
        nests = {}
        for index, cell in column.cells.items():
            top = body.cells[index].nodes[0].element if index in body.cells else None
            line = [cell.nodes[0].holder, *cell.nodes[0].holder.iterancestors()]
            inside = line[: line.index(top)] if top in line else []
            if short := [own for own in inside if len(units[index].text(Node(own))) <= 2 * SHORT_CHARS]:
                nests[top] = short
        # Around a one-word reply's byline, the whole text is a short line too.
        depth = min(map(len, nests.values()), default=0)
        lines = {top: short[depth - 1] for top, short in nests.items()}
        if len(lines) > NEARLY_ALL * len(body.cells):
            bodies = body.pages.records(
                [[top] if (top := _top(body, at)) in lines else [] for at in range(len(units))]
            )
            wanted = {index: [lines[unit.root]] for index, unit in enumerate(bodies.units)}
            if choice := container_rule(bodies, wanted, many=False, exact=True):
                yield choice.rule.xpath


def _subject(body: Column) -> list[str]:
    """The heading that every post opens with, as in an archive of mail."""
    firsts = [next(iter(cell.nodes[0].element), None) for cell in body.cells.values()]
    tags = {None if first is None else str(first.tag) for first in firsts}
    if len(firsts) > 2 and len(tags) == 1 and tags <= HEADING_TAGS:
        return [f"*[1][self::{tags.pop()}]"]
    bold = sum(exists(cell.nodes[0].element, _BOLD_FIRST_LINE) for cell in body.cells.values())
    return [_BOLD_FIRST_LINE] if bold > max(2, NEARLY_ALL * len(firsts)) else []


def _notices(body: Column, drop: Sequence[str]) -> list[str]:
    """Short parts with no name that nearly every post has, as "Like (3)", and notes of edits."""
    lengths: dict[tuple[str, str], list[int]] = defaultdict(list)
    edits: Counter[tuple[str, str]] = Counter()
    for index, cell in body.cells.items():
        top, unit = cell.nodes[0].element, body.pages.units[index]
        dropped = {own for xpath in drop for part in select_elements(top, xpath) for own in part.iter()}
        phrases = {}
        for part in top.xpath(_SHORT_PARTS):
            if (
                part in unit.spans
                and part not in dropped
                and (text := normalize_space(part.xpath("string()")))
            ):
                phrases[tag_of(part), max(_FIGURE.split(text), key=len).strip()] = len(text)
                # A poster's own "Update 3 May" is in a plain paragraph.
                if (opening := _EDIT_OPENING.match(text)) and is_edit_note(text) and not is_free(part):
                    edits[tag_of(part), opening[0]] += 1
        for key, length in phrases.items():
            lengths[key].append(length)
    tests = [
        f"{tag_test(tag)}[starts-with(normalize-space(), {literal(words)})]"
        for (tag, words), n in edits.items()
        if n > 1
    ]
    found = [f".//{test}[string-length(normalize-space()) < {2 * SHORT_CHARS}]" for test in tests]
    for (tag, phrase), own in lengths.items():
        if len(own) > max(3, NEARLY_ALL * len(body.cells)) and any(map(str.isalpha, phrase)):
            # A figure in it may grow by a few digits.
            is_short = f"string-length(normalize-space()) < {max(own) + 4}"
            found.append(f".//{tag_test(tag)}[contains(normalize-space(), {literal(phrase)})][{is_short}]")
    return found


def _top(body: Column, index: int) -> Element:
    return body.cells[index].nodes[0].element if index in body.cells else body.pages.units[index].root


def _boilerplate(body: Column) -> Iterator[str]:
    """The named parts in the body, or in its wrappers, that are signatures, buttons or notices."""
    texts = defaultdict(list)
    for index, cell in body.cells.items():
        unit, pending = body.pages.units[index], [(cell.nodes[0].element, "")]
        for parent, path in pending:
            for child in parent:
                names = markup_names(child)
                if (
                    child in unit.spans
                    and not is_free(child)
                    and not _QUOTATION.search(f"{child.tag!s} {names}")
                ):
                    step = path + plain_step(child).xpath
                    if step.endswith("]"):
                        texts[step, " ".join(name_words(names))].append(unit.text(Node(child)))
                    if path.count("/") < 2:
                        pending.append((child, f"{step}/"))
    for (step, words), own in texts.items():
        openings = Counter(text[:8] for text in own if text)
        is_notice = openings.total() > max(2, NEARLY_ALL * len(body.cells)) and max(
            openings.values()
        ) > NEARLY_ALL * len(own)
        is_short = max(map(len, own)) <= LINE_CHARS
        if any(own) and (
            CLUES["boilerplate"].search(words) or all(map(is_edit_note, own)) or (is_notice and is_short)
        ):
            yield step


def _signature_rule(body: Column) -> str:
    """The line that the board, and not a poster, puts above signatures."""
    rules: Counter[str] = Counter()
    for index, spans in body.spans.items():
        leaves = body.pages.units[index].leaves[spans[0][0] : spans[0][1]]
        if any(_SIGNATURE_RULE.fullmatch(leaf.text) for leaf in leaves):
            lines = {block.text for block in text_blocks(body.cells[index].nodes[0].element)}
            rules.update(filter(_SIGNATURE_RULE.fullmatch, lines))
    # Seventeen underscores are what the oldest boards draw, and no poster types.
    usual = (
        rule
        for rule, count in rules.most_common()
        if count > max(2, len(body.cells) / 10) or rule == "_" * 17
    )
    return next(usual, "")
