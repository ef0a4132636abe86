"""A file on its way into the library, and what its editor has said of it."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import ValidationError

from kb.editing.fixes import AnyFix, FieldChoices
from kb.errors import KbError
from kb.library.files import mistakes
from kb.library.identify import Source
from kb.library.names import safe_name
from kb.model import UNSTATED, Document
from kb.model.event_file import is_event
from kb.model.pack import Description, Pack
from kb.pipeline.load_document import read_document
from kb.text.normalise import name_key, words

AUTHORITIES = ("official", "community", "house")


@dataclass(frozen=True)
class Draft:
    file_name: str
    content: bytes
    game: str = ""  # its key, or nothing until someone has said
    game_name: str = ""
    said: Description = field(default_factory=Description)
    replaces: str | None = None  # a document's key
    is_older: bool = False  # it goes before that document's newest version, and replaces nothing
    is_placed: bool = False  # it is settled whether it replaces a document or adds to them
    fixes: tuple[AnyFix, ...] = ()

    @contextmanager
    def source(self) -> Iterator[Source]:
        """The draft as a file outside the library. A refusal names it as its editor knows it."""
        choices = next((fix.roles for fix in self.fixes if isinstance(fix, FieldChoices)), ())
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.file_name)
            path.write_bytes(self.content)
            try:
                yield Source(path, self.said, self.game or None, self.replaces, choices=choices)
            except KbError as error:
                error.args = (str(error).replace(str(path), self.file_name),)
                raise

    def read(self, packs: Mapping[str, Pack]) -> Document:
        with self.source() as source:
            return read_document(source, packs)


def uploaded(file_name: str, content: bytes) -> Draft:
    if is_event(name := safe_name(file_name)):
        raise KbError(f"{name} is an event. Copy it into the library’s folder as it is.")
    return Draft(name, content)


def propose(draft: Draft, packs: Mapping[str, Pack], games: Mapping[str, str]) -> Draft:
    """The draft with all that the file says of itself. `games` has the name of each known game, by its key."""
    document = draft.read(packs)
    opening = f" {' '.join(words(f'{document.title} {draft.file_name}'))} "
    named = [game for game, name in games.items() if f" {' '.join(words(name))} " in opening]
    game = document.game if document.game in games else max(named, key=len, default="")
    said = Description.model_construct(  # checked when it is confirmed
        title=document.title,
        edition=None if document.edition == UNSTATED else document.edition,
        version=document.version,
        date=document.date,
        authority=document.authority,
    )
    return replace(draft, game=game, game_name=games.get(game, ""), said=said)


def described(
    draft: Draft, answers: Mapping[str, str], games: Mapping[str, str], new_key: Callable[[str], str]
) -> Draft:
    """The draft with its editor's answers. A known game may be given by its name or its key."""
    name = " ".join(answers.get("game", "").split())
    if not name_key(name):
        raise KbError("Game: say which game it is for.")
    said = description_from(answers)
    if not said.title:
        raise KbError("Title: give the document a title.")
    if said.authority not in AUTHORITIES:
        raise KbError("Authority: choose who issued it.")
    game = next((key for key, known in games.items() if name_key(known) == name_key(name)), new_key(name))
    draft = replace(draft, replaces=None, is_older=False, is_placed=False) if _has_moved(draft, game, said) else draft
    return replace(draft, game=game, game_name=games.get(game, name), said=said)


def description_from(answers: Mapping[str, str]) -> Description:
    given = {name: " ".join(answers.get(name, "").split()) or None for name in Description.model_fields}
    try:
        return Description.model_validate(given)
    except ValidationError as error:
        raise KbError("\n".join(f"{where[0].capitalize()}: {what}." for where, what in mistakes(error))) from error


def _has_moved(draft: Draft, game: str, said: Description) -> bool:
    return (draft.game, draft.said.edition) != (game, said.edition)
