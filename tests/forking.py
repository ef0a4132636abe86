"""Run a server or a script in a process of its own, without waiting seconds for its imports each time.

Each is forked from one process that has imported `tests.preloaded` and has run no command. A test of what happens
as Python starts or exits needs `subprocess` instead.
"""

import importlib
import multiprocessing
import os
import re
import sys
import tempfile
import time
from pathlib import Path

_FORKING = multiprocessing.get_context("forkserver")
_FORKING.set_forkserver_preload(["tests.preloaded"])
_ADDRESS = re.compile(r"Serving (http://\S+:(\d+))/")


def exit_code_of(source, *args):
    """As `python -c SOURCE ARGS` would give."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8", errors="replace") as log:
        process = _start(source, ["-c", *args], log.name)
        process.join()
        print(log.read(), file=sys.stderr)
    return process.exitcode


class Server:
    """Runs a Python script with these arguments, and waits until it says where it is serving."""

    def __init__(self, script, *args):
        self._log = tempfile.NamedTemporaryFile("r", encoding="utf-8", errors="replace")  # noqa: SIM115 (until `stop`)
        self._process = _start(Path(script).read_text("utf-8"), [script, *args], self._log.name)
        while not (found := _ADDRESS.search(self._output())):
            assert self._process.is_alive(), f"The server did not start:\n{self._output()}"
            time.sleep(0.02)
        self.address, self.port = found[1], int(found[2])

    def stop(self):
        self._process.terminate()
        self._wait()

    def kill(self):
        self._process.kill()
        self._wait()

    def _output(self):
        self._log.seek(0)
        return self._log.read()

    def _wait(self):
        self._process.join()
        if not self._log.closed:
            print(self._output(), file=sys.stderr)  # pytest shows it, with any traceback, if the test fails
            self._log.close()


def _start(source, argv, log):
    process = _FORKING.Process(target=_run, args=[source, list(map(str, argv)), dict(os.environ), log], daemon=True)
    process.start()
    return process


def _run(source, argv, environment, log):
    with Path(log).open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    importlib.import_module("tests.preloaded")  # the fork server hides an ImportError, so raise it here
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = argv
    exec(source, {"__name__": "__main__"})
