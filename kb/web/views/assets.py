"""The style sheets, the scripts, the icons, and what makes the site an app."""

import json
from functools import cache
from pathlib import Path

from kb.web.request import NotFoundError, RequestContext, Response

_FOLDER = Path(__file__).parents[1] / "static"
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
}
_COLOUR = "#23225f"


@cache
def static_files() -> dict[str, Response]:
    """Read once, so that an address is only ever looked up and never opened."""
    headers = {"cache-control": "public, max-age=600"}
    return {
        path.relative_to(_FOLDER).as_posix(): Response(path.read_bytes(), 200, _TYPES[path.suffix], headers)
        for path in sorted(_FOLDER.rglob("*"))
        if path.suffix in _TYPES
    }


def static(context: RequestContext) -> Response:
    if found := static_files().get(context.request.parts["name"]):
        return found
    raise NotFoundError("There is no such file.")


def service_worker(context: RequestContext) -> Response:
    """At the top, because a worker serves only the addresses below its own."""
    return Response(static_files()["service-worker.js"].body, content_type=_TYPES[".js"])


def manifest(context: RequestContext) -> Response:
    icons = [
        {"src": f"static/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        "name": "Rulings",
        "short_name": "Rulings",
        "description": "The FAQs and errata of tabletop games",
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": _COLOUR,
        "theme_color": _COLOUR,
        "icons": icons,
    }
    return Response(json.dumps(app), content_type="application/manifest+json")
