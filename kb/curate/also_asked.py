"""Give each ruling the players' questions that its rules team has kept for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kb.memo import Memo
from kb.model import Document
from kb.model.written import AlsoAsked

Questions = Mapping[str, tuple[str, ...]]  # by the id of a ruling


def with_also_asked(
    documents: Sequence[Document], kept: Iterable[AlsoAsked], redirects: Mapping[str, str], memo: Memo
) -> list[Document]:
    """A ruling that is now part of another passes its questions on."""
    questions: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for own in kept:
        ruling = redirects.get(own.ruling, own.ruling)
        questions[ruling] = tuple(dict.fromkeys([*questions[ruling], *own.questions]))
    if not questions:
        return list(documents)

    def of_version(version: Document) -> Document:
        own = {ruling: questions[ruling] for ruling in memo.on_version(_ids, version) & questions.keys()}
        return memo.on_version(_with_questions, version, own) if own else version

    return list(map(of_version, documents))


def _ids(version: Document) -> set[str]:
    return {entry.id for entry in version.entries}


def _with_questions(version: Document, questions: Questions) -> Document:
    entries = (replace(e, also_asked=questions[e.id]) if e.id in questions else e for e in version.entries)
    return replace(version, entries=tuple(entries))
