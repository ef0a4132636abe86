"""Convert entries and documents to JSON and back. The form is derived from the records, so no new field is lost."""

from dataclasses import replace
from functools import cache, lru_cache

from pydantic import TypeAdapter

from kb.model.documents import Document
from kb.model.entries import ARCHIVED_FIELDS, Entry

_ENTRY = TypeAdapter(Entry)


def dump(entry: Entry) -> str:
    return _ENTRY.dump_json(entry, exclude_defaults=True).decode()


def dump_for_archive(entry: Entry) -> str:
    return _ENTRY.dump_json(entry, include=ARCHIVED_FIELDS, exclude_defaults=True).decode()


@lru_cache(maxsize=2048)  # one entry is on many pages
def load(stored: str) -> Entry:
    return _ENTRY.validate_json(stored)


def dump_document(document: Document) -> str:
    """The document as JSON, without the bytes of its file."""
    return _document_adapter().dump_json(replace(document, content=b""), exclude_defaults=True).decode()


def load_document(stored: str, content: bytes) -> Document:
    return replace(_document_adapter().validate_json(stored), content=content)


@cache  # slow to make, and only a build needs it
def _document_adapter() -> TypeAdapter[Document]:
    return TypeAdapter(Document)
