"""Convert a document to its row of the `documents` table, and back."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, get_origin

from kb.model import Document, Event, Followed
from kb.model.books import is_book
from kb.store.tables import DocumentRow

_TYPES = {field.name: field.type for field in fields(Document)}
# The columns that hold the field of the same name. A tuple is stored as JSON, and a bool as a number.
_COPIED = [name for name in DocumentRow._fields if name in _TYPES and name not in ("edition", "event")]
_TUPLES = [name for name in _COPIED if get_origin(_TYPES[name]) is tuple]
_BOOLS = [name for name in _COPIED if _TYPES[name] is bool]


def document_row(document: Document, number: int, position: int) -> DocumentRow:
    copied = {name: getattr(document, name) for name in _COPIED}
    copied |= {name: json.dumps(copied[name], ensure_ascii=False) for name in _TUPLES}
    event, followed = document.event, document.followed
    return DocumentRow(
        number=number,
        position=position,
        edition=f"{document.game}/{document.edition}",
        hash=document.content_hash,
        is_book=is_book(document),
        first_day=document.first_day,
        event=event.key if event else None,
        cut_off=event.cut_off if event else None,
        play_format=event.play_format if event else None,
        address=followed.address if followed else None,
        checked=followed.checked if followed else None,
        was_at_address=followed.had_this_version if followed else None,
        **copied,
    )


def document_from(row: Mapping[str, Any]) -> Document:
    """The document without its file and entries. A field whose column the row lacks keeps its default."""
    copied = {name: row[name] for name in _COPIED if name in row}
    copied |= {name: tuple(json.loads(row[name])) for name in _TUPLES if name in row}
    copied |= {name: bool(row[name]) for name in _BOOLS if name in row}
    return Document(
        edition=row["edition"].partition("/")[2],
        content=b"",
        content_hash=row["hash"],
        event=Event(row["event"], row["cut_off"], row.get("play_format")) if row["event"] else None,
        followed=Followed(row["address"], row["checked"], bool(row["was_at_address"])) if row.get("address") else None,
        **copied,
    )
