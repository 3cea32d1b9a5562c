"""What a value needs to know of the page that it stands on."""

from dataclasses import dataclass

from induction.page.links import absolute_url
from induction.page.model import Document
from induction.page.parse import base_href


@dataclass(frozen=True, slots=True)
class Origin:
    """The default is a page of which nothing is known."""

    base: str = ""
    """What relative links are relative to."""
    encoding: str = "utf-8"
    locale: str = ""
    """The language tag that the page declares, in lower case."""

    @classmethod
    def of(cls, document: Document) -> "Origin":
        base = absolute_url(document.url or "", base_href(document.root))
        return cls(base, document.encoding, document.root.get("lang", "").lower().replace("_", "-"))

    def resolve(self, link: str) -> str:
        return absolute_url(self.base, link, self.encoding)
