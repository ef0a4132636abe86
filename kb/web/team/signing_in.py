"""Use an invitation, and sign out."""

from kb.team import judges
from kb.web.request import Page, Response
from kb.web.team.roles import COOKIE
from kb.web.team.task import TeamTask


def offer(task: TeamTask) -> Page:
    judge = judges.invited(task.store, task.team.event, task.context.request.parts["token"])
    return task.page("join", name=judge.name, days=judges.SIGN_IN_DAYS)


def join(task: TeamTask) -> Response:
    """The event's own page comes next, which sets the phone to the event."""
    secret = judges.accept(task.store, task.team.event, task.context.request.parts["token"], task.secret)
    return task.go(cookie=_cookie(task, secret, judges.SIGN_IN_DAYS))


def sign_out(task: TeamTask) -> Response:
    if task.role.judge:
        judges.revoke(task.store, task.team.event, task.role.judge)
    return task.go()


def _cookie(task: TeamTask, secret: str, days: int) -> str:
    path = f"{task.context.urls.prefix}/"
    cookie = f"{COOKIE}={secret}; Max-Age={days * 24 * 3600}; Path={path}; HttpOnly; SameSite=Lax"
    # A hall's network has no HTTPS, and there a browser would drop a Secure cookie.
    return f"{cookie}; Secure" if task.team.site.startswith("https:") else cookie
