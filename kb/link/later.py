"""When two rulings ask the same question about one card, point the earlier one to the later."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from kb.model import Document, Entry
from kb.text.normalise import singular, words

_ARTICLES = ("a", "an", "the")


def mark_later_rulings(documents: Sequence[Document]) -> list[Document]:
    """Set `later` on each such ruling.

    Only a ruling's own date counts. Two FAQs may ask the same question, and the later FAQ may have less authority.
    """
    alike: dict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for document in (document for document in documents if document.latest and not document.event):
        for entry in document.entries:
            if entry.kind == "question" and entry.date and entry.main_subject:
                asked = _asked(entry.part("question") or "")
                alike[entry.edition, document.authority, entry.main_subject, asked].append(entry)
    later: dict[str, str] = {}
    for entries in alike.values():
        last = max(entries, key=lambda entry: entry.date or "")
        later |= {entry.id: last.id for entry in entries if entry.date != last.date}

    def marked(document: Document) -> Document:
        if not (document.latest and any(entry.id in later for entry in document.entries)):
            return document
        return replace(document, entries=tuple(replace(entry, later=later.get(entry.id)) for entry in document.entries))

    return list(map(marked, documents)) if later else list(documents)


@lru_cache(maxsize=16384)  # each change compares every dated question again, for each coming day
def _asked(question: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in words(question) if word not in _ARTICLES)
