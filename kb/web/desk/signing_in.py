"""Sign in with an invitation: by its link, or by pasting its code, as an app on a phone's home screen must."""

from dataclasses import replace

from kb.team import sign_ins, teams
from kb.team.sign_ins import InvitationError, Invited
from kb.web.request import NotFoundError, Page, Response
from kb.web.task import RefusedError, Task, see_other
from kb.web.visitor import COOKIE

_COOKIE_DAYS = 400  # the most that browsers allow. The server decides when a sign-in expires
# Words to look for in a User-Agent. Order matters: Android's also says Linux, and Chrome's also says Safari.
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}


def ask_for_code(task: Task) -> Page | Response:
    _check_has_people(task)
    return task.page("sign_in")


def offer(task: Task) -> Page:
    code = task.request.parts["code"]
    invited = _invited(task, code)
    event = task.catalogue.event(invited.event) if invited.event else None
    days = sign_ins.EVENT_DAYS if event else sign_ins.SITE_DAYS
    return task.page("join", name=invited.name, event=event, days=days, code=code)


def join(task: Task) -> Page | Response:
    """Accept an invitation and set the cookie. A judge goes on to the event's page, which sets the phone to it."""
    pasted = task.field("code").strip().rstrip("/").rpartition("/")[2]
    code, urls = task.request.parts.get("code") or pasted, task.request.urls
    try:
        invited = _invited(task, code)
    except RefusedError as error:
        if "code" in task.request.parts:
            raise
        return replace(task.page("sign_in", error), status=error.status)
    # A hall's network has no HTTPS, and there a browser would drop a Secure cookie.
    is_secure = teams.team_of(task.store, invited.event).site.startswith("https:") if invited.event else True
    if not invited.event and (not task.desk.is_secure or task.form.headers.get("origin", "").startswith("http:")):
        raise RefusedError(403, sign_ins.NEEDS_HTTPS)
    device = _device(task.form.headers.get("user-agent", ""))
    try:
        secret = sign_ins.accept(task.store, code, device, task.form.cookies.get(COOKIE), is_secure)
    except InvitationError as error:  # another browser has just used it
        raise RefusedError(403, str(error)) from error
    replace(task, visitor=replace(task.visitor, name=invited.name)).log(f"Signed in ({device})")
    onward = urls.path("e", *invited.event.split("/")) if invited.event else urls.path("desk", "account", welcome=1)
    return see_other(onward, cookie_for(task, secret, is_secure))


def cookie_for(task: Task, secret: str, is_secure: bool = True) -> str:
    path, age = f"{task.request.urls.prefix}/", _COOKIE_DAYS * 24 * 3600
    return f"{COOKIE}={secret}; Max-Age={age}; Path={path}; HttpOnly; SameSite=Lax" + "; Secure" * is_secure


def _check_has_people(task: Task) -> None:
    if not task.store.path.exists():
        raise NotFoundError("Nobody has been invited to this site.")


def _invited(task: Task, code: str) -> Invited:
    _check_has_people(task)
    try:
        return sign_ins.invited(task.store, code)
    except InvitationError as error:
        task.count_attempt()
        raise RefusedError(403, str(error)) from error


def _device(user_agent: str) -> str:
    """A short name such as "Android, Chrome", for people to tell their devices apart."""
    system = next((name for name in _SYSTEMS if name in user_agent), "Device")
    return ", ".join([system, *[name for word, name in _BROWSERS.items() if word in user_agent][:1]])
