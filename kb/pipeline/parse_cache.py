"""Cache parsed files between builds, since reading and parsing take half of a build's time."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from kb.library.folder import code_state
from kb.library.identify import Source, day_saved
from kb.memo import Memo
from kb.model import Document, entry_json
from kb.model.event_file import is_event
from kb.model.pack import NO_PACK, Pack
from kb.pipeline.likeness import Comparable
from kb.pipeline.load_document import read_document, redescribed
from kb.read.limits import MOST_BYTES
from kb.store.cache import Readings

# An editor's change is tried before it is made, and the build that follows need not read the same again.
_tried: LRUCache[str, Document] = LRUCache(50_000, getsizeof=lambda document: len(document.entries))


class ParseCache:
    """Parses a file only if it is not in this build's results, the editor's trials, the memo or `kb.db.cache`."""

    def __init__(self, packs: Mapping[str, Pack], stored: Readings, memo: Memo, remembers: bool) -> None:
        # The parsed files to store for the next build, by game and document, and then by cache key.
        self.used: dict[tuple[str, str], dict[str, Document]] = defaultdict(dict)
        self._packs, self._stored, self._memo, self._remembers = packs, stored, memo, remembers
        self._last: dict[Path, tuple[Source, Document, Pack | None]] = {}

    def read(self, source: Source) -> Document:
        """Parse a file, or take it from a cache.

        A new file is read twice: to find which document it is, and then as that document. Usually one parse does for
        both.
        """
        if is_event(source.path.name):
            return read_document(source, self._packs)
        document = self._from_store(source)
        if not document:
            document = self._from_earlier_read(source) or read_document(source, self._packs, self._memo)
            self._keep(source, document)
        self._last[source.path] = source, document, self._packs.get(document.game)
        return replace(document, may_withdraw=source.may_withdraw)

    def contents(self, source: Source) -> Comparable:
        """A known version in a form for comparing. Cached, since each new file is compared with all of its game's."""
        game, key = source.game or "", source.key or ""
        return self._memo.for_game(game).call(key, self._contents, source, reads=lambda: self.setting(game, key))

    def setting(self, game: str, key: str) -> str:
        """All that parsing depends on besides the file. Other documents' fixes are left out, so they cause no parse."""
        return self._memo.call((game, key), _setting, self._packs.get(game, NO_PACK), key)

    def _contents(self, source: Source) -> Comparable:
        return Comparable.of(self.read(source))

    def _from_earlier_read(self, source: Source) -> Document | None:
        if source.path not in self._last:
            return None
        read_as, document, pack = self._last[source.path]
        return redescribed(read_as, document, source, self._packs) if pack is self._packs.get(document.game) else None

    def _from_store(self, source: Source) -> Document | None:
        with suppress(OSError):  # `read_document` will report the error
            if source.game and source.key and source.path.stat().st_size <= MOST_BYTES:
                content = source.path.read_bytes()
                key, memo = self._key(source, content), self._memo.for_game(source.game)
                held = self.used[source.game, source.key].get(key) or _tried.get(key)
                document: Document | None = held or memo.get((source.key, source.first_hash), key)
                if not document and (stored := self._stored(key)):
                    document = entry_json.load_document(stored, content)
                if document:
                    self._remember(source.game, source.key, source.first_hash, key, document)
                    return replace(document, seen=day_saved(source.path))
        return None

    def _keep(self, source: Source, document: Document) -> None:
        if source.game and source.key and source.first_hash:
            key = self._key(source, document.content)
            self._remember(source.game, source.key, source.first_hash, key, document)
            if self._remembers and len(document.entries) <= _tried.maxsize:
                _tried[key] = document

    def _remember(self, game: str, document_key: str, version: str | None, key: str, document: Document) -> None:
        self.used[game, document_key][key] = document
        self._memo.for_game(game).put((document_key, version), key, document)

    def _key(self, source: Source, content: bytes) -> str:
        setting = self.setting(source.game or "", source.key or "")
        return hashlib.sha256(ascii([setting, source]).encode() + content).hexdigest()


def _setting(pack: Pack, key: str) -> str:
    pack_json = pack.model_dump_json(include={"documents": {key}, "kinds": True})
    origins = [origin for name, origin in pack.origins.items() if name.startswith(f"{key}/")]
    recognised = [(name, known.hash, known.sketch) for name, known in pack.documents.items() if known.hash]
    return ascii([code_state(), pack_json, origins, recognised, list(pack.subject_kinds)])
