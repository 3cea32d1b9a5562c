"""Where a schema comes from: a built-in one, a user's file, or another site's wrapper."""

from importlib.resources import as_file, files
from pathlib import Path

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.schema.meanings import HEADLINE, meaning_of
from induction.learn.teach.examples import read_teaching
from induction.learn.teach.schema import as_group, full_schema, taught_fields
from induction.wrapper.baseline import SEPARATOR, Baseline
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import RECORDS, Spec, Teaching

_BUILT_IN = files(__package__).joinpath("builtin")
_MAX_SAMPLES = 6


def built_in_names() -> list[str]:
    return sorted(path.name.removesuffix(".yaml") for path in _BUILT_IN.iterdir())


def built_in_text(name: str) -> str:
    if name.lower() not in built_in_names():
        raise InductionError(f"'{name}' is no built-in schema. They are {', '.join(built_in_names())}.")
    return _BUILT_IN.joinpath(f"{name.lower()}.yaml").read_text("utf-8")


def read_schema(name: str, folder: Path = Path()) -> Teaching:
    """The built-in schema of that name, or else the file, whose path is relative to `folder`."""
    if name.lower() in built_in_names():
        with as_file(_BUILT_IN.joinpath(f"{name.lower()}.yaml")) as path:
            return read_teaching(path)
    path = folder / Path(name).expanduser()
    if not path.exists():
        raise InductionError(
            f"{path}: no such file, and no built-in schema. Those are {', '.join(built_in_names())}."
        )
    return read_teaching(path, is_schema=True)


def schema_like(other: Wrapper) -> Teaching:
    """The other site's taught columns, or else those of its largest template, which are then optional."""
    template = max(other.templates, key=_size)
    teaching = other.teaching or Teaching()
    declared = full_schema(teaching)
    if declared:
        fields = taught_fields(other)
    else:
        groups = [as_group(layout) for layout in template.records[:1]]
        fields = {field.name: field for field in (*template.fields, *groups)}
        declared = dict.fromkeys(fields, Spec(optional=True))
    if not declared:
        raise InductionError(
            f"{other.site}: its wrapper has no columns. Teach it some, or name another site."
        )
    schema = {}
    for name, spec in declared.items():
        home = next((t for t in other.templates if fields.get(name) in t.fields), template)
        schema[name] = _spec_like(spec, fields.get(name), home.baseline, name)
    return Teaching(schema, needs=teaching.needs)


def _size(template: Template) -> tuple[bool, int]:
    return bool(template.fields or template.records), template.baseline.pages if template.baseline else 0


def _spec_like(spec: Spec, field: Field | None, baseline: Baseline | None, path: str) -> Spec:
    """What of the field holds on any site: its type, its caption and how its values look."""
    # Only an optional field's rules are kept: those of the built-in schemas, which fit any site.
    spec = replace(spec, rules=spec.rules if spec.optional else (), was="")
    spec = replace(spec, decimal=None, date_order=None, currency="")
    if field is None:
        return spec
    members = {}
    for member in field.members:
        own = spec.fields.get(member.name, Spec())
        members[member.name] = _spec_like(own, member, baseline, f"{path}.{member.name}")
    aliases, samples = list(spec.aliases), list(field.profile.samples if field.profile else ())
    if baseline and (trace := baseline.fields.get(path)) and path != RECORDS:
        samples += (known.partition(SEPARATOR)[0] for known in trace.known.values())
        is_title = 2 * len(trace.known.items() & baseline.known.items()) > len(trace.known)
        meaning = meaning_of(path)
        is_subject = meaning.place in ("headline", "subject")
        # That one site heads its adverts with the company does not make another's heading one.
        is_heading = trace.setting.offset == 0 and trace.setting.echo and (is_subject or not meaning.words)
        if "." not in path and ((is_title and is_subject) or is_heading):
            aliases.append(HEADLINE)
        elif trace.setting.caption in baseline.captions.split(SEPARATOR):
            aliases.append(trace.setting.caption)
    return replace(
        spec,
        type=field.format.type if field.format and spec.type == "text" else spec.type,
        many=field.many,
        fields=members,
        aliases=tuple(filter(None, dict.fromkeys(aliases))),
        samples=tuple(dict.fromkeys(samples))[:_MAX_SAMPLES],
    )
