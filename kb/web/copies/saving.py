"""Bundle a game into the one file that a browser saves. It is downloaded compressed, and in parts: see `parts.py`."""

import json
import re
from collections.abc import Iterable

from kb.errors import KbError
from kb.model import Game
from kb.store.queries import Reader
from kb.web.copies.packing import Lines, compressed
from kb.web.copies.snapshot import BINARY, JSON, File, Snapshot
from kb.web.copies.versions import version_of
from kb.web.playing import play_choices
from kb.web.request import Page, RequestContext, Response, View
from kb.web.urls import ORIGIN, ROOT, Urls

MOST_RENDERINGS = 40_000  # entries times tables: about a minute of the server's time, and 50 MB on a phone
_PAGES = ("text/", "application/json", "application/manifest", "image/svg")
_PICTURE = re.compile(r'<figure class="card-picture">.*?</figure>')


def about(reader: Reader, game: Game) -> Response:
    """The game's name and version as JSON. A browser asks at every visit, and saves it again if the version changed."""
    summary = {
        "game": game.id,
        "name": game.name,
        "version": version_of(reader, game),
        "refusal": refusal(reader, game),
    }
    return Response(json.dumps(summary), content_type=JSON)


def refusal(reader: Reader, game: Game) -> str | None:
    """Why the game is too large to save, or None if it can be saved."""
    tables = (1 + len(play_choices(game))) * (1 + len(game.coming_days))
    is_too_large = sum(reader.entry_counts(game.id).values()) * tables > MOST_RENDERINGS
    return f"{game.name} is too large to save on a phone, with its editions and events." if is_too_large else None


def bundle(snapshot: Snapshot, game: Game, files: Iterable[File]) -> Response:
    """Pack the game's `files` with the shared pages. Feeds, pictures, originals and QR codes are left out.

    A browser draws QR codes itself.
    """
    lines, pages = Lines(), {}
    missing = ("/not-saved", snapshot.render(Page("not_saved.html", {}, dict)))
    for path, response in (missing, *snapshot.shared(), *files):
        if response.content_type.startswith(_PAGES) and not path.endswith("/qr.svg"):
            text = response.body if isinstance(response.body, str) else response.body.decode()
            pages[path] = [response.content_type, lines.pack(_PICTURE.sub("", text))]
    saved = {
        "version": version_of(snapshot.reader, game),
        "pages": pages,
        "aliases": {alias: target for alias, target in snapshot.aliases.items() if target in pages},
        "lines": lines.as_json(),
    }
    return Response(compressed(saved), content_type=BINARY)


def about_view(context: RequestContext) -> Response:
    return about(context.reader, context.game())


def bundle_key(reader: Reader, game: str) -> str | None:
    """The key under which a server caches the copy. It stays the same after a build that doesn't change the game."""
    known = reader.catalogue.games.get(game)
    return version_of(reader, known) if known else None


def bundle_view(context: RequestContext) -> Response:
    """The whole copy, which is the same for every visitor. A server keeps it, and sends what `parts.pick` cuts out."""
    game, reader = context.game(), Reader(context.reader.db, context.reader.catalogue)
    if refused := refusal(reader, game):
        raise KbError(refused)
    snapshot = Snapshot(reader, Urls(ROOT, ORIGIN))
    return bundle(snapshot, game, snapshot.of_game(game))


ROUTES: list[tuple[str, View]] = [
    (r"^/offline/(?P<game>[^/.]+)\.json$", about_view),
    (r"^/offline/(?P<game>[^/.]+)/copy\.json$", bundle_view),
    (r"^/offline/(?P<game>[^/.]+)/parts/(?P<part>[^/.]+)\.bin$", bundle_view),
]
