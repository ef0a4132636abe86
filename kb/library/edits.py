"""The pack files that the editing pages write. Keys go in and out one by one, so whatever else they hold is kept."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kb.library.changes import Changes
from kb.library.commented_yaml import with_data
from kb.library.files import Where, as_yaml, read_text, read_yaml
from kb.library.folder import Library
from kb.library.packs import pack_files
from kb.model import Document
from kb.model.corrections import is_from_editor
from kb.model.pack import FORMAT
from kb.text.yaml_comments import comments_in

Edits = dict[str, Any]


def read_edits(path: Path) -> Edits:
    return read_yaml(path, FORMAT) if path.is_file() else {}


def write_edits(path: Path, edits: Edits, changes: Changes) -> None:
    """Make the file hold these keys, and keep its comments. If it is left with neither, it is deleted."""
    if not path.is_file():
        if edits:
            changes.write(path, as_yaml(FORMAT, edits))
    elif edits or comments_in(read_text(path)):
        changes.write(path, with_data(read_text(path), {"format": FORMAT, **edits}).encode())
    else:
        changes.delete(path)


def fixes_file(library: Library, document: Document) -> Path:
    """The file of one version's fixes. Each has its own, so that the work of two people merges."""
    return library.edits_file(document.game).with_suffix(f".{document.key}.{document.content_hash}.yml")


def editor_files(library: Library, game: str) -> list[Path]:
    return [path for path in pack_files(library.folder_of(game)) if is_from_editor(path.name)]


def with_keys(edits: Edits, added: Mapping[Where, object]) -> Edits:
    for where, value in added.items():
        edits = _put(edits, where, value)
    return edits


def without_keys(edits: Edits, removed: Iterable[Where]) -> Edits:
    for where in removed:
        edits = _put(edits, where, None)
    return edits


def _put(edits: Edits, where: Where, value: object) -> Edits:
    """A copy with the value set at this path of keys. None removes the key, and each mapping that it leaves empty."""
    key, below = where[0], where[1:]
    if below:
        value = _put(edits[key] if isinstance(edits.get(key), dict) else {}, below, value) or None
    return {name: kept for name, kept in {**edits, key: value}.items() if kept is not None}
