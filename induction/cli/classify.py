"""`induction classify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, progress_bar, say, say_tally
from induction.cli.options import FILE, complete_path, encoding_option, row_options
from induction.cli.rows import run_rows

if TYPE_CHECKING:
    from induction.classify.labels import LeftOut
    from induction.classify.train import Figures

_SOURCES = click.argument(
    "sources", metavar="SOURCE...", nargs=-1, required=True, shell_complete=complete_path
)


@click.group("classify")
def command() -> None:
    """Sort pages into your own classes, learned from labelled pages."""


def _weights(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        return {zone.strip().lower(): float(weight) for zone, weight in (item.split("=") for item in given)}
    except ValueError:
        raise click.BadParameter("write a zone and a number, such as title=1.5") from None


@command.command()
@_SOURCES
@click.option("--labels", type=FILE, required=True, help="A CSV file with the columns page and label.")
@click.option("--model", type=FILE, required=True, help="The model file to write.")
@click.option(
    "-m",
    "--method",
    type=click.Choice(["svm", "bayes"]),
    default="svm",
    show_default=True,
    help="A linear SVM, or naive Bayes.",
)
@click.option(
    "--weight",
    "weights",
    metavar="ZONE=N",
    multiple=True,
    callback=_weights,
    help="How much a zone counts beside the text's 1; 0 leaves it out. "
    "Zones: text, opening, title, description, keywords, headings, links.",
)
@encoding_option
def train(sources: tuple[str, ...], labels: Path, model: Path, **options: Any) -> None:
    """Learn a model from labelled pages, and print its cross-validated figures by class.

    A page is named by its path under a source or by its URL. Pages with no row are passed over.

    \b
    induction classify train pages/ --labels labels.csv --model topics.json
    """
    from induction.jobs.classify import train_classifier

    with progress_bar(sources) as advance:
        trained = train_classifier(sources, labels, model, advance=advance, **options)
    click.echo(_table(trained.figures))
    say_tally(trained.tally)
    for message in (*_notes(trained.figures, trained.left_out), f"Wrote {model}."):
        say(message)
    if trained.tally.damaged or trained.left_out.unreadable:
        raise SystemExit(EXIT_NEEDS_PERSON)


@command.command()
@_SOURCES
@click.option("--model", type=FILE, required=True, help="A file that `classify train` wrote.")
@encoding_option
@row_options
def predict(sources: tuple[str, ...], model: Path, encoding: str | None, **options: Any) -> None:
    """Write a row with a label for each page.

    \b
    induction classify predict pages/ --model topics.json -o labelled.csv
    """
    if options["rows"] == "records":
        raise click.UsageError("A label belongs to a page. Leave out --rows records.")
    from induction.classify.model import Labeller, load_model

    run_rows(Labeller(load_model(model), encodings={None: encoding}), sources, **options)


def _table(figures: "Figures") -> str:
    # Names come last, where wide characters cannot push a column out of line.
    lines = ["  pages  precision  recall     f1  label"]
    for row in figures.by_label:
        mistake = f" (mistaken for {row.mistaken_for})" if row.mistaken_for else ""
        numbers = f"{row.pages:7,}  {row.precision:9.3f}  {row.recall:6.3f}  {row.f1:5.3f}"
        lines.append(f"{numbers}  {row.label}{mistake}")
    pages = sum(row.pages for row in figures.by_label)
    return "\n".join([*lines, f"Cross-validated accuracy: {figures.accuracy:.3f} on {pages:,} pages"])


def _notes(figures: "Figures", left_out: "LeftOut") -> list[str]:
    notes = [f"Left out {reason}." for reason in left_out.unreadable]
    if left_out.unlabelled:
        notes.append(f"Rows with no label, left out: {left_out.unlabelled:,}.")
    if left_out.copies:
        notes.append(f"Copies of another labelled page, left out: {left_out.copies:,}.")
    lone = ", ".join(f"'{row.label}'" for row in figures.by_label if row.pages == 1)
    if lone:
        notes.append(
            f"Labels with one page, which cannot be tested: {lone}. Check the spelling, or add pages."
        )
    return notes
