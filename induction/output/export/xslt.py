"""A wrapper as one XSLT 1.0 stylesheet, with a template for each page layout, group and record layout."""

from collections.abc import Iterator, Sequence
from importlib.resources import files

from lxml import etree
from lxml.builder import ElementMaker

from induction.output.export.groups import (
    is_noted,
    numbered_fields,
    numbered_layouts,
    numbered_templates,
    rule_name,
)
from induction.output.export.readings import HIDING, PASSAGE, PLACE, STRUCK
from induction.output.xml import is_element_name
from induction.page.model import Element
from induction.page.paths import literal
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import TEXT_KEY, Records, record_keys
from induction.wrapper.routing import MIN_MARK_SHARE, STRICT_MARK_SHARE
from induction.wrapper.xpath import compiled, standard_xpath

_xsl = ElementMaker(namespace="http://www.w3.org/1999/XSL/Transform")
_PROBE = "$probe"
_RULE_PARAMETERS: dict[type, str] = {list: "nodes", str: "string"}
# The ideographic space is the last of the characters that Python counts as white space.
_LAST_SPACE = 0x3000


def stylesheet(wrapper: Wrapper) -> str:
    """It turns what `page_xml` writes into that page's element of `apply --format xml`."""
    sheet = _library("values.xsl")
    groups = [group for owner, template in numbered_templates(wrapper) for group in _groups(owner, template)]
    layouts = [_layout(owner, template) for owner, template in numbered_templates(wrapper)]
    first_shared = next(index for index, node in enumerate(sheet) if isinstance(node, etree._Comment))
    sheet[first_shared:first_shared] = [*_constants(), _root(wrapper), *layouts, *groups, _dispatch(groups)]
    sheet.extend(_library("text.xsl"))
    etree.indent(sheet)
    return etree.tostring(sheet.getroottree(), encoding="UTF-8", xml_declaration=True).decode() + "\n"


def _library(name: str) -> Element:
    return etree.fromstring(files(__package__).joinpath(name).read_bytes())


def _constants() -> Iterator[Element]:
    spaces = "".join(char for char in map(chr, range(0x80, _LAST_SPACE + 1)) if char.isspace())
    yield _variable("spaces", literal(spaces))
    yield _variable("blanks", literal(" " * len(spaces)))


def _root(wrapper: Wrapper) -> Element:
    """Chooses the template as `routing.route` does."""
    version = f"{wrapper.site} {wrapper.version}"
    advice = (
        f"Write the page's XML with: induction wrappers export {wrapper.site} --version {wrapper.version}"
    )
    stop = _xsl("message", f"{advice} --format page PAGE", terminate="yes")
    known = " or ".join(f"$notes/@host = {literal(host)}" for host in ("", *wrapper.hosts))
    body = [_xsl("if", stop, test=f"not($notes/@wrapper = {literal(version)})")]
    body.append(_variable("own-host", known if wrapper.hosts else "true()"))
    owners = [owner for owner, _ in numbered_templates(wrapper)]
    choices = []
    for owner, template in numbered_templates(wrapper):
        body += _fit(owner, template)
        tests = [f"${owner} > 0", f"($own-host or ${owner} >= {STRICT_MARK_SHARE})"]
        tests += (f"${owner} >= ${other}" for other in owners if other != owner)
        name = _xsl("attribute", template.name, name="template")
        choices.append(_xsl("when", name, _call(owner), test=" and ".join(tests)))
    unmatched = _xsl("otherwise", _xsl("attribute", "unmatched", name="status"))
    page = etree.Element("page", site=wrapper.site, source="{$notes/@source}", wrapper=str(wrapper.version))
    url = _xsl("attribute", _xsl("value-of", select="$notes/@url"), name="url")
    page.extend([_xsl("if", url, test="string($notes/@url)"), _xsl("choose", *choices, unmatched)])
    return _xsl("template", *body, page, match="/*")


def _fit(owner: str, template: Template) -> Iterator[Element]:
    """Variables for the template's content, and for its share of marks, which is 0 if it does not fit."""
    rule = template.content
    yield from _outermost(f"{owner}.roots", rule.keep if rule else ())
    missing = " + ".join(f"not({standard_xpath(mark)})" for mark in template.marks) or "0"
    total = max(1, len(template.marks))
    yield _variable(f"{owner}.marks", f"{total} - ({missing})")
    tests = [f"${owner}.marks >= {MIN_MARK_SHARE * total}"]
    tests += (f"not({standard_xpath(sign)})" for sign in template.unless)
    if rule and not rule.optional:
        tests.append(f"(${owner}.roots or ${owner}.marks >= {STRICT_MARK_SHARE} * {total})")
    if rule and rule.most is not None:
        tests.append(f"count(${owner}.roots) <= {rule.most}")
    yield _variable(owner, f"${owner}.marks div {total} * ({' and '.join(tests)})")


def _layout(owner: str, template: Template) -> Element:
    titles = _xsl("variable", *map(_rule, template.title), name="titles")
    title = _call("write", name="'title'", list="concat(substring-before($title, $END), $END)")
    fields, records = etree.Element("fields"), etree.Element("records")
    fields.append(_call(f"{owner}.fields"))
    records.extend(_records(owner, template))
    return _xsl(
        "template",
        titles,
        _variable("title", "concat($titles, $notes/@headline, $END)"),
        title,
        _call("passage", text="$notes/@text"),
        fields,
        records,
        name=owner,
    )


def _records(owner: str, template: Template) -> Iterator[Element]:
    """Each record in document order, read with the first layout that selects it."""
    layouts = dict(numbered_layouts(owner, template))
    yield from (_variable(name, _selected(own.each, hidden=own.hidden)) for name, own in layouts.items())
    choices = [
        _xsl(
            "when",
            _call("item", name="'record'", id=literal(name), ignored="$DOUBT"),
            test="true()" if place == len(layouts) else f"count(. | ${name}) = count(${name})",
        )
        for place, name in enumerate(layouts, 1)
    ]
    if layouts:
        yield _xsl("for-each", _xsl("choose", *choices), select=" | ".join(f"${name}" for name in layouts))


def _groups(owner: str, template: Template) -> Iterator[Element]:
    """A named template for the page's fields, for each record layout, and for each group in either."""
    yield _members(f"{owner}.fields", [_field(*named) for named in numbered_fields(owner, template.fields)])
    yield from _nested_groups(owner, template.fields)
    for name, layout in numbered_layouts(owner, template):
        yield _members(name, list(_record_values(name, layout, record_keys(template.records))))
        yield from _nested_groups(name, layout.fields)


def _nested_groups(owner: str, fields: Sequence[Field]) -> Iterator[Element]:
    for name, group in numbered_fields(owner, fields):
        if group.members:
            yield _members(name, [_field(*named) for named in numbered_fields(name, group.members)])
            yield from _nested_groups(name, group.members)


def _members(name: str, calls: list[Element]) -> Element:
    return _xsl("template", _xsl("param", name="probe", select="false()"), *calls, name=name)


def _dispatch(groups: list[Element]) -> Element:
    """XSLT calls templates only by fixed names, so shared code reaches a group's through this one."""
    names = [group.get("name", "") for group in groups]
    calls = [_xsl("if", _call(name, probe=_PROBE), test=f"$id = {literal(name)}") for name in names]
    return _members("members", [_xsl("param", name="id"), *calls])


def _record_values(owner: str, layout: Records, keys: list[str]) -> Iterator[Element]:
    fields = {field.name: _field(name, field) for name, field in numbered_fields(owner, layout.fields)}
    for key in keys:
        if key == TEXT_KEY and layout.text:
            yield _call("passage", text=f"@{PASSAGE}", probe=_PROBE)
        else:
            yield fields[key] if key in fields else _call("field", **_naming(key), probe=_PROBE)


def _field(name: str, field: Field) -> Element:
    flags = {
        "many": field.many,
        "required": field.required or not field.rules,
        "always": field.profile and field.profile.always,
    }
    options = {**_naming(field.name), "id": literal(name), "probe": _PROBE}
    options |= {flag: "true()" for flag, is_set in flags.items() if is_set}
    if field.members:
        # The containers are those of the first rule that selects any.
        found = list(map(_containers, field.rules))
        firsts = [
            f"({xpath})" + "".join(f"[not(current()[{e}])]" for e in found[:n])
            for n, xpath in enumerate(found)
        ]
        return _call("group", **options, containers=" | ".join(firsts) or "/..")
    if field.blanks:
        options["no-values"] = f"concat({', '.join(f'{literal(blank)}, $END' for blank in field.blanks)})"
    lists = [_xsl("with-param", *map(_rule, field.rules[:1]), name="first")]
    if spares := [
        part for rule in field.rules[1:] for part in (_rule(rule), _xsl("value-of", select="$NEXT"))
    ]:
        lists.append(_xsl("with-param", *spares, name="spares"))
    return _call("field", *lists, **options)


def _naming(name: str) -> dict[str, str]:
    return {"name": literal(name)} | ({} if is_element_name(name) else {"element": "'field'"})


def _rule(rule: Rule) -> Element:
    texts = {"after": rule.after, "before": rule.before, "split": rule.split}
    options = {name: literal(text) for name, text in texts.items() if text}
    options |= {
        name: str(number) for name, number in (("part", rule.part), ("through", rule.through)) if number
    }
    if is_noted(rule):
        return _call("rule", nodes=f"{_found(rule)}/note:text/@value", **options)
    options |= {flag: "true()" for flag, is_set in (("join", rule.join), ("hidden", rule.hidden)) if is_set}
    kind = _RULE_PARAMETERS.get(_result_type(rule.xpath))
    return _call("rule", **({kind: standard_xpath(rule.xpath)} if kind else {}), **options)


def _containers(rule: Rule) -> str:
    if rule.json:
        return f"{_found(rule)}/note:object"
    return _selected(rule.xpath, hidden=rule.hidden) + (f"[not(@{STRUCK})]" if rule.unstruck else "")


def _found(rule: Rule) -> str:
    """The note of what the rule finds from the current page, record or container."""
    return f"key('found', concat(@{PLACE}, ' {rule_name(rule)}'))"


def _result_type(xpath: str) -> type:
    return type(compiled(xpath)(etree.Element("html")))


def _union(xpaths: Sequence[str]) -> str:
    """The elements that any of them selects."""
    paths = [standard_xpath(xpath) for xpath in xpaths if _result_type(xpath) is list]
    return f"({' | '.join(paths)})[self::*]" if paths else "/.."


def _outermost(name: str, xpaths: Sequence[str]) -> Iterator[Element]:
    found = f"${name}.all"
    yield _variable(f"{name}.all", _union(xpaths))
    yield _variable(name, f"{found}[not(ancestor::*[count(. | {found}) = count({found})])]")


def _selected(xpath: str, *, hidden: bool) -> str:
    """The elements that `Scope.shown` gives, or all of them."""
    elements, levels = _union([xpath]), f"ancestor-or-self::*/@{HIDING}"
    if hidden:
        return elements
    has_shown = f"current()[{elements}[not({levels})][normalize-space()]]"
    return f"{elements}[not({levels} = 2 or {levels} and {has_shown})]"


def _variable(name: str, xpath: str) -> Element:
    return _xsl("variable", name=name, select=xpath)


def _call(template: str, /, *contents: Element, **xpaths: str) -> Element:
    options = (_xsl("with-param", name=name, select=xpath) for name, xpath in xpaths.items())
    return _xsl("call-template", *options, *contents, name=template)
