"""Match each file of a library to a version of a document, and join those with the versions in the archive."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from kb.errors import KbError
from kb.library.archive import CopyIndex
from kb.library.changes import Changes
from kb.library.edits import Edits
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.identify import Source, day_saved, said_by_pack
from kb.library.issued import Issued
from kb.library.names import RECORD, edition_in
from kb.library.records import Note, about, overlaid
from kb.model import UNSTATED, Document
from kb.model.event_file import event_stem, is_event
from kb.model.pack import NO_PACK, Pack
from kb.model.settings import Settings
from kb.model.written import written_kind
from kb.pipeline import arrivals, originals
from kb.pipeline.likeness import file_stem
from kb.pipeline.parse_cache import ParseCache
from kb.pipeline.progress import Progress
from kb.pipeline.resolver import DocumentResolver, Match
from kb.pipeline.truncation import check_is_whole
from kb.store.cache import Readings
from kb.text.dates import today
from kb.text.normalise import natural_order

MayWithdraw = Callable[[Path], bool]  # whether the user has confirmed that this file drops much of its document


class Inventory:
    """The library's documents, versions, packs and issued rulings, in memory. Nothing is written until `save`."""

    def __init__(self, library: Library, readings: Readings, remembers: bool = False) -> None:
        self.library = library
        self.packs, self._pack_faults = library.packs_and_faults()
        self.cache = ParseCache(self.packs, readings, library.memo, remembers)
        self.resolver = DocumentResolver(library, self.packs, self.cache.contents)
        self.warnings: list[str] = []
        self.bad_files = list(self._pack_faults.values())  # each names a file that is not published, and says why
        self.issued = Issued(library.archive)
        self.settings: Settings | None = None  # None if their file is bad, and the site keeps those that it has
        self._places: dict[History, list[str]] = defaultdict(list)

    @property
    def games(self) -> list[str]:
        return sorted({history.game for history in self.resolver.histories if history.versions} | self.issued.games)

    def of_game(self, game: str) -> list[History]:
        histories = (history for history in self.resolver.histories if history.game == game and history.versions)
        return sorted(histories, key=lambda history: history.key)

    def pack(self, game: str) -> Pack:
        return self.packs.get(game, NO_PACK)

    def try_edits(self, game: str, edits: Mapping[Path, Edits]) -> None:
        """Read the game from now on as if these pack files were written."""
        if edits:
            self.packs[game] = self.library.pack_with(game, edits)
            self._bring_corrections(game)

    def read_files(self, progress: Progress, may_withdraw: MayWithdraw, refused: Mapping[Path, str]) -> None:
        """Scan the library, and attach each file to a known or new version of its document.

        `refused` has the files that are already known to be bad, each with the reason.
        """
        sources, waiting = self.library.sources(self.packs), []
        self._read_team_files([source.path for source in sources if _is_team_file(source)], refused)
        for source in sorted(filterfalse(_is_team_file, sources), key=_scan_order):
            if reason := source.fault or refused.get(source.path):
                self._refuse(source, reason)
            else:
                waiting.append(replace(source, may_withdraw=source.may_withdraw or may_withdraw(source.path)))
        # Files that the archive knows by their bytes come first, and need not be read.
        copies = CopyIndex(self.resolver.histories)
        for find in (self.resolver.unmoved_copy, self.resolver.moved_copy):
            waiting = [
                source for source in waiting if not self._attach(source, find(source, copies.matches(source.path)))
            ]
        for source, document in sorted(self._read(progress.track(waiting, "Reading")), key=self._arrival_order):
            try:
                self._receive(source, document)
            except KbError as error:
                self._refuse(source, str(error))
        self._note_places()
        self._note_arrivals()
        self._complete_packs()

    def save(self, game: str, changes: Changes) -> None:
        """Write the game's new versions, notes, issued rulings, pack and ledgers to the archive."""
        for history in self.of_game(game):
            history.save(changes)
        for ruling in self.issued.of_game(game):
            ruling.save(changes)
        has_pack = self.library.has_own_pack(game) or self.library.folder_of(game).name != game
        if has_pack and game in self.packs and game not in self._pack_faults:
            self.library.archive.keep_pack(game, self.packs[game], changes)
        self.library.archive.keep_ledgers(game, self.library.folder_of(game) / "ledger", changes)

    def _read_team_files(self, paths: Sequence[Path], refused: Mapping[Path, str]) -> None:
        self.issued.read_files(paths, refused)
        self.bad_files += self.issued.bad_files
        self.warnings += self.issued.warnings
        try:
            self.settings = self.library.settings()
        except KbError as error:
            self.bad_files.append(str(error))

    def _read(self, sources: Iterable[Source]) -> list[tuple[Source, Document]]:
        found = []
        for source in sources:
            try:
                if not source.key:  # a file that was added with a record is known to be complete
                    before = (arrivals.last_good(history) for history in self._histories_updated_by(source))
                    check_is_whole(source.path, next((version.path for version in before if version), None))
                found.append((source, self.cache.read(source)))
            except KbError as error:
                self._refuse(source, str(error))
            except Exception as error:  # even a file that breaks a reader must not stop the others
                self._refuse(source, f"{source.path}: it can't be read ({getattr(error, 'strerror', repr(error))}).")
        return found

    def _arrival_order(self, pair: tuple[Source, Document]) -> tuple[object, ...]:
        """Sort key for new files: added ones first, then edits in place before new paths, and otherwise by age."""
        source, document = pair
        if source.key:
            return (0,)
        is_new_place = not any(self.resolver.lay_here(source, history) for history in self.resolver.histories)
        # An edited copy of a document that a pack knows has lost its date, and comes after the one that has it.
        is_undated = document.described and not (document.date or document.version)
        return 1, bool(document.event), is_new_place, _is_copy(source.path), is_undated, source.path.stat().st_mtime_ns

    def _receive(self, source: Source, document: Document) -> None:
        """Decide which document a newly read file belongs to, and attach it as a version."""
        if document.event:
            document = replace(document, game=self.library.game_key(document.game, self.packs))
        elif document.game in self._pack_faults:  # the bad pack may leave out some of its entries
            raise KbError(f"{source.path} waits until its game's pack is mended.")
        history = self.resolver.resolve(source, document)
        version_of = self._event_version if document.event else self._document_version
        version = version_of(source, document, history)
        self._attach(source, (history, version) if version else None)

    def _document_version(self, source: Source, document: Document, history: History) -> Version:
        """The version that this file is. It is added to the history, with a copy for the archive, unless purged."""
        document = arrivals.with_exact_hash(history, source.path, document)
        version = history.find(document.content_hash, source.said.version)
        if version and version.state == "purged":
            return version
        if not (source.key or version):
            is_in_place = self.resolver.lay_here(source, history)
            document = self._described(source, document, history)
            if history.files or (history.versions and not is_in_place):
                self.warnings.append(f"{source.path} is a version of {document.title}, and not a new document.")
            if history.versions and not is_in_place:
                document = replace(document, may_withdraw=True)  # it was matched by its text, so it is the right file
        document = replace(document, game=history.game, key=history.key)
        if document.private_parts and not source.key:  # `kb add` has already warned of an added file
            self.warnings.append(f"{originals.why_not_offered(document)} {originals.how_to_offer(document)}")
        record = about(document)
        if version:
            record = version.record.model_copy(update={"file": record.file, "absorbs": None, "pins": None})
        if source.may_withdraw:
            record = record.model_copy(update={"allow_withdrawals": True})
        return history.add_copy(record, document.content)

    def _described(self, source: Source, document: Document, history: History) -> Document:
        """Fill in a dropped-in file's description from its previous version, or its edition from its path."""
        if history.versions:
            return arrivals.described_as_before(document, history)
        place = self.resolver.within_game(source.path)
        others = [other for other in self.of_game(history.game) if other.files and not other.is_event]
        alike = self.resolver.most_alike(document, others)
        if alike:
            self.warnings.append(
                f"{source.path} is much like {alike.files[0]}. Its folder or name sets it apart, so both are in force."
            )
        # In a file's name an edition counts only where it is what keeps two documents apart.
        stated = edition_in(place if alike else place.with_name("file"))
        return replace(document, edition=stated) if stated and document.edition == UNSTATED else document

    def _event_version(self, source: Source, document: Document, history: History) -> Version | None:
        """The version that this event file is, or None if the event already has another file."""
        if history.files:
            is_same = history.files[0].read_bytes() == document.content
            advice = "" if is_same else " They differ: move over any call that you want, and delete the copy."
            self.warnings.append(f"{source.path} is a copy of {history.files[0].name}, and is not read.{advice}")
            history.spare_files.append(source.path)
            return None
        if history.game != document.game and document.game in self.games:
            history.add_note(Note(moved_to=document.game))
        return arrivals.event_version(history, document, self.cache.read)

    def _refuse(self, source: Source, reason: str) -> None:
        """Report a bad file. The document that it would have updated keeps its last good version on the site."""
        self.bad_files.append(reason)
        for history in self._histories_updated_by(source):
            if last := arrivals.last_good(history):
                last.is_kept = True
                history.spare_files.append(source.path)
                if not source.key:
                    self._places[history].append(self.library.place_of(source.path))

    def _histories_updated_by(self, source: Source) -> list[History]:
        """The documents that this file would update: the one that its record names, or those last seen at its path."""
        if source.key:
            return list(filter(None, [self.resolver.named(source.game or "", source.key)]))
        return [history for history in self.resolver.histories if self.resolver.lay_here(source, history)]

    def _attach(self, source: Source, match: Match | None) -> bool:
        """Record the file as a copy of the matched version. Return False if there is no match."""
        if not match:
            return False
        history, version = match
        if version.state == "purged":
            version.ignored.append(source.path)
            self.warnings.append(f"{source.path} was purged from this library, and is not published. Delete it.")
            return True
        if version.files:
            self.warnings.append(f"{source.path} is the same as {version.files[0].name}, and is read only once.")
        elif source.key:
            version.said = overlaid(version.said, source.said)
        else:
            version.said = overlaid(version.said, said_by_pack(self.pack(history.game), history.key, version.hash))
            history.claim(version, None if version.corrected.version else version.said.version)
        if version.state == "removed":
            history.add_note(Note(of=version.mark, state="standing"))
        version.files.append(source.path)
        if not source.key:
            self._places[history].append(self.library.place_of(source.path))
        return True

    def _note_places(self) -> None:
        """Note the current paths of each document whose files have moved, appeared or gone."""
        for history in self.resolver.histories:
            places = tuple(sorted(self._places[history]))
            is_only_added = history.paths is None and history.is_present and not places
            if history.versions and places != history.paths and not is_only_added:
                history.add_note(Note(paths=places))

    def _note_arrivals(self) -> None:
        """Note each new version's day of arrival: the day its record was saved, or today for a dropped-in file."""
        for history in (history for history in self.resolver.histories if not (history.is_event or history.restates)):
            for version in (version for version in history.versions if not version.arrived):
                records = (path.with_name(RECORD) for path in (*version.copies, *version.files))
                day = min([today(), *(day_saved(record) for record in records if record.is_file())])
                history.add_note(Note(of=version.mark, arrived=day))

    def _complete_packs(self) -> None:
        """Restore the corrections of documents whose pack is gone, or that have moved to another game."""
        for game in self.games:
            histories = self.of_game(game)
            is_gone = not any(history.is_present for history in histories) and not self.library.has_own_pack(game)
            with suppress(KbError):  # an unreadable archived pack is not the user's fault
                if is_gone and (kept := self.library.archive.last_pack(game)):
                    self.packs[game] = kept
            self._bring_corrections(game)

    def _bring_corrections(self, game: str) -> None:
        for history in (history for history in self.of_game(game) if history.home != game):
            former = self.packs.get(history.home) or self.library.archive.last_pack(history.home) or NO_PACK
            self.packs[game] = arrivals.with_corrections_from(former, self.pack(game), history.key)


def _is_team_file(source: Source) -> bool:
    return not source.key and written_kind(source.path.name) is not None


def _scan_order(source: Source) -> tuple[object, ...]:
    """Sort key: added versions first, in the order of their folders, and a file before its copies."""
    return not source.key, natural_order(source.path.parent.name), _is_copy(source.path)


@lru_cache(maxsize=4096)
def _is_copy(path: Path) -> bool:
    name = f"{event_stem(path.name)}.yml" if is_event(path.name) else path.name
    return file_stem(name) != Path(name).stem
