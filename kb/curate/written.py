"""File each issued ruling and each event's call under its subjects, and point it at the rulings and rules it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from kb.memo import Memo
from kb.model import Document, Entry, Named, Subject
from kb.model.books import addresses, is_book
from kb.model.subject_names import Names
from kb.text.rule_numbers import number_key

Entries = Mapping[str, Entry]  # by id


class _Filing(NamedTuple):
    """What an issued ruling's names, numbers and ids lead to."""

    named: tuple[Named, ...]  # one that is no subject's name has no kind
    subjects: tuple[str, ...]
    overrides: tuple[str, ...]
    see: tuple[str, ...]
    rules: tuple[str, ...]
    warnings: tuple[str, ...]


def file_written_rulings(
    documents: Sequence[Document], subjects: Sequence[Subject], redirects: Mapping[str, str], memo: Memo
) -> list[Document]:
    """Resolve the names, ids and rule numbers in issued rulings and calls.

    One that leads nowhere is only a warning, because removing a FAQ must not stop every build.
    """
    if not any(document.is_written for document in documents):
        return list(documents)
    filer = _RulingFiler(documents, memo.using(Names, subjects), redirects, memo)
    filed = [filer.issued(d) if d.is_issued else filer.event(d) if d.event else d for d in documents]
    return _with_replaced_errata(filed, memo)


class _RulingFiler:
    def __init__(self, documents: Sequence[Document], names: Names, redirects: Mapping[str, str], memo: Memo) -> None:
        self._names, self._redirects, self._memo = names, redirects, memo
        self._publications = [document for document in documents if not document.is_written]
        self._published = [memo.on_version(_by_id, document) for document in reversed(self._publications)]
        self._issued = {entry.id: entry for d in documents if d.is_issued for entry in d.entries}
        self._events: dict[str, dict[str, Entry]] = defaultdict(dict)
        for document in (document for document in documents if document.event):
            self._events[document.key].update(_by_id(document))

    def issued(self, document: Document) -> Document:
        if not document.entries:
            return document
        entry = document.entries[0]
        if entry.overrides or entry.see or entry.rules:
            filing = self._filing(entry, document)
        else:
            filing = self._memo.on_version(self._by_names, document, reads=lambda: self._names)
        return self._memo.on_version(_with_filing, document, filing)

    def event(self, document: Document) -> Document:
        calls, warnings = self._events[document.key], list[str]()

        def filed(entry: Entry) -> Entry:
            warnings.extend(self._faults(entry, calls))
            # A call takes the whole place of those that it replaces.
            chain = [entry, *_replaced(entry, calls)]
            if any(entry.id in call.overrides for call in chain):
                warnings.append(f"overrides: {entry.id} would replace itself, so it replaces no call")
                chain = [entry]
            overridden = self._found(ruling for call in chain for ruling in call.overrides)
            overrides = (*(call.id for call in chain[1:]), *overridden)
            see = (*overrides, *self._found((ruling for call in chain for ruling in call.see), calls))
            subjects = self._subjects([*chain, *overridden.values()])
            return replace(entry, subjects=subjects, overrides=overrides, see=tuple(dict.fromkeys(see)))

        return _with_warnings(replace(document, entries=tuple(map(filed, document.entries))), warnings)

    def _by_names(self, document: Document) -> _Filing:
        return self._filing(document.entries[0], document)

    def _filing(self, entry: Entry, document: Document) -> _Filing:
        calls = {call: event[call] for call in entry.see for event in self._events.values() if call in event}
        warnings = list(self._faults(entry, calls))
        overridden = self._found(entry.overrides)
        for ruling in [ruling for ruling in overridden if self._leads_back(ruling, entry.id)]:
            warnings.append(f"overrides: by way of {ruling} it would replace itself, so it does not replace that")
            del overridden[ruling]
        rules: dict[str, Entry] = {}
        for number in entry.rules:
            having = self._rules(number, document)
            if len(having) == 1:
                rules |= having
            else:
                books = "several rulebooks of its edition have" if having else "no rulebook of its edition has"
                warnings.append(f"rules: {books} a rule {number}, so it is not linked")
        about = [(named.name, self._names.only(named.name)) for named in entry.named]
        return _Filing(
            named=tuple(
                dict.fromkeys(
                    Named(subject.name, subject.kind) if subject else Named(name, "") for name, subject in about
                )
            ),
            subjects=self._subjects([entry, *overridden.values(), *rules.values()]),
            overrides=tuple(overridden),
            see=tuple(dict.fromkeys([*overridden, *rules, *self._found(entry.see, calls)])),
            rules=tuple(rules),
            warnings=tuple(warnings),
        )

    def _faults(self, entry: Entry, calls: Entries) -> Iterator[str]:
        """Yield a warning for each id or name in the entry that leads nowhere."""
        for key, ids in (("overrides", entry.overrides), ("see", entry.see)):
            for ruling in (ruling for ruling in ids if not self._found([ruling], calls)):
                is_call = any(ruling in event for event in self._events.values())
                fault = f"{ruling} is a call, and counts only at its own event" if is_call else None
                yield f"{key}: {fault or f'there is no ruling {ruling}'}"
        unclear = (named.name for named in entry.named if not self._names.only(named.name))
        yield from (f"about: “{name}” is not the name of exactly one subject" for name in unclear)

    def _found(self, ids: Iterable[str], calls: Entries | None = None) -> dict[str, Entry]:
        """The entries with these ids, following redirects. Unknown ids are left out."""
        # A ruling that is now part of another still stands alone in the version that an event's cut-off may keep.
        wanted = (ruling for given in ids for ruling in (self._redirects.get(given, given), given))
        places = (*self._published, self._issued, calls or {})
        return {
            ruling_id: entry
            for ruling_id in wanted
            if (entry := next((at[ruling_id] for at in places if ruling_id in at), None))
        }

    def _leads_back(self, start: str, ruling: str) -> bool:
        """Whether the issued ruling `start` is `ruling`, or overrides it through any chain."""
        first = self._issued.get(start)
        return first is not None and any(entry.id == ruling for entry in (first, *_replaced(first, self._issued)))

    def _subjects(self, entries: Sequence[Entry]) -> tuple[str, ...]:
        """The subjects of these entries, and of whatever the issued ones among them replace."""
        issued = [entry for entry in entries[1:] if entry.id in self._issued]
        chain = [member for entry in issued for member in (entry, *_replaced(entry, self._issued))]
        every = [*entries, *chain, *self._found(ruling for member in chain for ruling in member.overrides).values()]
        return tuple(dict.fromkeys(subject for entry in every for subject in entry.subjects or self._named(entry)))

    def _named(self, entry: Entry) -> list[str]:
        return [subject.id for named in entry.named if (subject := self._names.only(named.name))]

    def _rules(self, number: str, ruling: Document) -> dict[str, Entry]:
        """The rule with this number in each rulebook, as numbered when the ruling was written, since books are
        renumbered.
        """
        key, day, found = number_key(number.rstrip(".")).lower(), max(ruling.first_day or "", ruling.seen), {}
        for versions in self._books[ruling.edition].values():
            by_then = [numbers for first_day, numbers in versions if first_day <= day]
            if rule := (by_then[-1] if by_then else versions[0][1]).get(key):
                found[rule.id] = rule
        return found

    @cached_property
    def _books(self) -> dict[str, dict[str, list[tuple[str, Entries]]]]:
        """By edition and rulebook, each version's first day and its rules by number."""
        books: dict[str, dict[str, list[tuple[str, Entries]]]] = defaultdict(lambda: defaultdict(list))
        for book in (document for document in self._publications if not document.withdrawn):
            if numbers := self._memo.on_version(_by_number, book):
                books[book.edition][book.key].append((book.first_day or "", numbers))
        return books


def _by_id(version: Document) -> dict[str, Entry]:
    return {entry.id: entry for entry in version.entries}


def _by_number(version: Document) -> dict[str, Entry]:
    """A rulebook's rules by number. A number that occurs twice is left out."""
    entries, having = _by_id(version), defaultdict(list)
    for address in addresses(version.entries) if is_book(version) else ():
        having[number_key(address.number).lower()].append(entries[address.entry])
    return {number: rules[0] for number, rules in having.items() if len(rules) == 1}


def _replaced(entry: Entry, among: Entries) -> list[Entry]:
    """The entries of `among` that this one overrides, directly or through others."""
    replaced: dict[str, Entry] = {}
    waiting = list(entry.overrides)
    while waiting:
        if (other := among.get(waiting.pop())) and other.id not in replaced:
            replaced[other.id] = other
            waiting += other.overrides
    return list(replaced.values())


def _with_filing(version: Document, filing: _Filing) -> Document:
    (entry,) = version.entries
    filed = replace(
        entry,
        named=filing.named,
        subjects=filing.subjects,
        overrides=filing.overrides,
        see=filing.see,
        amends=filing.rules if entry.kind == "erratum" else (),
    )
    return _with_warnings(replace(version, entries=(filed,)), filing.warnings)


def _with_warnings(document: Document, warnings: Iterable[str]) -> Document:
    return replace(document, warnings=(*document.warnings, *(f"{document.file_name}: {text}." for text in warnings)))


def _with_replaced_errata(documents: list[Document], memo: Memo) -> list[Document]:
    """Mark the errata that an issued ruling replaces, so that they are not applied to their passages."""
    replaced = {
        ruling for d in documents if d.is_issued and d.latest for entry in d.entries for ruling in entry.overrides
    }

    def marked(version: Document) -> Document:
        errata = replaced & memo.on_version(_errata_ids, version) if version.latest and not version.event else None
        return memo.on_version(_with_marks, version, errata) if errata else version

    return list(map(marked, documents)) if replaced else documents


def _errata_ids(version: Document) -> set[str]:
    return {entry.id for entry in version.entries if entry.kind == "erratum"}


def _with_marks(version: Document, replaced: set[str]) -> Document:
    entries = (replace(entry, is_replaced=True) if entry.id in replaced else entry for entry in version.entries)
    return replace(version, entries=tuple(entries))
