"""Each game's build report: its warnings, its summary, and a stamp that shows whether the game has changed since.

A build skips an unchanged game, and prints its stored report again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import TypeAdapter

from kb.memo import Memo
from kb.model import Document, Game
from kb.model.documents import Grade
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_library import LoadedGame
from kb.pipeline.pictures import pictures_state
from kb.rulings import labels
from kb.text.dates import today
from kb.text.fingerprint import short_hash


@dataclass(frozen=True)
class DocumentSummary:
    game: str  # its name
    edition: str
    title: str
    counts: Mapping[str, int]  # of its entries, by kind
    grade: Grade


@dataclass(frozen=True)
class GameReport:
    stamp: str  # of all that the game was built from
    day: str
    coming_days: tuple[str, ...]
    warnings: tuple[str, ...]
    documents: tuple[DocumentSummary, ...]

    @classmethod
    def of(cls, loaded: LoadedGame, game: Game | None, inventory: Inventory) -> Self:
        """Make the report, after the game's ids are recorded. `game` is None if none of its documents has an entry."""
        return cls(
            stamp=_stamp(inventory, loaded.id),
            day=today(),
            coming_days=tuple(d.first_day for d in loaded.documents if d.is_coming and d.first_day),
            warnings=(*loaded.warnings, *(_warnings(game) if game else ())),
            documents=tuple(_summaries(game, inventory.library.memo.for_game(game.id))) if game else (),
        )

    @property
    def entries(self) -> int:
        return sum(sum(document.counts.values()) for document in self.documents)

    def is_up_to_date(self, inventory: Inventory, game: str) -> bool:
        """Whether the game is unchanged since this report, and so need not be built again."""
        has_version_come = any(day <= today() for day in self.coming_days)
        return self.day <= today() and not has_version_come and self.stamp == _stamp(inventory, game)


REPORT_JSON = TypeAdapter(GameReport)


def _stamp(inventory: Inventory, game: str) -> str:
    histories, pack = inventory.of_game(game), inventory.pack(game)
    homes = sorted({game, *(history.home for history in histories)})
    beside = [inventory.library.states_beside_documents(home) for home in homes]
    states = [*(history.state() for history in histories), pictures_state(inventory, game)]
    return short_hash(ascii([pack.model_dump_json(), beside, states, inventory.issued.state(game)]), 24)


def _warnings(game: Game) -> Iterator[str]:
    for document in game.documents:
        if document.latest or document.is_coming:
            yield from document.warnings
            yield from (failed.message for failed in document.failed_corrections)
    yield from (warning for comparison in game.comparisons for warning in comparison.warnings)


def _summaries(game: Game, memo: Memo) -> Iterator[DocumentSummary]:
    for document in (*game.publications, *game.events.values()):
        standing = "" if document.latest else f" ({labels.date(document) if document.is_coming else 'replaced'})"
        counts = memo.on_version(_kinds_in, document)
        yield DocumentSummary(game.name, document.edition, labels.title(document) + standing, counts, document.grade)
    teams: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for document in (document for document in game.issued if document.latest or document.is_coming):
        teams[document.edition, document.title].update(entry.kind for entry in document.entries)
    yield from (DocumentSummary(game.name, *team, counts, "good") for team, counts in teams.items())


def _kinds_in(document: Document) -> Counter[str]:
    return Counter(entry.kind for entry in document.entries)
