"""One site's wrapper versions: immutable files, a pointer to the current one, and a held candidate.

Writers hold a lock, and write a version whole before the pointer names it. Readers need no lock.
A pin is a word in the pointer, so that a rollback and its pin are one write.
Beside each file lies a copy of it as it was written, so that a person's edits to the file can be told.

    v0001.yaml  .v0001.written  v0002.yaml  .v0002.written  current: "v0001.yaml pinned"
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.store.edits import with_edits_recorded
from induction.wrapper.base import canonical_json
from induction.wrapper.columns import with_columns_in_place
from induction.wrapper.fields import Field
from induction.wrapper.file import dump_wrapper, load_wrapper
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.profile import Profile

_VERSION_FILE = re.compile(r"v(\d{4,9})\.yaml")
_POINTER = re.compile(rf"{_VERSION_FILE.pattern}(\s+pinned)?")


class Current(NamedTuple):
    """The version that a new one is to follow."""

    wrapper: Wrapper
    """As it is now, with all of a person's edits listed in it."""
    written: Wrapper | None
    """As the program wrote it, if a person has changed it since."""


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

    def load(self, version: int | None = None, *, migrated: bool = True) -> Wrapper:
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
        return replace(load_wrapper(self.path(version), migrated=migrated), site=self.site, version=version)

    def load_with_edits(self) -> Current:
        """The current version, for making its successor."""
        wrapper = self.load()
        written = self._as_written(wrapper)
        if written is None or same_rules(written, wrapper):
            return Current(wrapper, None)
        return Current(with_edits_recorded(written, wrapper), written)

    def save(self, wrapper: Wrapper, *, follows: Wrapper | None = None, renews: bool = False) -> Wrapper:
        """Make `wrapper` the current version, unless the current one already has the same rules.

        `follows` is the version whose edits it has. It is refused if there are newer ones.
        One that `renews` an outdated baseline is written even with the same rules.
        """
        with self._locked():
            if follows and self._is_edited_since(follows):
                raise InductionError(
                    f"{self.path(self.load().version)}: edited while the induction ran, so no version was "
                    "written over it. Run the command again."
                )
            return self._add(wrapper, renews=renews)

    def succeed(self, checked: Wrapper, wrapper: Wrapper) -> Wrapper | None:
        """`save`, but only while `checked` is still the current version and is not pinned.

        A repair may change nothing but the baseline.
        """
        with self._locked():
            if self._read_pointer() != (checked.version, False) or self._is_edited_since(checked):
                return None
            return self._add(wrapper, renews=True)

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

    def hold(self, checked: Wrapper, wrapper: Wrapper) -> None:
        """Keep `wrapper`, which was made to follow `checked`, for a person to promote."""
        provenance = replace(
            wrapper.provenance, created="", parent=checked.version, parent_edits=_edits_checksum(checked)
        )
        with self._locked():
            self._keep_edited_candidate()
            _write(self.candidate_path, replace(wrapper, version=0, provenance=provenance))

    def candidate(self) -> Wrapper:
        if not self.candidate_path.exists():
            raise InductionError(
                f"{self.folder}: no candidate is held for '{self.site}'. "
                f"Check the name, or run `induction nightly {self.site}`."
            )
        candidate = replace(load_wrapper(self.candidate_path), site=self.site)
        if not _copy_of(self.candidate_path).exists():
            return candidate
        return with_edits_recorded(load_wrapper(_copy_of(self.candidate_path)), candidate)

    def discard_candidate(self) -> None:
        if self.candidate_path.exists():
            with self._locked():
                self._keep_edited_candidate()
                self._remove_candidate()

    def promote(self) -> Wrapper:
        """Make the held candidate the current version."""
        self.load()
        with self._locked():
            candidate = self.candidate()
            parent, current = candidate.provenance.parent, self.current_version()
            if parent != current:
                raise InductionError(
                    f"{self.candidate_path}: made to follow version {parent}, but version {current} is "
                    f"current now. Run `induction nightly {self.site}` for a new candidate."
                )
            if candidate.provenance.parent_edits != _edits_checksum(self.load_with_edits().wrapper):
                raise InductionError(
                    f"{self.candidate_path}: made without the latest edits to version {current}. "
                    f"Run `induction nightly {self.site}` for a candidate that has them."
                )
            return self._add(candidate, is_candidate=True)

    def _add(self, wrapper: Wrapper, *, is_candidate: bool = False, renews: bool = False) -> Wrapper:
        current = self.current()
        if current and same_rules(current, wrapper) and not renews:
            return current
        provenance = replace(
            wrapper.provenance,
            created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            parent=current.version if current else None,
            parent_edits="",
        )
        version = max(self.versions(), default=0) + 1
        saved = replace(
            with_columns_in_place(wrapper, current), site=self.site, version=version, provenance=provenance
        )
        _write(self.path(version), saved)
        self._point_at(version, pinned=False)
        if not is_candidate:
            self._keep_edited_candidate()
        self._remove_candidate()
        return saved

    def _keep_edited_candidate(self) -> None:
        """Copy a candidate that a person has changed, before it is replaced or removed."""
        written = _copy_of(self.candidate_path)
        if self.candidate_path.exists() and written.exists():
            text = self.candidate_path.read_bytes()
            if text != written.read_bytes():
                write_atomically(self.folder / f"candidate-edited-{crc32(text):08x}.yaml", text)

    def _remove_candidate(self) -> None:
        self.candidate_path.unlink(missing_ok=True)
        _copy_of(self.candidate_path).unlink(missing_ok=True)

    def _is_edited_since(self, earlier: Wrapper) -> bool:
        now = self.load_with_edits()
        if now.written is None and now.wrapper.version != earlier.version:
            # Another run wrote this version, from the same edits.
            return False
        return not same_rules(now.wrapper, earlier)

    def _as_written(self, wrapper: Wrapper) -> Wrapper | None:
        """What the program wrote, of which this version is a copy or an edited state."""
        own_copy = _copy_of(self.path(wrapper.version))
        own = load_wrapper(own_copy) if own_copy.exists() else None
        if own and own.provenance == wrapper.provenance:
            return own
        if not wrapper.provenance.created and not wrapper.provenance.sample:
            # The file was written by hand, so all that its templates hold is the person's.
            blanks = tuple(Template(template.name, ()) for template in wrapper.templates)
            return own or Wrapper(site=self.site, templates=blanks, provenance=wrapper.provenance)
        # A copied file keeps its source's provenance and, unless that was edited too, its number.
        stated = load_wrapper(self.path(wrapper.version)).version
        numbers = [n for n in self.versions() if n > (wrapper.provenance.parent or 0)]
        copies = [_copy_of(self.path(n)) for n in (stated, *numbers)] + [_copy_of(self.candidate_path)]
        earlier = [self.path(n) for n in numbers if n < wrapper.version]
        for source in _readable([*copies, *earlier]):
            if source.provenance == wrapper.provenance:
                return source
        if own or stated == wrapper.version:
            return own
        return next(_readable([_copy_of(self.path(stated)), self.path(stated)]), None)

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


def _copy_of(path: Path) -> Path:
    return path.with_name(f".{path.stem}.written")


def _write(path: Path, wrapper: Wrapper) -> None:
    text = dump_wrapper(wrapper)
    write_atomically(_copy_of(path), text)
    write_atomically(path, text)


def _readable(paths: list[Path]) -> Iterator[Wrapper]:
    """A missing or damaged old version must not stop the work on the current one."""
    for path in paths:
        with suppress(InductionError):
            yield load_wrapper(path)


def _edits_checksum(wrapper: Wrapper) -> str:
    return f"{crc32(canonical_json(wrapper)):08x}" if wrapper.is_edited else ""


def same_rules(a: Wrapper, b: Wrapper) -> bool:
    """Whether two wrappers differ only in their number, their history and their samples' figures."""
    b = replace(b, site=a.site, version=a.version, provenance=a.provenance, edits=a.edits)
    return _bare_wrapper(a) == _bare_wrapper(b)


def _bare_wrapper(wrapper: Wrapper) -> Wrapper:
    templates = tuple(map(_bare_template, wrapper.templates))
    return replace(wrapper, templates=templates, columns=(), added_columns=())


def _bare_template(template: Template) -> Template:
    records = tuple(replace(r, fields=tuple(map(_bare_field, r.fields))) for r in template.records)
    fields = tuple(map(_bare_field, template.fields))
    # The checksum differs with the profiles' figures.
    regions = template.regions and "proven"
    return replace(template, fields=fields, records=records, baseline=None, edits=(), regions=regions)


def _bare_field(field: Field) -> Field:
    """The field with only those parts of its profile that decide which values are refused or missed."""
    profile = field.profile
    if profile:
        shapes = tuple(sorted(profile.shapes)) if "shape" in profile.firm else ()
        profile = Profile(0, 0.0, shapes=shapes, always=profile.always, firm=profile.firm)
    return replace(field, profile=profile, members=tuple(map(_bare_field, field.members)))
