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
withdrawals = click.option(
    "--allow-withdrawals", is_flag=True, help="Accept a version that drops over a third of its document."
)
public_url = click.option(
    "--public-url", envvar="KB_PUBLIC_URL", help="The address that others reach the site at, for links and previews."
)
