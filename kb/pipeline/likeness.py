"""Whether two files are versions of one document, by what they say."""

import calendar
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from kb.library.identify import SAME_DOCUMENT, SKETCH_SIZE
from kb.library.names import without_copy_mark
from kb.model import Document
from kb.text.fingerprint import resemblance, sketch, wording_hash
from kb.text.normalise import words

# The share of the older file's entries that the newer must still have, if their file names agree and otherwise.
_SAME_NAME, _SAME_TITLE = 0.25, 0.5
# Sheets for two armies may share their general questions, so under other titles nearly all must agree.
_OTHER_TITLE = 0.8
_MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr) if name}
_RELEASE_WORDS = _MONTHS | {"version", "rev", "revised", "update", "updated", "new", "final", "latest", "old"}


@dataclass(frozen=True)
class Comparable:
    """The parts of a document that are compared."""

    name: tuple[str, ...]  # this and `title` are without dates and numbers
    title: tuple[str, ...]  # empty if it has only its file's name
    entries: tuple[tuple[str, str], ...]  # hashes: of each one's question under its heading, and of all its words
    wording: str

    @cached_property
    def sketch(self) -> tuple[int, ...]:
        return sketch(self.wording, SKETCH_SIZE)

    @classmethod
    def of(cls, document: Document) -> "Comparable":
        entries = []
        for entry in document.entries:
            whole, heading = wording_hash(entry.wording), entry.headings[-1].name if entry.headings else ""
            question = entry.part("question")
            entries.append((wording_hash(f"{heading} {question}") if question else whole, whole))
        return cls(
            name=series(file_stem(document.file_name)),
            title=series(document.title) if has_title(document) else (),
            entries=tuple(entries),
            wording=" ".join(entry.wording for entry in document.entries),
        )

    def share_in(self, other: "Comparable") -> float:
        """The share of this document's entries whose question or words the other has."""
        held = {value for pair in other.entries for value in pair}
        return sum(not held.isdisjoint(pair) for pair in self.entries) / max(1, len(self.entries))


def likeness(older: Comparable, newer: Comparable) -> float:
    """How alike two files are, from 0 to 1. It is 0 unless they are versions of one document."""
    kept = older.share_in(newer)
    is_titled_apart = bool(older.title and newer.title) and older.title != newer.title and older.name != newer.name
    if is_titled_apart and min(kept, newer.share_in(older)) < _OTHER_TITLE:
        return 0
    wording = resemblance(older.sketch, newer.sketch, SKETCH_SIZE)
    needed = _SAME_NAME if older.name and older.name == newer.name else _SAME_TITLE
    return max(kept, wording) if kept > needed or wording >= SAME_DOCUMENT else 0


def series(name: str) -> tuple[str, ...]:
    """A name's words without dates and versions: what "FAQ, May 2026" and "FAQ v2 (June)" have in common."""
    return tuple(word for word in words(name) if word.isalpha() and word not in _RELEASE_WORDS)


def file_stem(file_name: str) -> str:
    return without_copy_mark(PurePath(file_name).stem)


def has_title(document: Document) -> bool:
    return words(document.title) != words(file_stem(document.file_name))
