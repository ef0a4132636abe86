"""The pages that review and fix how a document was read, either before it is published or after."""

from kb.curate.subjects import kinds_of
from kb.editing import fixes, publishing
from kb.editing.preview import PreviewContents, PreviewRow, changed_entries, preview, rows_of
from kb.editing.trial import Trial
from kb.errors import KbError
from kb.model.lists import UnreadListError
from kb.team.typed import whole_number
from kb.web.edit import fields
from kb.web.edit.fix_forms import LEVELS, fix_from, subject_of
from kb.web.edit.targets import FixTarget, target_of
from kb.web.edit.task import EditTask
from kb.web.request import Page, Response

_PAGE_SIZE = 100  # entries
_STALE = "That entry has changed since the page was shown. Here is the document as it now reads."


def show(task: EditTask, problem: object = None) -> Page | Response:
    if _is_unplaced(task):
        return task.go(task.token)
    target, asked = target_of(task), task.request.parameters
    try:
        trial = target.trial()
    except UnreadListError:
        return task.go(*target.address[:-1], "fields")
    except KbError as error:
        return task.page("refused" if "draft" in task.request.parts else "error", error)
    reading = PreviewContents.of(trial)
    if not problem and {"fix", "ruling", "heading"} & asked.keys():
        if row := _requested_row(task, reading):
            return _fix_page(target, trial, reading, row)
        problem = _STALE
    pages = range(1, _page_of(reading.rows[-1]) + 1)
    page = min(max(1, whole_number(asked.get("page", ""))), pages[-1])
    return task.page(
        "preview",
        problem,
        **_values(target, trial, reading),
        **fields.values(target, trial.document.lists, trial.document),
        shown=preview(trial),
        rows=[row for row in reading.rows if _page_of(row) == page],
        page=page,
        pages=pages,
        fixed=(asked.get("at"), whole_number(asked.get("fixed", ""))),
        leaves_starter=task.library.read_only,
    )


def fix(task: EditTask) -> Page | Response:
    if _is_unplaced(task):
        return task.go(task.token)
    target = target_of(task)
    if name := task.field("remove"):
        target.take_back(name)
        return task.go(*target.address, fragment="fixes", page=task.request.parameters.get("page"))
    before = target.trial()
    reading = PreviewContents.of(before)
    if not (row := next((row for row in reading.rows if row.mark == task.field("entry")), None)):
        return show(task, _STALE)
    try:
        made = fix_from(task.form.fields, row, before.document, reading)
        after = target.trial(made)
        changed = _count_changes(made, before, after)
        target.keep(made)
    except KbError as error:
        return _fix_page(target, before, reading, row, error)
    row = PreviewContents(list(rows_of(after.document)), {}).at(row.line)
    return task.go(*target.address, fragment=row.anchor, page=_page_of(row), at=row.anchor, fixed=changed)


def publish(task: EditTask) -> Page | Response:
    if (upload := task.desk.uploads.find(task.token)) and upload.published:  # the button was pressed twice
        return task.go(published=upload.published)
    if _is_unplaced(task):
        return task.go(task.token)
    try:
        publication = publishing.publish(task.library, task.db, task.draft, bool(task.field("allow_withdrawals")))
    except (KbError, OSError) as error:
        return show(task, error)
    task.desk.uploads.mark_published(task.token, publication.mark)
    task.log(f"Published {publication.title}", publication.game)
    task.desk.watcher.refresh()
    return task.go(published=publication.mark)


def _count_changes(made: fixes.AnyFix, before: Trial, after: Trial) -> int:
    """Count the entries that a fix changes. Refuse one that the parser could not apply, or that changes nothing."""
    for failed in after.document.failed_corrections:
        if failed.name == made.name(after.document):
            raise KbError(f"The fix was {failed.reason}.")
    if not after.document.entries:
        raise KbError("That would leave the document with no entry. Remove the document instead.")
    changed = changed_entries(before.document, after.document)
    if isinstance(made, fixes.Fix) and not changed:
        hint = " A question needs an answer: a paragraph after it, or words after its question mark."
        raise KbError("That would change nothing." + (hint if made.kind == "question" else ""))
    return changed


def _requested_row(task: EditTask, reading: PreviewContents) -> PreviewRow | None:
    """The row that the address names: by its mark in the preview, or from the site by a ruling's id or a line."""
    asked = task.request.parameters
    for row in reading.rows:
        if row.mark == asked.get("fix") or (row.entry and row.entry.id == asked.get("ruling")):
            return row
        if row.heading and str(row.line) == asked.get("heading"):
            return row
    return None


def _fix_page(
    target: FixTarget, trial: Trial, reading: PreviewContents, row: PreviewRow, problem: object = None
) -> Page:
    earlier = [other.entry for other in reading.rows if other.entry and other.index == row.index - 1]
    return target.task.page(
        "fix",
        problem,
        **_values(target, trial, reading),
        row=row,
        before=next(iter(earlier), None),
        subject=subject_of(row, reading),
        levels=LEVELS,
        entry_kinds=fixes.KINDS,
        subject_kinds=list(kinds_of([trial.document], trial.pack)),
    )


def _values(target: FixTarget, trial: Trial, reading: PreviewContents) -> dict[str, object]:
    urls = target.task.request.urls

    def link_to(row: PreviewRow) -> str:
        return f"{urls.path('edit', *target.address, page=_page_of(row))}#{row.anchor}"

    return {"trial": trial, "reading": reading, "here": urls.path("edit", *target.address), "link_to": link_to}


def _is_unplaced(task: EditTask) -> bool:
    """Whether this is a draft that has yet to be placed, as a new document or a version of one."""
    return "draft" in task.request.parts and not task.draft.is_placed


def _page_of(row: PreviewRow) -> int:
    return row.index // _PAGE_SIZE + 1
