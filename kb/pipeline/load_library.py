"""From a game's histories to its documents: each version read, in order, and with its ids."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kb.errors import KbError
from kb.history import calls, withdrawn
from kb.history.ids import identify_entries, nearest_last
from kb.history.versions import oldest_first, with_status
from kb.library.changes import Changes
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.texts import KeptText
from kb.model import UNSTATED, Document, Event, LedgerRow, Withdrawal
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_event import event_address, event_faults
from kb.pipeline.pinned_texts import by_row, with_former_entries


@dataclass
class LoadedGame:
    id: str
    ledgers: dict[str, list[LedgerRow]]  # by document, with the new rows
    documents: list[Document] = field(default_factory=list)  # each one's versions together, the one in force last
    new_rows: dict[History, list[LedgerRow]] = field(default_factory=dict)
    new_texts: list[tuple[History, Version, list[KeptText]]] = field(default_factory=list)
    needs_ids: str | None = None  # the name of a file for which one was minted
    warnings: list[str] = field(default_factory=list)


def load_game(holdings: Holdings, game: str, only: History | None = None) -> LoadedGame:
    """Every bad document is reported, not just the first."""
    histories, library = holdings.of_game(game), holdings.library
    loaded = LoadedGame(game, library.ledgers(game))
    taken = {row.id for rows in loaded.ledgers.values() for row in rows}
    for history in (history for history in histories if history.home != game):
        loaded.ledgers[history.key] = library.ledgers(history.home).get(history.key, [])
        taken.update(row.id for row in loaded.ledgers[history.key])
    failures = []
    for history in [only] if only else histories:
        try:
            loaded.documents += _load_history(holdings, history, loaded, taken)
        except KbError as error:
            if only:
                raise
            failures.append(str(error))
    if not only and not failures:
        games = {h.game for h in holdings.resolver.histories if h.is_present and not h.is_event}
        failures, warnings = event_faults(histories, loaded.documents, sorted(games))
        loaded.warnings += warnings
    if failures:
        raise KbError("\n".join(failures))
    return loaded


def record(holdings: Holdings, loaded: LoadedGame, changes: Changes) -> None:
    """Put the game's new ids, texts, copies and notes into the archive."""
    for history, rows in loaded.new_rows.items():
        holdings.library.archive.record_ids(history, rows, changes)
    holdings.save(loaded.id, changes)
    for history, version, texts in loaded.new_texts:
        history.texts.add(version.mark, texts, changes)


def in_order(history: History) -> list[Version]:
    """Those that were taken off the site, and then the others, ending with the one in force if there is one."""
    if history.is_event:
        return list(history.versions)
    ordered = oldest_first(history.versions, lambda version: version.description)
    standing = [version for version in ordered if version.state == "standing"]
    present = [version for version in standing if version.is_present]
    # A file that is put back takes the place of what overwrote it.
    newest = oldest_first(present, lambda version: version.description)[-1:]
    return [*(v for v in ordered if v not in standing), *(v for v in standing if v not in newest), *newest]


def in_force(holdings: Holdings, game: str) -> Iterator[tuple[Source, Document]]:
    """The game's documents as they now stand, without ids. One that can't be read is for the build to report."""
    for history in (history for history in holdings.of_game(game) if history.is_present):
        with suppress(KbError):
            if source := history.source_of(in_order(history)[-1]):
                yield source, holdings.cache.read(source)


def _load_history(holdings: Holdings, history: History, loaded: LoadedGame, taken: set[str]) -> list[Document]:
    ledger = loaded.ledgers.setdefault(history.key, [])
    ordered, kept = in_order(history), history.texts.by_version()
    versions = [_read(holdings, history, version, loaded) for version in ordered]
    done: list[Document] = []
    for at, document in enumerate(versions):
        if not document.content:
            done.append(withdrawn.without_text(document, ledger))
            continue
        if document.event:
            found = calls.identify_calls(document, ledger, taken, done[-1] if done else None)
            done.append(found.document)
        else:
            document = withdrawn.without_unseen(_checked_if_newest(document, done, versions[at + 1 :], ledger), ledger)
            earlier = [version for version in done if version.content]
            published = kept.get(ordered[at].mark, ())
            found = identify_entries(document, nearest_last(ledger, versions, at), taken, earlier, by_row(published))
            document, texts = with_former_entries(found.document, found.text_hashes, published)
            loaded.new_texts.append((history, ordered[at], texts))
            done.append(document)
        ledger += found.new_rows
        loaded.new_rows.setdefault(history, []).extend(found.new_rows)
        loaded.needs_ids = document.file_name if found.minted else loaded.needs_ids
    return with_status(list(_with_left_out(done)))


def _checked_if_newest(
    document: Document, earlier: Sequence[Document], later: Sequence[Document], ledger: Sequence[LedgerRow]
) -> Document:
    """Only a version that replaces one in force can withdraw too much of it."""
    published = {row.version for row in ledger}
    is_older = any(version.content_hash in published for version in later)
    follows_removed = bool(earlier and earlier[-1].withdrawn)
    return replace(document, may_withdraw=True) if document.withdrawn or is_older or follows_removed else document


def _with_left_out(versions: Sequence[Document]) -> Iterator[Document]:
    for document in versions:
        yield from withdrawn.parted(document)


def _read(holdings: Holdings, history: History, version: Version, loaded: LoadedGame) -> Document:
    source, document = history.source_of(version), None
    try:
        document = holdings.cache.read(source) if source else None
    except KbError as error:
        if version.files:
            raise
        loaded.warnings.append(f"{error} It is an old version, so its links will only say that its text is lost.")
    said = version.description
    document = document or Document(
        game=history.game,
        key=history.key,
        edition=said.edition or UNSTATED,
        title=said.title or history.key,
        file_name=version.record.file,
        content=b"",
        content_hash=version.hash,
        version=said.version,
        date=said.date,
        authority=said.authority or "official",
    )
    if history.is_event:
        document = replace(
            document, event=Event(event_address(history), document.event.cut_off if document.event else None)
        )
    pins = dict.fromkeys([version.label, *version.pins, *version.absorbed])
    return replace(
        document,
        version=None if "version" in version.cleared else document.version,
        date=None if "date" in version.cleared else document.date,
        pins=tuple(pins),
        former_editions=() if history.is_event else version.former_editions,
        withdrawn=_withdrawal(history, version, document),
    )


def _withdrawal(history: History, version: Version, document: Document) -> Withdrawal | None:
    if version.state == "purged":
        return "purged"
    if version.state == "removed" or not document.content:
        return "removed"
    return None if history.is_present else "deleted"
