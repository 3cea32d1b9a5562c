"""The pages of one template, as every learner sees them."""

from dataclasses import dataclass
from functools import cached_property

from induction.learn.columns.units import PageSet
from induction.page.blocks import Content
from induction.page.model import Document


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
