"""The routes of the editing pages. Each needs an editor, of the game in its address if it names one."""

from collections.abc import Callable

from kb.team.roles import PUBLISH
from kb.web.edit import events, fields, managing, reviewing, uploading
from kb.web.edit.task import EditTask
from kb.web.request import Page, Response
from kb.web.task import Routes, Step

_Run = Callable[[EditTask], Page | Response]
_DRAFT = r"/edit/(?P<draft>[0-9a-f]{1,16})"
_GAME = r"/edit/library/(?P<game>[a-z0-9-]+)"
_DOCUMENT = rf"{_GAME}/(?P<document>[a-z0-9-]+)"
_EVENT = r"/edit/events/(?P<game>[a-z0-9-]+)/(?P<event>[a-z0-9-]+)"
_STEPS: list[tuple[str, dict[str, _Run]]] = [
    (r"^/edit/?$", {"GET": uploading.start, "POST": uploading.upload}),
    (r"^/edit/undo$", {"GET": uploading.ask_to_undo, "POST": uploading.undo}),
    (r"^/edit/library$", {"GET": managing.games}),
    (rf"^{_GAME}$", {"GET": managing.game, "POST": managing.rename}),
    (rf"^{_DOCUMENT}$", {"GET": managing.document, "POST": managing.describe}),
    (rf"^{_DOCUMENT}/fields$", {"GET": fields.show, "POST": fields.choose}),
    (rf"^{_DOCUMENT}/reading$", {"GET": reviewing.show, "POST": reviewing.fix}),
    (rf"^{_DOCUMENT}/(?P<action>remove|purge)$", {"GET": managing.ask, "POST": managing.act}),
    (rf"^{_DOCUMENT}/(?P<action>restore)$", {"POST": managing.act}),
    (r"^/edit/events$", {"GET": events.start, "POST": events.create}),
    (rf"^{_EVENT}$", {"GET": events.show, "POST": events.change}),
    (rf"^{_EVENT}/hall$", {"GET": events.show_hall, "POST": events.change_hall}),
    (rf"^{_DRAFT}$", {"GET": uploading.details, "POST": uploading.describe}),
    (rf"^{_DRAFT}/place$", {"GET": uploading.question, "POST": uploading.place}),
    (rf"^{_DRAFT}/fields$", {"GET": fields.show, "POST": fields.choose}),
    (rf"^{_DRAFT}/preview$", {"GET": reviewing.show, "POST": reviewing.fix}),
    (rf"^{_DRAFT}/discard$", {"POST": uploading.discard}),
    (rf"^{_DRAFT}/publish$", {"POST": reviewing.publish}),
]


def _step(run: _Run) -> Step:
    return Step(lambda task: run(EditTask(**vars(task))), PUBLISH, "library")


ROUTES: Routes = [(pattern, {method: _step(run) for method, run in steps.items()}) for pattern, steps in _STEPS]
