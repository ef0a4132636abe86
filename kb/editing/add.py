"""Add documents to the library."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from kb.editing.reissues import as_reissue
from kb.errors import KbError
from kb.library.addresses import without_secrets
from kb.library.changes import Changes, all_or_nothing
from kb.library.edits import read_edits, write_edits
from kb.library.folder import Library
from kb.library.following import Following, Origin
from kb.library.history import History, Version
from kb.library.identify import Source, recognition_keys
from kb.library.names import safe_name
from kb.library.pictures import files_of_cards, pictures_in
from kb.library.records import About, Note, about
from kb.model import Document
from kb.model.event_file import is_event
from kb.model.pack import Description
from kb.model.written import written_kind
from kb.pipeline import arrivals, stock
from kb.pipeline.dating import arrival_days, in_order
from kb.pipeline.holdings import Holdings
from kb.pipeline.link_game import game_name
from kb.pipeline.load_document import read_contents
from kb.pipeline.load_library import load_game
from kb.pipeline.resolver import Match
from kb.read import images
from kb.read.folder import as_one_file
from kb.text.dates import today
from kb.text.normalise import name_key


@dataclass(frozen=True)
class Added:
    document: Document
    is_new: bool  # and not a download of what the library already had
    follows: str | None = None  # for a download, the address that its document is now followed at
    pictures: int = 0  # of its cards, that were copied from beside it


def add_documents(
    library: Library,
    files: Sequence[Path],
    game: str | None,
    said: Description,
    allow_withdrawals: bool,
    origins: Mapping[Path, Origin],
) -> list[Added]:
    """Copy the files in, each with a record of what it is. If one of them is refused, none is added.

    `origins` has those of the files that were downloaded.
    """
    added = []
    with library.locked(), all_or_nothing(library.root) as changes, ExitStack() as folders:
        holdings = stock.for_editing(library)
        for given in files:
            if is_event(given.name):
                raise KbError(f"{given} is an event. Copy it into {library.root}/ as it is, and edit it there.")
            if written_kind(given.name):
                raise KbError(
                    f"{given} is a rules team's file, and no document. "
                    f"Copy it as it is into {library.root}/GAME/issued/, and run `kb build`."
                )
            path = folders.enter_context(_as_file(given))
            origin = origins.get(given)
            history, document = _placed(holdings, path, game, said, origin)
            history = history or holdings.resolver.start(document.game, document.key)
            document = replace(document, may_withdraw=allow_withdrawals)
            if origin:
                added.append(_add_download(holdings, history, path, document, said, origin, changes))
            else:
                document = add_version(holdings, history, path, document, changes)
                added.append(Added(document, is_new=True, pictures=_copy_pictures(library, given, document, changes)))
            if said.date and added[-1].is_new:
                _believe_date(history, added[-1].document, changes)
        if game and added:
            _keep_name(holdings, added[0].document.game, game, changes)
    return added


def add_version(holdings: Holdings, history: History, path: Path, document: Document, changes: Changes) -> Document:
    document = fitted(holdings, history, path, document)
    store(holdings, history, about(document), document.content, changes)
    stage(history, path, document)
    load_game(holdings, history.game, only=history)  # refuses a version that a build would stop at
    return document


def as_if_added(
    holdings: Holdings, given: Path, game: str | None, said: Description, origin: Origin | None = None
) -> Document:
    with _as_file(given) as path:
        return _placed(holdings, path, game, said, origin)[1]


def pack_keys(given: Path) -> str:
    """The lines of a pack that recognise this file, or this folder of card files."""
    with _as_file(given) as path:
        return recognition_keys(read_contents(path)[1].wording)


def fitted(holdings: Holdings, history: History, path: Path, document: Document) -> Document:
    """The document as a version of this history. One that the library already has is refused."""
    document = replace(document, game=history.game, key=history.key)
    if held := _held(holdings, history, path, document):
        raise KbError(f"{path} is already in the library, as {held[1].files[0].name}.")
    for said in (version.description for version in history.versions if version.files):
        if document.version and said.version == document.version:
            raise KbError(
                f"{path}: {said.title} already has a version {said.version}. Give it another version or title."
            )
    return arrivals.with_exact_hash(history, path, _with_corrected_title(holdings, history, path, document))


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


def _with_corrected_title(holdings: Holdings, history: History, path: Path, document: Document) -> Document:
    """A correction outranks the title on the new version's cover, and any former one. Only a new title replaces it."""
    if not (corrected := history.corrected.title):
        return document
    on_cover = holdings.cache.read(Source(path, game=history.game)).title
    titles = [on_cover, *(version.said.title or "" for version in history.versions)]
    return replace(document, title=corrected) if name_key(document.title) in map(name_key, titles) else document


def _believe_date(history: History, document: Document, changes: Changes) -> None:
    """A date that the user typed counts, even if an earlier version has it too."""
    version = history.find(document.content_hash, document.version)
    if version and version in arrival_days(history):
        history.add_note(Note(of=version.mark, date=document.date))
        history.save(changes)


def _add_download(
    holdings: Holdings,
    history: History,
    path: Path,
    document: Document,
    said: Description,
    origin: Origin,
    changes: Changes,
) -> Added:
    """What the library already has only gains the address."""
    held = _held(holdings, history, path, replace(document, version=said.version))
    if held:
        history, version = held
        history.save(changes)  # a dropped-in file that no build has seen must keep this key
        described = version.description.model_dump(exclude_none=True)
        document = replace(document, game=history.game, key=history.key, content_hash=version.hash, **described)
    elif _is_followed_at(history, origin) and not said.date:
        reissue = as_reissue(document, history)
        document = replace(reissue.document, version=said.version or reissue.document.version)
        document = add_version(holdings, history, path, document, changes)
        if reissue.date_is_fetched:
            Following(history).note_fetched(document.content_hash, today(), changes)
    else:
        document = add_version(holdings, history, path, document, changes)
    following = Following(history)
    # The address of an old version, as in a web archive, must not take the place of the publisher's.
    is_in_force = in_order(history)[-1].hash == document.content_hash
    if is_in_force or not following.address or _is_followed_at(history, origin):
        following.start(origin.address, changes, origin.is_public)
        following.note_check(origin, document.content_hash, changes)
    return Added(document, is_new=not held, follows=following.address)


def _is_followed_at(history: History, origin: Origin) -> bool:
    return bool(history.versions) and Following(history).address == without_secrets(origin.address)


def _held(holdings: Holdings, history: History, path: Path, document: Document) -> Match | None:
    """The version in the game's folder that is this one."""
    for other in holdings.of_game(history.game):
        own_hash = arrivals.with_exact_hash(other, path, document).content_hash
        for version in (version for version in other.versions if version.files):
            is_relabelled = other is history and not version.may_be_called(document.version)
            is_same = version.hash == own_hash or _has_bytes(version.files[0], document.content)
            if is_same and not is_relabelled:
                return other, version
    return None


def _copy_pictures(library: Library, given: Path, document: Document, changes: Changes) -> int:
    """Those beside a list that are its cards', with the folders that may tell them apart. Returns how many."""
    cards = [entry for entry in document.entries if entry.kind == "card"]
    beside = (given if given.is_dir() else given.parent).resolve()
    if not cards or beside.is_relative_to(library.root.resolve()):
        return 0
    others = [path for path in pictures_in(beside, depth=2) if not Path(path).is_relative_to(library.root.resolve())]
    own = {path for path in files_of_cards(cards, others) if path and path.stat().st_size <= images.MOST_BYTES}
    for path in own:
        changes.write(library.folder_of(document.game) / "pictures" / path.relative_to(beside), path.read_bytes())
    return len(own)


def _keep_name(holdings: Holdings, game: str, name: str, changes: Changes) -> None:
    """Where the game's key alone would not give it, in its letters or in its capitals."""
    pack = holdings.pack(game)
    has_own_spelling = not name.islower() and name != game_name(game, pack)
    if not pack.name and (name_key(name) != name_key(game) or has_own_spelling):
        edits_file = holdings.library.edits_file(game)
        write_edits(edits_file, {**read_edits(edits_file), "name": " ".join(name.split())}, changes)


def _placed(
    holdings: Holdings, path: Path, game: str | None, said: Description, origin: Origin | None = None
) -> tuple[History | None, Document]:
    source = Source(path, said, game and holdings.library.game_key(game, holdings.packs))
    document = holdings.cache.read(source)
    if document.event:
        return None, document
    history = _followed_at(holdings, source, origin) if origin else None
    if not (history := history or holdings.resolver.for_added(source, document)):
        return None, document
    document = arrivals.described_as_before(replace(document, game=history.game, key=history.key), history)
    return history, replace(document, **said.model_dump(exclude_none=True))


def _followed_at(holdings: Holdings, source: Source, origin: Origin) -> History | None:
    """The document that has this address, unless the user has said that it is now another's."""
    said = source.said
    for history in (history for history in holdings.resolver.histories if _is_followed_at(history, origin)):
        own = history.versions[-1].description
        if source.game in (None, history.game) and said.edition in (None, own.edition) and not said.title:
            return history
    return None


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
