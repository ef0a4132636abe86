"""The options that several commands share."""

from pathlib import Path

import click

sources = click.option("--sources", type=click.Path(path_type=Path), help="The library folder.  [default: sources]")
db = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="kb.db",
    show_default=True,
    help="The database file.",
)
