"""The page that opens an event to judges, on a hall's network or at the site's public address, and closes it."""

from kb.errors import KbError
from kb.team.teams import all_teams, close_event, open_event
from kb.web.edit.task import EditTask
from kb.web.hosting.hall import own_addresses
from kb.web.request import Page, Response


def show(task: EditTask, problem: object = None) -> Page:
    address = _address(task)
    teams = all_teams(task.store)
    return task.page(
        "hall",
        problem,
        event=task.catalogue.event(address),
        team=next((team for team in teams if team.event == address and team.is_open), None),
        addresses=own_addresses() if task.desk.hall else None,
        typed=task.field("address"),
    )


def change(task: EditTask) -> Page | Response:
    address, hall = _address(task), task.desk.hall
    task.catalogue.event(address)
    try:
        if task.field("close"):
            close_event(task.store, address)
        elif hall:
            hall.open(address, task.field("address"))
        else:
            open_event(task.store, address, task.request.urls.origin)
    except KbError as error:
        return show(task, error)
    if hall:
        hall.refresh()
    task.log(f"{'Closed' if task.field('close') else 'Opened'} {address} to judges", task.request.parts["game"])
    return task.go("events", *address.split("/"), "hall")


def _address(task: EditTask) -> str:
    return f"{task.request.parts['game']}/{task.request.parts['event']}"
