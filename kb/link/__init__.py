"""Cross-references: place and apply errata; find mentions, resolve them or abstain, and mark them up."""

from collections.abc import Sequence
from dataclasses import replace

from kb.link.annotate import Annotator
from kb.link.errata import amend
from kb.link.errata.bearing import attach_errata
from kb.link.later import mark_later_rulings
from kb.link.pointers import follow_pointers
from kb.model import Document, Subject
from kb.model.corrections import Corrections
from kb.model.kinds import Kinds
from kb.model.pack import Pack


def link(documents: Sequence[Document], subjects: Sequence[Subject], pack: Pack, kinds: Kinds) -> list[Document]:
    """Link all the documents of one game."""
    documents = amend(documents, pack)
    annotator = Annotator(subjects, kinds, documents)
    names = {subject.id: subject.names for subject in subjects}
    linked = []
    for document in documents:
        corrections = Corrections.of(document, pack)
        entries = follow_pointers(annotator.annotate(document, corrections), names, corrections)
        failed = (*document.failed_corrections, *corrections.failed)
        linked.append(replace(document, entries=tuple(entries), failed_corrections=failed))
    return attach_errata(mark_later_rulings(linked), {subject.id: subject for subject in subjects})
