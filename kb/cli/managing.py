"""The commands that manage what is published. Each imports what it needs when it runs."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from kb.cli import options
from kb.cli.terminal import printable
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.library.folder import Library

_yes = click.option("--yes", is_flag=True, help="Don't ask first.")


@dataclass(frozen=True)
class _Target:
    """The document, version or issued ruling that a command acts on."""

    library: "Library"
    db: Path
    game: str
    key: str
    pin: str | None
    name: str
    is_issued: bool = False

    @property
    def place(self) -> tuple["Library", Path, str, str, str | None]:
        return self.library, self.db, self.game, self.key, self.pin


def _takes_document(command: Callable[..., str], or_issued: bool = False) -> Callable[..., None]:
    """Decorate a command: turn its GAME and DOCUMENT arguments into a `_Target`, and rebuild afterwards."""

    @click.argument("game")
    @click.argument("document", metavar="DOCUMENT[@VERSION]")
    @options.sources
    @options.db
    @wraps(command)
    def run(game: str, document: str, sources: Path | None, db: Path, **given: Any) -> None:
        from kb.editing.changing import inventory_of
        from kb.editing.listing import find, is_issued, listed
        from kb.library.folder import Library

        library = Library.at(sources)
        inventory = inventory_of(library, db)
        game = library.game_key(game, inventory.packs)
        key, _, pin = document.partition("@")
        if or_issued and is_issued(inventory, game, key):
            name = f"version {pin} of the ruling {key}" if pin else f"the ruling {key}, with all its versions"
            target = _Target(library, db, game, key, pin or None, name, is_issued=True)
        else:
            history, version = find(inventory, game, key, pin)
            label = version.label if version else None
            target = _Target(library, db, game, key, label, listed(history).name(label))
        _finish(command(target, **given), library, db)

    return run


@click.command("list")
@click.argument("game", required=False)
@options.sources
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_documents(game: str | None, sources: Path | None, as_json: bool) -> None:
    """List the library's documents and their versions."""
    from kb.editing.listing import documents_of, games_named
    from kb.library.folder import Library
    from kb.pipeline import loading

    inventory = loading.for_editing(Library.at(sources))
    games = games_named(inventory, game)
    for document in (document for key in games for document in documents_of(inventory, key)):
        for version in document.versions:
            details = version.description
            if as_json:
                place = {"game": document.game, "document": document.key, "pin": version.pin}
                state = {"file": version.file_name, "status": version.standing}
                followed = {"address": document.address, "checked": document.checked}
                click.echo(json.dumps({**place, **details.model_dump(), **state, **followed}))
                continue
            address = document.key if document.is_event else f"{document.key}@{version.pin}"
            facts = f"{details.title}, edition {details.edition}, {details.date or 'undated'}, {details.authority}"
            line = f"{document.game} {address}: {facts} ({version.standing})"
            if document.address and version is document.versions[0]:
                line += f", follows {document.address} (checked {document.checked or 'never'})"
            click.echo(printable(line))


@click.command()
@_takes_document
@click.option("--title")
@click.option("--edition")
@click.option("--version", help="Another label for this version. Links pinned to the old one keep working.")
@click.option("--date", metavar="YYYY-MM-DD")
@click.option("--authority", type=click.Choice(["official", "community", "house"]))
@click.option("--clear", type=click.Choice(["date", "version"]), multiple=True, help="Say that this version has none.")
@click.option(
    "--original",
    type=click.Choice(["offer", "withhold"]),
    help="Whether readers may download its file.  [default: only if it holds nothing that is left out]",
)
@_yes
def describe(
    target: _Target,
    clear: tuple[Literal["date", "version"], ...],
    original: str | None,
    yes: bool,
    **details: str | None,
) -> str:
    """Correct what a document is said to be. It asks first if that changes which versions count."""
    from kb.cli.describe import description
    from kb.editing import describing

    if both := next((name for name in clear if details[name]), None):
        raise click.UsageError(f"Give --{both} or --clear {both}, and not both.")
    if not (clear or original or any(details.values())):
        raise click.UsageError("Say what to correct, as with --title or --date.")
    offer = describing.ORIGINAL_CHOICES.get(original or "")
    correct = partial(describing.describe, *target.place, description(details), clear, offer)
    try:
        correct(is_confirmed=yes)
    except describing.UnconfirmedError as error:
        click.confirm(printable(f"{error}\nGo ahead? (--yes does not ask)"), abort=True, err=True)
        correct(is_confirmed=True)
    return f"Corrected {target.name}."


@click.command()
@click.argument("game")
@click.argument("name")
@options.sources
@options.db
def rename(game: str, name: str, sources: Path | None, db: Path) -> None:
    """Give a game another name. Its addresses stay."""
    from kb.editing.describing import rename_game
    from kb.library.folder import Library

    library = Library.at(sources)
    rename_game(library, db, library.game_key(game, library.packs()), name)
    _finish(f"{game} is now called {name}.", library, db)


@click.command()
@_takes_document
@_yes
def remove(target: _Target, yes: bool) -> str:
    """Take a document, a version or an event off the site. Its links show it as withdrawn."""
    from kb.editing import managing

    if not yes:
        click.confirm(printable(f"Remove {target.name}?"), abort=True, err=True)
    kept = "".join(
        f" A file in its place was never published, and is now {path}." for path in managing.remove(*target.place)
    )
    return f"Removed {target.name}. `kb restore` brings it back.{kept}"


@click.command()
@_takes_document
def restore(target: _Target) -> str:
    """Bring back what was removed, undone or deleted."""
    from kb.editing import managing

    managing.restore(*target.place)
    return f"Restored {target.name}."


@click.command()
@partial(_takes_document, or_issued=True)
@_yes
def purge(target: _Target, yes: bool) -> str:
    """Delete the text of a document or an issued ruling for good, from the archive too. Its links then say so."""
    from kb.team import purging

    if not yes:
        click.confirm(printable(f"Purge {target.name}? This can't be taken back."), abort=True, err=True)
    purge_text = purging.purge_ruling if target.is_issued else purging.purge
    purge_text(*target.place)
    return f"Purged {target.name}. Backups, version control and static copies of the site still have the text."


@click.command()
@_takes_document
def unfollow(target: _Target) -> str:
    """Stop checking a document's address. The document stays."""
    from kb.editing import managing

    if target.pin:
        raise click.UsageError("A document is followed as a whole. Leave out the version.")
    managing.unfollow(target.library, target.db, target.game, target.key)
    return f"{target.key} is no longer followed."


def _finish(message: str, library: "Library", db: Path) -> None:
    """Rebuild, and only then print the message, so that it is already true of the site."""
    try:
        rebuild(library, db)
    except KbError as error:
        raise KbError(
            f"{error}\nThe library has changed, but {db} has not. Mend the above, and run `kb build`."
        ) from error
    click.echo(printable(message))


def rebuild(library: "Library", db: Path) -> None:
    """Rebuild the database, if there is one. A bad file only gives a warning, since the command is not about it."""
    from kb.cli.building import reporting
    from kb.pipeline.build import build_library

    if db.exists():
        with reporting() as progress:
            if complaint := build_library(library, db, progress).complaint:
                progress.warn(complaint)
        click.echo(f"Wrote {db}")


COMMANDS = (list_documents, describe, rename, remove, restore, purge, unfollow)
