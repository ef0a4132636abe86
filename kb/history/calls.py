"""Give ids to an event's house rulings, or calls, and keep their history.

Every call makes a new version of the event, so only the calls that changed are stored for each.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from kb.history.diff_versions import changed
from kb.history.ids import Identified, in_force, ledger_row, mint
from kb.history.matching import entry_sketch
from kb.history.recut import pair_equal_rows
from kb.history.wording import leans_on_heading
from kb.model import Comparison, Document, Entry, LedgerRow
from kb.text.normalise import STOP_WORDS, singular, words
from kb.text.sentences import sentence_spans

# Ignored when comparing, since a correction may reverse a call. "Isn't" is the words "isn" and "t".
_NEGATIONS = frozenset("no not never cannot t isn aren don doesn won mustn".split())
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS)}
_SHORTEST_TYPO = 5  # letters in a word that may be misspelt


def identify_calls(
    document: Document, ledger: Sequence[LedgerRow], taken: set[str], before: Document | None
) -> Identified:
    """Give each call its id, and the version since which it is unchanged.

    `before` is the previous version, with ids.
    """
    ledger = in_force(ledger)
    rows = [ledger_row(entry, document.content_hash) for entry in document.entries]
    version_rows = [row for row in ledger if document.answers_to(row.version)]
    previous = {entry.id: entry for entry in before.entries} if before else {}
    recorded = {row.id: row for row in reversed(version_rows)}
    previous_rows = [replace(ledger_row(entry, "before"), id=entry.id) for entry in previous.values()]

    known = {row.id for row in ledger}
    stated = {entry.id: at for at, entry in reversed(list(enumerate(document.entries))) if entry.id in known}
    ids = {at: ruling for ruling, at in stated.items()}
    # The ledger's other rows come last: a withdrawn call that is made again word for word gets its link back.
    candidates = [*(row for row in previous_rows if row.id not in recorded), *version_rows, *reversed(ledger)]
    pair_equal_rows(rows, candidates, ids, lambda row: (row.heading, row.text))
    # A version with several pins has absorbed the one before it. It only added calls, so none was corrected.
    if not document.pins[1:]:
        _pair_corrected(document.entries, list(previous.values()), ids)
    minted = len(rows) - len(ids)

    entries, new_rows = [], []
    for at, entry in enumerate(document.entries):
        ruling = ids.get(at) or mint(document, entry, rows[at], taken)
        if ruling in previous and _is_same(previous[ruling], entry):
            since = previous[ruling].since
        elif ruling in recorded:
            since = recorded[ruling].version
        else:
            since = document.content_hash
            new_rows.append(replace(rows[at], id=ruling, sketch=entry_sketch(entry)))
        entries.append(replace(entry, id=ruling, since=since))
    return Identified(replace(document, entries=tuple(entries)), tuple(new_rows), minted)


def thinned(versions: Sequence[Document]) -> list[Document]:
    """Keep each wording of a call only in the last version that had it.

    A version that is left with no calls is dropped, and its pins pass to the next one that is kept.
    """
    kept: list[Document] = []
    pins: list[str] = []
    for document, following in zip(versions, [*versions[1:], None], strict=True):
        unchanged = {(entry.id, entry.since) for entry in following.entries} if following else set()
        entries = tuple(entry for entry in document.entries if (entry.id, entry.since) not in unchanged)
        if entries or not following:
            kept.append(replace(document, entries=entries, pins=(*document.pins, *pins)))
            pins = []
        else:
            pins += document.pins
    return kept


def corrections(versions: Sequence[Document]) -> Iterator[Comparison]:
    """The diff for each call that was later reworded or removed. `versions` are as `thinned` gives them."""
    for at, document in enumerate(versions[:-1]):
        for entry in document.entries:
            later = ((d, e) for d in versions[at + 1 :] for e in d.entries if e.id == entry.id)
            after, successor = next(later, (versions[-1], None))
            if successor:
                change = changed([entry], [successor])
            else:
                change = replace(changed([entry], [entry]), type="removed", new=())
            yield Comparison(document.address, after.address, (change,), document.key)


def _is_same(one: Entry, other: Entry) -> bool:
    fields = ("kind", "text", "date", "named", "overrides", "see")
    return all(getattr(one, name) == getattr(other, name) for name in fields)


def _pair_corrected(entries: Sequence[Entry], before: Sequence[Entry], ids: dict[int, str]) -> None:
    """Let a call that was edited by hand keep its id, if it is on the same matter and no other call could be meant.

    Position and date are no evidence: the next call of the day takes the place of one that is withdrawn.
    """
    used = set(ids.values())
    gone = [old for old in before if old.id not in used]
    arrived = [at for at in range(len(entries)) if at not in ids]
    pairs = [(at, old.id) for at in arrived for old in gone if _is_same_matter(old, entries[at])]
    places, rulings = Counter(at for at, _ in pairs), Counter(ruling for _, ruling in pairs)
    ids.update((at, ruling) for at, ruling in pairs if places[at] == rulings[ruling] == 1)


def _is_same_matter(old: Entry, new: Entry) -> bool:
    """Words may be added or taken out, but none replaced: a horse on a ladder is not a dwarf on a ladder."""
    if leans_on_heading(new) and old.named and new.named and not set(old.named) & set(new.named):
        return False
    shorter, longer = sorted((_key_words(old), _key_words(new)), key=len)
    return 2 * len(shorter) >= len(longer) and _is_subsequence(shorter, longer)


def _key_words(call: Entry) -> list[str]:
    """The words of the call's question, or else of its first sentence, without stop words and negations."""
    start, end = next(sentence_spans(call.paragraphs[0].content.text))
    all_words = words(call.part("question") or call.wording[start:end])
    key_words = [word for word in all_words if word not in STOP_WORDS and word not in _NEGATIONS]
    return [_DIGITS.get(word) or singular(word) for word in key_words or all_words]


def _is_subsequence(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    rest = iter(longer)
    return all(any(_is_same_word(word, other) for other in rest) for word in shorter)


def _is_same_word(one: str, other: str) -> bool:
    """Allow a dropped letter or swapped letters. A changed letter may make another word: "horse" and "house"."""
    may_be_typo = one[0] == other[0] and one.isalpha() and max(len(one), len(other)) >= _SHORTEST_TYPO
    return one == other or (may_be_typo and (Indel.distance(one, other) == 1 or sorted(one) == sorted(other)))
