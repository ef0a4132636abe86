"""Write approved calls into their event's file, where they become house rulings with permanent links."""

import time
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby

from kb.editing import house
from kb.editing.changing import inventory_of
from kb.errors import KbError
from kb.model import subject_names
from kb.model.written import WrittenRuling
from kb.pipeline.watch import Watcher
from kb.store.file import connect
from kb.store.queries import Reader, reading
from kb.team import calls, teams
from kb.team.calls import Call
from kb.team.store import TeamStore

# Seconds. Filing rebuilds the site, so calls are filed in batches. A search finds them even before they are filed.
_QUIET, _LONGEST_WAIT = 5, 60


class CallFiler:
    def __init__(self, store: TeamStore, watcher: Watcher) -> None:
        self._store, self._watcher = store, watcher
        self._seen: list[Call] = []
        self._due = self._deadline = 0.0

    def file_if_due(self) -> float | None:
        """File the pending calls after a quiet spell. Return the seconds until the next check, or None if idle."""
        pending, now = calls.to_file(self._store), time.monotonic()
        if pending != self._seen:
            if not self._seen:
                self._deadline = now + _LONGEST_WAIT
            # Players go on seeing a withdrawn call until it is out of the file.
            has_withdrawal = any(call.house_ruling for call in pending)
            self._due = now if has_withdrawal else min(now + _QUIET, self._deadline)
            self._seen = pending
        if pending and now >= self._due:
            self.file()
            self._due = self._deadline = time.monotonic() + _LONGEST_WAIT  # when to retry any that failed
        return self._due - time.monotonic() if pending else None

    def file(self) -> None:
        pending = sorted(calls.to_file(self._store), key=lambda call: call.event)
        for event, event_calls in groupby(pending, lambda call: call.event):
            try:
                with self._watcher.turn:
                    self._file(event, list(event_calls))
            except Exception as error:  # the calls stay pending, and the other events are still filed
                teams.set_failure(self._store, event, str(error) or repr(error))
            else:
                teams.set_failure(self._store, event, None)

    def _file(self, event: str, pending: Sequence[Call]) -> None:
        """Bring one event's file up to date. It is safe to repeat, since the server may stop at any point."""
        game, _, key = event.partition("/")
        published = self._published(event)
        with closing(connect(self._watcher.db)) as connection, reading(connection) as reader:
            arriving = {call.id: _house_ruling(call, reader) for call in pending if not call.house_ruling}
        withdrawn = {call.id: call.house_ruling for call in pending if call.house_ruling}
        # Two identical calls share one house ruling, which stays while either of them is approved.
        standing = {call.house_ruling for call in calls.calls_of(self._store, event) if call.status == "approved"}
        leaving = {
            mark for mark, ruling in published.items() if ruling in withdrawn.values() and ruling not in standing
        }
        # Remove and add in separate changes, so that a new call is not matched as a correction of a withdrawn one.
        if leaving := leaving - set(map(house.mark, arriving.values())):
            house.revise(self._watcher.library(), self._watcher.db, game, key, [], leaving)
        if arriving:
            house.revise(self._watcher.library(), self._watcher.db, game, key, list(arriving.values()), ())
        published = self._published(event)
        filed = {call: published.get(house.mark(ruling)) for call, ruling in arriving.items()}
        calls.set_house_rulings(self._store, {**filed, **dict.fromkeys(withdrawn)})

    def _published(self, event: str) -> dict[str, str]:
        """Rebuild the site if needed, and map the mark of each ruling in the event's file to its id."""
        watcher = self._watcher
        watcher.refresh()
        if watcher.failure:
            raise KbError(watcher.failure)
        with closing(connect(watcher.db)) as connection, reading(connection) as reader:
            ids = [ruling.id for ruling in reader.of_document(reader.catalogue.event(event))]
        game, _, key = event.partition("/")
        rulings = house.rulings_of(inventory_of(watcher.library(), watcher.db), game, key)
        if len(rulings) != len(ids):
            raise KbError("The event’s file is being changed.")
        return dict(zip(map(house.mark, rulings), ids, strict=True))


def _house_ruling(call: Call, reader: Reader) -> WrittenRuling:
    """Turn a call into a house ruling. The judge, table and round are left out: they stay in the private log."""
    fields: dict[str, object] = {"date": call.day, "question": call.question, "answer": call.answer}
    for source in reader.history(call.ruling)[-1:]:
        if not source.document.event or source.document.event_address == call.event:
            fields["overrides" if call.overrides else "see"] = [source.id]
        if source.subject and "overrides" not in fields:
            fields["about"] = [subject_names.label(source.subject)]
    return house.checked(WrittenRuling, fields)
