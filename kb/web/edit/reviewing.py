"""The last step: look the draft over, fix how it was read, and publish it."""

from dataclasses import replace

from kb.curate.subjects import kinds_of
from kb.editing import fixes, publishing
from kb.editing.draft import Draft
from kb.editing.preview import preview
from kb.errors import KbError
from kb.model import Entry
from kb.text.fingerprint import short_hash
from kb.web.edit.desk import Task
from kb.web.request import Page, Response

_PAGE_SIZE = 100  # entries, each with its forms


def show(task: Task, problem: object = None) -> Page | Response:
    if not task.draft.is_placed:
        return task.go(task.token)
    try:
        trial = task.desk.trial(task.draft)
    except KbError as error:
        return task.page("refused", error)
    shown = preview(trial)
    pages = range(1, (len(shown.entries) - 1) // _PAGE_SIZE + 2)
    page = min(max(1, _number(task.request.parameters.get("page", ""))), pages[-1])
    rows = list(enumerate(shown.entries))[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    return task.page(
        "preview",
        problem,
        trial=trial,
        shown=shown,
        rows=[(index, _mark(index, entry), entry) for index, entry in rows],
        page=page,
        pages=pages,
        entry_kinds=fixes.KINDS,
        subject_kinds=list(kinds_of([trial.document], trial.pack)),
        leaves_starter=task.library.read_only,
    )


def fix(task: Task) -> Page | Response:
    draft = task.draft
    if not draft.is_placed:
        return task.go(task.token)
    if mark := task.field("remove"):
        task.keep(replace(draft, fixes=tuple(made for made in draft.fixes if made.mark != mark)))
        return task.go(task.token, "preview", fragment="entries")
    index = _number(task.field("entry").partition("-")[0])
    try:
        task.keep(_fixed(task, draft, index))
    except KbError as error:
        return show(task, error)
    return task.go(task.token, "preview", fragment=f"entry-{index}", page=index // _PAGE_SIZE + 1)


def publish(task: Task) -> Page | Response:
    if task.token in task.desk.published:  # the button was pressed twice
        return task.go(published=task.desk.published[task.token])
    if not task.draft.is_placed:
        return task.go(task.token)
    try:
        publication = publishing.publish(task.library, task.db, task.draft, bool(task.field("allow_withdrawals")))
    except (KbError, OSError) as error:
        return show(task, error)
    del task.desk.drafts[task.token]
    task.desk.published[task.token] = publication.mark
    task.desk.watcher.refresh()
    return task.go(published=publication.mark)


def _fixed(task: Task, draft: Draft, index: int) -> Draft:
    document = task.desk.trial(draft).document
    if index >= len(document.entries) or _mark(index, document.entries[index]) != task.field("entry"):
        raise KbError("That entry has changed since the page was shown. Here is the document as it now reads.")
    entry = document.entries[index]
    match task.field("fix"):
        case "kind":
            made = fixes.retype(document, entry, task.field("kind"))
        case "subject":
            made = fixes.refile(document, entry, task.field("subject"), task.field("subject_kind"))
        case _:
            made = fixes.split(document, entry, _number(task.field("paragraph")))
    fixed = replace(draft, fixes=fixes.with_fix(draft.fixes, made, entry))
    # The parser has the last word on whether a correction matches once.
    tried = task.desk.trial(fixed).document
    for failed in tried.failed_corrections:
        if failed.name == made.correction_name(tried):
            raise KbError(f"The fix was {failed.reason}.")
    return fixed


def _mark(index: int, entry: Entry) -> str:
    """A split renumbers the entries after it, so a form from an older page must not be taken for another entry's."""
    return f"{index}-{short_hash(entry.text, 6)}"


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0
