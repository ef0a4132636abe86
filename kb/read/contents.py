"""What a file holds: the blocks of a document, or the tables of a list."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.model import Block, Doubt
from kb.model.lists import Choices, ListReport
from kb.read.lists.records import Table


@dataclass(frozen=True)
class Interpreted:
    """For the parser."""

    blocks: list[Block]
    lists: tuple[ListReport, ...] = ()
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Contents:
    blocks: list[Block]  # of a list, only what it hides
    tables: Sequence[Table] | None = None
    has_lines: bool = False

    @property
    def wording(self) -> str:
        """What tells one version from another. The roles of a list's fields have no say in it."""
        if self.tables is None:
            return "\n".join(f"{block.marker} {block.text}" for block in self.blocks if not block.left_out)
        records = (record for table in self.tables for record in (*table.above, *table.records))
        return "\n".join(value for record in records for value in record.all_strings())

    def interpreted(self, choices: Choices, title: str = "") -> Interpreted:
        if self.tables is None:
            return Interpreted(self.blocks)
        from kb.read.lists.reading import read_tables

        blocks, lists, doubts = read_tables(self.tables, choices, title)
        return Interpreted([*blocks, *self.blocks], lists, doubts)
