"""Load a game's documents from their histories: read each version, put them in order, and give entries their ids."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kb.errors import KbError, blaming
from kb.history import calls, withdrawn
from kb.history.ids import identify_entries, nearest_last
from kb.history.versions import with_news, with_status
from kb.library.changes import Changes
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.texts import KeptText
from kb.memo import NO_MEMO, Memo
from kb.model import UNSTATED, Document, Event, LedgerRow, Withdrawal
from kb.pipeline import originals
from kb.pipeline.dating import arrival_days, in_order
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_event import check_events, check_keeps_calls, event_address
from kb.pipeline.load_issued import check_new_version, issued_documents
from kb.pipeline.pinned_texts import by_row, with_former_entries
from kb.text.dates import today

_TRIED = "the last history that was tried"  # the memo's slot for a document that is loaded on trial


@dataclass
class LoadedHistory:
    versions: list[Document] = field(default_factory=list)  # the newest last, without their status on any day
    warnings: list[str] = field(default_factory=list)
    new_rows: list[LedgerRow] = field(default_factory=list)
    new_texts: dict[str, list[KeptText]] = field(default_factory=dict)  # by the mark of their version
    needs_ids: str | None = None  # the name of a file that got a new id, if any did


@dataclass
class LoadedGame:
    id: str
    ledgers: dict[str, list[LedgerRow]]  # by document, with the new rows
    documents: list[Document] = field(default_factory=list)  # each one's versions together, the newest last
    unrecorded: dict[History, LoadedHistory] = field(default_factory=dict)  # with rows or texts to archive
    warnings: list[str] = field(default_factory=list)

    @property
    def needs_ids(self) -> str | None:
        return next((history.needs_ids for history in self.unrecorded.values() if history.needs_ids), None)


def load_game(inventory: Inventory, game: str, only: History | None = None) -> LoadedGame:
    """Load all of a game's documents, or `only` one on trial. An error caused by a file names it in `files`."""
    histories, library = inventory.of_game(game), inventory.library
    loaded = LoadedGame(game, library.ledgers(game))
    # A document that has moved here has its ids in the ledger of its first game.
    moved = {h.key: library.ledgers(h.home).get(h.key, []) for h in histories if h.home != game}
    memo = library.memo.for_game(game)
    every_ledger = [*loaded.ledgers.values(), *moved.values()]
    loaded.ledgers |= moved
    taken: set[str] = set()
    for history in [only] if only else histories:
        ledger = loaded.ledgers.setdefault(history.key, [])
        depends_on = _dependencies_of(inventory, history, ledger)
        # A trial may never be published, so it has its own slot in the memo, and doesn't evict the published result.
        result: LoadedHistory | None = memo.get(history.folder, depends_on) or memo.get(_TRIED, depends_on)
        if not result:
            taken = taken or set[str]().union(*_ids_of(every_ledger, memo))
            result = _load_history(inventory, history, ledger, taken)
        if result.new_rows or result.new_texts:
            loaded.unrecorded[history] = result
        else:
            memo.put(_TRIED if only else history.folder, depends_on, result)
        loaded.documents += _as_of_today(result.versions, NO_MEMO if only else memo)
        loaded.warnings += result.warnings
    if not only:
        games = {h.game for h in inventory.resolver.histories if h.is_present and not h.is_event}
        loaded.documents += _issued(inventory, loaded, memo)
        loaded.warnings += check_events(histories, loaded.documents, sorted(games | inventory.issued.games), memo)
    return loaded


def _issued(inventory: Inventory, loaded: LoadedGame, memo: Memo) -> list[Document]:
    documents = []
    editions = list(dict.fromkeys(d.edition for d in loaded.documents if not (d.event or d.withdrawn)))
    histories = inventory.issued.of_game(loaded.id)
    taken = _ids_of(loaded.ledgers.values(), memo) if any(history.unsaved for history in histories) else []
    for history in histories:
        if history.unsaved:
            check_new_version(history, editions, any(history.id in ids for ids in taken))
        documents += _as_of_today(memo.call(history.id, issued_documents, history.versions, bool(history.file)), memo)
    return documents


def _ids_of(ledgers: Iterable[Sequence[LedgerRow]], memo: Memo) -> list[set[str]]:
    """The ids in each ledger. They are copied for the memo, since loading adds rows to them."""
    copies = [tuple(rows) for rows in ledgers if rows]
    return memo.each("", lambda rows: {row.id for row in rows}, copies, key=lambda rows: rows[0].id)


def record(inventory: Inventory, loaded: LoadedGame, changes: Changes) -> None:
    """Put the game's new ids, texts, copies and notes into the archive."""
    for history, result in loaded.unrecorded.items():
        inventory.library.archive.record_ids(history, result.new_rows, changes)
    inventory.save(loaded.id, changes)
    for history, result in loaded.unrecorded.items():
        for mark, texts in result.new_texts.items():
            history.add_texts(mark, texts, changes)
        # Cache it now: loading it again would give the same versions, with nothing left to record.
        depends_on = _dependencies_of(inventory, history, loaded.ledgers[history.key])
        inventory.library.memo.for_game(loaded.id).put(
            history.folder, depends_on, LoadedHistory(result.versions, result.warnings)
        )


def _dependencies_of(inventory: Inventory, history: History, ledger: Sequence[LedgerRow]) -> object:
    """Everything that loading a history depends on. While this is equal, the memo's result is still good."""
    return (
        history.folder,
        history.game,
        history.state(),
        inventory.cache.setting(history.game, history.key),
        tuple(ledger),
    )


def _as_of_today(versions: Sequence[Document], memo: Memo) -> list[Document]:
    """Set each version's status for today. The result is cached until one of them comes into force."""
    day = today()

    def marked(versions: Sequence[Document]) -> list[Document]:
        return with_status(versions, day)

    return memo.call(versions[-1].key, marked, versions, reads=lambda: [(d.first_day or "") <= day for d in versions])


def in_force(inventory: Inventory, game: str) -> Iterator[tuple[Source, Document]]:
    """Yield the newest version of each document, without ids. Unreadable ones are skipped: the build reports them."""
    for history in (history for history in inventory.of_game(game) if history.is_present):
        with suppress(KbError):
            if source := history.source_of(in_order(history)[-1]):
                yield source, inventory.cache.read(source)


def _load_history(inventory: Inventory, history: History, ledger: list[LedgerRow], taken: set[str]) -> LoadedHistory:
    """Read a document's versions and give their entries ids. New rows are added to `ledger`, and new ids to `taken`."""
    loaded = LoadedHistory()
    ordered, kept = in_order(history), history.texts.by_version()
    arrived = arrival_days(history)
    versions = [
        replace(_read(inventory, history, version, loaded), arrived=arrived.get(version)) for version in ordered
    ]
    done: list[Document] = []
    for at, (version, document) in enumerate(zip(ordered, versions, strict=True)):
        if not document.content or withdrawn.was_never_shown(document, ledger):
            done.append(withdrawn.without_text(document, ledger))
            continue
        with blaming(version.files):
            if document.event:
                found = calls.identify_calls(document, ledger, taken, done[-1] if done else None)
                if done and not version.copies:
                    check_keeps_calls(done[-1], found.document)
                done.append(found.document)
            else:
                document = _with_withdrawal_check(document, done, versions[at + 1 :], ledger)
                document = withdrawn.without_unseen(document, ledger)
                earlier, published = [other for other in done if other.content], kept.get(version.mark, ())
                rows = nearest_last(ledger, versions, at)
                found = identify_entries(document, rows, taken, earlier, by_row(published))
                document, texts = with_former_entries(found.document, found.text_hashes, published)
                if texts:
                    loaded.new_texts.setdefault(version.mark, []).extend(texts)
                done.append(document)
        ledger += found.new_rows
        loaded.new_rows += found.new_rows
        if found.minted:
            loaded.needs_ids = document.file_name
    return replace(loaded, versions=with_news(list(_with_left_out(done))))


def _with_withdrawal_check(
    document: Document, earlier: Sequence[Document], later: Sequence[Document], ledger: Sequence[LedgerRow]
) -> Document:
    """Turn off the check for withdrawing too many rulings, unless this version replaces one that is in force."""
    published = {row.version for row in ledger}
    is_older = any(version.content_hash in published for version in later)
    follows_removed = bool(earlier and earlier[-1].withdrawn)
    return replace(document, may_withdraw=True) if document.withdrawn or is_older or follows_removed else document


def _with_left_out(versions: Sequence[Document]) -> Iterator[Document]:
    for document in versions:
        yield from withdrawn.parted(document)


def _read(inventory: Inventory, history: History, version: Version, loaded: LoadedHistory) -> Document:
    """Parse one version. If its file is lost, or is an unreadable old copy, return a document without entries."""
    source, document = history.source_of(version), None
    try:
        document = inventory.cache.read(source) if source else None
    except KbError as error:
        if version.files:
            error.files = version.files
            raise
        loaded.warnings.append(f"{error} It is an old version, so its links will only say that its text is lost.")
    description = version.description
    document = document or Document(
        game=history.game,
        key=history.key,
        edition=description.edition or UNSTATED,
        title=description.title or history.key,
        file_name=version.record.file,
        content=b"",
        content_hash=version.hash,
        version=description.version,
        date=description.date,
        authority=description.authority or "official",
    )
    if history.is_event:
        document = replace(document, event=replace(document.event or Event(""), key=event_address(history)))
    pins = dict.fromkeys([version.label, *version.pins, *version.absorbed])
    document = replace(
        document,
        version=None if "version" in version.cleared else document.version,
        date=None if "date" in version.cleared else document.date,
        pins=tuple(pins),
        former_editions=() if history.is_event else version.former_editions,
        withdrawn=_withdrawal(history, version, document),
    )
    return replace(document, is_offered=originals.is_offered(document, version.offer_original))


def _withdrawal(history: History, version: Version, document: Document) -> Withdrawal | None:
    if version.state == "purged":
        return "purged"
    if version.state == "removed" or not document.content:
        return "removed"
    return None if history.is_present else "deleted"
