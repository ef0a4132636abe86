"""Where an id leads once no entry has it: to the entry that has its words, or else to its own last text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from kb.history.ids import in_force, ledger_row
from kb.history.merges import Merges
from kb.history.recut import Recut
from kb.memo import Memo
from kb.model import Document, Entry, LedgerRow, Paragraph
from kb.text.styled import Styled

_NO_TEXT = "We now read this part of the document differently, and this library does not have the former text."


@dataclass(frozen=True)
class _Sighting:
    """Where an id was last seen: the last version that had it, and its text there."""

    version: Document
    text: Entry | None  # None if the archive does not have it
    holder: Entry | None  # the entry of that version in which its words begin
    is_entry: bool = False  # the holder still has this id


def with_old_links(
    documents: Sequence[Document], ledgers: Mapping[str, Sequence[LedgerRow]], memo: Memo
) -> tuple[list[Document], dict[str, str]]:
    """The documents with what old links need, and the redirects: from ID, and from ID@PIN where no text was kept."""
    stored: list[Document] = []
    redirects: dict[str, str] = {}
    for key, group in groupby(documents, lambda document: document.key):
        versions = list(group)
        if versions[-1].is_written:
            stored += versions
            continue
        with_links, document_redirects = memo.call(key, _of_document, versions, ledgers.get(key, ()))
        stored += with_links
        redirects |= document_redirects
    return stored, redirects


def _of_document(versions: Sequence[Document], ledger: Sequence[LedgerRow]) -> tuple[list[Document], dict[str, str]]:
    links = _OldLinks(versions, in_force(ledger))
    return list(links.documents()), links.redirects


class _OldLinks:
    """Works out the redirects and the kept texts of one document. Its versions are given oldest first."""

    def __init__(self, versions: Sequence[Document], ledger: Sequence[LedgerRow]) -> None:
        self._versions, self._latest = versions, versions[-1]
        self._standing = {entry.id: entry for entry in self._latest.entries}
        self._sightings: dict[str, _Sighting] = {}
        self._parts: dict[tuple[str, str, str], list[Entry]] = {}  # where each former text's words now are
        self._lost: dict[str, list[Entry]] = defaultdict(list)  # by version
        self.redirects: dict[str, str] = {}
        for version in versions:
            if version.content:
                self._look_in(version, ledger)
        self._merges: dict[str, Merges] = {}  # by the version that they are since
        for ruling, seen in self._sightings.items():
            if ruling in self._standing:
                continue
            if target := self._target(seen):
                self.redirects[ruling] = target.id
            elif not seen.is_entry:
                self._keep_last_text(ruling, seen)

    def documents(self) -> Iterator[Document]:
        """The versions. Before each comes a withdrawn copy, if there are texts that only old links show."""
        for version in self._versions:
            if entries := tuple(self._lost[version.label] if version.content else ()):
                apart = replace(version, entries=entries, former_entries=(), content=b"", skips=())
                yield replace(apart, withdrawn="left out", latest=False, is_coming=False, is_offered=False)
            marks = {(entry.id, entry.pin_mark) for entry in entries}
            former = (self._with_status(version, e) for e in version.former_entries if (e.id, e.pin_mark) not in marks)
            # A ruling that is now part of another was not withdrawn.
            current = (replace(e, status="superseded") if self._is_moved(e, version) else e for e in version.entries)
            yield replace(version, entries=tuple(current), former_entries=tuple(former))

    def _keep_last_text(self, ruling: str, seen: _Sighting) -> None:
        """Keep a withdrawn entry for an id whose words are nowhere now, as for one that an editor left out."""
        notice = Entry("note", (Paragraph(Styled.of(_NO_TEXT), 1, 1),), edition=seen.version.edition)
        self._lost[seen.version.label].append(replace(seen.text or notice, id=ruling, status="withdrawn"))
        for pin in _pins(seen.version):
            self.redirects.pop(f"{ruling}@{pin}", None)

    def _is_moved(self, entry: Entry, version: Document) -> bool:
        return entry.status == "withdrawn" and entry.id in self.redirects and not version.withdrawn

    def _look_in(self, version: Document, ledger: Sequence[LedgerRow]) -> None:
        """Note each id that this version has ever had. For an id that it has lost, find the entry with its words."""
        self._sightings |= {entry.id: _Sighting(version, entry, entry, is_entry=True) for entry in version.entries}
        # What an editor left out is stored apart, under the same label.
        held = {entry.id for other in self._versions if other.label == version.label for entry in other.entries}
        pins = _pins(version)
        rows = [row for row in ledger if row.version in pins]
        if not version.former_entries and all(row.id in held for row in rows):
            return
        texts = {(entry.id, ledger_row(entry, "").text): entry for entry in version.former_entries}
        entry_rows = [ledger_row(entry, version.content_hash) for entry in version.entries]
        recut = Recut(version.entries, entry_rows, rows, lambda row: texts.get((row.id, row.text)))
        for row in rows:
            if text := texts.get((row.id, row.text)):
                self._parts[version.label, text.id, text.pin_mark] = [version.entries[at] for at in recut.parts(row)]
        for row in (row for row in recut.first_rows.values() if row.id not in held):
            before = self._sightings.get(row.id)
            holder = next((version.entries[at] for at in recut.parts(row)), None)
            text = texts.get((row.id, row.text)) or (before.text if before and holder else None)
            self._sightings[row.id] = _Sighting(version, text, holder)
            if holder:
                self.redirects |= {f"{row.id}@{pin}": f"{holder.id}@{version.label}{holder.pin_mark}" for pin in pins}

    def _target(self, seen: _Sighting) -> Entry | None:
        """The entry that an old id should redirect to, if any."""
        if seen.version is self._latest or not seen.holder:
            return seen.holder
        if self._latest.withdrawn:
            return None if seen.is_entry else seen.holder
        if not seen.text:
            return self._standing.get(seen.holder.id, seen.holder)
        if seen.version.label not in self._merges:
            self._merges[seen.version.label] = Merges(seen.version.entries, self._latest.entries)
        return self._merges[seen.version.label].holder(seen.text, seen.holder)

    def _with_status(self, version: Document, former: Entry) -> Entry:
        """Mark a former text as superseded if a later version has changed one of the entries that have its words."""
        parts = self._parts.get((version.label, former.id, former.pin_mark), [])
        is_same = all(part.id in self._standing and self._standing[part.id].wording == part.wording for part in parts)
        return former if is_same else replace(former, status="superseded")


def _pins(version: Document) -> list[str]:
    return list(dict.fromkeys([version.label, version.content_hash, *version.pins]))
