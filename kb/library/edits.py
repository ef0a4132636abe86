"""The pack file that the editing pages write. Keys go in and out one by one, so whatever else it holds is kept."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kb.library.files import Where, read_yaml, write_yaml
from kb.model.pack import FORMAT

Edits = dict[str, Any]


def read_edits(path: Path) -> Edits:
    return read_yaml(path, FORMAT) if path.is_file() else {}


def write_edits(path: Path, edits: Edits) -> None:
    if edits:
        write_yaml(path, FORMAT, edits)
    elif path.is_file():
        path.unlink()


def with_keys(edits: Edits, added: Mapping[Where, object]) -> Edits:
    for where, value in added.items():
        edits = _put(edits, where, value)
    return edits


def without_keys(edits: Edits, removed: Iterable[Where]) -> Edits:
    for where in removed:
        edits = _put(edits, where, None)
    return edits


def _put(edits: Edits, where: Where, value: object) -> Edits:
    """None removes the key, and with it each mapping that it leaves empty."""
    key, below = where[0], where[1:]
    if below:
        value = _put(edits[key] if isinstance(edits.get(key), dict) else {}, below, value) or None
    return {name: kept for name, kept in {**edits, key: value}.items() if kept is not None}
