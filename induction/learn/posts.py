"""A list as a thread: an author, a date and a body among its records' columns.

    <div class="post"><b>ferret42</b> Joined: May 2004 <i>3 June 2020</i><div>It leaks.</div></div>

Three models choose them, from the features of any column and a few more: a join date never changes for one
author, a post's date resembles the one before, and the body holds the post's own words and little else.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from math import log1p
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.column import Cell, Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.nodes import Node
from induction.learn.columns.profile import caption_of, markup_names
from induction.learn.columns.types import (
    EDITED,
    LINE_CHARS,
    SHORT_CHARS,
    date_span,
    is_dateline,
    is_edit_note,
)
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.features import copies, own_elements, own_names
from induction.learn.rank.model import Features, model
from induction.learn.rank.selection import Ranked, ranked
from induction.learn.repeats import PROFILE_LINK, Region, repeated_kinds
from induction.learn.rules.containers import container_rule
from induction.learn.rules.search import write_field
from induction.learn.rules.steps import plain_step, says
from induction.learn.shares import A_LITTLE, NEARLY_ALL
from induction.page.blocks import text_blocks
from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import text_size, tokens
from induction.wrapper.fields import Field
from induction.wrapper.records import Passage, Records

# Under this chance, a column has shown no sign of being the author or the date.
_MIN_CHANCE = 0.05
_WORDS = {
    "person": r"author|auteur|autor|user|poster|nick|creator|member|pseudo|name\b|\bby\b|\bfn\b|\bvcard",
    "name": r"(?<!field )name\b|nick|pseudo",
    "not_name": r"title|rank|role|status|badge|banner|group|level|location|count|avatar|subject|like|reaction"
    r"|quote|thank|reply to|sig\b|signatur",
    "when": r"date|time|posted|created|published|submitted|\bago\b|permalink",
    "other_date": rf"join|regist|since|seit|anmeld|inscri|iscri|last|seen|регистр|注册|登録|{EDITED.pattern}",
    "body": r"body|content|text|message|msg|entry|prose|cooked",
    "boilerplate": r"\b(?:sig|sign|\w*signatur\w*|last ?edit\w*|edit(?:ed)?(?: ?by)?|modified|revision|reactions?"
    r"|likes?|thanks|actions|buttons|controls|toolbar|shar(?:e|ing)|ads?|advert\w*|attachments|attachbox)\b",
    "user_box": r"\b(?:profile|postprofile|user ?(?:info|details|extras)|poster ?info|author)\b",
}
_PATTERNS = {name: re.compile(words, re.IGNORECASE) for name, words in _WORDS.items()}
_QUOTATION = re.compile(r"quot|code|spoiler|cite|zitat", re.IGNORECASE)
# What posters themselves write with. The template's parts are other tags, or have names.
_FREE_TAGS = frozenset("p br a b i u s em strong ul ol li pre code blockquote h1 h2 h3 h4 h5 h6".split())
# A small sample may have had no signature.
_SIGNATURE = 'div[contains(@class, "signature")]'
# Boards draw a line of underscores above a signature.
_SIGNATURE_RULE = re.compile(r"_{8,}|-{8,}")


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts of one layout."""

    layout: Records
    body: Column
    byline: dict[str, Column]

    def signature(self, index: int) -> list[str | None]:
        return [column.keys.get(index) for column in self.byline.values()]


def thread_layouts(layout: Records, records: PageSet) -> tuple[Records, ...]:
    """The replies' layout, and the opening post's if it has its own; none if the records are no posts."""
    replies = _as_posts(layout, records)
    # Dated items with no author and no prose are events, or a table's rows.
    if replies is None or ("author" not in replies.byline and max(map(len, replies.body.texts)) < LINE_CHARS):
        return ()
    found = opening_records(replies.body)
    opening = found and _as_posts(*found)
    if not opening or "author" not in opening.byline or _is_heading(opening, replies):
        return (replies.layout,)
    return replies.layout, opening.layout


def post_candidates(records: PageSet, role: str) -> tuple[list[Column], list[dict[str, float]]]:
    """The columns that could be the posts' `body`, `author` or `date`, with their features."""
    offered = [own for own in ranked(records) if _may_be(role, own)]
    more = _body_features if role == "body" else _byline_features
    rows = [{**own.features, **_word_features(own.column), **more(own.column)} for own in offered]
    for name in ("fill", "variety", "size", *(["prose"] if role == "body" else [])):
        best = max((row[name] for row in rows), default=0)
        for row in rows:
            row[f"{name}_to_best"] = row[name] - best
    kept = [at for at, row in enumerate(rows) if not _is_ruled_out(role, row)]
    return [offered[at].column for at in kept], [rows[at] for at in kept]


def _is_ruled_out(role: str, features: Features) -> bool:
    """When the author joined is never a post's date, and one paragraph of several is never its text."""
    if role == "date":
        return bool(features["said_other_date"])
    return role == "body" and min(features["free"], features["free_beside"]) > A_LITTLE


def _may_be(role: str, own: Ranked) -> bool:
    column, features = own.column, own.features
    if column.many or column.is_link or column.cut.json or 3 * column.fill < 1:
        return False
    if role == "body":
        return (
            column.is_shown and column.cut == Cut() and not column.node.is_text and column.fill > NEARLY_ALL
        )
    if features["size"] > log1p(SHORT_CHARS):
        return False
    if role == "author":
        if (
            column.distinct == 1
            and features["linked"]
            and not PROFILE_LINK.search(_link_in(column.node.holder))
        ):
            return False  # "Quote", "Share"
        return (
            column.is_shown and features["holds_date"] < NEARLY_ALL and features["kind_number"] < NEARLY_ALL
        )
    return (
        bool(features["holds_date"] or features["tag_time"] or features["digits"])
        and features["kind_number"] < 1
    )


def _link_in(element: Element) -> str:
    """The address of the link in or around the element."""
    links = (*element.iter("a"), *element.iterancestors("a"))
    return links[0].get("href", "") if links else ""


def _best(records: PageSet, role: str) -> Iterator[Column]:
    columns, rows = post_candidates(records, role)
    chances = model(role).chances(rows)
    for at in sorted(range(len(columns)), key=lambda at: -chances[at])[:3]:
        if chances[at] >= _MIN_CHANCE or role == "body":
            yield columns[at]


def _byline(records: PageSet) -> tuple[dict[str, Column], tuple[Field, ...]]:
    columns, fields = {}, []
    for role in ("author", "date"):
        for column in _best(records, role):
            # A quotation may hold a name and a date in the byline's own markup.
            if field := write_field(role, column, exact=True):
                columns[role] = column
                fields.append(_with_guests(field, column) if role == "author" else field)
                break
    return columns, tuple(fields)


def _with_guests(field: Field, author: Column) -> Field:
    """A guest's name is no link, and the sample may have had no guest. "by … on" finds it too."""
    for other in copies(author) if author.node.holder.tag == "a" else ():
        is_between = other.cut.after and other.cut.before and other.keys == author.keys
        if is_between and (spare := write_field(field.name, other, exact=True)):
            return replace(field, rules=field.rules + spare.rules)
    return field


def _as_posts(layout: Records, records: PageSet) -> Posts | None:
    byline, fields = _byline(records)
    for body in map(_innermost_named, _best(records, "body")) if fields else ():
        elements = {index: [cell.nodes[0].element] for index, cell in body.cells.items()}
        if keep := container_rule(records, elements, many=False, exact=True):
            drop = [*_byline_lines(body, list(byline.values())), *_boilerplate(body), _SIGNATURE]
            nested = _nested(body)
            passage = Passage(keep.rule.xpath, tuple(dict.fromkeys([*nested, *drop])), _signature_rule(body))
            return Posts(replace(layout, fields=fields, text=passage), body, byline)
    return None


def _innermost_named(body: Column) -> Column:
    """Of wrappers with the same text, an outer one may hold a signature on another page."""
    options = [{index: cell.nodes for index, cell in body.cells.items()}, *body.twins]

    def merit(nodes: dict[int, Sequence[Node]]) -> tuple[bool, int]:
        element = next(iter(nodes.values()))[0].holder
        is_own = not all(_is_free(own[0].holder) for own in nodes.values()) and not any(
            own[0].place for own in nodes.values()
        )
        depth = sum(1 for _ in element.iterancestors())
        is_named = is_own and bool(markup_names(element))
        return is_named or is_own, depth if is_named else -depth

    best = max(options, key=merit)
    return Column(body.pages, {index: Cell(best[index], cell.values) for index, cell in body.cells.items()})


def _is_free(element: Element) -> bool:
    return element.tag in _FREE_TAGS and not element.get("class")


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
        lines = {}
        for index, cell in column.cells.items():
            top = body.cells[index].nodes[0].element if index in body.cells else None
            line = [cell.nodes[0].holder, *cell.nodes[0].holder.iterancestors()]
            inside = line[: line.index(top)] if top in line else []
            if short := [own for own in inside if len(units[index].text(Node(own))) <= 2 * SHORT_CHARS]:
                lines[top] = short[-1]
        if len(lines) > NEARLY_ALL * len(body.cells):
            bodies = body.pages.records(
                [[top] if (top := _top(body, at)) in lines else [] for at in range(len(units))]
            )
            wanted = {index: [lines[unit.root]] for index, unit in enumerate(bodies.units)}
            if choice := container_rule(bodies, wanted, many=False, exact=True):
                yield choice.rule.xpath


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
                    and not _is_free(child)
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
            _PATTERNS["boilerplate"].search(words) or all(map(is_edit_note, own)) or (is_notice and is_short)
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


def opening_records(body: Column) -> tuple[Records, PageSet] | None:
    """On each page, the element ahead of the replies that holds a text and a date of its own."""
    records, pages = body.pages, body.pages.outer
    firsts = {unit.document: unit.root for unit in reversed(records.units)}
    name, found = plain_step(body.node.holder).xpath, {}
    for index, unit in enumerate(pages.units if pages else ()):
        if (
            pages
            and unit.document in firsts
            and (root := _opening(pages, index, firsts[unit.document], name)) is not None
        ):
            found[index] = [root]
    if (
        pages is None
        or 2 * len(found) < len(firsts)
        or not (choice := container_rule(pages, found, many=False))
    ):
        return None
    elements = [unit.scope.shown(choice.rule.xpath) for unit in pages.units]
    if any(unit.root in own for unit in records.units for own in elements):
        return None
    return Records(choice.rule.xpath), pages.records(elements)


def _opening(pages: PageSet, index: int, first_reply: Element, body_step: str) -> Element | None:
    unit, information = pages.units[index], pages.information[index]
    end = unit.spans.get(first_reply, (0, 0))[0]
    twins = unit.scope.elements(f"//{body_step}") if "[" in body_step else []
    text = next((own for own in twins if own in unit.spans and unit.spans[own][1] <= end), None)
    inside = range(*unit.spans[text]) if text is not None else range(0)
    for at in (
        sorted(range(end), key=lambda at: information[at] - information[at + 1]) if text is None else ()
    ):
        leaf = unit.leaves[at]
        is_aside = any(
            own.tag in ("h1", "h2", "h3", "nav", "aside")
            for own in (leaf.node.holder, *leaf.node.holder.iterancestors())
        )
        if (
            not (leaf.in_link or is_aside or is_dateline(leaf.text))
            and information[at + 1] - information[at] > SHORT_CHARS / 4
        ):
            text, inside = leaf.node.holder, range(at, at + 1)
            break
    for element in (text, *text.iterancestors()) if text is not None else ():
        start, stop = unit.spans[element]
        if stop > end:
            return None
        if any(is_dateline(unit.leaves[at].text) and at not in inside for at in range(start, stop)):
            return element
    return None


def _is_heading(opening: Posts, replies: Posts) -> bool:
    """A thread's heading repeats the byline of its first post."""
    firsts = {unit.document: index for index, unit in reversed(list(enumerate(replies.body.pages.units)))}
    units, echoes = opening.body.pages.units, 0
    for index, unit in enumerate(units):
        echoes += unit.document in firsts and opening.signature(index) == replies.signature(
            firsts[unit.document]
        )
    return 2 * echoes > len(units) and plain_step(opening.body.node.holder) != plain_step(
        replies.body.node.holder
    )


def flat_posts(pages: PageSet) -> tuple[Records, ...]:
    """Threads with no element around each post: a short line with a date, then loose text up to the next."""
    for region in repeated_kinds(pages):
        rows = _byline_rows(region)
        if rows is None:
            continue
        starts = {page: [rows[line][0] for line in lines] for page, lines in region.elements.items()}
        choice = container_rule(pages, starts, many=True)
        units = [
            Unit(pages.units[page].document, pages.units[page].origin, rows[line])
            for page, lines in region.elements.items()
            for line in lines
        ]
        byline, fields = _byline(PageSet(units, pages))
        names = list(byline["author"].keys.values()) if len(byline) > 1 else []
        # Some name comes again in a thread, unlike the headings of a diary.
        if choice and 1 < len(set(names)) < len(names):
            first = units[0].rows
            keep = (
                "/".join(f"following-sibling::*[1][self::{plain_step(row).xpath}]" for row in first[1:])
                or "."
            )
            stops = [f"self::{plain_step(first[0]).xpath}", *_trailers(region, rows)]
            return (
                Records(choice.rule.xpath, fields, Passage(keep, up_to=" or ".join(dict.fromkeys(stops)))),
            )
    return ()


def _byline_rows(region: Region) -> dict[Element, list[Element]] | None:
    """Each dated line with the short element that is beside them all, if loose text follows each."""
    lines = [(region.pages.units[page], line) for page, own in region.elements.items() for line in own]
    first = lines[0][1]
    if first.tag not in BLOCK_TAGS or (first.tag == "p" and not first.get("class")):
        return None
    if any(own[0].getparent() is not own[-1].getparent() for own in region.elements.values()):
        return None
    if not all(_is_line(unit, line) for unit, line in lines):
        return None
    if (
        fmean(
            any(is_dateline(leaf.text) for leaf in unit.leaves[slice(*unit.spans[line])])
            for unit, line in lines
        )
        < NEARLY_ALL
    ):
        return None
    rows = {line: [line] for _, line in lines}
    for is_before in (True, False):
        beside = [(unit, line.getprevious() if is_before else line.getnext()) for unit, line in lines]
        steps = {
            plain_step(own) if own is not None and own not in rows and _is_line(unit, own) else None
            for unit, own in beside
        }
        if (
            len(steps) == 1
            and None not in steps
            and not any(own is not None and _is_loose(own) for _, own in beside)
        ):
            for (_, line), (_, own) in zip(lines, beside, strict=True):
                rows[line].insert(0 if is_before else len(rows[line]), line if own is None else own)
    return rows if all(_opens_loose_text(own[-1]) for own in rows.values()) else None


def _is_line(unit: Unit, element: Element) -> bool:
    return element in unit.spans and 0 < len(unit.text(Node(element))) <= 2 * SHORT_CHARS


def _is_loose(element: Element) -> bool:
    return _is_free(element) and (element.tag == "p" or element.tag not in BLOCK_TAGS)


def _opens_loose_text(row: Element) -> bool:
    following = row.getnext()
    return bool((row.tail or "").strip()) or (following is not None and _is_loose(following))


def _trailers(region: Region, rows: dict[Element, list[Element]]) -> Iterator[str]:
    """Tests for what follows only a page's last post, such as a pager or a notice."""
    for page, lines in region.elements.items():
        unit = region.pages.units[page]
        inner = {plain_step(own) for own in lines[-1].itersiblings(preceding=True)}
        for element in rows[lines[-1]][-1].itersiblings():
            step = plain_step(element)
            if "[" in step.xpath and step not in inner:
                yield f"self::{step.xpath}"
            elif region.pages.is_template_text(unit.text(Node(element))):
                yield says(Node(element))


def _word_features(column: Column) -> dict[str, float]:
    index, _ = column.sample[0]
    own = " ".join(name_words(own_names(column)))
    near = " ".join(
        name_words(
            " ".join(
                markup_names(e) for e in own_elements(column, 3) if e is not column.pages.units[index].root
            )
        )
    )
    # The words before a date are its caption too.
    lead = column.texts[0][: (date_span(column.texts[0]) or (0, 0))[0]]
    said = f"{column.caption} {column.cut.after} {lead} {caption_of(column, index) if column.caption else ''}"
    features = {}
    for name, pattern in _PATTERNS.items():
        features[f"own_{name}"] = float(bool(pattern.search(own)))
        features[f"near_{name}"] = float(bool(pattern.search(near)))
        features[f"said_{name}"] = float(bool(pattern.search(said)))
    return features


def _prose(records: PageSet) -> list[list[float]]:
    """For each post, the running total of its own words: not dates, and little of what others have too."""
    totals = []
    for unit in records.units:
        amounts = [
            0.0 if is_dateline(leaf.text) else text_size(leaf.text) / records.census[leaf.text] ** 2
            for leaf in unit.leaves
        ]
        for element, (start, end) in unit.spans.items():
            words = (
                " ".join(name_words(markup_names(element)))
                if start < end and element not in unit.rows
                else ""
            )
            if words and (_PATTERNS["boilerplate"].search(words) or _PATTERNS["user_box"].search(words)):
                amounts[start:end] = [amount / 10 for amount in amounts[start:end]]
        totals.append([0.0, *accumulate(amounts)])
    return totals


def _body_features(column: Column) -> dict[str, float]:
    records, rows = column.pages, []
    for index, spans in islice(column.spans.items(), SHORT_CHARS):
        unit, prose, (start, end) = records.units[index], records.remembered(_prose)[index], spans[0]
        element, leaves = column.cells[index].nodes[0].element, unit.leaves[start:end]
        parent = element.getparent()
        beside = (*islice(element.itersiblings(preceding=True), 2), *islice(element.itersiblings(), 2))
        free = [own for own in beside if _is_free(own) and own in unit.spans and unit.text(Node(own))]
        rows.append(
            {
                "prose": (prose[end] - prose[start]) / max(prose[-1], 1e-9),
                "whole_unit": (end - start) / len(unit.leaves),
                "dateline_inside": any(is_dateline(leaf.text) for leaf in leaves),
                "template_inside": any(records.is_template_text(leaf.text) for leaf in leaves),
                "repeat_first": records.census[leaves[0].text] > 1,
                "repeat_last": records.census[leaves[-1].text] > 1,
                "heading_first": leaves[0].node.holder.tag in HEADING_TAGS or leaves[0].in_link,
                "free": _is_free(element),
                "free_beside": element not in unit.rows
                and (bool(free) or bool((element.tail or "").strip())),
                "free_inside": bool((element.text or "").strip()) or any(map(_is_free, element)),
                "only_child": parent is not None and unit.spans.get(parent) == (start, end),
            }
        )
    features = {name: fmean(row[name] for row in rows) for name in rows[0]}
    features["least_prose"] = min(row["prose"] for row in rows)
    return features


def _byline_features(column: Column) -> dict[str, float]:
    records, values = column.pages, {index: cell.values[0] for index, cell in column.cells.items()}
    is_profile, before_body, near_date, exact = [], [], [], []
    for index, cell in column.sample:
        unit, holder, prose = records.units[index], cell.nodes[0].holder, records.remembered(_prose)[index]
        is_profile.append(bool(PROFILE_LINK.search(_link_in(holder))))
        start, end = unit.span(cell.nodes[0]) or (0, 0)
        before_body.append(prose[start] / max(prose[-1], 1e-9))
        near_date.append(
            any(
                is_dateline(leaf.text)
                for leaf in (*unit.leaves[max(0, start - 2) : start], *unit.leaves[end : end + 2])
            )
        )
        span = date_span(values[index]) or (0, 0)
        exact.append((span[1] - span[0]) / len(values[index]))
    # Neighbours on one page: a date resembles the last, a subject equals it, and a name or a join date recurs.
    pairs = [
        (values[a], values[b])
        for a, b in pairwise(values)
        if records.units[a].document is records.units[b].document
    ]
    words = [(set(tokens(a)), set(tokens(b))) for a, b in pairs if a != b]
    counts = Counter(values.values())
    return {
        "profile_link": fmean(is_profile),
        "prose_before": fmean(before_body),
        "near_date": fmean(near_date),
        "date_share": fmean(exact),
        "only_time": fmean(
            re.fullmatch(r"\d\d?[:h.][\d:]+ ?\w{0,2}", text) is not None for text in column.texts
        ),
        "has_time": fmean(re.search(r"\d[:h]\d\d", text) is not None for text in column.texts),
        "same_as_last": fmean(a == b for a, b in pairs) if pairs else -1,
        "like_last": fmean(len(a & b) / max(1, len(a | b)) for a, b in words) if words else -1,
        "recurs": fmean(counts[text] > 1 for text in values.values()),
        "follows_person": _follows_person(column),
        "odd_name": fmean(len(text) == 1 or text[0] in "#0123456789" for text in column.texts),
    }


def _follows_person(column: Column) -> float:
    """Among posts that link to one profile, how often the value is the same, as a name or a join date is."""
    by_person = defaultdict(list)
    for index, person in enumerate(column.pages.remembered(_people)):
        if person and index in column.cells:
            by_person[person].append(column.cells[index].values)
    same = [len(set(values)) == 1 for values in by_person.values() if len(values) > 1]
    return fmean(same) if same else -1


def _people(records: PageSet) -> list[str]:
    found = []
    for unit in records.units:
        links = (link.get("href", "") for row in unit.rows for link in row.iter("a"))
        found.append(next(filter(PROFILE_LINK.search, links), ""))
    return found
