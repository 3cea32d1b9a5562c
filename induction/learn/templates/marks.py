"""Choosing the marks by which `apply` knows a template's pages, and naming the template.

A mark is the XPath of a part that all of the template's pages have. A page fits if it has half of them.

    <div class="crumbs">…</div>
    <div class="item">
      <h1>Kettle</h1><div class="cost">$9</div>
      <div class="reviews"><div class="review"><b class="by">Jo</b>…</div></div>
    </div>

`item/h1` and `item/cost` are good marks. `crumbs` is not, if category pages have it too. The reviews have
many parts with a name, but the next product may lack them all at once, so the marks are spread over the
boxes around the headline, and comments and teasers come last.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from induction.learn.columns.lexicon import is_fragile
from induction.learn.columns.profile import markup_names
from induction.learn.rules.locate import locate, named_tests
from induction.learn.shares import MOST
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.hints import Role, roles
from induction.page.metadata import meta_content
from induction.page.model import Document
from induction.page.paths import class_test, classes_of, tag_of, tag_test
from induction.page.tokens import tokens
from induction.wrapper.model import Template
from induction.wrapper.profile import has_digit
from induction.wrapper.routing import MIN_MARK_SHARE, fit, route
from induction.wrapper.scope import Scope

# Enough that an optional part or two may go missing; each costs a search on every page.
_MARKS = 6
# This many are tried on the pages of other templates.
_CANDIDATES = 40
_OPTIONAL_ROLES = frozenset({Role.COMMENTS, Role.PROMO, Role.CAPTION})
_REVIEWS = re.compile(r"(?<!p)reviews", re.IGNORECASE)
# Every page of many sites declares this type, so it tells no two templates apart.
_VAGUE_TYPE = "website"


class _Setting(NamedTuple):
    box: SiteNode
    """What the node would go missing with: the outermost box around it that holds no centre."""
    distance: int
    """How many steps above the content that box branches off."""
    is_optional: bool
    """Whether it is in something that pages often lack, going by the names."""


def with_marks(
    template: Template,
    tree: SiteTree,
    entropy: Mapping[SiteNode, Entropy],
    centres: Sequence[SiteNode],
    strangers: Sequence[Document],
) -> Template:
    """The template with marks near `centres`, its headline then its content, that turn `strangers` away."""
    scopes = [Scope(document.root) for document in strangers]
    ranks: dict[str, tuple[bool, int]] = {}
    nodes: dict[str, SiteNode] = {}
    for node, is_optional in _candidates(tree, entropy, centres):
        mark = _mark(tree, node)
        nodes[mark] = node
        if mark not in ranks and all(scope.has(mark) for scope in tree.scopes):
            ranks[mark] = (is_optional, sum(scope.has(mark) for scope in scopes))
        if len(ranks) == _CANDIDATES or list(ranks.values()).count((False, 0)) == _MARKS:
            break
    marks = tuple(sorted(ranks, key=ranks.__getitem__)[:_MARKS])
    # Where few marks are the template's alone, more would only help strangers to half of them.
    choices = [replace(template, marks=marks[:count]) for count in range(len(marks), 0, -1)]
    template = min(choices, key=lambda choice: _count_fits(choice, scopes), default=template)
    lookalikes = []
    for document, scope in zip(strangers, scopes, strict=True):
        found = fit(template, scope)
        if found and found.share == 1:
            lookalikes.append(document)
    # `apply` may stop after half of them, so those that are quickest to find come first.
    marks = tuple(sorted(template.marks, key=lambda mark: _count_namesakes(nodes[mark], tree)))
    return replace(template, marks=marks, unless=_signs(lookalikes, tree))


def _count_namesakes(node: SiteNode, tree: SiteTree) -> int:
    test = next(iter(named_tests(node)), tag_test(node.step.tag))
    return len(tree.scopes[0].nodes(f"//{test}"))


def _signs(lookalikes: Sequence[Document], tree: SiteTree) -> tuple[str, ...]:
    """XPath of boxes that pages of other templates have, and the template's own pages lack.

    An about page is often the site's bare frame, so that every other page has all of its marks.
    """
    remaining = [_named_boxes(document) for document in lookalikes]
    own: set[str] = set()
    for page in tree.pages if remaining else ():
        own.update(_named_boxes(page.document))
    signs: list[str] = []
    while len(signs) < _MARKS:
        counts = Counter(box for boxes in remaining for box in boxes if box not in own)
        sign = max(counts, key=counts.__getitem__, default=None)
        if sign is None or counts[sign] < 2:
            break
        signs.append(sign)
        remaining = [boxes for boxes in remaining if sign not in boxes]
    return tuple(signs)


def _named_boxes(document: Document) -> dict[str, None]:
    """An XPath for each class of the page's boxes, in document order."""
    names: dict[tuple[str, str], None] = {}
    for element in document.body.iter("div", "section", "article", "main", "header", "table", "ul", "form"):
        for name in classes_of(element):
            names[tag_of(element), name] = None
    return dict.fromkeys(f"//{tag}[{class_test(name)}]" for tag, name in names)


def _count_fits(template: Template, scopes: Sequence[Scope]) -> int:
    return sum(fit(template, scope) is not None for scope in scopes)


def _candidates(
    tree: SiteTree, entropy: Mapping[SiteNode, Entropy], centres: Sequence[SiteNode]
) -> list[tuple[SiteNode, bool]]:
    """The places that most pages have, the safest first, and whether each is named as optional."""
    settings = _settings(tree, centres)
    frame = _frame(tree, entropy, centres)
    doubts: dict[SiteNode, tuple[bool, ...]] = {}
    for node in tree.nodes[1:]:
        tests = named_tests(node)
        if len(node.elements) > MOST * len(tree.pages) and (tests or not node.is_prose):
            is_generated = bool(tests) and _is_generated(tests[0]) and node not in centres
            is_vague = not tests or not (node in centres or _has_name(node) or _has_name(node.parent))
            doubts[node] = (node in frame, settings[node].is_optional, is_vague, is_generated)
    # Marks in one box go missing together, and a new wrapper breaks all that name the same parent.
    # So each further mark of a box or a parent ranks as if it were a step further away.
    in_box: Counter[SiteNode] = Counter()
    under_parent: Counter[SiteNode | None] = Counter()
    ranks = {}
    for node in sorted(doubts, key=lambda node: (doubts[node], settings[node].distance)):
        box, distance, _ = settings[node]
        is_frame, *others = doubts[node]
        # A box in the text, such as a video, is on a few sampled pages by chance.
        room = 1 if box.parent in centres[1:] else MIN_MARK_SHARE * _MARKS
        is_one_too_many = in_box[box] >= room
        ranks[node] = (is_frame, is_one_too_many, others, distance + in_box[box] + under_parent[node.parent])
        in_box[box] += 1
        under_parent[node.parent] += 1
    return [(node, settings[node].is_optional) for node in sorted(ranks, key=ranks.__getitem__)]


def _has_name(node: SiteNode | None) -> bool:
    """Tags alone, such as `form/button`, are on pages of every kind."""
    return node is not None and bool(node.step.id or node.step.classes)


def _frame(tree: SiteTree, entropy: Mapping[SiteNode, Entropy], centres: Sequence[SiteNode]) -> set[SiteNode]:
    """What other kinds of page are likely to have too: the menus, and the boxes around the main one."""
    frame = {node for node in tree.nodes if entropy[node].content < MOST}
    if not centres:
        return frame
    around = [centres[0], *centres[0].ancestors()]
    for centre in centres[1:]:
        above = {centre, *centre.ancestors()}
        around = [node for node in around if node in above]
    main, *outer = around
    # Boilerplate in the main box, such as a caption, is the template's own.
    if outer and main not in frame:
        frame.difference_update(main.walk())
    return frame.union(outer)


def _settings(tree: SiteTree, centres: Sequence[SiteNode]) -> dict[SiteNode, _Setting]:
    # Distance counts from the content, since many kinds of page share the banner around the headline.
    spine = {tree.root: len(tree.nodes)}
    for centre in reversed(centres):
        lineage = [centre, *centre.ancestors()]
        junction = next(node for node in lineage if node in spine)
        for steps, node in enumerate(lineage):
            spine.setdefault(node, steps if centre is centres[-1] else spine[junction])
        spine[centre] = 0
    settings: dict[SiteNode, _Setting] = {}
    in_items: set[SiteNode] = set()
    around_headline = {node for headline in centres[:1] for node in (headline, *headline.ancestors())}
    for node in tree.nodes:
        # The parts of a repeated item go missing with it, even if the content is among them.
        if node.parent in in_items or sum(map(len, node.elements.values())) > 2 * len(node.elements):
            in_items.add(node)
        element = next(iter(node.elements.values()))[0]
        if node.parent is None or (node in spine and node.parent not in in_items):
            # Reviews may be the longest text of every sampled page, and the next thing has none.
            is_optional = node not in around_headline and _REVIEWS.search(markup_names(element)) is not None
            is_optional = is_optional or (node.parent is not None and settings[node.parent].is_optional)
            settings[node] = _Setting(node, spine[node], is_optional)
            continue
        box, distance, is_optional = settings[node.parent]
        is_branch = node.parent in spine and node.parent not in in_items
        is_optional = is_optional or not _OPTIONAL_ROLES.isdisjoint(roles(element))
        # What an author pastes into a text brings its own classes.
        is_optional = is_optional or (node.is_prose and not set(centres).isdisjoint(node.ancestors()))
        settings[node] = _Setting(node if is_branch else box, spine.get(node, distance), is_optional)
    return settings


def _mark(tree: SiteTree, node: SiteNode) -> str:
    """With its parent, since a name such as `entry-title` is on a million other sites too."""
    tests = named_tests(node)
    if not tests:
        return locate(tree, node)
    context = named_tests(node.parent) if node.parent else []
    # A name that the next build changes would only make a lasting one fail.
    if not context or (_is_generated(context[0]) and not _is_generated(tests[0])):
        return f"//{tests[0]}"
    return f"//{context[0]}/{tests[0]}"


def _is_generated(test: str) -> bool:
    """Whether its name may differ from one build to the next, as one with digits in it often does."""
    name = test.partition('"')[2].partition('"')[0]
    return has_digit(name) or (bool(name) and is_fragile(name))


def template_names(
    groups: Sequence[Sequence[Document]], kinds: Sequence[str], previous: Sequence[Template]
) -> list[str]:
    """The name of the old template that most of a group fits, else what its pages say, else its kind."""
    inherited: list[str | None] = []
    for documents in groups:
        fits = [route(previous, document.root) for document in documents]
        name = _majority([found.template.name for found in fits if found], len(documents))
        inherited.append(None if name in inherited else name)
    names: list[str] = []
    for documents, kind, name in zip(groups, kinds, inherited, strict=True):
        stem = _url_word(documents) or _declared_type(documents) or kind
        names.append(name or _unused(stem, [*names, *inherited]))
    return names


def _unused(stem: str, used: Sequence[str | None]) -> str:
    name, number = stem, 1
    while name in used:
        number += 1
        name = f"{stem}-{number}"
    return name


def _url_word(documents: Sequence[Document]) -> str | None:
    words: list[str] = []
    for document in documents:
        words += dict.fromkeys(_path_words(document.url or ""))
    return _majority(words, max(2, len(documents)))


def _declared_type(documents: Sequence[Document]) -> str | None:
    types = []
    for document in documents:
        words = tokens(meta_content(document, "og:type") or "")
        if words and words[-1] != _VAGUE_TYPE:
            types.append(words[-1])
    return _majority(types, len(documents))


def _path_words(url: str) -> list[str]:
    try:
        path = urlsplit(url).path
    except ValueError:
        return []
    if "." in path.rpartition("/")[2]:
        path = path.rpartition(".")[0]
    return [word for word in tokens(path) if word.isalpha() and len(word) > 2]


def _majority(names: list[str], total: int) -> str | None:
    for name, votes in Counter(names).most_common(1):
        if votes > MOST * total:
            return name
    return None
