"""The addresses that a page had before a document's edition, label or game was corrected.

A server works these out when it is asked. A copy needs a file for each.
"""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from kb.model import Document, Game
from kb.model.pins import as_pin
from kb.store.queries import Reader


def former_addresses(reader: Reader, game: Game, paths: Iterable[str]) -> dict[str, str]:
    """From each former address to the one of `paths` that it stands for."""
    found = {path: path for path in paths if path.startswith(("/diff/", "/p/", "/d/", "/g/", "/s/"))}
    own = set(found)
    for replacements in (_of_editions_and_labels(game), _of_games(reader, game)):
        pairs = list(dict.fromkeys(replacements))
        for path, target in list(found.items()):
            for now, before in pairs:
                if f"{path}/".startswith(now):
                    found.setdefault(f"{path}/".replace(now, before, 1).removesuffix("/"), target)
    return {former: path for former, path in found.items() if former not in own}


def _of_editions_and_labels(game: Game) -> Iterator[tuple[str, str]]:
    """Each as the beginning of a path, and what that was."""

    def diff(old: str, new: str) -> str:
        return f"/diff/{game.id}/{quote(f'{old}...{new}', safe='@')}/"

    names = [(edition.name, edition.name) for edition in game.editions]
    renamed = list(dict.fromkeys((d.edition, former) for d in game.documents for former in d.former_editions))
    for now, before in renamed:
        yield f"/p/{game.id}/{quote(game.edition(now).rulebook, safe='')}/", f"/p/{game.id}/{quote(before, safe='')}/"
        if game.edition_asked_for(before).name == now:
            for other, other_before in (*names, *renamed):
                yield diff(now, other), diff(before, other_before)
                yield diff(other, now), diff(other_before, before)
    corrected = {d.key for d in game.documents if d.former_editions or d.pins[1:]}
    versions = [document for document in game.documents if document.key in corrected and not document.event]
    for old, new in ((old, new) for old in versions for new in versions if old.key == new.key and old is not new):
        for edition in (old.edition, *old.former_editions):
            spans = ((f"{edition}@{one}", f"{edition}@{other}") for one in _pins(old) for other in _pins(new))
            yield from ((diff(old.address, new.address), diff(*span)) for span in spans)


def _pins(document: Document) -> list[str]:
    return [pin for pin in document.pins or (document.label,) if pin == as_pin(pin)]


def _of_games(reader: Reader, game: Game) -> Iterator[tuple[str, str]]:
    for move in (move for move in reader.moves() if move.game == game.id):
        for after in ("/", "@"):
            yield f"/d/{game.id}/{move.key}{after}", f"/d/{move.home}/{move.key}{after}"
        if move.home not in reader.catalogue.games:
            yield from ((f"/{part}/{game.id}/", f"/{part}/{move.home}/") for part in ("diff", "p", "g"))
            yield f"/s/{game.id}-", f"/s/{move.home}-"
