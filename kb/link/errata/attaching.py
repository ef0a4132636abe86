"""Attach each erratum to the passages that it amends, and to the rulings on the subject that it names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kb.memo import Memo
from kb.model import Document, Entry, Subject
from kb.model.books import is_book
from kb.model.kinds import CARD, TOPIC
from kb.text.normalise import name_key, padded_words, words

_AMENDABLE = ("question", "clarification", "rule", "card", "term")
_ONLY_A_LABEL = re.compile(r"errat|correction|amendment|revision", re.IGNORECASE)
_NAME = re.compile(r"[^\d,(]*\d*")
_NARROW = 5  # a topic with more rulings than this is a chapter, and not a single rule


@dataclass(frozen=True)
class _ErrataAndTargets:
    """One version's errata, and its entries that an erratum could amend."""

    is_book: bool
    ids: set[str]
    rulings: dict[tuple[str, str], list[Entry]]  # by edition and subject
    errata: list[Entry]


def _index_of(document: Document) -> _ErrataAndTargets:
    amendable = [entry for entry in document.entries if entry.kind in _AMENDABLE]
    rulings = defaultdict(list)
    for entry in amendable:
        for subject in entry.subjects:
            rulings[entry.edition, subject].append(entry)
    errata = [entry for entry in document.entries if entry.kind == "erratum"]
    return _ErrataAndTargets(is_book(document), {entry.id for entry in amendable}, rulings, errata)


def _by_errata_subject(indexes: Sequence[_ErrataAndTargets]) -> dict[tuple[str, str], list[_ErrataAndTargets]]:
    """For each edition and subject that has an erratum, the versions that have rulings on it."""
    wanted = {
        (erratum.edition, subject) for index in indexes for erratum in index.errata for subject in erratum.subjects
    }
    having = defaultdict(list)
    for index in indexes:
        for key in index.rulings.keys() & wanted:
            having[key].append(index)
    return having


def attach_errata(documents: Sequence[Document], subjects: Mapping[str, Subject], memo: Memo) -> list[Document]:
    """Set each erratum's `see` to the rulings that it affects, or that a pack names, and mark those `amended`."""
    indexes = [memo.on_version(_index_of, document) for document in documents]
    having = _by_errata_subject(indexes)

    def rulings_on(subject: str, edition: str) -> list[Entry]:
        # In a book, only the placed passage is amended. But keep questions and rulings on cards: a list of them may be
        # taken for a book.
        found = (
            (index.is_book, entry) for index in having[edition, subject] for entry in index.rulings[edition, subject]
        )
        return [e for in_book, e in found if not in_book or e.kind == "question" or subjects[subject].kind == CARD]

    written = {entry.id: entry for document in documents if document.is_written for entry in document.entries}

    def with_targets(erratum: Entry, document: Document) -> Entry:
        alike = (r for s in erratum.subjects for r in _affected(erratum, subjects[s], rulings_on(s, erratum.edition)))
        see = [*erratum.amends, *erratum.see, *(ruling.id for ruling in alike)]
        see = [ruling for ruling in see if ruling not in written or _postdates(written[ruling], erratum, document)]
        return replace(erratum, see=tuple(dict.fromkeys(see)))

    errata = [(d, entry) for d, index in zip(documents, indexes, strict=True) if d.latest for entry in index.errata]
    dates: dict[str, list[str | None]] = defaultdict(list)
    for document, erratum in errata:
        for ruling in with_targets(erratum, document).bears_on:
            dates[ruling].append(erratum.date or document.date)

    def attached(entry: Entry, document: Document) -> Entry:
        if entry.kind == "erratum":
            return with_targets(entry, document)
        # A ruling that is dated after the erratum was made with it in mind.
        is_older = any(not (entry.date and date and entry.date > date) for date in dates.get(entry.id, ()))
        is_amended = is_older and entry.kind in _AMENDABLE and entry.status == "current"
        return replace(entry, status="amended") if is_amended else entry

    def with_all_attached(document: Document, index: _ErrataAndTargets) -> Document:
        if not index.errata and index.ids.isdisjoint(dates):
            return document
        return replace(document, entries=tuple(attached(entry, document) for entry in document.entries))

    return list(map(with_all_attached, documents, indexes))


def _postdates(ruling: Entry, erratum: Entry, document: Document) -> bool:
    """Whether an erratum is later than a call or an issued ruling, and is not overridden by it."""
    return erratum.id not in ruling.overrides and (erratum.date or document.date or "") > (ruling.date or "")


def _affected(erratum: Entry, subject: Subject, rulings: list[Entry]) -> list[Entry]:
    """Those of a subject's rulings that the erratum is about."""
    if part := _part_of_subject(erratum):
        return [ruling for ruling in rulings if _mentions(ruling, part)]
    if subject.kind != TOPIC:
        return rulings
    # An erratum headed "Page 20" under "Shooting" need not be about the questions on shooting.
    names_it = any(name_key(heading.name) in map(name_key, subject.names) for heading in erratum.headings[-1:])
    return rulings if names_it and len({ruling.id for ruling in rulings}) <= _NARROW else []


def _part_of_subject(erratum: Entry) -> str:
    """The part of a subject that an erratum's subheading names, such as "item 12" in "Item 12, second printing"."""
    last = erratum.headings[-1] if erratum.headings else None
    name = _NAME.match(last.name) if last and last.is_subheading and not last.pages else None
    return " ".join(words(name[0])) if name and not _ONLY_A_LABEL.search(name[0]) else ""


def _mentions(ruling: Entry, part: str) -> bool:
    text = " ".join([*(heading.name for heading in ruling.headings[-1:]), ruling.wording])
    return f" {part} " in padded_words(text)
