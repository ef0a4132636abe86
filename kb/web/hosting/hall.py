"""Serve the site on a hall's network, beside editing pages that stay on loopback.

Each address has its own Datasette, which accepts only sign-ins to events.
"""

import socket
import threading
from collections.abc import Callable
from contextlib import closing
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import ifaddr
import uvicorn

from kb.errors import KbError
from kb.team.store import TeamStore
from kb.team.teams import all_teams, open_event
from kb.web.hosting.asgi import App
from kb.web.hosting.listening import listen, server_for

_RETRY_AFTER = 1  # seconds


def own_addresses() -> dict[str, str]:
    """This computer's address on each private network, with the name of its adapter."""
    found = {}
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if address.is_private and not (address.is_loopback or address.is_link_local):
                found[str(address)] = adapter.nice_name
    # The likeliest first: routers and hotspots mostly give 192.168, and containers use 172.
    return dict(sorted(found.items(), key=lambda item: (not item[0].startswith("192."), item[0].startswith("172."))))


class Hall:
    def __init__(self, store: TeamStore, port: int, app_at: Callable[[str], App], say: Callable[[str], None]) -> None:
        self.failure: str | None = None  # why an open event's address does not answer
        self._store, self._port, self._app_at, self._say = store, port, app_at, say
        self._servers: dict[str, uvicorn.Server] = {}
        self._changing = threading.RLock()

    def open(self, event: str, host: str) -> None:
        try:
            address = IPv4Address(host.strip())
        except ValueError as error:
            raise KbError("Address: give this computer’s address in the hall, such as 192.168.1.20.") from error
        if address.is_unspecified or address.is_multicast:
            raise KbError(f"Address: no phone can open {address}. Give this computer’s own address.")
        site = f"http://{address}:{self._port}"
        with self._changing:
            self._start(site)
            open_event(self._store, event, site, is_in_hall=True)
            self.refresh()

    def refresh(self) -> None:
        """Listen at the address of each open event, and at no other."""
        with self._changing:
            wanted = {team.site for team in all_teams(self._store) if team.is_open and team.is_in_hall}
            for site in self._servers.keys() - wanted:
                self._servers.pop(site).should_exit = True
            failure = None
            for site in sorted(wanted):
                try:
                    self._start(site)
                except KbError as error:
                    failure = f"Phones can’t reach {site}. {error}"
            if failure and failure != self.failure:
                self._say(failure)
            self.failure = failure

    def keep_listening(self) -> float | None:
        """A background job that refreshes. After a failure it retries soon, as nothing signals the network's return."""
        self.refresh()
        return _RETRY_AFTER if self.failure else None

    def _start(self, site: str) -> None:
        if site in self._servers:
            return
        place = urlsplit(site)
        listener = listen(place.hostname or "", place.port or 80)
        server = self._servers[site] = server_for(self._app_at(site))
        threading.Thread(target=_serve, args=[server, listener], name="hall", daemon=True).start()
        self._say(f"Open to the hall at {site}/")


def _serve(server: uvicorn.Server, listener: socket.socket) -> None:
    with closing(listener):
        server.run([listener])
