"""File each house ruling under its subjects, and point it at the rulings that it overrides or was made on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kb.memo import Memo
from kb.model import Document, Entry, Subject
from kb.model.subject_names import Names


def file_house_rulings(
    documents: Sequence[Document], subjects: Sequence[Subject], redirects: Mapping[str, str], memo: Memo
) -> list[Document]:
    """A name or an id that leads nowhere is a warning: removing a FAQ must not stop every build."""
    if not any(document.is_written for document in documents):
        return list(documents)
    official = {entry.id: entry for document in documents if not document.event for entry in document.entries}
    events: dict[str, dict[str, Entry]] = defaultdict(dict)
    for document in (document for document in documents if document.event):
        events[document.key].update((entry.id, entry) for entry in document.entries)
    names = memo.call("", Names, subjects)

    def of_event(document: Document) -> Document:
        calls, warnings = events[document.key], list[str]()

        def found(ids: Iterable[str]) -> dict[str, Entry]:
            # A ruling that is now part of another still stands alone in the version that an event's cut-off may keep.
            wanted = (ruling for given in ids for ruling in (redirects.get(given, given), given))
            return {ruling: entry for ruling in wanted if (entry := official.get(ruling) or calls.get(ruling))}

        def filed(entry: Entry) -> Entry:
            for key, ids in (("overrides", entry.overrides), ("see", entry.see)):
                warnings.extend(f"{key}: there is no ruling {ruling}" for ruling in ids if not found([ruling]))
            unclear = (named.name for named in entry.named if not names.only(named.name))
            warnings.extend(f"about: “{name}” is not the name of exactly one subject" for name in unclear)
            # A call takes the whole place of those that it replaces.
            line = [entry, *_replaced(entry, calls)]
            if any(entry.id in call.overrides for call in line):
                warnings.append(f"overrides: {entry.id} would replace itself, so it replaces no call")
                line = [entry]
            overridden = found(ruling for call in line for ruling in call.overrides)
            overrides = (*(call.id for call in line[1:]), *(ruling for ruling in overridden if ruling in official))
            see = (*overrides, *found(ruling for call in line for ruling in call.see))
            own = [subject.id for call in line for named in call.named if (subject := names.only(named.name))]
            own += [subject for ruling in overrides if ruling in official for subject in official[ruling].subjects]
            return replace(
                entry, subjects=tuple(dict.fromkeys(own)), overrides=overrides, see=tuple(dict.fromkeys(see))
            )

        entries = tuple(map(filed, document.entries))
        told = (f"{document.file_name}: {warning}." for warning in warnings)
        return replace(document, entries=entries, warnings=(*document.warnings, *told))

    return [of_event(document) if document.is_written else document for document in documents]


def _replaced(entry: Entry, calls: Mapping[str, Entry]) -> list[Entry]:
    """The calls that it overrides, and those that they do."""
    replaced: dict[str, Entry] = {}
    waiting = list(entry.overrides)
    while waiting:
        if (call := calls.get(waiting.pop())) and call.id not in replaced:
            replaced[call.id] = call
            waiting += call.overrides
    return list(replaced.values())
