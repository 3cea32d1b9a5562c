"""Finding a template's main list, with no labels."""

from collections.abc import Sequence

from induction.learn.records.columns import align
from induction.learn.records.flat import flat_posts
from induction.learn.records.kinds import Kinds
from induction.learn.records.listing import list_fields
from induction.learn.records.outline import Outline
from induction.learn.records.posts import as_posts, opening_posts
from induction.learn.records.regions import Region, find_regions
from induction.learn.records.replay import with_expectations
from induction.learn.records.subject import is_forum, is_inside_forum, is_layout, is_main_list, is_thread
from induction.learn.records.table import GROUPED_ROWS, is_table, table_layouts
from induction.learn.sample import TemplateSample
from induction.page.model import Document
from induction.wrapper.grid import filled_document
from induction.wrapper.records import Records
from induction.wrapper.xpath import exists

# Each page brings many records, so pages are taken only until they have this many elements between them.
_ELEMENT_BUDGET = 20_000
_MIN_PAGES = 3


def discover_records(sample: TemplateSample) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    documents = _within_budget(sample.documents)
    layouts: tuple[Records, ...] = ()
    # Rows that share a cell look alike only once each has its copy.
    if any(exists(document.root, GROUPED_ROWS) for document in documents):
        filled = [filled_document(document, GROUPED_ROWS) for document in documents]
        layouts = tuple(layout for layout in _main_list(filled) if layout.grid)
    layouts = layouts or _main_list(documents)
    return with_expectations(layouts, sample.documents) if layouts else ()


def _main_list(documents: Sequence[Document]) -> tuple[Records, ...]:
    outline = Outline(documents)
    kinds = Kinds(outline)
    on_forum = is_forum(documents)
    tried = (
        _layouts(region, outline, kinds, on_forum or is_inside_forum(region))
        for region in find_regions(outline, kinds)
    )
    layouts = next(filter(None, tried), ())
    if not any(layout.text for layout in layouts) and (flat := flat_posts(outline, kinds, on_forum)):
        return (flat,)
    return layouts


def _layouts(region: Region, outline: Outline, kinds: Kinds, on_forum: bool) -> tuple[Records, ...]:
    """The region as a thread or as a table, if it is the main list."""
    if is_layout(region, outline):
        return ()
    is_list = is_main_list(region, outline)
    if not (on_forum or is_list or is_thread(region, outline, after_opening=True)):
        return ()
    tops = align(region.records, outline, region)
    if replies := as_posts(region, tops, on_forum):
        opening = opening_posts(replies, outline, kinds)
        # Otherwise these are readers' comments: what stands ahead of them is not a post like them.
        is_posts = on_forum or is_thread(region, outline) or (opening and opening.is_like(replies))
        return tuple(posts.layout for posts in (replies, opening) if posts) if is_posts else ()
    if not is_list:
        return ()
    if is_table(region):
        return table_layouts(region, tops)
    fields = list_fields(tops, len(region.records))
    return (Records(region.each, fields),) if fields else ()


def _within_budget(documents: Sequence[Document]) -> Sequence[Document]:
    elements = 0
    for count, document in enumerate(documents, 1):
        elements += int(document.body.xpath("count(descendant::*)"))
        if count >= _MIN_PAGES and elements >= _ELEMENT_BUDGET:
            return documents[:count]
    return documents
