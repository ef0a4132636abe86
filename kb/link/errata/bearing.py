"""An erratum travels with the passages that it amends, and with the rulings on the one thing that it names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kb.memo import Memo
from kb.model import Document, Entry, Subject
from kb.model.books import is_book
from kb.model.kinds import CARD, TOPIC
from kb.text.normalise import name_key, words

_AMENDABLE = ("question", "clarification", "rule", "card", "term")
_ONLY_A_LABEL = re.compile(r"errat|correction|amendment|revision", re.IGNORECASE)
_NAME = re.compile(r"[^\d,(]*\d*")
_NARROW = 5  # rulings: a topic with more is a chapter, and no one rule


@dataclass(frozen=True)
class _Held:
    """What one version has that errata bear on, and its own errata."""

    is_book: bool
    ids: set[str]
    rulings: dict[tuple[str, str], list[Entry]]  # by edition and subject
    errata: list[Entry]


def _held_in(document: Document) -> _Held:
    amendable = [entry for entry in document.entries if entry.kind in _AMENDABLE]
    rulings = defaultdict(list)
    for entry in amendable:
        for subject in entry.subjects:
            rulings[entry.edition, subject].append(entry)
    errata = [entry for entry in document.entries if entry.kind == "erratum"]
    return _Held(is_book(document), {entry.id for entry in amendable}, rulings, errata)


def _by_errata_subject(held: Sequence[_Held]) -> dict[tuple[str, str], list[_Held]]:
    """By the edition and subject of each erratum, the versions that have rulings there."""
    wanted = {(erratum.edition, subject) for own in held for erratum in own.errata for subject in erratum.subjects}
    having = defaultdict(list)
    for own in held:
        for key in own.rulings.keys() & wanted:
            having[key].append(own)
    return having


def attach_errata(documents: Sequence[Document], subjects: Mapping[str, Subject], memo: Memo) -> list[Document]:
    """Each erratum points at what it bears on, and at any ruling that a pack names. Those become `amended`."""
    held = [memo.on_version(_held_in, document) for document in documents]

    having = _by_errata_subject(held)

    def rulings_on(subject: str, edition: str) -> list[Entry]:
        # In a book, only the passage itself is amended. A list of rulings on cards may look like a book.
        found = ((own.is_book, entry) for own in having[edition, subject] for entry in own.rulings[edition, subject])
        return [e for in_book, e in found if not in_book or e.kind == "question" or subjects[subject].kind == CARD]

    written = {entry.id: entry for document in documents if document.is_written for entry in document.entries}

    def pointing(erratum: Entry, document: Document) -> Entry:
        alike = (
            r for s in erratum.subjects for r in _on_the_same(erratum, subjects[s], rulings_on(s, erratum.edition))
        )
        see = [*erratum.amends, *erratum.see, *(ruling.id for ruling in alike)]
        see = [ruling for ruling in see if ruling not in written or _is_news_to(written[ruling], erratum, document)]
        return replace(erratum, see=tuple(dict.fromkeys(see)))

    errata = [(d, entry) for d, own in zip(documents, held, strict=True) if d.latest for entry in own.errata]
    dates: dict[str, list[str | None]] = defaultdict(list)
    for document, erratum in errata:
        for ruling in pointing(erratum, document).bears_on:
            dates[ruling].append(erratum.date or document.date)

    def attached(entry: Entry, document: Document) -> Entry:
        if entry.kind == "erratum":
            return pointing(entry, document)
        # A ruling with a later date of its own was made with the erratum in mind.
        is_older = any(not (entry.date and date and entry.date > date) for date in dates.get(entry.id, ()))
        is_amended = is_older and entry.kind in _AMENDABLE and entry.status == "current"
        return replace(entry, status="amended") if is_amended else entry

    def with_all_attached(document: Document, own: _Held) -> Document:
        if not own.errata and own.ids.isdisjoint(dates):
            return document
        return replace(document, entries=tuple(attached(entry, document) for entry in document.entries))

    return list(map(with_all_attached, documents, held))


def _is_news_to(ruling: Entry, erratum: Entry, document: Document) -> bool:
    """A call or an issued ruling is the last word on all that came before it, and on whatever it overrides."""
    return erratum.id not in ruling.overrides and (erratum.date or document.date or "") > (ruling.date or "")


def _on_the_same(erratum: Entry, subject: Subject, rulings: list[Entry]) -> list[Entry]:
    if part := _part_of_subject(erratum):
        return [ruling for ruling in rulings if _names(ruling, part)]
    if subject.kind != TOPIC:
        return rulings
    # "Page 20" under "Shooting" only shares a heading with the questions on shooting.
    names_it = any(name_key(heading.name) in map(name_key, subject.names) for heading in erratum.headings[-1:])
    return rulings if names_it and len({ruling.id for ruling in rulings}) <= _NARROW else []


def _part_of_subject(erratum: Entry) -> str:
    """Under "Items", an erratum headed "Item 12, second printing" is about item 12 alone."""
    last = erratum.headings[-1] if erratum.headings else None
    name = _NAME.match(last.name) if last and last.is_subheading and not last.pages else None
    return " ".join(words(name[0])) if name and not _ONLY_A_LABEL.search(name[0]) else ""


def _names(ruling: Entry, part: str) -> bool:
    said = " ".join([*(heading.name for heading in ruling.headings[-1:]), ruling.wording])
    return f" {part} " in f" {' '.join(words(said))} "
