"""The public Python interface. It gives the same plain data as the JSON routes, and imports no web code."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from kb.errors import KbError
from kb.library.folder import Library
from kb.pipeline.build import build_library
from kb.pipeline.progress import Progress
from kb.rulings import diff
from kb.rulings.annotated import in_context
from kb.search.answer import SearchRequest, answer
from kb.store.file import connect
from kb.store.former_texts import leads_to
from kb.store.queries import Reader, newest_published, reading

_Path = str | os.PathLike[str]


class _WarningCollector(Progress):
    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warn(self, message: str) -> None:
        self.warnings.append(message)


def build(sources: _Path | None = None, db: _Path = "kb.db", *, allow_withdrawals: bool = False) -> list[str]:
    """Do what `kb build` does, and return its warnings. Bad files raise `KbError` after the rest is published."""
    library, progress = Library.at(None if sources is None else Path(sources)), _WarningCollector()
    library.wait_until_settled()
    if complaint := build_library(library, Path(db), progress, allow_withdrawals).complaint:
        raise KbError(complaint)
    return progress.warnings


class Rulings:
    """A built database. Each call reads the newest build, and threads may share one."""

    def __init__(self, db: _Path = "kb.db") -> None:
        self._db = Path(db).resolve()
        with self._reading():
            pass  # a missing file is reported here, and not at the first search

    def search(
        self,
        query: str,
        *,
        game: str | None = None,
        edition: str | None = None,
        kind: str | None = None,
        limit: int = 10,
        as_of: str | None = None,
        event: str | None = None,
    ) -> dict[str, Any]:
        """Search the rulings, and return the same data as `/search.json`."""
        with self._reading() as reader:
            return answer(reader.at(as_of, event), SearchRequest(query, game, edition, kind, limit)).as_json()

    def ruling(self, id: str) -> dict[str, Any] | None:
        """The newest published version of a ruling, shaped like a search result. None if the id is unknown."""
        with self._reading() as reader:
            history = reader.history(leads_to(reader, id) or id)
            return in_context(reader, [newest_published(history)], None)[0].as_json() if history else None

    def entries(self) -> Iterator[dict[str, Any]]:
        """Yield the entries that `kb export` writes."""
        with self._reading() as reader:
            yield from (ruling.as_json() for ruling in reader.everything())

    def diff(self, game: str, old: str, new: str, *, document: str | None = None) -> dict[str, Any]:
        """Compare two editions or versions, and return the same data as `kb diff --json`."""
        with self._reading() as reader:
            return diff.diff(reader, game, old, new, document).as_json()

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        with closing(connect(self._db)) as connection, reading(connection) as reader:
            self._held = reader.catalogue  # search's caches last only while something refers to the catalogue
            yield reader
