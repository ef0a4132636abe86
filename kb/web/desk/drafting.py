"""The form for a ruling: start a draft, save it, comment on it, propose it and publish it."""

from dataclasses import replace

from kb.editing import issuing
from kb.editing.issuing import RulingChangedError
from kb.errors import KbError
from kb.model.written import IssuedRuling
from kb.store.queries import newest_published
from kb.store.ruling import Ruling
from kb.team import activity, asking, drafts, publishing, ruling_form
from kb.team.drafts import ChangedMeanwhileError, RulingDraft, Status
from kb.team.roles import DRAFT, PUBLISH
from kb.team.ruling_form import Fields
from kb.team.store import StoreError
from kb.team.typed import paragraphs
from kb.web.desk import preview
from kb.web.request import NotFoundError, Page, Response
from kb.web.task import RefusedError, Task, seen

_STATUS_AFTER: dict[str, Status] = {"propose": "proposed", "back": "draft"}  # by the button that was pressed


def new(task: Task) -> Page:
    fields = {"play": _usual_edition(task), **_initial_fields(task)}
    if game := ruling_form.game_of(fields):
        task.require(DRAFT, game)
    return _form(task, RulingDraft(drafts.new_id(), game, "draft", fields, 0, task.visitor.person, "", "", ""))


def _initial_fields(task: Task) -> Fields:
    """Fill the form in from the address: a ruling to correct or replace, a call to issue, or questions to answer."""
    parameter = task.context.get
    if ruling := parameter("correct"):
        return ruling_form.to_correct(issuing.find(task.library, ruling)[0])
    if ruling := parameter("raise"):
        return ruling_form.to_raise(task.reader, _ruling(task, ruling))
    if ruling := parameter("replace"):
        return ruling_form.to_replace(task.reader, _ruling(task, ruling))
    if questions := asking.numbered(task.store, " ".join(task.context.all("answers")), parameter("game") or ""):
        first = questions[0]
        numbers = " ".join(str(question.id) for question in questions)
        return {
            "play": f"{first.game}/{first.edition}",
            "question": ruling_form.as_markdown(first.question),
            "answers": numbers,
        }
    return {"question": ruling_form.as_markdown(parameter("question") or "")}


def _ruling(task: Task, wanted: str) -> Ruling:
    if history := task.reader.history(wanted):
        return newest_published(history)
    raise NotFoundError("The site has no such ruling.")


def _usual_edition(task: Task) -> str:
    """The form's default GAME/EDITION.

    It is the newest edition of the writer's only game, or else of the one that is asked for or being played.
    """
    games = {
        key: game
        for key, game in task.catalogue.games.items()
        if task.visitor.may_draft(key) and game.playable_editions
    }
    wanted = next(iter(games)) if len(games) == 1 else task.context.get("game") or task.context.remembered()[0]
    return f"{wanted}/{games[wanted].playable_editions[-1].name}" if wanted in games else ""


def show(task: Task) -> Page:
    stored = _stored_draft(task)
    if not stored or stored.status == "discarded":
        raise NotFoundError("There is no such draft. It may have been discarded.")
    return _form(task, stored, is_as_stored=True)


def save(task: Task) -> Page | Response:
    """Handle every button but Publish. A comment is sent with the whole form, so no button loses what was typed."""
    typed, action = _posted_draft(task), task.field("do")
    if action == "preview":
        return _form(task, typed)
    try:
        if action == "discard":
            return _discard(task, typed)
        if action == "propose":
            preview.checked_ruling(task, typed.fields, typed.id, is_final=True)
        _store(task, replace(typed, status=_STATUS_AFTER.get(action, typed.status)))
    except (StoreError, RefusedError):
        raise
    except KbError as error:
        return _refused(task, typed, error)
    return task.go("drafts", typed.id, done=action or "save")


def publish(task: Task) -> Page | Response:
    typed = _posted_draft(task)
    if typed.game:
        task.require(PUBLISH, typed.game)
    try:
        stored = _stored_draft(task)
        if not (stored and stored.status in ("publishing", "published") and stored.fields == typed.fields):
            ruling = preview.checked_ruling(task, typed.fields, typed.id, is_final=True)
            stored = replace(typed, status="publishing", ruling=ruling.id, record=ruling.model_dump_json())
            _store(task, stored)
        if stored.status == "publishing":
            publishing.finish(task.store, task.desk.watcher, stored)
    except (StoreError, RefusedError):
        raise
    except (KbError, OSError) as error:
        return _refused(task, typed, error)
    return task.go(published=stored.ruling)


def _stored_draft(task: Task) -> RulingDraft | None:
    if stored := drafts.find(task.store, task.request.parts["draft"]):
        task.require(DRAFT, stored.game)
    return stored


def _may_change(task: Task, draft: RulingDraft) -> bool:
    return draft.author == task.visitor.person or task.visitor.may_publish(draft.game)


def _posted_draft(task: Task) -> RulingDraft:
    """The draft as posted. For someone who only comments it is the stored draft, which may be newer."""
    stored, fields, visitor = _stored_draft(task), ruling_form.fields_in(task.form.fields), task.visitor
    is_untouched = task.field("shown") == _fields_hash(fields)
    if stored and task.field("do") == "comment" and (is_untouched or not _may_change(task, stored)):
        return stored
    if stored and not _may_change(task, stored):
        raise RefusedError(403, f"This is {stored.author_name}’s draft. You can comment on it.")
    if game := ruling_form.game_of(fields):
        task.require(DRAFT, game)
    begun = stored or RulingDraft(
        task.request.parts["draft"], game, "draft", {}, 0, visitor.person, visitor.name, "", ""
    )
    status = begun.status if begun.status in drafts.OPEN else "draft"
    return replace(
        begun, game=game, status=status, fields=fields, revision=task.number("revision"), changed_by=visitor.name
    )


def _fields_hash(fields: Fields) -> str:
    return seen(*sorted(fields.items()))


def _store(task: Task, draft: RulingDraft) -> None:
    if not draft.game:
        raise KbError("Game: choose the game and edition that it is for.")
    comment, name = paragraphs(task.field("comment"), "Comment", drafts.LONGEST_COMMENT), task.visitor.name
    task.own_library()
    with task.store.writing() as db:
        if _may_change(task, draft) and drafts.save(db, draft) and draft.status in drafts.OPEN:
            what = "Proposed a ruling" if task.field("do") == "propose" else "Saved a draft"
            activity.note(db, name, what, draft.game)
        if comment and drafts.comment(db, draft.id, name, comment):
            activity.note(db, name, "Commented on a draft", draft.game)


def _discard(task: Task, typed: RulingDraft) -> Page | Response:
    if not (stored := _stored_draft(task)):
        return task.go()
    if not task.field("confirmed"):
        fields = {"do": "discard", "revision": task.field("revision"), "confirmed": "yes"}
        back = task.request.urls.path("desk", "drafts", typed.id)
        return task.confirm("Discard this draft?", "Its words and its comments are deleted.", "Discard", back, fields)
    try:
        with task.store.writing() as db:
            drafts.discard(db, typed, task.visitor.name)
            activity.note(db, task.visitor.name, f"Discarded a draft by {stored.author_name}", stored.game)
    except ChangedMeanwhileError as error:
        return _form(task, error.stored, f"{error.stored.changed_by} has changed this draft meanwhile, so it is kept.")
    return task.go()


def _refused(task: Task, typed: RulingDraft, error: Exception) -> Page:
    """Show the form again as it was typed, with the error.

    After an edit conflict it also shows the other person's text, and sending it again overwrites that.
    """
    stored, theirs = _stored_draft(task), None
    if stored and stored.fields == typed.fields:  # it was saved before the library refused it
        typed = replace(typed, revision=stored.revision)
    if isinstance(error, RulingChangedError):
        current = error.current
        theirs = {
            **ruling_form.to_correct(current),
            "reason": current.reason or "",
            "withdrawn": "on" * current.withdrawn,
        }
        typed = replace(typed, fields={**typed.fields, "base": theirs["base"]})
    elif isinstance(error, ChangedMeanwhileError):
        theirs, typed = dict(error.stored.fields), replace(typed, revision=error.stored.revision)
        if error.stored.status not in drafts.OPEN:
            typed = _as_new_draft(task, typed, error.stored)
    page = _form(task, typed, error, theirs)
    return replace(page, status=409) if theirs is not None else page


def _as_new_draft(task: Task, typed: RulingDraft, closed: RulingDraft) -> RulingDraft:
    """Copy the typed text into a new draft. If the old one was published, the new one corrects that ruling."""
    fields = dict(typed.fields)
    if closed.status != "discarded":
        fields |= {"corrects": closed.ruling, "base": issuing.mark(IssuedRuling.model_validate_json(closed.record))}
    return replace(typed, id=drafts.new_id(), fields=fields, revision=0, author=task.visitor.person)


def _form(
    task: Task, draft: RulingDraft, problem: object = None, theirs: Fields | None = None, is_as_stored: bool = False
) -> Page:
    fields, corrected = draft.fields, task.reader.history(draft.fields.get("corrects", ""))[-1:]
    asked = asking.numbered(task.store, fields.get("answers", ""), draft.game)
    if theirs:  # only the fields that differ are shown
        differing = (name for name in ruling_form.FIELDS if theirs.get(name, "") != fields.get(name, ""))
        theirs = {name: theirs.get(name, "") for name in differing}
    return task.page(
        "ruling",
        problem,
        own=draft,
        typed=fields,
        theirs=theirs,
        may_change=_may_change(task, draft) and draft.status in drafts.OPEN,
        games=[game for game in task.catalogue.games.values() if task.visitor.may_draft(game.id)],
        kinds=ruling_form.KINDS,
        longest=ruling_form.LONGEST_TEXT,
        shown_as=_fields_hash(fields) if is_as_stored else "",
        is_withdrawn=any(ruling.entry.status == "withdrawn" for ruling in corrected),
        questions=[question for question in asked if not question.closed],
        comments=drafts.comments_on(task.store, draft.id),
        comment=task.field("comment"),
        done=task.context.get("done"),
        **preview.values(task, fields, draft.id),
    )
