"""Give each of a game's documents its language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kb.memo import Memo
from kb.model import Document
from kb.model.pack import Pack
from kb.text.languages import ENGLISH, detect

_SAMPLED_ENTRIES = 100
_SAMPLED_CHARACTERS = 300  # of each entry


def with_languages(documents: Sequence[Document], pack: Pack, memo: Memo) -> list[Document]:
    """The documents, each with the language that the pack declares, or else the one that is detected.

    A document that is too short to tell takes the game's commonest language.
    """
    found = [_declared(document, pack) or memo.on_version(_detected, document) for document in documents]
    sizes = Counter[str]()
    for document, language in zip(documents, found, strict=True):
        if language:
            sizes[language] += len(document.entries)
    usual = max(sizes, key=sizes.__getitem__, default=ENGLISH)
    return [memo.on_version(_in_language, d, language or usual) for d, language in zip(documents, found, strict=True)]


def _in_language(document: Document, language: str) -> Document:
    return replace(document, language=language)


def _declared(document: Document, pack: Pack) -> str | None:
    known = pack.documents.get(document.key)
    return known.language if known else None


def _detected(document: Document) -> str | None:
    """Detect the language from a sample of the whole document, since a translation may open with English notices."""
    step = max(1, len(document.entries) // _SAMPLED_ENTRIES)
    return detect("\n".join(entry.wording[:_SAMPLED_CHARACTERS] for entry in document.entries[::step]))
