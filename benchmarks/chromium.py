"""A real Chromium, and a static host for it to visit. The browser tests use them too."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, BrowserType, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Chromium loads its address bar's menus as web pages for each window, which doubles the cost of opening one.
_MENUS = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI"]
# A second --disable-features replaces Playwright's, so these repeat what it needs or what would call other hosts.
_PLAYWRIGHTS = """AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    ThirdPartyStoragePartitioning""".split()


def installed() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def headless_shell() -> str | None:
    """Chromium's engine without its windows and menus. It opens pages in much less time."""
    return shutil.which("chromium-headless-shell") or shutil.which("chrome-headless-shell")


def launch(chromium: BrowserType, program: str | None = None) -> Browser:
    args = [*_QUIET, f"--disable-features={','.join(_PLAYWRIGHTS + _MENUS)}"]
    return chromium.launch(executable_path=program or installed(), args=args)


@contextmanager
def launched(program: str | None = None) -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright.chromium, program) as browser:
        yield browser


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """A line for each request would bury the results."""


@contextmanager
def hosting(folder: Path, port: int = 0) -> Iterator[str]:
    """The plainest of hosts: it compresses nothing and rewrites nothing."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Files, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
