"""Finding where a template puts its headline.

    <title>Ferry returns | Harbour Post</title>
    <h1>Harbour Post</h1> <h2 class="head">Ferry returns</h2> <p class="by">Jo Marsh</p>

All three places have one line a page. The `h1` never varies, and the title does not repeat `p.by`.
The title opens with `h2.head` on page after page, so that is the headline.
"""

from collections import Counter, defaultdict

from induction.learn.shares import MOST, SOME
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.metadata import meta_content, window_title
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import fold

# Fewer letters in common at the start are chance.
_OPENING_LENGTH = 8
# A line scores 1 for being an `h1`, and 1 or more for being in the title.
_OPENING_SCORE = 1.4
_SUBHEADING_SCORE = 0.4


def title_place(tree: SiteTree) -> SiteNode | None:
    """The place that has one line a page, which varies and which `<title>` repeats or an `h1` sets."""
    declared = [_declared_titles(page.document) for page in tree.pages]
    lines: dict[SiteNode, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for node in tree.nodes:
        for index, block in node.blocks:
            place = tree.node_of[block.box] if block.box.tag in HEADING_TAGS else node
            lines[place][index].append(block.text)
    best, best_score = None, MOST
    for place, found in lines.items():
        score = _score(place, found, declared)
        if score > best_score:
            best, best_score = place, score
    return best


def _declared_titles(document: Document) -> list[str]:
    return [fold(title) for title in (meta_content(document, "og:title"), window_title(document)) if title]


def _score(place: SiteNode, lines: dict[int, list[str]], declared: list[list[str]]) -> float:
    """The mean score of the place's line over all pages. A headline may be broken in two."""
    if max(map(len, lines.values())) > 2:
        return 0.0
    texts = {index: " ".join(found) for index, found in lines.items() if len(place.elements[index]) == 1}
    if len(texts) <= MOST * len(declared):
        return 0.0
    repeats = Counter(texts.values())
    total = 0.0
    for index, text in texts.items():
        if repeats[text] > max(1, MOST * len(texts)):
            continue
        echo = max((_echo(fold(text), title) for title in declared[index]), default=0.0)
        # A heading that repeats and that the title does not echo names a section of the site.
        if echo or repeats[text] == 1:
            total += echo + _tag_score(place.step.tag)
    return total / len(declared)


def _tag_score(tag: str) -> float:
    if tag == "h1":
        return 1
    return _SUBHEADING_SCORE if tag in HEADING_TAGS else 0


def _echo(line: str, title: str) -> float:
    """A declared title opens with the headline, or its first words; the author and the site come later."""
    share = len(line) / len(title) if line in title else 0.0
    opening = line[: max(_OPENING_LENGTH, int(SOME * len(line)))]
    if title.startswith(opening):
        return _OPENING_SCORE + share / 2
    # A smaller part of the title is a section's or an author's name.
    return 1 + share / 2 if share >= SOME else 0.0
