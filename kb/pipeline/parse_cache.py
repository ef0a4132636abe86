"""Reading and parsing are half of a build, so a file that has not changed is taken from the last build's cache."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from kb.library.folder import code_states
from kb.library.identify import Source, day_saved
from kb.model import Document
from kb.model.event_file import is_event
from kb.model.pack import Pack
from kb.pipeline.load_document import read_document, redescribed
from kb.read.limits import MOST_BYTES
from kb.store import entry_json

# An editor's change is tried before it is made, and the build that follows need not read the same again.
_tried: LRUCache[str, str] = LRUCache(64_000_000, getsizeof=len)


class ParseCache:
    def __init__(self, packs: Mapping[str, Pack], stored: Mapping[str, str], remembers: bool) -> None:
        self.used: dict[str, str] = {}  # for the next build
        self._packs, self._stored, self._remembers = packs, stored, remembers
        self._last: dict[Path, tuple[Source, Document, Pack | None]] = {}

    def read(self, source: Source) -> Document:
        """A new file is read to see what it is, and then as that. Mostly the one reading serves for both."""
        if is_event(source.path.name):
            return read_document(source, self._packs)
        document = self._from_store(source)
        if not document:
            document = self._from_last(source) or read_document(source, self._packs)
            self._keep(source, document)
        self._last[source.path] = source, document, self._packs.get(document.game)
        return replace(document, may_withdraw=source.may_withdraw)

    def _from_last(self, source: Source) -> Document | None:
        if source.path not in self._last:
            return None
        read_as, document, pack = self._last[source.path]
        return redescribed(read_as, document, source, self._packs) if pack is self._packs.get(document.game) else None

    def _from_store(self, source: Source) -> Document | None:
        with suppress(OSError):  # `read_document` has the words for it
            if source.key and source.path.stat().st_size <= MOST_BYTES:
                content = source.path.read_bytes()
                key = self._key(source, content)
                if stored := self.used.get(key) or self._stored.get(key) or _tried.get(key):
                    self.used[key] = stored
                    return replace(entry_json.load_document(stored, content), seen=day_saved(source.path))
        return None

    def _keep(self, source: Source, document: Document) -> None:
        if source.key and source.first_hash:
            key = self._key(source, document.content)
            self.used[key] = entry_json.dump_document(document)
            if self._remembers and len(self.used[key]) <= _tried.maxsize:
                _tried[key] = self.used[key]

    def _key(self, source: Source, content: bytes) -> str:
        """Of all that a reading depends on. A fix to one document leaves the others' readings good."""
        pack = self._packs.get(source.game or "", Pack())
        own = pack.model_dump_json(include={"documents": {source.key or ""}, "kinds": True})
        origins = [origin for name, origin in pack.origins.items() if name.startswith(f"{source.key}/")]
        recognised = [(key, known.hash, known.sketch) for key, known in pack.documents.items() if known.hash]
        setting = ascii([code_states(), own, origins, recognised, list(pack.subject_kinds), source])
        return hashlib.sha256(setting.encode() + content).hexdigest()
