"""The home page: questions to try, the games, and what changed lately. A site of one game opens on that game."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from kb.model import Document, Game
from kb.rulings import labels
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.web.render import previews
from kb.web.request import LinkPreview, Page, RequestContext
from kb.web.views import assets, news
from kb.web.views.browse import game_json, game_values

_EXAMPLES, _NEWS = 3, 5


@dataclass(frozen=True)
class DocumentUpdate:
    document: Document
    before: Document | None  # the version before it
    changes: int
    flipped: int


def home(context: RequestContext) -> Page:
    reader = context.reader
    games = [game for game in reader.catalogue.games.values() if not game.is_withdrawn]
    in_turn = chain.from_iterable(zip_longest(*(_examples(reader, game) for game in games[:_EXAMPLES])))
    latest = (d for game in games for d in game.publications if d.latest and not reader.is_too_late(d))
    newest = sorted(latest, key=lambda document: (document.seen, document.date or ""), reverse=True)[:_NEWS]
    settings = reader.catalogue.settings
    welcome = previews.cut(assets.description(settings), previews.DESCRIPTION_LIMIT)
    values = {
        **(game_values(context, games[0]) if len(games) == 1 else {}),
        "preview": LinkPreview(settings.name, welcome, context.urls.path()),
        "games": [(game, reader.entry_counts(game.id)) for game in games],
        "digests": [game for game in games if any(document.restates for document in game.publications)],
        "examples": [(r, labels.question_text(r.entry).rstrip(" ?") + "?") for r in in_turn if r][:_EXAMPLES],
        "ruled": [view for view in news.latest(context, _NEWS, with_coming=False) if view.item.ruling],
        "news": [_update_of(reader, document) for document in newest],
    }
    return Page("home.html", values, lambda: {"games": [game_json(context, game) for game in games]})


def _examples(reader: Reader, game: Game) -> list[Ruling]:
    """Short questions on different subjects. Each names its subject, so it makes sense without its heading."""
    documents = reader.catalogue.documents
    numbers = [at for at in reader.in_force if documents[at].game == game.id and not documents[at].event]
    query = f"""
        SELECT e.number, min(e.id) FROM entries e JOIN subjects s ON s.id = e.subject
        WHERE e.document IN ({",".join(map(str, numbers))}) AND e.kind = 'question' AND e.reading IS NULL
          AND length(question) BETWEEN 25 AND 90 AND question LIKE '%?' AND instr(lower(question), lower(s.name))
        GROUP BY e.subject ORDER BY total(verdict IS NOT NULL) > 0 DESC, count(*) DESC, 2 LIMIT {_EXAMPLES}"""
    return reader.numbered(number for number, _ in reader.db.execute(query))


def _update_of(reader: Reader, document: Document) -> DocumentUpdate:
    versions = reader.catalogue.games[document.game].documents
    earlier = [d for d in versions if d.key == document.key and not (d.latest or d.is_coming or d.withdrawn)]
    if not earlier:
        return DocumentUpdate(document, None, 0, 0)
    changes = reader.changes(document.game, earlier[-1].address, document.address, document.key)
    real = [change for change in changes if change.type != "moved"]
    return DocumentUpdate(document, earlier[-1], len(real), sum(change.reversed for change in real))
