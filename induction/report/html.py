"""What all reports share: one page that needs no other file, in which every value is text.

A report is a summary and a Jinja template that extends `templates/base.html`. Templates get the filters
`percent` and `count`, and `line_chart`, which draws inline SVG in the style sheet's colours.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias, TypeVar

import jinja2
import msgspec
from markupsafe import Markup

from induction.files import write_atomically

T = TypeVar("T")
Point: TypeAlias = tuple[float, float]

_WIDTH, _HEIGHT = 640, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 36, 10, 26
_COLOURS = 6  # the style sheet's .series-0 to .series-5
_TICKS = 4
# More dots than this run together; more points than the plot has pixels add bytes and nothing else.
_MOST_DOTS = 40
_MOST_POINTS = 600


def save_report(path: Path, template: str, summary: msgspec.Struct) -> Path:
    """Write the summary as JSON beside `path`, and the page made from that summary alone at `path`."""
    page = render(template, summary=summary)
    save_summary(path.with_suffix(".json"), summary)
    write_atomically(path, page)
    return path


def save_summary(path: Path, summary: msgspec.Struct) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")


def read_summary(path: Path, kind: type[T]) -> T | None:
    """None if it cannot be read: an earlier summary is only a record, and must not stop a run."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return None


def clip(text: str, most: int) -> str:
    """Page text that is short enough for a report."""
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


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


@dataclass(frozen=True, slots=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, least_step: float = 0) -> list[float]:
        """Round values: multiples of 1, 2, 2.5 or 5 times a power of ten."""
        if self.high == self.low:
            return [self.low]
        rough = max((self.high - self.low) / _TICKS, least_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        steps = (unit * factor for factor in (1, 2, 2.5, 5, 10))
        step = next(step for step in steps if step >= rough and not (least_step and step % least_step))
        return [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)]


def line_chart(
    title: str, series: Mapping[str, Sequence[Point]], *, shares: bool = False, x_names: Sequence[str] = ()
) -> Markup:
    """A figure with one line for each series, whose x values are whole numbers in rising order.

    With `shares`, y runs from 0% to 100%. With `x_names`, x is an index into those names, such as dates.
    """
    points = [point for line in series.values() for point in line]
    if not points:
        return Markup('<p class="muted">{}: nothing to draw yet.</p>').format(title)
    xs, ys = zip(*points, strict=True)
    across = _Axis(min(xs), max(xs), _LEFT, _WIDTH - _RIGHT)
    highest = 1 if shares or max(ys) <= 0 else max(ys)
    up = _Axis(min(0, *ys), highest, _HEIGHT - _BOTTOM, _TOP)
    marks = [_grid_line(up.place(y), f"{y:.0%}" if shares else f"{y:,.10g}") for y in up.ticks()]
    for x in across.ticks(least_step=1):
        name = x_names[int(x)] if x_names else f"{x:,.0f}"
        marks.append(
            Markup('<text x="{}" y="{}" class="x">{}</text>').format(across.place(x), _HEIGHT - 6, name)
        )
    keys = []
    for index, (name, line) in enumerate(series.items()):
        colour = f"series-{index % _COLOURS}"
        marks.append(_line([(across.place(x), up.place(y)) for x, y in _thinned(line)], colour))
        keys.append(Markup('<span class="key {}">{}</span>').format(colour, name))
    return Markup(
        '<figure class="chart"><figcaption><b>{0}</b>{1}</figcaption>'
        '<svg viewBox="0 0 {2} {3}" role="img" aria-label="{0}">{4}</svg></figure>'
    ).format(title, Markup().join(keys), _WIDTH, _HEIGHT, Markup().join(marks))


def _grid_line(y: float, name: str) -> Markup:
    return Markup('<path class="grid" d="M{0} {1}H{2}"/><text x="{3}" y="{1}" class="y">{4}</text>').format(
        _LEFT, y, _WIDTH - _RIGHT, _LEFT - 6, name
    )


def _line(places: Sequence[Point], colour: str) -> Markup:
    dots = ""
    if len(places) <= _MOST_DOTS:
        dots = "".join(f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in places)
    path = " ".join(f"{x},{y}" for x, y in places)
    return Markup(f'<g class="{colour}"><polyline points="{path}"/>{dots}</g>')


def _thinned(line: Sequence[Point]) -> Sequence[Point]:
    if len(line) <= _MOST_POINTS:
        return line
    return [*line[: -1 : math.ceil(len(line) / _MOST_POINTS)], line[-1]]
