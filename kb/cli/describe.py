"""Get a document's game, edition and other details from options, or by asking the user."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from pydantic import ValidationError

from kb.editing.add import as_if_added
from kb.errors import KbError
from kb.library.files import mistakes
from kb.library.folder import DEFAULT, Library
from kb.library.following import Origin
from kb.model import UNSTATED
from kb.model.pack import Description
from kb.pipeline import loading


def description(options: Mapping[str, str | None]) -> Description:
    try:
        return Description.model_validate(options)
    except ValidationError as error:
        raise KbError("\n".join(f"--{where[0]}: {what}" for where, what in mistakes(error))) from error


def library_to_add_to(sources: Path | None) -> Library:
    folder = sources or DEFAULT
    if not folder.exists():
        folder.mkdir(parents=True)
        click.echo(f"Created the library {folder}/, empty. It takes the place of the starter library.", err=True)
    return Library.at(folder)


def with_answers(
    library: Library, files: Sequence[Path], game: str | None, details: Description, origins: Mapping[Path, Origin]
) -> tuple[str | None, Description]:
    """At a terminal, ask for the game and edition of documents that neither a pack nor the library knows."""
    if (game and details.edition) or not sys.stdin.isatty():
        return game, details
    inventory = loading.for_editing(library)
    guesses = [as_if_added(inventory, path, game, details, origins.get(path)) for path in files]
    if any(guess.edition != UNSTATED for guess in guesses):
        return game, details
    game = game or click.prompt("Which game is it for?", default=guesses[0].game, err=True)
    edition = details.edition or click.prompt("Which edition?", default=UNSTATED, err=True)
    return game, description({**details.model_dump(), "edition": edition})
