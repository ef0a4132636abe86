"""Correct a published document's title, edition, authority, label or date, or a game's name. No id changes."""

from collections.abc import Collection
from pathlib import Path

from kb.editing import house
from kb.editing.changing import changing
from kb.editing.listing import find
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.edits import read_edits, write_edits
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.records import OF_A_VERSION, Clearable, Note
from kb.model.pack import Description
from kb.pipeline.dating import arrival_days, in_order, version_on
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import game_name
from kb.text.normalise import name_key

ORIGINAL_CHOICES = {"offer": True, "withhold": False}
_InForce = dict[str, dict[History, Version | None]]  # keyed by "Today", or by "At" and an event's name


class UnconfirmedError(KbError):
    """A correction would change which versions count. It is made only once the user has confirmed the effects."""

    def __init__(self, effects: list[str]) -> None:
        super().__init__("\n".join(effects))
        self.effects = effects


def describe(
    library: Library,
    db: Path,
    game: str,
    key: str,
    pin: str | None,
    stated: Description,
    cleared: Collection[Clearable] = (),
    offer_original: bool | None = None,
    is_confirmed: bool = False,
) -> None:
    """Correct a document's description with the values in `stated`, and empty the fields in `cleared`.

    The label and date belong to the version `pin`, or else to the newest. The other fields apply to every version.
    `offer_original` applies to `pin`, or else to all versions so far: a later one may hold something private.
    """
    with changing(library, db, game) as (inventory, changes):
        history, version = find(inventory, game, key, pin)
        if history.is_event:
            raise KbError("An event says what it is in its own file. Edit that, or use the editing pages.")
        if offer_original is not None:
            history.add_note(Note(of=version.mark if version else None, offer_original=offer_original))
        version = version or in_order(history)[-1]
        current, in_force_before = version.description, _versions_in_force(inventory, game)
        if stated.date and version in arrival_days(history):
            # Its date is in doubt, so record even an unchanged one: that confirms it.
            current = current.model_copy(update={"date": None})
        given = stated.model_dump(exclude_none=True)
        changed = {name: value for name, value in given.items() if value != getattr(current, name)}
        labels_in_use = [other.description.version for other in history.versions if other.state == "standing"]
        if "version" in changed and stated.version in labels_in_use:
            raise KbError(f"{current.title} already has a version {stated.version}.")
        if of_document := {name: value for name, value in changed.items() if name not in OF_A_VERSION}:
            history.add_note(Note(**of_document))
            _check_title_is_free(inventory, history)
        if of_version := {name: value for name, value in changed.items() if name in OF_A_VERSION}:
            history.add_note(Note(of=version.mark, **of_version))
        if emptied := tuple(name for name in cleared if getattr(current, name)):
            history.add_note(Note(of=version.mark, cleared=emptied))
        history.save(changes)
        if "edition" in changed:
            _move_events(inventory, game, current.edition, changed["edition"], changes)
        if not is_confirmed and (effects := _differences(in_force_before, _versions_in_force(inventory, game))):
            raise UnconfirmedError(effects)


def rename_game(library: Library, db: Path, game: str, name: str) -> None:
    """Change a game's name. Its key and its addresses stay the same."""
    name = " ".join(name.split())
    if not name_key(name):
        raise KbError("Give the game a name.")
    with changing(library, db, game) as (inventory, changes):
        if not any(history.is_present for history in inventory.of_game(game)):
            raise KbError(f"The library has no document of {game} on the site.")
        for other in (other for other in inventory.games if other != game):
            if name_key(name) in (name_key(other), name_key(game_name(other, inventory.pack(other)))):
                raise KbError(f"There is already a game called {name}.")
        path = inventory.library.edits_file(game)
        write_edits(path, {**read_edits(path), "name": name}, changes)


def _check_title_is_free(inventory: Inventory, history: History) -> None:
    """Refuse a title that another document of the edition has, since a new version could then belong to either."""
    description = in_order(history)[-1].description
    for other in (other for other in inventory.of_game(history.game) if other is not history and other.is_present):
        theirs = in_order(other)[-1].description
        if (theirs.edition, name_key(theirs.title or "")) == (description.edition, name_key(description.title or "")):
            raise KbError(f"That edition already has a document called {theirs.title}.")


def _move_events(inventory: Inventory, game: str, old: str | None, new: str, changes: Changes) -> None:
    """Move the old edition's events to the new edition, if no document is left in the old one."""
    left = [h for h in inventory.of_game(game) if h.is_present and in_order(h)[-1].description.edition == old]
    if all(history.is_event for history in left):
        for history in left:
            house.set_terms(history.files[0], changes, edition=new)


def _versions_in_force(inventory: Inventory, game: str) -> _InForce:
    """Find the version of each document that counts today, and at each event."""
    histories = [history for history in inventory.of_game(game) if history.is_present]
    documents = [history for history in histories if not history.is_event]
    in_force: _InForce = {"Today": {history: version_on(history, None) for history in documents}}
    for source in (history.source_of(history.versions[-1]) for history in histories if history.is_event):
        if source and (event := inventory.cache.read(source)).event:
            versions = {history: version_on(history, event.event.cut_off) for history in documents}
            in_force[f"At {event.title}"] = {
                history: version if version and version.description.edition == event.edition else None
                for history, version in versions.items()
            }
    return in_force


def _differences(before: _InForce, after: _InForce) -> list[str]:
    """Describe each change in which version counts, in a sentence."""
    found = []
    for where, versions in after.items():
        for history, new in versions.items():
            old = before[where][history]
            if old and new and old is not new:
                found.append(f"{where}, {_name(new)} will count in place of {_name(old)}.")
            elif old and not new:
                found.append(f"{where}, {old.description.title} will no longer be in force.")
            elif new and not old:
                found.append(f"{where}, {_name(new)} will count. So far no version of it does.")
    return found


def _name(version: Version) -> str:
    return f"version {version.description.version or version.label} of {version.description.title}"
