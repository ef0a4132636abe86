"""All the comparisons that a build stores: each pair of editions, and each version with the one before."""

from collections.abc import Iterator
from itertools import combinations, groupby, pairwise

from kb.history import calls
from kb.history.diff_editions import compare_editions
from kb.history.diff_versions import compare_versions
from kb.model import Comparison, Game
from kb.model.pack import Pack


def comparisons(game: Game, pack: Pack) -> Iterator[Comparison]:
    current = [entry for document in game.publications if document.latest for entry in document.entries]
    by_edition = {
        edition.name: [entry for entry in current if entry.edition == edition.name] for edition in game.editions
    }
    for old, new in combinations(by_edition, 2):
        known = pack.changes.get(f"{old}...{new}", {})
        yield Comparison(
            old, new, tuple(compare_editions(game.id, by_edition[old], by_edition[new], known, dict(game.redirects)))
        )
    published = [document for document in game.documents if document.withdrawn in (None, "deleted")]
    for key, group in groupby(published, lambda document: document.key):
        versions = list(group)
        if versions[-1].event:
            yield from calls.corrections(versions)
            continue
        for before, after in pairwise(versions):
            yield Comparison(before.address, after.address, tuple(compare_versions(before.entries, after.entries)), key)
