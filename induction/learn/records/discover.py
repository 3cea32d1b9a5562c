"""Finding a template's main list, with no labels."""

from collections.abc import Sequence

from induction.learn.records.columns import align
from induction.learn.records.kinds import Kinds
from induction.learn.records.listing import list_fields
from induction.learn.records.outline import Outline
from induction.learn.records.posts import as_posts, opening_posts
from induction.learn.records.regions import Region, find_regions
from induction.learn.records.replay import with_expectations
from induction.learn.records.subject import is_forum, is_inside_forum, is_layout, is_main_list, is_thread
from induction.learn.sample import TemplateSample
from induction.page.model import Document
from induction.wrapper.records import Records

# Each page brings many records, so pages are taken only until they have this many elements between them.
_ELEMENT_BUDGET = 20_000
_MIN_PAGES = 3


def discover_records(sample: TemplateSample) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    outline = Outline(_within_budget(sample.documents))
    kinds = Kinds(outline)
    on_forum = is_forum(outline.documents)
    for region in find_regions(outline, kinds):
        if layouts := _layouts(region, outline, kinds, on_forum or is_inside_forum(region)):
            return with_expectations(layouts, sample.documents)
    return ()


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
    fields = list_fields(tops, len(region.records)) if is_list else ()
    return (Records(region.each, fields),) if fields else ()


def _within_budget(documents: Sequence[Document]) -> Sequence[Document]:
    elements = 0
    for count, document in enumerate(documents, 1):
        elements += int(document.body.xpath("count(descendant::*)"))
        if count >= _MIN_PAGES and elements >= _ELEMENT_BUDGET:
            return documents[:count]
    return documents
