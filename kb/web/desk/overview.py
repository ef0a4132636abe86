"""The desk's home page, and its activity log."""

from dataclasses import replace

from kb.team import activity, asking, drafts
from kb.team.typed import whole_number
from kb.web.desk.signing_in import cookie_for
from kb.web.request import Page
from kb.web.task import Task
from kb.web.visitor import COOKIE

_LOG_PAGE = 200


def home(task: Task) -> Page:
    visitor, published = task.visitor, task.reader.history(task.context.get("published") or "")
    open_drafts = [draft for draft in drafts.with_status(task.store, *drafts.OPEN) if visitor.may_draft(draft.game)]
    page = task.page(
        "home",
        proposed=[draft for draft in open_drafts if draft.status == "proposed"],
        drafts=[draft for draft in open_drafts if draft.status == "draft"],
        waiting=sum(not asked.closed and visitor.may_draft(asked.game) for asked in asking.all_asked(task.store)),
        published=published[-1] if published else None,
        is_done=bool(task.context.get("published")),
    )
    if not visitor.sign_in:
        return page
    # Set the sign-in cookie again, or it would expire however often it is used.
    return replace(page, headers={"set-cookie": cookie_for(task, task.form.cookies[COOKIE])})


def log(task: Task) -> Page:
    visitor, before = task.visitor, whole_number(task.context.get("before") or "")
    rows = activity.newest_first(task.store, lambda game: visitor.may_publish(game) if game else visitor.is_owner)
    if before:
        rows = [row for row in rows if row.id < before]
    return task.page("log", rows=rows[:_LOG_PAGE], has_more=len(rows) > _LOG_PAGE)
