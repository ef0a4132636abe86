"""Work out what to search for in one game: a query's terms, synonyms, subjects, language and edition."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kb.index.terms import CHUNK, Token, compounds, normalised, subject_term, tokens, words_in
from kb.model import Game
from kb.search.corpus import Corpus
from kb.search.english import is_english, other_spellings
from kb.search.spelling import repair
from kb.text.languages import COMPOUNDING, ENGLISH, stem, stop_words
from kb.text.normalise import fold
from kb.text.numerals import AMBIGUOUS_NUMERALS, OTHER_NUMERAL

# What people say at a table besides their question. No ruling need have these words.
FILLERS = frozenset("actually against basically dude guy guys hey hi many much ok okay please really uh um".split())
# Stems that only ask for a definition. "How does Dodge work" searches for Dodge, and not for "work".
ASKING = frozenset("again card defin definit exact explain mean rule say text word work".split())
_START = r"^(?:\w+,? )?"  # with one word such as "hey"
_WHAT_IS = r"(?:what(?:'?s| is| are| exactly is)|define|definition of|meaning of)\b"
_WHAT_DOES_IT_DO = r"(?:what|how) do(?:es)? .* (?:mean|do|work|say)(?: again)?[ ?]*$"
ASKS_WHAT = re.compile(f"{_START}{_WHAT_IS}|{_START}{_WHAT_DOES_IT_DO}")
MOST_DEFINED = 3  # the most telling words that X may have in "what is X"
SHORTEST_PART, SHORTEST_PREFIX = 5, 4  # letters of a compound's last word, and of what goes before it
# Stems that show the stop word before them to be a name, as in "the Just skill".
MARKING_NAMES = frozenset({"skill", "abil"})


@dataclass(frozen=True, slots=True)
class Need:
    """One telling word of the query. A passage satisfies it by having that word, or one of `others`."""

    term: str
    others: frozenset[str]  # the terms of its synonyms, other spellings and subjects
    weight: float
    typed: str  # as the reader wrote it, or as it was mended
    is_name: bool
    is_number: bool

    def is_in(self, text: str) -> bool:
        """Whether the text has the word or one of its others. `text` is terms, with a space on both sides of each."""
        return f" {self.term} " in text or any(f" {other} " in text for other in self.others)


@dataclass(frozen=True)
class Understood:
    """A query, as ranking needs it."""

    needs: tuple[Need, ...]
    terms: tuple[str, ...]  # any of them is a match
    sequence: tuple[str, ...]  # the term of every word, in order
    subjects: frozenset[str]  # the ids of the subjects that it names
    is_name: bool  # it names a subject, and asks nothing more
    wants_definition: bool  # it is a name, or asks what something is
    language: str
    edition: int | None  # the position of the edition that it names
    meaning: str  # the text to embed
    repaired: str | None  # the query with its spelling mended, if that changed it

    def without_words(self) -> "Understood":
        """A copy with no words, for a rule's number: its digits must not be highlighted or reported as missing."""
        return replace(self, needs=(), terms=(), repaired=None)


@dataclass
class _QueryWord:
    """A word of the query, while it is being read."""

    text: str
    term: str
    others: set[str]
    is_telling: bool
    names_subject: bool = False
    is_name: bool = False  # it names a card, skill or the like. A topic's name is everyday words, and does not count


def understand(text: str, corpus: Corpus) -> Understood:
    typed, edition = _without_edition(normalised(text), corpus.game)
    language = _language(tokens(typed), corpus)
    folded = _mended(typed, corpus) if language == ENGLISH else typed
    found = tokens(folded)
    words = _words(found, corpus, language)
    subjects = _add_aliases(words, corpus)
    telling = [word for word in words if word.is_telling]
    asked_about = [word for word in telling if word.names_subject or word.term not in ASKING]
    is_one_subject = any(all(term in word.others for word in asked_about) for term in map(subject_term, subjects))
    is_name = is_one_subject and bool(asked_about)
    wants_definition = is_name or (bool(ASKS_WHAT.search(folded)) and 0 < len(asked_about) <= MOST_DEFINED)
    as_typed = {word: chunk for chunk in reversed(CHUNK.findall(text)) for word in words_in(chunk)[0]}
    needs = {word.term: _need(word, as_typed, corpus) for word in (asked_about if wants_definition else telling)}
    joined = [corpus.term(word, language) for word in compounds(folded, found)]
    others = [other for need in needs.values() for other in sorted(need.others)]
    return Understood(
        needs=tuple(needs.values()),
        terms=tuple(term for term in dict.fromkeys([*needs, *joined, *others]) if term in corpus.entry_counts),
        sequence=tuple(word.term for word in words),
        subjects=frozenset(subjects),
        is_name=is_name,
        wants_definition=wants_definition,
        language=language,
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
        if "." in edition.name:  # "3.5" alone names the edition, unless it is a distance
            forms.append(rf'{name}(?! ?(?:cm|inch|"))')
        whole_words = rf"(?<![\w.])(?:{'|'.join(forms)})(?!\.?\w)"
        patterns.append((position, re.compile(rf"(?:\b(?:in|under) )?{whole_words},?")))
    return patterns[::-1]


def _without_edition(folded: str, game: Game) -> tuple[str, int | None]:
    """The query without the edition that it names, and that edition's position."""
    for position, pattern in edition_patterns(game):
        rest = pattern.sub("", folded).strip()
        if rest != folded.strip() and tokens(rest):
            return rest, position
    return folded, None


def _language(found: Sequence[Token], corpus: Corpus) -> str:
    """Of the game's languages, the one that has most of these words. A query is too short for a detector."""

    def votes(language: str) -> int:
        common = stop_words(language)
        return sum(token.word in common or corpus.word_languages.get(token.word) == language for token in found)

    return max(corpus.languages, key=votes)


def _mended(typed: str, corpus: Corpus) -> str:
    """The query with its spelling corrected."""
    for token in reversed(tokens(typed)):
        if token.word == typed[token.start : token.end] and token.word not in FILLERS:
            typed = typed[: token.start] + repair(token.word, corpus, is_english) + typed[token.end :]
    return typed


def _words(found: Sequence[Token], corpus: Corpus, language: str) -> list[_QueryWord]:
    common = stop_words(language) | FILLERS if language == ENGLISH else stop_words(language)
    are_all_common = all(token.word in common for token in found)
    words = []
    for token in found:
        term = corpus.term(token.word, language)
        others = _other_forms(token.word, corpus, language) - {term}
        words.append(_QueryWord(token.word, term, others, is_telling=are_all_common or token.word not in common))
    for before, after in pairwise(words):
        # "re roll" finds "reroll".
        joined = before.text + after.text
        if joined in corpus.words and common.isdisjoint((before.text, after.text)):
            before.others.add(stem(joined, language))
            after.others.add(stem(joined, language))
    return words


def _other_forms(word: str, corpus: Corpus, language: str) -> set[str]:
    """The word's terms in the game's other languages, in another spelling, as an Arabic numeral, and in compounds."""
    forms = {corpus.term(word, other) for other in corpus.languages}
    if language == ENGLISH:
        forms.update(stem(other) for other in other_spellings(word) if other in corpus.words)
    if word.isalpha() and word in OTHER_NUMERAL and word not in AMBIGUOUS_NUMERALS:
        forms.add(OTHER_NUMERAL[word])
    if language in COMPOUNDING and len(word) >= SHORTEST_PART:
        forms.update(stem(known, language) for known in corpus.words if _is_compound(word, known))
    return {form for form in forms if form in corpus.entry_counts}


def _is_compound(one: str, other: str) -> bool:
    """Whether one word ends in the other, as "Schatzkiste" does in "Kiste"."""
    shorter, longer = (one, other) if len(one) < len(other) else (other, one)
    return len(shorter) >= SHORTEST_PART and len(longer) - len(shorter) >= SHORTEST_PREFIX and longer.endswith(shorter)


def _add_aliases(words: Sequence[_QueryWord], corpus: Corpus) -> set[str]:
    """Add to each word's `others` the terms of the name or synonym that it is part of. Return the named subjects."""
    subjects = set()
    written = [word.text for word in words]
    for start, end, aliases in (*corpus.names.find(written), *corpus.synonyms.find(written)):
        phrase = words[start:end]
        if len(phrase) == 1 and not phrase[0].is_telling:
            # "just" may be a skill, but seldom is, unless the next word says so.
            if not any(word.term in MARKING_NAMES for word in words[end : end + 1]):
                continue
            phrase[0].is_telling = True
        named = {alias.subject for alias in aliases if alias.subject}
        subjects |= named
        for word in phrase:
            word.others.update(alias.term for alias in aliases if alias.term in corpus.entry_counts)
            word.names_subject |= bool(named)
            word.is_name |= not named <= corpus.topics
    return subjects


def _need(word: _QueryWord, as_typed: dict[str, str], corpus: Corpus) -> Need:
    has_own_weight = word.term in corpus.entry_counts or not word.others
    # A word that the documents never use would weigh the most. Give it the weight of its commonest synonym.
    weight = corpus.weight(word.term) if has_own_weight else min(map(corpus.weight, word.others))
    return Need(
        term=word.term,
        others=frozenset(word.others),
        weight=weight,
        typed=as_typed.get(word.text, word.text),
        is_name=word.is_name or word.text in corpus.name_words,
        is_number=any(map(str.isdecimal, word.text)),
    )


def _is_filler(found: Sequence[Token]) -> bool:
    return all(token.word in stop_words(ENGLISH) for token in found)
