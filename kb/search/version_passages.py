"""Load the passages of one version of a document for search. A game's corpus is joined from these."""

import json
import sqlite3
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kb.memo import Memo
from kb.model.entries import DEFINING_KINDS
from kb.search.rule_numbers import NumberedRule, number_parts
from kb.store.schema import KEYS_A_VERSION

_PASSAGES = """
    SELECT p.number, entry, paragraph, kind, edition, ' ' || heading || ' | ' || body || ' ', asked, meaning, gists,
           id, subject
    FROM passages p JOIN entries e ON e.number = entry WHERE p.number BETWEEN ? AND ? ORDER BY p.number"""
_NUMBERED = "SELECT rule_number, number, kind FROM entries WHERE document = ? AND rule_number != '' ORDER BY number"
# Groups of entries with identical text. Two cards or two numbered rules are never treated as duplicates.
_ALIKE = """
    SELECT json_group_object(id, number) FROM entries
    WHERE document = ? AND kind NOT IN ('card', 'rule', 'index', 'term')
    GROUP BY edition, kind, coalesce(reading, text) HAVING count(*) > 1"""


@dataclass(frozen=True, eq=False)
class VersionPassages:
    """One version's passages, as columns. The fields from `keys` to `gists` have one item for each passage."""

    keys: NDArray[np.int64]
    entries: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    kinds: NDArray[np.str_]
    editions: NDArray[np.intp]  # indexes into `edition_ids`
    lengths: NDArray[np.int64]  # in terms
    kind_names: Sequence[str]
    texts: Sequence[str]
    asked: Sequence[int]
    meanings: Sequence[str]  # this and `gists` are the hashes of vectors
    gists: Sequence[str]
    edition_ids: list[str]
    ids: list[str]
    definitions: list[tuple[int, str]]  # the rows of cards and glossary entries, each with its subject
    rules: list[NumberedRule]
    others_numbered: list[NumberedRule]
    alike: list[dict[str, int]]  # each group of entries that have one text, by id

    def edition_positions(self, by_id: Mapping[str, int]) -> NDArray[np.int64]:
        return np.array([by_id[edition] for edition in self.edition_ids], np.int64)[self.editions]


def passages_by_version(db: sqlite3.Connection, numbers: Iterable[int], memo: Memo) -> list[VersionPassages]:
    """Load the passages of one game's versions. A version whose revision is unchanged comes from the memo."""
    revisions = dict(db.execute("SELECT document, revision FROM version_revisions"))
    last: dict[str, VersionPassages] = memo.get(VersionPassages, ()) or {}
    found = [(revisions[number], last.get(revisions[number]) or _read(db, number)) for number in numbers]
    memo.put(VersionPassages, (), dict(found))
    return [part for _, part in found]


def _read(db: sqlite3.Connection, number: int) -> VersionPassages:
    cursor = db.execute(_PASSAGES, [number * KEYS_A_VERSION, (number + 1) * KEYS_A_VERSION - 1])
    columns = list(zip(*cursor, strict=True)) or [()] * len(cursor.description)
    keys, entries, paragraphs, kinds, editions, texts, asked, meanings, gists, ids, subjects = columns
    edition_ids, edition_indexes = np.unique(np.array(editions, np.str_), return_inverse=True)
    numbered = [
        (NumberedRule(number_parts(cited), entry), kind) for cited, entry, kind in db.execute(_NUMBERED, [number])
    ]
    return VersionPassages(
        keys=np.array(keys, np.int64),
        entries=np.array(entries, np.int64),
        paragraphs=np.array(paragraphs, np.int64),
        kinds=np.array(kinds, np.str_),
        editions=edition_indexes,
        lengths=np.array([len(text.split()) - 1 for text in texts], np.int64),
        kind_names=list(map(sys.intern, kinds)),
        texts=texts,
        asked=asked,
        meanings=meanings,
        gists=gists,
        edition_ids=edition_ids.tolist(),
        ids=list(set(ids)),
        definitions=[(row, about) for row, about in enumerate(subjects) if about and kinds[row] in DEFINING_KINDS],
        rules=[rule for rule, kind in numbered if kind == "rule"],
        others_numbered=[rule for rule, kind in numbered if kind != "rule"],
        alike=[json.loads(group) for (group,) in db.execute(_ALIKE, [number])],
    )
