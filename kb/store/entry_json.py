"""An entry or a document as JSON and back. The form is derived from the records, so no new field can be left out."""

from dataclasses import replace
from functools import lru_cache

from pydantic import TypeAdapter

from kb.model import Document, Entry

_ENTRY = TypeAdapter(Entry)
_DOCUMENT = TypeAdapter(Document)


def dump(entry: Entry) -> str:
    return _ENTRY.dump_json(entry, exclude_defaults=True).decode()


@lru_cache(maxsize=2048)  # one entry is on many pages
def load(stored: str) -> Entry:
    return _ENTRY.validate_json(stored)


def dump_document(document: Document) -> str:
    """Without its content."""
    return _DOCUMENT.dump_json(replace(document, content=b""), exclude_defaults=True).decode()


def load_document(stored: str, content: bytes) -> Document:
    return replace(_DOCUMENT.validate_json(stored), content=content)
