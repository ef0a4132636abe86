"""Show a digest, our restatement of a document, only until the library has the original."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from kb.history.ids import in_force
from kb.model import Document, Entry, LedgerRow
from kb.model.pack import KnownDocument, Pack

_LINE = re.compile(r"\bline (\d+)")


def without_spare_digests(
    documents: Sequence[Document], pack: Pack, ledgers: Mapping[str, Sequence[LedgerRow]]
) -> tuple[list[Document], dict[str, str]]:
    """The documents to show, and redirects between a digest's ids and its original's, so that links to either work."""
    held = {document.key for document in documents if not document.withdrawn}
    shown, redirects = [], dict[str, str]()
    for document in documents:
        if not document.restates:
            shown.append(document)
            continue
        original = pack.documents.get(document.restates, KnownDocument())
        rows = [row for row in in_force(ledgers.get(document.restates, ())) if row.version == original.hash]
        pairs = {entry.id: restated for entry in document.entries if (restated := _restated(entry, rows))}
        # Without the pack, nothing says where the digest's links should lead, so it stays.
        if document.restates in held and document.restates in pack.documents:
            redirects.update(pairs)
        else:
            redirects.update({restated: digest_id for digest_id, restated in reversed(pairs.items())})
            shown.append(replace(document, caveats=(_caveat(original.authority),)))
    return shown, redirects


def _restated(entry: Entry, rows: Sequence[LedgerRow]) -> str | None:
    """The id of the original's entry at the line that this digest entry cites, by the original's ledger `rows`."""
    cited = _LINE.search(entry.citation or "")
    return next((row.id for row in reversed(rows) if cited and row.line <= int(cited[1]) <= row.end_line), None)


def _caveat(authority: str | None) -> str:
    original = "a fan summary" if authority == "community" else "the publisher’s document"
    return f"Our own restatement of {original}, written by a language model. In a dispute, the original decides."
