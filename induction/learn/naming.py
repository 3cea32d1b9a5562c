"""Naming templates, so that each keeps its name from version to version."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from urllib.parse import urlsplit

from induction.page.metadata import meta_content
from induction.page.model import Document
from induction.page.tokens import tokens
from induction.wrapper.model import Template
from induction.wrapper.routing import route

_MAJORITY = 0.5
# Every page of many sites declares this type, so it tells no two templates apart.
_VAGUE_TYPE = "website"


def template_names(
    groups: Sequence[Sequence[Document]], kinds: Sequence[str], previous: Sequence[Template]
) -> list[str]:
    """The name of the old template that most of a group fits, else what its pages say, else its kind."""
    inherited: list[str | None] = []
    for documents in groups:
        fits = [route(previous, document.root) for document in documents]
        name = _majority([fit.template.name for fit in fits if fit], len(documents))
        inherited.append(None if name in inherited else name)
    names: list[str] = []
    for documents, name in zip(groups, inherited, strict=True):
        if name is None:
            stem = _url_word(documents) or _declared_type(documents) or kinds[len(names)]
            numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(n for n in numbered if n not in names and n not in inherited)
        names.append(name)
    return names


def _url_word(documents: Sequence[Document]) -> str | None:
    words = [word for document in documents for word in dict.fromkeys(_path_words(document.url or ""))]
    return _majority(words, max(2, len(documents)))


def _declared_type(documents: Sequence[Document]) -> str | None:
    types = [tokens(meta_content(document, "og:type") or "") for document in documents]
    return _majority([words[-1] for words in types if words and words[-1] != _VAGUE_TYPE], len(documents))


def _path_words(url: str) -> list[str]:
    try:
        path = urlsplit(url).path
    except ValueError:
        return []
    stem = path.rpartition(".")[0] if "." in path.rpartition("/")[2] else path
    return [word for word in tokens(stem) if word.isalpha() and len(word) > 2]


def _majority(names: list[str], total: int) -> str | None:
    return next((name for name, votes in Counter(names).most_common(1) if votes > _MAJORITY * total), None)
