"""Which site fills which column of a schema."""

from collections.abc import Sequence
from pathlib import Path

from induction.files import replacing
from induction.output.csv import write_lines
from induction.wrapper.model import Wrapper


def column_fill(wrapper: Wrapper, name: str) -> float:
    """The share of the sampled detail pages with a value; for a site that has none, that of its records."""
    for prefix in ("", "records."):
        traces = [t.baseline.fields.get(prefix + name) for t in wrapper.templates if t.baseline]
        if looks := [trace.look for trace in traces if trace]:
            return sum(look.filled for look in looks) / max(1, sum(look.pages for look in looks))
    return 0.0


def write_coverage(wrappers: Sequence[Wrapper], names: Sequence[str], workspace: Path = Path()) -> Path:
    """A line for each site, with the percentage that each column is filled."""
    path = workspace / "reports" / "columns.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [[own.site, *(round(100 * column_fill(own, name)) for name in names)] for own in wrappers]
    with replacing(path) as stream:
        write_lines(["site", *names], lines, stream)
    return path
