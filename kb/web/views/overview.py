"""What a game's own page leads to: its rulebooks' contents, and its latest rulings."""

from collections import Counter
from threading import Lock

from cachetools import LRUCache, cached

from kb.model import Document, Game
from kb.rulings.chapters import anchor, contents
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.web.urls import Urls

_LATEST, _MOST_HEADINGS = 6, 24


def rulebooks(reader: Reader, urls: Urls, game: Game) -> list[tuple[Document, list[tuple[str, str]]]]:
    """Those in force, the newest edition's first. Each has the titles and addresses of its main headings."""
    catalogue, in_force = reader.catalogue, set(reader.in_force)
    books = (d for d in game.publications if catalogue.is_book(d) and catalogue.number_of(d) in in_force)
    found = [(book, _main_headings(reader, urls, book)) for book in books if not _is_card_list(reader, book)]
    return sorted(found, key=lambda pair: -game.position(pair[0].edition))


def _is_card_list(reader: Reader, book: Document) -> bool:
    query = "SELECT avg(kind = 'card') > 0.5 FROM entries WHERE document = ?"
    return bool(reader.db.execute(query, [reader.catalogue.number_of(book)]).fetchone()[0])


def _main_headings(reader: Reader, urls: Urls, book: Document) -> list[tuple[str, str]]:
    """Those of the highest level that has several, since one alone is the book's title."""
    chapters = contents(reader, book)
    at_depth = Counter(depth for chapter in chapters for depth, _ in chapter.headings)
    top = min((depth for depth, count in at_depth.items() if count > 1), default=None)
    return [
        (heading.shown, f"{urls.chapter(book, chapter.number if chapters[1:] else None)}#{anchor((depth, heading))}")
        for chapter in chapters
        for depth, heading in chapter.headings
        if depth == top
    ][:_MOST_HEADINGS]


def latest_rulings(reader: Reader, game: Game) -> list[Ruling]:
    """Those with a day of their own, from the rules team or from a list. The newest is first."""
    in_force = set(reader.in_force)
    dated = [number for day, number, document in _dated(reader, game.id) if document in in_force and _by(reader, day)]
    return reader.numbered(dated[:_LATEST])


def _by(reader: Reader, day: str) -> bool:
    return not reader.as_of or day <= reader.as_of


@cached(LRUCache(16), key=lambda reader, game: reader.catalogue.revision(game), lock=Lock())
def _dated(reader: Reader, game: str) -> list[tuple[str, int, int]]:
    query = """
        SELECT iif(is_issued, d.date, json_extract(layout, '$.date')) AS day, e.number, d.number
        FROM entries e JOIN documents d ON d.number = document JOIN layouts ON entry = e.number
        WHERE e.game = ? AND kind IN ('question', 'clarification', 'erratum') AND event IS NULL AND day NOT NULL
        ORDER BY day DESC, position DESC, e.number"""
    return reader.db.execute(query, [game]).fetchall()
