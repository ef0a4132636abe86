"""The pages that make an event, manage its house rulings, and open it to judges."""

import datetime
import re
from collections.abc import Mapping

from kb.editing import house
from kb.errors import KbError
from kb.library.cut_words import cut_by_comments
from kb.library.files import read_model
from kb.library.history import History
from kb.model import UNSTATED, Entry, subject_names
from kb.model.event_file import FORMAT, EventFile
from kb.model.written import WrittenRuling
from kb.pipeline.load_event import cut_off_warning, ruling_id
from kb.team.roles import PUBLISH
from kb.team.teams import all_teams, close_event, open_event
from kb.text.decode import tidy
from kb.web.edit.task import EditTask
from kb.web.hosting.hall import own_addresses
from kb.web.request import NotFoundError, Page, Response

_CARRIED = ("question", "overrides")  # parameters passed on from the page where the judge began a call


def start(task: EditTask, problem: object = None) -> Page:
    asked = task.request.parameters
    games = [game for game in task.catalogue.games.values() if asked.get("game", game.id) == game.id]
    games = [game for game in games if game.publications and task.visitor.may_publish(game.id)]
    carried = {name: asked.get(name) for name in _CARRIED}
    return task.page("events", problem, games=games, carried=carried, answers=task.form.fields)


def create(task: EditTask) -> Page | Response:
    game, _, edition = task.field("play").partition("/")
    if game:
        task.require(PUBLISH, game)
    try:
        fields = {"name": _typed(task, "name"), "game": task.catalogue.game(game).id, "cut_off": task.field("cut_off")}
        fields["play_format"] = _typed(task, "play_format")
        event = house.checked(EventFile, {**fields, "edition": task.catalogue.game(game).edition(edition).name})
        key = house.create(task.library, task.db, event)
    except KbError as error:
        return start(task, error)
    task.log(f"Made the event {event.name}", game)
    task.desk.watcher.refresh()
    return task.go("events", game, key, **{name: task.request.parameters.get(name, "") for name in _CARRIED})


def show(task: EditTask, problem: object = None) -> Page:
    game, key = task.request.parts["game"], task.request.parts["event"]
    history = _history(task)
    event = read_model(history.files[0], FORMAT, EventFile)
    rulings = {house.mark(ruling): ruling for ruling in event.rulings}
    if not problem and (asked := rulings.get(task.request.parameters.get("withdraw", ""))):
        effect = "Its link will show it as withdrawn. You can restore it from the event’s editing page."
        back = task.request.urls.path("edit", "events", game, key)
        question = f"Withdraw “{asked.question or asked.text}”?"
        return task.confirm(question, effect, "Withdraw", back, {"withdraw": house.mark(asked)})
    answers: Mapping[str, object] = {"date": datetime.date.today().isoformat(), **task.request.parameters}
    if problem and not task.field("terms"):
        answers = task.form.fields
    elif chosen := rulings.get(task.request.parameters.get("ruling", "")):
        lists = {"about": "; ".join(chosen.about), "overrides": " ".join(chosen.overrides), "see": " ".join(chosen.see)}
        answers = {**answers, **chosen.model_dump(exclude_none=True), **lists, "answer": chosen.answer or chosen.text}
    known = task.catalogue.game(game)
    warnings = list(cut_by_comments(history.files[0]))
    if key in known.events and (warning := cut_off_warning(known.events[key], known.publications)):
        warnings.append(warning)
    if event.play_format and not known.legality.format_called(event.play_format):
        warnings.append(f"The library has no ban list of {event.play_format}, so the briefing can’t check decks by it.")
    return task.page(
        "house",
        problem,
        event=event,
        place=(game, key),
        document_key=history.key,
        rulings=rulings,
        withdrawn=_withdrawn(task, history.key),
        answers=answers,
        options=sorted(map(subject_names.label, known.subjects)),
        editions=list(dict.fromkeys([*(e.name for e in known.playable_editions), event.edition or UNSTATED])),
        warnings=warnings,
        games=[known],
    )


def change(task: EditTask) -> Page | Response:
    game, key = task.request.parts["game"], task.request.parts["event"]
    try:
        if task.field("terms"):
            if conflict := _changed_meanwhile(task):
                return conflict
            fields = {name: _typed(task, name) for name in ("name", "edition", "cut_off", "play_format")}
            house.amend(task.library, task.db, game, key, house.checked(EventFile, {**fields, "game": game}))
            done = "saved"
        elif task.field("withdraw"):
            house.record(task.library, task.db, game, key, None, task.field("withdraw"))
            done = "withdrawn"
        elif task.field("restore"):
            house.record(task.library, task.db, game, key, _restored(task))
            done = "restored"
        else:
            house.record(task.library, task.db, game, key, _ruling(task), task.field("ruling"))
            done = "recorded"
    except KbError as error:
        return show(task, error)
    task.log(f"Changed the event {key}" if done == "saved" else f"A call at {key} is {done}", game)
    task.desk.watcher.refresh()
    return task.go("events", game, key, done=done)


def _changed_meanwhile(task: EditTask) -> Page | None:
    event, parts = read_model(_history(task).files[0], FORMAT, EventFile), task.request.parts
    back = task.request.urls.path("edit", "events", parts["game"], parts["event"])
    terms = {"Name": event.name, "Edition": event.edition, "Cut-off": event.cut_off, "Format": event.play_format}
    return task.changed_meanwhile(terms, back)


def _history(task: EditTask) -> History:
    if history := house.find(task.inventory(), task.request.parts["game"], task.request.parts["event"]):
        return history
    raise NotFoundError("The library has no such event.")


def _withdrawn(task: EditTask, document_key: str) -> dict[str, Entry]:
    """The last text of each of the event's withdrawn calls, by id."""
    game = task.catalogue.game(task.request.parts["game"])
    versions = [document for document in game.documents if document.key == document_key and not document.withdrawn]
    entries = (ruling.entry for document in versions for ruling in task.reader.of_document(document))
    return {entry.id: entry for entry in entries if entry.status == "withdrawn"}


def _restored(task: EditTask) -> WrittenRuling:
    entry = _withdrawn(task, _history(task).key).get(task.field("restore"))
    if not entry:
        raise KbError("That ruling is no longer withdrawn.")
    words = {"question": entry.part("question"), "answer": entry.part("answer"), "text": entry.part("body")}
    see = [ruling for ruling in entry.see if ruling not in entry.overrides]
    links = {"about": [named.name for named in entry.named], "overrides": entry.overrides, "see": see}
    return house.checked(WrittenRuling, {"id": entry.id, "date": entry.date, **words, **links})


def _typed(task: EditTask, name: str) -> str:
    return tidy(task.field(name)).strip()


def _ruling(task: EditTask) -> WrittenRuling:
    """Validate the form and make its house ruling. An unknown name or link is refused while it can be fixed."""
    game = task.catalogue.game(task.request.parts["game"])
    question, answer = _typed(task, "question"), _typed(task, "answer")
    if not answer:
        raise KbError("The call: say what was ruled.")
    about = [name.strip() for name in _typed(task, "about").split(";") if name.strip()]
    if unknown := next((name for name in about if not task.catalogue.names[game.id].only(name)), None):
        raise KbError(f"About: “{unknown}” is not the name of exactly one subject. Pick one from the list as you type.")
    links = {name: _linked(task, name) for name in ("overrides", "see")}
    words = {"question": question, "answer": answer} if question else {"text": answer}
    return house.checked(WrittenRuling, {"date": task.field("date"), **words, "about": about, **links})


def _linked(task: EditTask, name: str) -> list[str]:
    """The ruling ids of the links in this field. Each must be of the game's documents, or of this event's calls."""
    game, key = task.catalogue.game(task.request.parts["game"]), task.request.parts["event"]
    ids = [ruling_id(link) for link in re.findall(r"[^\s,;]+", task.field(name))]
    for wanted in ids:
        documents = [ruling.document for ruling in task.reader.history(task.reader.redirect(wanted) or wanted)]
        if not any(d.game == game.id and (not d.event or d.event.key == key) for d in documents):
            raise KbError(
                f"{name.capitalize()}: {game.name} has no ruling {wanted} that counts at this event. "
                "Paste the link from the ruling’s page."
            )
    return ids


def show_hall(task: EditTask, problem: object = None) -> Page:
    """The page that opens an event to judges, on a hall's network or at the site's public address, and closes it."""
    address = _event_address(task)
    teams = all_teams(task.store)
    return task.page(
        "hall",
        problem,
        event=task.catalogue.event(address),
        team=next((team for team in teams if team.event == address and team.is_open), None),
        addresses=own_addresses() if task.desk.hall else None,
        typed=task.field("address"),
    )


def change_hall(task: EditTask) -> Page | Response:
    address, hall = _event_address(task), task.desk.hall
    task.catalogue.event(address)
    try:
        if task.field("close"):
            close_event(task.store, address)
        elif hall:
            hall.open(address, task.field("address"))
        else:
            open_event(task.store, address, task.request.urls.origin)
    except KbError as error:
        return show_hall(task, error)
    if hall:
        hall.refresh()
    task.log(f"{'Closed' if task.field('close') else 'Opened'} {address} to judges", task.request.parts["game"])
    return task.go("events", *address.split("/"), "hall")


def _event_address(task: EditTask) -> str:
    return f"{task.request.parts['game']}/{task.request.parts['event']}"
