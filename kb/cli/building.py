"""Print a build's progress and summary table. Titles go through `Text`, so that rich never reads them as markup."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kb.cli.terminal import printable
from kb.library.folder import Library
from kb.pipeline.build import Built, build_library
from kb.pipeline.progress import Progress, ProgressLines, T
from kb.pipeline.reports import DocumentSummary

if TYPE_CHECKING:
    import rich.progress

_COUNTED = {"question": "Questions", "erratum": "Errata", "clarification": "Clarifications"}


class _Bars(Progress):
    def __init__(self, bars: "rich.progress.Progress") -> None:
        self._bars = bars

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        return self._bars.track(items, total=total, description=label)

    def warn(self, message: str) -> None:
        self._bars.console.print(Text.assemble(("Warning: ", "yellow"), printable(message)), soft_wrap=True)


@contextmanager
def reporting() -> Iterator[Progress]:
    """Report progress on stderr: as bars at a terminal, and otherwise as lines."""
    errors = Console(stderr=True)
    if not errors.is_terminal:
        yield ProgressLines(lambda line: errors.print(Text(printable(line)), soft_wrap=True))
        return
    import rich.progress

    with rich.progress.Progress(console=errors, transient=True) as bars:
        yield _Bars(bars)


def build_and_report(library: Library, db: Path, allow_withdrawals: bool, embed_later: bool = False) -> Built:
    library.wait_until_settled()
    with reporting() as progress:
        built = build_library(library, db, progress, allow_withdrawals, embed_later)
    console = Console()
    console.width = console.width if console.is_terminal else 160
    console.print(_summary(built.documents) if built.documents else "The library is empty.")
    console.print(Text(f"Wrote {db}"))
    return built


def _summary(documents: Sequence[DocumentSummary]) -> Table:
    table = Table("Game", "Edition", "Document", box=box.SIMPLE_HEAD)
    for label in (*_COUNTED.values(), "Other"):
        table.add_column(label, justify="right")
    table.add_column("Reading")
    for document in documents:
        counts = [document.counts.get(kind, 0) for kind in _COUNTED]
        counts.append(sum(document.counts.values()) - sum(counts))
        cells = map(Text, (document.game, document.edition, document.title))
        grade = Text(document.grade, style="" if document.grade == "good" else "yellow")
        table.add_row(*cells, *(str(count or "") for count in counts), grade)
    return table
