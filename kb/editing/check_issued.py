"""How a team's rulings stand in their game, for `kb check`."""

from collections.abc import Iterator
from dataclasses import dataclass

from kb.model import Document, Placement
from kb.pipeline.holdings import Holdings
from kb.pipeline.link_game import link_game
from kb.pipeline.load_library import load_game

_ERRATA: dict[Placement | None, str] = {
    "placed": "the erratum is shown beside its passage, and is not applied to it",
    None: "the erratum has no passage in a rulebook or card list of its edition",
}


@dataclass(frozen=True)
class Checked:
    version: Document  # its newest
    remarks: list[str]

    @property
    def standing(self) -> str:
        return "withdrawn" if not self.version.entries else "coming" if self.version.is_coming else "in force"


def check_issued(holdings: Holdings, game: str) -> dict[str, Checked]:
    """By id, each that has a file."""
    loaded = load_game(holdings, game)
    has_entries = any(document.entries for document in loaded.documents)
    versions = link_game(loaded, holdings).documents if has_entries else loaded.documents
    newest = {version.key: version for version in versions if version.is_issued and not version.withdrawn}
    return {ruling: Checked(version, list(_remarks(version))) for ruling, version in newest.items()}


def _remarks(version: Document) -> Iterator[str]:
    yield from version.warnings
    for entry in version.entries:
        if entry.kind == "erratum" and version.latest and entry.placement in _ERRATA:
            yield f"{version.file_name}: {_ERRATA[entry.placement]}."
