"""Correct what a published document, or a game, is said to be. No id depends on any of it."""

from collections.abc import Collection
from pathlib import Path

from kb.editing import house
from kb.editing.changing import changing
from kb.editing.listing import find
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.edits import read_edits, write_edits
from kb.library.folder import Library
from kb.library.history import History
from kb.library.records import OF_A_VERSION, Clearable, Note
from kb.model.pack import Description
from kb.pipeline.build import game_name
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import in_order
from kb.text.normalise import name_key


def describe(
    library: Library,
    db: Path,
    game: str,
    key: str,
    pin: str | None,
    said: Description,
    cleared: Collection[Clearable] = (),
) -> None:
    """A label or date, given or `cleared`, is that of the version `pin` or of the newest. The rest holds for all."""
    with changing(library, db, game) as (holdings, changes):
        history, version = find(holdings, game, key, pin)
        if history.is_event:
            raise KbError("An event says what it is in its own file. Edit that, or use the editing pages.")
        version = version or in_order(history)[-1]
        was = version.description
        new = {name: value for name, value in said.model_dump().items() if value not in (None, getattr(was, name))}
        others = [other.description.version for other in history.versions if other.state == "standing"]
        if "version" in new and said.version in others:
            raise KbError(f"{was.title} already has a version {said.version}.")
        if whole := {name: value for name, value in new.items() if name not in OF_A_VERSION}:
            history.add_note(Note(**whole))
            _check_title_is_free(holdings, history)
        if own := {name: value for name, value in new.items() if name in OF_A_VERSION}:
            history.add_note(Note(of=version.mark, **own))
        if lacking := tuple(name for name in cleared if getattr(was, name)):
            history.add_note(Note(of=version.mark, cleared=lacking))
        history.save(changes)
        if "edition" in new:
            _move_events(holdings, game, was.edition, new["edition"], changes)


def rename_game(library: Library, db: Path, game: str, name: str) -> None:
    """Its key stays, and so do its addresses."""
    name = " ".join(name.split())
    if not name_key(name):
        raise KbError("Give the game a name.")
    with changing(library, db, game) as (holdings, changes):
        if not any(history.is_present for history in holdings.of_game(game)):
            raise KbError(f"The library has no document of {game} on the site.")
        for other in (other for other in holdings.games if other != game):
            if name_key(name) in (name_key(other), name_key(game_name(other, holdings.pack(other)))):
                raise KbError(f"There is already a game called {name}.")
        path = holdings.library.edits_file(game)
        write_edits(path, {**read_edits(path), "name": name}, changes)


def _check_title_is_free(holdings: Holdings, history: History) -> None:
    """Otherwise nobody could say which of the two a new version is of."""
    said = in_order(history)[-1].description
    for other in (other for other in holdings.of_game(history.game) if other is not history and other.is_present):
        theirs = in_order(other)[-1].description
        if (theirs.edition, name_key(theirs.title or "")) == (said.edition, name_key(said.title or "")):
            raise KbError(f"That edition already has a document called {theirs.title}.")


def _move_events(holdings: Holdings, game: str, old: str | None, new: str, changes: Changes) -> None:
    """Events follow the last document of their edition."""
    left = [h for h in holdings.of_game(game) if h.is_present and in_order(h)[-1].description.edition == old]
    if all(history.is_event for history in left):
        for history in left:
            house.set_terms(history.files[0], changes, edition=new)
