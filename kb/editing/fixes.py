"""An editor's fixes to how a document was read: turn them into edits of the game's pack, and list those it has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kb.curate.subjects import kinds_of
from kb.editing.quoting import Quote
from kb.errors import KbError
from kb.library.edits import Edits, fixes_file, read_edits, with_keys, without_keys
from kb.library.files import Where
from kb.library.folder import Library
from kb.model import Document, Subject
from kb.model.corrections import Corrections, is_from_editor
from kb.model.lists import FieldRole
from kb.model.pack import Correction, Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug

# The kinds that an editor can give an entry. Not "question", which has its own fix, or "term", which needs a name.
KINDS = ("clarification", "erratum", "rule", "note")
_REASON = "Set by an editor."
# Fixes that contradict each other share a mark, so that the later one at a place replaces the earlier.
_SHARED_MARKS = {"join": "split", "question": "kind"}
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
class Fix:
    """A correction at one place in a document."""

    kind: str  # the kind of correction
    quote: Quote
    new: str = ""
    subject_kind: str = ""  # set if `new` is a subject's name
    same_style: bool = False  # it applies to every line in this line's style

    @property
    def mark(self) -> str:
        """Identifies the place and the sort of fix. A new fix with the same mark replaces this one."""
        return f"{_SHARED_MARKS.get(self.kind, self.kind)}-{short_hash(f'{self.quote} {self.same_style}', 6)}"

    def name(self, document: Document) -> str:
        """Its key among the document's corrections in the pack."""
        return f"{self.mark}-{document.content_hash[:4]}"


@dataclass(frozen=True)
class OtherName:
    """A name for a subject. It belongs to the game, and not to one place in a document."""

    subject: Subject
    new: str

    @property
    def reference(self) -> tuple[str, str]:
        """The subject's kind and key in the pack."""
        return self.subject.kind, self.subject.id.removeprefix(f"{self.subject.game}-{self.subject.kind}-")

    @property
    def mark(self) -> str:
        return name_mark(self.new)

    def name(self, document: Document) -> str:
        return self.mark


@dataclass(frozen=True)
class FieldChoices:
    """The roles that an editor has given to a list's fields. They hold for every version."""

    roles: tuple[tuple[str, FieldRole], ...]
    mark = "fields"

    def name(self, document: Document) -> str:
        return self.mark


AnyFix = Fix | OtherName | FieldChoices


def name_mark(name: str) -> str:
    return f"name-{short_hash(name, 6)}"


def with_fix(fixes: Sequence[AnyFix], fix: AnyFix) -> tuple[AnyFix, ...]:
    return (*(old for old in fixes if old.mark != fix.mark), fix)


def edits_for(fixes: Sequence[AnyFix], document: Document, pack: Pack, library: Library) -> dict[Path, Edits]:
    """Work out the new contents of each pack file that the fixes change."""
    document_file, game_file = fixes_file(library, document), library.edits_file(document.game)
    added: dict[Path, dict[Where, object]] = {document_file: {}, game_file: {}}
    subjects = {(kind, key): [s.name, *s.also] for kind, listed in pack.subjects.items() for key, s in listed.items()}
    for fix in fixes:
        if isinstance(fix, FieldChoices):
            added[game_file]["documents", document.key, "fields"] = dict(fix.roles) or None
            continue
        if isinstance(fix, OtherName):
            names = subjects.setdefault(fix.reference, [fix.subject.name])
            names.append(fix.new)
            added[game_file]["subjects", *fix.reference, "name"] = names[0]
            added[game_file]["subjects", *fix.reference, "also"] = names[1:]
            continue
        new = fix.new
        if fix.kind == "subject":
            kind, key = _subject(fix, subjects, document, pack)
            if (kind, key) not in subjects:
                subjects[kind, key] = [fix.new]
                added[document_file]["subjects", kind, key] = {"name": fix.new}
            new = f"{kind}/{key}"
        added[document_file]["documents", document.key, "corrections", fix.name(document)] = _correction(
            fix, new, document
        )
    # The later of two corrections wins, so one that is made again goes to the end.
    return {path: with_keys(without_keys(read_edits(path), keys), keys) for path, keys in added.items() if keys}


def _correction(fix: Fix, new: str, document: Document) -> dict[str, object]:
    fields = {"kind": fix.kind, **vars(fix.quote), "new": new, "same_style": fix.same_style}
    fields |= {"reason": _REASON, "version": document.content_hash}
    return {key: value for key, value in fields.items() if value}


def _subject(fix: Fix, subjects: dict[tuple[str, str], list[str]], document: Document, pack: Pack) -> tuple[str, str]:
    """Find the kind and key of the subject that the fix names, or make an unused key for a new subject."""
    kind, base = fix.subject_kind, slug(fix.new)
    if kind not in kinds_of([document], pack):
        raise KbError(f"This game has no kind of subject called {kind!r}.")
    known = (at for at, names in subjects.items() if at[0] == kind and name_key(fix.new) in map(name_key, names))
    fresh = ((kind, f"{base}-{number}" if number > 1 else base) for number in count(1))
    return next(known, None) or next(place for place in fresh if place not in subjects)


@dataclass(frozen=True)
class ListedFix:
    """A saved fix, as it is shown to an editor."""

    name: str
    sentence: str
    is_carried: bool = False  # it was made on an earlier version
    has_failed: bool = False  # its quote matches nothing in this version


def fixes_of(document: Document, pack: Pack, follows: tuple[str, ...]) -> Iterator[ListedFix]:
    """List the document's corrections that were made in the editing pages."""
    corrections = Corrections.of(document, pack, follows)
    failed = {failure.name for failure in document.failed_corrections}
    for name, correction in corrections.listed.items():
        if is_from_editor(pack.origins[f"{document.key}/{name}"]):
            yield ListedFix(name, _sentence(correction, pack), name in corrections.carried, name in failed)


def names_of(library: Library, game: str, pack: Pack, unsaved: Mapping[Path, Edits]) -> Iterator[ListedFix]:
    """List the names that editors have added to the game's subjects."""
    for _, _, subject, name in added_names(library, game, pack, unsaved):
        yield ListedFix(name_mark(name), f"“{name}” is another name for {subject}")


def added_names(
    library: Library, game: str, pack: Pack, unsaved: Mapping[Path, Edits]
) -> Iterator[tuple[str, str, str, str]]:
    """Find the names that editors added, as (the subject's kind, its key, its main name, the added name)."""
    path = library.edits_file(game)
    if not (path in unsaved or path.exists()):
        return
    without_edits = library.pack_with(game, {**unsaved, path: {}}, is_checked=False).subjects
    for kind, subjects in pack.subjects.items():
        for key, subject in subjects.items():
            before = without_edits[kind][key].also if key in without_edits.get(kind, {}) else ()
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
