"""The hook that Datasette calls. It does nothing unless one of its databases is a rulings database."""

import re
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any

from datasette import hookimpl
from datasette.utils import tilde_encode

from kb.store.file import is_current


def _rulings_database(datasette: Any) -> Any:
    for database in datasette.databases.values():
        if database.path and not database.is_memory:
            with closing(sqlite3.connect(database.path)) as connection:
                if is_current(connection):
                    return database
    return None


@hookimpl(trylast=True)  # type: ignore[untyped-decorator]
def register_routes(datasette: Any) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
    if not (database := _rulings_database(datasette)):
        return []
    from kb.web.adapter import handler
    from kb.web.routes import ROUTES, not_found

    # Left to Datasette, every mistyped address would print a long traceback.
    theirs = ["-", "favicon", *(known.route for known in datasette.databases.values()), *dict(datasette.static_mounts)]
    elsewhere = rf"^/(?!(?:{'|'.join(re.escape(tilde_encode(name)) for name in theirs)})(?:[/.]|$))"
    return [(pattern, handler(datasette, database, view)) for pattern, view in (*ROUTES, (elsewhere, not_found))]
