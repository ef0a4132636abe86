"""Add documents to the library."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from kb.errors import KbError
from kb.library.changes import Changes, all_or_nothing
from kb.library.edits import read_edits, write_edits
from kb.library.folder import Library
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.names import safe_name
from kb.library.records import About, Note, about
from kb.model import Document
from kb.model.event_file import is_event
from kb.model.pack import Description
from kb.pipeline import arrivals
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import load_game
from kb.read.folder import as_one_file
from kb.text.normalise import name_key


def add_documents(
    library: Library, files: Sequence[Path], game: str | None, said: Description, allow_withdrawals: bool = False
) -> list[Document]:
    """Copy the files in, each with a record of what it is. If one of them is refused, none is added."""
    added = []
    with library.locked(), all_or_nothing(library.root) as changes, ExitStack() as folders:
        holdings = Holdings.for_editing(library)
        for given in files:
            if is_event(given.name):
                raise KbError(f"{given} is an event. Copy it into {library.root}/ as it is, and edit it there.")
            path = folders.enter_context(_as_file(given))
            history, document = _placed(holdings, path, game, said)
            history = history or holdings.resolver.start(document.game, document.key)
            document = fitted(holdings, history, path, replace(document, may_withdraw=allow_withdrawals))
            store(holdings, history, about(document), document.content, changes)
            stage(history, path, document)
            load_game(holdings, history.game, only=history)  # refuses a version that a build would stop at
            added.append(document)
        if game and added and not holdings.pack(added[0].game).name and name_key(game) != name_key(added[0].game):
            edits_file = holdings.library.edits_file(added[0].game)
            write_edits(edits_file, {**read_edits(edits_file), "name": " ".join(game.split())}, changes)
    return added


def as_if_added(holdings: Holdings, given: Path, game: str | None, said: Description) -> Document:
    with _as_file(given) as path:
        return _placed(holdings, path, game, said)[1]


def fitted(holdings: Holdings, history: History, path: Path, document: Document) -> Document:
    """The document as a version of this history. One that the library already has is refused."""
    document = replace(document, game=history.game, key=history.key)
    for other in holdings.of_game(history.game):
        own_hash = arrivals.with_exact_hash(other, path, document).content_hash
        for version in (version for version in other.versions if version.files):
            is_relabelled = other is history and not version.may_be_called(document.version)
            is_same = version.hash == own_hash or _has_bytes(version.files[0], document.content)
            if is_same and not is_relabelled:
                raise KbError(f"{path} is already in the library, as {version.files[0].name}.")
    for said in (version.description for version in history.versions if version.files):
        if document.version and said.version == document.version:
            raise KbError(
                f"{path}: {said.title} already has a version {said.version}. Give it another version or title."
            )
    return arrivals.with_exact_hash(history, path, document)


def stage(history: History, path: Path, document: Document) -> Version:
    """Make it a version in memory alone, to see what a build would make of it."""
    version = history.add_copy(about(document), document.content)
    version.state = "standing"
    version.files.append(path)
    return version


def store(holdings: Holdings, history: History, record: About, content: bytes, changes: Changes) -> None:
    held = history.find(record.hash, record.version)
    if held and held.state == "purged":
        history.add_note(Note(of=held.mark, state="standing"))
    # A dropped-in file that no build has seen came first, and only the archive can say so later.
    if held or history.paths:
        history.save(changes)
    holdings.library.add(record, content, changes)


def _placed(holdings: Holdings, path: Path, game: str | None, said: Description) -> tuple[History | None, Document]:
    source = Source(path, said, game and holdings.library.game_key(game, holdings.packs))
    document = holdings.cache.read(source)
    if document.event or not (history := holdings.resolver.for_added(source, document)):
        return None, document
    document = arrivals.described_as_before(replace(document, game=history.game, key=history.key), history)
    return history, replace(document, **said.model_dump(exclude_none=True))


def _has_bytes(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


@contextmanager
def _as_file(given: Path) -> Iterator[Path]:
    """A folder of card files is one document."""
    if not given.is_dir():
        yield given
        return
    name, content = as_one_file(given)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, safe_name(name))
        path.write_bytes(content)
        try:
            yield path
        except KbError as error:
            error.args = (str(error).replace(str(path), str(given)),)
            raise
