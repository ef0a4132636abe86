"""Run Datasette's table pages on a second event loop.

Datasette renders a table on the loop, and a long one would keep every ruling waiting for a second.
"""

import asyncio
import threading
from collections.abc import Awaitable
from functools import cache
from typing import TypeVar

from kb.web.hosting.asgi import App, Receive, Scope, Send

T = TypeVar("T")


async def on_side_loop(app: App, scope: Scope, receive: Receive, send: Send) -> None:
    """Run the app on the second loop. `receive` and `send` stay on the server's loop, which owns the connection."""
    main = asyncio.get_running_loop()
    await _on(_side_loop(), app(scope, lambda: _on(main, receive()), lambda message: _on(main, send(message))))


async def _on(loop: asyncio.AbstractEventLoop, work: Awaitable[T]) -> T:
    async def awaited() -> T:
        return await work

    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(awaited(), loop))


@cache
def _side_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="kb-tables", daemon=True).start()
    return loop
