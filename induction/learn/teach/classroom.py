"""Teaching a schema's fields from examples, with the rest of the sample choosing among the rules that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from induction.errors import InductionError
from induction.learn.fields.study import Study
from induction.learn.teach.examples import is_example_page
from induction.learn.teach.fit import fit_field
from induction.learn.teach.lessons import Lesson
from induction.learn.teach.replay import replay
from induction.learn.teach.schema import full_schema
from induction.page.model import Document
from induction.wrapper.fields import Field
from induction.wrapper.teaching import Example, Spec, Teaching


@dataclass(frozen=True, slots=True)
class Taught:
    fields: tuple[Field, ...]
    """The fields that were learned and that reproduce their examples, in the schema's order."""
    errors: Mapping[str, str]
    """For each of the others, why not."""


class Classroom:
    """A site's parsed sample, by template. Keep one: teaching again learns only the fields that changed."""

    def __init__(self, pages: Mapping[str, Sequence[Document]]) -> None:
        self._pages = pages
        self._studies: dict[tuple[str, ...], Study] = {}
        self._learned: dict[bytes, Field | str] = {}

    def teach(self, teaching: Teaching) -> Taught:
        results = {
            name: self._field(name, spec, teaching.examples) for name, spec in full_schema(teaching).items()
        }
        return Taught(
            tuple(result for result in results.values() if isinstance(result, Field)),
            {name: result for name, result in results.items() if isinstance(result, str)},
        )

    def find(self, example: Example) -> tuple[str, Document]:
        """The example's template and page. Of several files with its name, the shallowest is meant."""
        found = [
            (template, document)
            for template, documents in self._pages.items()
            for document in documents
            if is_example_page(example.page, document.page) or document.url == example.page
        ]
        if not found:
            sources = [document.page.source for documents in self._pages.values() for document in documents]
            raise InductionError(
                f"example page {example.page}: not among the site's readable pages. "
                f"Give a URL in the source or a path under it; one of its pages is {next(iter(sources), '')}."
            )
        return min(found, key=lambda pair: pair[1].page.source.count("/"))

    def study(self, *templates: str) -> Study:
        """The pages of these templates, in that order."""
        if templates not in self._studies:
            self._studies[templates] = Study.of([page for name in templates for page in self._pages[name]])
        return self._studies[templates]

    def _field(self, name: str, spec: Spec, examples: Sequence[Example]) -> Field | str:
        about = [own for example in examples if (own := part_about(name, example))]
        key = msgspec.json.encode([name, spec, about])
        if key not in self._learned:
            try:
                self._learned[key] = self._learn(name, spec, about)
            except InductionError as error:
                self._learned[key] = str(error)
        return self._learned[key]

    def _learn(self, name: str, spec: Spec, examples: Sequence[Example]) -> Field:
        places = [self.find(example) for example in examples]
        homes = {template for template, _ in places}
        study = self.study(*(template for template in self._pages if template in homes or not homes))
        lessons = [
            Lesson.of(example, study.roots.index(document.root), document.root)
            for example, (_, document) in zip(examples, places, strict=True)
        ]
        field = fit_field(name, spec, lessons, study)
        for example, (_, document) in zip(examples, places, strict=True):
            replay(example, [field], document)
        return field


def part_about(name: str, example: Example) -> Example | None:
    """What the example says about one field, if anything."""
    own = Example(
        example.page,
        {name: example.fields[name]} if name in example.fields else {},
        {place: xpath for place, xpath in example.at.items() if f"{place}.".startswith(f"{name}.")},
        {place: texts for place, texts in example.wrong.items() if f"{place}.".startswith(f"{name}.")},
    )
    return own if own.fields or own.wrong else None
