"""The commands of a head judge whose site has no editing pages. Each imports what it needs when it runs."""

import sys
from contextlib import closing
from pathlib import Path

import click

from kb.cli import options
from kb.cli.people import print_invitation, store_of
from kb.cli.terminal import printable
from kb.errors import KbError

_event = click.argument("event", metavar="GAME/EVENT")


@click.group()
def team() -> None:
    """Let an event's judges record calls from their phones."""


@team.command("open")
@_event
@options.sources
@options.db
@options.public_url
def open_to_judges(event: str, sources: Path | None, db: Path, public_url: str | None) -> None:
    """Open an event to judges, on the site that `kb serve` runs."""
    from kb.store.file import connect
    from kb.store.queries import reading
    from kb.team.teams import open_event
    from kb.web.urls import checked_origin

    if not public_url:
        raise KbError("Give --public-url: the address at which the judges' phones reach the site.")
    site = checked_origin(public_url)
    with closing(connect(db)) as connection, reading(connection) as reader:
        title = reader.catalogue.event(event).title
    open_event(store_of(sources), event, site)
    click.echo(printable(f"{title} is open to judges at {site}/e/{event}"))
    click.echo(f"Now invite its head judge: kb team invite {event} NAME --head")


@team.command()
@_event
@click.argument("name")
@options.sources
@click.option("--head", is_flag=True, help="They may also approve calls, and invite and revoke judges.")
def invite(event: str, name: str, sources: Path | None, head: bool) -> None:
    """Print a link that signs one phone in, and at a terminal its QR code."""
    from kb.team import judges

    invitation = judges.invite(store_of(sources), event, name, head)
    print_invitation(invitation, f"For {invitation.name}")


@team.command()
@_event
@click.argument("name")
@options.sources
def revoke(event: str, name: str, sources: Path | None) -> None:
    """Sign a judge out at once. Their calls stay."""
    from kb.team import judges

    store = store_of(sources)
    known = judges.judges_of(store, event)
    named = [judge for judge in known if judge.name.casefold() == name.casefold()]
    if not named:
        raise KbError(f"{event} has no judge called {name}. It has: {', '.join(j.name for j in known) or 'none'}.")
    judges.revoke(store, event, named[0].id)
    click.echo(printable(f"Revoked {named[0].name}"))


@team.command()
@_event
@options.sources
@options.db
def log(event: str, sources: Path | None, db: Path) -> None:
    """Print the event's calls as CSV."""
    from kb.store.file import connect
    from kb.store.queries import reading
    from kb.team.log import as_csv, log_of
    from kb.team.teams import team_of

    store = store_of(sources)
    team_of(store, event)
    with closing(connect(db)) as connection, reading(connection) as reader:
        sys.stdout.buffer.write(as_csv(log_of(store, reader, event)))


@team.command()
@_event
@options.sources
def close(event: str, sources: Path | None) -> None:
    """Take no more calls. The log stays."""
    from kb.team.teams import close_event

    close_event(store_of(sources), event)
    click.echo(printable(f"{event} is closed to judges"))
