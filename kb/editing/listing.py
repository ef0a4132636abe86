"""List and find a game's documents and versions. This uses their records, and parses no document."""

from dataclasses import dataclass
from typing import Literal

from kb.errors import KbError
from kb.library.following import Following
from kb.library.history import History, Version
from kb.model.pack import Description
from kb.pipeline.dating import in_order, version_on
from kb.pipeline.inventory import Inventory

Standing = Literal["current", "coming", "replaced", "removed", "purged"]


@dataclass(frozen=True)
class ListedVersion:
    pin: str
    description: Description
    file_name: str
    standing: Standing

    @property
    def name(self) -> str:
        return (
            f"version {self.description.version}" if self.description.version else f"the unlabelled version {self.pin}"
        )


@dataclass(frozen=True)
class ListedDocument:
    game: str
    key: str
    is_event: bool
    versions: list[ListedVersion]  # the newest first
    address: str | None  # where it is followed
    checked: str | None  # the day that its address was last checked
    offer_original: bool | None  # the owner's choice for its newest version

    @property
    def description(self) -> Description:
        return self.versions[0].description

    @property
    def standing(self) -> Standing:
        if all(version.standing == "purged" for version in self.versions):
            return "purged"
        return "current" if self.versions[0].standing in ("current", "coming") else "removed"

    def name(self, pin: str | None) -> str:
        """Name the version `pin` in words, or else the whole document."""
        chosen = next((version for version in self.versions if version.pin == pin), None)
        if chosen:
            return f"{chosen.name} of {self.description.title}"
        count = len(self.versions)
        if self.is_event:
            return f"the event {self.description.title}, with its house rulings"
        return f"{self.description.title}, with all its {count} versions" if count > 1 else f"{self.description.title}"


def games_named(inventory: Inventory, game: str | None) -> list[str]:
    """The key of the game with this name, or every game's key if no name is given."""
    games = [inventory.library.game_key(game, inventory.packs)] if game else inventory.games
    if not set(games) <= set(inventory.games):
        raise KbError(f"The library has no game {game!r}. Its games are: {', '.join(inventory.games) or 'none'}.")
    return games


def documents_of(inventory: Inventory, game: str) -> list[ListedDocument]:
    return [listed(history) for history in inventory.of_game(game) if not history.restates]


def listed(history: History) -> ListedDocument:
    versions = in_order(history)[::-1]
    shown = [
        ListedVersion(version.label, version.description, version.record.file, _standing(history, version))
        for version in (versions[:1] if history.is_event else versions)
    ]
    following = Following(history)
    check = following.last_check()
    checked = check.day if check else None
    return ListedDocument(
        history.game, history.key, history.is_event, shown, following.address, checked, versions[0].offer_original
    )


def is_issued(inventory: Inventory, game: str, key: str) -> bool:
    return key in inventory.issued.histories and inventory.issued.histories[key].game == game


def find(inventory: Inventory, game: str, key: str, pin: str | None = None) -> tuple[History, Version | None]:
    """Find a document by its key, and the version `pin` if one is given. An error lists what there is."""
    if is_issued(inventory, game, key):
        raise KbError(
            f"{key} is an issued ruling, and no document. Correct it in its file, or write `withdrawn: true` there."
        )
    documents = {history.key: history for history in inventory.of_game(game) if not history.restates}
    if not documents:
        raise KbError(f"The library has no document of {game}. Its games are: {', '.join(inventory.games) or 'none'}.")
    if key not in documents:
        raise KbError(f"{game} has no document {key!r}. Its documents are: {', '.join(documents)}.")
    history = documents[key]
    if not pin:
        return history, None
    if history.is_event:
        raise KbError("An event has no versions to choose from. Leave out the version.")
    if version := next((v for v in history.versions if pin in (*v.pins, v.hash)), None):
        return history, version
    known = ", ".join(version.label for version in history.versions)
    raise KbError(f"{key} has no version {pin!r}. Its versions are: {known}.")


def _standing(history: History, version: Version) -> Standing:
    if version.state != "standing":
        return version.state
    if not history.is_present:
        return "removed"
    order, in_force = in_order(history), version_on(history, None)
    if version is in_force:
        return "current"
    return "replaced" if in_force and order.index(version) < order.index(in_force) else "coming"
