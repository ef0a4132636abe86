"""A judge's page: record a call, and read the team's."""

from kb.errors import KbError
from kb.team import calls, questions, sign_ins
from kb.team.log import log_of
from kb.team.store import StoreError
from kb.web.request import Page, Response
from kb.web.team.task import TeamTask
from kb.web.visitor import COOKIE

_MOST_LISTED = 100


def show(task: TeamTask, problem: object = None) -> Page:
    context, event = task.context, task.team.event
    log = [logged for logged in log_of(task.store, context.reader, event) if logged.status != "withdrawn"]
    asked = context.get("question") or ""
    return task.page(
        "calls",
        problem,
        data={"csrftoken": task.csrf_token(), "state": state(task)},
        state=state(task),
        log=log[::-1][:_MOST_LISTED],
        more=max(0, len(log) - _MOST_LISTED),
        typed=task.form.fields or {"question": asked, "asked": asked},
        is_recorded=bool(context.get("recorded")),
    )


def record(task: TeamTask) -> Page | Response:
    try:
        call = calls.record(task.store, task.team.event, task.role.name, task.role.may_manage, task.form.fields)
    except StoreError:
        raise
    except KbError as error:
        return show(task, error)
    if task.context.request.as_json:
        return task.page("calls", data={"call": call.id, "status": call.status})
    return task.go("calls", recorded=1)


def sign_out(task: TeamTask) -> Response:
    """Sign this phone out of this event alone."""
    sign_ins.end(task.store, task.form.cookies.get(COOKIE, ""), task.team.event)
    return task.go()


def state(task: TeamTask) -> str:
    """A summary of the log that an open page polls, to tell when it is out of date."""
    statuses = [call.status for call in calls.calls_of(task.store, task.team.event)]
    counts = [statuses.count(status) for status in ("waiting", "approved", "withdrawn")]
    if task.role.may_manage:
        counts.append(max((asked.id for asked in questions.unanswered(task.store, task.team.event)), default=0))
    return " ".join(map(str, counts))
