"""An event's log, as the head judge reads and exports it."""

import csv
import io
from dataclasses import dataclass

from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.team.calls import Call, calls_of
from kb.team.store import TeamStore
from kb.text.spreadsheet import formula_safe

_COLUMNS = "time judge table round question call status started_from overrides house_ruling".split()


@dataclass(frozen=True)
class LoggedCall:
    call: Call
    published: Ruling | None  # the house ruling that it became, which may have been corrected or withdrawn since

    @property
    def is_corrected(self) -> bool:
        if not self.published:
            return False
        now = [self.published.entry.part("question"), self.published.entry.part("answer")]
        return [(part or "").split() for part in now] != [self.call.question.split(), self.call.answer.split()]

    @property
    def status(self) -> str:
        if self.call.status != "approved" or not self.published:
            return self.call.status
        if self.published.entry.status == "withdrawn":
            return "withdrawn"
        return "corrected" if self.is_corrected else "approved"


def log_of(store: TeamStore, reader: Reader, event: str) -> list[LoggedCall]:
    """The event's calls with their house rulings, oldest first."""
    logged = []
    for call in sorted(calls_of(store, event), key=lambda call: call.made):
        history = reader.history(call.house_ruling) if call.house_ruling else []
        logged.append(LoggedCall(call, history[-1] if history else None))
    return logged


def as_csv(log: list[LoggedCall]) -> bytes:
    """The log as CSV. It has a byte order mark, or Excel would misread every accent."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    for logged in log:
        call = logged.call
        where = [call.made, call.judge, call.at_table, call.in_round]
        links = [call.ruling, "yes" if call.overrides else "", call.house_ruling]
        writer.writerow([*where, call.question, call.answer, logged.status, *links])
    return formula_safe(output.getvalue()).encode("utf-8-sig")
