"""What a file holds: the blocks of a document, or the tables of a list."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.model import Block, Doubt
from kb.model.lists import Choices, ListReport
from kb.read.lists.records import Table


@dataclass(frozen=True)
class Interpreted:
    """A file's blocks, ready for the parser. For a list, also a report and doubts about its fields."""

    blocks: list[Block]
    lists: tuple[ListReport, ...] = ()
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Contents:
    """What a reader returns. `tables` is None unless the file is a list."""

    blocks: list[Block]  # for a list, only the text that is left out
    tables: Sequence[Table] | None = None
    has_lines: bool = False

    @property
    def wording(self) -> str:
        """The text by which versions are compared. It does not depend on the roles of a list's fields."""
        if self.tables is None:
            return "\n".join(f"{block.marker} {block.text}" for block in self.blocks if not block.left_out)
        records = (record for table in self.tables for record in (*table.above, *table.records))
        return "\n".join(value for record in records for value in record.all_strings())

    def interpreted(self, choices: Choices, title: str = "") -> Interpreted:
        """The blocks, with a list's tables turned into entries. `choices` overrule the guessed roles of its fields."""
        if self.tables is None:
            return Interpreted(self.blocks)
        from kb.read.lists.reading import read_tables

        blocks, lists, doubts = read_tables(self.tables, choices, title)
        return Interpreted([*blocks, *self.blocks], lists, doubts)
