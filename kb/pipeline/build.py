"""Every stage of a build, in order.

library   find the files and the packs
read      bytes to blocks
parse     blocks to entries
curate    a pack's corrections; headings to subjects
history   versions, ids and comparisons
link      mentions, pointers and errata
index     passages, terms and vectors
store     the database
"""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kb.curate.house import file_house_rulings
from kb.curate.subjects import assign_subjects, kinds_of, subjects_in_use
from kb.errors import KbError
from kb.history import recut
from kb.history.comparisons import comparisons
from kb.history.digests import without_spare_digests
from kb.history.ids import identify_entries, in_force
from kb.history.versions import editions, with_status
from kb.index import embed
from kb.index.languages import with_languages
from kb.index.passages import build_index
from kb.library.folder import Library
from kb.link import link
from kb.model import Document, Game, LedgerRow, SearchIndex
from kb.model.kinds import owner_kind
from kb.model.pack import Pack
from kb.pipeline.load_library import Versions, group_versions, read_and_parse
from kb.pipeline.parse_cache import ParseCache
from kb.pipeline.progress import Progress
from kb.store import file as database
from kb.store.rows import Rows, vector_key


def build_library(library: Library, db: Path, progress: Progress, allow_withdrawals: bool = False) -> list[Game]:
    with library.locked(), database.locked(db), without_collection():
        built_from = stamp(library)
        packs = library.packs()
        sources = sorted(library.sources(packs), key=lambda source: source.order)
        cache = ParseCache(packs, database.stored_readings(db))
        documents = read_and_parse(progress.track(sources, "Reading"), cache.read, allow_withdrawals)
        by_game = group_versions(documents, library, packs, cache.read, progress)
        games = [
            _curate_and_link(game, versions, packs.get(game, Pack()), library)
            for game, versions in progress.track(by_game.items(), "Linking")
        ]
        model = _model(progress)
        indexes = [build_index(game, for_model=model is not None) for game in games]
        vectors = _vectors(indexes, model, db, progress) if model else {}
        rows = Rows()
        for game, index in zip(games, indexes, strict=True):
            rows.add_game(game, index)
        rows.add_build(built_from, model.name if model else None, vectors, cache.used)
        database.write(db, rows)
    for warning in _warnings(games):
        progress.warn(warning)
    return games


@contextmanager
def without_collection() -> Iterator[None]:
    """A build makes millions of objects and frees few, so looking for cycles among them is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def is_stale(library: Library, db: Path) -> bool:
    return database.built_from(db) != stamp(library)


def stamp(library: Library) -> str:
    return f"{library.stamp()} {embed.setting() == 'off'}"


def game_name(game: str, pack: Pack) -> str:
    return pack.name or game.replace("-", " ").title()


def _curate_and_link(game: str, held: Versions, pack: Pack, library: Library) -> Game:
    ledgers = library.ledgers(game)
    taken = {row.id for rows in ledgers.values() for row in rows}
    documents = [
        d for key, versions in held.items() for d in _with_ids(versions, ledgers.setdefault(key, []), taken, library)
    ]
    moved = recut.redirects(documents, ledgers)
    documents, redirects = without_spare_digests(documents, pack, {k: in_force(rows) for k, rows in ledgers.items()})
    order = editions(documents, pack)
    latest = {document.key: [edition.name for edition in order].index(document.edition) for document in documents}
    documents.sort(key=lambda document: (bool(document.event), latest[document.key]))
    documents, subjects = assign_subjects(game, documents, pack)
    kinds = kinds_of(documents, pack)
    documents = link(file_house_rulings(documents, subjects, moved | redirects), subjects, pack, kinds)
    built = Game(
        id=game,
        name=game_name(game, pack),
        editions=order,
        kinds={key: kind.name for key, kind in kinds.items()},
        owner_kind=owner_kind(kinds),
        documents=tuple(with_languages(documents, pack)),
        subjects=subjects_in_use(subjects, documents),
        synonyms=tuple((word, *others) for word, others in pack.synonyms.items()),
        redirects=tuple((moved | redirects).items()),
    )
    return replace(built, comparisons=tuple(comparisons(built, pack)))


def _with_ids(
    versions: Sequence[Document], ledger: list[LedgerRow], taken: set[str], library: Library
) -> list[Document]:
    """Ids are recorded before the database is written, so that no link is ever shown and then forgotten."""
    done: list[Document] = []
    for document in versions:
        found = identify_entries(document, ledger, taken, done)
        ledger += found.new_rows
        done.append(found.document)
        try:
            library.archive(document, found.new_rows)
        except OSError as error:
            if found.minted:
                raise KbError(
                    f"{document.file_name} needs new ids, which can't be recorded in the library: {error}"
                ) from error
    return with_status(done)


def _warnings(games: Iterable[Game]) -> Iterator[str]:
    for game in games:
        for document in game.documents:
            if document.latest:
                yield from document.warnings
                yield from (failed.message for failed in document.failed_corrections)


def _model(progress: Progress) -> embed.Model | None:
    try:
        return embed.load_model(download=True)
    except embed.ModelUnavailableError as error:
        progress.warn(f"Search will go by words alone, without the embedding model: {error}.")
        return None


def _vectors(indexes: Iterable[SearchIndex], model: embed.Model, db: Path, progress: Progress) -> dict[str, bytes]:
    """Only texts that the last database does not hold are embedded."""
    texts = {vector_key(text): text for index in indexes for p in index.passages for text in (p.meaning, *p.gists)}
    vectors = {key: vector for key, vector in database.stored_vectors(db, model.name).items() if key in texts}
    missing = [key for key in texts if key not in vectors]
    embedded = progress.track(model.embed_all(texts[key] for key in missing), "Embedding", len(missing))
    return vectors | dict(zip(missing, embedded, strict=True))
