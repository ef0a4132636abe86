"""Delete every copy of an issued ruling's words. The archive keeps each version's pin, so that links can say so."""

from pathlib import Path

from kb.editing.changing import changing
from kb.errors import KbError
from kb.library.files import delete_staged, in_order, read_model
from kb.library.folder import Library
from kb.library.issued import VERSION_FORMAT, IssuedHistory, IssuedVersion
from kb.model.written import IssuedRuling
from kb.store import cache
from kb.text.dates import today

_NOTICE = "The text of this ruling was purged from this library for good."


def purge_issued(library: Library, db: Path, game: str, ruling: str, pin: str | None) -> None:
    """One earlier version, or without a `pin` all of it. The database still has the text until it is built again."""
    with changing(library, db, game) as (holdings, changes):
        history = holdings.issued.histories[ruling]
        if pin:
            _check_is_earlier(history, pin)
        # The files go first: if it is killed in between, one that was left would be issued again.
        for path in () if pin else dict.fromkeys(holdings.issued.files[ruling]):
            changes.delete(path)
        for path in in_order(history.folder.glob("*.yml")):
            version = read_model(path, VERSION_FORMAT, IssuedVersion)
            if pin in (None, version.hash):
                changes.write(path, _without_words(version).content)
        for folder in (holdings.library.archive.folder, holdings.library.folder_of(game)):
            delete_staged(folder)
    cache.discard(db)


def _check_is_earlier(history: IssuedHistory, pin: str) -> None:
    pins = [version.hash for version in history.versions]
    if pin not in pins:
        raise KbError(f"{history.id} has no version {pin!r}. Its versions are: {', '.join(pins)}.")
    # Otherwise the version before it would count again.
    later = (version.ruling for version in history.versions[pins.index(pin) + 1 :])
    if not any(ruling.withdrawn or ruling.date <= today() for ruling in later):
        raise KbError(f"{pin} is in force, or is the latest version. Correct the ruling first, or purge all of it.")


def _without_words(version: IssuedVersion) -> IssuedVersion:
    kept = version.ruling.model_dump(include={"id", "game", "edition", "team", "authority", "date", "withdrawn"})
    notice = IssuedRuling.model_validate({**kept, "text": _NOTICE})
    return IssuedVersion(recorded=version.recorded, after=version.after, ruling=notice, purged=version.hash)
