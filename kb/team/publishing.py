"""Publish a draft exactly once, wherever the server may be killed.

The editor's decision is stored first, with the whole ruling. Writing its file is safe to do twice, and the draft is
marked as published last.
"""

from contextlib import suppress

from kb.editing import issuing
from kb.errors import KbError
from kb.library.changes import all_or_nothing
from kb.model.written import IssuedRuling
from kb.pipeline.watch import Watcher
from kb.team import activity, asking, drafts
from kb.team.drafts import RulingDraft
from kb.team.store import TeamStore


def finish(store: TeamStore, watcher: Watcher, draft: RulingDraft) -> None:
    """Write a draft's ruling and rebuild the site. If that fails, the draft becomes a proposal again."""
    ruling = IssuedRuling.model_validate_json(draft.record)
    try:
        _write_and_build(watcher, ruling, draft.fields.get("base", ""))
    except (KbError, OSError):
        with store.writing() as db:
            drafts.set_status(db, draft.id, "proposed", only_from="publishing")
        raise
    done = "Withdrew" if ruling.withdrawn else "Corrected" if draft.fields.get("corrects") else "Published"
    with store.writing() as db:
        if drafts.set_status(db, draft.id, "published", only_from="publishing"):
            activity.note(db, draft.changed_by, f"{done} a ruling", ruling.game, ruling.id)
            answered = [asked.id for asked in asking.numbered(store, draft.fields.get("answers", ""), ruling.game)]
            asking.close(db, answered, draft.changed_by, ruling.id)


def finish_interrupted(store: TeamStore, watcher: Watcher) -> None:
    """Finish publishing the drafts that a stopped server left half done. It runs at start-up."""
    for draft in reversed(drafts.with_status(store, "publishing")):
        with suppress(KbError, OSError):  # `finish` has made it a proposal again
            finish(store, watcher, draft)


def _write_and_build(watcher: Watcher, ruling: IssuedRuling, corrects: str) -> None:
    with watcher.turn:
        library = watcher.library()
        with all_or_nothing(library.root) as changes:
            path = issuing.issue(library, ruling, corrects, changes)
            watcher.refresh()
            if faults := [fault for fault in watcher.bad_files if fault.startswith(str(path))]:
                raise KbError("\n".join(["It could not be published:", *faults]))
