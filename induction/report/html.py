"""What all reports share: one page that needs no other file, in which every value is text.

A report is a summary and a Jinja template that extends `templates/base.html`.
"""

from functools import cache
from pathlib import Path

import jinja2
import msgspec

from induction.files import write_atomically
from induction.report.chart import line_chart


def save_report(path: Path, template: str, summary: msgspec.Struct) -> Path:
    """Write the summary as JSON beside `path`, and the page made from that summary alone at `path`."""
    page = render(template, summary=summary)
    write_atomically(path.with_suffix(".json"), msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
    write_atomically(path, page)
    return path


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "count": _count}
    environment.globals["line_chart"] = line_chart
    return environment


def _percent(share: float) -> str:
    """Whole percents, where 0% means none and 100% means all."""
    shown = f"{share:.0%}"
    if 0 < share < 1:
        return {"0%": "<1%", "100%": ">99%"}.get(shown, shown)
    return shown


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
