"""One feature vector for a column, whichever task ranks it. No feature names a site or one site's class.

    <h1>Kettle</h1><p>Price: <b itemprop="price">£12</b></p>

The column of `£12` has `kind_price` 1, `marked` 1, `declared` 1 and `offset` near 0, among a hundred others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from math import copysign, log1p
from statistics import fmean, median_low

from induction.learn.columns.candidates import candidates
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column, match_key
from induction.learn.columns.cuts import is_ragged, shared_tokens, value_runs
from induction.learn.columns.facts import is_fact
from induction.learn.columns.form import form_features
from induction.learn.columns.lexicon import CORE_CONCEPTS, concepts, names_a_value
from induction.learn.columns.profile import digit_share, markup_names, shape
from induction.learn.columns.types import KINDS, LINE_CHARS, SHORT_CHARS, date_span, kind_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.shares import MOST, NEARLY_ALL
from induction.page.hints import Role, is_side_box, roles
from induction.page.linked_data import SCRIPTS
from induction.page.model import Element
from induction.page.paths import classes_of, tag_of
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import COLONS, text_size

_TAG_GROUPS = {
    "h1": {"h1"},
    "heading": HEADING_TAGS,
    "bold": {"b", "strong"},
    "item": {"li"},
    "cell": {"td", "dd"},
    "paragraph": {"p"},
    "time": {"time"},
    "control": {"button", "label", "input"},
}
# Names further up than this describe the whole page.
_REGION_LEVELS = 8
_PLACE_FEATURES = (
    "leaves lines linked unseen struck template_leaves holds_caption depth_in_unit own_text_before "
    "own_text_held"
).split()
# One page may be odd, so what is quick to tell is judged on this many.
_VOTERS = 3
_PLACE_CLASSES = frozenset("first last odd even alt".split())
_HEADING_LIKE = HEADING_TAGS | {"b", "strong"}
_ARROWS = frozenset(">»›→")
_MAX_INNER_ELEMENTS = 60
_OTHER_THINGS = re.compile(
    r"(?:[\w']+ ){0,6}(?:also (?:viewed|bought|like|liked)|recently viewed|bought together)\b.{0,20}"
    r"|(?:related|similar|recommended|nearby|comparable) (?!tags|topics|categor|keywords)(?:\w+ )?\w+s"
    r"(?:\W*| (?:in|near|for|from|by|at)\b.{0,30})"
    r"|sponsored(?: \w+)?\W*|more (?:from|like) this\b.{0,20}|(?:compare )?(?:competitors|alternatives)\W*"
    r"|ähnliche \w+|kunden kauften auch\W*|zuletzt angesehen\w*|\w+ similaires|vous aimerez aussi\W*"
    r"|productos (?:relacionados|similares)|prodotti correlati|похожие \w+|вы смотрели|関連商品|猜你喜欢",
    re.IGNORECASE,
)
_OTHER_THINGS_KEY = re.compile(
    r"related(?!_?(?:tag|topic|categor))|similar|recommend|nearby|upsell", re.IGNORECASE
)
_REVIEWS = re.compile(r"(?:\w+ )?reviews\W*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?。…]$")


def column_features(column: Column) -> dict[str, float]:
    features: dict[str, float] = {}
    for part in (_spread, _looks, _composition, form_features, _names, _place, _echoes):
        features |= part(column)
    return features


def own_names(column: Column, levels: int = 1) -> str:
    """The names in the markup of the column's element, its wrappers, and `levels - 1` ancestors more."""
    if column.cut.json:
        return " ".join(column.cut.json.split(".")[-2:])
    index, _ = column.sample[0]
    names = [column.node.place[1:]] if column.node.is_attribute else []
    names += (markup_names(element) for element in own_elements(column, levels))
    names += (markup_names(twin[index][0].holder) for twin in column.twins if index in twin)
    return " ".join(names)


def own_elements(column: Column, levels: int = 1) -> list[Element]:
    """The first cell's element and its ancestors, through `levels` that each hold more than the last."""
    index, cell = column.sample[0]
    spans, holder = column.pages.units[index].spans, cell.nodes[0].holder
    found, span = [holder], spans.get(holder)
    for element in islice(holder.iterancestors(), _REGION_LEVELS):
        levels -= spans.get(element) != span
        span = spans.get(element)
        if not levels or span is None:
            break
        found.append(element)
    return found


def inner_elements(column: Column) -> list[Element]:
    """Those inside the first cell's element that hold all of its text, as a row's heading and its link do."""
    index, cell = column.sample[0]
    spans, node = column.pages.units[index].spans, cell.nodes[0]
    if node.place or node.element not in spans:
        return []
    inside = islice(node.element.iterdescendants(), _MAX_INNER_ELEMENTS)
    return [element for element in inside if spans.get(element) == spans[node.element]]


def is_declared(column: Column) -> bool:
    """Whether the page states the value for machines: in JSON-LD, microdata or a `<meta>`."""
    if column.cut.json:
        return column.reader is not None and column.reader.rules[0].xpath == SCRIPTS
    return column.node.holder.tag == "meta" or any("itemprop" in own.attrib for own in own_elements(column))


def is_breadcrumb(column: Column) -> bool:
    """By its markup's names, or by the arrow between it and the link before it."""
    if "crumb" in f"{own_names(column, 3)} {column.cut.json}".lower():
        return True
    index, _ = column.sample[0]
    start = column.spans[index][-1][0] if index in column.spans else 0
    leaves = column.pages.units[index].leaves[max(0, start - 2) : start + 1]
    is_arrowed = len(leaves) == 3 and leaves[1].text in _ARROWS
    return is_arrowed and leaves[0].in_link and leaves[2].in_link and not column.pages.outer


def is_any_item(column: Column) -> bool:
    """Whether it is, say, the third of however many like values."""
    return bool(column.position) and not (column.stands_apart or float(column.crowd).is_integer())


def copies(column: Column) -> list[Column]:
    """The other candidates that give the same values, such as the declared twin of a shown price."""
    index, counts = column.pages.remembered(_by_value), Counter[Column]()
    for unit, _ in column.sample:
        counts.update(index.get((unit, column.keys[unit]), ())[:SHORT_CHARS])
    return [
        other for other, count in counts.items() if 2 * count > len(column.sample) and other is not column
    ]


def _by_value(pages: PageSet) -> dict[tuple[int, str], list[Column]]:
    index = defaultdict(list)
    for column in candidates(pages):
        if column.distinct > 1:
            for place in column.keys.items():
                index[place].append(column)
    return index


def _spread(column: Column) -> dict[str, float]:
    cut, pages = column.cut, column.pages
    counts = [len(cell.values) for cell in column.cells.values()]
    return {
        "is_record": pages.outer is not None,
        "fill": column.fill,
        "variety": (column.distinct - 1) / max(1, len(counts) - 1),
        "surprisal": fmean(pages.surprisal.get(text, 1.0) for text in column.texts),
        "many": column.many,
        "count": log1p(median_low(counts) - 1),
        "count_varies": len(set(counts)) > 1,
        "crowd": log1p(column.crowd - 1),
        "position": column.position,
        "any_item": is_any_item(column),
        "stands_apart": column.stands_apart,
        "twins": len(column.twins),
        "cut_after": bool(cut.after),
        "cut_before": bool(cut.before),
        "cut_part": bool(cut.part),
        "cut_list": bool(cut.split and not cut.part),
        "cut_words": any(map(str.isalpha, cut.after + cut.before)),
        "joined": cut.join,
    }


def _looks(column: Column) -> dict[str, float]:
    texts = column.texts
    sizes, share = sorted(map(text_size, texts)), 1 / len(texts)
    kinds, shapes = Counter(map(kind_of, texts)), Counter(map(shape, texts))
    features = {f"kind_{kind}": kinds[kind] * share for kind in KINDS}
    digits = [digit_share(text) for text in texts]
    features |= {
        "size": log1p(median_low(sizes)),
        "size_spread": log1p(sizes[-1]) - log1p(sizes[0]),
        "words": log1p(median_low(text.count(" ") for text in texts)),
        "digits": median_low(digits),
        "digits_mixed": min(sum(map(bool, digits)), digits.count(0)) * share,
        "one_shape": max(shapes.values()) * share,
        "one_kind": max(kinds.values()) * share,
        "capital": sum(text[0].isupper() for text in texts) * share,
        "lower": sum(text[0].islower() for text in texts) * share,
        "sentence": sum(_SENTENCE_END.search(text[-1]) is not None for text in texts) * share,
        "ragged": sum(map(is_ragged, texts)) * share,
        "colon": sum(": " in text or "：" in text for text in texts) * share,
        "commas": sum(", " in text for text in texts) * share,
        "holds_date": sum(date_span(text) is not None for text in texts) * share,
    }
    return features


def _composition(column: Column) -> dict[str, float]:
    """Whether a text is one value, or has template words around or between several."""
    texts = list(dict.fromkeys(column.texts))
    text = texts[0][:LINE_CHARS]
    runs = value_runs(text, shared_tokens(texts)) if len(texts[0]) <= LINE_CHARS else []
    between = "".join(text[end:start] for (_, end), (start, _) in pairwise(runs))
    items = lists_from(column)
    return {
        "runs": len(runs),
        "words_between": any(char.isalpha() or char in "|·•:" for char in between),
        "words_before": bool(runs) and any(map(str.isalpha, text[: runs[0][0]])),
        "words_after": bool(runs) and any(map(str.isalpha, text[runs[-1][1] :])),
        "opens_list": any(is_first_item(column, own) for own in items),
        "in_list_place": bool(items),
    }


def lists_from(column: Column) -> list[Column]:
    """The list columns that start where this one does."""
    index, _ = column.sample[0]
    start = column.spans[index][0][0] if index in column.spans else -1
    return [
        own for own in column.pages.remembered(_lists_by_start).get((index, start), ()) if own is not column
    ]


def is_first_item(column: Column, items: Column) -> bool:
    """Whether the column is only the first value of that list, or the whole list as one text."""
    if column.many or column.whole or len(items.cells) < NEARLY_ALL * len(column.cells):
        return False
    same = 0
    for index, cell in column.sample:
        same += index in items.cells and cell.values[0].startswith(items.cells[index].values[0])
    return same > NEARLY_ALL * len(column.sample)


def _lists_by_start(pages: PageSet) -> dict[tuple[int, int], list[Column]]:
    found = defaultdict(list)
    for column in candidates(pages):
        for index, spans in column.spans.items() if column.many and not column.whole else ():
            found[index, spans[0][0]].append(column)
    return found


def _names(column: Column) -> dict[str, float]:
    own, near = own_elements(column), own_elements(column, 3)
    holder, caption = own[0], column.caption
    region = frozenset().union(*map(roles, _boxes_beside_headline(column)))
    close = frozenset().union(*map(roles, near))
    tags = {element.tag for element in own} | {child.tag for child in islice(holder, 1) if len(holder) == 1}
    features = {f"tag_{name}": float(not tags.isdisjoint(group)) for name, group in _TAG_GROUPS.items()}
    features |= {f"in_{role}": float(role in region) + (role in close) for role in Role}
    if column.is_marked and is_fact(column.pages, caption):
        features["in_chrome"] = 0  # A wiki's infobox is an `aside`, and no part of the frame.
    features["among_others"] = is_among_other_things(column)
    features["in_promo"] = max(features["in_promo"], features["among_others"])
    features["in_reviews"] = _is_in_reviews(column)
    near_names = own_names(column, 3)
    features |= {
        "caption": bool(caption),
        "marked": column.is_marked,
        "labelled": column.is_labelled,
        "caption_colon": caption.endswith(COLONS),
        "caption_words": len(caption.split()),
        "caption_known": names_a_value(f"{caption} {column.cut.after} {column.cut.before}"),
        "name_known": names_a_value(own_names(column), in_markup=True),
        "near_name_known": names_a_value(near_names, in_markup=True),
        "core_concept": not CORE_CONCEPTS.isdisjoint(
            concepts(f"{caption} {column.cut.after} {own_names(column)}")
        ),
        "json_from_title": _json_distance(column),
        "named": bool(concepts(own_names(column))),
        "breadcrumb": is_breadcrumb(column),
        "declared": is_declared(column),
        "attribute": column.node.is_attribute,
        "address": column.is_link,
        "json": column.cut.json.count(".") + bool(column.cut.json),
        "text_node": column.node.is_text,
    }
    return features


def slips_aside(column: Column) -> bool:
    """Whether it is in a side box on some pages only, as the first price is where a page has none."""
    units = [] if column.pages.outer else column.spans
    return len({any(map(is_side_box, _boxes_beside_headline(column, index))) for index in units}) > 1


def _boxes_beside_headline(
    column: Column, index: int | None = None, levels: int | None = _REGION_LEVELS
) -> Iterator[Element]:
    """A cell's element and its ancestors. One that holds the headline too says nothing of it."""
    index = column.sample[0][0] if index is None else index
    spans, headline = column.pages.units[index].spans, column.pages.headlines[index]
    holder = column.cells[index].nodes[0].holder
    for element in (holder, *islice(holder.iterancestors(), levels)):
        start, end = spans.get(element, (0, 0))
        if start <= headline < end:
            return
        yield element


def is_among_other_things(column: Column) -> bool:
    """Whether a box around it opens with a heading such as "You may also like", or has such a key."""
    if column.cut.json:
        return _OTHER_THINGS_KEY.search(column.cut.json.rpartition(".")[0]) is not None
    return any(map(_OTHER_THINGS.fullmatch, chain([column.caption], _box_headings(column))))


def is_under_reviews(column: Column) -> bool:
    return any(map(_REVIEWS.fullmatch, _box_headings(column)))


def _box_headings(column: Column) -> Iterator[str]:
    """For each box around it, the text that it opens with, and a heading that stands right before it."""
    index = column.sample[0][0]
    unit, place = column.pages.units[index], column.spans.get(index, [(0, 0)])[0][0]
    captions = captions_of(column.pages).of(index).values()
    nearest = max((own.leaf for own in captions if own.is_heading and own.leaf < place), default=0)
    # A page builder wraps a teaser's value in twenty boxes.
    for box in _boxes_beside_headline(column, levels=None) if not column.pages.outer else ():
        start, end = unit.spans.get(box, (0, 0))
        # A side bar that opens with teasers goes on under other headings.
        if start < nearest and column.pages.is_template_text(unit.leaves[nearest].text):
            return
        if end - start > 2:
            yield unit.leaves[start].text
            before = box.getprevious()
            if (
                before is not None
                and before.tag in _HEADING_LIKE
                and unit.spans.get(before) == (start - 1, start)
            ):
                yield unit.leaves[start - 1].text


def _is_in_reviews(column: Column) -> bool:
    """Whether it is in a large box of readers' reviews, unlike the line that counts them."""
    index, _ = column.sample[0]
    spans, headline = column.pages.units[index].spans, column.pages.headlines[index]
    for element in column.node.holder.iterancestors():
        start, end = spans.get(element, (0, 0))
        if start <= headline < end:
            break
        if end - start > SHORT_CHARS and "review" in markup_names(element).lower():
            return True
    return False


def _json_distance(column: Column) -> int:
    """How many keys lie between it and the nearest object that holds the page's headline, or else the top."""
    if not column.cut.json:
        return -1
    owners = column.pages.remembered(_title_owners)
    path = column.cut.json
    distances = [path.count(".") - own.count(".") for own in owners if path.startswith(own)]
    return min(distances, default=_REGION_LEVELS if owners else path.count("."))


def _title_owners(pages: PageSet) -> set[str]:
    owners = set()
    for unit, headline in islice(zip(pages.units, pages.headlines, strict=True), 2):
        title = [unit.leaves[headline].text] if unit.leaves else None
        for source in unit.json:
            owners |= {
                path.rpartition(".")[0] + "." for path, values in source.paths.items() if values == title
            }
    return owners


def _place(column: Column) -> dict[str, float]:
    pages, captions = column.pages, captions_of(column.pages)
    totals: dict[str, float] = defaultdict(float)
    offsets, sampled = [], [index for index, _ in column.sample if index in column.spans]
    for index in sampled:
        unit, (start, end) = pages.units[index], column.spans[index][0]
        leaves = unit.leaves[start : min(end, start + SHORT_CHARS)] or unit.leaves[:1]
        offsets.append(start - pages.headlines[index])
        information = pages.information[index]
        totals["leaves"] += log1p(end - start)
        totals["lines"] += log1p(sum(leaf.gap == "\n" for leaf in leaves[1:]))
        totals["linked"] += fmean(leaf.in_link for leaf in leaves)
        totals["unseen"] += leaves[0].is_unseen
        totals["struck"] += leaves[-1].is_struck
        totals["template_leaves"] += fmean(pages.is_template_text(leaf.text) for leaf in leaves)
        inside = (captions.of(index).get(at) for at in range(start, start + len(leaves)))
        totals["holds_caption"] += any(own and (own.is_marked or own.is_heading) for own in inside)
        totals["depth_in_unit"] += start / len(unit.leaves)
        totals["own_text_before"] += information[start] / max(1, information[-1])
        totals["own_text_held"] += (information[end] - information[start]) / max(1, information[-1])
    features = {name: totals[name] / max(1, len(sampled)) for name in _PLACE_FEATURES}
    offsets.sort()
    offset = median_low(offsets or [0])
    features["offset"] = copysign(log1p(abs(offset)), offset)
    features["distance"] = log1p(abs(offset)) if offsets else -1
    return features | _surroundings(column)


def _surroundings(column: Column) -> dict[str, float]:
    """How far up it meets the headline, and what the site tree says of the part that it stands in."""
    pages, (index, cell) = column.pages, column.sample[0]
    unit, holder = pages.units[index], cell.nodes[0].holder
    headline, levels, repeats, size = pages.headlines[index], 0, 1, 0
    for element in (holder, *holder.iterancestors()) if holder in unit.spans else ():
        start, end = unit.spans.get(element, (0, len(unit.leaves)))
        size = end - start
        if start <= headline < end:
            break
        levels += 1
        if levels > 1 and (place := pages.tree.node_of.get(element)):
            repeats = max(repeats, len(place.elements.get(index, ())))
    box = pages.entropy.get(own_elements(column, 3)[-1])
    return {
        "levels_to_headline": levels,
        "shared_with_headline": size / max(1, len(unit.leaves)),
        "in_card": is_in_card(column),
        "repeated_around": log1p(repeats - 1),
        "box_entropy": box.content if box else -1,
        "box_links": box.link_density if box else -1,
    }


def is_in_card(column: Column) -> bool:
    """Whether it stands in one of several like boxes that each lead elsewhere, as teasers and reviews do."""
    votes = [_is_cell_in_card(column, index) for index, _ in thinned(column.sample, _VOTERS)]
    return fmean(votes) > MOST


def is_in_linked_box(column: Column) -> bool:
    """As `is_in_card`, whatever caption it has there, and though the first card has a class of its own."""
    for box in _boxes_beside_headline(column) if column.is_shown else ():
        items = [box, *islice(box.itersiblings("li"), 2)] if box.tag == "li" else []
        are_linked = len(items) > 2 and all(item.find(".//a") is not None for item in items)
        if are_linked or _has_twins(box):
            return True
    return False


def is_part_of_link(column: Column) -> bool:
    """Whether it is one part of a link to another page. A related job often has this one's company."""
    index, cell = column.sample[0]
    spans, link = column.pages.units[index].spans, next(cell.nodes[0].holder.iterancestors("a"), None)
    if link is None or column.pages.outer or link not in spans:
        return False
    return spans[link] != spans.get(cell.nodes[0].holder)


def _is_cell_in_card(column: Column, index: int) -> bool:
    unit, headline = column.pages.units[index], column.pages.headlines[index]
    holder = column.cells[index].nodes[0].holder
    for element in (holder, *islice(holder.iterancestors(), _REGION_LEVELS)) if holder in unit.spans else ():
        start, end = unit.spans.get(element, (0, len(unit.leaves)))
        if start <= headline < end:
            return False
        if (end - start > 1 or element.find(".//img") is not None) and _has_twins(element):
            # The first card follows the heading of them all, which is no caption of its own.
            is_first = unit.spans[holder][0] == start < end and unit.leaves[start].in_link
            return not column.caption or column.crowd > 1 or (is_first and not column.many)
    return False


def _has_twins(element: Element) -> bool:
    siblings = (
        *islice(element.itersiblings(tag_of(element)), 2),
        *islice(element.itersiblings(tag_of(element), preceding=True), 2),
    )
    kinds = []
    for own in (element, *siblings):
        names = [name for name in classes_of(own) if name not in _PLACE_CLASSES]
        kinds.append((names[:1], next(own.iter("a"), None) is not None))
    is_named = bool(kinds[0][0]) or element.tag in ("li", "article")
    return is_named and kinds[0][1] and kinds.count(kinds[0]) > 2


def _echoes(column: Column) -> dict[str, float]:
    """A value that the page repeats, in its title or for machines, is one that its makers think matters."""
    stated = column.pages.remembered(_statements)
    in_title = in_head = in_data = 0
    for index, cell in column.sample:
        key = match_key(cell.values[0])[:SHORT_CHARS]
        if len(key) > 2:
            title, head, data = stated[index]
            in_title += key in title
            in_head += key in head
            in_data += key in data or ("".join(re.findall(r"[\d.]", key)) or "?").join("\n\n") in data
    others, share = copies(column), 1 / len(column.sample)
    is_own_source = not column.is_shown and is_declared(column)
    return {
        "in_title": in_title * share,
        "in_head": 0 if is_own_source else in_head * share,
        "in_data": 0 if column.cut.json else in_data * share,
        "other_headlines": _share_of_other_headlines(column),
        "copies": log1p(len(others)),
        "shown_copy": any(other.is_shown for other in others),
        "unshown_copy": any(not other.is_shown for other in others),
        "declared_copy": any(is_declared(other) and names_a_value(own_names(other)) for other in others),
        "captioned_copy": any(other.is_marked for other in others),
        "fuller_copy": max((len(other.cells) for other in others), default=0) > len(column.cells),
    }


def _share_of_other_headlines(column: Column) -> float:
    """A teaser's text is the headline of another page."""
    owners = column.pages.remembered(_pages_by_headline)
    found = [owners.get(value, index) != index for index, cell in column.sample for value in cell.values[:3]]
    return fmean(found)


def _pages_by_headline(pages: PageSet) -> dict[str, int]:
    owners: dict[str, list[int]] = defaultdict(list)
    for index, unit in enumerate(pages.units):
        if unit.leaves and not unit.is_record:
            owners[unit.leaves[pages.headlines[index]].text].append(index)
    return {text: own[0] for text, own in owners.items() if len(own) == 1}


def _statements(pages: PageSet) -> list[tuple[str, str, str]]:
    """For each unit: the window's title, the contents of its `<meta>` elements, and its JSON-LD values."""
    found = []
    for unit in pages.units:
        contents = [] if unit.is_record else [meta.get("content", "") for meta in unit.root.iter("meta")]
        values = [
            v for source in unit.json if source.xpath == SCRIPTS for own in source.paths.values() for v in own
        ]
        data = "\n".join(match_key(value[: 2 * SHORT_CHARS]) for value in values)
        found.append((match_key(unit.title), match_key(" ".join(contents)), f"\n{data}\n"))
    return found
