"""Full-text search for the names on a list that are not subjects."""

from kb.index.terms import subject_term, terms
from kb.model import Game, Subject
from kb.store.queries import Reader

# The last condition skips a passage that is all question. That is a player's wording, and not the document's text.
_WITH_PHRASE = """
    SELECT DISTINCT e.number, e.document, e.kind, e.edition
    FROM passages_fts CROSS JOIN passages p ON p.number = passages_fts.rowid CROSS JOIN entries e ON e.number = p.entry
    WHERE passages_fts MATCH ? AND e.game = ?
      AND NOT (p.paragraph < 0 AND p.asked > length(p.body) - length(replace(p.body, ' ', '')))"""


def entries_in_play(reader: Reader, game: Game, edition: str | None, words: str) -> list[int]:
    """The numbers of the rulings that have these words side by side, in any of their forms, and count at this table."""
    playable = game.editions[: game.position(edition) + 1] if edition else game.editions
    editions = {f"{game.id}/{known.name}" for known in playable}
    documents = reader.catalogue.documents
    in_force = {number for number in reader.in_force if not documents[number].event or reader.is_at(documents[number])}
    return [
        number
        for number, document, kind, its_edition in _with_phrase(reader, game, terms(words))
        if document in in_force and kind != "index" and its_edition in editions
    ]


def share_about(reader: Reader, game: Game, words: str, subject: Subject) -> float:
    """Of the entries that have these words, the share that is about the subject or names it."""
    with_words = _with_phrase(reader, game, terms(words))
    about = set(_with_phrase(reader, game, [subject_term(subject.id)]))
    return len(about.intersection(with_words)) / len(with_words) if with_words else 0


def _with_phrase(reader: Reader, game: Game, phrase: list[str]) -> list[tuple[int, int, str, str]]:
    """The number, document, kind and edition of each entry that has these terms side by side, in document order."""
    # A term has only letters and digits, so it can't end the quotation.
    rows = reader.db.execute(_WITH_PHRASE, [f'"{" ".join(phrase)}"', game.id])
    return sorted(map(tuple, rows), key=lambda row: reader.catalogue.order_of(row[0]))
