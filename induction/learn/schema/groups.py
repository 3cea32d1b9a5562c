"""The containers that a group's name may mean: objects in embedded JSON, or repeated parts of the page.

    variants: {many: true, fields: {size: text, price: price}}

may mean the objects at `Product.hasVariant`, or the rows of `<table class="variations">`.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from induction.learn.columns.captions import captions_of
from induction.learn.columns.profile import markup_names
from induction.learn.columns.units import PageSet
from induction.learn.lists.features import ranked_regions
from induction.learn.lists.regions import Region
from induction.learn.records import MAX_TRIED_LISTS, discover_records
from induction.learn.rules.containers import container_rule
from induction.learn.schema.meanings import terms_of, vocabulary
from induction.learn.schema.request import Request
from induction.learn.shares import MOST
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import RECORDS

_NAMING_LEVELS = 4


def container_options(request: Request, pages: PageSet) -> Iterator[Field]:
    """Groups with no members yet, the likeliest first."""
    if not request.spec.many:
        rules = [Rule(".")]
    elif pages.outer:
        rules = []
    elif request.name == RECORDS:
        rules = [Rule(layout.each) for layout in discover_records(pages)[:1]]
    else:
        rules = [*_in_json(request, pages), *islice(_on_page(request, pages), MAX_TRIED_LISTS)]
    for rule in rules:
        yield Field(request.name, (rule,), request.spec.many, request.spec.required)


def _in_json(request: Request, pages: PageSet) -> list[Rule]:
    """Arrays that have the name, and several objects on some page. The commonest and shallowest are first."""
    seen, several = Counter[tuple[str, str]](), set()
    for unit in pages.units:
        for source in unit.json:
            for path, size in source.groups.items():
                if _is_called(request, [path.rpartition(".")[2]]):
                    seen[source.xpath, path] += 1
                    if size > 1:
                        several.add((source.xpath, path))
    places = sorted(several, key=lambda place: (-seen[place], place[1].count("."), place))
    return [Rule(xpath, json=path) for xpath, path in places[:MAX_TRIED_LISTS]]


def _on_page(request: Request, pages: PageSet) -> Iterator[Rule]:
    for region, features in ranked_regions(pages):
        # A thing's variants are on its own page. Other things have titles that lead elsewhere.
        is_teasers = request.meaning == vocabulary()["variant"] and features["has_link"] > MOST
        is_named = not is_teasers and _is_called(request, _names(region))
        if is_named and (choice := container_rule(pages, region.elements, many=True)):
            yield choice.rule


def _names(region: Region) -> list[str]:
    """Those in the markup of its first element and the boxes around that, and its section's heading."""
    page, element, (start, _) = region.judged[0]
    boxes = islice((element, *element.iterancestors()), _NAMING_LEVELS)
    section = captions_of(region.pages).section(page, start)
    names = [name for box in boxes for name in markup_names(box).split()]
    return [*names, section.text] if section else names


def _is_called(request: Request, names: list[str]) -> bool:
    return request.best_answer([terms_of(name) for name in names]).merit > MOST
