"""The examples file: reading its short forms, writing it back, and finding the pages that it names."""

from pathlib import Path, PurePosixPath
from typing import Any, get_args
from urllib.parse import unquote, urldefrag

from induction import yamlfile
from induction.errors import InductionError
from induction.learn.schema.meanings import names_a_list
from induction.learn.teach.schema import full_schema
from induction.page.locales import is_currency_code
from induction.page.model import Page
from induction.wrapper.formats import NUMBER_TYPES, Type
from induction.wrapper.teaching import Spec, Teaching

FORMAT = 1
# A few pages are enough, and each is held in memory beside the sample.
MAX_EXAMPLES = 200
_RESPELT = {"type": str.lower, "end": str.lower, "date_order": str.upper, "currency": str.upper}


def read_teaching(path: Path, *, is_schema: bool = False) -> Teaching:
    """A file that `is_schema` may also hold just the fields, as a mapping or as a list of names."""
    return teaching_of(yamlfile.read_data(path), path, is_schema=is_schema)


def teaching_of(data: Any, path: Path | str, *, is_schema: bool = False) -> Teaching:
    """The same from a file's data. Messages call it `path`."""
    if is_schema and data and not (isinstance(data, dict) and data.keys() & {"schema", "examples"}):
        data = {"schema": data}
    if isinstance(data, list):
        data = {"examples": data}
    if not isinstance(data, dict) or not data:
        raise InductionError(f"{path}: holds no examples. Start it with 'examples:'; see docs/teaching.md.")
    if (stated := data.pop("format", str(FORMAT))) != str(FORMAT):
        raise InductionError(
            f"{path}: format {stated} is not format {FORMAT}, which this release reads. Upgrade induction."
        )
    data = {key: value for key, value in data.items() if value is not None}
    if isinstance(data.get("schema"), list) and all(isinstance(name, str) for name in data["schema"]):
        # Examples show which fields are lists. Without any, only the names do.
        lists = [] if data.get("examples") else list(filter(names_a_list, data["schema"]))
        data["schema"] = {name: {"many": "true"} if name in lists else None for name in data["schema"]}
    if isinstance(data.get("needs"), str):
        data["needs"] = [data["needs"]]
    if isinstance(data.get("schema"), dict):
        data["schema"] = {name: _long_spec(spec) for name, spec in data["schema"].items()}
        _check_words(data["schema"], path)
    if isinstance(data.get("examples"), list):
        data["examples"] = [_tidy_example(example) for example in data["examples"] if example is not None]
    teaching = yamlfile.convert(data, Teaching, path)
    if len(teaching.examples) > MAX_EXAMPLES:
        raise InductionError(
            f"{path}: more than the limit of {MAX_EXAMPLES} examples. Three are usually enough."
        )
    try:
        schema = full_schema(teaching)
        _check_references(teaching, schema)
    except ValueError as error:
        raise InductionError(f"{path}: {error}. Correct the file and run again.") from error
    if not schema and not teaching.discover:
        raise InductionError(f"{path}: names no field. Give each example 'fields:'; see docs/teaching.md.")
    return teaching


def dump_teaching(teaching: Teaching) -> str:
    """The text of a file from which `read_teaching` gives the same teaching."""
    return f"format: {FORMAT}\n{yamlfile.dump(teaching)}"


def example_pages(teaching: Teaching) -> list[str]:
    return list(dict.fromkeys(example.page for example in teaching.examples))


def is_example_page(name: str, page: Page) -> bool:
    """Whether `name`, a URL or a path under the source, can mean this page."""
    if page.url and _address(page.url) == _address(name):
        return True
    path = str(PurePosixPath(name.strip().replace("\\", "/")))
    return page.source == path or any(page.source.endswith(f"{joint}{path}") for joint in "/!#:")


def _address(url: str) -> str:
    return unquote(urldefrag(url.strip()).url if "://" in url else url).rstrip("/")


def _long_spec(spec: Any) -> Any:
    """`price`, `[text]`, `[{fields: …}]` and `{xpath: …}` as the mappings that they stand for."""
    if spec is None:
        return {}
    if isinstance(spec, str):
        return {"type": spec.lower()}
    if (
        isinstance(spec, list)
        and len(spec) < 2
        and isinstance(item := _long_spec(next(iter(spec), None)), dict)
    ):
        return {**item, "many": True}
    if not isinstance(spec, dict):
        return spec
    long = {key: value for key, value in spec.items() if value is not None}
    if "xpath" in long and "rules" not in long:
        long["rules"] = [{"xpath": long.pop("xpath")}]
    if isinstance(long.get("fields"), dict):
        long["fields"] = {name: _long_spec(member) for name, member in long["fields"].items()}
    for key, respell in _RESPELT.items():
        if isinstance(long.get(key), str):
            long[key] = respell(long[key])
    for key in {"many", "required", "optional", "lost"} & long.keys():
        long[key] = {"yes": True, "no": False}.get(str(long[key]).lower(), long[key])
    for key in {"aliases", "samples", "allowed"} & long.keys():
        long[key] = [long[key]] if isinstance(long[key], str) else long[key]
    return long


def _check_references(teaching: Teaching, schema: dict[str, Spec]) -> None:
    for name in teaching.needs:
        if name not in schema:
            raise ValueError(f"`needs` names '{name}', which is not in the schema")
    for name, spec in schema.items():
        if spec.of and (spec.of not in schema or schema[spec.of].of):
            raise ValueError(f"'{name}' is `of` '{spec.of}', which must be another field that has no `of`")
        if spec.end and spec.type not in NUMBER_TYPES:
            raise ValueError(f"'{name}' has an `end`, so its type must be one of {', '.join(NUMBER_TYPES)}")
        if spec.currency and not is_currency_code(spec.currency):
            raise ValueError(f"'{name}' has the currency '{spec.currency}', which is no ISO code such as USD")
        _check_references(Teaching(), spec.fields)


def _check_words(schema: dict[str, Any], path: Path | str) -> None:
    """The two likeliest slips, each with the field's name, which the typed reader's messages lack."""
    for name, spec in schema.items():
        if not isinstance(spec, dict):
            continue
        if unknown := [key for key in spec if key not in Spec.__struct_fields__]:
            raise InductionError(
                f"{path}: schema, field {name}: '{unknown[0]}' is not one of "
                f"{', '.join(Spec.__struct_fields__)}. The members of a group go under `fields`."
            )
        if spec.get("type", "text") not in get_args(Type):
            raise InductionError(
                f"{path}: schema, field {name}: no type '{spec['type']}'; "
                f"the types are {', '.join(get_args(Type))}."
            )
        if isinstance(spec.get("fields"), dict):
            _check_words(spec["fields"], path)


def _tidy_example(example: Any) -> Any:
    if not isinstance(example, dict):
        return example
    tidy = {key: value for key, value in example.items() if value is not None}
    if "fields" in tidy:
        tidy["fields"] = _tidy_value(tidy["fields"])
    if isinstance(tidy.get("wrong"), dict):
        tidy["wrong"] = {name: [v] if isinstance(v, str) else v for name, v in tidy["wrong"].items()}
    return tidy


def _tidy_value(value: Any) -> Any:
    """A blank text says "absent", and JSON's `true` is the word on the page."""
    if isinstance(value, dict):
        return {name: _tidy_value(member) for name, member in value.items()}
    if isinstance(value, list):
        return [item for item in map(_tidy_value, value) if item is not None]
    if isinstance(value, bool):
        return str(value).lower()
    return value if value and not value.isspace() else None
