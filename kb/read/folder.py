"""A folder of card lists or rulings, often one file a card, as one file."""

import json
from collections.abc import Iterator
from pathlib import Path

from kb.errors import KbError
from kb.read import formats
from kb.read.csv import csv_rows
from kb.read.json import json_values
from kb.read.limits import MOST_LIST_TEXT, check_size
from kb.read.lists.trees import Value
from kb.read.xlsx import xlsx_rows
from kb.read.xml import parse_xml, xml_value
from kb.read.yaml import yaml_values
from kb.text.decode import decode


def as_one_file(folder: Path) -> tuple[str, bytes]:
    """A name and a content: each JSON file as it is, and each other list as JSON."""
    inside = (
        path.relative_to(folder) for path in folder.rglob("*") if formats.format_of_name(path.name) in formats.LISTS
    )
    paths = sorted(path for path in inside if not any(part.startswith((".", "~$", "__")) for part in path.parts))
    if not paths:
        suffixes = ", ".join(known.suffix for known in formats.LISTS)
        raise KbError(f"{folder} has no card list in it: no file ends in {suffixes}.")
    if own := next((path for path in paths if path.suffix.lower() in formats.BATTLESCRIBE_SUFFIXES), None):
        raise KbError(f"{folder / own} is a BattleScribe file. Add each of those by its own name.")
    parts, size = list[str](), 0
    for path in (folder / path for path in paths):
        try:
            check_size(size := size + path.stat().st_size, MOST_LIST_TEXT)
            parts += _as_json(path)
        except (KbError, OSError) as error:
            raise KbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return f"{folder.resolve().name}.json", "\n".join(parts).encode()


def _as_json(path: Path) -> Iterator[str]:
    content, file_format = path.read_bytes(), formats.format_of_name(path.name)
    if file_format is formats.JSON:
        text = decode(content)
        json_values(text)  # so that a mistake is reported with its own file and line
        yield text.strip()
    elif file_format is formats.YAML:
        yield from map(_written, yaml_values(decode(content)))
    elif file_format is formats.XML:
        yield _written(xml_value(parse_xml(decode(content))[0]))
    else:
        tables = xlsx_rows(content)[0].values() if file_format is formats.XLSX else [csv_rows(decode(content))]
        yield from (json.dumps([list(row.cells) for row in rows], ensure_ascii=False) for rows in tables)


def _written(value: Value) -> str:
    """An object may repeat a key, which a dict can't."""
    if isinstance(value, tuple):
        return "{" + ", ".join(f"{_written(key)}: {_written(inner)}" for key, inner in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
