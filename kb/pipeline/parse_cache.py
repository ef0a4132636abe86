"""Reading and parsing are half of a build, so a file that has not changed is taken from the last database."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from kb.library.folder import code_states
from kb.library.identify import Source, day_saved
from kb.model import Document
from kb.model.event_file import is_event
from kb.model.pack import Pack
from kb.pipeline.load_document import read_document
from kb.read.limits import MOST_BYTES
from kb.store import entry_json


class ParseCache:
    def __init__(self, packs: Mapping[str, Pack], stored: Mapping[str, str]) -> None:
        self.used: dict[str, str] = {}  # for the next build
        self._packs, self._stored = packs, stored
        # All that a reading depends on, apart from its file and what is said of that.
        known = {game: pack.model_dump_json(include={"documents", "origins", "kinds"}) for game, pack in packs.items()}
        self._setting = ascii([code_states(), known])

    def read(self, source: Source) -> Document:
        with suppress(OSError):  # `read_document` has the words for it
            if self._stored and source.path.stat().st_size <= MOST_BYTES:
                content = source.path.read_bytes()
                if (key := self._key(source, content)) in self._stored:
                    self.used[key] = self._stored[key]
                    return replace(entry_json.load_document(self.used[key], content), seen=day_saved(source.path))
        document = read_document(source, self._packs)
        if not is_event(source.path.name):
            self.used[self._key(source, document.content)] = entry_json.dump_document(document)
        return document

    def _key(self, source: Source, content: bytes) -> str:
        return hashlib.sha256(f"{self._setting}{source!a}".encode() + content).hexdigest()
