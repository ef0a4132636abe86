"""An entry or a document as JSON and back, with its paragraphs, styles, links and repairs."""

import json
from dataclasses import fields
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Any

from kb.model import Document, Doubt, Entry, Heading, Link, Named, Paragraph, Repair, Skip
from kb.text.styled import Styled

_AS_THEY_ARE = (
    "id",
    "kind",
    "title",
    "page",
    "number",
    "verdict",
    "operation",
    "old_wording",
    "new_wording",
    "citation",
    "date",
    "edition",
    "status",
)
_TUPLES = ("pages", "caveats", "subjects", "see", "overrides")
_PLAIN = (*_AS_THEY_ARE, *_TUPLES)
_plain_values = attrgetter(*_PLAIN)
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def dump(entry: Entry) -> str:
    return _ENCODER.encode(_as_data(entry))


@lru_cache(maxsize=2048)  # one entry is on many pages
def load(layout: str) -> Entry:
    return _from_data(json.loads(layout))


def dump_document(document: Document) -> str:
    """Without its content."""
    data = {field.name: getattr(document, field.name) for field in fields(Document) if field.name != "content"}
    data["entries"] = [
        {**_as_data(entry), "named": [(n.name, n.kind, n.owners) for n in entry.named]} for entry in document.entries
    ]
    data["skips"] = [(skip.line, skip.end_line, skip.rule) for skip in document.skips]
    data["doubts"] = [(doubt.line, doubt.reason, doubt.is_serious) for doubt in document.doubts]
    return _ENCODER.encode(data)


def load_document(stored: str, content: bytes) -> Document:
    data = json.loads(stored)
    data["entries"] = map(_from_data, data["entries"])
    data["skips"], data["doubts"] = starmap(Skip, data["skips"]), starmap(Doubt, data["doubts"])
    data.update({name: tuple(data[name]) for name in ("entries", "skips", "doubts", "caveats", "warnings")})
    return Document(content=content, **data)


def _as_data(entry: Entry) -> dict[str, Any]:
    data = {name: value for name, value in zip(_PLAIN, _plain_values(entry), strict=True) if value}
    data["headings"] = [
        (h.printed, h.name, h.line, h.number, h.pages, h.reading, h.is_subheading) for h in entry.headings
    ]
    data["repairs"] = [(repair.old, repair.new, repair.reason) for repair in entry.repairs]
    data["paragraphs"] = [
        (
            _dump_styled(p.content),
            _dump_styled(p.reading) if p.reading is not None else None,
            (p.line, p.end_line, p.role, p.shape, p.marker),
            [(link.start, link.end, link.kind, link.target) for link in p.links],
        )
        for p in entry.paragraphs
    ]
    return data


def _from_data(data: dict[str, Any]) -> Entry:
    data["named"] = tuple(Named(name, kind, tuple(owners)) for name, kind, owners in data.get("named", ()))
    data.update({name: tuple(data.get(name, ())) for name in _TUPLES})
    data["headings"] = tuple(Heading(h[0], h[1], h[2], h[3], tuple(h[4]), h[5], h[6]) for h in data["headings"])
    data["repairs"] = tuple(Repair(*repair) for repair in data["repairs"])
    data["paragraphs"] = tuple(_load_paragraph(*paragraph) for paragraph in data["paragraphs"])
    return Entry(**data)


def _load_paragraph(content: Any, reading: Any, place: Any, links: Any) -> Paragraph:
    line, end_line, role, shape, marker = place
    shown = _load_styled(*reading) if reading else None
    return Paragraph(
        _load_styled(*content), line, end_line, role, shape, marker, shown, tuple(Link(*link) for link in links)
    )


def _dump_styled(styled: Styled) -> tuple[str, list[tuple[int, int, int]]]:
    return styled.text, list(styled.runs())


def _load_styled(text: str, runs: list[list[int]]) -> Styled:
    styles = bytearray(len(text))
    for start, end, style in runs:
        styles[start:end] = bytes([style]) * (end - start)
    return Styled(text, bytes(styles))
