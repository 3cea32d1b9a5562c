"""What a crawl is asked to do."""

import math
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from induction.crawl.topic import Graph
from induction.crawl.urls import host_of, normalise
from induction.errors import InductionError

StrategyName: TypeAlias = Literal["sample", "breadth", "best", "concept"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    seeds: tuple[str, ...] = ()
    topic: Graph | None = None
    strategy: StrategyName | None = None
    """By default `concept` with a topic, and `sample` without."""
    frozen: bool = False
    """Keep the graph as it was given."""
    max_pages: int = 100
    """How many pages the site is to have, those of earlier runs included."""
    max_minutes: float | None = None
    delay: float = 1.0
    """Seconds from the end of one request to a host to the start of the next."""
    timeout: float = 30.0
    """Seconds for one whole request."""
    hosts: tuple[str, ...] = ()
    """Hosts to visit besides the seeds'; `*` stands for anything."""
    contact: str | None = None
    """An address for the User-Agent header, at which a site's owner can reach the user."""

    def __post_init__(self) -> None:
        if self.strategy in ("best", "concept") and not self.topic:
            raise InductionError(f"The strategy '{self.strategy}' needs a topic. Add --topic WORDS.")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise InductionError("The contact goes into an HTTP header. Write it in ASCII, on one line.")
        if not math.isfinite(self.delay + self.timeout + (self.max_minutes or 0)):
            raise InductionError(
                "The delay and the time limits must be numbers. Give ones such as 0.5 or 30."
            )
        if not self.seeds:
            raise InductionError("A crawl needs an address to start from. Add --seed URL.")
        for typed in (*self.seeds, *(host for host in self.hosts if "*" not in host)):
            _typed_url(typed)

    @property
    def strategy_name(self) -> StrategyName:
        return self.strategy or ("concept" if self.topic else "sample")

    @property
    def seed_urls(self) -> list[str]:
        return list(dict.fromkeys(map(_typed_url, self.seeds)))

    @property
    def host_patterns(self) -> list[str]:
        named = (host if "*" in host else host_of(_typed_url(host)) for host in self.hosts)
        return [*map(host_of, self.seed_urls), *named]


def _typed_url(typed: str) -> str:
    typed = typed.strip()
    has_scheme = re.match(r"[a-z][a-z+.-]*:(?!\d+(?:/|$))", typed, re.IGNORECASE)
    if url := normalise(typed if has_scheme else f"https://{typed}"):
        return url
    # A password is not repeated into a log.
    raise InductionError(
        f"'{re.sub('[^/]*@', '…@', typed)}' is not an address that can be crawled. "
        "Give one such as https://example.org/, with no user name or password."
    )
