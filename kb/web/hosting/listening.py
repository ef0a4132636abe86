"""Open a listening socket, and make the uvicorn server for it."""

import errno
import socket

import uvicorn

from kb.errors import KbError
from kb.web.hosting.asgi import App


def listen(host: str, port: int) -> socket.socket:
    """Open the port. This is done before a build, so that a port in use is reported at once."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise KbError(f"Port {port} is taken. Choose another with --port.") from error
        if error.errno == errno.EADDRNOTAVAIL:
            raise KbError(f"Can't listen on {host}: it is not this computer's address on any network.") from error
        raise KbError(f"Can't listen on {host}: {error}") from error
    # Otherwise each reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: App) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on", server_header=False))
