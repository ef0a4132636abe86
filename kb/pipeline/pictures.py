"""Give each card its picture, and the site its icons."""

import hashlib
import re
import shutil
import sqlite3
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from kb.errors import KbError
from kb.library.files import file_states
from kb.library.pictures import files_of_cards, pictures_in
from kb.memo import NO_MEMO
from kb.model import Document, Entry, Game
from kb.model.settings import DEFAULT_COLOUR, FILE_NAME, Settings
from kb.pipeline.inventory import Inventory
from kb.pipeline.progress import Progress
from kb.read import images
from kb.store import pictures as stored

_ADDRESS = re.compile(r"https://(?P<host>[\w.-]+)/[^\s\\]*")  # with no password and no port


def pictures_state(inventory: Inventory, game: str) -> list[str]:
    """A fingerprint that changes whenever the game's cards might get other pictures."""
    return [*_hosts(inventory), *file_states(_files(inventory, game))]


def _hosts(inventory: Inventory) -> tuple[str, ...]:
    return inventory.settings.picture_hosts if inventory.settings else ()


def _files(inventory: Inventory, game: str) -> list[str]:
    """The picture files in a game's folders.

    If one of its documents lies at the top of the library, pictures there and in folders of no game count too.
    """
    library = inventory.library
    owners = {game}
    found = []
    if any("/" not in path for history in inventory.of_game(game) for path in history.paths or ()):
        owners |= set(library.game_folders.values()).difference(inventory.games)
        found = pictures_in(library.root, depth=0)
    return found + [
        path for folder, owner in library.game_folders.items() if owner in owners for path in pictures_in(folder)
    ]


@dataclass(frozen=True)
class CardPictures:
    inventory: Inventory
    db: Path
    progress: Progress

    def are_lost(self, game: str) -> bool:
        """Whether the game has pictures, and the folder of their published copies has been deleted."""
        return not self._folder(game).is_dir() and bool(_files(self.inventory, game))

    def added_to(self, game: Game) -> Game:
        """Set each card's picture, and drop the picture addresses that its list gave, which must not be stored."""
        files, memo = _files(self.inventory, game.id), self.inventory.library.memo.for_game(game.id)
        state = (_hosts(self.inventory), file_states(files))
        if files and not self._folder(game.id).is_dir():
            self._folder(game.id).mkdir(parents=True)
            memo = NO_MEMO  # cached results would name copies that have been deleted
        documents = tuple(
            memo.on_version(self._with_pictures, document, files, reads=lambda: state) if document.lists else document
            for document in game.documents
        )
        changed = {later.document for later in game.later_entries}
        shown = {(at, entry.id): entry.picture for at in changed for entry in documents[at].entries}
        later_entries = tuple(
            replace(later, entry=_showing(later.entry, shown.get((later.document, later.entry.id), "")))
            for later in game.later_entries
        )
        return replace(game, documents=documents, later_entries=later_entries)

    def delete_unused(self, built: Sequence[Game], every_game: Collection[str]) -> None:
        """Delete the published pictures that no card shows. Call this only after the database is written."""
        for game in (game for game in built if self._folder(game.id).is_dir()):
            used = {entry.picture for document in game.documents if document.lists for entry in document.entries}
            for path in (path for path in self._folder(game.id).iterdir() if path.name not in used):
                path.unlink()
        for folder in stored.pictures_folder(self.db).glob("*"):
            if folder.name not in every_game:
                shutil.rmtree(folder, ignore_errors=True)

    def _folder(self, game: str) -> Path:
        return stored.pictures_folder(self.db) / game

    def _with_pictures(self, document: Document, files: Sequence[str]) -> Document:
        if not files and not any(entry.listed_pictures for entry in document.entries):
            return document
        cards = [entry for entry in document.entries if entry.kind == "card"]
        shown = {
            card.id: (path and self._published(path, document.game)) or self._allowed_address(card)
            for card, path in zip(cards, files_of_cards(cards, files), strict=True)
        }
        return replace(document, entries=tuple(_showing(entry, shown.get(entry.id, "")) for entry in document.entries))

    def _allowed_address(self, card: Entry) -> str:
        addresses = filter(None, map(_ADDRESS.fullmatch, card.listed_pictures))
        return next((address[0] for address in addresses if address["host"].lower() in _hosts(self.inventory)), "")

    def _published(self, path: Path, game: str) -> str:
        """Encode a picture, unless that was done before, and return the copy's name. A bad file gives a warning and ""
        instead.
        """
        try:
            state = path.stat()
            images.check_size(state.st_size)
            target = self._folder(game) / f"{_hash_of(path, state.st_size, state.st_mtime_ns)}.webp"
            if not target.exists():
                staged = target.with_suffix(".new")
                staged.write_bytes(images.card_picture(path.read_bytes()))
                staged.replace(target)
        except (KbError, OSError) as error:
            self.progress.warn(f"{path} is not shown: {getattr(error, 'strerror', None) or error}")
            return ""
        return target.name


def _showing(entry: Entry, picture: str) -> Entry:
    return replace(entry, picture=picture, listed_pictures=()) if picture or entry.listed_pictures else entry


@lru_cache(maxsize=50_000)
def _hash_of(path: Path, size: int, modified: int) -> str:
    """Hash a file. `size` and `modified` are only part of the cache key, so that a changed file is read again."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def publish_icons(db: sqlite3.Connection, root: Path, settings: Settings) -> list[str]:
    """Make the site's icons from its logo. If the logo can't be used, keep the old icons and return the reason."""
    colour = settings.colour or DEFAULT_COLOUR
    try:
        content = _logo_in(root, settings.logo) if settings.logo else None
        made_from = "" if content is None else hashlib.sha256(content + colour.encode()).hexdigest()[:16]
        if made_from != stored.icons_made_from(db):
            stored.set_icons(db, made_from, {} if content is None else images.icons(content, colour))
    except KbError as error:
        return [f"{root / FILE_NAME}: logo: {settings.logo} can't be used: {error}"]
    return []


def _logo_in(root: Path, name: str) -> bytes:
    with suppress(OSError, RuntimeError):  # the second is for links that lead round in a circle
        path = (root / name).resolve()
        if path.is_relative_to(root.resolve()) and path.is_file():
            images.check_size(path.stat().st_size)
            return path.read_bytes()
    raise KbError("there is no such file inside the library.")
