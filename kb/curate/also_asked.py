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
    """Set `also_asked` on the rulings that have kept questions. A redirected ruling's questions go to its target."""
    questions: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for record in kept:
        ruling = redirects.get(record.ruling, record.ruling)
        questions[ruling] = tuple(dict.fromkeys([*questions[ruling], *record.questions]))
    if not questions:
        return list(documents)

    def of_version(version: Document) -> Document:
        its_questions = {ruling: questions[ruling] for ruling in memo.on_version(_ids, version) & questions.keys()}
        return memo.on_version(_with_questions, version, its_questions) if its_questions else version

    return list(map(of_version, documents))


def _ids(version: Document) -> set[str]:
    return {entry.id for entry in version.entries}


def _with_questions(version: Document, questions: Questions) -> Document:
    entries = (replace(e, also_asked=questions[e.id]) if e.id in questions else e for e in version.entries)
    return replace(version, entries=tuple(entries))
