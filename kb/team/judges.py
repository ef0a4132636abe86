"""The judges of one event: people whose role is limited to it."""

from kb.errors import KbError
from kb.team import people, sign_ins
from kb.team.people import LONGEST_NAME, Person
from kb.team.roles import HEAD_JUDGE, JUDGE, Grant
from kb.team.sign_ins import Invitation
from kb.team.store import TeamStore
from kb.team.teams import open_team

__all__ = ["LONGEST_NAME", "invite", "judges_of", "revoke"]
MOST_JUDGES = 200


def invite(store: TeamStore, event: str, name: str, as_head: bool = False) -> Invitation:
    """Invite a judge. A name that the event already has is the same judge on another phone, and is never demoted."""
    with store.writing() as db:
        team, person = open_team(db, event), people.add(db, name)
        known = dict(map(tuple, db.execute("SELECT person, role FROM roles WHERE scope = ?", [event])))
        if person not in known:
            if len(known) >= MOST_JUDGES:
                raise KbError(f"An event may have at most {MOST_JUDGES} judges. Revoke one first.")
            people.give_role(db, person, Grant(HEAD_JUDGE if as_head else JUDGE, event))
        return sign_ins.invitation(db, person, team.site, event, promotes=as_head and known.get(person) == JUDGE)


def judges_of(store: TeamStore, event: str) -> list[Person]:
    return [person for person in people.everyone(store) if person.role_at(event)]


def revoke(store: TeamStore, event: str, judge: int) -> None:
    """Take a judge off the event. Their calls stay in the log."""
    with store.writing() as db:
        people.take_role(db, judge, event)
