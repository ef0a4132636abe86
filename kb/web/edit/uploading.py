"""The pages before the preview: upload a file, describe it, and say what it replaces. The first also offers Undo."""

from dataclasses import replace
from functools import partial

from kb.editing import publishing
from kb.editing.draft import AUTHORITIES, Draft, described, propose, uploaded
from kb.editing.trial import suggested_key
from kb.errors import KbError
from kb.model import UNSTATED, Document, Game
from kb.model.lists import UnreadListError
from kb.read import limits
from kb.read.formats import SUFFIXES
from kb.team.roles import PUBLISH
from kb.web.edit.task import EditTask
from kb.web.request import Page, Response


def start(task: EditTask, problem: object = None) -> Page:
    publications = [
        item for item in publishing.undoable(task.inventory()).values() if task.visitor.may_publish(item.game)
    ]
    uploads = task.desk.uploads.of(task.visitor.name)
    return task.page(
        "start",
        problem,
        publications=publications,
        unfinished={token: upload.draft for token, upload in uploads.items() if upload.draft},
        published=next((p for p in publications if p.mark == task.request.parameters.get("published")), None),
        undone="undone" in task.request.parameters,
        suffixes=SUFFIXES,
        most_mb=limits.MOST_BYTES // 1_000_000,
    )


def upload(task: EditTask) -> Page | Response:
    if not task.form.file_name:
        return start(task, "Choose a file first.")
    try:
        draft = uploaded(task.form.file_name, task.form.content)
        draft = propose(draft, task.library.packs(), task.games())
    except UnreadListError as error:
        if not error.lists:
            return start(task, error)
        return task.go(task.desk.uploads.open(task.visitor.name, draft), "fields")
    except KbError as error:
        return start(task, error)
    return task.go(task.desk.uploads.open(task.visitor.name, draft))


def discard(task: EditTask) -> Response:
    if task.draft:  # reading it checks that the visitor may edit it
        task.desk.uploads.discard(task.token)
    return task.go()


def ask_to_undo(task: EditTask) -> Page | Response:
    mark = task.request.parameters.get("publication", "")
    for publication in publishing.undoable(task.inventory()).values():
        if publication.mark == mark and task.visitor.may_publish(publication.game):
            effect = "It leaves the site, and any version that it replaced counts again. You can restore it later."
            return task.confirm(
                f"Undo {publication.title}?", effect, "Undo", task.request.urls.path("edit"), {"publication": mark}
            )
    return task.go()


def undo(task: EditTask) -> Page | Response:
    task.require(PUBLISH, task.field("publication").partition(".")[0])
    try:
        undone = publishing.undo(task.library, task.db, task.field("publication"))
    except KbError as error:
        return start(task, error)
    task.log(f"Undid the publishing of {undone.title}", undone.game)
    task.desk.watcher.refresh()
    return task.go(undone=1)


def details(task: EditTask, problem: object = None) -> Page:
    games, draft = task.games(), task.draft
    known = [(game, edition) for game, pack in task.library.packs().items() for edition in pack.editions]
    known += [(game.id, edition.name) for game in task.catalogue.games.values() for edition in game.editions]
    editions = [(edition, games[game]) for game, edition in dict.fromkeys(known) if edition != UNSTATED]
    answers = (
        task.form.fields if problem else {"game": draft.game_name, **draft.description.model_dump(exclude_none=True)}
    )
    return task.page(
        "details", problem, answers=answers, games=sorted(games.values()), editions=editions, authorities=AUTHORITIES
    )


def describe(task: EditTask) -> Page | Response:
    try:
        library = task.library
        new_key = partial(library.game_key, packs=library.packs())
        draft = described(task.draft, task.form.fields, task.games(), new_key)
        if not task.visitor.may_publish(draft.game):
            raise KbError(f"Game: you are not an editor of {draft.game_name}.")
        _check_names_edition(draft, task.catalogue.games.get(draft.game))
    except KbError as error:
        return details(task, error)
    task.keep(draft)
    if _replaceable(task):
        return task.go(task.token, "place")
    task.keep(replace(task.draft, replaces=None, is_older=False, is_placed=True))
    return task.go(task.token, "preview")


def question(task: EditTask, problem: object = None) -> Page:
    draft = task.draft
    if draft.is_placed:
        choice = f"{'older' if draft.is_older else 'replace'}:{draft.replaces}" if draft.replaces else "add"
    else:
        # If it resembles no document, nothing is preselected: either wrong guess would leave wrong rulings in force.
        choice = f"replace:{suggested_key(task.library, task.db, draft)}"
    return task.page("place", problem, documents=_replaceable(task), choice=choice)


def place(task: EditTask) -> Page | Response:
    choices = [f"{how}:{document.key}" for document in _replaceable(task) for how in ("replace", "older")]
    if not task.draft.game:
        return task.go(task.token)
    task.require(PUBLISH, task.draft.game)
    if task.field("place") not in ("add", *choices):
        return question(task, "Choose one of the answers.")
    how, _, key = task.field("place").partition(":")
    task.keep(replace(task.draft, replaces=key or None, is_older=how == "older", is_placed=True))
    return task.go(task.token, "preview")


def _check_names_edition(draft: Draft, game: Game | None) -> None:
    """Require an edition if the game has editions. Without one, a new version would silently sit beside the old one."""
    editions = [edition.name for edition in game.playable_editions] if game else []
    if editions and UNSTATED not in editions and not draft.description.edition:
        raise KbError(f"Edition: say which one it is for. {draft.game_name} has {', '.join(editions)} so far.")


def _replaceable(task: EditTask) -> list[Document]:
    """The documents that the draft could replace: those of its edition. A digest is replaced without asking."""
    game, edition = task.catalogue.games.get(task.draft.game), task.draft.description.edition or UNSTATED
    documents = game.newest_versions if game and not task.library.read_only else ()
    return [d for d in documents if d.edition == edition and d.authority != "digest"]
