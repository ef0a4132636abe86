"""Write the site as files. Links are relative, so that it works at any depth of any static host."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from filelock import FileLock

from kb.errors import KbError
from kb.model import Game
from kb.pipeline.progress import Progress
from kb.store.file import connect
from kb.store.queries import reading
from kb.text.fingerprint import short_hash
from kb.web.copies import for_other_sites, host_limits, parts, saving, site_record
from kb.web.copies.site_record import WrittenFiles
from kb.web.copies.snapshot import BINARY, File, Snapshot
from kb.web.copies.versions import version_of
from kb.web.request import Page, Response
from kb.web.urls import FILES, ORIGIN, ROOT, Urls

_STAGED = ".rulings-site.new"  # there only during a run
_FOR_SCRIPTS = ("/variants/", "/offline/")  # a script fetches these, and puts the site's address in
_PREVIEW = re.compile(
    r'<meta (?:name="description"|property="og:|name="twitter:)[^>]*>\n|<link [^>]*json\+oembed[^>]*>\n'
)


def write_site(db: Path, folder: Path, public_url: str | None, progress: Progress) -> int:
    """Write the site, and return its number of files. All are staged before any file of the last run is touched."""
    with closing(connect(db)) as connection, reading(connection) as reader:
        _check_folder_is_usable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        snapshot, staged = Snapshot(reader, Urls(ROOT, public_url or ORIGIN, is_static=True)), folder / _STAGED
        with FileLock(folder / site_record.LOCK):
            try:
                shutil.rmtree(staged, ignore_errors=True)
                before = site_record.recall(folder)
                theirs = _users_crawler_files(folder, before)
                files = (file for file in _shared(snapshot) if file[0] not in theirs)
                shared = WrittenFiles("", sorted({_write(staged, *file, public_url) for file in files}))
                now = {"": shared, **_write_games(snapshot, before, folder, staged, public_url, progress)}
                _move_into_place(folder, staged, before, now)
            finally:
                shutil.rmtree(staged, ignore_errors=True)
            sizes = {name: (folder / name).stat().st_size for name in sorted(site_record.all_names(now.values()))}
    for warning in host_limits.warnings(sizes):
        progress.warn(warning)
    return len(sizes)


def _check_folder_is_usable(folder: Path) -> None:
    others = (path for path in folder.glob("[!.]*") if path.name not in ("CNAME", site_record.LOCK))
    if not site_record.is_site(folder) and (other := next(others, None)):
        raise KbError(f"{folder} already holds {other.name}. Name an empty folder, or one that `kb site` wrote.")


def _users_crawler_files(folder: Path, before: dict[str, WrittenFiles]) -> set[str]:
    """The paths of any robots.txt or sitemap that the user has put there. These are never overwritten."""
    ours = site_record.all_names(before.values())
    return {f"/{name}" for name in for_other_sites.FOR_CRAWLERS if name not in ours and (folder / name).exists()}


def _write_games(
    snapshot: Snapshot,
    before: dict[str, WrittenFiles],
    folder: Path,
    staged: Path,
    public_url: str | None,
    progress: Progress,
) -> dict[str, WrittenFiles]:
    """Stages the files of each game that has changed since the last run."""
    reader, games = snapshot.reader, {}
    for game in progress.track(reader.catalogue.games.values(), "Writing"):
        if refused := saving.refusal(reader, game):
            progress.warn(refused)
        # Each page has the site's address, and a menu of all the games.
        frame = snapshot.render(Page("base.html", {"game": game}, dict)).body
        checks = [document.followed for document in game.documents]
        made_from = short_hash(repr((version_of(reader, game), checks, public_url, refused, frame)), 16)
        last = before.get(game.id)
        if last and last.made_from == made_from and last.is_still_in(folder):
            games[game.id] = last
        else:
            names = {_write(staged, *file, public_url) for file in _of_game(snapshot.fresh_copy(), game)}
            games[game.id] = WrittenFiles(made_from, sorted(names))
    return games


def _shared(snapshot: Snapshot) -> Iterator[File]:
    yield from _with_json(snapshot, list(snapshot.shared()), but=("/search", "/between", "/briefing"))
    yield "/service-worker.js", snapshot.get("/service-worker.js")
    yield "/opensearch.xml", snapshot.get("/opensearch.xml")
    yield from for_other_sites.shared(snapshot)
    yield (
        "/404.html",
        snapshot.render(Page("error.html", {"message": "There is nothing at that address.", "status": 404}, dict)),
    )


def _of_game(snapshot: Snapshot, game: Game) -> Iterator[File]:
    files = list(snapshot.of_game(game))
    yield f"/offline/{game.id}.json", saving.about(snapshot.reader, game)
    if not saving.refusal(snapshot.reader, game):
        yield from parts.files(game.id, saving.bundle(snapshot, game, map(_without_preview, files)))
    pages = dict(_with_json(snapshot, files))
    yield from pages.items()
    yield from for_other_sites.oembeds(snapshot, files)
    for alias, target in snapshot.aliases.items():
        same = {alias + ending: pages[target + ending] for ending in ("", ".json") if target + ending in pages}
        # Every ruling has a pinned address. While that shows what another does, it needs only the ruling and a link.
        if "@" in alias and target in snapshot.bare:
            same[alias] = snapshot.bare[target]
        yield from same.items()
    for document in (document for document in game.documents if document.is_offered):
        address = snapshot.urls.original(document)
        yield address.removeprefix(ROOT), Response(snapshot.reader.file(document), content_type=BINARY)
        page = snapshot.render(Page("original.html", {"game": game, "document": document}, dict))
        labels = [f"@{document.label}", f"@{document.content_hash}"]
        if document.latest:
            labels.append("")
        for label in dict.fromkeys(labels):
            yield f"/d/{game.id}/{quote(document.key + label, safe='@')}/original", page


def _without_preview(file: File) -> File:
    """Strip a page's link-preview tags, since no forum ever reads a saved copy."""
    path, response = file
    if not (_is_folder(path, response) and isinstance(response.body, str)):
        return file
    return path, replace(response, body=_PREVIEW.sub("", response.body))


def _with_json(snapshot: Snapshot, files: list[File], but: tuple[str, ...] = ()) -> Iterator[File]:
    """Yield each file, and after each page its JSON, except for the paths in `but`."""
    for path, response in files:
        yield path, response
        if _is_folder(path, response) and path not in but:
            yield "/index.json" if path == "/" else f"{path}.json", snapshot.get(f"{path}.json")


def _is_folder(path: str, response: Response) -> bool:
    """Whether the response is a page that is written as `path/index.html`."""
    return response.content_type.startswith("text/html") and not path.endswith((".html", *FILES))


def _write(folder: Path, path: str, response: Response, public_url: str | None) -> str:
    """Write one file, with its links made relative, and return its name within the folder."""
    ending = "/index.html" if _is_folder(path, response) else ""
    name = (unquote(path) + ending).lstrip("/")
    body = response.body
    is_small_card = path.startswith("/s/") and path.endswith("/card")
    if isinstance(body, str) and not (path.startswith(_FOR_SCRIPTS) or is_small_card):
        # A host shows its 404 page at any depth, so that page alone can't use relative links.
        root = urlsplit(public_url or "").path if name == "404.html" else "/".join([".."] * name.count("/")) or "."
        body = body.replace(ROOT, root)
        if not name.endswith(".html"):
            body = body.replace(ORIGIN, root)
    target = folder / name
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(body.encode() if isinstance(body, str) else body)
    return name


def _move_into_place(folder: Path, staged: Path, before: dict[str, WrittenFiles], now: dict[str, WrittenFiles]) -> None:
    """Move the staged files into place, delete the stale ones, and record what the folder now has."""
    old_names, names = site_record.all_names(before.values()), site_record.all_names(now.values())
    site_record.record(
        folder, {"": WrittenFiles("", sorted(old_names | names))}, staged
    )  # in case this run is cut short
    if not old_names:  # nothing is being served yet, so whole folders can move at once
        for source in [path for path in staged.iterdir() if not (folder / path.name).exists()]:
            source.replace(folder / source.name)
    # Pages last, so that a host that is serving the folder never has a page without what it refers to.
    for name in sorted(names, key=lambda name: name.endswith("index.html")):
        source, target = staged / name, folder / name
        if source.exists():  # an unchanged game's files were not made again
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
    for stale in (folder / name for name in old_names - names):
        if stale.resolve().is_relative_to(folder.resolve()) and stale.is_file():
            stale.unlink()
            with suppress(OSError):  # stop at the first folder that is not empty
                for parent in stale.parents:
                    parent.rmdir()
    site_record.record(folder, now, staged)
