"""Columns of values that attributes hold: the page's own picture, its links outward, times and microdata."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from induction.learn.fields.nodes import Node
from induction.learn.fields.study import Study
from induction.learn.fields.unlabelled.columns import Cell, Column, Source
from induction.learn.fields.unlabelled.places import Places
from induction.page.images import image_address, picture_attribute
from induction.page.model import Element

# Icons, stars and flags are a few pictures that many pages share.
_DISTINCT_SHARE = 0.6
_MIN_PICTURE_PIXELS = 60
_PHOTO = re.compile(r"\.(?:jpe?g|png|webp|avif)\b", re.IGNORECASE)
_ADVERT = re.compile(r"[/.](?:ads?|adserv\w*|banners?|pixel|track\w*)[/.]")


def attribute_columns(study: Study, places: Places) -> list[Column]:
    """The places in which each page has one value of its own."""
    found: dict[object, Column] = {}
    for page, (scope, origin) in enumerate(zip(study.scopes, study.origins, strict=True)):
        for name, node in _attributes(scope.elements("/html/body")[0], _host(origin.base)):
            place = places.of(node)
            if not place.aside and (text := node.text):
                column = found.setdefault((place.key, node.place), Column(Source.ATTRIBUTE, name))
                column.cells.setdefault(page, []).append(Cell(text, node))
    return [column for column in found.values() if _is_own(column)]


def _attributes(body: Element, host: str) -> Iterator[tuple[str, Node]]:
    for element in body.iter("img", "a", "time", "meta", "link"):
        tag, get = element.tag, element.get
        if tag == "img":
            if _is_picture(element):
                yield "image", Node(element, f"@{picture_attribute(element)}")
        elif tag == "time":
            yield get("itemprop") or "datetime", Node(element, "@datetime")
        elif tag != "a":
            if name := get("itemprop"):
                yield name, Node(element, "@content" if tag == "meta" else "@href")
        elif (
            (link := get("href", "")).startswith("http") and "?" not in link and host and _host(link) != host
        ):
            yield "link", Node(element, "@href")


def _is_picture(image: Element) -> bool:
    """Whether it is no icon, advert or counting pixel."""
    width, source = image.get("width", ""), image_address(image)
    if _ADVERT.search(source) or (width.isdecimal() and len(width) < 5 and int(width) < _MIN_PICTURE_PIXELS):
        return False
    is_counter = "?" in source and not image.get("alt") and not _PHOTO.search(source)
    return (
        not is_counter
        and not source.startswith("data:")
        and next(image.iterancestors("noscript"), None) is None
    )


def _host(url: str) -> str:
    try:
        return ".".join((urlsplit(url).hostname or "").split(".")[-2:])
    except ValueError:
        return ""


def _is_own(column: Column) -> bool:
    if len(column.cells) < 2 or any(
        len({cell.text for cell in cells}) > 1 for cells in column.cells.values()
    ):
        return False
    column.cells = {page: cells[:1] for page, cells in column.cells.items()}
    return column.first.node.place == "@content" or len(set(column.texts)) >= _DISTINCT_SHARE * len(
        column.cells
    )
