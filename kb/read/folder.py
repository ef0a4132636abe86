"""Join a folder of card lists or rulings, often one file for each card, into a single JSON file."""

import json
from pathlib import Path

from kb.errors import KbError
from kb.read import formats
from kb.read.limits import MOST_LIST_TEXT, check_size
from kb.read.lists.trees import Value
from kb.text.decode import decode

_SKIPPED_PREFIXES = (".", "~$", "__")  # hidden files, Office's lock files, and folders such as __MACOSX


def as_one_file(folder: Path) -> tuple[str, bytes]:
    """The joined file's name and content. JSON files are copied as they are, and other lists are converted."""
    lists = _lists_in(folder)
    if not lists:
        suffixes = ", ".join(known.suffix for known in formats.FORMATS if known.is_list)
        raise KbError(f"{folder} has no card list in it: no file ends in {suffixes}.")
    for path in lists:
        if path.suffix.lower() in formats.BATTLESCRIBE_SUFFIXES:
            raise KbError(f"{path} is a BattleScribe file. Add each of those by its own name.")
    parts, size = list[str](), 0
    for path, file_format in lists.items():
        try:
            size += path.stat().st_size
            check_size(size, MOST_LIST_TEXT)
            content = path.read_bytes()
            values = file_format.reader.values(content)  # of JSON too, so that an error names its own file and line
            parts += [decode(content).strip()] if file_format is formats.JSON else map(_as_json, values)
        except (KbError, OSError) as error:
            raise KbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return f"{folder.resolve().name}.json", "\n".join(parts).encode()


def _lists_in(folder: Path) -> dict[Path, formats.FileFormat]:
    lists = {}
    for path in sorted(folder.rglob("*")):
        file_format = formats.format_of_name(path.name)
        is_skipped = any(part.startswith(_SKIPPED_PREFIXES) for part in path.relative_to(folder).parts)
        if file_format and file_format.is_list and not is_skipped:
            lists[path] = file_format
    return lists


def _as_json(value: Value) -> str:
    """Write a value as JSON. `json.dumps` can't, because an object may repeat a key."""
    if isinstance(value, tuple):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(inner)}" for key, inner in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
