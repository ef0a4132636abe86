"""An item of news as the body of a Discord webhook's message."""

from kb.rulings import labels
from kb.rulings.news import NewsItem
from kb.store.queries import Reader
from kb.web.discord.embeds import as_embeds
from kb.web.discord.messages import Json, Message, shortened
from kb.web.discord.play_context import PlayContext
from kb.web.render import forums
from kb.web.render.news import news_view, quoted
from kb.web.render.quotes import TOO_LONG
from kb.web.urls import Urls

_MAX_NAME, _MAX_TITLE, _MAX_REASON = 100, 200, 400  # characters. Escaped, they still leave room for the links


def announcement(reader: Reader, urls: Urls, item: NewsItem) -> Json:
    """The message for a news item, with the whole ruling if it fits and otherwise its title. It mentions nobody."""
    document, view = item.document, news_view(reader, urls, item)
    game = reader.catalogue.games[document.game]
    played = _escaped(labels.edition(game.name, document.edition), _MAX_NAME)
    signed = [_escaped(document.title, _MAX_NAME)] if item.ruling else []
    heading = " · ".join([f"**{item.headline}**", played, *signed, labels.AUTHORITIES[document.authority]])
    title, link = _escaped(item.title, _MAX_TITLE), f"<{urls.absolute(view.path)}>"
    changes = view.changes and _escaped(view.changes, _MAX_REASON)
    remarks = [changes, view.since, item.reason and f"Reason: {_escaped(item.reason, _MAX_REASON)}"]
    changed = view.diff and f"[What changed](<{urls.absolute(view.diff)}>)"
    embeds = as_embeds(PlayContext(reader, game, None, urls), quoted(reader, item))
    candidates = [
        Message(_lines(heading, None if embeds else title, *remarks, changed, None if embeds else link), embeds),
        Message(_lines(heading, title, *remarks, TOO_LONG if embeds else None, link)),
        Message(_lines(heading, link)),
    ]
    return next((message for message in candidates if message.fits), Message(heading)).as_json()


def _escaped(text: str, limit: int) -> str:
    return forums.discord(shortened(text, limit))


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))
