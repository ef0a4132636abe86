"""An editor's fixes to how a document was read, and the keys of the pack that they become."""

from collections.abc import Sequence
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
from kb.model.lists import FieldRole
from kb.model.pack import Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug

# A question needs its two parts marked, which is a fix of its own, and a term needs its name.
KINDS = ("clarification", "erratum", "rule", "note")
_REASON = "Set by an editor."
# A second thought about one place replaces the first.
_REPLACES = {"join": "split", "question": "kind"}


@dataclass(frozen=True)
class Fix:
    kind: str  # of correction
    quote: Quote
    new: str = ""
    subject_kind: str = ""  # where `new` is a subject's name
    same_style: bool = False

    @property
    def mark(self) -> str:
        return f"{_REPLACES.get(self.kind, self.kind)}-{short_hash(f'{self.quote} {self.same_style}', 6)}"

    def name(self, document: Document) -> str:
        """Among the document's corrections."""
        return f"{self.mark}-{document.content_hash[:4]}"


@dataclass(frozen=True)
class OtherName:
    """A name for a subject. It belongs to the game, and not to one place in a document."""

    subject: Subject
    new: str

    @property
    def reference(self) -> tuple[str, str]:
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
    """Each pack file that the fixes change, as it will be."""
    own, shared = fixes_file(library, document), library.edits_file(document.game)
    added: dict[Path, dict[Where, object]] = {own: {}, shared: {}}
    subjects = {(kind, key): [s.name, *s.also] for kind, listed in pack.subjects.items() for key, s in listed.items()}
    for fix in fixes:
        if isinstance(fix, FieldChoices):
            added[shared]["documents", document.key, "fields"] = dict(fix.roles) or None
            continue
        if isinstance(fix, OtherName):
            names = subjects.setdefault(fix.reference, [fix.subject.name])
            names.append(fix.new)
            added[shared]["subjects", *fix.reference, "name"] = names[0]
            added[shared]["subjects", *fix.reference, "also"] = names[1:]
            continue
        new = fix.new
        if fix.kind == "subject":
            kind, key = _subject(fix, subjects, document, pack)
            if (kind, key) not in subjects:
                subjects[kind, key] = [fix.new]
                added[own]["subjects", kind, key] = {"name": fix.new}
            new = f"{kind}/{key}"
        added[own]["documents", document.key, "corrections", fix.name(document)] = _correction(fix, new, document)
    # The later of two corrections wins, so one that is made again goes to the end.
    return {path: with_keys(without_keys(read_edits(path), keys), keys) for path, keys in added.items() if keys}


def _correction(fix: Fix, new: str, document: Document) -> dict[str, object]:
    said = {"kind": fix.kind, **vars(fix.quote), "new": new, "same_style": fix.same_style}
    said |= {"reason": _REASON, "version": document.content_hash}
    return {key: value for key, value in said.items() if value}


def _subject(fix: Fix, subjects: dict[tuple[str, str], list[str]], document: Document, pack: Pack) -> tuple[str, str]:
    """The kind and key of the subject with that name, or those for a new one."""
    kind, base = fix.subject_kind, slug(fix.new)
    if kind not in kinds_of([document], pack):
        raise KbError(f"This game has no kind of subject called {kind!r}.")
    known = (at for at, names in subjects.items() if at[0] == kind and name_key(fix.new) in map(name_key, names))
    fresh = ((kind, f"{base}-{number}" if number > 1 else base) for number in count(1))
    return next(known, None) or next(place for place in fresh if place not in subjects)
