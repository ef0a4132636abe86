"""An entry as JSON and back, with all that a page needs to show it: paragraphs, styles, links and repairs."""

import json
from functools import lru_cache
from typing import Any

from kb.model import Entry, Heading, Link, Paragraph, Repair
from kb.styled import Styled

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


def dump(entry: Entry) -> str:
    data = {name: value for name in (*_AS_THEY_ARE, *_TUPLES) if (value := getattr(entry, name))}
    data["headings"] = [
        (h.printed, h.name, h.line, h.number, h.pages, h.reading, h.is_subheading) for h in entry.headings
    ]
    data["repairs"] = [(repair.old, repair.new, repair.reason) for repair in entry.repairs]
    data["paragraphs"] = [
        (
            _dump_styled(p.content),
            _dump_styled(p.reading) if p.reading else None,
            (p.line, p.end_line, p.role, p.shape, p.marker),
            [(link.start, link.end, link.kind, link.target) for link in p.links],
        )
        for p in entry.paragraphs
    ]
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=2048)  # one entry is on many pages
def load(layout: str) -> Entry:
    data = json.loads(layout)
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
