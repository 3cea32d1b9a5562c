"""Finding a template's main list, with no labels."""

from collections.abc import Sequence

from induction.learn.records.columns import align
from induction.learn.records.kinds import Kinds
from induction.learn.records.listing import list_fields
from induction.learn.records.outline import Outline
from induction.learn.records.posts import Posts, as_posts, opening_posts
from induction.learn.records.regions import Region, find_regions
from induction.learn.records.subject import is_forum, is_inside_forum, is_layout, is_main_list, is_thread
from induction.learn.sample import TemplateSample
from induction.page.model import Document
from induction.wrapper.records import Records
from induction.wrapper.xpath import exists

# Each page brings many records, so pages are taken only until they have this many elements between them.
_ELEMENT_BUDGET = 20_000
_MIN_PAGES = 3


def discover_records(sample: TemplateSample) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    search = _Search(sample.documents)
    return next(filter(None, map(search.layouts, find_regions(search.outline, search.kinds))), ())


class _Search:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self.outline = Outline(_within_budget(documents))
        self.kinds = Kinds(self.outline)
        self._is_forum = is_forum(self.outline.documents)

    def layouts(self, region: Region) -> tuple[Records, ...]:
        """The region as a thread or as a table, if it is the main list."""
        if is_layout(region, self.outline):
            return ()
        on_forum = self._is_forum or is_inside_forum(region)
        is_list = is_main_list(region, self.outline)
        if not (on_forum or is_list or is_thread(region, self.outline, after_opening=True)):
            return ()
        tops = align(region.records, self.outline, region)
        if replies := as_posts(region, tops, on_forum):
            return self._thread(replies, region, on_forum)
        fields = list_fields(tops, len(region.records)) if is_list else ()
        return (
            (Records(region.each, fields, None, self._always(region.each), region.is_pure),) if fields else ()
        )

    def _thread(self, replies: Posts, region: Region, on_forum: bool) -> tuple[Records, ...]:
        """None for readers' comments: what stands ahead of those is not a post like them."""
        opening = opening_posts(replies, self.outline, self.kinds)
        if not (on_forum or is_thread(region, self.outline) or (opening and opening.is_like(replies))):
            return ()
        if not opening:
            return (replies.layout(always=self._always(replies.each), only=region.is_pure),)
        always = self._always(f"{replies.each} | {opening.each}")
        return replies.layout(always=always, only=region.is_pure), opening.layout(always=always)

    def _always(self, xpath: str) -> bool:
        return all(exists(document.root, xpath) for document in self._documents)


def _within_budget(documents: Sequence[Document]) -> Sequence[Document]:
    elements = 0
    for count, document in enumerate(documents, 1):
        elements += int(document.body.xpath("count(descendant::*)"))
        if count >= _MIN_PAGES and elements >= _ELEMENT_BUDGET:
            return documents[:count]
    return documents
