"""What a page's authors say about an element through its tag, role, id and class.

These are the web's shared conventions, never one site's names, and they are evidence, never proof.
"""

import re
from enum import StrEnum
from functools import lru_cache

from induction.page.model import Element


class Role(StrEnum):
    CONTENT = "content"
    COMMENTS = "comments"
    CHROME = "chrome"
    """Navigation, page headers and footers, side bars."""
    PROMO = "promo"
    """Share boxes, related links, adverts, sign-up forms."""
    META = "meta"
    """Bylines, dates, tags."""
    CAPTION = "caption"
    HIDDEN = "hidden"
    """Shown only on demand, or only to screen readers. A hint, unlike `visibility.hiding`."""


_ASIDE_ROLES = frozenset({Role.CHROME, Role.PROMO, Role.COMMENTS})
_WORDS = {
    Role.CONTENT: r"article\w*|content|entry|post|story\w*|body|text|main|prose",
    Role.COMMENTS: r"\w*comment(?!ary|aries)\w*|\w*[kc]omentar\w*|kommentar\w*|disqus|dsq|repl(?:y|ies)"
    r"|respond|trackbacks?|pingbacks?",
    Role.CHROME: r"\w*nav|nav(?:bar|igation|i|header)|\w*menu|\w*footer|foot|masthead|sidebar\w*|\w*crumbs?"
    r"|pager|pagination|toolbar|tools|cookies?|consent|copyright|modal|popup|login|toc|rail|aside",
    Role.PROMO: r"shar(?:e|ing)\w*|social\w*|related\w*|recommend\w*|promo\w*|ads?|adv|advert\w*|sponsor\w*"
    r"|banner|newsletter|subscri\w+|signup|popular|trending|teasers?|outbrain|taboola|addthis|donate",
    Role.META: r"\w*byline\w*|authors?|bio|date\w*|time|timestamp|published|updated|posted|\w*meta|metadata"
    r"|tags?|categories|keywords",
    Role.HIDDEN: r"tooltip|offscreen|visuallyhidden|screenreader|headerlink|editsection",
    Role.CAPTION: r"\w*caption\w*|\w*credits?|gallery|slideshow|carousel",
}
_PATTERNS = {role: re.compile(words) for role, words in _WORDS.items()}
_TAG_ROLES = {
    "article": Role.CONTENT,
    "main": Role.CONTENT,
    "nav": Role.CHROME,
    "aside": Role.CHROME,
    "footer": Role.CHROME,
    "dialog": Role.CHROME,
    "button": Role.CHROME,
    "time": Role.META,
    "figcaption": Role.CAPTION,
}
# An <aside> with such a name is part of the text.
_NOTE_WORDS = frozenset("admonition callout caution footnote footnotes note tip warning".split())
_ANCHOR_TAGS = frozenset("h1 h2 h3 h4 h5 h6 dt".split())
_SECTION_CLASS = re.compile(r"section|(?:ref)?sect\d|chapter|refentry")
_NAMING_ATTRIBUTES = frozenset({"id", "role", "itemprop"})
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Names that say nothing of the element's role: the subjects and states that blog engines copy into a
# post's classes, hooks for scripts, and what is near it ("page--withSidebar", "no-ads").
_NOT_ITS_OWN = re.compile(
    r"(?<!\S)(?:tag|category|is|format|status|js)-\S+|(?<![a-zA-Z])(?:has|with|without|no)(?=[-_A-Z])\S+"
)
# A site uses some thousands of class names.
REMEMBERED_NAMES = 16384


def name_words(names: str) -> list[str]:
    """The lower-case words in ids or classes: `relatedLinks_box` has three."""
    return [word.lower() for word in _NAME_WORD.findall(names)]


def roles(element: Element) -> frozenset[Role]:
    found = roles_of_names(str(element.tag), element.get("class", ""))
    return _with_other_names(found, element, element.keys())


def is_side_box(element: Element) -> bool:
    return element.tag != "body" and not _ASIDE_ROLES.isdisjoint(roles(element))


def describe(element: Element) -> tuple[tuple[str, str], frozenset[Role]]:
    """The tag with the classes, and the roles."""
    attributes = element.keys()
    described = _by_class(str(element.tag), element.get("class") if "class" in attributes else "")
    if _NAMING_ATTRIBUTES.isdisjoint(attributes):
        return described
    return described[0], _with_other_names(described[1], element, attributes)


def _with_other_names(found: frozenset[Role], element: Element, attributes: list[str]) -> frozenset[Role]:
    for attribute in attributes:
        more = attribute in _NAMING_ATTRIBUTES and _roles_of_words(element.get(attribute))
        if more and not (attribute == "id" and _is_anchor(element)):
            found |= more
    return found


@lru_cache(maxsize=REMEMBERED_NAMES)
def _by_class(tag: str, classes: str) -> tuple[tuple[str, str], frozenset[Role]]:
    return (tag, classes), roles_of_names(tag, classes)


def _is_anchor(element: Element) -> bool:
    """Whether the id is there to be linked to, and so spells a subject: "related-work", "date-objects"."""
    if element.tag in _ANCHOR_TAGS:
        return True
    parent = element.getparent()
    return _is_section(element) and parent is not None and _is_section(parent) and "id" in parent.attrib


def _is_section(element: Element) -> bool:
    classes = element.get("class")
    return element.tag == "section" if classes is None else bool(_SECTION_CLASS.fullmatch(classes))


@lru_cache(maxsize=REMEMBERED_NAMES)
def roles_of_names(tag: str, names: str) -> frozenset[Role]:
    found = _roles_of_words(names)
    if tag not in _TAG_ROLES or (tag == "aside" and _NOTE_WORDS.intersection(name_words(names))):
        return found
    return found | {_TAG_ROLES[tag]}


@lru_cache(maxsize=REMEMBERED_NAMES)
def _roles_of_words(names: str) -> frozenset[Role]:
    words = name_words(_NOT_ITS_OWN.sub("", names))
    return frozenset().union(*map(_roles_of_word, words))


@lru_cache(maxsize=REMEMBERED_NAMES)
def _roles_of_word(word: str) -> frozenset[Role]:
    return frozenset(role for role, pattern in _PATTERNS.items() if pattern.fullmatch(word))
