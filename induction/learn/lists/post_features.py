"""The columns that could be a post's author, date or body, with the features that tell those apart.

A join date never changes for one author, a post's date resembles the one before, and the body holds the
post's own words and little else.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from math import log1p
from statistics import fmean

from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.profile import caption_of, markup_names
from induction.learn.columns.types import EDITED, SHORT_CHARS, date_span, is_dateline
from induction.learn.columns.units import PageSet
from induction.learn.lists.features import PROFILE_LINK
from induction.learn.lists.post_names import name_features
from induction.learn.rank.features import own_elements, own_names
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import Ranked, ranked
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL
from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import COLONS, text_size, tokens

_WORDS = {
    "person": r"author|auteur|autor|user|poster|nick|creator|member|pseudo|name\b|\bby\b|\bfn\b|\bvcard",
    "name": r"(?<!field )name\b|nick|pseudo",
    "not_name": r"title|rank|role|status|badge|banner|group|level|location|count|avatar|subject|like|reaction"
    r"|quote|thank|reply to|sig\b|signatur",
    "when": r"date|time|posted|created|published|submitted|\bago\b|permalink",
    "other_date": rf"join|regist|since|seit|anmeld|inscri|iscri|last|seen|регистр|注册|登録|{EDITED.pattern}",
    "body": r"body|content|text|message|msg|entry|prose|cooked",
    "boilerplate": r"\b(?:sig|sign|\w*signatur\w*|last ?edit\w*|edit(?:ed)?(?: ?by)?|modified"
    r"|revision|reactions?|likes?|thanks|actions|buttons|controls|toolbar|shar(?:e|ing)|ads?|advert\w*|attachments|attachbox)\b",
    "user_box": r"\b(?:profile|postprofile|user ?(?:info|details|extras)|poster ?info|author)\b",
}
_JOINED = re.compile(r"\b(?:join(?:ed| ?date)|regist(?:ered|ration)|member since)\b")
# A post names others too.
_OTHER_PERSON = re.compile(
    r"reply(?:ing)? to|quote\b|liked by|thanked|edited by|recipient|\btag(?:s|list)?\b", re.IGNORECASE
)
_LATER_EVENT = re.compile(
    r"\W*(?:(?:last |zuletzt )?(?:edited|modified|bearbeitet)|(?:last|latest) (?:reply|post))"
    r"(?: \w{2,3}){0,2}\W*",
    re.IGNORECASE,
)
_FEW_CAPTIONS = 3
_FILED_UNDER = re.compile(r"/(?:tags?|categor(?:y|ies))/", re.IGNORECASE)
CLUES = {name: re.compile(words, re.IGNORECASE) for name, words in _WORDS.items()}
# What posters themselves write with. The template's parts are other tags, or have names.
_FREE_TAGS = frozenset("p br a b i u s em strong ul ol li pre code blockquote h1 h2 h3 h4 h5 h6".split())


def post_candidates(records: PageSet, role: str) -> tuple[list[Column], list[dict[str, float]]]:
    """The columns that could be the posts' `body`, `author` or `date`, with their features."""
    offered = [own for own in ranked(records) if _may_be(role, own)]
    more = _body_features if role == "body" else _byline_features
    rows = [{**own.features, **_word_features(own.column), **more(own.column)} for own in offered]
    for own, row in zip(offered, rows, strict=True) if role == "author" else ():
        row |= name_features(own.column, records.remembered(_prose))
    for name in ("fill", "variety", "size", *(["prose"] if role == "body" else [])):
        best = max((row[name] for row in rows), default=0)
        for row in rows:
            row[f"{name}_to_best"] = row[name] - best
    kept = [at for at, row in enumerate(rows) if not _is_ruled_out(role, row)]
    # Any figure may be a date in a form that is not known, but not beside one that is.
    if role == "date" and any(is_each_posts_date(rows[at]) and offered[at].column.is_shown for at in kept):
        kept = [at for at in kept if rows[at]["holds_date"] or rows[at]["tag_time"]]
    # A picture's description is as often a rank, so it counts only where no name is shown.
    if role == "author" and any(_may_be_shown_name(rows[at]) for at in kept):
        kept = [at for at in kept if not rows[at]["attribute"]]
    return [offered[at].column for at in kept], [rows[at] for at in kept]


def _may_be_shown_name(features: Features) -> bool:
    is_full = features["fill"] > NEARLY_ALL and features["like_name"] > NEARLY_ALL
    return is_full and not features["attribute"] and features["commonest"] < NEARLY_ALL


def is_plain_author(features: Features) -> bool:
    """Whether it is a name that leads to a profile, follows "by" or precedes "wrote"."""
    signs = max(features["profile_link"], features["after_by"], features["before_verb"])
    return _may_be_shown_name(features) and signs > NEARLY_ALL and features["after_to"] < MOST


def is_each_posts_date(features: Features) -> bool:
    """Whether nearly every post has one, and another from the same person. A join date has no time of day."""
    is_full = min(features["fill"], features["kind_date"], features["has_time"]) > NEARLY_ALL
    return is_full and features["follows_person"] < MOST and not features["own_other_date"]


def is_of_later_event(column: Column) -> bool:
    return next(later_events(column), None) is not None


def later_events(column: Column) -> Iterator[tuple[int, Leaf]]:
    """The posts on which it follows "edited" or "Latest reply", each with the leaf that says so."""
    for index, spans in column.spans.items():
        leaves, start = column.pages.units[index].leaves, spans[0][0]
        leads = [(leaf, leaf.text) for leaf in leaves[max(0, start - 2) : start]]
        if leads and not is_dateline(leads[-1][1]):
            leads = leads[-1:]
        value = column.cells[index].values[0]
        leads += ((leaf, leaf.text.partition(value)[0]) for leaf in leaves[start : start + 1])
        for leaf, words in leads:
            if _LATER_EVENT.fullmatch(_without_date(words)):
                yield index, leaf
                break


def _without_date(text: str) -> str:
    start, end = date_span(text) or (0, 0)
    return text[:start] + text[end:].lstrip() if end else text


def _is_ruled_out(role: str, features: Features) -> bool:
    """When the author joined is never a post's date, and one paragraph of several is never its text."""
    if role == "date":
        return bool(features["said_other_date"])
    if role == "author":
        # Where a name is missing, the first link is a button: "Share".
        is_mixed = features["linked"] == 1 and 0 < features["profile_link"] < NEARLY_ALL
        is_button = features["in_link_text"] == 1 and features["commonest"] > MOST
        is_prose = features["like_name"] <= MOST or features["in_main_text"] >= MOST
        return (is_mixed and features["template_leaves"] > 0) or is_button or is_prose
    return max(min(features["free"], features["free_beside"]), features["twin_beside"]) > A_LITTLE


def _may_be(role: str, own: Ranked) -> bool:
    column, features = own.column, own.features
    if column.many or column.is_link or column.cut.json or 3 * column.fill < 1:
        return False
    if role == "body":
        is_whole = column.is_shown and column.cut == Cut() and not column.node.is_text
        # A text that is all link is the title of another page.
        return is_whole and column.fill > NEARLY_ALL and features["linked"] < NEARLY_ALL
    if features["size"] > log1p(SHORT_CHARS):
        return False
    if role == "author":
        return _may_be_author(column, features)
    if _is_when_they_joined(column):
        return False
    return (
        bool(features["holds_date"] or features["tag_time"] or features["digits"])
        and features["kind_number"] < 1
    )


def _is_when_they_joined(column: Column) -> bool:
    """By the class of each date in its first cell."""
    index, _ = column.sample[0]
    leaves = column.pages.units[index].leaves[slice(*column.spans.get(index, [(0, 0)])[0])]
    classes = [leaf.node.holder.get("class", "") for leaf in leaves if date_span(leaf.text)]
    return bool(classes) and all(_JOINED.search(" ".join(name_words(own))) for own in classes)


def _may_be_author(column: Column, features: Features) -> bool:
    words = f"{column.caption} {column.cut.after} {column.texts[0]} {own_names(column, 2)}"
    link = _link_in(column.node.holder)
    if column.fill <= MOST or _OTHER_PERSON.search(" ".join(name_words(words))) or _FILED_UNDER.search(link):
        return False
    # A name may have several words, so one that is counted out of a line is only a part of it.
    is_part = column.cut.split == " " or not {"_", "@"}.isdisjoint((column.cut.before, column.cut.after))
    if is_part or _is_a_caption(column):
        return False
    if min(map(len, (column.whole or column).texts)) > 2 * SHORT_CHARS:
        return False
    is_button = features["linked"] and not PROFILE_LINK.search(link)
    if column.distinct == 1 and (is_button or (column.whole and len(column.cells) > 1)):
        return False  # "Quote", "Share"
    # A picture may be all that shows who wrote it.
    is_avatar = (column.node.holder.tag, column.node.place) in (("img", "@alt"), ("a", "@title"))
    is_figure = max(features["holds_date"], features["kind_number"]) >= NEARLY_ALL
    return (column.is_shown or (is_avatar and column.distinct > 1)) and not is_figure


def _is_a_caption(column: Column) -> bool:
    """A mail's "Cc" and "Subject" vary from one to the next, and their colon may stand outside them."""
    index, _ = column.sample[0]
    end = column.spans[index][0][1] if index in column.spans else 0
    has_colon = any(leaf.text.startswith(COLONS) for leaf in column.pages.units[index].leaves[end : end + 1])
    is_usual = any(map(column.pages.is_template_text, column.texts))
    return column.texts[0].endswith(COLONS) or (has_colon and is_usual and column.distinct <= _FEW_CAPTIONS)


def _link_in(element: Element) -> str:
    """The address of the link in or around the element."""
    links = (*element.iter("a"), *element.iterancestors("a"))
    return links[0].get("href", "") if links else ""


def is_free(element: Element) -> bool:
    return element.tag in _FREE_TAGS and not element.get("class")


def _is_twin(other: Element, element: Element) -> bool:
    """Some editors give every paragraph a class, and some boards the text on each side of a quotation."""
    return bool(element.get("class")) and (other.tag, other.get("class")) == (
        element.tag,
        element.get("class"),
    )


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
    for name, pattern in CLUES.items():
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
            if words and (CLUES["boilerplate"].search(words) or CLUES["user_box"].search(words)):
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
        free = [own for own in beside if is_free(own) and own in unit.spans and unit.text(Node(own))]
        rows.append(
            {
                "prose": (prose[end] - prose[start]) / max(prose[-1], 1e-9),
                "whole_unit": (end - start) / len(unit.leaves),
                "dateline_inside": any(is_dateline(leaf.text) for leaf in leaves),
                "template_inside": any(records.is_template_text(leaf.text) for leaf in leaves),
                "repeat_first": records.census[leaves[0].text] > 1,
                "repeat_last": records.census[leaves[-1].text] > 1,
                "heading_first": leaves[0].node.holder.tag in HEADING_TAGS or leaves[0].in_link,
                "free": is_free(element),
                "free_beside": element not in unit.rows
                and (bool(free) or bool((element.tail or "").strip())),
                "twin_beside": element.tag in ("p", "span") and any(_is_twin(own, element) for own in beside),
                "free_inside": bool((element.text or "").strip()) or any(map(is_free, element)),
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
    # Neighbours on one page: a date resembles the last, a subject equals it, and a name recurs.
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
