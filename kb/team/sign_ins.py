"""Invitations, and the sign-ins that they give. Only the hash of each is stored.

An invitation to an event gives a sign-in that is good only at that event, whoever it is for. So a head judge can't
invite himself in an owner's name, and a secret that is overheard on a hall's network opens nothing else.
"""

import hashlib
import secrets
import sqlite3
import time
from dataclasses import dataclass

from kb.errors import KbError
from kb.team import people
from kb.team.roles import HEAD_JUDGE, Grant
from kb.team.store import TeamStore

SHOWN_MINUTES = 10  # for an invitation that is scanned from a screen
SENT_DAYS = 3  # for one that is sent in a message
EVENT_DAYS, SITE_DAYS = 14, 90  # for which a sign-in lasts unused
_HOUR, _DAY = 3600, 24 * 3600
NEEDS_HTTPS = "Signing in to edit needs a public address that begins with https://. Give it with --public-url."


class InvitationError(KbError):
    def __init__(self) -> None:
        super().__init__("This invitation does not work. Each works once, and for a limited time. Ask for a new one.")


@dataclass(frozen=True)
class Invitation:
    name: str
    code: str
    link: str
    lasts: str  # in words
    devices: int  # on which they stay signed in


@dataclass(frozen=True)
class Invited:
    person: int
    name: str
    event: str  # or nothing, for the site
    promotes: bool


@dataclass(frozen=True)
class SignIn:
    id: int
    person: int
    name: str
    event: str
    grants: tuple[Grant, ...]


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def invitation(
    db: sqlite3.Connection, person: int, site: str, event: str = "", is_sent: bool = False, promotes: bool = False
) -> Invitation:
    """It takes the place of their last one. One that `promotes` makes a head judge, on the phone that uses it alone."""
    if not (event or site.startswith("https://")):
        raise KbError(NEEDS_HTTPS)
    code, now = secrets.token_urlsafe(32), time.time()
    seconds, lasts = (
        (SENT_DAYS * _DAY, f"{SENT_DAYS} days") if is_sent else (SHOWN_MINUTES * 60, f"{SHOWN_MINUTES} minutes")
    )
    db.execute(
        "INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?, ?)",
        [person, event, hashed(code), now + seconds, promotes],
    )
    query = "SELECT name, (SELECT count(*) FROM sign_ins WHERE person = ?1 AND event = ?2 AND until > ?3)"
    name, devices = db.execute(f"{query} FROM people WHERE id = ?1", [person, event, now]).fetchone()
    return Invitation(name, code, f"{site}{event and f'/e/{event}'}/join/{code}", lasts, 0 if promotes else devices)


def invite(db: sqlite3.Connection, name: str, grant: Grant, site: str) -> tuple[Invitation, bool]:
    """To the site. Someone who has a role on it keeps that, and then the second value is false."""
    person = people.add(db, name)
    is_new = not db.execute("SELECT 1 FROM roles WHERE person = ? AND NOT instr(scope, '/')", [person]).fetchone()
    if is_new:
        people.give_role(db, person, people.check_site_role(grant))
    return invitation(db, person, site, is_sent=True), is_new


def invited(store: TeamStore, code: str) -> Invited:
    """Looking does not use an invitation up, since a camera or a chat program may open the link first."""
    query = (
        "SELECT person, name, event, promotes FROM invitations JOIN people ON id = person WHERE hash = ? AND until > ?"
    )
    for row in store.rows(query, hashed(code), time.time()):
        return Invited(**row)
    raise InvitationError


def accept(store: TeamStore, code: str, device: str, held: str | None, is_secure: bool) -> str:
    """Use the invitation up, and give the browser's new secret.

    `held` is its old one, whose other sign-ins carry over. One to the site does only if the new secret stays on HTTPS.
    """
    found, secret, now = invited(store, code), secrets.token_urlsafe(32), time.time()
    with store.writing() as db, people.keeping_an_owner(db):
        if not db.execute("DELETE FROM invitations WHERE hash = ?", [hashed(code)]).rowcount:
            raise InvitationError
        if found.promotes:  # or a phone that they have lost would get the rank too
            db.execute("DELETE FROM sign_ins WHERE person = ? AND event = ?", [found.person, found.event])
            people.give_role(db, found.person, Grant(HEAD_JUDGE, found.event))
        if held:
            ending = "DELETE FROM sign_ins WHERE hash = ? AND (event = ? OR (event = '' AND NOT ?))"
            db.execute(ending, [hashed(held), found.event, is_secure])
            db.execute("UPDATE sign_ins SET hash = ? WHERE hash = ?", [hashed(secret), hashed(held)])
        db.execute("DELETE FROM sign_ins WHERE until < ?", [now])
        db.execute(
            "INSERT INTO sign_ins (person, event, hash, device, used, until) VALUES (?, ?, ?, ?, ?, ?)",
            [found.person, found.event, hashed(secret), device, now, _until(found.event, now)],
        )
    return secret


def signed_in(store: TeamStore, secret: str, is_secure: bool) -> list[SignIn]:
    """Who this browser is. It is looked up for every request, so revoking takes effect at once."""
    now = time.time()
    query = """
        SELECT sign_ins.id, person, name, event, used, role, scope
        FROM sign_ins JOIN people ON people.id = sign_ins.person JOIN roles USING (person)
        WHERE hash = ? AND until > ? AND iif(event = '', ?, scope = event) ORDER BY event"""
    rows = store.rows(query, hashed(secret), now, is_secure)
    each = {row["id"]: row for row in rows}.values()
    if stale := [(now, _until(row["event"], now), row["id"]) for row in each if row["used"] < now - _HOUR]:
        with store.writing() as db:
            db.executemany("UPDATE sign_ins SET used = ?, until = ? WHERE id = ?", stale)

    def grants(sign_in: int) -> tuple[Grant, ...]:
        return tuple(Grant(row["role"], row["scope"]) for row in rows if row["id"] == sign_in)

    return [SignIn(row["id"], row["person"], row["name"], row["event"], grants(row["id"])) for row in each]


def end(store: TeamStore, secret: str, event: str) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM sign_ins WHERE hash = ? AND event = ?", [hashed(secret), event])


def _until(event: str, now: float) -> float:
    return now + (EVENT_DAYS if event else SITE_DAYS) * _DAY
