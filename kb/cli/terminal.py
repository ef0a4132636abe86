"""What the commands print. Words from documents go through `Text`, so that they are never read as markup."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import rich.progress
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kb import pipeline, wording
from kb.library.folder import Library
from kb.model import Game
from kb.progress import Progress, T

if TYPE_CHECKING:
    from kb.search.answer import Answer
    from kb.store.catalogue import Catalogue
    from kb.store.reader import Ruling

_COUNTED = {"question": "Questions", "erratum": "Errata", "clarification": "Clarifications"}


class _Bars(Progress):
    def __init__(self, bars: rich.progress.Progress) -> None:
        self._bars = bars

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        return self._bars.track(items, total=total, description=label)

    def warn(self, message: str) -> None:
        self._bars.console.print(Text.assemble(("Warning: ", "yellow"), message), soft_wrap=True)


def build_and_report(library: Library, db: Path) -> None:
    errors = Console(stderr=True)
    with rich.progress.Progress(console=errors, transient=True, disable=not errors.is_terminal) as bars:
        progress = _Bars(bars)
        games = pipeline.build(library, db, progress)
    for warning in (warning for game in games for d in game.documents if d.latest for warning in d.warnings):
        progress.warn(warning)
    console = Console()
    console.width = console.width if console.is_terminal else 160
    console.print(_summary(games) if games else "The library is empty.")
    console.print(Text(f"Wrote {db}"))


def _summary(games: Sequence[Game]) -> Table:
    table = Table("Game", "Edition", "Document", box=box.SIMPLE_HEAD)
    for label in (*_COUNTED.values(), "Other"):
        table.add_column(label, justify="right")
    for game in games:
        for document in game.documents:
            kinds = Counter(entry.kind if entry.kind in _COUNTED else "other" for entry in document.entries)
            cells = (game.name, document.edition, wording.title(document) + ("" if document.latest else " (replaced)"))
            table.add_row(*map(Text, cells), *(str(kinds[kind] or "") for kind in (*_COUNTED, "other")))
    return table


def print_answer(answer: "Answer", catalogue: "Catalogue") -> None:
    console = Console(highlight=False)
    if answer.repaired:
        console.print(Text(f"Searched for: {answer.repaired}\n", "dim"))
    if answer.confidence == "none":
        console.print("Found no ruling on this." + (" The nearest:\n" if answer.hits else ""))
    for position, hit in enumerate(answer.hits):
        is_card = answer.confidence == "answer" and position == 0
        label = "Answer: " if is_card else f"{position + 1}. "
        console.print(Text(label + wording.heading(hit.ruling), "bold"))
        _print_ruling(console, hit.ruling, catalogue, wording.standing(hit.standing, answer.edition))
        for erratum in hit.errata:
            console.print(Text("   Erratum:", "bold red"))
            _print_ruling(console, erratum, catalogue, None)


def _print_ruling(console: Console, ruling: "Ruling", catalogue: "Catalogue", standing: str | None) -> None:
    text = Text(wording.whole_text(ruling.entry))
    for caveat in filter(None, (standing, *ruling.entry.caveats, *ruling.document.caveats)):
        text.append(f"\n{caveat}", "yellow")
    text.append(f"\n{wording.source(ruling, catalogue)} · /r/{ruling.id}", "dim")
    console.print(Padding(text, (0, 0, 1, 3), expand=False))
