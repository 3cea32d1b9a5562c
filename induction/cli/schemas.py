"""`induction schemas`."""

import click


@click.command("schemas")
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the built-in schemas, or print one to copy and change.

    \b
    induction schemas product > my-products.yaml
    """
    from induction.learn.schema.files import built_in_names, built_in_text

    click.echo(built_in_text(name).rstrip() if name else "\n".join(built_in_names()))
