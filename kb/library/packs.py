"""Load a game pack: every YAML file of its folder, over those of the built-in pack."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kb.errors import KbError
from kb.library.files import Where, mistakes, read_yaml
from kb.library.names import visible
from kb.model import GAME_LISTS
from kb.model.corrections import EDITS, is_from_editor
from kb.model.event_file import is_event
from kb.model.kinds import default_kinds
from kb.model.pack import FORMAT, Correction, Pack
from kb.model.written import written_kind
from kb.text.normalise import name_key, slug

_OPENING = 100_000  # bytes
_STATES_FORMAT = re.compile(rb"""^[{ ]*["']?format["']?: *["']?\d{1,2}\b""", re.MULTILINE)  # as in `format: 3`
_OUTERMOST_KEY = re.compile(rb"^([^\s#%-][^:\n]*):", re.MULTILINE)
# No pack has such a list.
_HOLDS_RECORDS = re.compile(
    rb"""^(?:
      -[ ] | \[                 # a list at the top
    | [^\s#][^\n]*: [ \r]*\n    # or an outermost key,
      (?:[ ]*\#[^\n]*\n)*       # any comments,
      [ ]*-[ ]                  # and a list's first item
    )""",
    re.MULTILINE | re.VERBOSE,
)
_Layers = list[tuple[Path, dict[str, Any]]]


def pack_files(folder: Path) -> list[Path]:
    """The folder's pack files, in the order that they overlay each other. An editor's come last, and so win."""
    found = filter(is_pack_file, visible(folder))
    return sorted(found, key=lambda path: (path.name == EDITS, is_from_editor(path.name), path))


def is_pack_file(path: Path) -> bool:
    """Tell a pack from a YAML list of cards or rulings. A pack with a mistake is still a pack, and is not published."""
    if path.suffix.lower() not in (".yml", ".yaml") or is_event(path.name) or written_kind(path.name) or path.is_dir():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING).replace(b"\0", b"").removeprefix(b"\xef\xbb\xbf").lstrip(b"\xff\xfe")
    if _STATES_FORMAT.search(opening) and not _HOLDS_RECORDS.search(opening):
        return True
    keys = [key.decode("latin-1") for key in _OUTERMOST_KEY.findall(opening)]
    pack_keys = ["format", *Pack.model_fields]
    like_pack_keys = [key for key in keys if key != "name" and get_close_matches(key, pack_keys, cutoff=0.8)]
    return len(like_pack_keys) * 2 >= len(set(keys) - {"name"}) and not _HOLDS_RECORDS.search(opening)


def load_pack(
    files: Sequence[Path], unsaved: Mapping[Path, dict[str, Any]] | None = None, is_checked: bool = True
) -> Pack:
    """Merge the files key by key, later over earlier. `unsaved` has files as they are about to be written."""
    layers = list(({path: read_yaml(path, FORMAT) for path in files} | dict(unsaved or {})).items())
    merged: dict[str, Any] = {}
    for _, layer in layers:
        merged = _overlay(merged, layer)
    try:
        pack = Pack.model_validate(merged)
        found = list(_dangling_references(pack)) if is_checked else []
    except ValidationError as error:
        found = mistakes(error)
    if found:
        raise KbError("\n".join(f"{_origin(layers, where)}: {'.'.join(where)}: {what}" for where, what in found))
    origins = {
        f"{key}/{name}": str(_origin(layers, ("documents", key, "corrections", name)))
        for key, document in pack.documents.items()
        for name in document.corrections
    }
    return pack.model_copy(update={"origins": origins | pack.origins})


def _overlay(base: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        if value in ("~", "null"):
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = _overlay(base[key] if isinstance(base.get(key), dict) else {}, value)
        else:
            merged[key] = value
    return merged


def _origin(layers: _Layers, where: Where) -> Path:
    """The file to blame for this path of keys: the last one that has the most of it."""

    def depth(data: object) -> int:
        for count, key in enumerate(where):
            if not isinstance(data, dict) or key not in data:
                return count
            data = data[key]
        return len(where)

    return max(reversed(layers), key=lambda layer: depth(layer[1]))[0]


def _dangling_references(pack: Pack) -> Iterator[tuple[Where, str]]:
    for name, edition in pack.editions.items():
        if edition.rulebook and edition.rulebook not in pack.editions:
            yield ("editions", name, "rulebook"), f"{edition.rulebook} is not one of the pack's editions"
    yield from ((("kinds", kind), "this name is reserved") for kind in pack.kinds if kind in GAME_LISTS)
    yield from _subject_mistakes(pack)
    subjects = {f"{kind}/{key}" for kind, known in pack.subjects.items() for key in known}
    for span, changes in pack.changes.items():
        if span.count("...") != 1 or not set(span.split("...")) <= pack.editions.keys():
            yield ("changes", span), "must be two of the pack's editions, as in 1...2"
        yield from (
            (("changes", span, key), "must be a subject, as in skill/ambush") for key in changes if key.count("/") != 1
        )
    for key, document in pack.documents.items():
        for field, label in (("edition", document.edition), ("index_edition", document.index_edition)):
            if label and pack.editions and label not in pack.editions:
                yield ("documents", key, field), f"{label} is not one of the pack's editions"
        for name, correction in document.corrections.items():
            if mistake := _correction_mistake(correction, subjects):
                yield ("documents", key, "corrections", name, "new"), mistake


def _correction_mistake(correction: Correction, subjects: set[str]) -> str | None:
    new = correction.new
    if correction.kind in ("subject", "link") and new not in subjects:
        return f"the pack has no subject {new}"
    if correction.kind in ("names", "lists") and (new in GAME_LISTS or slug(new) != new):
        return "must be a kind of subject, as in skill"
    return None


def _subject_mistakes(pack: Pack) -> Iterator[tuple[Where, str]]:
    for kind, known in pack.subjects.items():
        declared = [*default_kinds(), *pack.kinds]
        if kind not in declared and (meant := get_close_matches(kind, declared, n=1, cutoff=0.8)):
            yield ("subjects", kind), f"not a kind of subject. Use {meant[0]}, or add it to `kinds`"
        elif kind in GAME_LISTS:
            yield ("subjects", kind), "this name is reserved"
        taken: dict[str, str] = {}
        for key, subject in known.items():
            for name in (subject.name, *subject.also):
                if taken.setdefault(name_key(name), key) != key:
                    yield ("subjects", kind, key), f"{name!r} already names {kind} {taken[name_key(name)]}"
