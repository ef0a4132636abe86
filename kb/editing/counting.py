"""Which version of each document counts today and at each event, and how a correction would change that."""

from kb.library.history import History, Version
from kb.pipeline.dating import version_on
from kb.pipeline.holdings import Holdings

Counting = dict[str, dict[History, Version | None]]  # by where it counts, in words


def what_counts(holdings: Holdings, game: str) -> Counting:
    histories = [history for history in holdings.of_game(game) if history.is_present]
    documents = [history for history in histories if not history.is_event]
    counting: Counting = {"Today": {history: version_on(history, None) for history in documents}}
    for source in (history.source_of(history.versions[-1]) for history in histories if history.is_event):
        if source and (event := holdings.cache.read(source)).event:
            versions = {history: version_on(history, event.event.cut_off) for history in documents}
            counting[f"At {event.title}"] = {
                history: version if version and version.description.edition == event.edition else None
                for history, version in versions.items()
            }
    return counting


def differences(before: Counting, after: Counting) -> list[str]:
    """One sentence for each."""
    found = []
    for where, versions in after.items():
        for history, new in versions.items():
            old = before[where][history]
            if old and new and old is not new:
                found.append(f"{where}, {_name(new)} will count in place of {_name(old)}.")
            elif old and not new:
                found.append(f"{where}, {old.description.title} will no longer be in force.")
            elif new and not old:
                found.append(f"{where}, {_name(new)} will count. So far no version of it does.")
    return found


def _name(version: Version) -> str:
    return f"version {version.description.version or version.label} of {version.description.title}"
