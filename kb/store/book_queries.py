"""The queries on rulebooks and card lists: rules by number, passages by page, and cards by type."""

from bisect import bisect_left
from dataclasses import dataclass

from kb.model import Document
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.normalise import natural_order
from kb.text.rule_numbers import number_key


@dataclass(frozen=True)
class Surroundings:
    """The rules round a numbered rule, in its own version of its book."""

    parent: Ruling | None
    sub_rules: list[Ruling]
    before: Ruling | None  # this and `after` have the same parent
    after: Ruling | None


@dataclass(frozen=True)
class BookQueries:
    reader: Reader

    def with_number(self, game: str, number: str) -> list[Ruling]:
        """The rule with this number in each of the game's books. A section's number gives its first entry."""
        rows = f"rule_numbers WHERE document IN ({self._in_force(game)}) AND key = ?"
        return self._rulings(rows, number_key(number).lower())

    def nearest_numbers(self, game: str, number: str) -> list[Ruling]:
        """The rules that would come before and after a number that no book has."""
        query = f"SELECT number, entry FROM rule_numbers WHERE document IN ({self._in_force(game)}) AND parent NOT NULL"
        order_of = self.reader.catalogue.order_of
        rules = sorted(self.reader.db.execute(query), key=lambda row: (natural_order(row[0]), order_of(row[1])))
        at = bisect_left(rules, natural_order(number), key=lambda row: natural_order(row[0]))
        return self.reader.numbered(entry for _, entry in rules[max(0, at - 1) : at + 1])

    def numbers(self, document: Document) -> dict[str, str]:
        """Each rule number of the document, with its ruling's id."""
        query = "SELECT r.number, e.id FROM rule_numbers r JOIN entries e ON e.number = r.entry WHERE r.document = ?"
        return dict(self.reader.db.execute(query, [self.reader.catalogue.number_of(document)]))

    def surroundings(self, rule: Ruling) -> Surroundings | None:
        if rule.entry.kind != "rule" or not rule.entry.number:
            return None
        number = rule.entry.number
        in_book = f"rule_numbers WHERE document = {self.reader.catalogue.number_of(rule.document)}"
        query = f"SELECT parent FROM {in_book} AND key = ? AND entry = ?"
        (parent,) = self.reader.db.execute(query, [number_key(number).lower(), rule.number]).fetchone() or (None,)

        def first(where: str, *values: object) -> Ruling | None:
            return next(iter(self._rulings(f"{in_book} AND {where} LIMIT 1", *values)), None)

        return Surroundings(
            first("key = ? AND parent IS NOT NULL", number_key(parent or "").lower()),
            self._rulings(f"{in_book} AND parent = ?", number),
            first("parent = ? AND entry < ? ORDER BY entry DESC", parent, rule.number),
            first("parent = ? AND entry > ? ORDER BY entry", parent, rule.number),
        )

    def on_page(self, game: str, rulebook: str, page: int) -> list[Ruling]:
        """The passages that are printed on this page of the rulebook, in whole or in part."""
        rows = f"{self._pages(game)} AND p.page = ?"
        return self._rulings(rows, f"{game}/{rulebook}", page)

    def pages(self, game: str, rulebook: str) -> list[int]:
        query = f"SELECT DISTINCT p.page FROM {self._pages(game)} ORDER BY p.page"
        return [page for (page,) in self.reader.db.execute(query, [f"{game}/{rulebook}"])]

    def card_types(self, game: str) -> dict[str, str]:
        """Each card's type, by its subject's id. Where lists differ, the newest wins."""
        query = f"""
            SELECT entry, subject, value FROM card_fields JOIN entries e ON e.number = entry
            WHERE is_type = 1 AND document IN ({self._in_force(game)})"""
        rows = sorted(self.reader.db.execute(query), key=lambda row: self.reader.catalogue.order_of(row[0]))
        return {subject: value for _, subject, value in rows}

    def shared_names(self, game: str) -> set[str]:
        """The ids of the subjects that are no card themselves, but group several cards of one name."""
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
        return self.reader.numbered(self.reader.in_order(f"SELECT entry FROM {rows}", *values))
