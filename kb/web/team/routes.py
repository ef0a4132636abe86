"""The routes of the judges' pages, and the permission that each needs."""

from collections.abc import Callable

from kb.team.roles import MANAGE_TEAM, RECORD_CALL, VIEW_CALLS
from kb.team.store import StoreError
from kb.web.request import Page, RequestContext, Response, error_page
from kb.web.routes import respond
from kb.web.task import RefusedError, Routes, Step, Task
from kb.web.team import head_judge, recording
from kb.web.team.judging import JudgeRole
from kb.web.team.task import TeamTask


def _step(run: Callable[[TeamTask], Page | Response], permission: str) -> Step:
    def at_event(task: Task) -> Response:
        judging, event = task.request.judging, f"{task.request.parts['game']}/{task.request.parts['event']}"
        if not (judging and (team := judging.team(event))):
            raise RefusedError(404, "This event has not been opened to judges.")
        role = _permitted(judging.role(event), permission, team.is_open)

        def view(context: RequestContext) -> Page | Response:
            context.event()  # raises before anything is written, if the event has been deleted
            try:
                return run(TeamTask(**{**vars(task), "context": context}, team=team, role=role))
            except StoreError as error:
                return error_page(503, str(error))

        return respond(task.reader, view, task.request)

    return Step(at_event, permission, "team")


def _permitted(role: JudgeRole | None, permission: str, is_open: bool) -> JudgeRole:
    if not is_open and (not role or permission == RECORD_CALL):
        raise RefusedError(403, "This event is closed to judges.")
    if not role or (permission == RECORD_CALL and not role.may_record):
        raise RefusedError(403, "You are not signed in as a judge of this event. Ask the head judge to invite you.")
    if permission == MANAGE_TEAM and not role.may_manage:
        raise RefusedError(403, "That is for the head judge.")
    return role


EVENT = r"^/e/(?P<game>[^/.]+)/(?P<event>[^/.]+)"
_TEAM = _step(head_judge.team, MANAGE_TEAM)
ROUTES: Routes = [
    (rf"{EVENT}/sign-out$", {"POST": _step(recording.sign_out, VIEW_CALLS)}),
    (
        rf"{EVENT}/calls(?:\.json)?$",
        {"GET": _step(recording.show, VIEW_CALLS), "POST": _step(recording.record, RECORD_CALL)},
    ),
    (rf"{EVENT}/log$", {"GET": _step(head_judge.log, MANAGE_TEAM), "POST": _step(head_judge.decide, MANAGE_TEAM)}),
    (rf"{EVENT}/log\.csv$", {"GET": _step(head_judge.export, MANAGE_TEAM)}),
    (rf"{EVENT}/team$", {"GET": _TEAM, "POST": _step(head_judge.change_team, MANAGE_TEAM)}),
    (rf"{EVENT}/invite$", {"GET": _TEAM, "POST": _step(head_judge.invite, MANAGE_TEAM)}),
]
