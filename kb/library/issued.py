"""A library's issued rulings: each one's file, and the versions of it that the archive keeps.

A ruling's id is in its file, so it needs no ledger, and may be moved or renamed freely.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from kb.errors import KbError
from kb.library.archive import Archive
from kb.library.changes import Changes
from kb.library.files import as_yaml, file_states, in_order, next_name, read_model, states_under
from kb.library.names import folders
from kb.model.pack import Date, Record, Text
from kb.model.written import ASKED_FORMAT, RULING_FORMAT, AlsoAsked, IssuedRuling, written_kind
from kb.text.dates import today
from kb.text.fingerprint import short_hash

VERSION_FORMAT = 1
FOLDER = "issued"  # in a game's folder, and in its part of the archive


class IssuedVersion(Record):
    """One version, as the archive keeps it."""

    recorded: Date  # the day that the library first had it
    after: Text | None = None  # the hash of the version before, so that a wording which comes back has a pin of its own
    ruling: IssuedRuling

    @cached_property
    def hash(self) -> str:
        return short_hash(f"{self.after or ''} {self.ruling.model_dump_json(exclude_defaults=True)}", 12)

    @cached_property
    def content(self) -> bytes:
        return as_yaml(VERSION_FORMAT, self.model_dump(mode="json", exclude_defaults=True))


@dataclass
class IssuedHistory:
    folder: Path  # in the archive
    saved: tuple[IssuedVersion, ...] = ()  # oldest first
    unsaved: IssuedVersion | None = None
    file: Path | None = None  # None if it has been deleted
    is_kept: bool = False  # its file can't be published, so its last version stays on the site

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def game(self) -> str:
        return self.folder.parents[1].name

    @property
    def versions(self) -> tuple[IssuedVersion, ...]:
        return (*self.saved, self.unsaved) if self.unsaved else self.saved

    def save(self, changes: Changes) -> None:
        if self.unsaved:
            content = self.unsaved.content
            changes.write(self.folder / f"{next_name(self.folder, content)}.yml", content)
            self.saved, self.unsaved = self.versions, None


@dataclass
class Issued:
    archive: Archive
    histories: dict[str, IssuedHistory] = field(default_factory=dict)  # by id
    also_asked: dict[str, list[AlsoAsked]] = field(default_factory=lambda: defaultdict(list))  # by game
    bad_files: list[str] = field(default_factory=list)

    @property
    def games(self) -> set[str]:
        return {history.game for history in self.histories.values()}

    def of_game(self, game: str) -> list[IssuedHistory]:
        """In the order in which they were first issued."""
        own = (history for history in self.histories.values() if history.game == game)
        return sorted(own, key=lambda history: (history.versions[0].recorded, history.id))

    def state(self, game: str) -> object:
        """Changes with anything that the game is built from."""
        rulings = [([own.hash for own in history.versions], bool(history.file)) for history in self.of_game(game)]
        return rulings, self.also_asked[game]

    def take_stock(self, files: Iterable[Path], refused: Mapping[Path, str]) -> None:
        """`refused` has the files that are known to be bad, each with the reason."""
        memo = self.archive.memo
        for folder in (own for game in self.archive.games() for own in folders(self.archive.folder / game / FOLDER)):
            if saved := memo.call(folder, _read_versions, folder, reads=partial(states_under, folder)):
                self.histories[folder.name] = IssuedHistory(folder, saved)
        bad = []
        # A file comes before its copies, whose names are longer.
        for path in sorted(files, key=lambda path: (len(path.name), path)):
            try:
                if path in refused:
                    raise KbError(refused[path])
                found = memo.call(path, _read, path, reads=partial(file_states, [path]))
                if isinstance(found, AlsoAsked):
                    self.also_asked[found.game].append(found)
                else:
                    self._receive(path, found)
            except (KbError, OSError) as error:
                self.bad_files.append(str(error))
                bad.append(path)
        for path in bad:
            self._keep_last_version(path)

    def _receive(self, path: Path, ruling: IssuedRuling) -> None:
        history = self.histories.get(ruling.id) or IssuedHistory(self.archive.folder / ruling.game / FOLDER / ruling.id)
        last = history.versions[-1] if history.versions else None
        if history.file:
            if last and last.ruling != ruling:
                raise KbError(f"{path} has the same id as {history.file}, and other words. Keep only one of them.")
            return
        if ruling.game != history.game:
            raise KbError(f"{path}: game: it was issued for {history.game}. Give it a new id to issue it for another.")
        if not last or last.ruling != ruling:
            history.unsaved = IssuedVersion(recorded=today(), after=last.hash if last else None, ruling=ruling)
        history.file = path
        self.histories[ruling.id] = history

    def _keep_last_version(self, bad: Path) -> None:
        """A ruling must not be withdrawn by a slip in its file. The file is known by the id in its name or its text."""
        content = b""
        with suppress(OSError):
            content = bad.read_bytes()
        for history in self.histories.values():
            if not history.file and (history.id in bad.name or history.id.encode() in content):
                history.file, history.is_kept = bad, True


def _read(path: Path) -> IssuedRuling | AlsoAsked:
    if written_kind(path.name) == "asked":
        return read_model(path, ASKED_FORMAT, AlsoAsked)
    return read_model(path, RULING_FORMAT, IssuedRuling)


def _read_versions(folder: Path) -> tuple[IssuedVersion, ...]:
    """Two copies of a library may each have recorded the same version, on different days, before they were merged."""
    found: dict[str, IssuedVersion] = {}
    for path in in_order(folder.glob("*.yml")):
        version = read_model(path, VERSION_FORMAT, IssuedVersion)
        found.setdefault(version.hash, version)
    return tuple(found.values())
