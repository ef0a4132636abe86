"""The judges' calls that are shown on a search, a ruling or an event's page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from kb.model import Document
from kb.rulings.annotated import in_context
from kb.search.answer import Answer
from kb.search.query import LONGEST
from kb.search.ranking import model_for
from kb.store.ruling import Ruling
from kb.team import calls, questions
from kb.team.calls import Call
from kb.team.matching import matching
from kb.team.store import StoreError
from kb.web.request import RequestContext
from kb.web.team.judging import JudgeRole, Judging

_IN_SIGHT = 2  # results on a phone's first screen


@dataclass(frozen=True)
class AtEvent:
    event: Document
    judging: Judging
    role: JudgeRole | None
    calls: list[Call]
    house_rulings: Sequence[Ruling] = ()  # calls that have been filed
    loose: "AtEvent | None" = None  # the calls that match a search only loosely

    @property
    def count(self) -> int:
        return len(self.calls) + len(self.house_rulings)

    @property
    def may_record(self) -> bool:
        return self.role is not None and self.role.may_record


def headers(at: AtEvent | None) -> dict[str, str]:
    """Turn caching off for a page with calls, since it changes between builds."""
    return {"cache-control": "no-cache"} if at else {}


def on_ruling(context: RequestContext, ruling: str) -> AtEvent | None:
    at = _at_event(context)
    return at and replace(at, calls=[call for call in _unfiled(at.calls) if call.ruling == ruling])


def on_search(context: RequestContext, query: str, found: Answer) -> AtEvent | None:
    """The calls that match a search.

    If nothing is found, a signed-in judge's question is saved for the head judge. Nobody else's is.
    """
    at = _at_event(context)
    if not (at and query and found.game and found.game.id == at.event.game):
        return None
    ranking = found.rankings[at.event.game]
    model = model_for(context.reader) if ranking.has_model else None
    close, loose = matching(at.calls, found, ranking, model)
    at = replace(_above_results(context, at, close, found), loose=_above_results(context, at, loose, found))
    is_unanswered = found.confidence == "none" and not at.count and not context.get("kind")
    if is_unanswered and at.role and at.role.judge and at.may_record:
        with suppress(StoreError):  # failing to save it must not fail the search
            questions.keep(at.judging.store, at.role.event, at.role.name, query[:LONGEST])
    return at


def _above_results(context: RequestContext, at: AtEvent, alike: Sequence[Call], found: Answer) -> AtEvent:
    """The matching calls to show above the results.

    A filed call is shown there too, unless it is among the first results, or it could be lost among thousands.
    """
    first = found.hits[:_IN_SIGHT] if found.confidence != "none" else []
    in_sight = {ruling.id for hit in first for ruling in (hit.ruling, *hit.house_rulings)}
    filed = context.reader.current(call.house_ruling for call in alike if call.house_ruling)
    holding = (item.house_rulings or [item.ruling] for item in in_context(context.reader, filed, None))
    unseen = {ruling.id: ruling for rulings in holding for ruling in rulings if ruling.id not in in_sight}
    return replace(at, calls=_unfiled(alike), house_rulings=list(unseen.values()))


def on_event(context: RequestContext) -> AtEvent | None:
    at = _at_event(context)
    return at and replace(at, calls=[call for call in _unfiled(at.calls) if call.status == "approved"])


def _unfiled(listed: Sequence[Call]) -> list[Call]:
    return [call for call in listed if not call.house_ruling]


def _at_event(context: RequestContext) -> AtEvent | None:
    judging, event = context.request.judging, context.reader.event
    if not (judging and event) or context.request.as_json or not (team := judging.team(event.event_address)):
        return None
    role = judging.role(team.event)
    return AtEvent(event, judging, role, calls.standing(judging.store, team.event, with_waiting=bool(role)))
