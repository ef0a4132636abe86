"""Turn a game, its subjects and its documents into table rows."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from pydantic_core import to_json

from kb.memo import Memo, version_slot
from kb.model import Document, Edition, Entry, Game, Subject, entry_json
from kb.model.books import addresses, is_book
from kb.model.search_index import SearchIndex, VersionIndex
from kb.store import tables
from kb.store.document_rows import document_row
from kb.store.schema import KEYS_A_VERSION, TABLES
from kb.text.fingerprint import short_hash
from kb.text.rule_numbers import number_key

# Rows are made as the records of `tables.py`, and kept as plain tuples (`record[:]`), which `marshal` can write and
# the garbage collector can skip.
Row = tuple[object, ...]
Rows = defaultdict[str, list[Row]]  # by table
_TABLE_OF = {table.record: name for name, table in TABLES.items()}
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def vector_key(text: str) -> str:
    return short_hash(text, 20)


def game_rows(game: Game, index: SearchIndex, numbers: Sequence[int], memo: Memo) -> Rows:
    """The rows of `GAME_TABLES`. `numbers` are those of the game's documents."""
    rows = _by_table(_game_records(game, index, first_key=min(numbers) * KEYS_A_VERSION))
    for position, document in enumerate(game.documents):
        rows["documents"].append(memo.on_version(document_row, document, numbers[position], position))
    return rows


def subject_rows(subjects: Iterable[Subject]) -> Rows:
    """The rows of `SUBJECT_TABLES`."""
    return _by_table(record for subject in subjects for record in _subject_records(subject))


def version_rows(
    version: Document,
    number: int,
    game: str,
    editions: Sequence[Edition],
    index: VersionIndex,
    later: Sequence[tuple[str, Entry]],
    memo: Memo,
) -> Rows:
    """The rows of `VERSION_TABLES`. `later` has each entry that a coming version will change, with the day."""
    books = {edition.name: f"{game}/{edition.rulebook}" for edition in editions}
    keyed = list(enumerate(version.entries, number * KEYS_A_VERSION))

    def rows_of(pair: tuple[int, Entry]) -> tuple[tuple[str, Row], ...]:
        key, entry = pair
        records = _entry_rows(key, entry, game, books[entry.edition], version.has_lines)
        return tuple([(_TABLE_OF[type(record)], record[:]) for record in records])

    def depends_on() -> object:
        return game, books, version.has_lines

    rows = Rows(list)
    for entry_rows in memo.for_version(version).each(
        version_slot(version), rows_of, keyed, depends_on, key=itemgetter(0)
    ):
        for table, row in entry_rows:
            rows[table].append(row)
    keys = {entry.id: key for key, entry in keyed}
    _by_table(_version_records(version, number, keys, books, later), rows)
    _by_table(_search_records(index, number, keys), rows)
    rows["pointers"] = list(dict.fromkeys(rows["pointers"]))
    return rows


def _by_table(records: Iterable[NamedTuple], rows: Rows | None = None) -> Rows:
    """Add each record to its table in `rows`, as a plain tuple."""
    rows = Rows(list) if rows is None else rows
    for record in records:
        rows[_TABLE_OF[type(record)]].append(record[:])
    return rows


def _game_records(game: Game, index: SearchIndex, first_key: int) -> Iterator[NamedTuple]:
    yield tables.GameRow(id=game.id, name=game.name)
    for position, edition in enumerate(game.editions):
        yield tables.EditionRow(
            id=f"{game.id}/{edition.name}",
            game=game.id,
            name=edition.name,
            rulebook=f"{game.id}/{edition.rulebook}",
            position=position,
        )
    for kind, label in game.kinds.items():
        yield tables.KindRow(game=game.id, kind=kind, label=label, owns=kind == game.owner_kind)
    yield from (tables.BanRow(game.id, *ban) for ban in game.legality.bans)
    yield from (tables.BanListRow(game.id, *ban_list) for ban_list in game.legality.lists)
    yield from (tables.SynonymRow(game=game.id, words=_json(group)) for group in game.synonyms)
    yield from (tables.RedirectRow(id=old, ruling=new, game=game.id) for old, new in game.redirects)
    yield tables.TermsRow(game=game.id, entries=to_json(index.terms).decode())
    yield tables.WordsRow(game.id, **{name: to_json(value).decode() for name, value in index.words._asdict().items()})
    changes = ((compared, change) for compared in game.comparisons for change in compared.changes)
    for key, (compared, change) in enumerate(changes, first_key):
        yield tables.ChangeRow(
            number=key,
            game=game.id,
            old=compared.old,
            new=compared.new,
            document=compared.document,
            type=change.type,
            subject=change.subject,
            summary=change.summary,
            reversed=change.reversed,
        )
        for role, rulings in (("old", change.old), ("new", change.new), ("affects", change.affects)):
            yield from (tables.ChangeRulingRow(key, role, ruling) for ruling in rulings)


def _subject_records(subject: Subject) -> Iterator[NamedTuple]:
    yield tables.SubjectRow(
        id=subject.id, name=subject.name, game=subject.game, kind=subject.kind, unverified=subject.unverified
    )
    uses = {"main": (subject.name,), "also": subject.also, "word": subject.words, "search": subject.search}
    for use, names in uses.items():
        for name in names:
            yield tables.NameRow(subject.id, name, use)
    for owner in subject.owners:
        yield tables.OwnerRow(subject.id, owner)


def _version_records(
    version: Document, number: int, keys: dict[str, int], books: dict[str, str], later: Sequence[tuple[str, Entry]]
) -> Iterator[NamedTuple]:
    """The rows that depend on more than one entry. `keys` is by entry id, and `books` by edition."""
    if version.is_offered:
        yield tables.FileRow(document=number, content=version.content)
    for entry in version.former_entries:
        yield tables.FormerEntryRow(document=number, id=entry.id, mark=entry.pin_mark, layout=entry_json.dump(entry))
    for skip in version.skips:
        yield tables.SkipRow(document=number, line=skip.line, end_line=skip.end_line, rule=skip.rule)
    for entry in version.entries if is_book(version) else ():
        for page in entry.printed_pages:
            yield tables.PrintedPageRow(entry=keys[entry.id], rulebook=books[entry.edition], page=page)
    for cited_as, rule, parent in addresses(version.entries):
        key = number_key(cited_as).lower()
        yield tables.RuleNumberRow(entry=keys[rule], document=number, number=cited_as, parent=parent, key=key)
    for day, entry in later:
        yield tables.LaterLayoutRow(entry=keys[entry.id], day=day, layout=entry_json.dump(entry))
        yield from (tables.PointerRow(keys[entry.id], target) for target in entry.see)


def _search_records(index: VersionIndex, number: int, keys: dict[str, int]) -> Iterator[NamedTuple]:
    for use in index.topics:
        yield tables.TopicRow(keys[use.ruling], use.topic, use.relation)
    for key, passage in enumerate(index.passages, number * KEYS_A_VERSION):
        yield tables.PassageRow(
            number=key,
            entry=keys[passage.ruling],
            paragraph=passage.paragraph,
            heading=passage.heading,
            body=passage.body,
            meaning=vector_key(passage.meaning),
            gists=" ".join(map(vector_key, passage.gists)),
            asked=passage.asked,
        )


def _entry_rows(key: int, entry: Entry, game: str, rulebook: str, has_lines: bool) -> Iterator[NamedTuple]:
    edition = f"{game}/{entry.edition}"
    yield tables.EntryRow(
        number=key,
        id=entry.id,
        kind=entry.kind,
        game=game,
        edition=edition,
        document=key // KEYS_A_VERSION,
        subject=entry.main_subject,
        title=entry.title,
        rule_number=entry.number,
        question=entry.part("question"),
        answer=entry.part("answer"),
        verdict=entry.verdict,
        text=entry.text,
        reading=entry.reading,
        operation=entry.operation,
        status=entry.status,
        section=_json([heading.name for heading in entry.headings]),
        citation=entry.citation,
        line=entry.line if has_lines else None,
        end_line=entry.end_line if has_lines else None,
        page=entry.page,
    )
    yield tables.LayoutRow(key, entry_json.dump(entry))
    for subject in entry.subjects:
        yield tables.LinkRow(key, subject, "under", None)
    for text, subject in entry.mentions:
        yield tables.LinkRow(key, subject, "mentions", text)
    for ruling in entry.see:
        yield tables.PointerRow(key, ruling)
    for page in entry.pages:
        yield tables.CitedPageRow(key, rulebook, page)
    for label, value in entry.fields:
        yield tables.CardFieldRow(key, label, value, value == entry.card_type)
    if entry.kind == "erratum":
        yield tables.ErratumRow(
            erratum=key,
            game=game,
            edition=edition,
            subject=entry.main_subject,
            operation=entry.operation,
            old_wording=entry.old_wording,
            new_wording=entry.new_wording,
        )


def _json(values: Sequence[str]) -> str:
    return _ENCODER.encode(values)
