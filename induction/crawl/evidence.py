"""What is known of a link before it is fetched. Each strategy fills the part that it reads."""

from typing import TypeVar

import msgspec

T = TypeVar("T")

# However many pages link to an address, its evidence stays this small.
_ANCHOR_WORDS, _CONTEXT_WORDS, _BLOCKS = 12, 40, 8


class LinkEvidence(msgspec.Struct, frozen=True, array_like=True):
    depth: int = 0
    """The fewest links from a seed."""
    rank: int = 0
    """How many addresses of its kind were found before it."""
    anchor: tuple[str, ...] = ()
    shape: str = ""
    """The capitals in its first anchor: `Aa` for "Barn owl"."""
    is_common_noun: bool = False
    """Some sentence has its anchor in lower case."""
    context: tuple[str, ...] = ()
    """The words on either side of it."""
    context_relevance: float = 0
    blocks: tuple[int, ...] = ()
    """The visual blocks that it sits in, by which it learns from its neighbours' fetches."""
    block_relevance: float = 0
    parents: int = 0
    """How many fetched pages link to it."""
    parent_relevance: float = 0
    """Theirs, added up."""
    detour: tuple[tuple[str, ...], ...] = ()
    """The title words of each page on the shortest run of off-topic pages that leads to it."""
    in_navigation: bool = False


def combined(old: LinkEvidence, new: LinkEvidence) -> LinkEvidence:
    """What two sightings of a link say together."""
    if new.in_navigation and not old.in_navigation:
        # It was on every page before the host had a wrapper too, so those sightings said nothing.
        old = LinkEvidence(old.depth, old.rank, old.anchor, old.shape, detour=old.detour)
    return LinkEvidence(
        depth=min(old.depth, new.depth),
        rank=old.rank,
        anchor=_joined(old.anchor, new.anchor)[:_ANCHOR_WORDS],
        shape=old.shape or new.shape,
        is_common_noun=old.is_common_noun or new.is_common_noun,
        context=_joined(old.context, new.context)[-_CONTEXT_WORDS:],
        context_relevance=max(old.context_relevance, new.context_relevance),
        blocks=_joined(old.blocks, new.blocks)[-_BLOCKS:],
        block_relevance=max(old.block_relevance, new.block_relevance),
        parents=old.parents + new.parents,
        parent_relevance=old.parent_relevance + new.parent_relevance,
        detour=min(old.detour, new.detour, key=len),
        in_navigation=old.in_navigation or new.in_navigation,
    )


def _joined(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(old + new))
