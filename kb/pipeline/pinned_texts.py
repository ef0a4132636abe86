"""Keep each pinned link on its text, when a fix or a better reader gives an entry of the same version another."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kb.library.texts import KeptText
from kb.model import Document, Entry, LedgerRow, Paragraph
from kb.model.pins import text_mark
from kb.text.fingerprint import letters


def by_row(kept: Sequence[KeptText]) -> Callable[[LedgerRow], Entry | None]:
    """A function that looks up the entry that a ledger row was published with."""
    texts = {(text.id, text.hash): text for text in kept}
    return lambda row: text.entry() if (text := texts.get((row.id, row.text))) else None


def with_former_entries(
    document: Document, text_hashes: Sequence[str], kept: Sequence[KeptText]
) -> tuple[Document, list[KeptText]]:
    """The version with the texts that it no longer has, and its texts that are not yet `kept`.

    An id's first text has the version's own pin. Each later one has a mark after it.
    """
    first: dict[str, str] = {}
    unused: dict[tuple[str, str], KeptText] = {}
    for text in kept:
        first.setdefault(text.id, text.hash)
        unused.setdefault((text.id, text.hash), text)

    def mark(ruling: str, text_hash: str) -> str:
        return "" if first.get(ruling, text_hash) == text_hash else text_mark(text_hash)

    entries, new = [], []
    for entry, text_hash in zip(document.entries, text_hashes, strict=True):
        if not unused.pop((entry.id, text_hash), None):
            new.append(KeptText.of(entry, text_hash))
        pin_mark = mark(entry.id, text_hash)
        entries.append(replace(entry, pin_mark=pin_mark) if pin_mark else entry)
    former = (
        replace(text.entry(), id=text.id, pin_mark=mark(text.id, text.hash), edition=document.edition)
        for text in unused.values()
    )
    return replace(document, entries=tuple(entries), former_entries=_public(list(former), document)), new


def _public(former: Sequence[Entry], document: Document) -> tuple[Entry, ...]:
    """The former texts, except any in which an earlier release published words that the file hides."""
    hidden = [letters(skip.text) for skip in document.skips if former and skip.rule in document.private_parts]
    if not any(hidden):
        return tuple(former)
    visible = letters(" ".join(f"{entry.title or ''} {entry.wording}" for entry in document.entries))

    def shows_hidden_words(paragraph: Paragraph) -> bool:
        text = letters(paragraph.content.text)
        return text not in visible and any(words and (words in text or text in words) for words in hidden)

    return tuple(entry for entry in former if not any(map(shows_hidden_words, entry.paragraphs)))
