"""The game, edition and event that a Discord server plays, and links that open the site set to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from kb.errors import KbError
from kb.model import Game, Subject
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context
from kb.search.answer import SearchRequest, scope
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.web.discord.settings import Playing
from kb.web.urls import Urls


@dataclass(frozen=True)
class PlayContext:
    reader: Reader
    game: Game | None
    edition: str | None
    urls: Urls

    @property
    def games(self) -> list[Game]:
        return [self.game] if self.game else list(self.reader.catalogue.games.values())

    @property
    def name(self) -> str:
        if not self.game:
            return "All games"
        played = labels.edition(self.game.name, self.edition) if self.edition else self.game.name
        return f"{played}, at {self.reader.event.title}" if self.reader.event else played

    def has_game(self, game: str) -> bool:
        return self.game is None or self.game.id == game

    def in_context(self, rulings: Sequence[Ruling]) -> list[InContext]:
        return in_context(self.reader, rulings, self.edition)

    def request(self, query: str, limit: int = SearchRequest.limit) -> SearchRequest:
        return SearchRequest(query, self.game.id if self.game else None, self.edition, limit=limit)

    def ruling_link(self, ruling: Ruling) -> str:
        return self._link(self.urls.link_to(ruling))

    def subject_link(self, subject: Subject) -> str:
        return self._link(self.urls.subject(subject.id))

    def search_link(self, query: str) -> str:
        return self._link(self.urls.path("search"), q=query, game=self.game.id if self.game else "all")

    def _link(self, path: str, **parameters: str) -> str:
        if self.reader.event:
            parameters["event"] = self.reader.event.event_address or ""
        elif self.game and self.edition and len(self.game.editions) > 1:
            parameters["edition"] = self.edition
        address = self.urls.absolute(path)
        return f"{address}?{urlencode(parameters)}" if parameters else address


def play_context_for(reader: Reader, playing: Playing, urls: Urls) -> PlayContext:
    """Look a server's settings up in the library. A game may be given by its id or by its name."""
    ids = {game.name.casefold(): game.id for game in reader.catalogue.games.values()}
    game = playing.game
    if game and game not in reader.catalogue.games:
        game = ids.get(game.casefold(), game)
    try:
        if game and playing.event:
            reader = reader.at(None, _event_address(reader.catalogue.game(game), playing.event))
        return PlayContext(reader, *scope(reader, game, playing.edition), urls)
    except KbError as error:
        raise KbError(f"Ask whoever runs the site to correct its Discord settings. {error}") from error


def _event_address(game: Game, key: str) -> str:
    if key not in game.events:
        raise KbError(f"{game.name} has no event {key!r} here.")
    return f"{game.id}/{key}"
