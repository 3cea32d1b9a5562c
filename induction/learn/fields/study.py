"""The pages on which rules are tried, and what they have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from induction.learn.fields.locate import PageText
from induction.learn.fields.nodes import Node, text_nodes
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.model import Document, Element
from induction.page.origin import Origin
from induction.wrapper.scope import Scope

# Text on half of the pages belongs to the template, even if it is in an optional part.
_TEMPLATE_SHARE = 0.5
_PLURAL = re.compile(r"(?<=[^\W\d]{3})(?:\((?:s|es|en|n)\)|s|es|en)$")
COLONS = ":："


class Study:
    """Parsed pages, or a group's containers. Keep one to learn again quickly: it remembers what it ran."""

    def __init__(
        self, roots: Sequence[Element], origins: Sequence[Origin], vocabulary: Vocabulary, *, relative: bool
    ) -> None:
        self.roots = roots
        self.origins = origins
        self.vocabulary = vocabulary
        self.relative = relative
        """Whether the roots are containers, so that rules must start from them."""
        self.scopes = [Scope(root) for root in roots]
        self._page_texts: dict[int, PageText] = {}

    @classmethod
    def of(cls, documents: Sequence[Document], vocabulary: Vocabulary | None = None) -> "Study":
        roots = [document.root for document in documents]
        origins = [Origin.of(document) for document in documents]
        return cls(roots, origins, vocabulary or Vocabulary(documents), relative=False)

    def __len__(self) -> int:
        return len(self.roots)

    @cached_property
    def texts(self) -> list[list[tuple[Node, str]]]:
        """Each page's visible text nodes."""
        return [list(text_nodes(root)) for root in self.roots]

    @cached_property
    def census(self) -> Counter[str]:
        """On how many pages each text is a whole text node."""
        return Counter(text for page in self.texts for text in dict.fromkeys(text for _, text in page))

    def page_text(self, index: int) -> PageText:
        """The page, ready to be searched for values."""
        if index not in self._page_texts:
            self._page_texts[index] = PageText(self.roots[index], self.texts[index], self.origins[index])
        return self._page_texts[index]

    def is_template_text(self, text: str) -> bool:
        return self.census[text] >= max(2, _TEMPLATE_SHARE * len(self))

    def spellings(self, caption: str) -> list[str]:
        """The caption with its singular or plural twins in the sample: "Author:" and "Authors:"."""
        return [caption, *(text for text in self._by_stem.get(_form(caption), ()) if text != caption)]

    @cached_property
    def _by_stem(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for text in self.census:
            if text.count(" ") < 4:
                found[_form(text)].append(text)
        return found


def stem(caption: str) -> str:
    """The caption without its colon and plural ending."""
    return _PLURAL.sub("", caption.rstrip(f"{COLONS} ")).removesuffix("e")


def _form(caption: str) -> tuple[str, str]:
    return stem(caption), caption[-1:] if caption[-1:] in COLONS else ""
