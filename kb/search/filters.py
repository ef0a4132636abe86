"""Apply the parts of a query that keep or exclude passages: "phrases", -words, field:value and -field:value."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from kb.index.terms import terms, words_in
from kb.model import Game
from kb.rulings.card_fields import CardFields
from kb.search.corpus import Corpus
from kb.search.evidence import Mask
from kb.search.query import Query
from kb.text.normalise import slug
from kb.text.page_refs import expand

KIND_SPELLINGS = {"errata": "erratum"}
LONGEST_PAGE_LIST = 20  # characters

Select = tuple[str, tuple[str, ...]]  # SQL that gives the numbers of entries, and its parameters


def field_names(game: Game, card_fields: Iterable[str]) -> list[str]:
    """The names that may stand before a colon: kinds of subject, the built-in fields and the cards' fields."""
    return list(dict.fromkeys([*game.kinds, "subject", "kind", "page", *card_fields]))


def narrow(
    db: sqlite3.Connection, corpus: Corpus, query: Query, allowed: Mask, card_fields: CardFields
) -> tuple[str, Mask]:
    """The words to rank by, and the passages left. A field that names nothing we know is searched for as words.

    So that a long query costs little more than a short one, conditions that mean the same count once, and the
    full-text index is read at most twice: for the longest phrase, and for all that is excluded.
    """
    text = query.text
    longest_first = sorted(filter(terms, query.phrases), key=len, reverse=True)
    phrases = list(dict.fromkeys(_spellings(corpus, phrase) for phrase in longest_first))
    required = {_with_any_phrase(spellings) for spellings in phrases[:1]}
    for name, value in dict.fromkeys(query.fields):
        if select := _field(corpus, name, value):
            required.add(select)
        elif name in card_fields:
            allowed = allowed & np.isin(corpus.entries, list(card_fields[name].matching(value)))
            continue
        if not select or name not in ("kind", "page"):  # a subject's name also ranks the results
            text += f" {value}"
    if required:
        allowed = allowed & _selected(db, corpus, required, "INTERSECT")
    allowed = _without_excluded(db, corpus, query, allowed, card_fields)
    for spellings in phrases[1:]:
        allowed = _with_phrase(corpus, spellings, allowed)
    return text.strip(), allowed


def _without_excluded(
    db: sqlite3.Connection, corpus: Corpus, query: Query, allowed: Mask, card_fields: CardFields
) -> Mask:
    """Take out the entries that have a -word, and those that a -field would find without its minus sign."""
    selects, phrases = set(), list(query.excluded)
    for name, value in dict.fromkeys(query.excluded_fields):
        if select := _field(corpus, name, value):
            selects.add(select)
        elif name in card_fields:
            allowed = allowed & ~np.isin(corpus.entries, list(card_fields[name].matching(value)))
        else:
            phrases.append(value)
    if spellings := {spelling for phrase in phrases if terms(phrase) for spelling in _spellings(corpus, phrase)}:
        selects.add(_with_any_phrase(spellings))
    return allowed & ~_selected(db, corpus, selects, "UNION") if selects else allowed


def _field(corpus: Corpus, name: str, value: str) -> Select | None:
    """The entries that a page:, kind: or subject field finds. None if its value names nothing that we know."""
    if name == "page":
        pages = ",".join(map(str, expand(value[:LONGEST_PAGE_LIST])))
        return (f"SELECT entry FROM pages WHERE page IN ({pages})", ()) if pages else None
    if name == "kind":
        kind = KIND_SPELLINGS.get(slug(value), slug(value).removesuffix("s"))
        if kind in corpus.game.kinds:
            query = """
                SELECT entry FROM links JOIN subjects s ON s.id = subject
                WHERE relation = 'under' AND s.kind = ? AND s.game = ?"""
        elif kind in corpus.kinds:
            query = "SELECT number FROM entries WHERE kind = ? AND game = ?"
        else:
            return None
        return query, (kind, corpus.game.id)
    named = {alias.subject for _, _, aliases in corpus.names.find(words_in(value)[0]) for alias in aliases}
    subjects = tuple(s.id for s in corpus.game.subjects if s.id in named and name in ("subject", s.kind))
    marks = ",".join("?" * len(subjects))
    return (f"SELECT entry FROM links WHERE subject IN ({marks})", subjects) if subjects else None


def _spellings(corpus: Corpus, phrase: str) -> frozenset[str]:
    """The phrase's terms in each of the game's languages."""
    words = words_in(phrase)[0]
    return frozenset(" ".join(corpus.term(word, language) for word in words) for language in corpus.languages)


def _with_any_phrase(phrases: Iterable[str]) -> Select:
    """The entries that have any of the phrases, from the full-text index."""
    query = "SELECT entry FROM passages WHERE number IN (SELECT rowid FROM passages_fts WHERE passages_fts MATCH ?)"
    return query, (" OR ".join(f'"{phrase}"' for phrase in sorted(phrases)),)


def _with_phrase(corpus: Corpus, spellings: Iterable[str], allowed: Mask) -> Mask:
    """Keep the allowed entries that have the phrase. Scanning them is far quicker than asking the index again."""
    rows, texts = np.flatnonzero(allowed).tolist(), corpus.texts
    sought = [f" {spelling} " for spelling in spellings]
    found = [row for phrase in sought for row in rows if phrase in texts[row]]
    return allowed & np.isin(corpus.entries, corpus.entries[found])


def _selected(db: sqlite3.Connection, corpus: Corpus, selects: set[Select], operator: str) -> Mask:
    """The passages of the entries that the selects give, when they are joined by INTERSECT or UNION."""
    statement = f" {operator} ".join(query for query, _ in selects)
    rows = db.execute(statement, [parameter for _, parameters in selects for parameter in parameters])
    return np.isin(corpus.entries, [row[0] for row in rows])
