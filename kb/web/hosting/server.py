"""Run Datasette on a database, as `kb serve` does."""

import secrets
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from datasette.app import Datasette

from kb.editing.uploads import Uploads
from kb.errors import KbError
from kb.library.files import write_atomically
from kb.library.folder import PACKAGE
from kb.pipeline.waking import Job
from kb.pipeline.watch import Watcher
from kb.read import images, limits
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading
from kb.team.asking import delete_expired
from kb.team.filing import CallFiler
from kb.team.publishing import finish_interrupted
from kb.team.roles import MANAGE_SITE, PUBLISH, Grant, allows
from kb.team.store import TeamStore, make_private
from kb.web.desk.announcing import Announcer
from kb.web.hosting.actors import actor_of, grants_of
from kb.web.hosting.asgi import PLUGIN, App, Scope
from kb.web.hosting.body_limit import BodyLimit
from kb.web.hosting.hall import Hall
from kb.web.hosting.listening import server_for
from kb.web.hosting.local import is_loopback
from kb.web.task import Desk
from kb.web.urls import checked_origin

# A wheel carries it inside the package; a clone has it beside the package.
_METADATA = next(path for path in (PACKAGE / "metadata.yml", PACKAGE.parent / "metadata.yml") if path.exists())


class _Site(Datasette):  # type: ignore[misc]
    def __init__(self, desk: Desk | None, *args: Any, **kwargs: Any) -> None:
        self.desk = desk  # before Datasette calls any hook
        super().__init__(*args, **kwargs)


def site(db: Path, public_url: str | None = None, desk: Desk | None = None, secret: str | None = None) -> Any:
    """Make the Datasette for a database. With a `desk`, people may sign in and write."""
    metadata = yaml.safe_load(_METADATA.read_text(encoding="utf-8"))
    settings, plugin_config = {}, {}
    if public_url:
        plugin_config["public_url"] = checked_origin(public_url)
        settings["base_url"] = urlsplit(public_url).path.rstrip("/") + "/"
    metadata["plugins"] = {PLUGIN: plugin_config}
    # Datasette names a database after its file, and metadata.yml describes one called kb.
    metadata["databases"] = {db.stem: metadata["databases"]["kb"]}
    return _Site(desk, [str(db)], metadata=metadata, settings=settings, secret=secret)


def app_for(watcher: Watcher, public_url: str | None, hall: Hall | None = None) -> App:
    """Make the ASGI app of `kb serve`. With a `hall`, whoever uses this computer may edit."""
    private = watcher.db.with_name(f"{watcher.db.name}.private")
    desk = Desk(watcher, Uploads(private / "uploads"), hall, is_secure=(public_url or "").startswith("https://"))
    datasette = site(watcher.db, public_url, desk, _stored_secret(private))

    def largest_file(scope: Scope) -> int:
        uploads = {"edit": (PUBLISH, limits.MOST_BYTES), "desk/settings": (MANAGE_SITE, images.MOST_BYTES)}
        for address, (permission, largest) in uploads.items():
            if scope["path"].rstrip("/") in (f"/{address}", datasette.setting("base_url") + address):
                grants = grants_of(actor_of(desk, scope))
                return largest if any(allows([Grant(grant.role)], permission, "") for grant in grants) else 0
        return 0

    return BodyLimit(datasette.app(), largest_file)


def _stored_secret(private: Path) -> str | None:
    """The secret that signs CSRF tokens. It is stored so that a restart does not invalidate every open form."""
    with suppress(OSError):  # a site that can't write has no forms
        path = make_private(private) / "secret"
        if not path.exists():
            write_atomically(path, secrets.token_hex(32).encode())
        return path.read_text("ascii")
    return None


def check_may_edit(host: str, public_url: str | None) -> None:
    """Refuse --edit on a site that others can reach, since it lets this computer edit with no sign-in."""
    if not is_loopback(host):
        raise KbError(f"--edit is for this computer alone, and others could reach {host}. Leave out --edit or --host.")
    if public_url:
        raise KbError("--edit is not for a public site. Leave out --edit, or --public-url and KB_PUBLIC_URL.")


def run(
    watcher: Watcher, listener: socket.socket, public_url: str | None, edit: bool, say: Callable[[str], None]
) -> None:
    host, port = listener.getsockname()[:2]
    store = TeamStore(watcher.folder)
    hall = Hall(store, port, partial(app_for, watcher), say) if edit else None
    app = app_for(watcher, public_url, hall)
    with suppress(KbError):  # the team's pages say why its records can't be read
        finish_interrupted(store, watcher)
    with closing(connect(watcher.db)) as connection, reading(connection) as reader:
        model_for(reader)  # so that the first search does not wait for it
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    jobs: list[Job] = [CallFiler(store, watcher).file_if_due, lambda: delete_expired(store)]
    if hall:
        jobs.append(hall.keep_listening)
    if public_url:
        jobs.append(Announcer(store, watcher.db, public_url).announce)
    # A request releases the GIL at each row that it reads, and by default a rebuild would then hold it for 5 ms.
    sys.setswitchinterval(0.0002)
    with suppress(KeyboardInterrupt):
        say(f"Serving {address} (Ctrl+C stops it)")
        with watcher.watching(*jobs):
            if edit or store.path.exists():  # someone may write here
                threading.Thread(target=watcher.warm_up, name="warm-up", daemon=True).start()
            server_for(app).run([listener])
