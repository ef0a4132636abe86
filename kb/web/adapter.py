"""From Datasette's request to a view, and from the view's reply back."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

from datasette import Response

from kb.web.routes import respond
from kb.web.urls import Urls
from kb.web.visit import COOKIE, Asked, View

PLUGIN = "rulings-kb"
EDITOR = "kb.editor"  # the key in a request's scope


def handler(datasette: Any, database: Any, view: View) -> Callable[[Any], Awaitable[Any]]:
    public_url = (datasette.plugin_config(PLUGIN) or {}).get("public_url")
    prefix = datasette.setting("base_url").rstrip("/")

    async def handle(request: Any) -> Any:
        if not await _may_view(datasette, request.actor, database.name):
            return Response.text("You may not view this site.", status=403)
        if request.method not in ("GET", "HEAD"):
            return Response.text("This site is read-only.", status=405, headers={"allow": "GET, HEAD"})
        origin = public_url.rstrip("/") if public_url else f"{request.scheme}://{request.host}{prefix}"
        asked = Asked(
            urls=Urls(prefix, origin, database.route),
            parts={name: unquote(value) for name, value in request.url_vars.items() if value},
            parameters={name: request.args.get(name) for name in request.args},
            remembered=unquote(request.cookies.get(COOKIE, "")),
            as_json=request.path.endswith(".json"),
            editor=request.scope.get(EDITOR),
        )
        reply = await database.execute_fn(lambda connection: respond(connection, view, asked))
        return Response(reply.body, reply.status, reply.headers, reply.content_type)

    return handle


async def _may_view(datasette: Any, actor: object, database: str) -> bool:
    """Datasette leaves it to a plugin to obey its `allow` rules."""
    for action, resource in (("view-database", database), ("view-instance", None)):
        if (allowed := await datasette.permission_allowed(actor, action, resource, default=None)) is not None:
            return bool(allowed)
    return True
