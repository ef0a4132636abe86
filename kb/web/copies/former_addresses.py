"""The addresses that a page had before a document's edition, label or game was corrected.

A server works these out when it is asked. A copy needs a file for each.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, permutations, product
from urllib.parse import quote

from kb.model import Document, Game
from kb.model.pins import as_pin
from kb.store.queries import Reader

Replacement = tuple[str, str]  # a path's prefix now, and its former prefix


def former_addresses(reader: Reader, game: Game, paths: Iterable[str]) -> dict[str, str]:
    """Map each former address to the one of `paths` that it now stands for."""
    found = {path: path for path in paths if path.startswith(("/diff/", "/p/", "/d/", "/g/", "/s/"))}
    current = set(found)
    for replacements in (chain(_of_editions(game), _of_versions(game)), _of_games(reader, game)):
        pairs = list(dict.fromkeys(replacements))
        for path, target in list(found.items()):
            for now, before in pairs:
                if f"{path}/".startswith(now):
                    found.setdefault(f"{path}/".replace(now, before, 1).removesuffix("/"), target)
    return {former: path for former, path in found.items() if former not in current}


def _of_editions(game: Game) -> Iterator[Replacement]:
    names = [(edition.name, edition.name) for edition in game.editions]
    renamed = list(dict.fromkeys((d.edition, former) for d in game.documents for former in d.former_editions))
    for now, before in renamed:
        yield f"/p/{game.id}/{quote(game.edition(now).rulebook, safe='')}/", f"/p/{game.id}/{quote(before, safe='')}/"
        if game.edition_asked_for(before).name == now:
            for other, other_before in (*names, *renamed):
                yield _diff(game, now, other), _diff(game, before, other_before)
                yield _diff(game, other, now), _diff(game, other_before, before)


def _of_versions(game: Game) -> Iterator[Replacement]:
    corrected = {d.key for d in game.documents if d.former_editions or d.pins[1:]}
    versions = [document for document in game.documents if document.key in corrected and not document.event]
    for old, new in permutations(versions, 2):
        if old.key != new.key:
            continue
        for edition, old_pin, new_pin in product((old.edition, *old.former_editions), _pins(old), _pins(new)):
            yield _diff(game, old.address, new.address), _diff(game, f"{edition}@{old_pin}", f"{edition}@{new_pin}")


def _diff(game: Game, old: str, new: str) -> str:
    return f"/diff/{game.id}/{quote(f'{old}...{new}', safe='@')}/"


def _pins(document: Document) -> list[str]:
    return [pin for pin in document.pins or (document.label,) if pin == as_pin(pin)]


def _of_games(reader: Reader, game: Game) -> Iterator[Replacement]:
    for move in (move for move in reader.moves() if move.game == game.id):
        for after in ("/", "@"):
            yield f"/d/{game.id}/{move.key}{after}", f"/d/{move.home}/{move.key}{after}"
        if move.home not in reader.catalogue.games:
            yield from ((f"/{part}/{game.id}/", f"/{part}/{move.home}/") for part in ("diff", "p", "g"))
            yield f"/s/{game.id}-", f"/s/{move.home}-"
