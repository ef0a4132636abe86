"""Whether a ruling is in force, unconfirmed or changed in the edition being played, and what replaces it."""

from collections import defaultdict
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
    doubts: list[Comparison] = field(default_factory=list)  # changes to a rule that it depends on
    rows: list[Comparison] = field(default_factory=list)  # changes that it is part of

    @property
    def is_unremarkable(self) -> bool:
        """Whether a page has nothing to say about the ruling's edition, at this table."""
        has_changes = self.newer or self.older or self.to_come or self.doubts or self.rows
        return self.value in (None, "in-force") and not self.is_later and not has_changes


def standings(reader: Reader, rulings: Sequence[Ruling], played: str | None) -> dict[str, Standing]:
    """Each ruling's standing, by its id. `played` must be an edition of the rulings' game."""
    compared = [c for c in reader.changes_of(r.id for r in rulings) if not c.document and c.changes[0].type != "moved"]
    by_id = {r.id: r for r in reader.current({i for c in compared for i in (*c.changes[0].old, *c.changes[0].new)})}
    changes_of = defaultdict(list)
    for comparison in compared:
        if comparison.changes[0].id in by_id:
            for ruling_id in _ids(comparison):
                changes_of[ruling_id].append(comparison)
    return {ruling.id: _standing(reader, ruling, played, changes_of[ruling.id], by_id) for ruling in rulings}


def _standing(
    reader: Reader, ruling: Ruling, played: str | None, compared: list[Comparison], by_id: dict[str, Ruling]
) -> Standing:
    game = reader.catalogue.games[ruling.document.game]
    its_position, played_position = (
        game.position(ruling.entry.edition),
        game.position(played) if played else len(game.editions),
    )
    standing = Standing(played, is_later=its_position > played_position)
    # An edition may have no more than an index.
    its_changes = [c for c in compared if any(document.edition == c.old for document in game.publications)]
    # Oldest first, so that the latest edition's change ends up in `newer`.
    for comparison in sorted(its_changes, key=lambda c: game.position(c.new)):
        change = comparison.changes[0]
        new, has_come = [by_id[i] for i in change.new if i in by_id], game.position(comparison.new) <= played_position
        if ruling.id in change.affects:
            if has_come:
                standing.doubts.append(comparison)
            continue
        standing.rows.append(comparison)
        if ruling.id in change.new:
            standing.older += [by_id[i] for i in change.old if i in by_id]
        elif has_come:
            standing.newer = new
        else:
            standing.to_come += new
    if played and its_position == played_position:
        standing.value = "in-force"
    elif played and its_position < played_position:
        standing.value = "changed" if standing.newer else "unconfirmed"
    return standing


def _ids(comparison: Comparison) -> set[str]:
    change = comparison.changes[0]
    return {*change.old, *change.new, *change.affects}
