"""The wrapper's file format."""

from pathlib import Path

from induction import yamlfile
from induction.errors import InductionError
from induction.wrapper.migration import from_format_1
from induction.wrapper.model import Wrapper

FORMAT = 2
# People read a wrapper for its rules, so each of these is kept to one line.
STATISTICS = tuple(
    "profile format look setting symptoms known witnesses text_limits settings check sample "
    "columns added_columns".split()
)


def dump_wrapper(wrapper: Wrapper) -> str:
    return f"format: {FORMAT}\n{yamlfile.dump(wrapper, STATISTICS)}"


def load_wrapper(path: Path, *, migrated: bool = True) -> Wrapper:
    """Unless `migrated`, it is as its file has it, which is the same in every release."""
    data = yamlfile.read_data(path)
    stated = data.pop("format", None) if isinstance(data, dict) else None
    if stated not in ("1", str(FORMAT)):
        if isinstance(stated, str) and stated.isdecimal() and stated != "0":
            raise InductionError(
                f"{path}: written in format {stated}, newer than format {FORMAT}, which this release reads. "
                "Upgrade induction."
            )
        raise InductionError(
            f"{path}: not a wrapper: the line 'format: {FORMAT}' is missing. "
            "Restore the file, or run `induction wrappers rollback`."
        )
    wrapper = yamlfile.convert(data, Wrapper, path)
    return from_format_1(wrapper) if stated == "1" and migrated else wrapper
