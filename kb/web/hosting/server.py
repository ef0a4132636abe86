"""Run Datasette on a database, as `kb serve` does."""

import errno
import gc
import socket
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import uvicorn
import yaml
from datasette.app import Datasette

from kb.errors import KbError
from kb.library.folder import PACKAGE
from kb.pipeline.watch import Watcher
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading
from kb.web.edit.guard import is_loopback
from kb.web.hosting.adapter import PLUGIN
from kb.web.hosting.long_pages import LongPages
from kb.web.hosting.second_process import SecondProcess
from kb.web.urls import checked_origin

# A wheel carries it inside the package; a clone has it beside the package.
_METADATA = next(path for path in (PACKAGE / "metadata.yml", PACKAGE.parent / "metadata.yml") if path.exists())


def site(db: Path, public_url: str | None = None) -> Any:
    metadata = yaml.safe_load(_METADATA.read_text(encoding="utf-8"))
    settings = {}
    if public_url:
        metadata["plugins"] = {PLUGIN: {"public_url": checked_origin(public_url)}}
        settings["base_url"] = urlsplit(public_url).path.rstrip("/") + "/"
    # Datasette names a database after its file, and metadata.yml describes one called kb.
    metadata["databases"] = {db.stem: metadata["databases"]["kb"]}
    return Datasette([str(db)], metadata=metadata, settings=settings)


def listen(host: str, port: int) -> socket.socket:
    """Take the port before a build, so that nobody waits for one only to hear that the port is taken."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        raise KbError(
            f"Port {port} is taken. Choose another with --port." if taken else f"Can't listen on {host}: {error}"
        ) from error
    # Otherwise each reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def check_may_edit(host: str, public_url: str | None) -> None:
    """The editing pages have no login, so nobody else may be able to reach them."""
    if not is_loopback(host):
        raise KbError(f"--edit is for this computer alone, and others could reach {host}. Leave out --edit or --host.")
    if public_url:
        raise KbError("--edit is not for a public site. Leave out --edit, or --public-url and KB_PUBLIC_URL.")


def run(
    watcher: Watcher, listener: socket.socket, public_url: str | None, edit: bool, announce: Callable[[str], None]
) -> None:
    db = watcher.db
    app = site(db, public_url).app()
    second = SecondProcess(partial(_serve_long_pages, db, public_url))
    if edit:
        from kb.web.hosting.editing_pages import EditingPages  # slow to import, and a public site has no use for it

        app = EditingPages(app, watcher)  # for one person, who keeps nobody else waiting
    else:
        app = LongPages(app, urlsplit(public_url or "").path.rstrip("/"), lambda: second.port)
    with closing(connect(db)) as connection, reading(connection) as reader:
        model_for(reader)  # so that the first search does not wait for it
    host, port = listener.getsockname()[:2]
    announce(f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/")
    with suppress(KeyboardInterrupt), watcher.watching(), nullcontext() if edit else second.running():
        _serve(app, listener)


def _serve_long_pages(db: Path, public_url: str | None, listener: socket.socket, ready: Callable[[], None]) -> None:
    app = site(db, public_url).app()
    ready()
    _serve(app, listener)


def _serve(app: Any, listener: socket.socket) -> None:
    gc.freeze()  # what is loaded by now stays, and looking through it for garbage would slow each request
    gc.set_threshold(10_000)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on", server_header=False)).run([listener])
