"""A build's progress and its closing table. Titles go through `Text`, so that they are never read as markup."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kb.cli.terminal import printable
from kb.library.folder import Library
from kb.model import Game
from kb.pipeline.build import Built, build_library, without_collection
from kb.pipeline.progress import Progress, ProgressLines, T
from kb.rulings import labels

_COUNTED = {"question": "Questions", "erratum": "Errata", "clarification": "Clarifications"}


class _Bars(Progress):
    def __init__(self, bars: rich.progress.Progress) -> None:
        self._bars = bars

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        return self._bars.track(items, total=total, description=label)

    def warn(self, message: str) -> None:
        self._bars.console.print(Text.assemble(("Warning: ", "yellow"), printable(message)), soft_wrap=True)


@contextmanager
def reporting() -> Iterator[Progress]:
    errors = Console(stderr=True)
    if not errors.is_terminal:
        yield ProgressLines(lambda line: errors.print(Text(printable(line)), soft_wrap=True))
        return
    with rich.progress.Progress(console=errors, transient=True) as bars:
        yield _Bars(bars)


@without_collection()  # until what was built has been freed again
def build_and_report(library: Library, db: Path, allow_withdrawals: bool, embed_later: bool = False) -> Built:
    """What it returns has no games, which take much memory."""
    library.wait_until_settled()
    with reporting() as progress:
        built = build_library(library, db, progress, allow_withdrawals, embed_later)
    console = Console()
    console.width = console.width if console.is_terminal else 160
    console.print(_summary(built.games) if built.games else "The library is empty.")
    console.print(Text(f"Wrote {db}"))
    return replace(built, games=[])


def _summary(games: Sequence[Game]) -> Table:
    table = Table("Game", "Edition", "Document", box=box.SIMPLE_HEAD)
    for label in (*_COUNTED.values(), "Other"):
        table.add_column(label, justify="right")
    table.add_column("Reading")
    for game in games:
        for document in (*game.publications, *game.events.values()):
            kinds = Counter(entry.kind if entry.kind in _COUNTED else "other" for entry in document.entries)
            standing = "" if document.latest else f" ({labels.date(document) if document.is_coming else 'replaced'})"
            cells = (game.name, document.edition, labels.title(document) + standing)
            counts = (str(kinds[kind] or "") for kind in (*_COUNTED, "other"))
            grade = Text(document.grade, style="" if document.grade == "good" else "yellow")
            table.add_row(*map(Text, cells), *counts, grade)
    return table
