"""Turn a game's loaded documents into a `Game`, with its subjects, links, errata and comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kb.curate.also_asked import with_also_asked
from kb.curate.legality import with_legality
from kb.curate.subjects import assign_subjects, kinds_of, subjects_in_use
from kb.curate.written import file_written_rulings
from kb.history import calls
from kb.history.comparisons import comparisons
from kb.history.digests import without_spare_digests
from kb.history.old_links import with_old_links
from kb.history.versions import editions, with_status
from kb.history.withdrawn import without_subjects
from kb.index.languages import with_languages
from kb.link import link
from kb.memo import Memo
from kb.model import Document, Game
from kb.model.games import LaterEntry
from kb.model.kinds import owner_kind
from kb.model.pack import Pack
from kb.pipeline.followed import with_checks
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_library import LoadedGame


def game_name(game: str, pack: Pack) -> str:
    return pack.name or game.replace("-", " ").title()


def link_game(loaded: LoadedGame, inventory: Inventory) -> Game:
    """Link the game as it stands today, and again for the first day of each coming version.

    The entries that differ on those days go into `later_entries`, so that no rebuild is needed when the day comes.
    """
    days = sorted({d.first_day for d in loaded.documents if d.is_coming and d.first_day})
    memo = inventory.library.memo.for_game(loaded.id)
    if days and not memo.is_enabled:
        memo = Memo()  # most of the game is the same on each day
    game = before = _curate_and_link(loaded, inventory, memo)
    later: list[LaterEntry] = []
    for day, days_memo in zip(days, memo.chain(days), strict=True):
        loaded = replace(loaded, documents=list(_from_day(day, loaded.documents, days_memo)))
        after = _curate_and_link(loaded, inventory, days_memo)
        for at, (old, new) in enumerate(zip(before.documents, after.documents, strict=True)):
            if old.entries != new.entries:
                pairs = zip(old.entries, new.entries, strict=True)
                later += [LaterEntry(day, at, entry) for was, entry in pairs if entry != was]
        before = after
    return replace(game, later_entries=tuple(later))


def _from_day(day: str, documents: Sequence[Document], memo: Memo) -> Iterator[Document]:
    """Update the documents, as they stood before `day`, to their status on that day."""
    for key, group in groupby(documents, lambda document: document.key):
        versions = list(group)
        has_news = any(version.is_coming and version.first_day == day for version in versions)
        yield from memo.call(key, with_status, versions, day) if has_news else versions


def _curate_and_link(loaded: LoadedGame, inventory: Inventory, memo: Memo) -> Game:
    game, ledgers, pack = loaded.id, loaded.ledgers, inventory.pack(loaded.id)
    documents = with_checks(list(_as_stored(loaded.documents, memo)), inventory.of_game(game))
    documents, moved = with_old_links(documents, ledgers, memo)
    moved |= {f"{h.home}/{h.key}": f"{game}/{h.key}" for h in inventory.of_game(game) if h.home != game}
    documents, redirects = without_spare_digests(documents, pack, ledgers)
    order = editions(documents, pack, memo)
    positions = {edition.name: at for at, edition in enumerate(order)}
    latest = {document.key: positions[document.edition] for document in documents}
    documents.sort(key=lambda document: (bool(document.event), document.is_issued, latest[document.key]))
    documents, subjects = assign_subjects(game, documents, pack, memo)
    kinds = kinds_of(documents, pack, memo)
    documents = link(file_written_rulings(documents, subjects, moved | redirects, memo), subjects, pack, kinds, memo)
    documents = with_also_asked(documents, inventory.issued.also_asked[game], moved | redirects, memo)
    documents, legality = with_legality(documents, memo)
    built = Game(
        id=game,
        name=game_name(game, pack),
        editions=order,
        kinds={key: kind.name for key, kind in kinds.items()},
        owner_kind=owner_kind(kinds),
        documents=tuple(with_languages(documents, pack, memo)),
        subjects=subjects_in_use(subjects, documents, memo),
        synonyms=tuple((word, *others) for word, others in pack.synonyms.items()),
        redirects=tuple((moved | redirects).items()),
        legality=legality,
    )
    return replace(built, comparisons=tuple(comparisons(built, pack, ledgers, memo)))


def _as_stored(documents: Sequence[Document], memo: Memo) -> Iterator[Document]:
    """Keep each wording of a call once, and strip subjects from withdrawn versions unless the game has no others."""
    has_others = not all(document.withdrawn for document in documents)
    for _, group in groupby(documents, lambda document: document.key):
        versions = list(group)
        for document in calls.thinned(versions) if versions[-1].event else versions:
            yield memo.on_version(without_subjects, document) if document.withdrawn and has_others else document
