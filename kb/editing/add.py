"""Add files and downloads to the library, each as a new document or as a version of one that it has."""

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
from kb.pipeline import arrivals, loading
from kb.pipeline.dating import arrival_days, in_order
from kb.pipeline.inventory import Inventory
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
    is_new: bool  # false for a download of a version that the library already had
    follows: str | None = None  # for a download, the address that its document is now followed at
    pictures: int = 0  # how many pictures of its cards were copied with it


def add_documents(
    library: Library,
    files: Sequence[Path],
    game: str | None,
    stated: Description,
    allow_withdrawals: bool,
    origins: Mapping[Path, Origin],
) -> list[Added]:
    """Copy the files in, each with a record of what it is. If one of them is refused, none is added.

    `stated` is what the user typed about them. `origins` has the address of each file that was downloaded.
    """
    added = []
    with library.locked(), all_or_nothing(library.root) as changes, ExitStack() as folders:
        inventory = loading.for_editing(library)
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
            history, document = _read_and_match(inventory, path, game, stated, origin)
            history = history or inventory.resolver.start(document.game, document.key)
            document = replace(document, may_withdraw=allow_withdrawals)
            if origin:
                added.append(_add_download(inventory, history, path, document, stated, origin, changes))
            else:
                document = add_version(inventory, history, path, document, changes)
                added.append(Added(document, is_new=True, pictures=_copy_pictures(library, given, document, changes)))
            if stated.date and added[-1].is_new:
                _confirm_date(history, added[-1].document, changes)
        if game and added:
            _store_game_name(inventory, added[0].document.game, game, changes)
    return added


def add_version(inventory: Inventory, history: History, path: Path, document: Document, changes: Changes) -> Document:
    document = fitted(inventory, history, path, document)
    store(inventory, history, about(document), document.content, changes)
    stage(history, path, document)
    load_game(inventory, history.game, only=history)  # refuses a version that a build would stop at
    return document


def as_if_added(
    inventory: Inventory, given: Path, game: str | None, stated: Description, origin: Origin | None = None
) -> Document:
    """Read a file as `add_documents` would, without adding it."""
    with _as_file(given) as path:
        return _read_and_match(inventory, path, game, stated, origin)[1]


def pack_keys(given: Path) -> str:
    """The lines of a pack that recognise this file, or this folder of card files."""
    with _as_file(given) as path:
        return recognition_keys(read_contents(path)[1].wording)


def fitted(inventory: Inventory, history: History, path: Path, document: Document) -> Document:
    """Give the document this history's game, key and title. Refuse it if its content or its label is already there."""
    document = replace(document, game=history.game, key=history.key)
    if existing := _existing_version(inventory, history, path, document):
        raise KbError(f"{path} is already in the library, as {existing[1].files[0].name}.")
    for other in (version.description for version in history.versions if version.files):
        if document.version and other.version == document.version:
            raise KbError(
                f"{path}: {other.title} already has a version {other.version}. Give it another version or title."
            )
    return arrivals.with_exact_hash(history, path, _with_corrected_title(inventory, history, path, document))


def stage(history: History, path: Path, document: Document) -> Version:
    """Add the document to its history in memory only, to see what a build would make of it."""
    version = history.add_copy(about(document), document.content)
    version.state = "standing"
    version.files.append(path)
    return version


def store(inventory: Inventory, history: History, record: About, content: bytes, changes: Changes) -> None:
    """Write a version's file and record into the library. Adding a purged version again restores it."""
    existing = history.find(record.hash, record.version)
    if existing and existing.state == "purged":
        history.add_note(Note(of=existing.mark, state="standing"))
    # Archive any dropped-in file that no build has seen yet, so that it stays known as the earlier version.
    if existing or history.paths:
        history.save(changes)
    inventory.library.add(record, content, changes)


def _with_corrected_title(inventory: Inventory, history: History, path: Path, document: Document) -> Document:
    """Use the title that an editor corrected, in place of the cover's or an earlier one. Only a new title wins."""
    if not (corrected := history.corrected.title):
        return document
    on_cover = inventory.cache.read(Source(path, game=history.game)).title
    titles = [on_cover, *(version.said.title or "" for version in history.versions)]
    return replace(document, title=corrected) if name_key(document.title) in map(name_key, titles) else document


def _confirm_date(history: History, document: Document, changes: Changes) -> None:
    """Record a typed date as confirmed, so that it counts even if it is no later than an earlier version's."""
    version = history.find(document.content_hash, document.version)
    if version and version in arrival_days(history):
        history.add_note(Note(of=version.mark, date=document.date))
        history.save(changes)


def _add_download(
    inventory: Inventory,
    history: History,
    path: Path,
    document: Document,
    stated: Description,
    origin: Origin,
    changes: Changes,
) -> Added:
    """Add a download, and follow its address. If the library already has this version, only the address is added."""
    existing = _existing_version(inventory, history, path, replace(document, version=stated.version))
    if existing:
        history, version = existing
        history.save(changes)  # a dropped-in file that no build has seen must keep this key
        described = version.description.model_dump(exclude_none=True)
        document = replace(document, game=history.game, key=history.key, content_hash=version.hash, **described)
    elif _is_followed_at(history, origin) and not stated.date:
        reissue = as_reissue(document, history)
        document = replace(reissue.document, version=stated.version or reissue.document.version)
        document = add_version(inventory, history, path, document, changes)
        if reissue.date_is_fetched:
            Following(history).note_fetched(document.content_hash, today(), changes)
    else:
        document = add_version(inventory, history, path, document, changes)
    following = Following(history)
    # The address of an old version, as in a web archive, must not take the place of the publisher's.
    is_in_force = in_order(history)[-1].hash == document.content_hash
    if is_in_force or not following.address or _is_followed_at(history, origin):
        following.start(origin.address, changes, origin.is_public)
        following.note_check(origin, document.content_hash, changes)
    return Added(document, is_new=not existing, follows=following.address)


def _is_followed_at(history: History, origin: Origin) -> bool:
    return bool(history.versions) and Following(history).address == without_secrets(origin.address)


def _existing_version(inventory: Inventory, history: History, path: Path, document: Document) -> Match | None:
    """Find a version in the game's folder that has the same content, unless the user is giving it a new label."""
    for other in inventory.of_game(history.game):
        exact_hash = arrivals.with_exact_hash(other, path, document).content_hash
        for version in (version for version in other.versions if version.files):
            is_relabelled = other is history and not version.may_be_called(document.version)
            is_same = version.hash == exact_hash or _has_bytes(version.files[0], document.content)
            if is_same and not is_relabelled:
                return other, version
    return None


def _copy_pictures(library: Library, given: Path, document: Document, changes: Changes) -> int:
    """Copy the pictures of a list's cards from beside it, and return how many.

    Their subfolders are kept, since those may tell two cards of one name apart.
    """
    cards = [entry for entry in document.entries if entry.kind == "card"]
    folder = (given if given.is_dir() else given.parent).resolve()
    if not cards or folder.is_relative_to(library.root.resolve()):
        return 0
    pictures = [path for path in pictures_in(folder, depth=2) if not Path(path).is_relative_to(library.root.resolve())]
    of_cards = {path for path in files_of_cards(cards, pictures) if path and path.stat().st_size <= images.MOST_BYTES}
    for path in of_cards:
        changes.write(library.folder_of(document.game) / "pictures" / path.relative_to(folder), path.read_bytes())
    return len(of_cards)


def _store_game_name(inventory: Inventory, game: str, name: str, changes: Changes) -> None:
    """Store the game's name as it was typed, if the name made from its key would differ in letters or capitals."""
    pack = inventory.pack(game)
    has_own_spelling = not name.islower() and name != game_name(game, pack)
    if not pack.name and (name_key(name) != name_key(game) or has_own_spelling):
        edits_file = inventory.library.edits_file(game)
        write_edits(edits_file, {**read_edits(edits_file), "name": " ".join(name.split())}, changes)


def _read_and_match(
    inventory: Inventory, path: Path, game: str | None, stated: Description, origin: Origin | None = None
) -> tuple[History | None, Document]:
    """Read a file, and find the history of the document that it is a version of, if there is one."""
    source = Source(path, stated, game and inventory.library.game_key(game, inventory.packs))
    document = inventory.cache.read(source)
    if document.event:
        return None, document
    history = _followed_at(inventory, source, origin) if origin else None
    if not (history := history or inventory.resolver.for_added(source, document)):
        return None, document
    document = arrivals.described_as_before(replace(document, game=history.game, key=history.key), history)
    return history, replace(document, **stated.model_dump(exclude_none=True))


def _followed_at(inventory: Inventory, source: Source, origin: Origin) -> History | None:
    """Find the document followed at this address, unless the user has given a title, or another game or edition."""
    stated = source.said
    for history in (history for history in inventory.resolver.histories if _is_followed_at(history, origin)):
        newest = history.versions[-1].description
        if source.game in (None, history.game) and stated.edition in (None, newest.edition) and not stated.title:
            return history
    return None


def _has_bytes(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


@contextmanager
def _as_file(given: Path) -> Iterator[Path]:
    """Give the path of a file to read. A folder of card files is joined into one temporary file."""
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
