"""The page that shows the role guessed for each field of a list, and lets the editor change it."""

from collections.abc import Sequence
from typing import cast, get_args

from kb.editing.draft import propose
from kb.editing.fixes import FieldChoices
from kb.errors import KbError
from kb.model import Document
from kb.model.lists import FieldRole, ListReport, UnreadListError, chosen_in
from kb.web.edit.targets import DraftTarget, FixTarget, target_of
from kb.web.edit.task import EditTask
from kb.web.request import Page, Response

# The menu of roles: under each heading, each role with its label.
MENU: dict[str, dict[FieldRole, str]] = {
    "Of a card": {
        "name": "Name",
        "text": "Text",
        "type": "Type",
        "code": "Code",
        "other name": "Another name",
        "skills": "Its skills, by name",
    },
    "Of a ruling": {
        "card": "The card it is on",
        "section": "Section",
        "question": "Question",
        "answer": "Answer",
        "ruling": "Ruling",
        "erratum": "Erratum",
        "old wording": "Old wording",
        "new wording": "New wording",
        "date": "Date",
        "day-first date": "Date, day first",
        "month-first date": "Date, month first",
        "number": "Its own number",
        "page": "Rulebook page",
        "source": "Source",
        "verified": "Is it verified?",
    },
    "Of a ban or a change": {
        "banned": "Banned: which cards, or whether",
        "restricted": "Restricted: which cards, or whether",
        "status": "A status, such as legal or banned",
        "copies": "Copies allowed",
        "together": "Cards that are limited together",
        "format": "Format",
        "in force": "Is it in force?",
        "last date": "Date it ends",
        "new value": "A card’s new value or wording",
    },
    "Of any record": {
        "field": "Show as it is",
        "members": "A group’s cards",
        "list": "A list of its own",
        "leave out": "Leave out",
    },
}
_NO_ENTRY = "With those roles the list would have no entry, so nothing was changed."


def show(task: EditTask, problem: object = None) -> Page:
    target = target_of(task)
    try:
        lists, document = _lists_and_document(target)
    except KbError as error:
        return task.page("refused" if isinstance(target, DraftTarget) else "error", error)
    is_new = isinstance(target, DraftTarget) and not task.draft.is_placed
    onward = task.request.urls.path("edit", *target.address[: 1 if is_new else None])
    return task.page("fields", problem, **values(target, lists, document), onward=document and onward)


def choose(task: EditTask) -> Page | Response:
    target = target_of(task)
    lists, _ = _lists_and_document(target)
    posted = {field: task.field(f"role:{field.path}") for report in lists for field in report.fields}
    changed = {
        field.path: cast(FieldRole, role)
        for field, role in posted.items()
        if role != field.role and role in get_args(FieldRole)
    }
    choices = FieldChoices(() if task.field("reset") else tuple((chosen_in(lists) | changed).items()))
    try:
        target.keep(choices)
        if isinstance(target, DraftTarget) and not task.draft.description.title:
            task.keep(propose(task.draft, task.library.packs(), task.games()))
    except UnreadListError:
        return show(task, None if isinstance(target, DraftTarget) else _NO_ENTRY)
    except KbError as error:
        return show(task, error)
    if task.field("from") == "preview":
        return task.go(*target.address, fragment="fields")
    return task.go(*target.address[:-1], "fields")


def values(target: FixTarget, lists: Sequence[ListReport], document: Document | None) -> dict[str, object]:
    wanted = {line for report in lists for line in report.sample_lines}
    entries = reversed(document.entries) if document else ()
    return {
        "lists": lists,
        "results": {entry.line: entry for entry in entries if entry.line in wanted},
        "menu": MENU,
        "fields_address": target.task.request.urls.path("edit", *target.address[:-1], "fields"),
    }


def _lists_and_document(target: FixTarget) -> tuple[Sequence[ListReport], Document | None]:
    """The reports on the file's lists, and its document, which is None if the lists can't be understood."""
    task = target.task
    try:
        is_new = isinstance(target, DraftTarget) and not task.draft.is_placed
        document = task.draft.read(task.library.packs()) if is_new else target.trial().document
    except UnreadListError as error:
        return error.lists, None
    return document.lists, document
