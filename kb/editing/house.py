"""Make an event, and record its house rulings. Its file keeps the comments and layout that it was given by hand."""

import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString

from kb.editing.publishing import restore_digests
from kb.errors import KbError
from kb.library.files import M, mistakes, read_model, read_text, write_atomically, write_yaml
from kb.library.folder import DEFAULT, Library
from kb.model.event_file import FORMAT, SUFFIXES, EventFile, HouseRuling, is_event
from kb.pipeline.load_event import event_key, read_event
from kb.text.decode import tidy
from kb.text.fingerprint import short_hash
from kb.text.normalise import slug


def checked(model: type[M], answers: Mapping[str, object]) -> M:
    try:
        return model.model_validate({name: value for name, value in answers.items() if value})
    except ValidationError as error:
        told = (f"{where[0].replace('_', '-')}: {what}" if where else what for where, what in mistakes(error))
        raise KbError("\n".join(f"{line[0].upper()}{line[1:]}." for line in told)) from error


def mark(ruling: HouseRuling) -> str:
    """Stands for a ruling in a form, so that a page from before an edit can't change another."""
    return short_hash(ruling.model_dump_json(), 12)


def find(library: Library, game: str, key: str) -> Path | None:
    packs = library.packs()
    named = (s for s in library.sources(packs) if is_event(s.path.name) and event_key(s.path) == key)
    return next((source.path for source in named if read_event(source, packs).game == game), None)


def create(library: Library, event: EventFile) -> str:
    """Returns its key. The starter library can't be written to, so one with the same digests takes its place."""
    if library.read_only:
        library = Library(DEFAULT)
        restore_digests(library)
    path = library.root / event.game / f"{slug(event.name)}{SUFFIXES[0]}"
    with library.locked():
        if find(library, event.game, event_key(path)) or path.exists():
            raise KbError(f"Name: there is already an event called {event.name}. Add the year, or open that one.")
        write_yaml(path, FORMAT, event.model_dump(mode="json", exclude_defaults=True))
    return event_key(path)


def record(library: Library, path: Path, ruling: HouseRuling | None, in_place_of: str = "") -> None:
    """Add a ruling; or, given the mark of one, correct it or (with no ruling) withdraw it."""

    def change(data: Any, held: EventFile) -> None:
        marks = list(map(mark, held.rulings))
        if in_place_of and in_place_of not in marks:
            raise KbError("That ruling has changed since the page was shown. Here is the event as it now stands.")
        if ruling and mark(ruling) in marks:
            return  # the form was sent twice
        rulings = data["rulings"] = data.get("rulings") or []
        if not ruling:
            del rulings[marks.index(in_place_of)]
        elif in_place_of:
            rulings[marks.index(in_place_of)] = _as_written(ruling)
        else:
            rulings.append(_as_written(ruling))

    _rewrite(library, path, change)


def _as_written(ruling: HouseRuling) -> dict[str, object]:
    said = ruling.model_dump(mode="json", exclude_defaults=True)
    return {name: LiteralScalarString(value) if "\n" in value else value for name, value in said.items()}


def _rewrite(library: Library, path: Path, change: Callable[[Any, EventFile], None]) -> None:
    yaml, written = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    with library.locked():
        held = read_model(path, FORMAT, EventFile)
        data = yaml.load(read_text(path))
        change(data, held)
        yaml.dump(data, written)
        write_atomically(path, tidy(written.getvalue()).encode())
