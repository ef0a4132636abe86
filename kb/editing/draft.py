"""A draft: an uploaded file that is not yet published, with its editor's description and fixes."""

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
    game: str = ""  # the game's key, or empty until it is chosen
    game_name: str = ""
    description: Description = field(default_factory=Description)
    replaces: str | None = None  # the key of the document that it is a version of
    is_older: bool = False  # it goes before that document's newest version, and replaces nothing
    is_placed: bool = False  # it has been decided whether it is a new version or a new document
    fixes: tuple[AnyFix, ...] = ()

    @contextmanager
    def source(self) -> Iterator[Source]:
        """Write the draft to a temporary file. Errors show the uploaded name, and not the temporary path."""
        choices = next((fix.roles for fix in self.fixes if isinstance(fix, FieldChoices)), ())
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.file_name)
            path.write_bytes(self.content)
            try:
                yield Source(path, self.description, self.game or None, self.replaces, choices=choices)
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
    """Fill in the draft's game and description from the file itself. `games` maps each known game's key to its name."""
    document = draft.read(packs)
    title_and_name = f" {' '.join(words(f'{document.title} {draft.file_name}'))} "
    named = [game for game, name in games.items() if f" {' '.join(words(name))} " in title_and_name]
    game = document.game if document.game in games else max(named, key=len, default="")
    description = Description.model_construct(  # checked when it is confirmed
        title=document.title,
        edition=None if document.edition == UNSTATED else document.edition,
        version=document.version,
        date=document.date,
        authority=document.authority,
    )
    return replace(draft, game=game, game_name=games.get(game, ""), description=description)


def described(
    draft: Draft, answers: Mapping[str, str], games: Mapping[str, str], new_key: Callable[[str], str]
) -> Draft:
    """Check the editor's answers, and put them into the draft. A known game may be given by its name or its key."""
    name = " ".join(answers.get("game", "").split())
    if not name_key(name):
        raise KbError("Game: say which game it is for.")
    description = description_from(answers)
    if not description.title:
        raise KbError("Title: give the document a title.")
    if description.authority not in AUTHORITIES:
        raise KbError("Authority: choose who issued it.")
    game = next((key for key, known in games.items() if name_key(known) == name_key(name)), new_key(name))
    if (game, description.edition) != (draft.game, draft.description.edition):
        draft = replace(draft, replaces=None, is_older=False, is_placed=False)
    return replace(draft, game=game, game_name=games.get(game, name), description=description)


def description_from(answers: Mapping[str, str]) -> Description:
    given = {name: " ".join(answers.get(name, "").split()) or None for name in Description.model_fields}
    try:
        return Description.model_validate(given)
    except ValidationError as error:
        raise KbError("\n".join(f"{where[0].capitalize()}: {what}." for where, what in mistakes(error))) from error
