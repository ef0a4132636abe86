"""What a search or a ruling's page shows of the calls at the reader's event, until a build has them."""

from contextlib import suppress
from dataclasses import dataclass, replace

from kb.model import Document
from kb.search.answer import Answer
from kb.search.query import LONGEST
from kb.search.ranking import model_for
from kb.team import calls, questions
from kb.team.calls import Call
from kb.team.matching import matching
from kb.team.store import StoreError
from kb.web.request import RequestContext
from kb.web.team.roles import Judging, Role


@dataclass(frozen=True)
class AtEvent:
    event: Document
    judging: Judging
    role: Role | None
    calls: list[Call]

    @property
    def may_record(self) -> bool:
        return self.role is not None and self.role.may_record


def headers(at: AtEvent | None) -> dict[str, str]:
    """Such a page changes between builds, so the server must not keep it."""
    return {"cache-control": "no-cache"} if at else {}


def on_ruling(context: RequestContext, ruling: str) -> AtEvent | None:
    at = _at_event(context)
    return at and replace(at, calls=[call for call in at.calls if call.ruling == ruling])


def on_search(context: RequestContext, query: str, found: Answer) -> AtEvent | None:
    """A signed-in judge's question that finds nothing is kept for the head judge. Nobody else's is."""
    at = _at_event(context)
    if not (at and query and found.game and found.game.id == at.event.game):
        return None
    ranking = found.rankings[at.event.game]
    model = model_for(context.reader) if ranking.has_model else None
    at = replace(at, calls=matching(at.calls, found, ranking, model))
    is_unanswered = found.confidence == "none" and not at.calls and not context.get("kind")
    if is_unanswered and at.role and at.role.judge and at.may_record:
        with suppress(StoreError):  # the search is worth more than the note of it
            questions.keep(at.judging.store, at.role.event, at.role.name, query[:LONGEST])
    return at


def on_event(context: RequestContext) -> AtEvent | None:
    at = _at_event(context)
    return at and replace(at, calls=[call for call in at.calls if call.status == "approved"])


def _at_event(context: RequestContext) -> AtEvent | None:
    judging, event = context.request.judging, context.reader.event
    if not (judging and event) or context.request.as_json or not (team := judging.team(event.event_address)):
        return None
    role = judging.role(team.event)
    return AtEvent(event, judging, role, calls.not_yet_built(judging.store, team.event, with_waiting=bool(role)))
