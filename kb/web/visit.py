"""What a view is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from kb.errors import KbError
from kb.model import Game, Subject
from kb.store.reader import Reader
from kb.web.urls import Urls

COOKIE = "playing"


class NotFoundError(KbError):
    pass


@dataclass(frozen=True)
class Editor:
    """A visitor who may use the editing pages, and what they must be told."""

    failure: str | None = None  # why the last rebuild failed


@dataclass(frozen=True)
class Asked:
    urls: Urls
    parts: Mapping[str, str] = field(default_factory=dict)  # of the path
    parameters: Mapping[str, str] = field(default_factory=dict)
    remembered: str = ""  # "game/edition", from the cookie
    as_json: bool = False
    editor: Editor | None = None


@dataclass(frozen=True)
class Visit:
    asked: Asked
    reader: Reader
    urls: Urls

    def get(self, parameter: str) -> str | None:
        return self.asked.parameters.get(parameter, "").strip() or None

    def game(self) -> Game:
        """The game in the path."""
        if game := self.reader.catalogue.games.get(self.asked.parts["game"]):
            return game
        raise NotFoundError("This library has no such game.")

    def subject(self) -> Subject:
        """The subject in the path."""
        if subject := self.reader.catalogue.subjects.get(self.asked.parts["subject"]):
            return subject
        raise NotFoundError("This library has no ruling on that subject.")

    def remembered(self) -> tuple[str | None, str | None]:
        """The game and edition last chosen, if the library still has them. JSON depends on its address alone."""
        name, _, edition = self.asked.remembered.partition("/")
        game = None if self.asked.as_json else self.reader.catalogue.games.get(name)
        return (
            (game.id, edition if any(known.name == edition for known in game.editions) else None)
            if game
            else (None, None)
        )

    def playing(self, game: Game) -> str | None:
        """The edition of this game that is on the table."""
        if edition := self.get("edition"):
            return None if edition == "all" else game.edition(edition).name
        remembered, edition = self.remembered()
        return edition if remembered == game.id else None


@dataclass(frozen=True)
class Preview:
    title: str
    description: str
    path: str  # its canonical address


@dataclass(frozen=True)
class Page:
    template: str
    context: dict[str, object]
    data: Callable[[], object]  # worked out only when JSON is asked for
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    body: str | bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


def redirect(address: str) -> Reply:
    return Reply("", 302, headers={"location": address})


View = Callable[[Visit], Page | Reply]
