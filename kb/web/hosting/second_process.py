"""Keep a second process running that serves on loopback, and that never outlives this one."""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

Serve = Callable[[socket.socket, Callable[[], None]], None]  # is given its socket, and a way to say that it is ready
_NICENESS = 5  # on a full machine, the first process goes first
_START_AFTER, _RESTART_AFTER = 1, 5  # seconds: the first process has its first visitors to answer


class SecondProcess:
    def __init__(self, serve: Serve) -> None:
        self.port: int | None = None
        self._serve = serve

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = threading.Event()
        threading.Thread(target=self._keep_running, args=[stop], name="second process", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _keep_running(self, stop: threading.Event) -> None:
        spawning = multiprocessing.get_context("spawn")  # a fork would copy other threads' locks
        pause = _START_AFTER
        while not stop.wait(pause):
            ours, theirs = spawning.Pipe()
            with ours, theirs, suppress(EOFError, OSError):
                process = spawning.Process(target=_run, args=(self._serve, theirs), daemon=True)
                process.start()
                theirs.close()
                self.port = ours.recv()
                ours.recv()  # nothing more is sent, so this lasts until the process has ended
            self.port, pause = None, _RESTART_AFTER


def _run(serve: Serve, parent: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent.recv()
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches both, and the first one reports it
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(KeyboardInterrupt):
        serve(listener, lambda: parent.send(listener.getsockname()[1]))
