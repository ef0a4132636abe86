"""Decide which document a file is. The build, `kb add` and the editing pages all ask here.

The evidence, surest first: what its record or a pack says; the very bytes of an archived copy; its wording; and last,
that it lies where a document's file lay.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePath

from kb.errors import KbError
from kb.history.versions import is_later
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.names import edition_in, is_spare_folder, key_of
from kb.library.records import Note
from kb.model import UNSTATED, Document
from kb.model.event_file import event_stem, is_event
from kb.model.pack import NO_PACK, KnownDocument, Pack
from kb.pipeline.likeness import Comparable, file_stem, likeness
from kb.pipeline.load_event import event_key
from kb.text.normalise import name_key

Match = tuple[History, Version]


class DocumentResolver:
    def __init__(self, library: Library, packs: Mapping[str, Pack], contents: Callable[[Source], Comparable]) -> None:
        self.histories = library.archive.histories()
        self._library, self._packs, self._read_contents = library, packs, contents
        self._contents: dict[Version, Comparable] = {}
        self._renamed: dict[str, str] = {}  # from the game that a new folder's name gives, to the one that it holds

    def named(self, game: str, key: str) -> History | None:
        """The document with this key. One that has moved is also found under the game that it was first in."""
        same_key = [history for history in self.histories if history.key == key]
        return next(chain((h for h in same_key if h.game == game), (h for h in same_key if h.home == game)), None)

    def titled(self, document: Document) -> History | None:
        """The document with the same game, edition and title, of which this one is then a version."""
        wanted = (document.edition, name_key(document.title))
        same = [
            history for history in self._documents() if history.game == document.game and wanted in _titles(history)
        ]
        return max(same, key=lambda history: bool(history.files), default=None)

    def start(self, game: str, *keys: str) -> History:
        """Start a new document, under the first of these keys that is free, or else the last with a number."""
        numbered = (f"{keys[-1]}-{number}" for number in count(2))
        key = next(key for key in chain(keys, numbered) if not self.named(game, key))
        self.histories.append(self._library.archive.new_history(game, key))
        return self.histories[-1]

    def unmoved_copy(self, source: Source, matches: Iterable[Match]) -> Match | None:
        """Of the versions that have this file's bytes, the one whose file it has always been."""
        for history, version in _usable(source, matches):
            if source.key:
                is_its_file = history is self.named(source.game or "", source.key)
                is_its_file = is_its_file and version.may_be_called(source.said.version)
            else:
                is_its_file = self.lay_here(source, history)
            if is_its_file:
                return history, version
        return None

    def moved_copy(self, source: Source, matches: Iterable[Match]) -> Match | None:
        """Of the versions that have this file's bytes, the one that was renamed, moved or copied within its game."""
        if source.key or is_event(source.path.name):
            return None
        within = [match for match in matches if source.folder in (None, match[0].game)]
        allowed = [match for match in within if not (match[0].files and self._is_another_edition(source, match[0]))]
        return min(allowed, key=lambda match: bool(match[0].files), default=None)

    def lay_here(self, source: Source, history: History) -> bool:
        """Whether a file of this document had the same path at the last build."""
        if history.paths is not None:
            return self._library.place_of(source.path) in history.paths
        is_in_game = history.is_event or source.folder in (None, history.game)
        return is_in_game and source.path.name in history.file_names

    def resolve(self, source: Source, document: Document) -> History:
        """The history of a file in the library, which is a new one if it is of no document so far."""
        if source.key or self._is_recognised(document):
            return self.named(document.game, document.key) or self.start(document.game, document.key)
        game = self._renamed.get(document.game, document.game)
        if document.event:
            found = self._match_event(source, document)
        else:
            found = self._match_document(source, replace(document, game=game))
        if not found:
            return self.start(game, document.key, *self._keys_by_folder(source, document))
        if source.folder and not document.event and found.game != game:
            self._note_move(found, game)
        return found

    def for_added(self, source: Source, document: Document) -> History | None:
        """The document that a file from outside the library is a version of, given what its user has said."""
        edition = source.said.edition
        possible = [
            history
            for history in self._documents()
            if source.game in (None, history.game) and edition in (None, history.versions[-1].description.edition)
        ]
        same_key = self.named(document.game, document.key)
        if self._is_recognised(document):
            return same_key
        returning = (history for history in possible if not history.files and history.find(document.content_hash, None))
        found = self.titled(document) or next(returning, None)
        # Another title says that it is another document.
        found = found or (None if source.said.title else self.most_alike(document, possible))
        return found or (same_key if same_key in possible and same_key.files else None)

    def most_alike(self, document: Document, candidates: Iterable[History]) -> History | None:
        if not (others := [history for history in candidates if not history.restates]):
            return None
        contents = Comparable.of(document)
        scores = {history: self._likeness(document, contents, history) for history in others}
        return max((history for history in scores if scores[history]), key=scores.__getitem__, default=None)

    def _documents(self) -> list[History]:
        """The histories, without events and digests."""
        return [history for history in self.histories if not (history.is_event or history.restates)]

    def _contents_of(self, history: History) -> Comparable | None:
        """The contents of the document's last version that can be read."""
        version = _last_readable(history)
        if not (version and (source := history.source_of(version))):
            return None
        if version not in self._contents:
            try:
                self._contents[version] = self._read_contents(source)
            except KbError:
                return None  # it is reported when its own document is loaded
        return self._contents[version]

    def _match_document(self, source: Source, document: Document) -> History | None:
        """The known document that a dropped-in file is a version of, by the surest evidence that there is."""
        documents = self._documents()
        here = [history for history in documents if self.lay_here(source, history)]
        here = [history for history in here if not self._was_twin(source, history)]
        same_words = [history for history in documents if history.find(document.content_hash, None)]
        reachable = [history for history in documents if self._may_join(source, document, history)]
        return (
            next((history for history in (*here, *reachable) if history in same_words), None)
            or self.most_alike(document, here)
            or next((history for history in same_words if not history.files), None)
            or self.most_alike(document, (h for h in reachable if not self._is_twin(source, h.files)))
            or next((history for history in here if not history.files), None)
        )

    def _may_join(self, source: Source, document: Document, history: History) -> bool:
        """Whether the file's game and edition allow it to be a version of this document."""
        has_just_gone = not history.files and history.paths != ()
        if source.folder and history.game != document.game and not has_just_gone:
            return False
        known = self._known(document)
        if known.edition and history.versions and known.edition != history.versions[-1].description.edition:
            return False
        return not self._is_another_edition(source, history)

    def _is_another_edition(self, source: Source, history: History) -> bool:
        stated = edition_in(self.within_game(source.path))
        if not (stated and history.versions):
            return False
        editions = {history.versions[-1].description.edition}
        editions |= {edition_in(self.within_game(path)) for path in history.files}
        return stated not in editions and (bool(history.files) or editions != {UNSTATED})

    def _was_twin(self, source: Source, history: History) -> bool:
        """Whether the file was a twin of one that is still in place: a second edition often begins as such a copy."""
        unmoved = [path for path in history.files if self._library.place_of(path) in (history.paths or ())]
        return self._is_twin(source, unmoved)

    def _is_twin(self, source: Source, files: Iterable[Path]) -> bool:
        """Whether one of the files has the same name in another folder, which is how people keep editions apart."""
        name = file_stem(source.path.name)
        for path in (path for path in files if file_stem(path.name) == name):
            first, second = (place.relative_to(self._library.root).parent.parts for place in (source.path, path))
            is_aside = any(is_spare_folder(part) or part == "documents" for part in (*first, *second))
            if first and second and first[1:] != second[1:] and not is_aside:
                return True
        return False

    def _match_event(self, source: Source, document: Document) -> History | None:
        """The known event that a file is. The same words are not enough, since last year's file is often copied."""
        events = [history for history in self.histories if history.is_event]
        of_game = [history for history in events if history.game == document.game]
        key = event_key(source.path)
        with_copy = (h for h in of_game if any(_is_copy_beside(source.path, path, key) for path in h.files))
        lost = [history for history in of_game if not history.files]
        here = (h for h in events if not h.files and self.lay_here(source, h))
        namesakes = [h for h in lost if name_key(h.versions[-1].said.title or "") == name_key(document.title)]
        renamed = (history for history in namesakes if history.paths != ())
        same_address = (history for history in lost if history.key == document.key and history.paths != ())
        found = next(chain(with_copy, renamed, here, namesakes, same_address), None)
        return found or self.most_alike(document, (history for history in lost if history.paths != ()))

    def _likeness(self, document: Document, contents: Comparable, history: History) -> float:
        version, held = _last_readable(history), self._contents_of(history)
        if not (version and held):
            return 0
        return likeness(contents, held) if is_later(version.description, document) else likeness(held, contents)

    def _note_move(self, history: History, game: str) -> None:
        """Deal with a file that is now in another game's folder: the folder was renamed, or the document moved."""
        is_new_game = not any(other.game == game for other in self.histories)
        old_game_has_files = any(other.files for other in self.histories if other.game == history.game)
        if is_new_game and not old_game_has_files:
            self._renamed[game] = history.game
        elif self.named(game, history.key) in (None, history):
            history.add_note(Note(moved_to=game))

    def _keys_by_folder(self, source: Source, document: Document) -> Iterator[str]:
        if not document.event and (folder := self.within_game(source.path).parent.name):
            yield key_of(f"{document.key} {folder}")

    def within_game(self, path: Path) -> PurePath:
        parts = path.relative_to(self._library.root).parts
        return PurePath(*parts[1:] or parts)

    def _known(self, document: Document) -> KnownDocument:
        return self._packs.get(document.game, NO_PACK).documents.get(document.key, KnownDocument())

    def _is_recognised(self, document: Document) -> bool:
        return self._known(document).hash is not None and document.described


def _usable(source: Source, matches: Iterable[Match]) -> Iterator[Match]:
    """The matches, but of an event only its last version: putting back an older file is a new change."""
    return (match for match in matches if not is_event(source.path.name) or match[1] is match[0].versions[-1])


def _titles(history: History) -> set[tuple[str | None, str]]:
    """Each title that the document has had, paired with its present edition."""
    edition = history.versions[-1].description.edition
    titles = (given.title for version in history.versions for given in (version.said, version.corrected))
    return {(edition, name_key(title)) for title in titles if title}


def _last_readable(history: History) -> Version | None:
    readable = [version for version in history.versions if version.path]
    return max(reversed(readable), key=lambda version: version.state == "standing", default=None)


def _is_copy_beside(path: Path, original: Path, key: str) -> bool:
    is_marked = file_stem(f"{event_stem(path.name)}.yml") != event_stem(path.name)
    return event_key(original) == key and (is_marked or path.read_bytes() == original.read_bytes())
