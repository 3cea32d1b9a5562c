"""A wrapper's rules as JSON, with XPath that parsel and Scrapy can run on a page as it was fetched."""

import json
import re
from typing import Any

import msgspec

from induction.page.xpath import standard_xpath
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records

FORMAT = 1

# Strings are matched too, so that nothing in one is changed.
_CHILD_ROW = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.:@$-])(?<!//)(?<!thead/)(?<!tbody/)(tr)(?![\w.:(-])""")
# Rules are written for a tree with no bare <tbody>. This step reaches a table's rows with or without one: it
# goes to the first row, wherever that is, and from its parent to all of them, so positions still hold.
_ROW_STEP = "*[self::tr or self::tbody[not(@*)][count(../tbody)=1]][1]/descendant-or-self::tr[1]/../tr"


def rule_list(wrapper: Wrapper) -> str:
    listed = {
        "format": FORMAT,
        "site": wrapper.site,
        "version": wrapper.version,
        "templates": [_template(template) for template in wrapper.templates],
    }
    return json.dumps(listed, ensure_ascii=False, indent=2) + "\n"


def portable(xpath: str) -> str:
    """Standard XPath 1.0 that selects the same nodes in a page that keeps its `<tbody>` elements."""
    return _CHILD_ROW.sub(lambda match: _ROW_STEP if match[1] else match[0], standard_xpath(xpath))


def _template(template: Template) -> dict[str, Any]:
    content = template.content
    return {
        "name": template.name,
        "marks": list(map(portable, template.marks)),
        "unless": list(map(portable, template.unless)),
        "title": list(map(_rule, template.title)),
        "text": content
        and {"keep": portable(" | ".join(content.keep)), "drop": list(map(portable, content.drop))},
        "fields": {field.name: _field(field) for field in template.fields},
        "records": list(map(_records, template.records)),
    }


def _records(layout: Records) -> dict[str, Any]:
    listed: dict[str, Any] = {"each": portable(layout.each)}
    listed["fields"] = {field.name: _field(field) for field in layout.fields}
    if text := layout.text:
        listed["text"] = {
            "keep": portable(text.keep),
            "drop": list(map(portable, text.drop)),
            "until": text.until,
        } | ({"up_to": portable(text.up_to)} if text.up_to else {})
    if layout.grid:
        listed["grid"] = True
    return listed


def _field(field: Field) -> dict[str, Any]:
    extras = {
        "many": field.many,
        "type": field.format and field.format.type,
        "blanks": field.blanks,
        "members": {member.name: _field(member) for member in field.members},
    }
    return {"rules": list(map(_rule, field.rules))} | {key: value for key, value in extras.items() if value}


def _rule(rule: Rule) -> dict[str, Any]:
    return {**msgspec.to_builtins(rule), "xpath": portable(rule.xpath)}
