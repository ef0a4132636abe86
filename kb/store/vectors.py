"""The stored vectors, by the hash of their text, and the texts that still wait for one."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping

from kb.model import Passage
from kb.store.rows import vector_key

Waiting = dict[str, dict[str, str]]  # by game, each text by its hash


def wait_for(db: sqlite3.Connection, game: str, passages: Iterable[Passage]) -> None:
    """Note each text of these passages that has no vector. With the model turned off they have no texts."""
    texts = {vector_key(text): text for p in passages if p.gists for text in (p.meaning, *p.gists)}
    query = """
        INSERT INTO unembedded SELECT ?1, key, value FROM json_each(?2)
        WHERE key NOT IN (SELECT hash FROM vectors) AND key NOT IN (SELECT hash FROM unembedded WHERE game = ?1)"""
    db.execute(query, [game, json.dumps(texts)])


def waiting(db: sqlite3.Connection) -> Waiting:
    """The texts that have no vector yet. The game with the fewest comes first."""
    found: Waiting = defaultdict(dict)
    for game, key, text in db.execute("SELECT game, hash, text FROM unembedded"):
        found[game][key] = text
    return {game: found[game] for game in sorted(found, key=lambda game: len(found[game]))}


def add(db: sqlite3.Connection, made: Mapping[str, bytes]) -> set[str]:
    """Store the vectors that a text still waits for. Returns the games of those texts."""
    arrived = [row for row in db.execute("SELECT rowid, game, hash FROM unembedded") if row[2] in made]
    db.executemany("DELETE FROM unembedded WHERE rowid = ?", ((rowid,) for rowid, _, _ in arrived))
    db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", ((key, made[key]) for _, _, key in arrived))
    return {game for _, game, _ in arrived}


def drop_unused(db: sqlite3.Connection) -> set[str]:
    """Delete the vectors and the waiting texts that no passage has. Returns the games of those texts."""
    used: dict[str, set[str]] = defaultdict(set)
    for game, keys in db.execute(
        "SELECT game, meaning || ' ' || gists FROM passages JOIN entries e ON e.number = entry"
    ):
        used[game].update(keys.split())
    unused = {key for (key,) in db.execute("SELECT hash FROM vectors")}.difference(*used.values())
    db.executemany("DELETE FROM vectors WHERE hash = ?", zip(unused))
    unwanted = [(game, key) for game, key in db.execute("SELECT game, hash FROM unembedded") if key not in used[game]]
    db.executemany("DELETE FROM unembedded WHERE game = ? AND hash = ?", unwanted)
    return {game for game, _ in unwanted}
