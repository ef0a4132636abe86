"""What `kb update` does and prints."""

from pathlib import Path

import click

from kb.cli.terminal import printable
from kb.editing.changing import inventory_of
from kb.editing.listing import find, games_named
from kb.errors import KbError
from kb.following.update import NewVersion, reason_to_skip, update
from kb.history.diff_versions import compare_versions
from kb.library.folder import Library
from kb.library.following import Following
from kb.library.history import History
from kb.pipeline import originals
from kb.pipeline.dating import in_order
from kb.rulings import labels


def followed(library: Library, db: Path, game: str | None, key: str | None) -> list[History]:
    """The documents that follow a web address: all of them, a game's, or the one with this key."""
    inventory = inventory_of(library, db)
    games = games_named(inventory, game)
    if not key:
        return [history for game_key in games for history in inventory.of_game(game_key) if Following(history).address]
    history, _ = find(inventory, games[0], key)
    if not Following(history).address:
        raise KbError(f"{key} is not followed. Give its address to `kb add`.")
    return [history]


def update_and_report(library: Library, db: Path, history: History, seconds: float, allow_withdrawals: bool) -> bool:
    """Update one document, and return whether that worked. A failure is printed, so the others are still checked."""
    name = f"{in_order(history)[-1].description.title} ({history.game} {history.key})"
    try:
        if reason := reason_to_skip(history):
            click.echo(printable(f"Skipped {name}: {reason}."))
            return True
        found = update(library, db, history, seconds, allow_withdrawals)
    except KbError as error:
        click.echo(printable(f"Failed: {name}: {' '.join(str(error).split())}"), err=True)
        return False
    if found:
        click.echo(printable("\n".join([f"Updated {name}: {_version_and_date(found)}", *_changes(found)])))
    else:
        click.echo(printable(f"Unchanged: {name}"))
    return True


def _version_and_date(found: NewVersion) -> str:
    label = f"version {found.new.version}" if found.new.version else "a version without a new label"
    return f"{label}, {labels.date(found.new)}"


def _changes(found: NewVersion) -> list[str]:
    old, new = found.old, found.new
    before, after = ({entry.id: entry for entry in document.entries} for document in (old, new))
    changes = [change for change in compare_versions(old.entries, new.entries) if change.type != "moved"]
    flips = [change for change in changes if change.reversed]
    lines = []
    for flip in flips:
        was, now = before[flip.old[0]], after[flip.new[0]]
        lines += [
            f"  The answer flipped: {labels.question_text(now)}",
            f"    Was: {labels.answer_text(was)}",
            f"    Now: {labels.answer_text(now)}",
        ]
    others = labels.count(len(changes) - len(flips), "other change")
    command = f"kb diff {new.game} {old.address} {new.address} --document {new.key}"
    lines.append(f"  {labels.count(len(flips), 'answer')} flipped, {others}. To see them all: {command}")
    if new.private_parts:
        lines.append(f"  {originals.why_not_offered(new)}")
    if new.grade != "good":
        lines.append("  Its reading needs a look. `kb check` says where.")
    return lines
