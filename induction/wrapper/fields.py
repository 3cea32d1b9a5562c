"""A field: a named value, and the ranked rules that find it.

A field is never guessed. Where a rule is ambiguous, where spare rules disagree, or where the value
breaks the field's profile or type, the value is null and the reason joins the row's problems.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from induction.page.decoding import GARBLED, is_garbled_value
from induction.page.metadata import Origin
from induction.page.model import Element
from induction.page.row import Value
from induction.page.struck import struck_on_page
from induction.page.tokens import fold
from induction.page.xpath import check_xpath
from induction.wrapper.base import Stored
from induction.wrapper.formats import Format
from induction.wrapper.profile import Profile
from induction.wrapper.scope import Scope, joined_text, node_text

# Enough of a refused value to recognise it, without copying an article into `problems`.
_QUOTED_CHARS = 120
_PROGRAM_SLIPS = frozenset({"NaN", "undefined", "[object Object]", "Invalid Date"})
# What a template engine should have filled in.
_UNFILLED = re.compile(r"\{\{ ?[\w.$| ]+\}\}|\$\{[\w.]+\}|<%=? ?[\w.]+ ?%>|%[sd]")
# How Go and .NET, MySQL, PHP and Unix write a date that was never set.
_UNSET_DATES = ("0001-01-01", "0000-00-00", "-0001-11-30", "1970-01-01T00:00:00", "1970-01-01 00:00:00")
_DASHES = frozenset("-–—")
_JOINT = r"(?:[\s,;:|/·•、&–]|\b(?:and|und|et)\b)"
# A note stands apart at an item's end, unlike the brackets of "401(k)" and "(Don't) Look".
_NOTE = re.compile(r"(?:(?<!\w)[(\[]|（)[^()（）\[\]]*[)）\]](?=\s*(?:[,;:|/·•、&.(\[]|(?:and|und|et)\b|$))")
# The full stop of "Inc." or "Jr." is its own.
_ITEM_ENDS = re.compile(rf"^{_JOINT}+|(?<!\s)(?:{_JOINT}{{1,9}}|(?<=[a-z\d-]{{4}})\.\s*)$")


class Rule(Stored, frozen=True):
    """One way to find a value. The steps run in the order in which they are listed."""

    xpath: str
    """Selects elements, text nodes or attributes; inside a group or record it is relative to that."""
    json: str = ""
    """Take this path in the JSON of the selected scripts or attributes, such as `Product.offers.price`."""
    drop: str = ""
    """XPath, relative to each selected element, of the parts to leave out, such as a badge in a heading."""
    join: bool = False
    """The selected nodes make one text, as bare text and links do between two `<br>`."""
    after: str = ""
    """Keep only what follows this text, such as a caption. Without it there is no value."""
    before: str = ""
    """Keep only what precedes this text, if it is there."""
    split: str = ""
    """Cut the text at each of these. With no `part`, every part is a value."""
    part: int = 0
    """The part to keep: 1 is the first, -1 the last."""
    through: int = 0
    """Keep the parts from `part` up to this one, as one value."""
    only_date: bool = False
    """Keep only the date, without whatever words stand around it."""
    match: str = ""
    """Keep only what this regular expression finds. Each find is a value."""
    trim: bool = False
    """The values are a list's items. Each loses its notes in brackets, and the separators at its ends."""
    joint: str = ""
    """With `trim` and `split`: a word that separates items too, as " and " does the last two."""
    hidden: bool = False
    """The value may be in a part of the page that is hidden."""
    unstruck: bool = False
    """Leave out what is struck out, such as a former price."""

    def __post_init__(self) -> None:
        check_xpath(self.xpath)
        check_xpath(self.drop or ".")
        if self.drop and (self.json or self.join):
            raise ValueError("a rule with `drop` cannot also have `json` or `join`")
        if (self.part and not self.split) or (self.through and not self.part):
            raise ValueError("`part` needs `split`, and `through` needs `part`")
        if sum(map(bool, (self.only_date, self.match, self.split or self.trim))) > 1:
            raise ValueError("a rule can have only one of `only_date`, `match`, and `split` or `trim`")
        try:
            re.compile(self.match)
        except re.error as error:
            raise ValueError(f"`match` is no regular expression: {error}") from error
        if (self.trim and self.part) or (self.joint and not (self.trim and self.split)):
            raise ValueError("a rule with `trim` cannot have `part`, and `joint` needs `trim` and `split`")


class Field(Stored, frozen=True):
    name: str
    rules: tuple[Rule, ...]
    """Best first. The others are tried when the first finds nothing, and must not disagree."""
    many: bool = False
    """Whether the value is a list."""
    required: bool = False
    """Whether the schema demands a value."""
    blanks: tuple[str, ...] = ()
    """Texts, such as `N/A`, by which the site says that there is no value."""
    format: Format | None = None
    """The type that values are converted to; without one they stay as the page shows them."""
    profile: Profile | None = None
    members: "tuple[Field, ...]" = ()
    """A field with members is a group: its rules select containers, in which the members are read."""
    absent: bool = False
    """Whether these pages lack it, and may: the schema allows it, or nobody asked for it."""
    minor: bool = False
    """Whether a row stays `ok` when it is null for a reason: nobody asked for it, and few would."""

    @property
    def may_be_empty(self) -> bool:
        """Whether a sound text may give no value, as a price that names no period does."""
        return self.format is not None and self.format.type == "period"

    @property
    def spares_its_row(self) -> bool:
        """A minor field that has lost its rule is still a problem, until it is retired."""
        return self.minor and (self.absent or bool(self.rules))


def read_fields(
    fields: Sequence[Field], context: Element, origin: Origin, problems: list[str]
) -> dict[str, Value]:
    """Each field's value under `context`. Links resolve against `origin`; doubts are added to `problems`."""
    scope = Scope(context)
    return {field.name: read_field(field, scope, origin, problems) for field in fields}


Reader: TypeAlias = Callable[[Field, Scope, Origin, list[str]], Value]


def read_field(
    field: Field, scope: Scope, origin: Origin, problems: list[str], read_member: Reader | None = None
) -> Value:
    try:
        if field.members:
            values = _read_groups(field, scope, origin, problems, read_member or read_field)
        else:
            values = [_checked(field, text, origin) for text in field_texts(as_applied(field), scope)]
            if values == [""]:
                return None  # The open end of a range.
    except ValueError as doubt:
        problems.append(f"{field.name}: {doubt}")
        return None
    if values:
        return values if field.many else values[0]
    if field.absent and not field.required:
        return None
    if not field.rules:
        problems.append(f"{field.name}: has no rule; teach it again")
    elif field.required:
        problems.append(f"{field.name}: missing, but required")
    elif field.profile and field.profile.always and not says_blank(field, scope):
        problems.append(f"{field.name}: missing, though every sampled page had it")
    return None


def as_applied(field: Field) -> Field:
    """A field with no profile was written by hand, and means what its rules select, even if it is hidden."""
    if field.profile or field.members:
        return field
    spares = (rule for rule in with_hidden(field.rules) if rule not in field.rules)
    return replace(field, rules=(*field.rules, *spares))


def field_texts(field: Field, scope: Scope) -> list[str]:
    """The field's texts, before its profile and type are applied. Raises ValueError rather than guess."""
    found = rule_texts(field.rules[0], scope) if field.rules else []
    if not found:
        answers = [texts for rule in field.rules[1:] if (texts := rule_texts(rule, scope))]
        found = answers[0] if answers else []
        if other := next((texts for texts in answers if set(texts) != set(found)), None):
            raise ValueError(f"its rules disagree: {quoted(*found)} or {quoted(*other)}")
    if not field.many and len(found) > 1:
        found = _only_headline(field, found, scope) or list(dict.fromkeys(found))
        if len(found) > 1:
            raise ValueError(f"{len(found)} different values where one is expected: {quoted(*found)}")
    if field.blanks or not _DASHES.isdisjoint(found):
        return [text for text in found if not _is_blank(field, text)]
    return found


def _only_headline(field: Field, texts: Sequence[str], scope: Scope) -> list[str]:
    """An author may put an `<h1>` in the text. The page's own is the one in the window's title."""
    # A page is read whole for a problem of any other field, and its regions may lack the `<title>`.
    is_minor_or_member = field.minor or scope.element.getparent() is not None
    if is_minor_or_member or {node.tag for node in scope.elements(field.rules[0].xpath)} != {"h1"}:
        return []
    title = fold(" ".join(scope.texts("/html/head/title", hidden=True)))
    named = [text for text in dict.fromkeys(texts) if fold(text) in title]
    return named if len(named) == 1 else []


def _is_blank(field: Field, text: str) -> bool:
    """In the place of a figure a dash means that there is none, though no sampled page had one."""
    return text in field.blanks or (
        text in _DASHES and field.profile is not None and "digits" in field.profile.firm
    )


def rule_values(rule: Rule, context: Element) -> list[str]:
    """Every value that the rule finds, in document order."""
    return rule_texts(rule, Scope(context))


def rule_texts(rule: Rule, scope: Scope) -> list[str]:
    """`rule_values` for a caller that runs many rules in one place."""
    texts = uncut_texts(rule, scope)
    if rule.after or rule.before or rule.split or rule.trim or rule.only_date or rule.match:
        lines = [pieces for text in texts if any(pieces := cut_text(rule, text))]
        # A line that holds a whole list may be on the page twice, for two sizes of screen.
        if rule.split and not rule.part and all(pieces == lines[0] for pieces in lines):
            lines = lines[:1]
        texts = [piece.strip() for pieces in lines for piece in pieces]
    return [text for text in texts if text]


def uncut_texts(rule: Rule, scope: Scope) -> list[str]:
    """What the rule reads, before `after`, `before` and `split` cut it."""
    if rule.json:
        return scope.json(rule.xpath, unstruck=rule.unstruck).values(rule.json)
    if rule.drop:
        elements = scope.elements(rule.xpath) if rule.hidden else scope.shown(rule.xpath)
        return [node_text(element, unstruck=rule.unstruck, drop=rule.drop) for element in elements]
    if rule.join:
        text = scope.joined(rule.xpath, hidden=rule.hidden, unstruck=rule.unstruck)
        if rule.hidden and lacks_value(rule, text):
            text = joined_text(scope.nodes(rule.xpath), with_hidden=True, unstruck=rule.unstruck)
        return [text]
    texts = scope.texts(rule.xpath, hidden=rule.hidden, unstruck=rule.unstruck)
    if rule.hidden and any(lacks_value(rule, text) for text in texts):
        nodes = scope.unstruck(rule.xpath) if rule.unstruck else scope.nodes(rule.xpath)
        return [_whole_if_needed(rule, node) for node in nodes]
    return texts


def with_hidden(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The rules, allowed to read hidden parts. Those for attributes and JSON always may."""
    return tuple(
        rule if rule.json or rule.xpath.rpartition("/")[2].startswith("@") else replace(rule, hidden=True)
        for rule in rules
    )


def lacks_value(rule: Rule, shown: str) -> bool:
    """Whether the value, or the caption that it is cut at, can only be in a hidden part of this text."""
    return not shown or rule.after not in shown


def containers(group: Field, scope: Scope) -> list[Element]:
    """The elements in which a group's members are read. For objects in JSON, they are on no page."""
    for rule in group.rules:
        if found := rule_containers(rule, scope):
            return found
    return []


def rule_containers(rule: Rule, scope: Scope) -> list[Element]:
    if rule.json:
        return scope.json(rule.xpath, unstruck=rule.unstruck).objects(rule.json)
    found = scope.elements(rule.xpath) if rule.hidden else scope.shown(rule.xpath)
    return [element for element in found if not struck_on_page(element)] if rule.unstruck else found


def _whole_if_needed(rule: Rule, node: Element | str) -> str:
    shown = node_text(node, unstruck=rule.unstruck)
    return node_text(node, with_hidden=True, unstruck=rule.unstruck) if lacks_value(rule, shown) else shown


def cut_text(rule: Rule, text: str) -> list[str]:
    if rule.after:
        text = text.partition(rule.after)[2]
    if rule.before:
        # Where the value is missing, so is the space after it.
        is_missing = rule.before not in text and f" {text}".startswith(rule.before)
        text = "" if is_missing else text.partition(rule.before)[0]
    if rule.only_date:
        # Its patterns are slow to compile, and few wrappers need them.
        from induction.wrapper.values.date_spans import TIME, date_spans

        return [text[start:end] for start, end in date_spans(text) if not TIME.fullmatch(text, start, end)]
    if rule.match:
        return [found[0] for found in re.finditer(rule.match, text)]
    if rule.trim:
        text = _NOTE.sub("", text)
        text = text.replace(rule.joint, rule.split) if rule.joint else text
        return [_ITEM_ENDS.sub("", item) for item in (text.split(rule.split) if rule.split else [text])]
    if not rule.split:
        return [text]
    parts = text.strip().split(rule.split)
    if not rule.part:
        return parts
    first, last = (n if n > 0 else len(parts) + 1 + n for n in (rule.part, rule.through or rule.part))
    return [rule.split.join(parts[first - 1 : last])] if 1 <= first <= last <= len(parts) else []


def checked_value(field: Field, text: str, origin: Origin) -> str:
    """The text as the field's type has it. Raises ValueError with the reason for refusing it."""
    if is_garbled_value(text):
        raise ValueError(GARBLED)
    if text in _PROGRAM_SLIPS or text.startswith(_UNSET_DATES) or _UNFILLED.fullmatch(text):
        raise ValueError("the site's program wrote this in place of a value")
    if field.profile:
        field.profile.check(text)
    return field.format.convert(text, origin) if field.format else text


def _checked(field: Field, text: str, origin: Origin) -> Value:
    try:
        return checked_value(field, text, origin)
    except ValueError as reason:
        raise ValueError(f"refused {quoted(text)}: {reason}") from reason


def _read_groups(
    group: Field, scope: Scope, origin: Origin, problems: list[str], read: Reader
) -> list[Value]:
    found: list[Value] = []
    for number, container in enumerate(containers(group, scope), 1):
        doubts: list[str] = []
        inner = Scope(container)
        members = {member.name: read(member, inner, origin, doubts) for member in group.members}
        if any(value is not None for value in members.values()) or doubts:
            found.append(members)
        place = f"{group.name}[{number}]" if group.many else group.name
        problems += (f"{place}.{doubt}" for doubt in doubts)
    if not group.many and any(other != found[0] for other in found[1:]):
        raise ValueError(f"{len(found)} different groups where one is expected")
    return found


def says_blank(field: Field, scope: Scope) -> bool:
    return any(_is_blank(field, text) for rule in field.rules[:1] for text in rule_texts(rule, scope))


def quoted(*texts: str) -> str:
    shown = ", ".join(f'"{text}"' for text in texts[:3])
    return shown if len(shown) <= _QUOTED_CHARS else f'{shown[:_QUOTED_CHARS]}…"'
