"""What an induction is taught: an examples file, a schema, or both."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from induction import yamlfile
from induction.errors import InductionError
from induction.learn.schema.files import read_schema, schema_like
from induction.learn.teach.examples import read_teaching, teaching_of
from induction.learn.teach.schema import part_about
from induction.store.workspace import Site
from induction.wrapper.teaching import Example, Teaching


def asked_schema(schema: Any, like: str | None, workspace: Path) -> Teaching | None:
    """`schema` is a built-in one's name, a file, or what a file would hold."""
    if schema and like:
        raise InductionError(
            "A schema and another site's columns cannot both be asked for. Give one of them."
        )
    if like:
        return schema_like(Site(like, workspace).store.load())
    if isinstance(schema, Mapping | list):
        return teaching_of(yamlfile.as_read(schema), "schema", is_schema=True)
    return read_schema(os.fspath(schema)) if schema else None


def typed_examples(examples: Any) -> Teaching | None:
    """`examples` is a file, or what one would hold."""
    if isinstance(examples, Mapping | list):
        return teaching_of(yamlfile.as_read(examples), "examples")
    return read_teaching(Path(examples)) if examples else None


def joined(typed: Teaching | None, schema: Teaching | None) -> Teaching | None:
    if not (typed and schema):
        return typed or schema
    return replace(
        typed,
        schema=schema.schema | typed.schema,
        examples=typed.examples or schema.examples,
        needs=typed.needs or schema.needs,
    )


def teaching_for(site: Site, typed: Teaching | None, schema: Teaching | None) -> Teaching | None:
    """None if the site is to keep what it was taught. `schema` outranks the one in its site.yaml."""
    if schema is None and site.config().schema:
        schema = read_schema(site.config().schema, site.corpus)
    if typed or schema is None:
        return joined(typed, schema)
    stored = site.store.load().teaching if site.store.current_version() else None
    if stored is None or schema.examples:
        return schema
    # Examples win, so a schema that is given again to many sites undoes no one site's teaching.
    own = (_about_fields(example, schema) for example in stored.examples)
    schema = replace(schema, examples=tuple(example for example in own if example.fields or example.wrong))
    return None if schema == stored else schema


def _about_fields(example: Example, schema: Teaching) -> Example:
    """What the example says of the schema's fields."""
    kept = Example(example.page)
    for part in filter(None, (part_about(name, example) for name in schema.schema)):
        kept = Example(example.page, kept.fields | part.fields, kept.at | part.at, kept.wrong | part.wrong)
    return kept
