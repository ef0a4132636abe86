"""The request that a view is given, and the page or response that it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from kb.errors import KbError
from kb.model import Document, Game, Subject
from kb.store.queries import Reader
from kb.web.playing_cookie import PlayingCookie
from kb.web.team.judging import Judging
from kb.web.urls import Urls
from kb.web.visitor import Visitor


class NotFoundError(KbError):
    pass


@dataclass(frozen=True)
class Editor:
    """A visitor who may use the desk or the editing pages, and the problems that they must be shown."""

    visitor: Visitor
    failure: str | None = None  # why the last rebuild failed
    bad_files: tuple[str, ...] = ()  # what the last build left out, and why
    hall_failure: str | None = None  # why phones can't reach an event that is open to the hall


@dataclass(frozen=True)
class Request:
    urls: Urls
    parts: Mapping[str, str] = field(default_factory=dict)  # the route's named groups
    parameters: Mapping[str, str] = field(default_factory=dict)
    repeated: Mapping[str, Sequence[str]] = field(default_factory=dict)  # `parameters`, with all the values of each
    remembered: str = ""  # the value of the "playing" cookie
    as_json: bool = False
    editor: Editor | None = None
    has_desk: bool = False  # whether a team is there to answer players' questions
    judging: Judging | None = None  # only on pages that show calls, if the site has a team store


@dataclass(frozen=True)
class RequestContext:
    request: Request
    reader: Reader
    urls: Urls

    def get(self, parameter: str) -> str | None:
        return self.request.parameters.get(parameter, "").strip() or None

    def all(self, parameter: str) -> Sequence[str]:
        return self.request.repeated.get(parameter, ())

    def game(self) -> Game:
        """The game in the path, or the one that all its documents have moved to."""
        games, wanted = self.reader.catalogue.games, self.request.parts["game"]
        if wanted in games:
            return games[wanted]
        if move := next((move for move in self.reader.moves() if move.home == wanted), None):
            return games[move.game]
        raise NotFoundError("This library has no such game.")

    def subject(self) -> Subject:
        """The subject in the path, which may have moved to another game with its document."""
        catalogue, wanted = self.reader.catalogue, self.request.parts["subject"]
        if subject := catalogue.subject(wanted):
            return subject
        for move in (move for move in self.reader.moves() if wanted.startswith(f"{move.home}-")):
            if subject := catalogue.subject(move.game + wanted.removeprefix(move.home)):
                return subject
        raise NotFoundError("This library has no ruling on that subject.")

    def event(self) -> Document:
        """The event in the path."""
        if event := self.game().events.get(self.request.parts["event"]):
            return event
        raise NotFoundError("This library has no such event. Ask its organiser for the link.")

    def deleted_event(self) -> Document | None:
        """The last version of the event in the path, if its file is gone."""
        key = self.request.parts["event"]
        versions = [document for document in self.game().documents if document.event and document.event.key == key]
        return versions[-1] if versions and key not in self.game().events else None

    def remembered(self) -> tuple[str | None, str | None]:
        """The game and edition last chosen, if the library still has them. A JSON request ignores the cookie."""
        if self.reader.event:
            return self.reader.event.game, self.reader.event.edition
        cookie = PlayingCookie.read(self.request.remembered)
        if self.request.as_json or not (game := self.reader.catalogue.games.get(cookie.game)):
            return None, None
        return game.id, cookie.edition if any(known.name == cookie.edition for known in game.editions) else None

    def chosen_game(self) -> Game:
        """The game for a page that needs one: the one asked for, or last played, or else the first."""
        catalogue = self.reader.catalogue
        return catalogue.game(self.get("game") or self.remembered()[0] or next(iter(catalogue.games), ""))

    def playing(self, game: Game) -> str | None:
        """The edition of this game that is being played, or None for all of them."""
        if edition := self.get("edition"):
            return None if edition == "all" else game.edition_asked_for(edition).name
        remembered, edition = self.remembered()
        return edition if remembered == game.id else None


@dataclass(frozen=True)
class LinkPreview:
    title: str
    description: str
    path: str  # its canonical address


@dataclass(frozen=True)
class Page:
    template: str
    values: dict[str, object]
    data: Callable[[], object]  # worked out only when JSON is asked for
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Response:
    body: str | bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    game: str | None = None  # set if it depends on that game alone, for the page cache


def error_page(status: int, message: str) -> Page:
    return Page("error.html", {"message": message, "status": status}, lambda: {"error": message}, status)


def redirect(address: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response("", 302, headers={"location": address, **(headers or {})})


View = Callable[[RequestContext], Page | Response]
