"""YAML and JSON files as plain data.

Every scalar but null is read as the text that was typed, because YAML's own guesses turn `no` into
False and an ISBN into an octal number. `convert` then gives each the type that the model asks for.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from induction.errors import InductionError
from induction.files import read_at_most

T = TypeVar("T")

# A wrapper with dozens of templates is under 1 MB and ten levels deep.
MAX_FILE_BYTES = 16 * 2**20
MAX_NESTING = 64

# A list of plain words or numbers up to this long reads best on one line.
_INLINE_LENGTH = 60
_CURES = {
    b"```": "Remove the ``` lines around the file's content.",
    b"\t": "Indent with spaces, not tabs.",
    "\u00a0".encode(): "Replace the no-break space there with a plain space.",
}
_USUAL_CURE = "Check the indentation, and quote values that hold ': ' or start with a sign."
_NULL = re.compile(r"~|null|Null|NULL|")
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_data(path: Path) -> Any:
    """The file as dicts, lists, strings and None."""
    raw = read_at_most(path, MAX_FILE_BYTES)
    try:
        return _from_json(raw) if path.suffix.lower() == ".json" else _from_yaml(raw)
    except (yaml.reader.ReaderError, UnicodeError) as error:
        raise InductionError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InductionError(f"{path}: line {line}: {error.problem}. {_likely_cure(raw, line)}") from error
    except (ValueError, RecursionError) as error:
        raise InductionError(f"{path}: {error}. Correct the file and run again.") from error


def convert(data: object, model: type[T], path: Path | str) -> T:
    """`data`, read from `path`, as the typed `model`."""
    try:
        return msgspec.convert(data, model, strict=False)
    except msgspec.ValidationError as error:
        raise InductionError(f"{path}: {error}. Correct the file and run again.") from error


def as_read(data: object) -> Any:
    """A caller's dicts and lists as `read_data` would give them from a file."""
    try:
        return _from_json(json.dumps(data, default=str).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise InductionError(f"Examples and schemas hold only dicts, lists and texts: {error}.") from error


def read_model(path: Path, model: type[T]) -> T:
    return convert(read_data(path) or {}, model, path)


def dump(model: object, one_line: Collection[str] = ()) -> str:
    """YAML in the model's order, with no line folded. The values of `one_line` keys take a line each."""
    node = _Dumper(StringIO(), sort_keys=False).represent_data(
        msgspec.json.decode(msgspec.json.encode(model))
    )
    _flatten(node, one_line)
    return yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=2**20)


def _flatten(node: yaml.Node, one_line: Collection[str]) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _flatten(item, one_line)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.value in one_line and isinstance(value, yaml.CollectionNode):
                value.flow_style = True
            else:
                _flatten(value, one_line)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Outside double quotes, a reader folds these line breaks into spaces.
        breaks = re.search("[\n\x85\u2028\u2029]", data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"' if breaks else None)

    def represent_list(self, data: Iterable[Any]) -> yaml.SequenceNode:
        items = list(data)
        text = str(items)[1:-1]
        is_short = len(text) <= _INLINE_LENGTH and not re.search(r"[\[{/]", text)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_short)


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(list, _Dumper.represent_list)


def _likely_cure(raw: bytes, line: int) -> str:
    """The parser notices a fault on the line after it at the latest."""
    lines = b"\n".join(raw.splitlines()[max(0, line - 2) : line])
    return next((cure for sign, cure in _CURES.items() if sign in lines), _USUAL_CURE)


def _from_json(raw: bytes) -> Any:
    return json.loads(raw, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_mapping)


def _mapping(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError("a key is empty or is not text")
        if key in mapping:
            raise ValueError(f"the key '{key}' is given twice")
        mapping[key] = value
    return mapping


def _from_yaml(raw: bytes) -> Any:
    # Events, not yaml.load: nothing is constructed, and aliases and depth are refused as they come.
    events = yaml.parse(raw, Loader=_Loader)
    documents = [_node(next(events), events, 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
    filled = [document for document in documents if document is not None]
    if len(filled) > 1:
        raise ValueError("it holds several documents; remove the '---' between them")
    return filled[0] if filled else None


def _node(event: Any, events: Iterator[Any], depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and _NULL.fullmatch(event.value) else event.value
    line = event.start_mark.line + 1
    if isinstance(event, yaml.AliasEvent):
        raise ValueError(f"line {line}: aliases (*name) are not read; write the value out, or quote it")
    if depth >= MAX_NESTING:
        raise ValueError(f"line {line}: nested deeper than the limit of {MAX_NESTING} levels")
    items = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        items.append(_node(child, events, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    return _mapping(zip(items[::2], items[1::2], strict=True))
