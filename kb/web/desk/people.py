"""The owner's page for managing people, and each person's account page."""

from dataclasses import replace

from kb.errors import KbError
from kb.team import activity, people, sign_ins
from kb.team.people import LastOwnerError, Person
from kb.team.roles import RECORD_CALL, SITE_ROLES, Grant, allows
from kb.team.sign_ins import Invitation
from kb.team.teams import all_teams
from kb.web.render import qr
from kb.web.request import Page, Response
from kb.web.task import Task, see_other

_LAST_DEVICE = (
    "It is the last one on which an owner is signed in. To get back in, run `kb people invite` on the server."
)


def show(task: Task, problem: object = None) -> Page:
    listed = [person for person in people.everyone(task.store) if person.is_of_site]
    is_secure, typed = task.desk.is_secure, task.form.fields
    return task.page("people", problem, people=listed, roles=SITE_ROLES, typed=typed, is_secure=is_secure)


def change(task: Task) -> Page | Response:
    try:
        if "name" in task.form.fields:
            return _invite(task)
        person = people.find(task.store, task.number("person"))
        if "device" in task.form.fields:
            return _sign_out(task, person, "people") or task.go("people")
        if "remove" in task.form.fields and not task.field("confirmed"):
            effect = "They are signed out everywhere at once. What they wrote stays, under their name."
            fields, back = {**task.form.fields, "confirmed": "yes"}, task.request.urls.path("desk", "people")
            return task.confirm(f"Remove {person.name}?", effect, "Remove", back, fields)
        _change_roles(task, person)
    except KbError as error:
        return show(task, error)
    return task.go("people")


def _grant(task: Task) -> Grant:
    game = task.field("game") and task.catalogue.game(task.field("game")).id
    return Grant(task.field("role"), game)


def _described(grant: Grant) -> str:
    return f"{grant.role} of {grant.scope}" if grant.scope else grant.role


def _invite(task: Task) -> Page:
    grant = _grant(task)
    with task.store.writing() as db:
        site = task.request.urls.origin if task.desk.is_secure else ""
        invitation, is_new = sign_ins.invite(db, task.field("name"), grant, site)
        what = f"Invited {invitation.name} {f'as {_described(grant)}' if is_new else 'again'}"
        activity.note(db, task.visitor.name, what)
    return _invitation(task, invitation, "people", keeps_role=not is_new)


def _invitation(task: Task, invitation: Invitation, back: str, keeps_role: bool = False) -> Page:
    """Show a new invitation. This is the only time that it is shown, since only its hash is stored."""
    return task.page(
        "invitation", invitation=invitation, code=qr.inline(invitation.link), back=back, keeps_role=keeps_role
    )


def _change_roles(task: Task, person: Person) -> None:
    with task.store.writing() as db:
        if "remove" in task.form.fields:
            people.remove(db, person.id)
            what = f"Removed {person.name}"
        elif "take" in task.form.fields:
            people.take_role(db, person.id, task.field("take"))
            what = f"Took a role from {person.name}"
        else:
            grant = people.check_site_role(_grant(task))
            people.give_role(db, person.id, grant)
            what = f"Made {person.name} {_described(grant)}"
        activity.note(db, task.visitor.name, what)


def _sign_out(task: Task, person: Person, back: str) -> Page | None:
    """Sign a device out. If it is the last on which an owner is signed in, return a page that asks first."""
    try:
        with task.store.writing() as db:
            people.sign_out(db, person.id, task.number("device"), is_confirmed=bool(task.field("confirmed")))
            activity.note(db, task.visitor.name, f"Signed out a device of {person.name}")
    except LastOwnerError:
        fields, address = {**task.form.fields, "confirmed": "yes"}, task.request.urls.path("desk", back)
        return task.confirm("Sign this device out?", _LAST_DEVICE, "Sign out", address, fields)
    return None


def account(task: Task) -> Page | Response:
    if task.context.get("welcome") and task.visitor.may_draft():
        return see_other(task.request.urls.path("desk"))
    person = people.find(task.store, task.visitor.person or 0)
    open_events = {team.event for team in all_teams(task.store) if team.is_open}
    judged = [
        event
        for game in task.catalogue.games.values()
        for event in game.events.values()
        if event.event_address in open_events and allows(person.grants, RECORD_CALL, event.event_address or "")
    ]
    return task.page("account", person=person, events=judged)


def change_account(task: Task) -> Page | Response:
    person = people.find(task.store, task.visitor.person or 0)
    if "device" in task.form.fields:
        if confirmation := _sign_out(task, person, "account"):
            return confirmation
        is_this_device = task.number("device") == task.visitor.sign_in
        return see_other(task.request.urls.path()) if is_this_device else task.go("account")
    with task.store.writing() as db:
        invitation = sign_ins.invitation(db, person.id, task.request.urls.origin)
        activity.note(db, person.name, "Made an invitation for another device")
    return _invitation(task, replace(invitation, devices=0), "account")
