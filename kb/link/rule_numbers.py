"""Link a cited rule number to its rule, from any document of the edition, if the number can mean nothing else."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kb.model import Document, Entry, Link
from kb.model.books import addresses
from kb.text.normalise import STOP_WORDS, singular, words
from kb.text.rule_numbers import COMPOUND, NUMBER, RULE_WORDS, is_compound, is_within, number_key, parts
from kb.text.sentences import sentence_spans

_WORD_BEFORE = re.compile(r"(?P<word>§+|[^\W\d_]+)[.:]? ?[(\[]?$")
_LIST_GOES_ON = re.compile(r"\.?(?:[,;]|,? (?:and|or|and/or|&|through|to))? ?[-–/]? ?")  # between two citations
# Numbers that need not be a rule's.
_AMBIGUOUS = re.compile(
    r"""\d{1,2}\.\d{1,2}  # a decimal or a version
    | \d+ (?:-\d+|\+)?    # "3", "1-2", "4+"
    | [A-Z]+ | [A-Z]\d
    | \d*[dD]\d+          # dice
    | \d+[xdpm]           # "2x", "3m"
    """,
    re.VERBOSE,
)
_VERSION_BEFORE = re.compile(
    r"""(?: \b[A-Z]\w+[ ]Rules  # "Tournament Rules 1.2"
    | \b(?i:CR|version|edition|update|revision|v|ver\.?) ) [ :]*$""",
    re.VERBOSE,
)
_UNIT_AFTER = re.compile(r"[%\"”°x×]| (?:inch|times\b|[cm]m\b|points?\b|turns?\b)")
_POINTS_AT_RULE = frozenset(["see", "per"])  # before a number of several parts
_ANY_WORD = "*"
_FEWEST_USES, _NEARLY_ALWAYS = 3, 0.8
_RARE = 0.04  # a word is rare if at most this share of a book's rules have it
_MOST = 0.7
_MANY = 0.25  # if this share of a document's citations are in none of our books, it cites another
_FEWEST_SHARED = 2  # words that a text must share with a rule
_TOPIC = 0.25  # a word in this share of a section's rules is the section's topic
_CLOSEST = 0.003  # a cited rule must be among this share of the book's rules that are closest to the text


@dataclass(frozen=True)
class _Book:
    """One version of a document that has numbered rules."""

    document: Document
    rules: dict[str, str]  # from a number's key to its rule's id, for the numbers that occur only once
    counts_from_zero: bool  # its chapter 7 is "7.0"

    @cached_property
    def citing_words(self) -> set[str]:
        """The words that the book puts before several of its own rule numbers, and seldom before any other number.

        They include `_ANY_WORD` if nearly all the decimals in its text are its own rule numbers.
        """
        after: dict[str, set[str]] = defaultdict(set)
        for text in (entry.wording for entry in self.document.entries):
            for number in COMPOUND.finditer(text):
                after[_word_before(text, number.start())].add(number_key(number[0]))
                after[_ANY_WORD].update([number_key(number[0])] if "." in number[0] else [])
        cited = {word: len(keys & self.rules.keys()) for word, keys in after.items() if word}
        return {word for word, count in cited.items() if count >= max(_FEWEST_USES, _NEARLY_ALWAYS * len(after[word]))}

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        """Each rule's words by id, without its section's topic, which would match even after a renumbering."""
        sections: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for rule in (entry for entry in self.document.entries if entry.number):
            sections[parts(rule.number or "")[:2]].append(rule)
        found: dict[str, set[str]] = {}
        for rules in sections.values():
            by_rule = {rule.id: _stems(rule.wording) for rule in rules}
            uses = Counter(word for stems in by_rule.values() for word in stems)
            topic = {word for word, count in uses.items() if count >= max(_FEWEST_USES, _TOPIC * len(rules))}
            found |= {rule: stems - topic for rule, stems in by_rule.items()}
        return found

    @cached_property
    def _rarity(self) -> dict[str, float]:
        uses = Counter(word for stems in self._words.values() for word in stems)
        most = max(_FEWEST_USES, _RARE * len(self._words))
        return {word: math.log((len(self._words) + 1) / count) * (count <= most) for word, count in uses.items()}

    def supports(self, number: str, text: str) -> bool:
        """Whether the text is about this rule: it repeats most of its first sentence, or shares its rare words."""
        key = number_key(number)
        wording = next(entry.wording for entry in self.document.entries if entry.id == self.rules[key])
        opening = _stems(wording[slice(*next(sentence_spans(wording)))])
        is_repeated = len(opening & _stems(text)) >= max(_FEWEST_SHARED, _MOST * len(opening))
        return is_repeated or any(number_key(close) == key or is_within(close, number) for close in self._closest(text))

    def _closest(self, text: str) -> set[str]:
        """The numbers of the few rules that share the most rare words with the text."""
        stems = _stems(text)
        scores: dict[str, float] = {}
        for rule in (entry for entry in self.document.entries if entry.number):
            rare = {word for word in self._words[rule.id] if self._rarity[word]}
            if rare & stems and len(rare & stems) >= min(_FEWEST_SHARED, len(rare) / 2):
                scores[rule.number or ""] = sum(self._rarity[word] for word in rare & stems)
        return set(sorted(scores, key=scores.__getitem__, reverse=True)[: 1 + round(_CLOSEST * len(self._words))])


class RuleNumbers:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._out_of_date: dict[int, bool] = {}
        self._versions: dict[str, dict[str, list[_Book]]] = defaultdict(dict)
        for document in documents:
            if found := addresses(document.entries):
                uses = Counter(number_key(address.number) for address in found)
                rules = {key: address.entry for address in found if uses[key := number_key(address.number)] == 1}
                book = _Book(document, rules, any(address.number.endswith(".0") for address in found))
                self._versions[document.edition].setdefault(document.key, []).append(book)

    def links(self, text: str, entry: Entry, document: Document) -> Iterator[Link]:
        if not self._versions.get(document.edition):
            return
        last_end = None  # the end of the previous citation, after which a list may continue
        for start, end in self._numbers(text, document):
            book = self._book(number_key(text[start:end]), document)
            goes_on = (
                last_end is not None and _LIST_GOES_ON.fullmatch(text, last_end, start) and is_compound(text[start:end])
            )
            if book and (goes_on or _is_citation(text, start, end, book, document)):
                last_end, target = end, book.rules[number_key(text[start:end])]
                if target != entry.id and self._is_still_that_rule(text[start:end], book, entry, document):
                    yield Link(start, end, "entry", target)

    def _numbers(self, text: str, citing: Document) -> Iterator[tuple[int, int]]:
        """The spans that may be rule numbers.

        "3.2-3.8" is two, and the "(b)" of "3.2(b)" may be only an item of 3.2.
        """
        for found in NUMBER.finditer(text):
            if self._book(number_key(found[0]), citing):
                yield found.span()
            elif "." in found[0] or "(" in found[0]:
                pieces = re.finditer(r"(?:^|(?<=-))[^-(]+", found[0])
                yield from ((found.start() + piece.start(), found.start() + piece.end()) for piece in pieces)

    def _book(self, key: str, citing: Document) -> _Book | None:
        """The citing document itself, or else the one book of the edition that has the number."""
        books = self._versions[citing.edition]
        itself = [book for book in books.get(citing.key, ()) if book.document is citing and key in book.rules]
        having = itself or [versions[-1] for versions in books.values() if key in versions[-1].rules]
        return having[0] if len(having) == 1 else None

    def _is_still_that_rule(self, number: str, book: _Book, entry: Entry, citing: Document) -> bool:
        """Whether the number still means the same rule. A ruling older than the book may cite an earlier numbering."""
        if book.document is citing:
            return True
        date, key = entry.date or citing.date, number_key(number)
        versions = self._versions[citing.edition][book.document.key]
        since = [old for old, new in pairwise(versions) if date and new.document.date and new.document.date > date]
        if any(old.rules.get(key) != book.rules[key] for old in since):
            return False
        is_later = not date or any(version.document.date and version.document.date <= date for version in versions)
        if is_later and not self._cites_another_book(citing):
            return True
        return book.supports(number, entry.wording)

    def _cites_another_book(self, citing: Document) -> bool:
        """Whether many of the numbers that a document cites are in none of our books, whatever its dates say."""
        if id(citing) not in self._out_of_date:
            books = [book for versions in self._versions[citing.edition].values() for book in versions]
            chapters = {parts(key)[0] for book in books for key in book.rules}
            numbers = {found for entry in citing.entries for found in COMPOUND.findall(entry.wording)}
            cited = {
                number_key(cite) for cite in numbers if parts(cite)[0] in chapters and not _AMBIGUOUS.fullmatch(cite)
            }
            missing = sum(all(key not in book.rules for book in books) for key in cited)
            self._out_of_date[id(citing)] = missing >= max(_FEWEST_USES, _MANY * len(cited))
        return self._out_of_date[id(citing)]


def _stems(text: str) -> set[str]:
    found = (
        word for word in words(text) if word.isalpha() and word not in STOP_WORDS and singular(word) not in RULE_WORDS
    )
    return {re.sub(r"(?:ing|ed|e)$", "", singular(word)) for word in found}


def _word_before(text: str, start: int) -> str:
    found = _WORD_BEFORE.search(text, max(0, start - 24), start)
    return found["word"].lower() if found else ""


def _is_citation(text: str, start: int, end: int, book: _Book, citing: Document) -> bool:
    number, word = text[start:end], _word_before(text, start)
    if not _AMBIGUOUS.fullmatch(number):
        return True
    if number.endswith(".0") and not book.counts_from_zero:
        return False
    if _VERSION_BEFORE.search(text, max(0, start - 40), start) or _UNIT_AFTER.match(text, end):
        return False
    if word in RULE_WORDS or word.removesuffix("s") in RULE_WORDS:
        return True
    if not is_compound(number):
        return False
    is_aside = text[start - 1 : start] in ("(", "[") and text[end : end + 1] in (")", "]", ",", ";") and "." in number
    is_usual = book.document is citing and "." in number and _ANY_WORD in book.citing_words
    return is_aside or is_usual or word in _POINTS_AT_RULE or word in book.citing_words
