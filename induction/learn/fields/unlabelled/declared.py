"""Fields that a site declares for machines: JSON-LD, OpenGraph and the usual `<meta>` names."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from induction.learn.column_names import slug
from induction.learn.fields.learn import column, profiled, with_blanks
from induction.learn.fields.study import Study
from induction.page.linked_data import SCRIPTS
from induction.page.paths import literal
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format

_META_NAME = re.compile(
    r"(?:og|article|book|product|music|video|profile|place|dc|dcterms|citation)[:._].+|author|date|pubdate|keywords",
    re.IGNORECASE,
)
# What describes the site, the page's furniture or a picture's file, rather than the page's subject.
_FURNITURE = re.compile(
    r"^(?:BreadcrumbList|WebSite|SiteNavigationElement|ItemList|ImageObject|FAQPage)\."
    r"|[.:](?:logo|potentialAction|mainEntityOfPage|isPartOf|breadcrumb|sameAs|articleBody|comment|width|height"
    r"|secure_url|site_name|locale|type|alt|caption|title|headline)\b|^[^.:]+[.:]url$|\.(?:author|publisher)\.(?!name)",
)
# Markup on fewer pages than this describes some other thing on them.
_MIN_FILL = 0.3
_GENERIC_KEYS = frozenset({"name", "url", "value", "amount"})
_LINK_NAMES = ("image", "url")


def declared_fields(study: Study) -> Iterator[Field]:
    """JSON-LD first."""
    for name, rule in dict.fromkeys([*_linked(study), *_meta(study)]):
        form = Format("url") if name.endswith(_LINK_NAMES) else None
        found = [set(texts) for texts in column(Field(name, (rule,), many=True), study) if texts]
        if len(found) >= _MIN_FILL * len(study):
            field = Field(name, (rule,), many=any(len(texts) > 1 for texts in found), format=form)
            if name.endswith("keywords") and not field.many:
                field = Field(name, (replace(rule, split=","),), many=True)
            if any(column(field := with_blanks(field, (), study), study)):
                yield profiled(field, study)


def _linked(study: Study) -> Iterator[tuple[str, Rule]]:
    paths = dict.fromkeys(p for scope in study.scopes for p in scope.linked_data(SCRIPTS))
    for path in paths:
        if not _FURNITURE.search(path) and (name := _path_name(path.split(".")[1:])):
            yield name, Rule(SCRIPTS, json=path)


def _path_name(keys: list[str]) -> str:
    """`offers.price` is `price`, `author.name` is `author`, and `review.author.name` is `review_author`."""
    if len(keys) > 1 and keys[-1] in _GENERIC_KEYS:
        keys = keys[:-1]
    return slug(" ".join(keys if keys[:1] == ["review"] else keys[-1:]).replace("review review", "review"))


def _meta(study: Study) -> Iterator[tuple[str, Rule]]:
    names = dict.fromkeys(
        (attribute, name, meta.getparent() is root.find("head"))
        for root in study.roots
        for meta in root.iter("meta")
        for attribute in ("property", "name")
        if (name := meta.get(attribute)) and _META_NAME.fullmatch(name) and not _FURNITURE.search(name)
    )
    for attribute, name, in_head in names:
        xpath = f"{'/html/head' if in_head else '/'}/meta[@{attribute}={literal(name)}]/@content"
        yield slug(re.sub(r"^[A-Za-z]+[:._]|:(?:amount|url)$", "", name)), Rule(xpath)
