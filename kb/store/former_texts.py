"""Look up the texts that pinned links keep from before a correction. Nothing else on the site shows them."""

from dataclasses import replace

from kb.model import Document, Status, entry_json
from kb.model.pins import split_pin
from kb.store.queries import Reader
from kb.store.ruling import Ruling

_CAVEAT = "This text is from before we corrected how the document was read, and may be cut in the wrong place."


def former_text(reader: Reader, ruling_id: str, pin: str) -> Ruling | None:
    """The text that the link ID@PIN was made for, if that version has been corrected since."""
    if not pin:
        return None
    label, mark = split_pin(pin)
    query = "SELECT document, layout FROM former_entries WHERE id = ? AND mark = ?"
    for number, layout in reader.db.execute(query, [ruling_id, mark]).fetchall():
        document = reader.catalogue.documents[number]
        if document.answers_to(label) and (now := _holding_its_words(reader, ruling_id, document)):
            entry = entry_json.load(layout)
            status: Status = "withdrawn" if now.entry.status == "withdrawn" else entry.status
            entry = replace(entry, status=status, caveats=(_CAVEAT, *entry.caveats))
            return replace(now, entry=entry, subjects=now.subjects if now.id == ruling_id else (), corrected_to=now)
    return None


def former_marks(reader: Reader, document: Document) -> list[tuple[str, str]]:
    """The id and the pin's mark of each former text of this version."""
    query = "SELECT id, mark FROM former_entries WHERE document = ?"
    return reader.db.execute(query, [reader.catalogue.number_of(document)]).fetchall()


def leads_to(reader: Reader, ruling_id: str) -> str | None:
    """The id that this one redirects to. None if a version that counts for this reader still has the ruling."""
    target, history = reader.redirect(ruling_id), reader.history(ruling_id)
    if not (target and history):
        return target
    # A digest stands in for an original that the library never had, and not for one that was taken off the site.
    is_same_document = any(other.document.key == history[0].document.key for other in reader.history(target))
    return target if is_same_document and not reader.current([ruling_id]) else None


def _holding_its_words(reader: Reader, ruling_id: str, document: Document) -> Ruling | None:
    holder = (reader.redirect(f"{ruling_id}@{document.label}") or ruling_id).partition("@")[0]
    return reader.pinned(reader.history(holder), document.label)
