"""Saving: the examples file is written, and the ordinary induction is run on it.

The person's own file is changed only where the marks differ. Comments, the order of keys, quotes and short
forms such as `price: price` stay:

    schema:                        schema:
      price: price  # with tax       price: price  # with tax
    examples:                 →      isbn: {}
      - page: 1.html               examples:
        fields: {price: £5}          - page: 1.html
                                       fields: {price: £5, isbn: '0306406152'}
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import unified_diff
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.tokens import ScalarToken

from induction.errors import InductionError
from induction.files import write_atomically
from induction.learn.teach.examples import FORMAT, dump_teaching, read_teaching
from induction.marking.sheet import Sheet
from induction.store.versions import same_rules
from induction.store.workspace import Site
from induction.wrapper.file import diff_wrappers
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching

_COMMENT = re.compile(r"(?:^|\s)(#.*)")
# A key, and on the next line the dash of its first item: the second group is how far that is set in.
_FIRST_ITEM = re.compile(r"^( *)[^\s#-].*:.*\n(?: *(?:#.*)?\n)*\1( *)- ", re.MULTILINE)


class Review(msgspec.Struct, frozen=True):
    """What a save would change."""

    examples: list[str]
    wrapper: list[str]
    """Both are unified diffs."""
    notes: list[str]
    seal: str
    """A digest of what was compared, so that nothing is saved that was not shown."""


@dataclass(frozen=True)
class Saver:
    site: Site
    path: Path
    """The examples file."""
    command: str
    """The command line that gives the same wrapper."""
    dry_run: Callable[[Teaching], tuple[Wrapper, list[str]]]
    """The wrapper that an induction would store, and what a person should know of it."""
    induce: Callable[[], list[str]]
    """Induce from the examples file, store the result, and give what a person should know of it."""

    def review(self, teaching: Teaching) -> Review:
        if not teaching.schema and not teaching.discover:
            raise InductionError(
                "There is nothing to save yet. Mark a value, or bring back the found fields."
            )
        seal, old, new = self._seal(teaching), self._on_disk(), examples_text(self.path, teaching)
        examples = unified_diff(old.splitlines(), new.splitlines(), lineterm="")
        current = self.site.store.current()
        wrapper, notes = self.dry_run(_teaching_in(new, self.path))
        if current and self.site.store.is_pinned() and not same_rules(current, wrapper):
            notes = [f"Version {current.version} is pinned. Saving ends the pin.", *notes]
        return Review(list(examples), diff_wrappers(current, wrapper), notes, seal)

    def save(self, teaching: Teaching, seal: str) -> list[str]:
        if seal != self._seal(teaching):
            raise InductionError(
                "The marks, the examples file or the wrapper changed after the review. Press Save again."
            )
        write_atomically(self.path, examples_text(self.path, teaching))
        return self.induce()

    def in_file(self) -> Teaching | None:
        return read_teaching(self.path) if self.path.exists() else None

    def _on_disk(self) -> str:
        return self.path.read_text("utf-8-sig", "replace") if self.path.exists() else ""

    def _seal(self, teaching: Teaching) -> str:
        compared = [teaching, self._on_disk(), self.site.store.current()]
        return hashlib.sha256(msgspec.json.encode(compared)).hexdigest()


class _AsTyped(RoundTripConstructor):
    """Leaves `0306406152`, `1.50` and `2009-08-22` as they are spelt, since an example is a text."""


class _Writer(RoundTripRepresenter):
    """Spells null out, where the library would leave a blank."""


for _kind in ("int", "float", "bool", "timestamp"):
    _AsTyped.add_constructor(f"tag:yaml.org,2002:{_kind}", RoundTripConstructor.construct_unknown)
_Writer.add_representer(
    type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
)


def examples_text(path: Path, teaching: Teaching) -> str:
    """What to write to `path`, so that `read_teaching` gives what `teaching` says."""
    is_json = path.suffix.lower() == ".json"
    wanted = _data(teaching)
    fresh = _json({"format": FORMAT, **wanted}) if is_json else dump_teaching(teaching)
    if not path.exists():
        return fresh
    text = path.read_text("utf-8-sig", "replace")
    try:
        before = _data(Sheet(read_teaching(path)).teaching())
        if is_json:
            changed = _json(_updated_file(json.loads(text), before, wanted))
        else:
            changed = _updated_yaml(text, before, wanted)
        if not _is_same(_data(Sheet(_teaching_in(changed, path)).teaching()), wanted):
            changed = fresh
    except (InductionError, YAMLError, ValueError):
        changed = fresh
    return changed if is_json else _with_lost_comments(changed, text)


def _teaching_in(text: str, path: Path) -> Teaching:
    """What `path` would teach if it held this text."""
    with TemporaryDirectory() as folder:
        trial = Path(folder, path.name)
        trial.write_text(text, "utf-8")
        return read_teaching(trial)


def _data(teaching: Teaching) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(teaching))
    return data


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _updated_yaml(text: str, before: dict[str, Any], wanted: dict[str, Any]) -> str:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 2**20
    yaml.Constructor, yaml.Representer = _AsTyped, _Writer
    dashes = _FIRST_ITEM.search(text)
    offset = len(dashes[2]) if dashes else 0
    yaml.indent(mapping=2, sequence=offset + 2, offset=offset)
    stream = StringIO()
    yaml.dump(_updated_file(yaml.load(text), before, wanted), stream)
    return stream.getvalue()


def _updated_file(typed: Any, before: dict[str, Any], wanted: dict[str, Any]) -> Any:
    if isinstance(typed, list):
        typed = CommentedMap(examples=typed)
    declared = list(typed.get("schema") or ())
    schema = _schema_to_write(wanted, declared)
    before = before | {"schema": {name: before["schema"][name] for name in declared}}
    typed = _updated(typed, before, wanted | {"schema": schema})
    if list(typed.get("schema") or ()) != list(schema):
        for name in schema:
            _move_to_end(typed["schema"], name)
    return typed


def _schema_to_write(data: dict[str, Any], declared: list[str]) -> dict[str, Any]:
    """Only the entries that the file has, if the examples show the rest. Otherwise all of them."""
    schema: dict[str, Any] = data.get("schema", {})
    short = {name: spec for name, spec in schema.items() if name in declared}
    implied = Sheet(msgspec.convert(data | {"schema": short}, Teaching)).teaching()
    return short if _is_same(_data(implied), data) else schema


def _move_to_end(mapping: dict[str, Any], key: str) -> None:
    if isinstance(mapping, CommentedMap):
        mapping.move_to_end(key)
    else:
        mapping[key] = mapping.pop(key)


def _updated(typed: Any, before: Any, wanted: Any) -> Any:
    """`typed` is a part of the file, which means `before`. Make it mean `wanted`."""
    if before == wanted:
        return typed
    parts = (typed, before, wanted)
    if all(isinstance(part, dict) for part in parts):
        return _updated_mapping(typed, before, wanted)
    if all(isinstance(part, list) for part in parts) and len(typed) == len(before):
        return _updated_list(typed, before, wanted)
    return wanted


def _updated_mapping(typed: dict[str, Any], before: dict[str, Any], wanted: dict[str, Any]) -> Any:
    if before.get("rules") != wanted.get("rules") and "xpath" not in before:
        typed.pop("xpath", None)  # The short form of `rules`.
    before = dict(before)
    for key in [key for key in before if key not in wanted and key in typed]:
        new_names = [new for new in wanted if new not in before and wanted[new] == before[key]]
        if new_names and isinstance(typed, CommentedMap):
            # A renamed field keeps its place and its comment.
            typed.insert(list(typed).index(key), new_names[0], typed[key])
            if key in typed.ca.items:
                typed.ca.items[new_names[0]] = typed.ca.items.pop(key)
            before[new_names[0]] = before[key]
        del typed[key]
    for key, value in wanted.items():
        if key in typed:
            typed[key] = _updated(typed[key], before.get(key), value)
        elif key not in before or before[key] != value:
            typed[key] = value
    return typed


def _updated_list(typed: list[Any], before: list[Any], wanted: list[Any]) -> Any:
    """Entries are known by their page, or by their value. Those that stay keep their comments."""
    names = [_entry_name(item) for item in wanted]
    for place in reversed(range(len(before))):
        if _entry_name(before[place]) not in names:
            del typed[place]
    kept = [item for item in before if _entry_name(item) in names]
    for place, item in enumerate(wanted):
        if place < len(kept) and _entry_name(kept[place]) == _entry_name(item):
            typed[place] = _updated(typed[place], kept[place], item)
        else:
            typed.insert(place, item)
            kept.insert(place, item)
    while len(typed) > len(wanted):
        del typed[-1]
    return typed


def _entry_name(item: Any) -> Any:
    if isinstance(item, dict) and "page" in item and ("fields" in item or "wrong" in item):
        return str(item["page"]).rpartition("/")[2]
    return item


def _is_same(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    """The order of the schema counts, as it is that of the columns."""
    return ours == theirs and json.dumps(ours.get("schema")) == json.dumps(theirs.get("schema"))


def _with_lost_comments(new: str, old: str) -> str:
    """A comment whose entry is gone moves to the end of the file."""
    kept = list(_comments(new))
    for comment in _comments(old):
        if comment in kept:
            kept.remove(comment)
        else:
            new += f"{comment}\n"
    return new


def _comments(text: str) -> Iterator[str]:
    """A `#` starts a comment unless it is inside a value."""
    try:
        tokens = [t for t in YAML(typ="safe", pure=True).scan(text) if isinstance(t, ScalarToken)]
    except YAMLError:
        tokens = []
    for token in reversed(tokens):
        text = f"{text[: token.start_mark.index]} {text[token.end_mark.index :]}"
    for comment in _COMMENT.finditer(text):
        yield comment[1].rstrip()
