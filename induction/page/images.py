"""The address of the picture that a reader sees, where `src` holds a placeholder until a script runs."""

import re

from induction.page.model import Element

_LAZY_ATTRIBUTE = re.compile(
    r"data-(?:\w+-)?(?:src|original|lazy|lazyload|lazysrc|actualsrc|lazy-im\w+|echo)|lazy[-_]?src|data-original-src"
)
_NOT_THE_PICTURE = re.compile(r"fallback|error|placeholder|hover|thumb|low|lqip|zoom|pin")
_PLACEHOLDER = re.compile(
    r"^(?:data:|about:|#|$)"
    r"|(?<![a-z])(?:blank|spacer|placeholder|lazy|lazyload|loading|loader|spinner|pixel|transparent|1x1|lqip)"
    r"[^/]*$",
    re.IGNORECASE,
)
_PICTURE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif)(?:\?\S*)?", re.IGNORECASE)
# An address may hold commas, but does not end with one.
_CANDIDATE = re.compile(r"(?P<address>[^\s,]\S*?)(?:,+(?:\s|$)|$|\s+(?:(?P<size>\d+(?:\.\d+)?)[wx])?[^,]*)")


def image_address(image: Element) -> str:
    """What the page shows once its scripts have run; empty if the `img` does not say."""
    name = lazy_attribute(image)
    return image.get(name, "").strip() if name else source_address(image)


def picture_attribute(image: Element) -> str:
    """The attribute by which a rule gets `image_address`. `src` serves for lazy and eager images alike."""
    return "src" if source_address(image) == image_address(image) else lazy_attribute(image) or "src"


def source_address(image: Element) -> str:
    """What `src` says, unless that is missing or a placeholder and the `img` names its picture elsewhere."""
    source = image.get("src", "").strip()
    name = lazy_attribute(image)
    # A script's own mark says that `src` is a stand-in, whatever it is called.
    is_lazy = "lazy" in f"{name} {image.get('class', '').lower()}"
    is_placeholder = bool(_PLACEHOLDER.search(source))
    if name and (is_lazy or is_placeholder or source.endswith(".gif")):
        return image.get(name, "").strip()
    if is_placeholder or (is_lazy and image.get("data-srcset")):
        return _largest_candidate(image) or _named_elsewhere(image) or source
    return source


def lazy_attribute(image: Element) -> str | None:
    """The attribute that a script copies into `src`."""
    names = []
    for name, value in image.items():
        is_address = ("." in value or "/" in value) and not value.lstrip().startswith(("data:", "{", "["))
        if is_address and is_lazy_attribute(name):
            names.append(name)
    return min(names, key=len, default=None)


def is_lazy_attribute(name: str) -> bool:
    return bool(_LAZY_ATTRIBUTE.fullmatch(name)) and not _NOT_THE_PICTURE.search(name)


def _named_elsewhere(image: Element) -> str:
    """In a `data-` attribute of any name, or by the copy for browsers that run no scripts."""
    for name, value in image.items():
        if name.startswith("data-") and _PICTURE_FILE.fullmatch(value) and not _NOT_THE_PICTURE.search(name):
            return value
    for sibling in (image.getnext(), image.getprevious()):
        if sibling is not None and sibling.tag == "noscript" and (copy := sibling.find("img")) is not None:
            return copy.get("src", "").strip()
    return ""


def _largest_candidate(image: Element) -> str:
    """From a `srcset` of the image, or of the `picture` around it."""
    parent = image.getparent()
    sources = list(parent.iter("source")) if parent is not None and parent.tag == "picture" else []
    for element in (image, *sources):
        for name, value in element.items():
            if name.endswith("srcset") and not value.lstrip().startswith("data:"):
                found = max(_CANDIDATE.finditer(value), key=lambda c: float(c["size"] or 1), default=None)
                if found:
                    return found["address"]
    return ""
