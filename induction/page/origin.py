"""What a value needs to know of the page that it stands on."""

from dataclasses import dataclass, field
from functools import cached_property

from induction.page.links import absolute_url
from induction.page.model import Document, Element
from induction.page.parse import base_href


@dataclass(frozen=True)
class Origin:
    """The default is a page of which nothing is known."""

    base: str = ""
    """What relative links are relative to."""
    encoding: str = "utf-8"
    root: Element | None = field(default=None, compare=False)

    @classmethod
    def of(cls, document: Document) -> "Origin":
        base = absolute_url(document.url or "", base_href(document.root))
        return cls(base, document.encoding, document.root)

    @cached_property
    def locale(self) -> str:
        """The language tag that the page declares, in lower case. Only typed fields ask for it."""
        if self.root is None:
            return ""
        tag = _tag(self.root.get("lang") or self.root.get("xml:lang"))
        if "-" in tag:
            return tag
        for other in _other_tags(self.root):
            # Plugins write en_US unless they are told otherwise, so its country is not believed.
            other = "en" if other == "en-us" else other
            if not tag or other.startswith(f"{tag}-"):
                tag = other
        return tag

    def resolve(self, link: str) -> str:
        return absolute_url(self.base, link, self.encoding)


def _other_tags(root: Element) -> list[str]:
    tags = [_tag(body.get("lang")) for body in root.iterchildren("body")]
    for meta in root.iterfind("head/meta"):
        name = meta.get("http-equiv") or meta.get("property") or meta.get("name") or ""
        if name.lower() in ("content-language", "og:locale"):
            tags.append(_tag(meta.get("content")))
    return tags


def _tag(declared: str | None) -> str:
    """A list of languages says nothing of this page's."""
    return "" if not declared or "," in declared else declared.strip().lower().replace("_", "-")
