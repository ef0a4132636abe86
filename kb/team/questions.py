"""The searches of signed-in judges that found no ruling. Players' questions are in `asking.py`."""

import sqlite3
from dataclasses import dataclass

from kb.index.terms import words_in
from kb.team.store import TeamStore, timestamp
from kb.text.decode import tidy

MOST_QUESTIONS = 500


@dataclass(frozen=True)
class Question:
    id: int
    question: str
    judge: str  # who last asked it
    asked: str
    times: int


def keep(store: TeamStore, event: str, judge: str, question: str) -> None:
    """Record an unanswered question, or count it again. Past the limit, the least recently asked is dropped."""
    question = " ".join(tidy(question).split())
    if not (words := _words(question)):
        return
    with store.writing() as db:
        db.execute(
            """INSERT INTO questions (event, words, question, judge, asked) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (event, words)
            DO UPDATE SET times = times + 1, judge = excluded.judge, asked = excluded.asked""",
            [event, words, question, judge, timestamp()],
        )
        oldest = "SELECT id FROM questions WHERE event = ? ORDER BY asked DESC, id DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM questions WHERE id IN ({oldest})", [event, MOST_QUESTIONS])


def unanswered(store: TeamStore, event: str) -> list[Question]:
    query = "SELECT id, question, judge, asked, times FROM questions WHERE event = ? ORDER BY times DESC, id DESC"
    return [Question(**row) for row in store.rows(query, event)]


def dismiss(store: TeamStore, event: str, question: int) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM questions WHERE event = ? AND id = ?", [event, question])


def settle(db: sqlite3.Connection, event: str, *wordings: str) -> None:
    """Delete the questions with these wordings, now that a call has answered them."""
    db.executemany("DELETE FROM questions WHERE event = ? AND words = ?", [(event, _words(text)) for text in wordings])


def _words(question: str) -> str:
    return " ".join(words_in(question)[0])
