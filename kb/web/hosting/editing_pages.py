"""Answer the editing pages' addresses, and pass every other request on to Datasette."""

import asyncio
import re
from contextlib import closing
from dataclasses import replace
from urllib.parse import parse_qsl

from datasette import Response as DatasetteResponse
from datasette.utils import tilde_encode

from kb.errors import KbError
from kb.pipeline.watch import Watcher
from kb.store.file import connect
from kb.store.queries import reading
from kb.web.edit import events, fields, managing, opening, reviewing, steps
from kb.web.edit.desk import Desk, Step, Task
from kb.web.edit.forms import Form, read_form
from kb.web.edit.guard import refusal
from kb.web.hosting.asgi import EDITOR, App, Receive, Scope, Send, headers_of
from kb.web.hosting.hall import Hall
from kb.web.policy import HEADERS
from kb.web.render import templating
from kb.web.request import Editor, NotFoundError, Page, Request, RequestContext, Response
from kb.web.urls import Urls

_DRAFT = r"/edit/(?P<draft>[0-9a-f]+)"
_GAME = r"/edit/library/(?P<game>[a-z0-9-]+)"
_DOCUMENT = rf"{_GAME}/(?P<document>[a-z0-9-]+)"
_EVENT = r"/edit/events/(?P<game>[a-z0-9-]+)/(?P<event>[a-z0-9-]+)"
ROUTES: list[tuple[str, dict[str, Step]]] = [
    (r"^/edit/?$", {"GET": steps.start, "POST": steps.upload}),
    (r"^/edit/undo$", {"GET": steps.ask_to_undo, "POST": steps.undo}),
    (r"^/edit/library$", {"GET": managing.games}),
    (rf"^{_GAME}$", {"GET": managing.game, "POST": managing.rename}),
    (rf"^{_DOCUMENT}$", {"GET": managing.document, "POST": managing.describe}),
    (rf"^{_DOCUMENT}/fields$", {"GET": fields.show, "POST": fields.choose}),
    (rf"^{_DOCUMENT}/reading$", {"GET": reviewing.show, "POST": reviewing.fix}),
    (rf"^{_DOCUMENT}/(?P<action>remove|purge)$", {"GET": managing.ask, "POST": managing.act}),
    (rf"^{_DOCUMENT}/(?P<action>restore)$", {"POST": managing.act}),
    (r"^/edit/events$", {"GET": events.start, "POST": events.create}),
    (rf"^{_EVENT}$", {"GET": events.show, "POST": events.change}),
    (rf"^{_EVENT}/hall$", {"GET": opening.show, "POST": opening.change}),
    (rf"^{_DRAFT}$", {"GET": steps.details, "POST": steps.describe}),
    (rf"^{_DRAFT}/place$", {"GET": steps.question, "POST": steps.place}),
    (rf"^{_DRAFT}/fields$", {"GET": fields.show, "POST": fields.choose}),
    (rf"^{_DRAFT}/preview$", {"GET": reviewing.show, "POST": reviewing.fix}),
    (rf"^{_DRAFT}/publish$", {"POST": reviewing.publish}),
]
_HEADERS = {**HEADERS, "cache-control": "no-store"}


class EditingPages:
    def __init__(self, site: App, watcher: Watcher, hall: Hall) -> None:
        self._site, self._watcher, self._desk = site, watcher, Desk(watcher, hall)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._site(scope, receive, send)
        refused = refusal(scope)
        found = next(((match, by) for pattern, by in ROUTES if (match := re.match(pattern, scope["path"]))), None)
        if not found:
            editor = None if refused else self._editor()
            return await self._site({**scope, EDITOR: editor}, receive, send)
        match, by_method = found
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        if refused:
            response = Response(refused, 403, "text/plain; charset=utf-8")
        elif method not in by_method:
            response = Response(
                "Use the page's buttons.", 405, "text/plain; charset=utf-8", {"allow": ", ".join(by_method)}
            )
        else:
            headers = headers_of(scope)
            form = await read_form(headers, receive) if method == "POST" else Form()
            urls = Urls("", f"http://{headers['host']}", tilde_encode(self._watcher.db.stem))
            request = Request(urls, match.groupdict(), dict(parse_qsl(scope["query_string"].decode("latin-1"))))
            # In a thread, so that the site goes on answering while a document is read.
            response = await asyncio.to_thread(self._respond, by_method[method], request, form)
        await DatasetteResponse(
            response.body, response.status, {**_HEADERS, **response.headers}, response.content_type
        ).asgi_send(send)
        return None

    def _editor(self) -> Editor:
        return Editor(self._watcher.failure, tuple(self._watcher.bad_files), self._desk.hall.failure)

    def _respond(self, step: Step, request: Request, form: Form) -> Response:
        with self._watcher.turn, closing(connect(self._watcher.db)) as connection:
            # No transaction may stay open during a step: a rebuild would wait for it.
            with reading(connection) as reader:
                task = Task(self._desk, request, form, reader.catalogue)
            try:
                page = step(task)
            except (KbError, OSError) as error:
                status = 404 if isinstance(error, NotFoundError) else 400
                page = Page("edit/error.html", {"problem": str(error)}, dict, status)
            if isinstance(page, Response):
                return page
            with reading(connection) as reader:
                context = RequestContext(replace(request, editor=self._editor()), reader, request.urls)
                return Response(templating.render(page, context), page.status)
