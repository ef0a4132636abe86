"""Cross-references: place and apply errata; find mentions, resolve them or abstain, and mark them up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from kb.link.annotate import Annotator
from kb.link.errata import amend
from kb.link.errata.attaching import attach_errata
from kb.link.later import mark_later_rulings
from kb.link.pointers import follow_pointers
from kb.memo import NO_MEMO, Memo
from kb.model import Document, Subject
from kb.model.books import is_book
from kb.model.corrections import Corrections
from kb.model.kinds import Kinds
from kb.model.pack import Pack


def link(
    documents: Sequence[Document], subjects: Sequence[Subject], pack: Pack, kinds: Kinds, memo: Memo = NO_MEMO
) -> list[Document]:
    """Link all the documents of one game."""
    # Only books and errata go in, so that a change to any other document reuses the last result.
    documents = _apply_to_some(documents, _is_book_or_has_errata, lambda some: memo.call("", amend, some, pack), memo)
    annotator = Annotator(subjects, kinds, documents, memo)
    by_id = memo.call("", _by_id, subjects)

    def linked(document: Document) -> Document:
        corrections = Corrections.of(document, pack)
        entries = follow_pointers(annotator.annotate(document, corrections), by_id, corrections)
        failed = (*document.failed_corrections, *corrections.failed)
        return replace(document, entries=tuple(entries), failed_corrections=failed)

    def what_linking_reads(document: Document) -> object:
        its_subjects = list(map(by_id.__getitem__, memo.on_version(_filed_under, document)))
        return (
            its_subjects,
            document.key in pack.documents and Corrections.of(document, pack),
            annotator.dependencies(document),
        )

    documents = [memo.on_version(linked, d, reads=partial(what_linking_reads, d)) for d in documents]
    documents = _apply_to_some(
        documents, _has_dated_rulings, lambda some: memo.call("", mark_later_rulings, some), memo
    )
    return attach_errata(documents, by_id, memo)


def _by_id(subjects: Sequence[Subject]) -> dict[str, Subject]:
    return {subject.id: subject for subject in subjects}


def _apply_to_some(
    documents: Sequence[Document],
    is_wanted: Callable[[Document], bool],
    step: Callable[[list[Document]], list[Document]],
    memo: Memo,
) -> list[Document]:
    """Run a step on only the wanted documents, and return all the documents in their order."""
    takes_part = [memo.on_version(is_wanted, document) for document in documents]
    done = iter(step(list(compress(documents, takes_part))))
    return [next(done) if is_in else document for document, is_in in zip(documents, takes_part, strict=True)]


def _has_dated_rulings(document: Document) -> bool:
    return any(entry.date for entry in document.entries)


def _is_book_or_has_errata(document: Document) -> bool:
    return is_book(document) or any(entry.kind == "erratum" for entry in document.entries)


def _filed_under(document: Document) -> set[str]:
    return {subject for entry in document.entries for subject in entry.subjects}
