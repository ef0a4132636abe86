"""From the words of a query to what is searched for in one game."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kb.index.terms import Token, compounds, normalised, stem, tokens
from kb.model import Game
from kb.search.corpus import Corpus
from kb.search.spelling import repair
from kb.text.normalise import STOP_WORDS, fold

# "How does Dodge work" asks for all on Dodge, and no ruling need have the word. These are stems.
ASKING = frozenset({"work", "mean", "explain", "rule", "exact"})
# The stems that make a name of the common word before them, as in "the Just skill".
MARKING_NAMES = frozenset({"skill", "abil"})


@dataclass(frozen=True, slots=True)
class Need:
    """One word of the query. A passage meets it with that word, or with another name for the same thing."""

    term: str
    others: frozenset[str]
    weight: float


@dataclass(frozen=True)
class Understood:
    needs: tuple[Need, ...]
    terms: tuple[str, ...]  # any of them is a match
    subjects: frozenset[str]  # those it names
    edition: int | None  # the position of one that it names
    meaning: str  # the text to embed
    repaired: str | None  # the query with its spelling mended, if that changed it


def understand(text: str, corpus: Corpus, is_english: Callable[[str], bool]) -> Understood:
    typed, edition = _without_edition(normalised(text), corpus.game)
    folded = _replaced(
        typed,
        [
            (t.start, t.end, repair(t.word, corpus, is_english))
            for t in tokens(typed)
            if t.word == typed[t.start : t.end]
        ],
    )
    found = tokens(folded)
    written, plain = [token.word for token in found], [token.term for token in found]
    kept = [at for at, token in enumerate(found) if token.word not in STOP_WORDS] or list(range(len(found)))
    others = _run_together(found, corpus)
    subjects, naming = set[str](), set[int]()
    for start, end, aliases in (*corpus.names.find(written), *corpus.synonyms.find(written)):
        if end - start == 1 and start not in kept:
            # "just" may be a skill, but seldom is, unless the next word says so.
            if MARKING_NAMES.isdisjoint(plain[end : end + 1]):
                continue
            kept.append(start)
        for at in range(start, end):
            others[at].update(alias.term for alias in aliases if alias.term in corpus.holding)
        subjects.update(alias.subject for alias in aliases if alias.subject)
        naming.update(range(start, end) if any(alias.subject for alias in aliases) else ())
    if naming and all(at in naming or plain[at] in ASKING for at in kept):
        kept = [at for at in kept if at in naming]
    needs = {plain[at]: Need(plain[at], frozenset(others[at]), _weight(plain[at], others[at], corpus)) for at in kept}
    extra = [*map(stem, compounds(folded, found)), *(other for need in needs.values() for other in sorted(need.others))]
    return Understood(
        needs=tuple(needs.values()),
        terms=tuple(term for term in dict.fromkeys([*needs, *extra]) if term in corpus.holding),
        subjects=frozenset(subjects),
        edition=edition,
        meaning=corpus.synonyms.in_usual_words(corpus.names.in_usual_words(folded, keep=_is_filler)),
        repaired=folded if folded != typed else None,
    )


def edition_patterns(game: Game) -> list[tuple[int, re.Pattern[str]]]:
    """How a query names each edition, the latest first: "in 3.5", "2nd edition". A bare "2" is only a number."""
    if len(game.editions) < 2:
        return []
    patterns = []
    for position, edition in enumerate(game.editions):
        name = re.escape(fold(edition.name))
        forms = [rf"(?:edition |v|{re.escape(fold(game.name))} ){name}", rf"{name}(?:st|nd|rd|th)? (?:edition|ed)"]
        forms += [rf'{name}(?! ?(?:cm|inch|"))'] if "." in edition.name else []
        said = rf"(?:\b(?:in|under) )?(?<![\w.])(?:{'|'.join(forms)})(?!\.?\w),?"
        patterns.append((position, re.compile(said)))
    return patterns[::-1]


def _without_edition(folded: str, game: Game) -> tuple[str, int | None]:
    """An edition says where to look, and is no word to look for."""
    for position, pattern in edition_patterns(game):
        rest = pattern.sub("", folded).strip()
        if rest != folded.strip() and tokens(rest):
            return rest, position
    return folded, None


def _is_filler(found: Sequence[Token]) -> bool:
    return all(token.word in STOP_WORDS for token in found)


def _run_together(found: Sequence[Token], corpus: Corpus) -> list[set[str]]:
    """ "re roll" finds "reroll"."""
    others: list[set[str]] = [set() for _ in found]
    for at in range(len(found) - 1):
        joined = found[at].word + found[at + 1].word
        if joined in corpus.words and not {found[at].word, found[at + 1].word} & STOP_WORDS:
            others[at].add(stem(joined))
            others[at + 1].add(stem(joined))
    return others


def _weight(term: str, others: set[str], corpus: Corpus) -> float:
    """A player's word that the documents never use is as telling as what it stands for, and no more."""
    if term in corpus.holding or not others:
        return corpus.weight(term)
    return min(map(corpus.weight, others))


def _replaced(text: str, changes: Sequence[tuple[int, int, str]]) -> str:
    for start, end, new in reversed(changes):
        text = text[:start] + new + text[end:]
    return text
