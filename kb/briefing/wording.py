"""Find words in a game's text, for what a list names and no heading does."""

from kb.index.terms import subject_term, terms
from kb.model import Game, Subject
from kb.store.queries import Reader

# A passage that is all question is a player's wording, and no part of the text.
_HOLDING = """
    SELECT DISTINCT e.number, e.document, e.kind, e.edition
    FROM passages_fts CROSS JOIN passages p ON p.number = passages_fts.rowid CROSS JOIN entries e ON e.number = p.entry
    WHERE passages_fts MATCH ? AND e.game = ?
      AND NOT (p.paragraph < 0 AND p.asked > length(p.body) - length(replace(p.body, ' ', '')))"""


def entries_in_play(reader: Reader, game: Game, edition: str | None, words: str) -> list[int]:
    """The numbers of the rulings that have these words side by side, in any of their forms, and count at this table."""
    playable = game.editions[: game.position(edition) + 1] if edition else game.editions
    editions = {f"{game.id}/{known.name}" for known in playable}
    documents = reader.catalogue.documents
    counting = {number for number in reader.in_force if not documents[number].event or reader.is_at(documents[number])}
    return [
        number
        for number, document, kind, its_edition in _holding(reader, game, terms(words))
        if document in counting and kind != "index" and its_edition in editions
    ]


def share_about(reader: Reader, game: Game, words: str, subject: Subject) -> float:
    """Of the entries that have these words, the share that is about the subject or names it."""
    holding = _holding(reader, game, terms(words))
    about = set(_holding(reader, game, [subject_term(subject.id)]))
    return len(about.intersection(holding)) / len(holding) if holding else 0


def _holding(reader: Reader, game: Game, phrase: list[str]) -> list[tuple[int, int, str, str]]:
    # A term has only letters and digits, so it can't end the quotation.
    rows = reader.db.execute(_HOLDING, [f'"{" ".join(phrase)}"', game.id])
    return sorted(map(tuple, rows), key=lambda row: reader.catalogue.order_of(row[0]))
