"""What every command says to the person running it."""

import click

from induction.redaction import without_secrets

EXIT_NEEDS_PERSON = 3


def say(message: str) -> None:
    """Messages go to standard error, because standard output is for data."""
    click.echo(without_secrets(message), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
