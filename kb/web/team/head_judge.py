"""The head judge's pages: the log of calls, and the team."""

from kb.errors import KbError
from kb.team import calls, judges, people, questions, teams
from kb.team.calls import Status
from kb.team.log import as_csv, log_of
from kb.team.roles import JUDGE, Grant
from kb.web.render import qr
from kb.web.request import Page, Response
from kb.web.team.recording import state
from kb.web.team.task import TeamTask

_DECISIONS: dict[str, Status] = {"approve": "approved", "withdraw": "withdrawn"}


def log(task: TeamTask) -> Page:
    event = task.team.event
    logged = log_of(task.store, task.context.reader, event)
    is_behind = any(call.event == event for call in calls.to_file(task.store))
    return task.page(
        "log",
        state=state(task),
        waiting=[item for item in logged if item.status == "waiting"],
        decided=[item for item in reversed(logged) if item.status != "waiting"],
        questions=questions.unanswered(task.store, event),
        failure=task.team.failure if is_behind else None,
    )


def export(task: TeamTask) -> Response:
    name = f"{task.team.event.replace('/', '-')}-log.csv"
    return Response(
        as_csv(log_of(task.store, task.context.reader, task.team.event)),
        content_type="text/csv; charset=utf-8",
        headers={"content-disposition": f'attachment; filename="{name}"'},
    )


def decide(task: TeamTask) -> Response:
    for button, status in _DECISIONS.items():
        if button in task.form.fields:
            calls.decide(task.store, task.team.event, task.number(button), status)
            task.log_at_event(f"Marked a call as {status}")
    if "dismiss" in task.form.fields:
        questions.dismiss(task.store, task.team.event, task.number("dismiss"))
    return task.go("log")


def team(task: TeamTask, problem: object = None) -> Page:
    return task.page("team", problem, judges=judges.judges_of(task.store, task.team.event), typed=task.form.fields)


def change_team(task: TeamTask) -> Page | Response:
    event = task.team.event
    for judge in judges.judges_of(task.store, event):
        if judge.id == task.number("revoke"):
            judges.revoke(task.store, event, judge.id)
            task.log_at_event(f"Revoked {judge.name}")
        if judge.id == task.number("demote"):
            with task.store.writing() as db:
                people.give_role(db, judge.id, Grant(JUDGE, event))
            task.log_at_event(f"Made {judge.name} an ordinary judge")
        if task.number("device") in (device.id for device in judge.devices_for(event)):
            with task.store.writing() as db:
                people.sign_out(db, judge.id, task.number("device"))
            task.log_at_event(f"Signed out a device of {judge.name}")
    if "approval" in task.form.fields:
        teams.set_approval(task.store, event, task.field("approval") != "at-once")
    return task.go("team")


def invite(task: TeamTask) -> Page:
    """Invite a judge. This is the only time that the invitation is shown, since only its hash is stored."""
    try:
        invitation = judges.invite(task.store, task.team.event, task.field("name"), "head" in task.form.fields)
    except KbError as error:
        return team(task, error)
    task.log_at_event(f"Invited {invitation.name} to judge")
    return task.page("invitation", invitation=invitation, code=qr.inline(invitation.link))
