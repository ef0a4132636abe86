"""The schema and the name of an event's file. `docs/formats.md` describes each key."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from kb.model.pack import Date, FileModel, Label, Text
from kb.model.written import WrittenRuling, as_list

FORMAT = 2
SUFFIX = ".event.yml"
_EVENT_NAME = re.compile(
    r"""
    (?P<stem>.*) \.event
    (?P<mark>[ ._(-].*)?  # a browser or a sync program marks a copy here, as in "open.event (1).yml"
    \.ya?ml
    """,
    re.IGNORECASE | re.VERBOSE,
)


class EventFile(FileModel):
    name: Text
    game: Text
    edition: Label | None = None
    cut_off: Annotated[Date | None, BeforeValidator(lambda day: day or None)] = None
    play_format: Text | None = None  # not `format`, which is the file format's number
    rulings: Annotated[tuple[WrittenRuling, ...], BeforeValidator(as_list)] = ()


def is_event(file_name: str) -> bool:
    return bool(_EVENT_NAME.fullmatch(file_name))


def event_stem(file_name: str) -> str:
    """The name without its ending, and with any mark of a copy."""
    return _EVENT_NAME.sub(r"\g<stem>\g<mark>", file_name)
