"""Rules for the nodes of the site tree: a template's content, its headline, its marks and its noise.

    <div class="story"><div>By Ann</div><div><p>It rained.</p></div></div>

The text is `//div[has-class("story")]/div[p]`, which holds on a page with no byline too.
"""

from collections.abc import Iterator, Sequence

from induction.learn.columns.nodes import Node
from induction.learn.columns.types import SHORT_CHARS
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rules.search import Choice, Outcome, best_rules, ranked_paths
from induction.learn.rules.steps import AnchorKind, Path, named_steps, normalize_space
from induction.learn.rules.xpath import Paths
from induction.learn.shares import A_LITTLE
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.metadata import Origin
from induction.page.model import Element
from induction.wrapper.fields import Rule


def locate(tree: SiteTree, node: SiteNode, within: SiteNode | None = None) -> str:
    """The surest XPath that selects the node's elements and no other text: on a page, or from `within`."""
    if node.parent is None:
        return "/html/body"
    # Pages that lack the node are not asked: its name there is the same part under another wrapper.
    units, wanted = [], []
    for index, elements in node.elements.items():
        document = tree.pages[index].document
        roots = (
            [own for own in elements[0].iterancestors() if tree.node_of.get(own) is within] if within else []
        )
        units.append(Unit(document, Origin(), roots or [document.root]))
        if not roots:
            units[-1].scope = tree.scopes[index]
        wanted.append([own for own in elements if not roots or roots[0] in own.iterancestors()])
    pages, many = PageSet(units), any(len(own) > 1 for own in wanted)
    order = sorted(range(len(units)), key=lambda index: -len(wanted[index]))

    def offer(index: int, looks: Sequence[Path] = ()) -> Iterator[Choice]:
        paths = Paths(pages, index, Node(wanted[index][0]), many=many, looks=looks, plain=True)
        for stage in (paths.direct, paths.indirect):
            for path in ranked_paths(stage()):
                if stage != paths.direct or path.anchor <= AnchorKind.NAME:
                    yield Choice(Rule(path.xpath), *path.rank)
        yield from (Choice(Rule(path.xpath), *path.rank) for path in ranked_paths(paths.direct()))

    def judge(rule: Rule, index: int) -> Outcome:
        if not units[index].affords(rule.xpath):
            return Outcome.WRONG
        found = [element for element in units[index].scope.elements(rule.xpath) if element in tree.node_of]
        return Outcome.RIGHT if found == wanted[index] else Outcome.WRONG if found else Outcome.MISSED

    chosen = best_rules(offer, judge, order, []) or [
        next(offer(order[0]), Choice(Rule("/html/body"), AnchorKind.STRUCTURE))
    ]
    if chosen[0].anchor >= AnchorKind.COUNTED and (test := _length_test(wanted)):
        # An optional sibling would shift a position. A long text is told from its siblings by its length.
        by_length = best_rules(lambda index: offer(index, [test]), judge, order, [])
        if by_length and by_length[0].anchor < AnchorKind.COUNTED:
            return " | ".join(choice.rule.xpath for choice in by_length)
        return " | ".join(f"{choice.rule.xpath}[{test.xpath}]" for choice in chosen)
    return " | ".join(choice.rule.xpath for choice in chosen)


def _length_test(wanted: Sequence[Sequence[Element]]) -> Path | None:
    """A test for a third of the length that nearly all of the texts have, if they are long."""
    lengths = sorted(len(normalize_space(Node(element).raw)) for own in wanted for element in own)
    floor = lengths[int(A_LITTLE * len(lengths))] // 3
    return (
        Path(f"string-length(normalize-space()) > {floor}", AnchorKind.PHRASE)
        if floor > SHORT_CHARS
        else None
    )


def named_tests(node: SiteNode) -> list[str]:
    """XPath steps that select the node by one name, the most telling first."""
    groups = list(node.elements.values())
    shared = {step.xpath for step in named_steps(groups[-1][-1], node.step)}
    return [
        step.xpath
        for step in named_steps(groups[0][0], node.step)
        if step.xpath in shared and step.anchor != AnchorKind.PHRASE
    ]
