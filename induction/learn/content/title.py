"""Finding where a template puts its headline."""

from collections import Counter

from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.metadata import meta_content, window_title
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import fold

# A line that is a smaller part of the declared title than this is a section's or an author's name.
_ECHO_SHARE = 0.25
# The place must give one headline on this share of the pages.
_MIN_SUPPORT = 0.6
# Fewer letters in common at the start are chance.
_OPENING_LENGTH = 8
_OPENING_SCORE = 1.4
_TAG_SCORES = {"h1": 1.0, **dict.fromkeys(HEADING_TAGS - {"h1"}, 0.4)}


def title_place(tree: SiteTree) -> SiteNode | None:
    """The place that has one line a page, which varies and which `<title>` repeats or an `h1` sets."""
    declared = [
        [fold(t) for t in (meta_content(page.document, "og:title"), window_title(page.document)) if t]
        for page in tree.pages
    ]
    lines: dict[SiteNode, dict[int, list[str]]] = {}
    for node in tree.nodes:
        for index, block in node.blocks:
            place = tree.node_of[block.box] if block.box.tag in HEADING_TAGS else node
            lines.setdefault(place, {}).setdefault(index, []).append(block.text)
    scores = {place: _score(place, found, declared) for place, found in lines.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _MIN_SUPPORT else None


def _score(place: SiteNode, lines: dict[int, list[str]], declared: list[list[str]]) -> float:
    single = {i: " ".join(found) for i, found in lines.items() if len(place.elements[i]) == 1}
    if len(single) < _MIN_SUPPORT * len(declared) or max(map(len, lines.values())) > 2:
        return 0.0
    repeats = Counter(single.values())
    total = 0.0
    for index, text in single.items():
        if repeats[text] > max(1, len(single) / 2):
            continue
        echo = max((_echo(fold(text), title) for title in declared[index]), default=0.0)
        # A heading that repeats and that the title does not echo names a section of the site.
        if echo or repeats[text] == 1:
            total += echo + _TAG_SCORES.get(place.step.tag, 0)
    return total / len(declared)


def _echo(line: str, title: str) -> float:
    """A declared title opens with the headline, or its first words; the author and the site come later."""
    share = len(line) / len(title) if line in title else 0.0
    opens = title.startswith(line[: max(_OPENING_LENGTH, int(_ECHO_SHARE * len(line)))])
    base = _OPENING_SCORE if opens else 1.0 if share >= _ECHO_SHARE else 0.0
    return base and base + share / 2
