"""File each house ruling under the subjects that it is about, and point it at the rulings that it overrides."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kb.model import Document, Entry, Subject
from kb.model.subject_names import Names


def file_house_rulings(
    documents: Sequence[Document], subjects: Sequence[Subject], redirects: Mapping[str, str]
) -> list[Document]:
    """A name or an id that leads nowhere is a warning: removing a FAQ must not stop every build."""
    if not any(document.event for document in documents):
        return list(documents)
    official = {entry.id: entry for document in documents if not document.event for entry in document.entries}
    names = Names(subjects)

    def filed(entry: Entry, warnings: list[str]) -> Entry:
        wanted = [redirects.get(ruling, ruling) for ruling in entry.overrides]
        # A ruling that is now part of another still stands alone in the version that an event's cut-off may keep.
        overrides = tuple(dict.fromkeys(ruling for ruling in (*wanted, *entry.overrides) if ruling in official))
        warnings += [f"overrides: there is no ruling {ruling}" for ruling in wanted if ruling not in official]
        about = {named.name: names.only(named.name) for named in entry.named}
        warnings += [f"about: “{name}” is not the name of exactly one subject" for name in about if not about[name]]
        own = [subject.id for subject in about.values() if subject]
        own += [subject for ruling in overrides for subject in official[ruling].subjects]
        return replace(entry, subjects=tuple(dict.fromkeys(own)), overrides=overrides, see=overrides)

    def of_event(document: Document) -> Document:
        warnings: list[str] = []
        entries = tuple(filed(entry, warnings) for entry in document.entries)
        told = (f"{document.file_name}: {warning}." for warning in warnings)
        return replace(document, entries=entries, warnings=(*document.warnings, *told))

    return [of_event(document) if document.event else document for document in documents]
