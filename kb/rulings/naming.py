"""List and count the rulings that are about a subject at one table. Both come from here, so that they agree."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from kb.model import Game, Subject
from kb.model.entries import DEFINING_KINDS
from kb.store.queries import Reader
from kb.store.ruling import Ruling

# An entry is a subject's own if it is filed under it, or is in a topic's chapter. Any other relation only names it.
_RELATIONS = """
    SELECT entry, subject, relation = 'under' AS is_own FROM links
    UNION ALL SELECT entry, subject, relation = 'chapter' FROM topics"""
_OF_SUBJECT = f"SELECT entry FROM ({_RELATIONS}) WHERE subject = ?"


@dataclass(frozen=True)
class Naming:
    """Finds a game's rulings by subject. It skips index terms, and the rulings of a later edition than `played`."""

    reader: Reader
    game: Game
    played: str | None

    def own(self, subject: Subject) -> list[Ruling]:
        return self._rulings(f"{_OF_SUBJECT} AND is_own", subject.id)

    def elsewhere(self, subject: Subject) -> list[Ruling]:
        """The other rulings that name the subject, except ban lists: a later one may have lifted the ban."""
        others = self._rulings(f"{_OF_SUBJECT} EXCEPT {_OF_SUBJECT} AND is_own", subject.id, subject.id)
        return [ruling for ruling in others if not ruling.entry.is_ban_list]

    def both(self, one: Subject, other: Subject) -> list[Ruling]:
        return self._rulings(f"{_OF_SUBJECT} INTERSECT {_OF_SUBJECT}", one.id, other.id)

    def neighbours(self, subject: Subject, limit: int) -> list[tuple[Subject, int]]:
        """The subjects that this one is most often linked with, and how many rulings name both."""
        linked = self.reader.neighbours(subject.id, limit)
        query = f"SELECT number FROM entries e WHERE number IN ({_OF_SUBJECT}) AND {self._in_play}"
        naming_it = {number for (number,) in self.reader.db.execute(query, [subject.id])}
        counted = [(other, len(naming_it & self._ever_naming(other))) for other, _ in linked]
        return sorted(((other, count) for other, count in counted if count), key=lambda pair: -pair[1])

    def counts(self) -> tuple[Counter[str], Counter[str]]:
        """By subject, how many rulings are its own, and how many others name it. A card's own text is no ruling."""
        return self.reader.once(("counts by subject", self.game.id, self.played), self._counts)

    def _counts(self) -> tuple[Counter[str], Counter[str]]:
        query = f"""
            SELECT r.subject, max(is_own) FROM ({_RELATIONS}) r JOIN entries e ON e.number = r.entry
            WHERE {self._in_play} GROUP BY r.subject, r.entry HAVING NOT (max(is_own) AND kind IN {DEFINING_KINDS})"""
        own, elsewhere = Counter[str](), Counter[str]()
        for subject, is_own in self.reader.db.execute(query):
            (own if is_own else elsewhere)[subject] += 1
        return own, elsewhere

    def _ever_naming(self, subject: Subject) -> set[int]:
        """The numbers of the entries that name a subject, in any version and edition."""
        db = self.reader.db
        return self.reader.once(("naming", subject.id), lambda: {n for (n,) in db.execute(_OF_SUBJECT, [subject.id])})

    def _rulings(self, entries: str, *values: str) -> list[Ruling]:
        # The edition is tested here and not in SQL, so that a copy of the site runs the query once for all editions.
        query = f"SELECT number FROM entries e WHERE number IN ({entries}) AND {self._in_force}"
        found = self.reader.numbered(self.reader.in_order(query, *values))
        return [ruling for ruling in found if self.game.position(ruling.entry.edition) <= self._last_position]

    @cached_property
    def _last_position(self) -> int:
        return self.game.position(self.played) if self.played else len(self.game.editions)

    @cached_property
    def _in_play(self) -> str:
        """The SQL condition for an entry `e` that counts at this table."""
        return f"{self._in_force} AND +e.edition IN (SELECT id FROM editions WHERE position <= {self._last_position})"

    @cached_property
    def _in_force(self) -> str:
        """The same, in any edition."""
        documents = self.reader.catalogue.documents
        in_force = ",".join(str(number) for number in self.reader.in_force if documents[number].game == self.game.id)
        return f"e.kind != 'index' AND +e.document IN ({in_force})"


def topic_relations(reader: Reader, game: Game) -> dict[int, dict[str, str]]:
    """By entry number: each topic that it is about without a link, and whether by its "chapter" or its "words"."""
    query = "SELECT entry, t.subject, relation FROM topics t JOIN entries e ON e.number = entry WHERE e.game = ?"
    found: dict[int, dict[str, str]] = {}
    for entry, topic, relation in reader.db.execute(query, [game.id]):
        found.setdefault(entry, {})[topic] = relation
    return found
