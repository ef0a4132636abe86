"""From a game's documents to the game: its subjects, links, errata and comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kb.curate.also_asked import with_also_asked
from kb.curate.house import file_house_rulings
from kb.curate.subjects import assign_subjects, kinds_of, subjects_in_use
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
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import LoadedGame


def game_name(game: str, pack: Pack) -> str:
    return pack.name or game.replace("-", " ").title()


def link_game(loaded: LoadedGame, holdings: Holdings) -> Game:
    """The game as it stands today, with each entry that a coming version will change. So no rebuild is needed then."""
    memo = holdings.library.memo.part(loaded.id)
    game = before = _curate_and_link(loaded, holdings, memo)
    later: list[LaterEntry] = []
    for day in game.coming_days:
        on_that_day = replace(loaded, documents=with_status(loaded.documents, day))
        after = _curate_and_link(on_that_day, holdings, memo.part(day))
        for at, (old, new) in enumerate(zip(before.documents, after.documents, strict=True)):
            pairs = zip(old.entries, new.entries, strict=True)
            later += [LaterEntry(day, at, entry) for was, entry in pairs if entry != was]
        before = after
    return replace(game, later_entries=tuple(later))


def _curate_and_link(loaded: LoadedGame, holdings: Holdings, memo: Memo) -> Game:
    game, ledgers, pack = loaded.id, loaded.ledgers, holdings.pack(loaded.id)
    documents = with_checks(list(_as_stored(loaded.documents, memo)), holdings.of_game(game))
    documents, moved = with_old_links(documents, ledgers, memo)
    moved |= {f"{h.home}/{h.key}": f"{game}/{h.key}" for h in holdings.of_game(game) if h.home != game}
    documents, redirects = without_spare_digests(documents, pack, ledgers)
    order = editions(documents, pack)
    latest = {document.key: [edition.name for edition in order].index(document.edition) for document in documents}
    documents.sort(key=lambda document: (bool(document.event), document.is_issued, latest[document.key]))
    documents, subjects = assign_subjects(game, documents, pack, memo)
    kinds = kinds_of(documents, pack, memo)
    documents = link(file_house_rulings(documents, subjects, moved | redirects, memo), subjects, pack, kinds, memo)
    documents = with_also_asked(documents, holdings.issued.also_asked[game], moved | redirects, memo)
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
    )
    return replace(built, comparisons=tuple(comparisons(built, pack, ledgers, memo)))


def _as_stored(documents: Sequence[Document], memo: Memo) -> Iterator[Document]:
    has_others = not all(document.withdrawn for document in documents)
    for _, group in groupby(documents, lambda document: document.key):
        versions = list(group)
        for document in calls.thinned(versions) if versions[-1].event else versions:
            yield memo.on_version(without_subjects, document) if document.withdrawn and has_others else document
