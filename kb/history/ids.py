"""Give each entry its permanent id: the one the ledger has for it, or a new one."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from kb.errors import KbError
from kb.history.matching import KnownEntry, Matcher, entry_sketch
from kb.history.recut import Recut
from kb.history.wording import numbered_name
from kb.model import Document, Entry, LedgerRow
from kb.text.fingerprint import wording_hash
from kb.text.normalise import slug
from kb.text.rule_numbers import COMPOUND

# No vowels, so that a suffix never spells a word.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"


class WithdrawalError(KbError):
    """A version drops so much of the one before that it is probably another document."""


@dataclass(frozen=True)
class Identified:
    document: Document
    new_rows: tuple[LedgerRow, ...]
    minted: int  # the number of new ids
    text_hashes: tuple[str, ...] = ()  # one for each entry


def identify_entries(
    document: Document,
    ledger: Sequence[LedgerRow],
    taken: set[str],
    earlier: Sequence[Document],
    text_of: Callable[[LedgerRow], Entry | None] = lambda row: None,
) -> Identified:
    """Give a version's entries their ids: this version's own from the ledger, then other versions', then new ones.

    `taken` is every id that the game has ever had, and the new ids are added to it. `earlier` versions have their ids.
    `text_of` gives the entry that a row of this version was published with, if the archive has it.
    """
    entry_rows = [ledger_row(entry, document.content_hash) for entry in document.entries]
    every_row, ledger = ledger, in_force(ledger)
    own_rows = [row for row in ledger if row.version == document.content_hash]
    first_texts = {entry.id: entry for version in reversed(earlier) for entry in version.entries}
    ids = Recut(document.entries, entry_rows, own_rows, text_of).ids(first_texts)
    if len(ids) < len(entry_rows):
        # Don't offer the matcher an id of this version. It stays with its words, even if they are now in another entry.
        own_ids = {row.id for row in own_rows}
        candidates = _candidates([row for row in ledger if row.id not in own_ids], earlier, first_texts)
        order = [entry.id for entry in earlier[-1].entries] if earlier else []
        ids = Matcher(document.entries, entry_rows, candidates, order).match(ids)
    if not document.may_withdraw and not own_rows:
        _check_is_same_document(document, _last_ids(ledger, earlier), set(ids.values()))
    ids |= _revived(entry_rows, ids, every_row, ledger)
    minted = len(entry_rows) - len(ids)
    for index, entry in enumerate(document.entries):
        if index not in ids:
            ids[index] = mint(document, entry, entry_rows[index], taken)
    recorded = {(row.id, row.heading, row.text) for row in own_rows}
    new_rows = (
        replace(entry_row, id=ids[index], sketch=entry_sketch(document.entries[index]))
        for index, entry_row in enumerate(entry_rows)
        if (ids[index], entry_row.heading, entry_row.text) not in recorded
    )
    entries = tuple(replace(entry, id=ids[index]) for index, entry in enumerate(document.entries))
    text_hashes = tuple(entry_row.text for entry_row in entry_rows)
    return Identified(replace(document, entries=entries), tuple(new_rows), minted, text_hashes)


def _candidates(
    ledger: Sequence[LedgerRow], earlier: Sequence[Document], first_texts: Mapping[str, Entry]
) -> list[KnownEntry]:
    """The old entries to match against: each id in the nearest version that had it, in every way it was cut there.

    Every cut counts because a fix may have been made on only one of the two versions. The previous version's entries
    come first, as they now read.
    """
    nearest = {row.id: row.version for row in ledger}
    texts = {
        (entry.id, _text_hash(entry)): entry
        for version in earlier
        for entry in (*version.former_entries, *version.entries)
        if nearest.get(entry.id) == version.content_hash
    }
    found = []
    for row in (row for row in ledger if row.version == nearest[row.id]):
        text = texts.get((row.id, row.text))
        # A fix may have removed its numbered name, so fall back on its first text.
        names = (numbered_name(entry) for entry in (text, first_texts.get(row.id)) if entry)
        found.append(KnownEntry(row, text, next(filter(None, names), "")))
    standing = {entry.id: entry for entry in earlier[-1].entries} if earlier else {}

    def rank(old: KnownEntry) -> tuple[bool, bool, int]:
        is_as_it_reads = old.entry is not None and old.entry is standing.get(old.row.id)
        return not is_as_it_reads, old.row.version != ledger[-1].version, old.row.line

    return sorted(found, key=rank)


def nearest_last(ledger: Sequence[LedgerRow], versions: Sequence[Document], at: int) -> list[LedgerRow]:
    """Sort the ledger for matching version `at`, with the rows of the version before it last."""
    ordered = [*reversed(versions[at + 1 :]), *versions[:at]]
    rank = {document.content_hash: position for position, document in enumerate(ordered, 1)}
    return sorted(ledger, key=lambda row: rank.get(row.version, 0))


def in_force(ledger: Sequence[LedgerRow]) -> list[LedgerRow]:
    """The ledger as it would be had the versions that were undone never been published."""
    return [row for row in ledger if not row.is_undone]


def _revived(
    entry_rows: Sequence[LedgerRow],
    ids: Mapping[int, str],
    every_row: Sequence[LedgerRow],
    standing: Sequence[LedgerRow],
) -> dict[int, str]:
    """Give an undone ruling its id back if it is published again word for word, so that its old links work."""
    used = {row.id for row in standing}
    spare = {row.id: (row.heading, row.text) for row in every_row if row.id not in used}
    by_words = {words: ruling for ruling, words in spare.items()}
    return {
        index: by_words.pop((entry_row.heading, entry_row.text))
        for index, entry_row in enumerate(entry_rows)
        if index not in ids and (entry_row.heading, entry_row.text) in by_words
    }


def _last_ids(ledger: Sequence[LedgerRow], earlier: Sequence[Document]) -> set[str]:
    """The ids of the previous version. Prefer its entries, since its ledger rows may include ids from an older cut."""
    if earlier and any(row.version == earlier[-1].content_hash for row in ledger):
        return {entry.id for entry in earlier[-1].entries}
    return {row.id for row in ledger if row.version == ledger[-1].version}


def most_withdrawals(entries: int) -> int:
    """How many of a version's entries the next one may drop without --allow-withdrawals."""
    return max(1, entries // 3)


def _check_is_same_document(document: Document, before: set[str], kept: set[str]) -> None:
    if (withdrawn := len(before - kept)) > most_withdrawals(len(before)):
        raise WithdrawalError(
            f"{document.file_name} would withdraw {withdrawn} of the {len(before)} entries of {document.title}, "
            "so it is probably another document. Give it another --title or file name; or, if it is a new "
            "version, use --allow-withdrawals."
        )


def ledger_row(entry: Entry, version: str) -> LedgerRow:
    heading = " ".join([*(named.name for named in entry.named), *(h.name for h in entry.headings[-1:])])
    # The gist stays the same when only the answer changes, or only the rule numbers that it cites.
    gist = COMPOUND.sub("", entry.wording) if entry.kind == "rule" else entry.part("question")
    gist = entry.title if entry.kind in ("term", "index") else gist
    hashes = wording_hash(heading, 6), wording_hash(gist, 8) if gist else "", _text_hash(entry)
    return LedgerRow("", version, entry.line, entry.end_line, entry.kind, *hashes, sketch=())


def _text_hash(entry: Entry) -> str:
    return wording_hash(entry.wording, 10)


def mint(document: Document, entry: Entry, entry_row: LedgerRow, taken: set[str]) -> str:
    """Make a new id from the game, the entry's name and a hash of its words, and add it to `taken`."""
    name = (entry.named[0].name if entry.named else entry.title) or entry.kind
    stem = "-".join([document.game, *[word for word in slug(name).split("-") if word not in ("the", "of", "a")][:3]])
    seed = f"{document.game} {document.key} {entry_row.heading} {entry_row.text}".encode()
    while True:
        seed = hashlib.sha256(seed).digest()
        minted = f"{stem}-{''.join(_ALPHABET[byte % len(_ALPHABET)] for byte in seed[:4])}"
        if minted not in taken:
            taken.add(minted)
            return minted
