"""A format's page: its list on any day, and what changed between two lists."""

from kb.errors import KbError
from kb.model.legality import Ban, format_key
from kb.model.pack import check_date
from kb.rulings import labels, legality
from kb.web.render import previews
from kb.web.request import NotFoundError, Page, RequestContext


def format_page(context: RequestContext) -> Page:
    game, key = context.game(), context.request.parts["format"]
    lists = game.legality
    if key not in lists.formats:
        raise NotFoundError(f"{game.name} has no list of that format here.")
    present = legality.day_of(context.reader, game.id)
    asked = _day(context.get("day") or context.request.parts.get("day"))
    day, name = asked or present, legality.format_label(lists.formats[key])
    history = [change for change in legality.list_changes(lists) if change.key == key]
    by_then = [change for change in history if change.day <= day]
    since = _day(context.get("since")) or (by_then[-2].day if by_then[1:] else None)
    changed = legality.shifts(lists, key, since, day) if since else []
    bans = legality.on_list(lists, key, day)
    sources = [ban_list for ban_list in legality.lists_of(lists, key) if (ban_list.day or "") <= day]
    documents = {(d.key, d.content_hash): d for d in game.documents if not d.withdrawn}
    counts = [f"{sum(ban.status == word for ban in bans)} {word}" for word in legality.LEVELS]
    path = context.urls.format(game.id, key, asked)
    values = {
        "game": game,
        "key": key,
        "name": name,
        "day": day,
        "is_present": not asked,
        "is_coming": day > present,
        "present": present,
        "source": sources[-1] if sources else None,
        "document": documents[sources[-1].document, sources[-1].version] if sources else None,
        "sections": {word: [ban for ban in bans if ban.status == word and ban.subject] for word in legality.LEVELS},
        "unlisted": [ban for ban in bans if not ban.subject],
        "legal": sum(b.status == "legal" and format_key(b.format) == key and b.holds_on(day) for b in lists.bans),
        "since": since,
        "changed": changed,
        "history": history[::-1],
        "preview": previews.preview(
            f"{name}: banned and restricted cards", f"{', '.join(counts)} on {labels.day(day)}.", game.name, path
        ),
    }
    return Page("format.html", values, lambda: {
        "game": game.id,
        "format": lists.formats[key],
        "day": day,
        "cards": list(map(_card_json, bans)),
        "since": since,
        "changes": [shift.as_json() for shift in changed],
        "lists": [{"day": on.day, "name": on.name, "document": on.document} for on in legality.lists_of(lists, key)],
    })  # fmt: skip


def _day(text: str | None) -> str | None:
    try:
        return check_date(text) if text else None
    except ValueError as error:
        raise KbError(f"{error}.") from error


def _card_json(ban: Ban) -> dict[str, object]:
    return {"subject": ban.subject, "name": ban.name, **ban.as_json()}
