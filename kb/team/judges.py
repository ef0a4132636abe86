"""Invite a judge, sign them in, and revoke them. Only the hash of an invitation or a sign-in is stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass

from kb.errors import KbError
from kb.team.store import TeamStore
from kb.team.teams import open_team
from kb.team.typed import one_line

INVITATION_MINUTES = 10
SIGN_IN_DAYS = 14
LONGEST_NAME = 60
MOST_JUDGES = 200
_JUDGES = """
    SELECT id, event, name, is_head, is_open, signed_in_until > ?1 AS is_signed_in, invited_until > ?1 AS is_invited
    FROM judges JOIN teams USING (event)"""


class InvitationError(KbError):
    pass


@dataclass(frozen=True)
class Judge:
    id: int
    event: str
    name: str
    is_head: bool
    is_open: bool  # their event is
    is_signed_in: bool
    is_invited: bool


@dataclass(frozen=True)
class Invitation:
    name: str
    link: str
    replaces_a_phone: bool


def invite(store: TeamStore, event: str, name: str, as_head: bool = False) -> Invitation:
    """A name that the team has is the same judge, on a new phone."""
    name = one_line(name, "Name", LONGEST_NAME)
    if not name:
        raise KbError("Name: say who the invitation is for.")
    token = secrets.token_urlsafe(32)
    with store.writing() as db:
        team = open_team(db, event)
        known = db.execute("SELECT id, name, signed_in_until FROM judges WHERE event = ?", [event]).fetchall()
        same = next((row for row in known if row["name"].casefold() == name.casefold()), None)
        if same:
            judge = same["id"]
        elif len(known) >= MOST_JUDGES:
            raise KbError(f"An event may have at most {MOST_JUDGES} judges. Revoke one first.")
        else:
            judge = db.execute("INSERT INTO judges (event, name) VALUES (?, ?)", [event, name]).lastrowid
        # The rank waits for the invitation to be used, or a lost phone would get it.
        db.execute(
            "UPDATE judges SET name = ?, invitation_hash = ?, invited_as_head = ?, invited_until = ? WHERE id = ?",
            [name, _hash(token), as_head, time.time() + INVITATION_MINUTES * 60, judge],
        )
    has_a_phone = same is not None and same["signed_in_until"] > time.time()
    return Invitation(name, f"{team.site}/e/{event}/join/{token}", has_a_phone)


def invited(store: TeamStore, event: str, token: str) -> Judge:
    """Looking does not use an invitation up, since a camera or a chat program may open the link first."""
    query = f"{_JUDGES} WHERE event = ?2 AND invitation_hash = ?3 AND is_invited AND is_open"
    for row in store.rows(query, time.time(), event, _hash(token)):
        return Judge(**row)
    raise _no_invitation()


def accept(store: TeamStore, event: str, token: str, held: str | None) -> str:
    """Use the invitation up, and give the phone's new secret. `held` is the one that it had, for other events."""
    judge, secret = invited(store, event, token), secrets.token_urlsafe(32)
    with store.writing() as db:
        accepted = db.execute(
            """UPDATE judges SET invitation_hash = NULL, invited_until = 0, is_head = invited_as_head,
            sign_in_hash = ?, signed_in_until = ? WHERE id = ? AND invitation_hash = ?""",
            [_hash(secret), time.time() + SIGN_IN_DAYS * 24 * 3600, judge.id, _hash(token)],
        )
        if not accepted.rowcount:
            raise _no_invitation()
        if held:
            db.execute(
                "UPDATE judges SET sign_in_hash = NULL, signed_in_until = 0 WHERE sign_in_hash = ? AND event = ?",
                [_hash(held), event],
            )
            db.execute("UPDATE judges SET sign_in_hash = ? WHERE sign_in_hash = ?", [_hash(secret), _hash(held)])
    return secret


def signed_in(store: TeamStore, secret: str) -> list[Judge]:
    """Who this phone is, at each event. It is looked up for every request, so revoking takes effect at once."""
    query = f"{_JUDGES} WHERE sign_in_hash = ?2 AND is_signed_in"
    return [Judge(**row) for row in store.rows(query, time.time(), _hash(secret))]


def judges_of(store: TeamStore, event: str) -> list[Judge]:
    return [Judge(**row) for row in store.rows(f"{_JUDGES} WHERE event = ?2 ORDER BY id", time.time(), event)]


def revoke(store: TeamStore, event: str, judge: int) -> None:
    """Their calls stay in the log."""
    with store.writing() as db:
        db.execute("DELETE FROM judges WHERE event = ? AND id = ?", [event, judge])


def _hash(secret: str) -> str:
    """256 random bits need no salt, and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _no_invitation() -> InvitationError:
    return InvitationError(
        f"This invitation does not work. Each works once, for {INVITATION_MINUTES} minutes. "
        "Ask the head judge for a new one."
    )
