"""The wrapper's file: writing it, reading it in any format that was released, and comparing two."""

import re
from collections.abc import Sequence
from difflib import unified_diff
from pathlib import Path

import msgspec
from msgspec.structs import replace

from induction import yamlfile
from induction.errors import InductionError
from induction.page.tokens import tokens
from induction.redaction import public_address, without_secrets
from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field, Rule, with_hidden
from induction.wrapper.formats import Format
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records
from induction.wrapper.values.numbers import Habits, take_apart

FORMAT = 2
# People read a wrapper for its rules, so each of these is kept to one line.
STATISTICS = tuple(
    "profile format look setting symptoms known witnesses text_limits settings check sample "
    "columns added_columns".split()
)

_CELL_IN_HEAD = re.compile(r"\b(thead(?:\[[^\[\]]*\])*)/(?=t[hd]\b)")

# These have no effect on rows.
_BOOKKEEPING = ("version", "provenance", "baseline", "edits", "regions", "columns", "added_columns")


def dump_wrapper(wrapper: Wrapper) -> str:
    return f"format: {FORMAT}\n{yamlfile.dump(wrapper, STATISTICS)}"


def load_wrapper(path: Path, *, migrated: bool = True) -> Wrapper:
    """Unless `migrated`, it is as its file has it, which is the same in every release."""
    data = yamlfile.read_data(path)
    stated = data.pop("format", None) if isinstance(data, dict) else None
    if stated not in ("1", str(FORMAT)):
        if isinstance(stated, str) and stated.isdecimal() and stated != "0":
            raise InductionError(
                f"{path}: written in format {stated}, newer than format {FORMAT}, which this release reads. "
                "Upgrade induction."
            )
        raise InductionError(
            f"{path}: not a wrapper: the line 'format: {FORMAT}' is missing. "
            "Restore the file, or run `induction wrappers rollback`."
        )
    wrapper = yamlfile.convert(data, Wrapper, path)
    return from_format_1(wrapper) if stated == "1" and migrated else wrapper


def from_format_1(wrapper: Wrapper) -> Wrapper:
    """Format 1 differs in five ways.

    Its rules took what they selected, hidden or not, and do not say which they meant. Its prices name no
    currency. Its samples and baselines hold the pages' addresses with any passwords. And it read any JSON as
    JSON-LD, so that a path into plain JSON began with `Thing.`. Its trees had no row around the headings
    that stand straight in a `thead`.
    """
    templates = tuple(map(_template, wrapper.templates))
    return replace(wrapper, templates=templates, noise=_with_implied_rows(wrapper.noise))


def _template(template: Template) -> Template:
    content = template.content
    if content:
        content = replace(
            content, keep=_with_implied_rows(content.keep), drop=_with_implied_rows(content.drop)
        )
    return replace(
        template,
        marks=_with_implied_rows(template.marks),
        unless=_with_implied_rows(template.unless),
        title=tuple(map(_rule, with_hidden(template.title))),
        content=content,
        fields=_fields(template.fields),
        records=tuple(map(_records, template.records)),
        baseline=template.baseline and _baseline(template.baseline),
    )


def _records(layout: Records) -> Records:
    text = layout.text
    if text:
        text = replace(text, keep=_with_implied_row(text.keep), drop=_with_implied_rows(text.drop))
    each = _with_implied_row(layout.each)
    return replace(layout, each=each, fields=_fields(layout.fields), text=text, hidden=True)


def _fields(fields: Sequence[Field]) -> tuple[Field, ...]:
    migrated = []
    for field in fields:
        if profile := field.profile:
            profile = replace(profile, samples=tuple(map(without_secrets, profile.samples)))
            field = replace(field, profile=profile, format=_format(field.format, profile.samples))
        migrated.append(replace(field, rules=_rules(field.rules), members=_fields(field.members)))
    return tuple(migrated)


def _rules(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """A rule does not say which kind of JSON it selects, so it gets a twin for the plain kind."""
    migrated = []
    for rule in map(_rule, with_hidden(tuple(rules))):
        migrated.append(rule)
        if rule.json.startswith("Thing.") and "ld+json" not in rule.xpath:
            migrated.append(replace(rule, json=rule.json.removeprefix("Thing.")))
    return tuple(migrated)


def _rule(rule: Rule) -> Rule:
    return replace(rule, xpath=_with_implied_row(rule.xpath))


def _with_implied_rows(xpaths: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(_with_implied_row, xpaths))


def _with_implied_row(xpath: str) -> str:
    return _CELL_IN_HEAD.sub(r"\1/tr/", xpath)


def _format(form: Format | None, samples: Sequence[str]) -> Format | None:
    """A price takes the currency of its stored samples, if they all show the same one."""
    if form is None or form.type != "price":
        return form
    try:
        marks = {take_apart(text, Habits(True, "")).mark for text in samples}
    except ValueError:
        return form
    if len(marks) != 1 or "" in marks:
        return form
    return replace(form, currency=marks.pop(), thousandths=True)


def _baseline(baseline: Baseline) -> Baseline:
    known = _known(baseline.known)
    if known.keys() == baseline.known.keys():
        return baseline
    public_words = {word for address in known for word in tokens(address)}
    address = " ".join(word for word in baseline.address.split() if word in public_words)
    traces = {name: replace(trace, known=_known(trace.known)) for name, trace in baseline.fields.items()}
    return replace(baseline, known=known, address=address, fields=traces)


def _known(values: dict[str, str]) -> dict[str, str]:
    return {public_address(key): without_secrets(value) for key, value in values.items()}


def diff_wrappers(old: Wrapper | None, new: Wrapper) -> list[str]:
    """The lines of a unified diff; none if the rules are the same."""
    return list(unified_diff(_lines(old), _lines(new), _label(old), _label(new), lineterm=""))


def _lines(wrapper: Wrapper | None) -> list[str]:
    if wrapper is None:
        return []
    data = {key: value for key, value in msgspec.to_builtins(wrapper).items() if key not in _BOOKKEEPING}
    data["templates"] = [{k: v for k, v in t.items() if k not in _BOOKKEEPING} for t in data["templates"]]
    return yamlfile.dump(data, STATISTICS).splitlines()


def _label(wrapper: Wrapper | None) -> str:
    if wrapper is None:
        return "no wrapper"
    return f"{wrapper.site} version {wrapper.version}" if wrapper.version else f"{wrapper.site} candidate"
