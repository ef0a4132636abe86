"""Serve the database as a download. Datasette does that only for an immutable one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from datasette import Response
from datasette.utils import tilde_encode
from datasette.utils.asgi import AsgiStream

from kb.web.hosting.access import Access
from kb.web.hosting.live_database import LiveDatabase

_CHUNK = 1 << 18


def handler(datasette: Any, database: LiveDatabase) -> Callable[[Any], Awaitable[Any]]:
    access = Access(datasette, database.name)

    async def download(request: Any) -> Any:
        if not await access.may_download(request.actor):
            return Response.text("You may not download this database.", status=403)
        build = database.build

        async def stream(writer: Any) -> None:
            for offset in range(0, build.size if request.method != "HEAD" else 0, _CHUNK):
                chunk = await asyncio.to_thread(build.read, offset, _CHUNK)
                await writer.send({"type": "http.response.body", "body": chunk, "more_body": True})

        disposition = f'attachment; filename="{tilde_encode(database.name)}.db"'
        headers = {"content-disposition": disposition, "content-length": str(build.size)}
        return AsgiStream(stream, headers=headers, content_type="application/vnd.sqlite3")

    return download
