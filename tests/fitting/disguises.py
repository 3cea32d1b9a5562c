"""A page as a site with other habits would have written it: a few dozen sites have too few habits."""

import re
from dataclasses import replace
from zlib import crc32

from induction.page.parse import parse

_CLASS = re.compile(rb""" class=["']([^"'<>]*)["']""")
# These classes change what a page shows.
_HIDING = re.compile(rb"hid(?:e|den)|sr-only|offscreen|visually|screen-?reader|d-none", re.IGNORECASE)
_DECLARATIONS = re.compile(
    rb"<(?:meta (?![^>]*charset)|link )[^>]*>|<script[^>]*ld\+json.*?</script>| item(?:prop|type)=\S[^\s>]*",
    re.IGNORECASE | re.DOTALL,
)
_BOARD_WORDS = re.compile(rb"forum|thread|topic|discussion", re.IGNORECASE)


def with_hashed_classes(document):
    """Its classes are a build tool's, and it says nothing of what kind of page it is."""
    body = _with_classes(document.page.body, lambda name: b"css-%x" % crc32(name))
    body = _BOARD_WORDS.sub(b"page", _DECLARATIONS.sub(b"", body))
    return parse(replace(document.page, body=body))


def without_classes(document):
    return parse(replace(document.page, body=_with_classes(document.page.body, lambda name: b"")))


def _with_classes(body, rename):
    def renamed(match):
        names = b" ".join(name if _HIDING.search(name) else rename(name) for name in match[1].split())
        return b' class="%s"' % names if names.strip() else b""

    return _CLASS.sub(renamed, body)
