"""Number a briefing's rulings, so that each is printed once and its document is described once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kb.briefing.contents import Briefing
from kb.model import Document, Game
from kb.rulings import labels
from kb.rulings.annotated import InContext
from kb.store.ruling import Ruling


class NumberedRuling(NamedTuple):
    number: int
    source: int  # its document's place among the briefing's sources, from 1
    shown: InContext


class BriefingSection(NamedTuple):
    rulings: list[NumberedRuling]
    elsewhere: list[int]  # the numbers of its rulings that stand in another section


@dataclass(frozen=True)
class Layout:
    house: BriefingSection
    meetings: BriefingSection
    items: list[tuple[BriefingSection, BriefingSection]]  # for each item, its own rulings and those that name it
    general: BriefingSection
    newer: BriefingSection
    sources: list[Document]
    numbers: dict[int, int]  # of each ruling on the sheet, by its number in the database

    def numbers_of(self, rulings: Iterable[Ruling]) -> list[int]:
        return sorted(self.numbers[ruling.number] for ruling in rulings if ruling.number in self.numbers)


def lay_out(briefing: Briefing) -> Layout:
    """Number the rulings. Each is printed in the first section that has it, but an item's mentions are tried last."""
    lists = [briefing.house, briefing.meetings]
    for item in briefing.items:
        lists += [item.rulings, item.mentions]
    mention_lists = range(3, len(lists), 2)
    lists += [briefing.general, briefing.newer]
    homes: dict[int, int] = {}
    for position in sorted(range(len(lists)), key=lambda position: position in mention_lists):
        for shown in lists[position]:
            homes.setdefault(shown.ruling.number, position)
    numbered: dict[int, NumberedRuling] = {}
    sources: dict[str, tuple[int, Document]] = {}
    for position, rulings in enumerate(lists):
        for shown in (shown for shown in rulings if homes[shown.ruling.number] == position):
            document = shown.ruling.document
            source, _ = sources.setdefault(source_key(document), (len(sources) + 1, document))
            numbered[shown.ruling.number] = NumberedRuling(len(numbered) + 1, source, shown)

    def section(position: int) -> BriefingSection:
        in_section = [shown.ruling.number for shown in lists[position]]
        here = [numbered[number] for number in in_section if homes[number] == position]
        return BriefingSection(
            here, sorted(numbered[number].number for number in in_section if homes[number] != position)
        )

    items = [(section(position - 1), section(position)) for position in mention_lists]
    documents = [document for _, document in sources.values()]
    numbers = {entry: printed.number for entry, printed in numbered.items()}
    return Layout(section(0), section(1), items, section(len(lists) - 2), section(len(lists) - 1), documents, numbers)


def source_key(document: Document) -> str:
    """What a briefing lists as one source: a version of a document, or all that one team issued for an edition."""
    if document.is_issued:
        return f"{document.edition}/{document.authority}/{document.title}"
    return f"{document.key}@{document.label}"


def describe_source(document: Document, game: Game) -> str:
    dated = "issued rulings" if document.is_issued else labels.date(document)
    facts = [labels.edition(game.name, document.edition), labels.title(document), dated]
    return " ".join([" · ".join([*facts, labels.AUTHORITIES[document.authority]]) + ".", *document.caveats])
