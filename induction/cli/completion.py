"""What the shell offers for an argument. Give one as its `shell_complete`."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem


def sites(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    folders = (path for top in ("corpora", "wrappers") for path in Path(top).glob("[!.]*") if path.is_dir())
    return [CompletionItem(name) for name in sorted({f.name for f in folders if f.name.startswith(typed)})]


def paths(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """For an argument that is no `click.Path`, since it may also be a glob or an address."""
    return [CompletionItem(typed, type="file")]


def site_then_paths(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """For SITE [SOURCE]..., where --all takes the place of SITE."""
    every_site = any(context.params.get(str(p.name)) for p in context.command.params if "--all" in p.opts)
    is_first = not (every_site or context.params.get(str(parameter.name)))
    return (sites if is_first else paths)(context, parameter, typed)
