"""Keep enough of a withdrawn version or entry for its links to still work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.history.ids import in_force, ledger_row
from kb.model import Document, Entry, LedgerRow, Paragraph
from kb.text.styled import Styled

_PURGED = "The text of this ruling was purged from this library for good."
_LOST = "This library no longer has the text of this ruling."


def was_never_shown(document: Document, ledger: Sequence[LedgerRow]) -> bool:
    """Whether a version was withdrawn before any build. It has no links, so its text need not be on the site."""
    return bool(document.withdrawn) and not _ids(document, ledger)


def _ids(document: Document, ledger: Sequence[LedgerRow]) -> list[str]:
    rows = (row for row in ledger if document.event or document.answers_to(row.version))
    return list(dict.fromkeys(row.id for row in rows))


def without_text(document: Document, ledger: Sequence[LedgerRow]) -> Document:
    """For a version whose file is gone: replace its entries by a notice for each id that it had."""
    notice = _PURGED if document.withdrawn == "purged" else _LOST
    ids = _ids(document, in_force(ledger))
    paragraphs = (Paragraph(Styled.of(notice), 1, 1),)
    entries = tuple(Entry("note", paragraphs, edition=document.edition, id=ruling) for ruling in ids)
    return replace(document, entries=entries, has_lines=False)


def without_unseen(document: Document, ledger: Sequence[LedgerRow]) -> Document:
    """Drop the entries that an editor left out before they were ever published, since nothing links to them."""
    if all(entry.status != "withdrawn" for entry in document.entries):
        return document
    rows = [row for row in ledger if row.version == document.content_hash]
    # Accept a match on either heading or line: a fix may have changed the one, and a better reader the other.
    shown = {(row.text, place) for row in rows for place in (row.heading, row.line)}

    def was_shown(entry: Entry) -> bool:
        row = ledger_row(entry, document.content_hash)
        return (row.text, row.heading) in shown or (row.text, row.line) in shown

    kept = (entry for entry in document.entries if entry.status != "withdrawn" or was_shown(entry))
    return replace(document, entries=tuple(kept))


def parted(document: Document) -> Iterator[Document]:
    """Split a version in two: the entries that an editor has left out, if there are any, and then the rest."""
    if left_out := tuple(entry for entry in document.entries if entry.status == "withdrawn"):
        without_file = replace(document, content=b"", is_offered=False, skips=())
        yield replace(without_file, entries=left_out, former_entries=(), withdrawn="left out")
    yield replace(document, entries=tuple(entry for entry in document.entries if entry.status != "withdrawn"))


def without_subjects(document: Document) -> Document:
    """Remove a withdrawn version's subjects, so that it adds none to its game, and no name for others to link to."""
    return replace(document, entries=tuple(replace(entry, named=(), subjects=()) for entry in document.entries))
