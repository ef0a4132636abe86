"""The addresses of the judges' pages, and the permission that each step needs."""

from kb.web.team import leading, recording, signing_in
from kb.web.team.task import TeamStep

# Datasette's permissions. The resource is the event, as GAME/EVENT.
VIEW_CALLS, RECORD_CALL, MANAGE_TEAM = "view-calls", "record-call", "manage-team"

_EVENT = r"^/e/(?P<game>[^/.]+)/(?P<event>[^/.]+)"
# An invitation needs no permission: it is one.
ROUTES: list[tuple[str, dict[str, tuple[TeamStep, str | None]]]] = [
    (rf"{_EVENT}/join/(?P<token>[^/]+)$", {"GET": (signing_in.offer, None), "POST": (signing_in.join, None)}),
    (rf"{_EVENT}/sign-out$", {"POST": (signing_in.sign_out, VIEW_CALLS)}),
    (rf"{_EVENT}/calls(?:\.json)?$", {"GET": (recording.show, VIEW_CALLS), "POST": (recording.record, RECORD_CALL)}),
    (rf"{_EVENT}/log$", {"GET": (leading.log, MANAGE_TEAM), "POST": (leading.decide, MANAGE_TEAM)}),
    (rf"{_EVENT}/log\.csv$", {"GET": (leading.export, MANAGE_TEAM)}),
    (rf"{_EVENT}/team$", {"GET": (leading.team, MANAGE_TEAM), "POST": (leading.change_team, MANAGE_TEAM)}),
    (rf"{_EVENT}/invite$", {"GET": (leading.team, MANAGE_TEAM), "POST": (leading.invite, MANAGE_TEAM)}),
]
