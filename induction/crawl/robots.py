"""The rules of one robots.txt. Protego matches them, once what it reads unlike RFC 9309 is respelled."""

import re
from urllib.parse import quote, unquote

from protego import Protego

from induction.crawl.fetch import ROBOT_NAME
from induction.crawl.urls import as_sent

_AGENT_LINE = re.compile(r"[ \t]*user-agent[ \t]*:[ \t]*([a-z_-]+)", re.IGNORECASE)
_RULE_LINE = re.compile(r"[ \t]*(?:dis)?allow\b", re.IGNORECASE)
_HIGH_ESCAPES = re.compile("(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
# How Python keeps the bytes that are not UTF-8.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Robots:
    def __init__(self, body: bytes) -> None:
        lines = []
        for line in re.split("[\r\n]+", body.decode("utf-8-sig", "surrogateescape")):
            lines += _respelled(line)
        self._rules = Protego.parse("\n".join(lines))
        self.delay = self._rules.crawl_delay(ROBOT_NAME) or 0
        self.sitemaps = list(self._rules.sitemaps)

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(_with_bytes_kept(as_sent(url)), ROBOT_NAME)


def _respelled(line: str) -> list[str]:
    if agent := _AGENT_LINE.match(line):
        # A group is ours by its whole product token. Protego takes `in` for us, and `induction/1.0` not.
        return [f"user-agent: {ROBOT_NAME if agent[1].lower() == ROBOT_NAME else 'other'}"]
    line = _STRAY_BYTE.sub(lambda stray: quote(stray[0], errors="surrogateescape"), line)
    if not _RULE_LINE.match(line):
        return [line]
    rule = _with_bytes_kept(line)
    path, mark, query = rule.partition("?")
    # In a query, unlike a path, a slash is the same escaped or not.
    plain = re.sub("%2[Ff]", "/", query)
    if "/" not in plain:
        return [rule]
    return [rule, path + mark + plain, path + mark + plain.replace("/", "%2F")]


def _with_bytes_kept(text: str) -> str:
    """Protego takes all escapes that are not UTF-8 for one and the same, unless they are escaped again."""

    def escaped_again(escapes: re.Match[str]) -> str:
        decoded = unquote(escapes[0], errors="surrogateescape")
        return _STRAY_BYTE.sub(lambda stray: quote(quote(stray[0], errors="surrogateescape")), decoded)

    return _HIGH_ESCAPES.sub(escaped_again, text)
