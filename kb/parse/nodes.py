"""A heading in the outline."""

from dataclasses import dataclass, field

from kb.model import Block, Heading
from kb.parse.styles import Style


@dataclass(eq=False)
class Node:
    """A heading and the blocks between it and the next."""

    heading: Heading
    block: Block
    style: Style
    body: list[Block] = field(default_factory=list)
    sections: tuple[str, ...] = ()  # the numbers of the sections that its own number falls under
    rank: float = 0.0
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    is_empty: bool = False  # another heading follows at once, and not just a "FAQ" label
    names_erratum: bool = False  # its text opens with an order, such as "Replace..."
    lists: str | None = None  # the kind of subject that it lists, if it is a heading such as "Spells"
    is_term: bool = False  # it is a glossary's term
    is_subheading: bool = False  # it divides a subject, and is not one itself

    @property
    def path(self) -> list["Node"]:
        return [*self.parent.path, self] if self.parent else [self]

    @property
    def is_run_in(self) -> bool:
        return bool(self.body) and self.body[0].line == self.block.line and self.block.found_as != "before-question"
