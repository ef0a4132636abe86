"""An event's log of calls. A call is never changed or deleted: it is approved or withdrawn."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from kb.errors import KbError
from kb.team import questions
from kb.team.people import LONGEST_NAME
from kb.team.sign_ins import EVENT_DAYS
from kb.team.store import TeamStore, timestamp
from kb.team.teams import open_team
from kb.team.typed import one_line, paragraphs, whole_number

Status = Literal["waiting", "approved", "withdrawn"]
LONGEST_QUESTION, LONGEST_ANSWER, LONGEST_PLACE = 2000, 4000, 20
MOST_CALLS = 2000
_LONGEST_ID = 200


@dataclass(frozen=True)
class Call:
    id: int
    event: str
    fingerprint: str  # a hash of the form, to recognise a call that is sent twice
    judge: str
    made: str
    question: str
    answer: str
    at_table: str
    in_round: str
    ruling: str  # the id of the ruling that the judge started from, if any
    overrides: bool  # whether the call overrides that ruling
    status: Status
    house_ruling: str | None  # the call's id as a house ruling, while it is in the event's file

    @property
    def day(self) -> str:
        return self.made[:10]

    @property
    def time(self) -> str:
        return self.made[11:16]


def record(store: TeamStore, event: str, judge: str, is_head: bool, form: Mapping[str, str]) -> Call:
    """Store a call. A form that is sent again, as after a lost reply, returns the same call."""
    fields = {
        "question": paragraphs(form.get("question", ""), "The question", LONGEST_QUESTION),
        "answer": paragraphs(form.get("answer", ""), "The call", LONGEST_ANSWER),
        "at_table": one_line(form.get("table", ""), "Table", LONGEST_PLACE),
        "in_round": one_line(form.get("round", ""), "Round", LONGEST_PLACE),
        "ruling": one_line(form.get("ruling", ""), "The ruling", _LONGEST_ID),
        "overrides": bool(form.get("overrides") and form.get("ruling")),
    }
    if not fields["answer"]:
        raise KbError("The call: say what was ruled.")
    if not fields["question"]:
        raise KbError("The question: say what was asked, so that the other judges can find the call.")
    fingerprint = hashlib.sha256(json.dumps([form.get("key", ""), fields]).encode()).hexdigest()
    by_fingerprint = "SELECT * FROM calls WHERE event = ? AND fingerprint = ?"
    with store.writing() as db:
        if sent_before := db.execute(by_fingerprint, [event, fingerprint]).fetchone():
            return Call(**sent_before)
        team = open_team(db, event)
        _check_writer(form, judge)
        if db.execute("SELECT count(*) FROM calls WHERE event = ?", [event]).fetchone()[0] >= MOST_CALLS:
            raise KbError(f"An event’s log holds at most {MOST_CALLS:,} calls.")
        status = "approved" if is_head or not team.needs_approval else "waiting"
        row = {
            **fields,
            "event": event,
            "fingerprint": fingerprint,
            "judge": judge,
            "made": _time_made(form),
            "status": status,
        }
        db.execute(f"INSERT INTO calls ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))
        questions.settle(db, event, form.get("asked", ""), form.get("question", ""))
        return Call(**db.execute(by_fingerprint, [event, fingerprint]).fetchone())


def _check_writer(form: Mapping[str, str], judge: str) -> None:
    """Refuse a call that another judge wrote. An offline phone may hold it until someone else has signed in."""
    writer = one_line(form.get("judge", judge), "The judge", LONGEST_NAME)
    if writer.casefold() != judge.casefold():
        raise KbError(f"{writer} wrote this call, and {judge} is now signed in on this phone.")


def _time_made(form: Mapping[str, str]) -> str:
    """When the call was made. A phone sends the call's age instead of a time, because its clock may be wrong."""
    age = min(timedelta(seconds=whole_number(form.get("age", ""))), timedelta(days=EVENT_DAYS))
    return timestamp(datetime.now().astimezone() - age)


def decide(store: TeamStore, event: str, call: int, status: Status) -> None:
    with store.writing() as db:
        if not db.execute("UPDATE calls SET status = ? WHERE event = ? AND id = ?", [status, event, call]).rowcount:
            raise KbError("The event has no such call.")


def calls_of(store: TeamStore, event: str) -> list[Call]:
    """All the event's calls, in order of arrival."""
    return [Call(**row) for row in store.rows("SELECT * FROM calls WHERE event = ? ORDER BY id", event)]


def standing(store: TeamStore, event: str, with_waiting: bool) -> list[Call]:
    """The event's approved calls, and optionally those that wait for approval."""
    query = """SELECT * FROM calls WHERE event = ?
        AND (status = 'approved' OR (status = 'waiting' AND ?)) ORDER BY id"""
    return [Call(**row) for row in store.rows(query, event, with_waiting)]


def to_file(store: TeamStore) -> list[Call]:
    """The calls of all events that must be added to their event's file, or taken out of it."""
    query = "SELECT * FROM calls WHERE (status = 'approved') = (house_ruling IS NULL) ORDER BY id"
    return [Call(**row) for row in store.rows(query)]


def set_house_rulings(store: TeamStore, ids: Mapping[int, str | None]) -> None:
    with store.writing() as db:
        db.executemany("UPDATE calls SET house_ruling = ?2 WHERE id = ?1", ids.items())
