"""A field that discovery has found, with the evidence by which it is ranked and named."""

from dataclasses import dataclass

from induction.wrapper.fields import Field


@dataclass(frozen=True, eq=False)
class Found:
    field: Field
    texts: list[list[str]]
    """Its values on each page."""
    merit: float
    hints: str = ""
    """The slugs of its caption and of the names around it, joined by underscores."""
    nearness: float = 0.0
    """From 1 beside the headline to 0 far from it."""
    is_shown: bool = False
    """Whether a reader sees the value."""
    is_named: bool = True
    """Whether the page gave the field its name."""

    @property
    def values(self) -> list[str]:
        return [text for page in self.texts for text in page]

    @property
    def fill(self) -> float:
        return sum(map(bool, self.texts)) / len(self.texts)
