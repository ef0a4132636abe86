"""Decide whether a printing of a book already includes an erratum."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from kb.model import Entry
from kb.text.errata.orders import Order
from kb.text.fingerprint import letters
from kb.text.normalise import words

_ARTICLES = frozenset(["a", "an", "the"])
_FEWEST_WORDS = 8  # in a wording that may be matched with typos
_SHORTEST_TYPO = 5  # letters. In a shorter word, one letter turns "now" into "not"
_MOST_TYPOS = 2
_NEARLY_ALL = 0.9


def is_printed(order: Order, entries: Sequence[Entry]) -> bool:
    printed = " ".join(f"{entry.headings[-1].name if entry.headings else ''} {entry.wording}" for entry in entries)
    text, new, old = letters(printed), letters(order.wording), letters(order.old)
    if len(words(order.wording)) < _FEWEST_WORDS:  # a short addition must be beside the words that it was to go by
        for anchor in (position for position in order.positions if position.unit is None):
            new = letters(anchor.quote) + new if anchor.side == "after" else new + letters(anchor.quote)
    if not order.new or not new or (order.is_implied and old):
        return False
    if new not in text and not _is_there_but_for_typos(order.wording, printed):
        return False
    if order.verb == "replace" and not (old or order.positions) and order.extent != "part":
        return len(new) >= _NEARLY_ALL * len(letters(entries[0].wording)) or bool(order.other_words)
    # The new words may be there by chance, so the old ones must also be gone.
    return not old or old not in text or (old in new and text.count(old) == new.count(old))


def _is_there_but_for_typos(wording: str, printed: str) -> bool:
    """Whether the wording is there, ignoring articles and misspellings. Any other difference may change the rule."""
    new, text = ([letters(word) for word in side.split() if letters(word)] for side in (wording, printed))
    new, text = ([word for word in side if word not in _ARTICLES] for side in (new, text))
    if len(new) < _FEWEST_WORDS:
        return False
    starts = (at for at in range(len(text) - len(new) + 1) if text[at] == new[0] or text[at + 1] == new[1])
    for start in starts:
        pairs = [pair for pair in zip(new, text[start:], strict=False) if pair[0] != pair[1]]
        if len(pairs) <= _MOST_TYPOS and all(_is_typo(*pair) for pair in pairs):
            return True
    return False


def _is_typo(one: str, other: str) -> bool:
    is_word = (one + other).isalpha() and max(len(one), len(other)) >= _SHORTEST_TYPO
    return is_word and OSA.distance(one, other) == 1
