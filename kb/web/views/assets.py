"""Serve the style sheets, scripts and icons, and the manifest and service worker that make the site an app."""

import json
import re
from functools import cache
from pathlib import Path

from kb.model.colours import Shades, dark_shades, light_shades
from kb.model.settings import DEFAULT_COLOUR, Settings
from kb.store.pictures import icon
from kb.store.queries import Reader
from kb.web.request import NotFoundError, RequestContext, Response

_FOLDER = Path(__file__).parents[1] / "static"
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
}
_CACHED = {"cache-control": "public, max-age=600"}
_WORKER_MODULES = ("storage", "downloading", "saving", "answering", "main")  # each after those that it imports
_IMPORT_OR_EXPORT = re.compile(r"^import .*\n|^export ", re.MULTILINE)
_CUSTOM_FILES = ("theme.css", "icon-192.png", "icon-512.png")  # these depend on the site's colour and logo


@cache
def static_files() -> dict[str, Response]:
    """Every static file, by name. They are read once, so that a requested path is never opened on disk."""
    return {
        path.relative_to(_FOLDER).as_posix(): Response(path.read_bytes(), 200, _TYPES[path.suffix], _CACHED)
        for path in sorted(_FOLDER.rglob("*"))
        if path.suffix in _TYPES and path.parent.name != "worker"
    }


def site_files(reader: Reader) -> dict[str, Response]:
    """The static files, with the site's custom theme and icons in place of the defaults."""
    return static_files() | {name: file for name in _CUSTOM_FILES if (file := _custom_file(reader, name))}


def _custom_file(reader: Reader, name: str) -> Response | None:
    settings = reader.catalogue.settings
    if name == "theme.css":
        return Response(_theme(settings.colour), 200, _TYPES[".css"], _CACHED) if settings.colour else None
    content = icon(reader.db, name) if name in _CUSTOM_FILES else None
    return Response(content, content_type=_TYPES[".png"]) if content else None


def _theme(colour: str) -> str:
    def rule(shades: Shades) -> str:
        return f":root {{ --accent: {shades.accent}; --bar: {shades.bar}; }}"

    dark = f"@media screen and (prefers-color-scheme: dark) {{ {rule(dark_shades(colour))} }}"
    return f"{rule(light_shades(colour))}\n{dark}\n"


def description(settings: Settings) -> str:
    return " ".join((settings.welcome or "The FAQs and errata of tabletop games").split())


def static(context: RequestContext) -> Response:
    name = context.request.parts["name"]
    if found := _custom_file(context.reader, name) or static_files().get(name):
        return found
    raise NotFoundError("There is no such file.")


def service_worker(context: RequestContext) -> Response:
    """The modules in `static/worker/`, joined into one classic script.

    Many browsers can't run a module as a worker, and `importScripts` may get an old part from the HTTP cache.
    The script is served at the top of the site, because a worker handles only the addresses below its own.
    """
    source = "\n".join((_FOLDER / "worker" / f"{name}.js").read_text("utf-8") for name in _WORKER_MODULES)
    script = '"use strict";\n' + _IMPORT_OR_EXPORT.sub("", source)
    return Response(script.encode(), content_type=_TYPES[".js"])


def manifest(context: RequestContext) -> Response:
    settings = context.reader.catalogue.settings
    colour = settings.colour or DEFAULT_COLOUR
    icons = [
        {"src": f"static/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
        if not (settings.logo and (size, purpose) == (192, "maskable"))  # that one has no margin to cut off
    ]
    app = {
        "name": settings.name,
        "short_name": settings.name,
        "description": description(settings),
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": colour,
        "theme_color": colour,
        "icons": icons,
    }
    return Response(json.dumps(app), content_type="application/manifest+json")
