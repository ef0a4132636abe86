"""Read an army from what its player typed or pasted. `static/copy/armies.js` does the same in a browser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from kb.errors import KbError
from kb.index.terms import words_in
from kb.model import Subject
from kb.model.subject_names import Names
from kb.search.corpus import Corpus
from kb.search.spelling import repair
from kb.text.normalise import STOP_WORDS

MOST_CHARACTERS, MOST_ITEMS = 6000, 100  # for each army
MOST_WORDS_MENDED = 6  # a longer piece is a sentence, and no misspelt name
# Lists are full of these, and they name nothing.
FILLER = frozenset("x pt pts point points ap total".split())
BREAK = re.compile(r"[,;:()\[\]{}+|=\t•]| [-–—] ")
COUNT = re.compile(r"^(?:[\s*#.–—-]|\d+ ?[x×]?(?=[\s.]|$)|[x×] ?\d+\b)+", re.IGNORECASE)


@dataclass
class Army:
    subjects: dict[Subject, str] = field(default_factory=dict)  # each with the words that were taken for it
    unknown: dict[str, None] = field(default_factory=dict)
    troops: dict[str, None] = field(default_factory=dict)  # names that may have skills which the list leaves out


def read_army(typed: Sequence[str], unknown: Sequence[str], names: Names, corpus: Corpus) -> Army:
    """Each line of `typed` is a subject's id, or a line of a list. `unknown` is what an earlier reading left over."""
    if sum(map(len, (*typed, *unknown))) > MOST_CHARACTERS:
        raise KbError(f"An army’s list may have at most {MOST_CHARACTERS:,} characters.")
    army = Army(unknown=dict.fromkeys(filter(None, unknown)))
    for line in (line.strip() for text in typed for line in text.splitlines()):
        pieces = [line] if names.all(line) else [COUNT.sub("", piece).strip() for piece in BREAK.split(line)]
        for position, piece in enumerate(filter(None, pieces)):
            _read_piece(army, piece, not position, names, corpus)
            if max(len(army.subjects), len(army.unknown)) > MOST_ITEMS:
                raise KbError(f"An army may have at most {MOST_ITEMS} items. Make a briefing for each part of it.")
    return army


def _read_piece(army: Army, piece: str, opens_line: bool, names: Names, corpus: Corpus) -> None:
    found, is_whole = (names.all(piece), True) if names.all(piece) else _within(piece, names, corpus)
    for subject in found:
        army.subjects.setdefault(subject, "" if piece in (subject.id, subject.name) else piece)
    # "Sword of Fear" holds a name that we know, but is something that we don't.
    if not is_whole:
        army.unknown[piece] = None
    names_a_unit = any(subject.kind == corpus.game.owner_kind and piece != subject.id for subject in found)
    if opens_line and (not is_whole or names_a_unit):
        army.troops[piece] = None


def _within(piece: str, names: Names, corpus: Corpus) -> tuple[list[Subject], bool]:
    """The subjects named in it, and whether they are all that it says. A slip is mended only if they then are."""
    kinds = {word for kind in corpus.game.kinds for word in kind.split("-")}

    def read(words: list[str]) -> tuple[list[Subject], bool]:
        found = list(corpus.names.find(words))
        covered = {at for start, end, _ in found for at in range(start, end)}
        left = {word for at, word in enumerate(words) if at not in covered and not any(map(str.isdigit, word))}
        subjects = [s for _, _, aliases in found for alias in aliases for s in names.all(alias.subject or "")]
        return subjects, not left - STOP_WORDS - FILLER - kinds

    written = words_in(piece)[0]
    if (as_written := read(written))[1] or len(written) > MOST_WORDS_MENDED:
        return as_written
    mended = read([repair(word, corpus, lambda _: False) for word in written])
    return mended if all(mended) else as_written
