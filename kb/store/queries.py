"""`Reader`: the queries that pages and commands make, limited to the versions that are in force."""

import json
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar

from kb.errors import KbError
from kb.model import Change, Comparison, Document, Entry, Subject, entry_json
from kb.model.pack import check_date
from kb.model.pins import split_pin
from kb.store.catalogue import Catalogue
from kb.store.ruling import Ruling
from kb.text.dates import today

T = TypeVar("T")
_ISSUED = "SELECT number FROM documents WHERE game = ? AND is_issued"


class Move(NamedTuple):
    """A document that is now of another game than the one that it was first published in."""

    home: str
    game: str
    key: str


@contextmanager
def reading(db: sqlite3.Connection) -> Iterator["Reader"]:
    """A reader in one transaction, so that it sees one build even if another is copied into the same file."""
    db.execute("BEGIN")
    try:
        yield Reader(db, Catalogue.on(db, today()))
    finally:
        db.rollback()


@dataclass(frozen=True)
class Reader:
    """Reads the versions that are in force: today's, those of the day `as_of`, or those that count at an event."""

    db: sqlite3.Connection
    catalogue: Catalogue
    as_of: str | None = None
    event: Document | None = None

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Run `work`, which depends only on `key` and the versions in force. A subclass may cache the result."""
        return work()

    def once_each(
        self, key: Hashable, rulings: Sequence[Ruling], work: Callable[[Sequence[Ruling]], list[T]]
    ) -> list[T]:
        """Like `once`, for work that gives one result for each ruling, whichever others it is given with."""
        return work(rulings)

    def at(self, as_of: str | None, event: str | None) -> "Reader":
        """A reader for that day, or for the event GAME/EVENT."""
        try:
            day = check_date(as_of) if as_of else None
        except ValueError as error:
            raise KbError(f"{error}.") from error
        return replace(self, as_of=day, event=self.catalogue.event(event) if event else None)

    def later(self, day: str) -> "Reader":
        """This reader as it will be when that day is today."""
        return replace(self, catalogue=Catalogue.on(self.db, day))

    def day(self, game: str) -> str | None:
        """The last day whose documents count for this game."""
        event = self.event.event if self.event and self.event.game == game else None
        return self.as_of or (event.cut_off if event else None)

    def is_too_late(self, document: Document) -> bool:
        """Whether the version starts after this reader's day. One with no first day never does."""
        if day := self.day(document.game):
            return (document.first_day or "") > day
        return document.is_coming

    def is_at(self, document: Document) -> bool:
        """Whether these are the house rulings of the event being played."""
        return self.event is not None and (self.event.game, self.event.key) == (document.game, document.key)

    def is_for_elsewhere(self, ruling: Ruling) -> bool:
        return ruling.document.event is not None and not self.is_at(ruling.document)

    def counts_at_event(self, document: Document) -> bool:
        """Whether the event's cut-off keeps this version in force."""
        has_cut_off = not self.as_of and self.day(document.game) is not None
        return has_cut_off and self.catalogue.number_of(document) in self.in_force

    @cached_property
    def in_force(self) -> list[int]:
        """The number of each document's last version that counts."""
        return list({(d.game, d.key): at for at, d in self.catalogue.documents.items() if self._counts(d)}.values())

    def _counts(self, document: Document) -> bool:
        if document.withdrawn:
            return False
        if document.event:
            # At one event another's calls would mislead, and on an earlier day they had not been made.
            at_another = self.event is not None and self.event.game == document.game
            return self.is_at(document) or not (at_another or self.as_of)
        return not self.is_too_late(document)

    @cached_property
    def _in_force(self) -> str:
        # The plus keeps SQLite from choosing the index on documents, which narrows nothing.
        # Each issued ruling is a document, so those that don't count may be far fewer.
        others = sorted(self.catalogue.documents.keys() - self.in_force)
        test, listed = ("NOT IN", others) if len(others) < len(self.in_force) else ("IN", self.in_force)
        return f"+e.document {test} ({','.join(map(str, listed))})"

    def everything(self) -> Iterator[Ruling]:
        for number in self.catalogue.documents:
            yield from self._select("e.document = ?", number)

    def numbered(self, numbers: Iterable[int]) -> list[Ruling]:
        """The rulings with these entry numbers, in the order given."""
        if not (wanted := list(numbers)):
            return []
        found = {r.number: r for r in self._select("e.number IN (SELECT value FROM json_each(?))", json.dumps(wanted))}
        return [found[number] for number in wanted]

    def in_order(self, query: str, *values: object) -> list[int]:
        """The numbers of the entries that a query selects, in the order of the documents and of their text."""
        return sorted((row[0] for row in self.db.execute(query, values)), key=self.catalogue.order_of)

    def history(self, ruling: str) -> list[Ruling]:
        """The ruling in each version that has it, oldest first."""
        return list(self._select("e.id = ?", ruling))

    def pinned(self, history: list[Ruling], pin: str) -> Ruling | None:
        """The ruling as that version now reads. A house ruling is stored only in the last that had it unchanged."""
        pin, _ = split_pin(pin)
        if history and (last := history[-1].document).event:
            matching = (d for d in self.catalogue.games[last.game].documents if d.key == last.key and d.answers_to(pin))
            if version := next(matching, None):
                position = self.catalogue.positions[self.catalogue.number_of(version)]
                return next((r for r in history if self.catalogue.order_of(r.number)[0] >= position), None)
        return next((ruling for ruling in reversed(history) if ruling.document.answers_to(pin)), None)

    def current(self, ids: Iterable[str]) -> list[Ruling]:
        if not (wanted := list(ids)):
            return []
        return list(self._select(f"e.id IN (SELECT value FROM json_each(?)) AND {self._in_force}", json.dumps(wanted)))

    def redirect(self, ruling: str) -> str | None:
        row = self.db.execute("SELECT ruling FROM redirects WHERE id = ?", [ruling]).fetchone()
        return row[0] if row else None

    def former_ids(self, ruling: str) -> list[str]:
        """The ids that now lead to this ruling."""
        return [row[0] for row in self.db.execute("SELECT id FROM redirects WHERE ruling = ? ORDER BY rowid", [ruling])]

    def moves(self) -> list[Move]:
        query = "SELECT id, ruling FROM redirects WHERE instr(id, '/') AND NOT instr(id, '@') ORDER BY game, rowid"
        return [Move(old.partition("/")[0], *new.split("/")) for old, new in self.db.execute(query)]

    def redirects(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT id, ruling FROM redirects ORDER BY game, rowid"))

    def pointing_at(self, ids: Iterable[str]) -> list[Ruling]:
        pointers = "SELECT entry FROM pointers WHERE ruling IN (SELECT value FROM json_each(?))"
        return list(self._select(f"e.number IN ({pointers}) AND {self._in_force}", json.dumps(list(ids))))

    def of_edition(self, game: str, edition: str) -> list[Ruling]:
        """The rulings of an edition's documents, without the calls of events and the rulings of a team."""
        found = self._select(f"e.game = ? AND e.edition = ? AND {self._in_force}", game, f"{game}/{edition}")
        return [ruling for ruling in found if not ruling.document.is_written]

    def issued(self, game: str) -> list[Ruling]:
        """The rulings that the game's rules team has issued and that are in force."""
        return list(self._select(f"e.document IN ({_ISSUED}) AND {self._in_force}", game))

    def issued_numbers(self, game: str) -> dict[int, int]:
        """The entry's number for each issued version's number. A withdrawal has no entry."""
        return dict(self.db.execute(f"SELECT document, number FROM entries WHERE document IN ({_ISSUED})", [game]))

    def coming_instead(self, ruling: str) -> list[Ruling]:
        """The issued rulings that will replace this one."""
        found = self._select("e.number IN (SELECT entry FROM pointers WHERE ruling = ?)", ruling)
        return [r for r in found if r.document.is_issued and r.document.is_coming and ruling in r.entry.overrides]

    def of_document(self, document: Document) -> list[Ruling]:
        return list(self._select("e.document = ?", self.catalogue.number_of(document)))

    def of_kind(self, game: str, kind: str) -> list[Ruling]:
        return list(self._select(f"e.game = ? AND e.kind = ? AND {self._in_force}", game, kind))

    def of_subject(self, subject: str, relation: str) -> list[Ruling]:
        """The rulings that are filed "under" a subject, or that each "mentions" it, as `relation` says."""
        linked = "SELECT entry FROM links WHERE subject = ? AND relation = ?"
        return list(self._select(f"e.number IN ({linked}) AND {self._in_force}", subject, relation))

    def count_naming(self, subjects: Iterable[str]) -> int:
        linked = "SELECT entry FROM links WHERE subject IN (SELECT value FROM json_each(?))"
        query = f"SELECT count(*) FROM entries e WHERE e.number IN ({linked}) AND {self._in_force}"
        return int(self.db.execute(query, [json.dumps(list(subjects))]).fetchone()[0])

    def on_page(self, game: str, rulebook: str, page: int) -> list[Ruling]:
        citing = "SELECT entry FROM pages WHERE rulebook = ? AND page = ?"
        return list(self._select(f"e.number IN ({citing}) AND {self._in_force}", f"{game}/{rulebook}", page))

    def cited_pages(self, game: str, rulebook: str) -> list[int]:
        query = "SELECT DISTINCT page FROM pages WHERE rulebook = ? ORDER BY page"
        return [row[0] for row in self.db.execute(query, [f"{game}/{rulebook}"])]

    def neighbours(self, subject: str, limit: int) -> list[tuple[Subject, int]]:
        """The subjects that most often share an entry with this one, and in how many."""
        query = f"""
            SELECT other.subject, count(DISTINCT e.number) AS shared
            FROM links own JOIN entries e ON e.number = own.entry JOIN links other ON other.entry = own.entry
            WHERE own.subject = ? AND other.subject != own.subject AND {self._in_force}
            GROUP BY other.subject ORDER BY shared DESC, other.subject LIMIT ?"""
        return [(self.catalogue.subjects[other], shared) for other, shared in self.db.execute(query, [subject, limit])]

    def entry_counts(self, game: str) -> dict[str, int]:
        query = f"SELECT kind, count(*) FROM entries e WHERE game = ? AND {self._in_force} GROUP BY 1"
        return dict(self.db.execute(query, [game]))

    def changes(self, game: str, old: str, new: str, document: str | None = None) -> list[Change]:
        """The changes between two editions, or between neighbouring versions of one document."""
        found = self._changes("game = ? AND old = ? AND new = ? AND document IS ?", game, old, new, document)
        return [change for compared in found for change in compared.changes]

    def changes_of(self, ids: Iterable[str]) -> list[Comparison]:
        """Each change that has one of these rulings in it, as a comparison of its own."""
        having = "SELECT change FROM change_rulings WHERE ruling IN (SELECT value FROM json_each(?))"
        return self._changes(f"number IN ({having})", json.dumps(list(ids)))

    def _changes(self, where: str, *values: object) -> list[Comparison]:
        found = []
        query = f"""
            SELECT number, old, new, document, type, subject, summary, reversed
            FROM changes WHERE {where} ORDER BY game, number"""
        of_change = "SELECT role, ruling FROM change_rulings WHERE change = ? ORDER BY rowid"
        for number, old, new, document, kind, subject, summary, flipped in self.db.execute(query, values).fetchall():
            ids: dict[str, tuple[str, ...]] = {"old": (), "new": (), "affects": ()}
            for role, ruling in self.db.execute(of_change, [number]):
                ids[role] += (ruling,)
            change = Change(kind, subject, ids["old"], ids["new"], bool(flipped), ids["affects"], summary)
            found.append(Comparison(old, new, (change,), document))
        return found

    def file(self, document: Document) -> bytes:
        query = "SELECT content FROM files WHERE document = ?"
        return bytes(self.db.execute(query, [self.catalogue.number_of(document)]).fetchone()[0])

    def skipped_lines(self, document: Document) -> list[tuple[int, int, str]]:
        query = "SELECT line, end_line, rule FROM skipped_lines WHERE document = ?"
        return [tuple(row) for row in self.db.execute(query, [self.catalogue.number_of(document)])]

    def _select(self, where: str, *values: object) -> Iterator[Ruling]:
        query = f"SELECT e.number, e.document, layout FROM entries e JOIN layouts ON entry = e.number WHERE {where}"
        rows = sorted(self.db.execute(query, values), key=lambda row: self.catalogue.order_of(row[0]))
        for number, document, stored in rows:
            version = self.catalogue.documents[document]
            day = self.day(version.game)
            for first_day, layout in self.catalogue.stored[version.game].later_layouts.get(number, ()):
                if first_day <= max(self.catalogue.since, day or ""):
                    stored = layout
            entry = _as_amended_by(day, entry_json.load(stored))
            subjects = tuple(self.catalogue.subjects[subject] for subject in entry.subjects)
            by_card = self.catalogue.stored[version.game].game.legality.by_card if entry.kind == "card" else {}
            yield Ruling(number, entry, version, subjects, legality=by_card.get(entry.main_subject or "", ()))


def newest_published(history: Sequence[Ruling]) -> Ruling:
    """A ruling's newest version that has come into force, or its first if all are still coming."""
    if history[-1].document.is_issued:  # one that was replaced before its day never came out
        history = [ruling for ruling in history if not ruling.document.withdrawn] or history
    return next((ruling for ruling in reversed(history) if not ruling.document.is_coming), history[0])


def _as_amended_by(day: str | None, entry: Entry) -> Entry:
    """The entry with the amendments made by that day. Each includes the earlier ones, so the first late one ends it."""
    if not (day and entry.amendments):
        return entry
    return replace(entry, amendments=tuple(takewhile(lambda made: (made.date or "") <= day, entry.amendments)))
