"""Cross-references: find mentions, resolve them or abstain, mark them up, and attach errata."""

from collections.abc import Sequence
from dataclasses import replace

from kb.link.annotate import Annotator
from kb.link.errata import attach_errata
from kb.link.pointers import follow_pointers
from kb.model import Document, Subject
from kb.model.corrections import Corrections
from kb.model.kinds import Kinds
from kb.model.pack import Pack


def link(documents: Sequence[Document], subjects: Sequence[Subject], pack: Pack, kinds: Kinds) -> list[Document]:
    """Link all the documents of one game."""
    annotator = Annotator(subjects, kinds, [entry for document in documents for entry in document.entries])
    names = {subject.id: subject.names for subject in subjects}
    linked = []
    for document in documents:
        corrections = Corrections.of(document, pack)
        entries = follow_pointers(annotator.annotate(document, corrections), names, corrections)
        failed = (*document.failed_corrections, *corrections.failed)
        linked.append(replace(document, entries=tuple(entries), failed_corrections=failed))
    return attach_errata(linked)
