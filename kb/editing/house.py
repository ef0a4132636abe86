"""Make an event, and record its house rulings. Its file keeps the comments and layout that it was given by hand."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kb.editing.changing import changing
from kb.editing.issuing import own_library
from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.commented_yaml import rewriting
from kb.library.files import M, as_yaml, mistakes, read_model
from kb.library.folder import Library
from kb.library.history import History
from kb.library.names import key_of, safe_name
from kb.model.event_file import FORMAT, SUFFIX, EventFile
from kb.model.written import WrittenRuling
from kb.pipeline import loading
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_event import event_address, event_key
from kb.pipeline.load_library import load_game
from kb.text.fingerprint import short_hash


def checked(model: type[M], answers: Mapping[str, object]) -> M:
    """A form's answers as a record. Mistakes are reported in sentences that name their fields."""
    try:
        return model.model_validate({name: value for name, value in answers.items() if value})
    except ValidationError as error:
        lines = (f"{where[0].replace('_', '-')}: {what}" if where else what for where, what in mistakes(error))
        raise KbError("\n".join(f"{line[0].upper()}{line[1:]}." for line in lines)) from error


def mark(ruling: WrittenRuling) -> str:
    """A hash that names a ruling in a form, so that a stale page can't change the wrong one."""
    return short_hash(ruling.content, 12)


def find(inventory: Inventory, game: str, key: str) -> History | None:
    events = (history for history in inventory.of_game(game) if history.is_event and history.is_present)
    history = next((history for history in events if event_address(history) == key), None)
    if history and not history.files:
        raise KbError(
            f"{history.spare_files[0]} can't be published as it is. Mend it before you change the event here."
        )
    return history


def create(library: Library, db: Path, event: EventFile) -> str:
    """Write a new event's file, and return the event's key."""
    library = own_library(library)
    with changing(library, db, event.game) as (inventory, changes):
        path = inventory.library.folder_of(event.game) / safe_name(f"{key_of(event.name)}{SUFFIX}")
        if find(inventory, event.game, event_key(path)) or path.exists():
            raise KbError(f"Name: there is already an event called {event.name}. Add the year, or open that one.")
        changes.write(path, as_yaml(FORMAT, event.model_dump(mode="json", exclude_defaults=True)))
    histories = loading.for_editing(library).of_game(event.game)
    return next(event_address(history) for history in histories if path in history.files)


def amend(library: Library, db: Path, game: str, key: str, event: EventFile) -> None:
    """Give the event another name, edition, cut-off or format. Its address stays."""
    with changing(library, db, game) as (inventory, changes):
        terms = event.model_dump(include={"name", "edition", "cut_off", "play_format"})
        set_terms(_file(inventory, game, key), changes, **terms)


def set_terms(path: Path, changes: Changes, **terms: str | None) -> None:
    def change(data: Any, held: EventFile) -> None:
        for name, value in terms.items():
            if value is None:
                data.pop(name, None)
            elif value != getattr(held, name):
                data[name] = value

    _rewrite(path, change, changes)


def record(
    library: Library, db: Path, game: str, key: str, ruling: WrittenRuling | None, in_place_of: str = ""
) -> None:
    """Add a ruling; or, given the mark of one, correct it or (with no ruling) withdraw it."""

    def change(data: Any, held: EventFile) -> None:
        marks = list(map(mark, held.rulings))
        if ruling and mark(ruling) in marks:
            return  # the form was sent twice
        if in_place_of and in_place_of not in marks:
            raise KbError("That ruling has changed since the page was shown. Here is the event as it now stands.")
        rulings = data["rulings"] = data.get("rulings") or []
        if not ruling:
            del rulings[marks.index(in_place_of)]
        elif in_place_of:
            at = marks.index(in_place_of)
            ids = [entry.id for entry in load_game(inventory, game, find(inventory, game, key)).documents[-1].entries]
            rulings[at] = _as_written(ruling.model_copy(update={"id": ids[at]}))
        else:
            rulings.append(_as_written(ruling))

    with changing(library, db, game) as (inventory, changes):
        _rewrite(_file(inventory, game, key), change, changes)


def revise(
    library: Library, db: Path, game: str, key: str, arriving: Sequence[WrittenRuling], leaving: Collection[str]
) -> None:
    """Add the rulings that the event lacks, and withdraw those with the marks in `leaving`, in one change."""

    def change(data: Any, held: EventFile) -> None:
        marks = list(map(mark, held.rulings))
        wanted = {mark(ruling): ruling for ruling in arriving}
        rulings = data["rulings"] = data.get("rulings") or []
        for at in reversed(range(len(marks))):
            if marks[at] in leaving and marks[at] not in wanted:
                del rulings[at]
        rulings.extend(_as_written(ruling) for new_mark, ruling in wanted.items() if new_mark not in marks)

    with changing(library, db, game) as (inventory, changes):
        _rewrite(_file(inventory, game, key), change, changes)


def rulings_of(inventory: Inventory, game: str, key: str) -> tuple[WrittenRuling, ...]:
    return read_model(_file(inventory, game, key), FORMAT, EventFile).rulings


def _file(inventory: Inventory, game: str, key: str) -> Path:
    if history := find(inventory, game, key):
        return history.files[0]
    raise KbError("The library has no such event.")


def _as_written(ruling: WrittenRuling) -> dict[str, object]:
    return ruling.model_dump(mode="json", exclude_defaults=True)


def _rewrite(path: Path, change: Callable[[Any, EventFile], None], changes: Changes) -> None:
    """Change an event's file. `change` is given its raw data to edit, and the event as it was."""
    held = read_model(path, FORMAT, EventFile)
    with rewriting(path, changes) as data:
        change(data, held)
        if any(ruling.get("see") for ruling in data.get("rulings") or ()):
            data["format"] = FORMAT
