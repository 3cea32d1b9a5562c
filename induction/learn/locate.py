"""Compiling a site tree node to short XPath that leans on stable ids and classes before positions."""

from collections.abc import Iterator

from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.hints import roles_of_names
from induction.page.paths import class_test, literal, tag_test

# A named ancestor further up than this adds length, not certainty.
_MAX_ANCHORS = 4
# These tags say what they hold, so they can serve as names.
_TELLING_TAGS = frozenset(
    "article main h1 aside nav header footer figure figcaption form time button address".split()
)


def locate(tree: SiteTree, node: SiteNode) -> str:
    """The simplest XPath that selects the node's elements on every sampled page, and no other text."""
    if node.parent is None:
        return "/html/body"
    return next(
        (x for x in _candidates(node) if _is_exact(tree, node, x)), "/html/body/" + path(tree.root, node)
    )


def path(start: SiteNode, node: SiteNode) -> str:
    """The XPath from `start` down to `node`, step by step."""
    steps = [node]
    for ancestor in node.ancestors():
        if ancestor is start:
            break
        steps.append(ancestor)
    return "/".join(map(exact_test, reversed(steps)))


def named_tests(node: SiteNode) -> list[str]:
    """XPath steps that select the node by one name, the most telling first."""
    step = node.step
    predicates = [f"@id={literal(step.id)}"] if step.id else []
    elements = [element for found in node.elements.values() for element in found]
    if len(itemprops := {e.get("itemprop") for e in elements}) == 1 and (itemprop := itemprops.pop()):
        predicates.append(f"@itemprop={literal(itemprop)}")
    predicates += map(class_test, sorted(step.classes, key=_tellingness, reverse=True))
    tests = [f"{tag_test(step.tag)}[{predicate}]" for predicate in predicates]
    return [*tests, step.tag] if step.tag in _TELLING_TAGS else tests


def _tellingness(name: str) -> tuple[bool, int]:
    """A name for a role outlasts one for a look, such as `col-md-8`."""
    return bool(roles_of_names("", name)), len(name)


def exact_test(node: SiteNode) -> str:
    """An XPath step that tells the node from its siblings in the site tree."""
    step, tag = node.step, tag_test(node.step.tag)
    if node.position:
        return f"{tag}[{node.position}]"
    if step.id:
        return f"{tag}[@id={literal(step.id)}]"
    siblings = [s.step for s in node.parent.children if s is not node] if node.parent else []
    rivals = [other for other in siblings if other.tag == step.tag]
    own = sorted(step.classes, key=lambda name: (sum(name in r.classes for r in rivals), -len(name)))
    predicates: list[str] = []
    for name in own:
        if not predicates or any(name not in rival.classes for rival in rivals):
            predicates.append(class_test(name))
            rivals = [rival for rival in rivals if name in rival.classes]
    for rival in rivals:
        extra = [name for name in rival.classes if name not in step.classes]
        if rival.id or extra:
            predicates.append(f"not({f'@id={literal(rival.id)}' if rival.id else class_test(extra[0])})")
    return tag + "".join(f"[{predicate}]" for predicate in dict.fromkeys(predicates))


def _candidates(node: SiteNode) -> Iterator[str]:
    own = named_tests(node)
    yield from (f"//{test}" for test in own)
    anchors = [(ancestor, tests[0]) for ancestor in node.ancestors() if (tests := named_tests(ancestor))]
    for ancestor, anchor in anchors[:_MAX_ANCHORS]:
        yield from (f"//{anchor}//{test}" for test in own[:1])
        yield f"//{anchor}/{path(ancestor, node)}"


def _is_exact(tree: SiteTree, node: SiteNode, xpath: str) -> bool:
    # Pages that lack the node are not asked: its name there is the same part under another wrapper.
    return all(
        [element for element in tree.scopes[index].elements(xpath) if element in tree.node_of] == wanted
        for index, wanted in node.elements.items()
    )
