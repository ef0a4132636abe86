"""The fixes that bear on a version, in words for their editor."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kb.editing.fixes import name_mark
from kb.library.edits import Edits
from kb.library.folder import Library
from kb.model import Document
from kb.model.corrections import Corrections, is_from_editor
from kb.model.pack import Correction, Pack

_EFFECTS = {
    "split": "begins a new entry",
    "join": "goes on from the entry before",
    "question": "is a question",
    "omit": "is left out",
    "kind": "its kind is {new}",
    "subject": "filed under {new}",
    "level": "is a heading of level {new}",
    "names": "names a {new}",
    "lists": "each heading under it names a {new}",
}


@dataclass(frozen=True)
class ListedFix:
    name: str
    sentence: str
    is_carried: bool = False  # it was made on an earlier version
    has_failed: bool = False  # this version has no place for it


def fixes_of(document: Document, pack: Pack, follows: tuple[str, ...]) -> Iterator[ListedFix]:
    corrections = Corrections.of(document, pack, follows)
    failed = {failure.name for failure in document.failed_corrections}
    for name, correction in corrections.listed.items():
        if is_from_editor(pack.origins[f"{document.key}/{name}"]):
            yield ListedFix(name, _sentence(correction, pack), name in corrections.carried, name in failed)


def names_of(library: Library, game: str, pack: Pack, unsaved: Mapping[Path, Edits]) -> Iterator[ListedFix]:
    """The names that an editor has added to the game's subjects."""
    for _, _, subject, name in added_names(library, game, pack, unsaved):
        yield ListedFix(name_mark(name), f"“{name}” is another name for {subject}")


def added_names(
    library: Library, game: str, pack: Pack, unsaved: Mapping[Path, Edits]
) -> Iterator[tuple[str, str, str, str]]:
    """Each with its subject's kind, key and main name."""
    path = library.edits_file(game)
    if not (path in unsaved or path.exists()):
        return
    written = library.pack_with(game, {**unsaved, path: {}}, is_checked=False).subjects
    for kind, subjects in pack.subjects.items():
        for key, subject in subjects.items():
            before = written[kind][key].also if key in written.get(kind, {}) else ()
            yield from ((kind, key, subject.name, name) for name in subject.also if name not in before)


def _sentence(correction: Correction, pack: Pack) -> str:
    new = correction.new.replace("-", " ")
    if correction.kind == "subject":
        kind, _, key = correction.new.partition("/")
        new = pack.subjects[kind][key].name
    effect = _EFFECTS.get(correction.kind, correction.kind).format(new=new)
    if (correction.kind, correction.new) == ("level", "none"):
        effect = "is no heading"
    under = f", under {correction.under}" if correction.under else ""
    alike = " So for every line in its style." if correction.same_style else ""
    return f"“{correction.old}”{under}: {effect}.{alike}"
