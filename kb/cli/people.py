"""The commands that invite a site's first owner, and that still work when no owner can sign in."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb.cli import options
from kb.cli.terminal import printable
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.team.sign_ins import Invitation
    from kb.team.store import TeamStore

_TERMINAL = "The terminal"  # who the activity log says did it


@click.group()
def people() -> None:
    """Let a rules team sign in to the site that `kb serve` runs."""


@people.command()
@click.argument("name")
@options.sources
@options.public_url
@click.option(
    "--role",
    type=click.Choice(["owner", "editor", "author", "judge"]),
    help="[default: owner for the first person, or else author]",
)
@click.option("--game", help="Limit the role to this game.")
def invite(name: str, sources: Path | None, public_url: str | None, role: str | None, game: str | None) -> None:
    """Print a link that signs one device in. Someone who has a role keeps it, unless --role is given."""
    from kb.editing.listing import games_named
    from kb.library.folder import Library
    from kb.pipeline.loading import for_editing
    from kb.team import activity, sign_ins
    from kb.team import people as team
    from kb.team.roles import OWNER, Grant
    from kb.web.urls import checked_origin

    store, site = store_of(sources), checked_origin(public_url) if public_url else ""
    if not site.startswith("https://"):
        raise KbError(sign_ins.NEEDS_HTTPS)
    scope = games_named(for_editing(Library.at(sources)), game)[0] if game else ""
    grant = team.check_site_role(Grant(role or ("author" if team.has_team(store) or game else OWNER), scope))
    with store.writing() as db:
        invitation, is_new = sign_ins.invite(db, name, grant, site)
        if role and not is_new:
            team.give_role(db, team.add(db, name), grant)
        how = f"as {grant.role}{scope and f' of {scope}'}" if role or is_new else "again"
        activity.note(db, _TERMINAL, f"Invited {invitation.name} {how}")
    print_invitation(invitation, f"{invitation.name} is invited {how}")


@people.command("list")
@options.sources
def list_people(sources: Path | None) -> None:
    """Print each person, with their roles and how many devices they are signed in on."""
    from kb.team.people import everyone

    for person in everyone(store_of(sources)):
        roles = ", ".join(f"{grant.role} {grant.scope}".strip() for grant in person.grants)
        click.echo(printable(f"{person.name}: {roles}. Devices: {len(person.devices)}"))


@people.command()
@click.argument("name")
@options.sources
@click.option("--keep-role", is_flag=True, help="Only sign all their devices out, as when one is stolen.")
def revoke(name: str, sources: Path | None, keep_role: bool) -> None:
    """Remove someone at once. What they wrote stays."""
    from kb.team import activity
    from kb.team import people as team

    store = store_of(sources)
    if not (person := team.named(store, name)):
        raise KbError(f"The site has nobody called {name}. `kb people list` names them all.")
    done = f"Signed {person.name} out everywhere" if keep_role else f"Removed {person.name}"
    with store.writing() as db:
        (team.sign_out_everywhere if keep_role else team.remove)(db, person.id)
        activity.note(db, _TERMINAL, done)
    click.echo(printable(done))


def print_invitation(invitation: "Invitation", about: str) -> None:
    """Print the link, and at a terminal its QR code. The remark goes to stderr, so a pipe gets only the link."""
    import segno

    if sys.stdout.isatty():
        segno.make_qr(invitation.link).terminal(compact=True)
    click.echo(invitation.link)
    click.echo(printable(f"{about}. It works once, for {invitation.lasts}."), err=True)


def store_of(sources: Path | None) -> "TeamStore":
    from kb.library.folder import Library
    from kb.team.store import TeamStore

    library = Library.at(sources)
    if library.read_only:
        raise KbError("There is no library here. Name its folder with --sources.")
    return TeamStore(library.root)
