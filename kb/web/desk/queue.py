"""The queue of players' questions, and the "also asked as" wordings that editors save from them."""

from kb.editing import issuing
from kb.errors import KbError
from kb.pipeline.load_event import ruling_id
from kb.rulings.annotated import InContext
from kb.store.queries import newest_published
from kb.store.ruling import Ruling
from kb.team import activity, asking, drafts
from kb.team.asking import PlayerQuestion
from kb.team.grouping import grouped
from kb.team.roles import PUBLISH
from kb.team.store import StoreError
from kb.team.typed import one_line, paragraphs, whole_number
from kb.web.desk.preview import nearest
from kb.web.request import NotFoundError, Page, Response
from kb.web.task import RefusedError, Task

_PAGE_SIZE, _MOST_CLOSED = 10, 30  # groups on a page, and closed questions that are listed
LONGEST_WORDING, MOST_WORDINGS = 300, 50


def show(task: Task, problem: object = None) -> Page:
    questions = [asked for asked in asking.all_asked(task.store) if task.visitor.may_draft(asked.game)]
    groups = grouped(task.reader, [asked for asked in questions if not asked.closed])
    start = whole_number(task.context.get("start") or "")
    first = start if start < len(groups) else 0
    shown = groups[first : first + _PAGE_SIZE]
    being_answered = drafts.with_status(task.store, *drafts.OPEN)
    closed = sorted((asked for asked in questions if asked.closed), key=lambda asked: asked.closed or "", reverse=True)
    return task.page(
        "questions",
        problem,
        groups=[(group, _nearest(task, group.same[0])) for group in shown],
        count=sum(len(group.questions) for group in groups),
        first=first,
        following=first + _PAGE_SIZE if groups[first + _PAGE_SIZE :] else None,
        draft_of={number: draft for draft in being_answered for number in draft.fields.get("answers", "").split()},
        closed=closed[:_MOST_CLOSED],
        typed=task.form.fields,
        done=task.context.get("done"),
        longest=LONGEST_WORDING,
    )


def _nearest(task: Task, asked: PlayerQuestion) -> list[InContext]:
    return nearest(task.reader, asked.question, asked.game, asked.edition)


def decide(task: Task) -> Page | Response:
    game, action = task.field("game"), task.field("do")
    task.require(PUBLISH, game)
    ticked = " ".join(name.removeprefix("asked-") for name in task.form.fields if name.startswith("asked-"))
    questions = asking.numbered(task.store, ticked, game)
    try:
        if not questions:
            raise KbError("Tick at least one question.")
        if action == "write":
            return task.go("new", game=game, answers=[asked.id for asked in questions])
        if action == "reopen":
            _reopen(task, questions[0])
        else:
            _close(task, questions, None if action == "decline" else _chosen(task, game))
    except (StoreError, RefusedError):
        raise
    except KbError as error:
        return show(task, error)
    return task.go("questions", done=action, start=task.context.get("start"))


def _reopen(task: Task, asked: PlayerQuestion) -> None:
    with task.store.writing() as db:
        asking.reopen(db, asked.id)
        activity.note(db, task.visitor.name, "Opened a question again", asked.game)


def _chosen(task: Task, game: str) -> Ruling:
    """The ruling that the editor chose as the answer. A pasted link wins over a picked ruling."""
    wanted = ruling_id(task.field("link").strip() or task.field("ruling"))
    if not wanted:
        raise KbError("Pick the ruling that answers it, or paste its link.")
    history = task.reader.history(task.reader.redirect(wanted) or wanted)
    ruling = newest_published(history) if history else None
    if not ruling or ruling.document.game != game or ruling.entry.status == "withdrawn":
        raise KbError(f"This game has no ruling {wanted} in force. Paste the link from the ruling’s page.")
    return ruling


def _close(task: Task, questions: list[PlayerQuestion], ruling: Ruling | None) -> None:
    note, game = paragraphs(task.field("note"), "A word to the player", asking.LONGEST_NOTE), questions[0].game
    if not (ruling or note):
        raise KbError("Say in a word why it is declined. The player will read it.")
    answer = ruling.id if ruling else None
    outcome = (task.visitor.name, answer, note)
    if other := next((q for q in questions if q.closed and (q.closed_by, q.ruling, q.note) != outcome), None):
        raise KbError(
            f"{other.closed_by} has just closed “{other.question}”, so yours is not sent. It is below, to open again."
        )
    if ruling and task.field("keep"):
        _save_wordings(task, ruling, [*issuing.questions_of(task.library, ruling.id), task.field("wording")])
    with task.store.writing() as db:
        if count := asking.close(db, (asked.id for asked in questions), task.visitor.name, answer, note):
            what = f"{'Answered' if ruling else 'Declined'} {count} question{'s' * (count > 1)}"
            activity.note(db, task.visitor.name, what, game, answer or "")


def _save_wordings(task: Task, ruling: Ruling, typed: list[str]) -> None:
    kept = list(dict.fromkeys(filter(None, (one_line(line, "Also asked as", LONGEST_WORDING) for line in typed))))
    if len(kept) > MOST_WORDINGS:
        raise KbError(f"Also asked as: a ruling may have at most {MOST_WORDINGS} wordings.")
    issuing.set_also_asked(task.own_library(), ruling.document.game, ruling.id, kept)
    task.log("Changed how a ruling is also asked", ruling.document.game, ruling.id)
    task.desk.watcher.refresh()


def _ruling_in_path(task: Task) -> Ruling:
    if not (history := task.reader.history(task.request.parts["ruling"])):
        raise NotFoundError("The site has no such ruling.")
    task.require(PUBLISH, history[-1].document.game)
    return newest_published(history)


def wordings(task: Task, problem: object = None) -> Page:
    ruling = _ruling_in_path(task)
    kept = "\n".join(issuing.questions_of(task.library, ruling.id))
    typed = task.field("questions") if problem else kept
    return task.page("also_asked", problem, ruling=ruling, kept=kept, typed=typed, done=task.context.get("done"))


def reword(task: Task) -> Page | Response:
    ruling = _ruling_in_path(task)
    kept = "\n".join(issuing.questions_of(task.library, ruling.id))
    back = task.request.urls.path("desk", "also-asked", ruling.id)
    if conflict := task.changed_meanwhile({"Also asked as": kept}, back):
        return conflict
    try:
        _save_wordings(task, ruling, task.field("questions").splitlines())
    except KbError as error:
        return wordings(task, error)
    return task.go("also-asked", ruling.id, done="saved")
