"""The page that opens an event to the hall's network, and closes it."""

from kb.errors import KbError
from kb.team.store import TeamStore
from kb.team.teams import all_teams, close_event
from kb.web.edit.desk import Task
from kb.web.hosting.hall import own_addresses
from kb.web.request import Page, Response


def show(task: Task, problem: object = None) -> Page:
    address = _address(task)
    teams = all_teams(TeamStore(task.desk.watcher.folder))
    return task.page(
        "hall",
        problem,
        event=task.catalogue.event(address),
        team=next((team for team in teams if team.event == address and team.is_open), None),
        addresses=own_addresses(),
        typed=task.field("address"),
    )


def change(task: Task) -> Page | Response:
    address, hall = _address(task), task.desk.hall
    task.catalogue.event(address)
    try:
        if task.field("close"):
            close_event(TeamStore(task.desk.watcher.folder), address)
            hall.refresh()
        else:
            hall.open(address, task.field("address"))
    except KbError as error:
        return show(task, task.form.problem or error)
    return task.go("events", *address.split("/"), "hall")


def _address(task: Task) -> str:
    return f"{task.request.parts['game']}/{task.request.parts['event']}"
