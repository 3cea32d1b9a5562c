"""Finding a template's main list, with no labels."""

from collections.abc import Sequence

from induction.learn.records.columns import align
from induction.learn.records.kinds import Kinds
from induction.learn.records.listing import list_fields
from induction.learn.records.outline import Outline
from induction.learn.records.posts import as_posts, opening_posts
from induction.learn.records.regions import Region, find_regions
from induction.learn.records.subject import is_forum, is_main_list, is_whole_thread
from induction.learn.sample import TemplateSample
from induction.page.model import Document
from induction.wrapper.records import Records
from induction.wrapper.xpath import exists

# Each page brings many records, so pages are taken only until they have this many elements between them.
_ELEMENT_BUDGET = 20_000
_MIN_PAGES = 3


def discover_records(sample: TemplateSample) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    outline = Outline(_within_budget(sample.documents))
    kinds = Kinds(outline)
    for region in find_regions(outline, kinds):
        always = all(exists(document.root, region.each) for document in sample.documents)
        if layouts := _read(region, outline, kinds, always):
            return layouts
    return ()


def _read(region: Region, outline: Outline, kinds: Kinds, always: bool) -> tuple[Records, ...]:
    on_forum = is_forum(region, outline)
    is_thread, is_list = on_forum or is_whole_thread(region, outline), is_main_list(region, outline)
    if not is_thread and not is_list:
        return ()
    tops = align(region.records, outline, region)
    if replies := as_posts(region, tops, on_forum):
        opening = opening_posts(replies, outline, kinds) if is_thread else None
        if opening and opening.byline.authors and opening.byline.dates:
            return replies.layout(only=region.is_pure), opening.layout(always=True)
        return (replies.layout(always=always, only=region.is_pure),) if is_thread else ()
    fields = list_fields(tops, len(region.records)) if is_list else ()
    return (Records(region.each, fields, always=always, only=region.is_pure),) if fields else ()


def _within_budget(documents: Sequence[Document]) -> Sequence[Document]:
    elements = 0
    for count, document in enumerate(documents, 1):
        elements += int(document.body.xpath("count(descendant::*)"))
        if count >= _MIN_PAGES and elements >= _ELEMENT_BUDGET:
            return documents[:count]
    return documents
