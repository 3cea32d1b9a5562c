"""Fields that a site declares for machines: JSON-LD, OpenGraph and the usual `<meta>` names."""

import re
from collections.abc import Iterator

from induction.learn.fields.learn import column
from induction.learn.fields.names import slug
from induction.learn.fields.study import Study
from induction.page.paths import literal
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.linked_data import SCRIPTS, linked_data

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
_GENERIC_KEYS = frozenset({"name", "url", "value", "amount"})
_LINK_NAMES = ("image", "url")


def declared_fields(study: Study) -> Iterator[Field]:
    """Without profiles, JSON-LD first."""
    for name, rule in dict.fromkeys([*_linked(study), *_meta(study)]):
        field = Field(name, (rule,), many=True, format=Format("url") if name.endswith(_LINK_NAMES) else None)
        many = any(len(set(texts)) > 1 for texts in column(field, study))
        yield field if many else Field(name, field.rules, format=field.format)


def _linked(study: Study) -> Iterator[tuple[str, Rule]]:
    paths = dict.fromkeys(
        p for scope in study.scopes for script in scope.scripts(SCRIPTS) for p in linked_data(script)
    )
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
