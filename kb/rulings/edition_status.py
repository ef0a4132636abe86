"""How a ruling stands at a table that plays one edition, or at one that has not said which."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from kb.model import Comparison
from kb.store.queries import Reader
from kb.store.ruling import Ruling


@dataclass
class Standing:
    played: str | None
    # None if no edition is chosen, or the ruling is of a later one.
    value: Literal["in-force", "unconfirmed", "changed"] | None = None
    is_later: bool = False
    newer: list[Ruling] = field(default_factory=list)  # the text that replaces it, up to the played edition
    older: list[Ruling] = field(default_factory=list)  # the text that it replaces
    to_come: list[Ruling] = field(default_factory=list)  # what replaces it after the played edition
    doubts: list[Comparison] = field(default_factory=list)  # changes to a rule that it leans on
    rows: list[Comparison] = field(default_factory=list)  # changes that it is part of

    @property
    def is_unremarkable(self) -> bool:
        """Whether a page has nothing to say of it, at this table."""
        has_changes = self.newer or self.older or self.to_come or self.doubts or self.rows
        return self.value in (None, "in-force") and not self.is_later and not has_changes


def standings(reader: Reader, rulings: Sequence[Ruling], played: str | None) -> dict[str, Standing]:
    """By id. `played` must be an edition of the rulings' game."""
    compared = [c for c in reader.changes_of(r.id for r in rulings) if not c.document and c.changes[0].type != "moved"]
    held = {r.id: r for r in reader.current({i for c in compared for i in (*c.changes[0].old, *c.changes[0].new)})}
    return {ruling.id: _standing(reader, ruling, played, compared, held) for ruling in rulings}


def _standing(
    reader: Reader, ruling: Ruling, played: str | None, compared: list[Comparison], held: dict[str, Ruling]
) -> Standing:
    game = reader.catalogue.games[ruling.document.game]
    own, played_position = game.position(ruling.entry.edition), game.position(played) if played else len(game.editions)
    standing = Standing(played, is_later=own > played_position)
    documented = {document.edition for document in game.publications}  # an edition may have no more than an index
    own_changes = [c for c in compared if c.changes[0].id in held and ruling.id in _ids(c) and c.old in documented]
    # Oldest first, so that the last edition to speak has the last word.
    for comparison in sorted(own_changes, key=lambda c: game.position(c.new)):
        change = comparison.changes[0]
        new, has_come = [held[i] for i in change.new if i in held], game.position(comparison.new) <= played_position
        if ruling.id in change.affects:
            standing.doubts += [comparison] if has_come else []
            continue
        standing.rows.append(comparison)
        if ruling.id in change.new:
            standing.older += [held[i] for i in change.old if i in held]
        elif has_come:
            standing.newer = new
        else:
            standing.to_come += new
    if played and own <= played_position:
        standing.value = "in-force" if own == played_position else "changed" if standing.newer else "unconfirmed"
    return standing


def _ids(comparison: Comparison) -> set[str]:
    change = comparison.changes[0]
    return {*change.old, *change.new, *change.affects}
