"""What changed between two wrappers, as a reviewer would want to see it."""

from difflib import unified_diff

import msgspec

from induction import yamlfile
from induction.wrapper.file import STATISTICS
from induction.wrapper.model import Wrapper

# These have no effect on rows.
_BOOKKEEPING = ("version", "provenance", "baseline", "edits", "regions", "columns", "added_columns")


def diff_wrappers(old: Wrapper | None, new: Wrapper) -> list[str]:
    """The lines of a unified diff; none if the rules are the same."""
    return list(unified_diff(_lines(old), _lines(new), _label(old), _label(new), lineterm=""))


def _lines(wrapper: Wrapper | None) -> list[str]:
    if wrapper is None:
        return []
    data = {key: value for key, value in msgspec.to_builtins(wrapper).items() if key not in _BOOKKEEPING}
    data["templates"] = [{k: v for k, v in t.items() if k not in _BOOKKEEPING} for t in data["templates"]]
    return yamlfile.dump(data, STATISTICS).splitlines()


def _label(wrapper: Wrapper | None) -> str:
    if wrapper is None:
        return "no wrapper"
    return f"{wrapper.site} version {wrapper.version}" if wrapper.version else f"{wrapper.site} candidate"
