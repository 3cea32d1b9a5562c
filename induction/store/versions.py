"""One site's wrapper versions: immutable files, a pointer to the current one, and a held candidate.

Writers hold a lock, and write a version whole before the pointer names it. Readers need no lock.
A pin is a word in the pointer, so that a rollback and its pin are one write.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.wrapper.fields import Field
from induction.wrapper.file import dump_wrapper, load_wrapper
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.profile import Profile

_VERSION_FILE = re.compile(r"v(\d{4,9})\.yaml")
_POINTER = re.compile(rf"{_VERSION_FILE.pattern}(\s+pinned)?")


class WrapperStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.site = folder.name
        self.candidate_path = folder / "candidate.yaml"
        self._pointer = folder / "current"

    def path(self, version: int) -> Path:
        return self.folder / f"v{version:04}.yaml"

    def versions(self) -> list[int]:
        names = (_VERSION_FILE.fullmatch(path.name) for path in self.folder.glob("v*.yaml"))
        return sorted(int(name[1]) for name in names if name)

    def current_version(self) -> int | None:
        return self._read_pointer()[0]

    def is_pinned(self) -> bool:
        """Whether a person chose the current version, so that no night may replace it."""
        return self._read_pointer()[1]

    def current(self) -> Wrapper | None:
        version = self.current_version()
        return None if version is None else self.load(version)

    def load(self, version: int | None = None) -> Wrapper:
        """That version, or the current one."""
        version = self.current_version() if version is None else version
        if version is None:
            raise InductionError(
                f"{self.folder}: the site '{self.site}' has no wrapper. "
                f"Check the name, or run `induction induce {self.site}`."
            )
        if not self.path(version).exists():
            raise InductionError(
                f"{self.path(version)}: no such version. See `induction wrappers list {self.site}`."
            )
        # The path says which version this is, so that a copied and edited file is labelled right.
        return replace(load_wrapper(self.path(version)), site=self.site, version=version)

    def save(self, wrapper: Wrapper) -> Wrapper:
        """Make `wrapper` the current version, unless the current one already has the same rules."""
        with self._locked():
            return self._add(wrapper)

    def succeed(self, checked: int, wrapper: Wrapper) -> Wrapper | None:
        """`save`, but only while `checked` is still the current version and is not pinned."""
        with self._locked():
            return self._add(wrapper) if self._read_pointer() == (checked, False) else None

    def rollback(self, version: int | None = None) -> Wrapper:
        """Make `version`, or the one before the current one, current. Any but the newest is pinned."""
        if version is None:
            current = self.current_version() or self.load().version
            version = max((v for v in self.versions() if v < current), default=None)
            if version is None:
                raise InductionError(
                    f"{self.folder}: version {current} is the oldest, so there is nothing to roll back to."
                )
        wrapper = self.load(version)
        with self._locked():
            self._point_at(version, pinned=version < max(self.versions()))
        return wrapper

    def pin(self, version: int | None = None) -> Wrapper:
        """Keep `version`, or the current one, current until a person says otherwise."""
        return self._choose(version, pinned=True)

    def unpin(self) -> Wrapper:
        return self._choose(None, pinned=False)

    def hold(self, checked: int, wrapper: Wrapper) -> None:
        """Keep `wrapper`, which was made to follow version `checked`, for a person to promote."""
        held = replace(wrapper, version=0, provenance=replace(wrapper.provenance, created="", parent=checked))
        with self._locked():
            write_atomically(self.candidate_path, dump_wrapper(held))

    def candidate(self) -> Wrapper:
        if not self.candidate_path.exists():
            raise InductionError(
                f"{self.folder}: no candidate is held for '{self.site}'. "
                f"Check the name, or run `induction nightly {self.site}`."
            )
        return replace(load_wrapper(self.candidate_path), site=self.site)

    def discard_candidate(self) -> None:
        if self.candidate_path.exists():
            with self._locked():
                self.candidate_path.unlink(missing_ok=True)

    def promote(self) -> Wrapper:
        """Make the held candidate the current version."""
        self.load()
        with self._locked():
            candidate = self.candidate()
            if (parent := candidate.provenance.parent) != (current := self.current_version()):
                raise InductionError(
                    f"{self.candidate_path}: made to follow version {parent}, but version {current} is "
                    f"current now. Run `induction nightly {self.site}` for a new candidate."
                )
            return self._add(candidate)

    def _add(self, wrapper: Wrapper) -> Wrapper:
        current = self.current()
        if current and same_rules(current, wrapper):
            return current
        provenance = replace(
            wrapper.provenance,
            created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            parent=current.version if current else None,
        )
        version = max(self.versions(), default=0) + 1
        saved = replace(wrapper, site=self.site, version=version, provenance=provenance)
        write_atomically(self.path(version), dump_wrapper(saved))
        self._point_at(version, pinned=False)
        self.candidate_path.unlink(missing_ok=True)
        return saved

    def _choose(self, version: int | None, *, pinned: bool) -> Wrapper:
        self.load(version)  # Locking makes the folder, which a misspelt site should not get.
        with self._locked():
            wrapper = self.load(version)
            self._point_at(wrapper.version, pinned=pinned)
        return wrapper

    def _read_pointer(self) -> tuple[int | None, bool]:
        if not self._pointer.exists():
            return None, False
        line = _POINTER.fullmatch(self._pointer.read_text("utf-8-sig", "replace").strip())
        if not line:
            raise InductionError(
                f"{self._pointer}: damaged: it should hold a file name such as v0001.yaml. "
                f"Run `induction wrappers rollback {self.site} --to VERSION`."
            )
        return int(line[1]), bool(line[2])

    def _point_at(self, version: int, *, pinned: bool) -> None:
        write_atomically(self._pointer, f"{self.path(version).name}{' pinned' * pinned}\n")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield


def same_rules(a: Wrapper, b: Wrapper) -> bool:
    """Whether two wrappers differ only in their number, their provenance and their samples' figures."""
    ours, theirs = (replace(w, templates=tuple(map(_bare_template, w.templates))) for w in (a, b))
    return ours == replace(theirs, site=a.site, version=a.version, provenance=a.provenance)


def _bare_template(template: Template) -> Template:
    records = tuple(replace(r, fields=tuple(map(_bare_field, r.fields))) for r in template.records)
    return replace(template, fields=tuple(map(_bare_field, template.fields)), records=records, baseline=None)


def _bare_field(field: Field) -> Field:
    """The field with only those parts of its profile that decide which values are refused or missed."""
    if profile := field.profile:
        shapes = tuple(sorted(profile.shapes)) if "shape" in profile.firm else ()
        profile = Profile(0, 0.0, shapes=shapes, always=profile.always, firm=profile.firm)
    return replace(field, profile=profile, members=tuple(map(_bare_field, field.members)))
