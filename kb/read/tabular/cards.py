"""Tell a card or unit from a ruling by the names of its fields, and read its text and its values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from kb.model import Block, Card
from kb.read.tabular import cells
from kb.read.tabular.column_names import Cell, column, is_entry_kind, name_words, plain_name
from kb.text.styled import BOLD, Styled

_UNREADABLE = re.compile(r"https?://.*|[\da-f]{8}-[\da-f-]{27}|[\da-f]{24,}", re.IGNORECASE)
_SLUG = re.compile(r"[a-z][a-z\d]*(?:[_-][a-z\d]+)*")
_NUMBER = re.compile(r"[-+]?\d{1,3}[+\"”*]?")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)
_ONLY_A_LABEL = ("id", "code", "is", "line", "text", "name", "card")
_FEWEST_NUMBERS = 4  # in a unit's profile
_LONGEST_VALUE = 600  # characters


@cache
def _vocabulary() -> dict[str, list[str]]:
    return dict(yaml.safe_load(files(__package__).joinpath("card_fields.yml").read_text("utf-8")))


@lru_cache(maxsize=4096)
def role(name: str) -> str:
    """One of the keys of `card_fields.yml`, or "ruling" or "other"."""
    vocabulary, plain = _vocabulary(), plain_name(name)
    if known := next((key for key, names in vocabulary.items() if key != "housekeeping" and plain in names), None):
        return known
    if not set(name_words(name)).isdisjoint(vocabulary["housekeeping"]):
        return "housekeeping"
    return "ruling" if column(name) in ("ruling", "erratum") else "other"


def is_card(fields: Sequence[Cell]) -> bool:
    """A header is tried with empty values."""
    roles = {role(name) for name, _ in fields}
    columns = {column(name) for name, _ in fields if len(name) > 2}  # "A" may be a unit's attacks
    if "name" not in roles or not columns.isdisjoint(("question", "answer", "old", "new")):
        return False
    if "text" in roles or "faces" in roles:
        return True
    if any(role(name) == "type" and is_entry_kind(value) for name, value in fields):
        return False
    if "ruling" in roles and "plain_text" not in roles:
        return False
    if "stat" in roles:
        return "type" in roles or "plain_text" in roles or _numbers(fields) >= _FEWEST_NUMBERS
    # With only a type to go by, "Card, Type, Text, Date" is a list of rulings.
    is_named_itself = any(plain_name(name) in ("name", "title") for name, _ in fields)
    return "type" in roles and is_named_itself and columns.isdisjoint(("date", "source", "page", "section"))


def _numbers(fields: Iterable[Cell]) -> int:
    return sum(bool(_NUMBER.fullmatch(value.strip()) or (not value and len(name) <= 3)) for name, value in fields)


def is_total(fields: Sequence[Cell]) -> bool:
    """The sums under a spreadsheet's list. A card of that name would have a type or a text."""
    return bool(_TOTAL.fullmatch(name_of(fields))) and not (text_of(fields) or _first(fields, "type"))


def read_card(fields: Sequence[Cell]) -> tuple[str, list[Block]]:
    """Its name, and the paragraphs of its text. The first holds all else that is known of it."""
    name = name_of(fields)
    values = tuple(dict(_values(fields)).items())
    text = [*cells.card_paragraphs(text_of(fields)), *_other_faces(fields, name)]
    # A card with no text is still found, by what it is.
    first, *others = text or [cells.paragraph(dict(values).get("Type", name))]
    codes = tuple(value.strip() for key, value in fields if role(key) == "code" and value.strip())
    faces = tuple(cells.one_line(value) for key, value in fields if role(key) == "face_name" and value)
    return name, [replace(first, card=Card(values, codes, faces)), *others]


def name_of(fields: Sequence[Cell]) -> str:
    return cells.one_line(_first(fields, "name"))


def text_of(fields: Sequence[Cell]) -> str:
    return _first(fields, "text") or _first(fields, "plain_text")


def _first(fields: Sequence[Cell], wanted: str) -> str:
    found = [(name, value) for name, value in fields if role(name) == wanted and value.strip()]
    return min(found, key=lambda field: _vocabulary()[wanted].index(plain_name(field[0])), default=("", ""))[1]


def _other_faces(fields: Sequence[Cell], name: str) -> Iterator[Block]:
    """Each face's text comes under its name."""
    label = "Back"
    for key, value in fields:
        if role(key) == "face_name":
            label = cells.one_line(value) or label
        elif role(key) == "back" and (paragraphs := cells.card_paragraphs(value)):
            yield Block("paragraph", Styled.of("Back" if label == name else label, BOLD), 0, 0)
            yield from paragraphs


def _values(fields: Sequence[Cell]) -> Iterator[Cell]:
    if kind := _first(fields, "type"):
        yield "Type", _readable(cells.one_line(kind))
    for name, value in fields:
        text, found = cells.one_line(value), name_words(name)
        is_shown = role(name) in ("stat", "other") and text and text != "false" and len(text) <= _LONGEST_VALUE
        is_key = found[-1:] in (["id"], ["ids"]) and not _SLUG.fullmatch(text)
        if is_shown and not is_key and not _UNREADABLE.fullmatch(text):
            yield _label(name), "Yes" if text == "true" else _readable(text)


def _label(name: str) -> str:
    """ "faction_id" is "Faction". A name that a person wrote stays as it is."""
    if name[:1].isupper() and "_" not in name:
        return name.strip()
    found = name_words(name)
    return " ".join([word for word in found if word not in _ONLY_A_LABEL] or found).capitalize() or name


def _readable(value: str) -> str:
    """ "code_gate, barrier" is "Code gate, Barrier"."""
    parts = value.split(", ")
    if not all(map(_SLUG.fullmatch, parts)):
        return value
    return ", ".join(part.replace("_", " ").capitalize() for part in parts)
