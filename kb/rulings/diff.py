"""Compare two editions or two versions, each of which is asked for as EDITION or EDITION@VERSION."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.errors import KbError
from kb.history.diff_editions import not_addressed
from kb.history.diff_versions import compare_versions
from kb.model import Change, Document, Game
from kb.rulings.legality import ListChange, changes_between
from kb.store.queries import Reader
from kb.store.ruling import Ruling


@dataclass(frozen=True)
class Side:
    address: str
    edition: str
    documents: list[Document]
    rulings: dict[str, Ruling]


@dataclass(frozen=True)
class Diff:
    game: Game
    old: Side
    new: Side
    changes: list[Change]  # flipped answers first
    of_editions: bool

    @property
    def skipped_editions(self) -> str | None:
        """A warning, if a difference may date from an edition between the two."""
        first, last = self.game.position(self.old.edition), self.game.position(self.new.edition)
        between = " or ".join(edition.name for edition in self.game.editions[first + 1 : last])
        if not (self.of_editions and between):
            return None
        return (
            f"Edition {between} lies between these two, and we don’t hold its rulebook. "
            f"A difference shown here may date from then, and not from {self.new.edition}."
        )

    @property
    def list_changes(self) -> list[ListChange]:
        """What the versions' ban lists changed, card by card."""
        pairs = ((old, new) for old in self.old.documents for new in self.new.documents if old.key == new.key)
        return [] if self.of_editions else [change for pair in pairs for change in changes_between(self.game, *pair)]

    def silence(self, side: Side) -> str:
        """The sentence to show for a side that has no ruling."""
        if self.of_editions:
            return f"Our edition {side.edition} documents are silent on this. The rule itself may well exist."
        return "Not in this version."

    def as_json(self) -> dict[str, object]:
        changes = [change.as_json() for change in self.changes]
        lists = [
            {"format": list_change.source.format, "day": list_change.day, **shift.as_json()}
            for list_change in self.list_changes
            for shift in list_change.shifts
        ]
        sides = {"old": self.old.address, "new": self.new.address}
        return {"game": self.game.id, **sides, "changes": changes, "legality": lists}


def diff(reader: Reader, game_id: str, old: str, new: str, document: str | None = None) -> Diff:
    """Compare `old` with `new`. `document` narrows a diff of versions to the document with that key."""
    game = reader.catalogue.game(game_id)
    (old_edition, _, old_version), (new_edition, _, new_version) = old.partition("@"), new.partition("@")
    order = [game.edition_asked_for(name).name for name in (old_edition, new_edition)]
    if order[0] != order[1] and not (old_version or new_version):
        if order != [old_edition, new_edition]:  # an edition was corrected, which may also have changed their order
            order.sort(key=game.position)
        return _of_editions(reader, game, *order)
    before = _versions(game, old_edition, old_version, document)
    after = _versions(game, new_edition, new_version, document)
    if not (shared := before.keys() & after.keys()):
        raise KbError(f"{old} and {new} are not versions of one document. To compare editions, leave out the versions.")
    # Prefer the documents that have these editions now to those whose edition has since been corrected.
    exact = {key for key in shared if (before[key].edition, after[key].edition) == (old_edition, new_edition)}
    sides = [
        _side(reader, version, [by_key[key] for key in sorted(exact or shared)])
        for version, by_key in ((old_version, before), (new_version, after))
    ]
    changes = compare_versions(*([ruling.entry for ruling in side.rulings.values()] for side in sides))
    return Diff(game, sides[0], sides[1], _flips_first(changes), of_editions=False)


def _of_editions(reader: Reader, game: Game, old: str, new: str) -> Diff:
    order = [edition.name for edition in game.editions]
    if order.index(old) > order.index(new):
        raise KbError(f"Edition {new} came before {old}: ask for {new}...{old}.")
    before, after = (_edition(reader, game, name) for name in (old, new))
    changes = reader.changes(game.id, old, new)
    silent = not_addressed([ruling.entry for ruling in before.rulings.values()], changes)
    return Diff(game, before, after, [*_flips_first(changes), *silent], of_editions=True)


def _edition(reader: Reader, game: Game, name: str) -> Side:
    rulings = reader.of_edition(game.id, name)
    documents = list({ruling.document.key: ruling.document for ruling in rulings}.values())
    return Side(name, name, documents, {ruling.id: ruling for ruling in rulings})


def _versions(game: Game, edition: str, version: str, key: str | None) -> dict[str, Document]:
    """By key, the documents that have this version. With none named, each one's latest."""
    candidates = [d for d in game.documents if edition in (d.edition, *d.former_editions) and key in (None, d.key)]
    # An issued ruling is compared only where it is asked for, by its key or by a version of its own.
    candidates = [d for d in candidates if not d.is_issued or key or d.answers_to(version)]
    found = {d.key: d for d in candidates if (d.answers_to(version) if version else d.latest)}
    if not found:
        known = ", ".join(dict.fromkeys(d.label for d in candidates)) or "none"
        raise KbError(f"{game.name} {edition} has no version {version!r}. Its versions are: {known}.")
    return found


def _side(reader: Reader, version: str, documents: list[Document]) -> Side:
    edition = documents[0].edition
    address = f"{edition}@{version}" if version else edition
    return Side(address, edition, documents, {r.id: r for document in documents for r in reader.of_document(document)})


def _flips_first(changes: Sequence[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: not change.reversed)
