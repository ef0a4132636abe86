"""A folder of card lists or rulings, often one file a card, as one file."""

import json
from collections.abc import Iterator
from pathlib import Path

from kb.errors import KbError
from kb.read.csv import csv_rows
from kb.read.json_syntax import json_values
from kb.read.limits import MOST_TEXT, check_size
from kb.read.xlsx import xlsx_rows
from kb.text.decode import decode

_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".xlsx")


def as_one_file(folder: Path) -> tuple[str, bytes]:
    """A name and a content: each JSON file as it is, and each table as a list of its rows."""
    inside = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)
    paths = sorted(path for path in inside if not any(part.startswith((".", "~$", "__")) for part in path.parts))
    if not paths:
        raise KbError(f"{folder} has no card list in it: no file ends in {', '.join(_SUFFIXES)}.")
    parts, size = list[str](), 0
    for path in (folder / path for path in paths):
        try:
            check_size(size := size + path.stat().st_size, MOST_TEXT)
            parts += _as_json(path)
        except (KbError, OSError) as error:
            raise KbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return f"{folder.resolve().name}.json", "\n".join(parts).encode()


def _as_json(path: Path) -> Iterator[str]:
    content = path.read_bytes()
    if path.suffix.lower() == ".xlsx":
        tables = list(xlsx_rows(content))
    elif path.suffix.lower() in (".csv", ".tsv"):
        tables = [csv_rows(decode(content))]
    else:
        text = decode(content)
        json_values(text)  # so that a mistake is reported with its own file and line
        yield text.strip()
        return
    yield from (json.dumps([list(row.cells) for row in rows], ensure_ascii=False) for rows in tables)
