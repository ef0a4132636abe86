"""Run every benchmark, or those named. Exits 1 if a figure is past its bound."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import click

from benchmarks import changes, copies, judges, large, offline, page_size, scaling, search, serving, waiting
from benchmarks.generate import generated_faq, generated_library
from benchmarks.labelled import HELD_OUT, built, own_library
from benchmarks.measure import Figure
from kb.library.folder import Library
from kb.text.decode import decode

_ON_GENERATED: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "link": lambda _: scaling.linking(),
    "compare": lambda _: scaling.comparing(),
    "pages": serving.pages,
    "size": page_size.largest,
    "crowd": serving.crowd,
    "judges": judges.recording,
    "growth": large.growth,
    "lists": large.card_lists,
    "rebuild": large.rebuilding,
    "beside": changes.beside_a_large_game,
    "saving": changes.saving,
    "listed": changes.fixing_a_long_list,
    "query": large.querying,
}
_ON_A_LIBRARY: dict[str, Callable[[Path, Path], Iterator[Figure]]] = {
    "first": changes.first_build,
    "copies": copies.copying,
    "start": waiting.starting,
    "heavy": waiting.beside_heavy_pages,
}
_PARTS = ("build", "search", "offline", *_ON_A_LIBRARY, *_ON_GENERATED)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option(
    "--documents",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A library, or a folder of FAQs. It is not written to.",
)
@click.option(
    "--queries", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="JSON Lines of queries on it."
)
def main(parts: tuple[str, ...], documents: Path | None, queries: Path | None) -> None:
    holds = True
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts or _PARTS:
            for figure in _figures(part, documents, queries, Path(scratch)):
                print(figure, flush=True)
                holds &= figure.holds
    sys.exit(not holds)


def _figures(part: str, documents: Path | None, queries: Path | None, scratch: Path) -> Iterator[Figure]:
    if part == "build":
        library = Library(documents, read_only=True) if documents else None
        texts = (
            [decode(s.path.read_bytes()) for s in library.sources(library.packs())]
            if library
            else [generated_faq(1000)]
        )
        with patch.dict(os.environ, KB_MODEL="off"):
            yield from scaling.building(texts, scratch)
    elif part in _ON_A_LIBRARY:
        own = scratch / f"{part}-library"
        if documents:
            shutil.copytree(documents, own).chmod(0o700)
        else:
            generated_library(own, 1000)
        yield from _ON_A_LIBRARY[part](own, scratch)
    elif part in _ON_GENERATED:
        yield from _ON_GENERATED[part](scratch)
    else:
        yield from _searching(part, documents, queries, scratch)


def _searching(part: str, documents: Path | None, queries: Path | None, scratch: Path) -> Iterator[Figure]:
    """On the project's own library and its held-out queries, unless others are given."""
    library, db = scratch / "library", scratch / "kb.db"
    if not db.exists():
        built(documents if documents and queries else own_library(scratch / "own"), scratch)
    if part == "search":
        yield from search.searching(library, db, queries or HELD_OUT, scratch)
    else:
        yield from offline.searching(db, queries or HELD_OUT, scratch)


if __name__ == "__main__":
    main()
