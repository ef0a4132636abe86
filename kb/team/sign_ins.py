"""Invitations, and the sign-ins that they give. Only the hash of each is stored.

An invitation to an event gives a sign-in that is valid only at that event, whoever it is for. So head judges can't
invite themselves in an owner's name, and a secret that is sniffed on a hall's network opens nothing else.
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
EVENT_DAYS, SITE_DAYS = 14, 90  # how long an unused sign-in lasts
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
    lasts: str  # such as "10 minutes"
    devices: int  # how many the person stays signed in on


@dataclass(frozen=True)
class Invited:
    person: int
    name: str
    event: str  # empty for an invitation to the site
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
    """Make an invitation, replacing the person's last one.

    One that `promotes` makes a head judge, and signs their other phones out of the event when it is used.
    """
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
    """Invite someone to the site, and return whether they are new. Someone who has a site role keeps it."""
    person = people.add(db, name)
    is_new = not db.execute("SELECT 1 FROM roles WHERE person = ? AND NOT instr(scope, '/')", [person]).fetchone()
    if is_new:
        people.give_role(db, person, people.check_site_role(grant))
    return invitation(db, person, site, is_sent=True), is_new


def invited(store: TeamStore, code: str) -> Invited:
    """Look an invitation up without using it, since a camera or a chat program may open the link first."""
    query = (
        "SELECT person, name, event, promotes FROM invitations JOIN people ON id = person WHERE hash = ? AND until > ?"
    )
    for row in store.rows(query, hashed(code), time.time()):
        return Invited(**row)
    raise InvitationError


def accept(store: TeamStore, code: str, device: str, old_secret: str | None, is_secure: bool) -> str:
    """Use the invitation up, and return the browser's new secret.

    The sign-ins of `old_secret` move to the new one. A sign-in to the site moves only if the new secret stays on HTTPS.
    """
    found, secret, now = invited(store, code), secrets.token_urlsafe(32), time.time()
    with store.writing() as db, people.keeping_an_owner(db):
        if not db.execute("DELETE FROM invitations WHERE hash = ?", [hashed(code)]).rowcount:
            raise InvitationError
        if found.promotes:  # sign their other phones out, or a lost one would become a head judge's too
            db.execute("DELETE FROM sign_ins WHERE person = ? AND event = ?", [found.person, found.event])
            people.give_role(db, found.person, Grant(HEAD_JUDGE, found.event))
        if old_secret:
            ending = "DELETE FROM sign_ins WHERE hash = ? AND (event = ? OR (event = '' AND NOT ?))"
            db.execute(ending, [hashed(old_secret), found.event, is_secure])
            db.execute("UPDATE sign_ins SET hash = ? WHERE hash = ?", [hashed(secret), hashed(old_secret)])
        db.execute("DELETE FROM sign_ins WHERE until < ?", [now])
        db.execute(
            "INSERT INTO sign_ins (person, event, hash, device, used, until) VALUES (?, ?, ?, ?, ?, ?)",
            [found.person, found.event, hashed(secret), device, now, _expiry(found.event, now)],
        )
    return secret


def signed_in(store: TeamStore, secret: str, is_secure: bool) -> list[SignIn]:
    """The sign-ins of the browser with this secret. Every request looks them up, so revoking takes effect at once."""
    now = time.time()
    query = """
        SELECT sign_ins.id, person, name, event, used, role, scope
        FROM sign_ins JOIN people ON people.id = sign_ins.person JOIN roles USING (person)
        WHERE hash = ? AND until > ? AND iif(event = '', ?, scope = event) ORDER BY event"""
    rows = store.rows(query, hashed(secret), now, is_secure)
    sign_ins = {row["id"]: row for row in rows}.values()
    if stale := [(now, _expiry(row["event"], now), row["id"]) for row in sign_ins if row["used"] < now - _HOUR]:
        with store.writing() as db:
            db.executemany("UPDATE sign_ins SET used = ?, until = ? WHERE id = ?", stale)

    def grants(sign_in: int) -> tuple[Grant, ...]:
        return tuple(Grant(row["role"], row["scope"]) for row in rows if row["id"] == sign_in)

    return [SignIn(row["id"], row["person"], row["name"], row["event"], grants(row["id"])) for row in sign_ins]


def end(store: TeamStore, secret: str, event: str) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM sign_ins WHERE hash = ? AND event = ?", [hashed(secret), event])


def _expiry(event: str, now: float) -> float:
    return now + (EVENT_DAYS if event else SITE_DAYS) * _DAY
