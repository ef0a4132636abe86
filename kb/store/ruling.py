"""A ruling as it is read back, and its public JSON."""

from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from kb.model import Document, Entry, Subject
from kb.model.entries import JSON_FIELDS
from kb.model.legality import Ban


@dataclass(frozen=True, slots=True)
class Ruling:
    """An entry, with its document and subjects."""

    number: int  # the entry's key in the database
    entry: Entry
    document: Document
    subjects: tuple[Subject, ...]
    corrected_to: "Ruling | None" = None  # for a former text, the entry of its version in which its words now begin
    legality: tuple[Ban, ...] = ()  # a card's, over all time

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def key(self) -> tuple[int, str, str]:
        """A cache key. The number is not enough: former texts share that of the entry which now has their words."""
        return self.number, self.entry.id, self.entry.pin_mark

    @property
    def subject(self) -> Subject | None:
        return next(iter(self.subjects), None)

    @property
    def pin(self) -> str:
        """The PIN of the link ID@PIN that always shows this text."""
        return self.document.label + self.entry.pin_mark

    @property
    def date(self) -> str | None:
        return self.entry.date or self.document.date

    def as_json(self) -> dict[str, object]:
        """The public JSON. A field of `Entry` needs a line here only to change its place or its form."""
        entry, document, subject = self.entry, self.document, self.subject
        shown: dict[str, object] = {
            "id": entry.id,
            "kind": entry.kind,
            "game": document.game,
            "edition": entry.edition,
            "version": document.version,
            "document": document.file_name,
            "document_title": document.title,
            "date": self.date,
            "counts_from": document.first_day,
            "authority": document.authority,
            "line": entry.line if document.has_lines else None,
            "end_line": entry.end_line if document.has_lines else None,
            "page": entry.page,
            "section": [heading.name for heading in entry.headings],
            "title": entry.title,
            "number": entry.number,
            "question_number": entry.question_number,
            "subject": subject and subject_json(subject),
            "subjects": list(map(subject_json, self.subjects)),
            "text": entry.text,
            "reading": entry.reading,
            "tables": entry.tables,
            "fields": dict(entry.fields) if entry.kind == "card" else None,
            "legality": [ban.as_json() for ban in self.legality],
            "amends": list(entry.amends),
            "placement": entry.placement,
            "amended_text": entry.amended_text,
            "question": entry.part("question") if entry.kind == "question" else None,
            "answer": entry.part("answer"),
            "verdict": entry.verdict,
            "operation": entry.operation,
            "old_wording": entry.old_wording,
            "new_wording": entry.new_wording,
            "pages": list(entry.pages),
            "links": [{"text": text, "subject": target} for text, target in entry.mentions],
            "see": list(entry.see),
            "later": entry.later,
            "status": entry.status,
            "changes_on": entry.changes_on,
            "caveats": [*entry.caveats, *document.caveats],
            "citation": entry.citation,
            "event": document.event_address,
            "overrides": list(entry.overrides),
            "team": document.title if document.is_issued else None,
            "reason": document.reason,
        }
        for name in JSON_FIELDS:
            if name not in shown:
                shown[name] = to_jsonable_python(getattr(entry, name))
        return shown


def subject_json(subject: Subject) -> dict[str, object]:
    return {
        "id": subject.id,
        "name": subject.name,
        "kind": subject.kind,
        "names": list(subject.names),
        "owners": list(subject.owners),
    }
