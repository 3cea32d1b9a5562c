"""The columns that a schema's field may mean, among which a person chooses with one click."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.formats import with_type
from induction.learn.rules.search import write_field
from induction.learn.schema.kinds import Filling
from induction.learn.tables import Tables
from induction.wrapper.fields import Field
from induction.wrapper.teaching import Spec, Teaching


class Proposals:
    """They are kept once made, so that a field that has been confirmed can still be swapped."""

    def __init__(self) -> None:
        self._options: dict[tuple[str, str], list[Field]] = {}

    def of(self, template: str, name: str) -> Sequence[Field]:
        """The likeliest first."""
        return self._options.get((template, name), ())

    def gather(self, tables: Tables, teaching: Teaching) -> None:
        for template, filling in tables.fillings.items():
            for name, spec in teaching.named.items():
                is_plain = not (spec.fields or spec.of) and name in filling.matched.nearest
                if filling.is_detail and is_plain and (template, name) not in self._options:
                    self._options[template, name] = _options(name, spec, filling, tables, template)


def _options(name: str, spec: Spec, filling: Filling, tables: Tables, template: str) -> list[Field]:
    pages, taken = tables.pages(template), filling.matched.fields.get(name)
    options = [taken] if taken else []
    for column in filling.matched.nearest[name]:
        reader = write_field(name, column)
        if reader is None or any(
            Column.read(reader, pages).keys == Column.read(own, pages).keys for own in options
        ):
            continue
        try:
            typed = with_type(replace(reader, many=spec.many), spec, pages)
        except ValueError:
            continue
        if Column.read(typed, pages, checked=True).cells:
            options.append(typed)
    return options
