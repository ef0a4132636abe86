"""The people of a site: their roles, and the devices that they are signed in on."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from kb.errors import KbError
from kb.team.roles import OWNER, SITE_ROLES, Grant, includes
from kb.team.store import TeamStore
from kb.team.typed import one_line

LONGEST_NAME = 60
_SIGNED_IN_OWNERS = """
    SELECT count(*) FROM roles JOIN sign_ins USING (person) WHERE role = 'owner' AND event = '' AND until > ?"""


class LastOwnerError(KbError):
    pass


@dataclass(frozen=True)
class Device:
    id: int
    name: str
    event: str  # the event that its sign-in is limited to, or "" for the whole site
    used: float

    @property
    def last_used(self) -> str:
        return date.fromtimestamp(self.used).isoformat()


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    grants: tuple[Grant, ...]
    devices: tuple[Device, ...]
    invited_to: tuple[str, ...]  # for each unexpired invitation, its event, or "" for the site

    def role_at(self, scope: str) -> str | None:
        return next((grant.role for grant in self.grants if grant.scope == scope), None)

    def devices_for(self, event: str) -> list[Device]:
        return [device for device in self.devices if device.event == event]

    @property
    def is_of_site(self) -> bool:
        return not all(grant.is_of_event for grant in self.grants)


def everyone(store: TeamStore) -> list[Person]:
    now = time.time()
    roles = store.rows("SELECT * FROM roles ORDER BY scope")
    sign_ins = store.rows("SELECT * FROM sign_ins WHERE until > ? ORDER BY id", now)
    invitations = store.rows("SELECT * FROM invitations WHERE until > ?", now)
    return [
        Person(
            row["id"],
            row["name"],
            tuple(Grant(item["role"], item["scope"]) for item in roles if item["person"] == row["id"]),
            tuple(Device(s["id"], s["device"], s["event"], s["used"]) for s in sign_ins if s["person"] == row["id"]),
            tuple(item["event"] for item in invitations if item["person"] == row["id"]),
        )
        for row in store.rows("SELECT * FROM people ORDER BY id")
    ]


def find(store: TeamStore, person: int) -> Person:
    if found := next((known for known in everyone(store) if known.id == person), None):
        return found
    raise KbError("The site has no such person. Someone may have just removed them.")


def named(store: TeamStore, name: str) -> Person | None:
    wanted = " ".join(name.split()).casefold()
    return next((person for person in everyone(store) if person.name.casefold() == wanted), None)


def has_team(store: TeamStore) -> bool:
    """Whether anyone has been invited to the site, and not only to one of its events."""
    return bool(store.rows("SELECT 1 FROM roles WHERE NOT instr(scope, '/') LIMIT 1"))


def add(db: sqlite3.Connection, name: str) -> int:
    """Add a person, or find the one who has this name, and return their id."""
    name = one_line(name, "Name", LONGEST_NAME)
    if not name:
        raise KbError("Name: say who the invitation is for.")
    db.execute("INSERT OR IGNORE INTO people (name, name_key) VALUES (?, ?)", [name, name.casefold()])
    return int(db.execute("SELECT id FROM people WHERE name_key = ?", [name.casefold()]).fetchone()[0])


def check_site_role(grant: Grant) -> Grant:
    if grant.role not in SITE_ROLES or grant.is_of_event:
        raise KbError(f"Role: choose one of {', '.join(SITE_ROLES)}.")
    if grant.role == OWNER and grant.scope:
        raise KbError("An owner manages the whole site. For one game, make them its editor.")
    return grant


def give_role(db: sqlite3.Connection, person: int, grant: Grant) -> None:
    """Set a person's role in one scope, replacing any that they had there.

    Roles add up, so a role in one game can't reduce a site-wide role.
    """
    row = db.execute("SELECT role FROM roles WHERE person = ? AND scope = ''", [person]).fetchone()
    if row and grant.scope and not grant.is_of_event and includes(row["role"], grant.role):
        raise KbError(f"They are {row['role']} of every game, which already allows that. Change that role first.")
    with keeping_an_owner(db):
        db.execute("INSERT OR REPLACE INTO roles VALUES (?, ?, ?)", [person, grant.scope, grant.role])


def take_role(db: sqlite3.Connection, person: int, scope: str) -> None:
    """Remove a person's role in one scope.

    The sign-ins and invitations that depended on it are deleted, so that a later role does not revive them.
    """
    with keeping_an_owner(db):
        db.execute("DELETE FROM roles WHERE person = ? AND scope = ?", [person, scope])
    left = [Grant(*row) for row in db.execute("SELECT role, scope FROM roles WHERE person = ?", [person])]
    if not left:
        db.execute("DELETE FROM people WHERE id = ?", [person])
    event = scope if "/" in scope else ""
    if event or all(grant.is_of_event for grant in left):
        for table in ("sign_ins", "invitations"):
            db.execute(f"DELETE FROM {table} WHERE person = ? AND event = ?", [person, event])


def remove(db: sqlite3.Connection, person: int) -> None:
    """Delete a person. What they wrote stays, under their name."""
    with keeping_an_owner(db):
        db.execute("DELETE FROM people WHERE id = ?", [person])


def sign_out(db: sqlite3.Connection, person: int, device: int, is_confirmed: bool = False) -> None:
    """Sign one device out. `is_confirmed` allows even the last owner's last device, which may have been stolen."""
    with keeping_an_owner(db, is_confirmed):
        db.execute("DELETE FROM sign_ins WHERE person = ? AND id = ?", [person, device])


def sign_out_everywhere(db: sqlite3.Connection, person: int) -> None:
    for table in ("sign_ins", "invitations"):
        db.execute(f"DELETE FROM {table} WHERE person = ?", [person])


@contextmanager
def keeping_an_owner(db: sqlite3.Connection, may_lose: bool = False) -> Iterator[None]:
    """Raise LastOwnerError if the block removes the last owner, or the last owner who is signed in.

    An owner who is only invited is not enough: the invitation may never arrive.
    """

    def counts() -> tuple[bool, bool]:
        owners = db.execute("SELECT count(*) FROM roles WHERE role = 'owner'").fetchone()[0]
        return bool(owners), bool(db.execute(_SIGNED_IN_OWNERS, [time.time()]).fetchone()[0])

    before = counts()
    yield
    if counts() < before and not may_lose:
        raise LastOwnerError("That would leave the site with no owner who is signed in. Sign another owner in first.")
