"""`induction segment`."""

from pathlib import Path
from typing import Any

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, say
from induction.cli.options import (
    FILE,
    complete_path,
    encoding_option,
)

_POSITIVE = click.IntRange(min=1)


@click.command("segment")
@click.argument("page", shell_complete=complete_path)
@click.option(
    "-m",
    "--method",
    type=click.Choice(["separators", "vips"], case_sensitive=False),
    default="separators",
    show_default=True,
    help="vips measures the real layout, and needs Chromium.",
)
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="Write the JSON there.  [default: standard output]"
)
@click.option("--picture", type=FILE, metavar="FILE.svg", help="[default: reports/segments/NAME-METHOD.svg]")
@click.option("--url", help="The page to take, when PAGE is an archive.")
@click.option(
    "--assets",
    multiple=True,
    metavar="FOLDER",
    help="vips: the site's folder, if its style sheets are above PAGE.",
)
@click.option(
    "--coherence",
    type=click.IntRange(1, 10),
    help="vips: divide the blocks that are less coherent.  [default: 8]",
)
@click.option(
    "--max-blocks",
    type=click.IntRange(1, 400),
    metavar="N",
    help="separators: stop at this many blocks.  [default: 150]",
)
@click.option(
    "--min-text", type=_POSITIVE, metavar="LETTERS", help="separators: cut no shorter block.  [default: 200]"
)
@click.option(
    "--min-width", type=_POSITIVE, metavar="PIXELS", help="separators: cut no narrower block.  [default: 200]"
)
@click.option(
    "--min-height", type=_POSITIVE, metavar="PIXELS", help="separators: cut no lower block.  [default: 72]"
)
@encoding_option
def command(
    page: str,
    method: str,
    output: Path | None,
    picture: Path | None,
    url: str | None,
    assets: tuple[str, ...],
    coherence: int | None,
    encoding: str | None,
    **limits: Any,
) -> None:
    """Divide one page into a tree of visual blocks, as JSON.

    The JSON also says whether it is a content page or an index page, and which blocks are its content.
    """
    import msgspec

    from induction.content.separators import Limits
    from induction.files import write_atomically
    from induction.jobs.clean import file_stem, one_page, segment_by_separators, segment_by_vision
    from induction.report.segments import picture_of

    given = {name: value for name, value in limits.items() if value}
    if (method == "vips" and given) or (method != "vips" and (coherence or assets)):
        raise click.UsageError(f"One of these options is not for --method {method}.")
    if picture and picture.suffix.lower() != ".svg":
        raise click.UsageError("The picture is an SVG file. End its name with .svg.")
    document = one_page(page, url, encoding)
    if method == "vips":
        tree = segment_by_vision(document, [*assets, page], coherence)
    else:
        tree = segment_by_separators(document, Limits(**given))
    picture = picture or Path("reports", "segments", f"{file_stem(tree.source)}-{tree.method}.svg")
    write_atomically(picture, picture_of(tree))
    text = msgspec.json.format(msgspec.json.encode(tree)) + b"\n"
    if output:
        write_atomically(output, text)
    else:
        click.echo(text, nl=False)
    say(f"{tree.kind.capitalize()} page. Picture: {picture}")
    for problem in tree.problems:
        say(f"{tree.source}: {problem}")
    if tree.problems:
        raise SystemExit(EXIT_NEEDS_PERSON)
