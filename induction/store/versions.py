"""One site's wrapper versions: immutable files and a pointer to the current one.

Writers hold a lock, and write a version whole before the pointer names it. Readers need no lock.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.wrapper.file import dump_wrapper, load_wrapper
from induction.wrapper.model import Wrapper

_VERSION_FILE = re.compile(r"v(\d{4,9})\.yaml")


class WrapperStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.site = folder.name
        self._pointer = folder / "current"

    def path(self, version: int) -> Path:
        return self.folder / f"v{version:04}.yaml"

    def versions(self) -> list[int]:
        names = (_VERSION_FILE.fullmatch(path.name) for path in self.folder.glob("v*.yaml"))
        return sorted(int(name[1]) for name in names if name)

    def current_version(self) -> int | None:
        if not self._pointer.exists():
            return None
        name = _VERSION_FILE.fullmatch(self._pointer.read_text("utf-8-sig", "replace").strip())
        if not name:
            raise InductionError(
                f"{self._pointer}: damaged: it should hold a file name such as v0001.yaml. "
                f"Run `induction wrappers rollback {self.site} --to VERSION`."
            )
        return int(name[1])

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
            self._point_at(version)
            return saved

    def rollback(self, version: int | None = None) -> Wrapper:
        """Make `version`, or the one before the current one, current."""
        if version is None:
            current = self.current_version() or self.load().version
            version = max((v for v in self.versions() if v < current), default=None)
            if version is None:
                raise InductionError(
                    f"{self.folder}: version {current} is the oldest, so there is nothing to roll back to."
                )
        wrapper = self.load(version)
        with self._locked():
            self._point_at(version)
        return wrapper

    def _point_at(self, version: int) -> None:
        write_atomically(self._pointer, f"{self.path(version).name}\n")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            yield


def same_rules(a: Wrapper, b: Wrapper) -> bool:
    """Whether two wrappers differ only in their number and provenance."""
    return a == replace(b, site=a.site, version=a.version, provenance=a.provenance)
