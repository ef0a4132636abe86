"""A cited rule number leads to that rule, from any document of its edition."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kb.model import Document, Entry, Link
from kb.model.rule_numbers import addresses

_NUMBER = r"\d{1,4}(?:\.\d{1,3})*[a-z]?\b(?!\.\d)"
_CITATION = re.compile(
    rf"(?:\b(?:[Rr]ules?|[Ss]ections?|[Cc]hapters?|[Ss]teps?|CR)\.? ?|§§? ?)(?P<numbers>{_NUMBER}"
    rf"(?:(?:,|,? and|,? or| through| to)? ?[-– ] ?\d{{1,4}}(?:\.\d{{1,3}})+[a-z]?\b)*)"
    # With no word before it, only what can't be a decimal.
    r"|(?<![\w.])(?P<bare>\d{1,4}\.\d{1,3}(?:(?:\.\d{1,3})+[a-z]?|[a-z])|\d{3}\.\d{1,3})\b(?!\.\d)"
)
_ONE = re.compile(_NUMBER)
_DIGIT = re.compile(r"\d")


class RuleNumbers:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._versions: dict[str, dict[str, list[tuple[Document, dict[str, str]]]]] = defaultdict(dict)
        for document in documents:
            if numbers := addresses(document.entries):
                self._versions[document.edition].setdefault(document.key, []).append((document, numbers))

    def links(self, text: str, entry: Entry, document: Document) -> Iterator[Link]:
        if not self._versions.get(document.edition) or not _DIGIT.search(text):
            return
        for citation in _CITATION.finditer(text):
            group = "numbers" if citation["numbers"] else "bare"
            for number in _ONE.finditer(text, *citation.span(group)):
                # "Step 2" is more likely one of a list close by.
                is_rule = "." in number[0] or not citation[0].lower().startswith("step")
                target = self._target(number[0], document, entry.date or document.date) if is_rule else None
                if target and target != entry.id:
                    yield Link(*number.span(), "entry", target)

    def _target(self, number: str, citing: Document, date: str | None) -> str | None:
        books = self._versions[citing.edition]
        if citing.key in books:
            own = next((numbers for version, numbers in books[citing.key] if version is citing), {})
            if number in own:
                return own[number]
        having = [versions for versions in books.values() if number in versions[-1][1]]
        if len(having) != 1:
            return None
        target = having[0][-1][1][number]
        return None if _was_renumbered(having[0], number, date) else target


def _was_renumbered(versions: list[tuple[Document, dict[str, str]]], number: str, since: str | None) -> bool:
    """Whether the number stood for another rule, or for none, in a version that was in force on or after that day."""
    replaced_later = (
        numbers
        for (_, numbers), (successor, _) in pairwise(versions)
        if since and successor.date and successor.date > since
    )
    return any(numbers.get(number) != versions[-1][1][number] for numbers in replaced_later)
