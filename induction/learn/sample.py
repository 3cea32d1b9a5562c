"""The pages of one template, as every learner sees them."""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from operator import is_

from induction.learn.columns.units import MAX_RECORDS, PageSet
from induction.page.blocks import Content
from induction.page.model import Document
from induction.page.xpath import exists, select_elements


@dataclass(frozen=True, eq=False)
class TemplateSample:
    documents: list[Document]
    contents: list[Content]
    """Each page's main text, as the template's content rule finds it."""
    titles: list[str | None]
    """Each page's headline."""

    @cached_property
    def pages(self) -> PageSet:
        return PageSet.of(self.documents)

    @cached_property
    def short_pages(self) -> PageSet:
        """The pages less the middle of each very long list, whose ends show all that there is to find."""
        documents = list(map(shortened, self.documents))
        return self.pages if all(map(is_, documents, self.documents)) else PageSet.of(documents)


def shortened(document: Document, tag: str = "*") -> Document:
    """A copy less the middle of each very long run of `tag`; the document itself if it has none."""
    long_lists = f"descendant::*[{tag}[{4 * MAX_RECORDS}]]"
    if not exists(document.body, long_lists):
        return document
    root = deepcopy(document.root)
    for parent in select_elements(root, long_lists):
        del parent[MAX_RECORDS:-MAX_RECORDS]
    return replace(document, root=root, body=select_elements(root, "body")[0])
