"""Running a template's content rule."""

from collections.abc import Collection, Sequence
from itertools import islice

from induction.content.pruning import without_pointers
from induction.page.blocks import Block, Content, shown_text, text_blocks
from induction.page.hints import Role, roles
from induction.page.model import Element
from induction.page.paths import outermost
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.model import ContentRule
from induction.wrapper.scope import Scope

# Shorter lines, such as headings, may repeat for a reason; a longer one is a copy for another screen size.
_COPY_LENGTH = 50
# A line at the edge of a text with this much of it linked is a breadcrumb or a teaser.
_LINK_LINE_SHARE = 0.8
# A dropped part with no line as long as this is the box that it was taken for.
_SENTENCE_SIZE = 60
_NEAR_SIBLINGS = 4
# Less than this beside a text is a note about its author.
_TELLING_SHARE = 0.15
# An author's list or table of links is content wherever it stands.
_LIST_TAGS = frozenset({"li", "dt", "dd", "td", "th", "pre"})


def content_roots(rule: ContentRule, page: Element | Scope) -> list[Element]:
    """The kept elements, in document order."""
    scope = Scope.of(page)
    elements = scope.union(rule.keep)
    # If all of the content is hidden, a script shows it.
    return elements if len(elements) < 2 else outermost(scope.least_hidden(elements) or elements)


def read_content(rule: ContentRule, roots: Sequence[Element], title: str | None) -> Content:
    return _read(rule, roots, _dropped(rule, roots), title)


def rescue_content(rule: ContentRule, roots: Sequence[Element], title: str | None) -> Content:
    """For a page whose text is all dropped, as when a byline's tag is left open: spare the largest part."""
    skip = _dropped(rule, roots)
    largest = max(skip, key=lambda element: len(shown_text(element)), default=None)
    content = _read(rule, roots, [element for element in skip if element is not largest], title)
    return (
        content
        if any(block.size - block.link_size > _SENTENCE_SIZE for block in content.blocks)
        else Content([])
    )


def is_followed_by_prose(content: Content) -> bool:
    """Whether paragraphs stand right after it, as when a site gives the later ones a box of their own."""
    size = 0
    for root in content.roots[-1:]:
        for sibling in islice(root.itersiblings(), _NEAR_SIBLINGS):
            blocks = () if roles(sibling) - {Role.CONTENT} else text_blocks(sibling)
            size += sum(block.size for block in blocks if block.size - block.link_size > _SENTENCE_SIZE)
    return size > _TELLING_SHARE * len(content.text) > 0


def _dropped(rule: ContentRule, roots: Sequence[Element]) -> list[Element]:
    scopes = map(Scope, roots if rule.drop else ())
    return [element for scope in scopes for xpath in rule.drop for element in scope.elements(xpath)]


def _read(rule: ContentRule, roots: Sequence[Element], dropped: list[Element], title: str | None) -> Content:
    skip = {element for element in dropped if element.tag in BLOCK_TAGS}
    # An inline element goes only where it is a whole line, so that no sentence loses words.
    inline = {below for element in dropped if element not in skip for below in element.iter()}
    blocks: list[Block] = []
    for root in roots:
        found = text_blocks(root, skip)
        if inline:
            found = [block for block in found if block.holder not in inline]
        if blocks and rule.most:
            earlier = {block.text for block in blocks if len(block.text) > _COPY_LENGTH}
            found = [block for block in found if block.text not in earlier]
        blocks += found
    return Content(_trimmed(without_pointers(blocks), {*rule.drop_lines, title}), roots, skip)


def _trimmed(blocks: list[Block], lines: Collection[str | None]) -> list[Block]:
    mostly_prose = 2 * sum(len(block.link_text) for block in blocks) < sum(len(b.text) for b in blocks)
    start, end = 0, len(blocks)

    def is_boilerplate(block: Block) -> bool:
        is_link = len(block.link_text) > _LINK_LINE_SHARE * len(block.text)
        return block.text in lines or (is_link and mostly_prose and block.box.tag not in _LIST_TAGS)

    while start < end and is_boilerplate(blocks[start]):
        start += 1
    while start < end and is_boilerplate(blocks[end - 1]):
        end -= 1
    return blocks[start:end]
