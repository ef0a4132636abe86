"""The pages that list what is published, and correct, remove, restore or purge it."""

from contextlib import suppress

from kb.editing import describing, listing, managing
from kb.editing.draft import AUTHORITIES, description_from
from kb.errors import KbError
from kb.library.history import History
from kb.library.records import OF_A_VERSION
from kb.model.pack import NO_PACK
from kb.pipeline.dating import in_order
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import game_name
from kb.pipeline.load_event import event_address
from kb.team import purging
from kb.web.edit.task import EditTask
from kb.web.request import NotFoundError, Page, Response

_ACTIONS = {"remove": managing.remove, "restore": managing.restore, "purge": purging.purge}
_EFFECTS = {
    "remove": "It leaves the site, and its links show it as withdrawn. You can restore it at any time.",
    "purge": (
        "Its text is deleted from the library, the archive and the site, and its links say so. Do this only if its "
        "publisher asks. Your backups and any static copy of the site will still have it."
    ),
}
_LOGGED = {"describe": "Corrected the details of", "remove": "Removed", "restore": "Restored", "purge": "Purged"}
_DONE = {"describe": "Saved.", "remove": "Removed.", "restore": "Restored.", "purge": "Purged."}


def games(task: EditTask) -> Page:
    inventory = task.inventory()
    editable = filter(task.visitor.may_publish, inventory.games)
    listed = {key: (game_name(key, inventory.pack(key)), listing.documents_of(inventory, key)) for key in editable}
    return task.page("games", games={key: pair for key, pair in listed.items() if pair[1]})


def game(task: EditTask, problem: object = None) -> Page:
    inventory, key = task.inventory(), task.request.parts["game"]
    if key not in inventory.games:
        raise NotFoundError("The library has no such game.")
    name, documents = game_name(key, inventory.pack(key)), listing.documents_of(inventory, key)
    return task.page("game", problem, key=key, name=name, documents=documents, done=task.request.parameters.get("done"))


def rename(task: EditTask) -> Page | Response:
    key = task.request.parts["game"]
    name = game_name(key, task.library.packs().get(key, NO_PACK))
    if conflict := task.changed_meanwhile({"Name": name}, task.request.urls.path("edit", "library", key)):
        return conflict
    try:
        describing.rename_game(task.library, task.db, key, task.field("name"))
    except KbError as error:
        return game(task, error)
    task.log(f"Renamed {name}", key)
    task.desk.watcher.refresh()
    return task.go("library", key, done="renamed")


def document(task: EditTask, problem: object = None) -> Page:
    inventory = task.inventory()
    history = _history(task, inventory)
    return task.page(
        "document",
        problem,
        listed=listing.listed(history),
        game_name=game_name(history.game, inventory.pack(history.game)),
        event_key=event_address(history) if history.is_event else None,
        authorities=AUTHORITIES,
        private_parts=_private_parts(inventory, history),
        messages=_DONE,
        done=task.request.parameters.get("done"),
    )


def describe(task: EditTask) -> Page | Response:
    fields, back = task.form.fields, task.request.urls.path("edit", "library", *_place(task))
    if "seen" in fields and (conflict := task.changed_meanwhile(_as_described(task), back)):
        return conflict
    emptied = [name for name in OF_A_VERSION if name in fields and not fields[name].strip()]
    offer, is_confirmed = describing.ORIGINAL_CHOICES.get(task.field("original")), bool(task.field("confirmed"))
    try:
        details = description_from(fields)
        describing.describe(
            task.library, task.db, *_place(task), task.field("of"), details, emptied, offer, is_confirmed
        )
    except describing.UnconfirmedError as error:
        question = "This correction changes which rulings count."
        return task.confirm(question, str(error), "Save", back, {**fields, "confirmed": "yes"})
    except KbError as error:
        return document(task, error)
    return _finished(task, "describe")


def _as_described(task: EditTask) -> dict[str, object]:
    """The current values of what the posted form can change, for detecting an edit conflict."""
    listed = listing.listed(_history(task, task.inventory()))
    if version := next((other.description for other in listed.versions if other.pin == task.field("of")), None):
        return {"Version": version.version, "Date": version.date}
    return {
        "Title": listed.description.title,
        "Edition": listed.description.edition,
        "Authority": listed.description.authority,
    }


def ask(task: EditTask) -> Page:
    action = task.request.parts["action"]
    history, version = listing.find(task.inventory(), *_place(task), task.request.parameters.get("version"))
    pin = version.label if version else ""
    question = f"{action.capitalize()} {listing.listed(history).name(pin)}?"
    back = task.request.urls.path("edit", "library", *_place(task))
    return task.confirm(question, _EFFECTS[action], action.capitalize(), back, {"version": pin})


def act(task: EditTask) -> Page | Response:
    action = task.request.parts["action"]
    try:
        if action == "purge" and not task.field("for_good"):
            raise KbError("Nothing was purged. Tick the box if that is meant.")
        _ACTIONS[action](task.library, task.db, *_place(task), task.field("version"))
    except KbError as error:
        return document(task, error)
    return _finished(task, action)


def _private_parts(inventory: Inventory, history: History) -> tuple[str, ...]:
    """What the newest version's file holds besides its published text."""
    with suppress(KbError):  # the build says why it can't be read
        if source := history.source_of(in_order(history)[-1]):
            return inventory.cache.read(source).private_parts
    return ()


def _place(task: EditTask) -> tuple[str, str]:
    return task.request.parts["game"], task.request.parts["document"]


def _history(task: EditTask, inventory: Inventory) -> History:
    try:
        return listing.find(inventory, *_place(task))[0]
    except KbError as error:
        raise NotFoundError(str(error)) from error


def _finished(task: EditTask, action: str) -> Response:
    game, key = _place(task)
    task.log(f"{_LOGGED[action]} {key}", game)
    task.desk.watcher.refresh()
    return task.go("library", *_place(task), done=action)
