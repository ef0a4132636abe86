"""An editor's fixes to how a document was read, and the pack corrections that they become."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Literal

from kb.curate.subjects import kinds_of
from kb.errors import KbError
from kb.library.files import Where
from kb.model import Document, Entry
from kb.model.corrections import Texts
from kb.model.kinds import Kinds
from kb.model.pack import Pack
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug

# A question needs its two parts marked, and a term its name, which no correction can give.
KINDS = ("clarification", "erratum", "rule", "note")
_QUOTE_LENGTHS = (3, 5, 8, 13, 21)  # words
_MOST_TRIES = 60  # for each length, since each one searches the whole document
_REASON = "Set by the editor who added the document."


@dataclass(frozen=True)
class Fix:
    kind: Literal["kind", "subject", "split"]
    quote: str
    new: str = ""  # a kind of entry, or a subject's name
    subject_kind: str = ""

    @property
    def mark(self) -> str:
        return f"{self.kind}-{short_hash(self.quote, 6)}"

    def correction_name(self, document: Document) -> str:
        return f"{self.mark}-{document.content_hash[:4]}"


def retype(document: Document, entry: Entry, kind: str) -> Fix:
    if kind not in KINDS:
        raise KbError(f"An entry can be made one of: {', '.join(KINDS)}.")
    return Fix("kind", _quote(document, _texts(entry)), kind)


def refile(document: Document, entry: Entry, name: str, kind: str) -> Fix:
    if not name_key(name):
        raise KbError("Give the subject a name.")
    return Fix("subject", _quote(document, _texts(entry)), " ".join(name.split()), kind)


def split(document: Document, entry: Entry, paragraph: int) -> Fix:
    if not 0 < paragraph < len(entry.paragraphs):
        raise KbError("Choose the paragraph that begins the new entry.")
    return Fix("split", _quote(document, [_texts(entry)[paragraph]]))


def with_fix(fixes: Sequence[Fix], fix: Fix, entry: Entry) -> tuple[Fix, ...]:
    """An entry has one kind and one subject, so a second thought replaces the first."""
    own = Texts(_texts(entry))
    kept = (old for old in fixes if old != fix and not (old.kind == fix.kind != "split" and own.find(old.quote)))
    return (*kept, fix)


def pack_keys(fixes: Sequence[Fix], document: Document, pack: Pack) -> dict[Where, object]:
    """What the pack must gain: a correction for each fix, and each subject that it lacks."""
    added: dict[Where, object] = {}
    subjects = {
        (kind, key): {name_key(name) for name in (known.name, *known.also)}
        for kind, listed in pack.subjects.items()
        for key, known in listed.items()
    }
    for fix in fixes:
        new = fix.new
        if fix.kind == "subject":
            kind, key = _subject(fix, subjects, kinds_of([document], pack))
            if (kind, key) not in subjects:
                subjects[kind, key] = {name_key(fix.new)}
                added["subjects", kind, key] = {"name": fix.new}
            new = f"{kind}/{key}"
        correction = {
            "kind": fix.kind,
            "old": fix.quote,
            "new": new,
            "reason": _REASON,
            "version": document.content_hash,
        }
        name = fix.correction_name(document)
        added["documents", document.key, "corrections", name] = {k: value for k, value in correction.items() if value}
    return added


def _subject(fix: Fix, subjects: dict[tuple[str, str], set[str]], kinds: Kinds) -> tuple[str, str]:
    """The kind and key of the subject with that name, or those for a new one."""
    kind, base = fix.subject_kind, slug(fix.new)
    if kind not in kinds:
        raise KbError(f"This game has no kind of subject called {kind!r}.")
    known = (place for place, names in subjects.items() if place[0] == kind and name_key(fix.new) in names)
    fresh = ((kind, f"{base}-{number}" if number > 1 else base) for number in count(1))
    return next(known, None) or next(place for place in fresh if place not in subjects)


def _texts(entry: Entry) -> list[str]:
    return [paragraph.content.text for paragraph in entry.paragraphs]


def _quote(document: Document, wanted: Sequence[str]) -> str:
    """A few words of these paragraphs that are nowhere else. A split is looked for in headings and citations too."""
    headings = {heading for entry in document.entries for heading in entry.headings}
    texts = [text for entry in document.entries for text in (*_texts(entry), entry.citation or "")]
    searched = Texts([*texts, *(heading.printed for heading in headings)])
    for length in _QUOTE_LENGTHS:
        for quote in islice((run for text in wanted for run in _runs(text, length)), _MOST_TRIES):
            if len(searched.find(quote)) == 1:
                return quote
    raise KbError("These words are also elsewhere in the document, so a correction could not tell the places apart.")


def _runs(text: str, length: int) -> Iterator[str]:
    found = list(re.finditer(r"\S+", text))
    for start in range(0, len(found), length // 2):
        run = found[max(0, min(start, len(found) - length)) :][:length]
        yield text[run[0].start() : run[-1].end()]
