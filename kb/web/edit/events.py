"""The pages that make an event, and record, correct or withdraw its house rulings."""

import datetime
import re
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from kb.editing import house
from kb.errors import KbError
from kb.library.files import read_model
from kb.model import subject_names
from kb.model.event_file import FORMAT, EventFile, HouseRuling
from kb.pipeline.load_event import ruling_id
from kb.store.file import connect
from kb.store.queries import reading
from kb.text.decode import tidy
from kb.web.edit.desk import Task
from kb.web.request import NotFoundError, Page, Response

_CARRIED = ("question", "overrides")  # from the page where the judge chose to make a call


def start(task: Task, problem: object = None) -> Page:
    asked = task.request.parameters
    games = [game for game in task.catalogue.games.values() if asked.get("game", game.id) == game.id]
    carried = {name: asked.get(name) for name in _CARRIED}
    return task.page("events", problem, games=games, carried=carried, answers=task.form.fields)


def create(task: Task) -> Page | Response:
    game, _, edition = task.field("play").partition("/")
    try:
        said = {"name": _typed(task, "name"), "game": task.catalogue.game(game).id, "cut_off": task.field("cut_off")}
        event = house.checked(EventFile, {**said, "edition": task.catalogue.game(game).edition(edition).name})
        key = house.create(task.library, event)
    except KbError as error:
        return start(task, task.form.problem or error)
    task.desk.watcher.refresh()
    return task.go("events", game, key, **{name: task.request.parameters.get(name, "") for name in _CARRIED})


def show(task: Task, problem: object = None) -> Page:
    game, key = task.request.parts["game"], task.request.parts["event"]
    event = read_model(_file(task), FORMAT, EventFile)
    rulings = {house.mark(ruling): ruling for ruling in event.rulings}
    answers: Mapping[str, object] = {"date": datetime.date.today().isoformat(), **task.request.parameters}
    if problem:
        answers = task.form.fields
    elif chosen := rulings.get(task.request.parameters.get("ruling", "")):
        lists = {"about": "; ".join(chosen.about), "overrides": " ".join(chosen.overrides)}
        answers = {**answers, **chosen.model_dump(exclude_none=True), **lists, "answer": chosen.answer or chosen.text}
    options = sorted(map(subject_names.label, task.catalogue.game(game).subjects))
    return task.page(
        "house", problem, event=event, place=(game, key), rulings=rulings, answers=answers, options=options
    )


def change(task: Task) -> Page | Response:
    try:
        ruling = None if task.field("withdraw") else _ruling(task)
        house.record(task.library, _file(task), ruling, task.field("withdraw") or task.field("ruling"))
    except KbError as error:
        return show(task, task.form.problem or error)
    task.desk.watcher.refresh()
    return task.go(
        "events", task.request.parts["game"], task.request.parts["event"], done="recorded" if ruling else "withdrawn"
    )


def _file(task: Task) -> Path:
    if path := house.find(task.library, task.request.parts["game"], task.request.parts["event"]):
        return path
    raise NotFoundError("The library has no such event.")


def _typed(task: Task, name: str) -> str:
    return tidy(task.field(name)).strip()


def _ruling(task: Task) -> HouseRuling:
    """A name or a link that leads nowhere is refused here, while its writer can still mend it."""
    game, question, answer = (
        task.catalogue.game(task.request.parts["game"]),
        _typed(task, "question"),
        _typed(task, "answer"),
    )
    if not answer:
        raise KbError("The call: say what was ruled.")
    about = [name.strip() for name in _typed(task, "about").split(";") if name.strip()]
    if unknown := next((name for name in about if not task.catalogue.names[game.id].only(name)), None):
        raise KbError(f"About: “{unknown}” is not the name of exactly one subject. Pick one from the list as you type.")
    overrides = [ruling_id(link) for link in re.findall(r"[^\s,;]+", task.field("overrides"))]
    with closing(connect(task.desk.watcher.db)) as connection, reading(connection) as reader:
        for wanted in overrides:
            documents = [ruling.document for ruling in reader.history(reader.redirect(wanted) or wanted)]
            if not any(document.game == game.id and not document.event for document in documents):
                raise KbError(f"Overrides: {game.name} has no ruling {wanted}. Paste the link from the ruling’s page.")
    words = {"question": question, "answer": answer} if question else {"text": answer}
    return house.checked(HouseRuling, {"date": task.field("date"), **words, "about": about, "overrides": overrides})
