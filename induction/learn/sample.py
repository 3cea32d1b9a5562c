"""The pages of one template, as every learner sees them."""

from dataclasses import dataclass

from induction.learn.tree.vocabulary import Vocabulary
from induction.page.blocks import Content
from induction.page.model import Document


@dataclass(frozen=True, slots=True, eq=False)
class TemplateSample:
    documents: list[Document]
    vocabulary: Vocabulary
    contents: list[Content]
    """Each page's main text, as the template's content rule finds it."""
    titles: list[str | None]
    """Each page's headline."""
