"""The queries on rulebooks and card lists: rules by number, passages by page, and cards by type."""

from dataclasses import dataclass

from kb.model import Document
from kb.model.rule_numbers import parent_number
from kb.store.queries import Reader
from kb.store.ruling import Ruling


@dataclass(frozen=True)
class Surroundings:
    """The rules round a numbered rule, in its own version of its book."""

    parent: Ruling | None
    sub_rules: list[Ruling]
    before: Ruling | None  # this and `after` have the same parent
    after: Ruling | None


@dataclass(frozen=True)
class Books:
    reader: Reader

    def with_number(self, game: str, number: str) -> list[Ruling]:
        """From each of the game's books that has it. A section's number gives its first entry."""
        return self._rulings(f"rule_numbers WHERE document IN ({self._in_force(game)}) AND number = ?", number)

    def numbers(self, document: Document) -> dict[str, str]:
        """Each with its ruling's id."""
        query = "SELECT r.number, e.id FROM rule_numbers r JOIN entries e ON e.number = r.entry WHERE r.document = ?"
        return dict(self.reader.db.execute(query, [self.reader.catalogue.number_of(document)]))

    def surroundings(self, rule: Ruling) -> Surroundings | None:
        if rule.entry.kind != "rule" or not rule.entry.number:
            return None
        own, parent = rule.entry.number, parent_number(rule.entry.number)
        in_book = f"rule_numbers WHERE document = {self.reader.catalogue.number_of(rule.document)}"

        def first(where: str, *values: object) -> Ruling | None:
            return next(iter(self._rulings(f"{in_book} AND {where} LIMIT 1", *values)), None)

        return Surroundings(
            first("number = ? AND parent IS NOT NULL", parent),
            self._rulings(f"{in_book} AND parent = ? ORDER BY entry", own),
            first("parent = ? AND entry < ? ORDER BY entry DESC", parent, rule.number),
            first("parent = ? AND entry > ? ORDER BY entry", parent, rule.number),
        )

    def on_page(self, game: str, rulebook: str, page: int) -> list[Ruling]:
        """The passages that are printed there, in whole or in part."""
        rows = f"{self._pages(game)} AND p.page = ? ORDER BY entry"
        return self._rulings(rows, f"{game}/{rulebook}", page)

    def pages(self, game: str, rulebook: str) -> list[int]:
        query = f"SELECT DISTINCT p.page FROM {self._pages(game)} ORDER BY p.page"
        return [page for (page,) in self.reader.db.execute(query, [f"{game}/{rulebook}"])]

    def card_types(self, game: str) -> dict[str, str]:
        """By subject. The newest list has the last word."""
        query = f"""
            SELECT subject, value FROM card_fields JOIN entries e ON e.number = entry
            WHERE is_type = 1 AND document IN ({self._in_force(game)}) ORDER BY entry"""
        return dict(self.reader.db.execute(query))

    def shared_names(self, game: str) -> set[str]:
        """The subjects that only stand for several cards of one name."""
        query = f"""
            SELECT l.subject FROM entries e JOIN links l ON l.entry = e.number AND relation = 'under'
            WHERE kind = 'card' AND document IN ({self._in_force(game)})
            GROUP BY l.subject HAVING NOT max(l.subject = e.subject)"""
        return {subject for (subject,) in self.reader.db.execute(query)}

    def _pages(self, game: str) -> str:
        joined = "printed_pages p JOIN entries e ON e.number = entry"
        return f"{joined} WHERE +document IN ({self._in_force(game)}) AND rulebook = ?"

    def _in_force(self, game: str) -> str:
        documents = self.reader.catalogue.documents
        return ",".join(str(number) for number in self.reader.in_force if documents[number].game == game)

    def _rulings(self, rows: str, *values: object) -> list[Ruling]:
        return self.reader.numbered(entry for (entry,) in self.reader.db.execute(f"SELECT entry FROM {rows}", values))
