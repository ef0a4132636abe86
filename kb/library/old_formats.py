"""All that is known of a library's older formats. Their records are upgraded here, in memory, as they are read.

The files stay as they are. A format that only lacks some of today's keys needs nothing here.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.library.names import RECORD
from kb.model import LedgerRow
from kb.model.event_file import event_stem
from kb.model.pack import NO_PACK, Pack
from kb.model.pins import as_pin, pins_for
from kb.text.normalise import slug

if TYPE_CHECKING:
    from kb.library.records import ArchivedCopy


def upgrade_about(data: Mapping[str, Any]) -> dict[str, Any]:
    """In format 1, `about.yml` repeated the number of its folder."""
    return _without(data, "order")


def upgrade_publication(data: Mapping[str, Any]) -> dict[str, Any]:
    """In format 1, a publication also listed what an undo had to take back."""
    return _without(data, "order", "ledger_rows", "was_archived", "edits")


def upgrade_copies(copies: Sequence[tuple[int, "ArchivedCopy"]]) -> list["ArchivedCopy"]:
    """A document's archived copies, oldest first, each given with the format of its record.

    Format 1 read each version alone, knew a file by its name and not its path, and took an event's address from that.
    """
    pins = _pins_of_format_1([copy for file_format, copy in copies if file_format == 1])
    upgraded = []
    for file_format, copy in copies:
        if file_format == 1:
            record = copy.record.model_copy(update={"pins": pins.get((copy.record.hash, copy.record.version))})
            address = slug(event_stem(record.file))
            copy = replace(copy, record=record, is_standalone=True, is_known_by_name=True, event_address=address)
        upgraded.append(copy)
    return upgraded


def _pins_of_format_1(copies: Sequence["ArchivedCopy"]) -> dict[tuple[str, str | None], tuple[str, ...]]:
    """By hash and label. A label went to the last version that had it, and not the first, and links were made so."""
    pins: dict[tuple[str, str | None], tuple[str, ...]] = {}
    for record in (copy.record for copy in copies):
        if label := record.version:
            pins = {version: tuple(p for p in pins[version] if p not in (label, as_pin(label))) for version in pins}
            earlier = pins.pop((record.hash, label), ())
            taken = [pin for others in pins.values() for pin in others]
            pins[record.hash, label] = tuple(dict.fromkeys([*pins_for(label, record.hash, taken), *earlier]))
    return pins


def upgrade_ledger(rows: list[LedgerRow]) -> list[LedgerRow]:
    """The first release undid a row by appending a copy with the kind "undone". Mark both as `is_undone`."""
    undone_at = {(r.id, r.version, r.heading, r.text): at for at, r in enumerate(rows) if r.kind == "undone"}
    if not undone_at:
        return rows
    return [
        replace(row, is_undone=at <= undone_at.get((row.id, row.version, row.heading, row.text), -1))
        for at, row in enumerate(rows)
    ]


def undone_folders(history_folder: Path) -> list[Path]:
    """Where the first release put a document's copies when they were undone. A purge must delete those too."""
    undone = history_folder.parents[1] / "undone" / history_folder.name
    return [record.parent for record in undone.glob(f"*/{RECORD}")]


def old_game_key(name: str) -> str:
    """Format 1 made a game's key from only the ASCII letters of its name."""
    return slug(name)


def game_with_old_key(name: str, archived: Collection[str], packs: Mapping[str, Pack]) -> str | None:
    """The archived game that format 1 made from this name, unless a pack has since given it a name."""
    key = old_game_key(name)
    return key if key in archived and not packs.get(key, NO_PACK).name else None


def _without(data: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in keys}
