"""Records as table rows."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from operator import itemgetter

from pydantic_core import to_json

from kb.memo import Memo, name_of
from kb.model import Document, Edition, Entry, Game, Subject
from kb.model.books import addresses, is_book
from kb.model.passages import VersionIndex
from kb.model.search_index import SearchIndex
from kb.store import entry_json
from kb.store.schema import KEYS_A_VERSION
from kb.text.fingerprint import short_hash
from kb.text.rule_numbers import number_key

Row = tuple[object, ...]  # with its values in the order of the schema's columns
Rows = defaultdict[str, list[Row]]  # by table
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def vector_key(text: str) -> str:
    return short_hash(text, 20)


def game_rows(game: Game, index: SearchIndex, numbers: Sequence[int], memo: Memo) -> Rows:
    """`numbers` are those of its documents."""
    add = Rows(list)
    add["games"].append((game.id, game.name))
    add["editions"] += [
        (f"{game.id}/{e.name}", game.id, e.name, f"{game.id}/{e.rulebook}", at) for at, e in enumerate(game.editions)
    ]
    add["documents"] += [
        memo.on_version(_document_row, d, game.id, numbers[at], at) for at, d in enumerate(game.documents)
    ]
    add["kinds"] += [(game.id, kind, label, kind == game.owner_kind) for kind, label in game.kinds.items()]
    add["legality"] += [(game.id, *ban) for ban in game.legality.bans]
    add["ban_lists"] += [(game.id, *own) for own in game.legality.lists]
    add["synonyms"] += [(game.id, _json(group)) for group in game.synonyms]
    add["redirects"] += [(*redirect, game.id) for redirect in game.redirects]
    add["terms"].append((game.id, to_json(index.terms).decode()))
    add["words"].append((game.id, *(to_json(own).decode() for own in index.words)))
    changes = ((compared, change) for compared in game.comparisons for change in compared.changes)
    for number, (compared, c) in enumerate(changes, min(numbers) * KEYS_A_VERSION):
        sides = (compared.old, compared.new, compared.document)
        add["changes"].append((number, game.id, *sides, c.type, c.subject, c.summary, c.reversed))
        roles = {"old": c.old, "new": c.new, "affects": c.affects}
        add["change_rulings"] += [(number, role, ruling) for role, rulings in roles.items() for ruling in rulings]
    return add


def subject_rows(subjects: Iterable[Subject]) -> Rows:
    add = Rows(list)
    for s in subjects:
        add["subjects"].append((s.id, s.name, s.game, s.kind, s.unverified))
        uses = {"main": (s.name,), "also": s.also, "word": s.words, "search": s.search}
        add["names"] += [(s.id, name, use) for use, names in uses.items() for name in names]
        add["owners"] += [(s.id, owner) for owner in s.owners]
    return add


def _document_row(d: Document, game: str, number: int, position: int) -> Row:
    return (
        number, d.title, game, f"{game}/{d.edition}", d.version, d.date, d.authority, d.file_name, d.key,
        d.content_hash, d.restates, _json(d.caveats), d.seen, d.has_lines, is_book(d), d.latest,
        d.event and d.event.key, d.event and d.event.cut_off, _json(d.pins), d.withdrawn, d.language,
        *(astuple(d.followed) if d.followed else (None, None, None)), d.date_is_fetched, _json(d.former_editions),
        d.is_offered, d.arrived, d.first_day, d.is_coming, position, d.is_issued, d.reason,
        d.event and d.event.play_format,
    )  # fmt: skip


def version_rows(
    d: Document,
    number: int,
    game: str,
    editions: Sequence[Edition],
    index: VersionIndex,
    later: Sequence[tuple[str, Entry]],
    memo: Memo,
) -> Rows:
    """`later` has each entry that a coming version will change, after the day."""
    add, first = Rows(list), number * KEYS_A_VERSION
    if d.is_offered:
        add["files"].append((number, d.content))
    add["former_entries"] += [(number, e.id, e.pin_mark, entry_json.dump(e)) for e in d.former_entries]
    add["skipped_lines"] += [(number, skip.line, skip.end_line, skip.rule) for skip in d.skips]
    books = {edition.name: f"{game}/{edition.rulebook}" for edition in editions}
    keys = {entry.id: key for key, entry in enumerate(d.entries, first)}

    def rows_of(pair: tuple[int, Entry]) -> dict[str, tuple[Row, ...]]:
        key, entry = pair
        return _entry_rows(key, entry, game, books[entry.edition], d.has_lines)

    keyed = list(enumerate(d.entries, first))
    for rows in memo.of(d).each(name_of(d), rows_of, keyed, lambda: (game, books, d.has_lines), key=itemgetter(0)):
        for table, own in rows.items():
            add[table] += own
    for entry in d.entries if is_book(d) else ():
        add["printed_pages"] += [(keys[entry.id], books[entry.edition], page) for page in entry.printed_pages]
    for cited_as, rule, parent in addresses(d.entries):
        add["rule_numbers"].append((keys[rule], number, cited_as, parent, number_key(cited_as).lower()))
    for day, entry in later:
        add["later_layouts"].append((keys[entry.id], day, entry_json.dump(entry)))
        add["pointers"] += [(keys[entry.id], target) for target in entry.see]
    add["pointers"] = list(dict.fromkeys(add["pointers"]))
    add["topics"] += [(keys[use.ruling], use.topic, use.relation) for use in index.topics]
    for key, p in enumerate(index.passages, first):
        vectors = (vector_key(p.meaning), " ".join(map(vector_key, p.gists)))
        add["passages"].append((key, keys[p.ruling], p.paragraph, p.heading, p.body, *vectors, p.asked))
    return add


def _entry_rows(key: int, e: Entry, game: str, rulebook: str, has_lines: bool) -> dict[str, tuple[Row, ...]]:
    add, edition, subject = Rows(list), f"{game}/{e.edition}", e.main_subject
    add["entries"].append((
        key, e.id, e.kind, game, edition, key // KEYS_A_VERSION, subject, e.title, e.number,
        e.part("question"), e.part("answer"), e.verdict, e.text, e.reading, e.operation, e.status,
        _json(h.name for h in e.headings), e.citation,
        *((e.line, e.end_line) if has_lines else (None, None)), e.page,
    ))  # fmt: skip
    add["layouts"].append((key, entry_json.dump(e)))
    add["links"] += [(key, own, "under", None) for own in e.subjects]
    add["links"] += [(key, target, "mentions", text) for text, target in e.mentions]
    add["pointers"] += [(key, target) for target in e.see]
    add["pages"] += [(key, rulebook, page) for page in e.pages]
    add["card_fields"] += [(key, label, value, value == e.card_type) for label, value in e.fields]
    if e.kind == "erratum":
        add["errata"].append((key, game, edition, subject, e.operation, e.old_wording, e.new_wording))
    return {table: tuple(rows) for table, rows in add.items() if rows}


def _json(values: Iterable[str]) -> str:
    return _ENCODER.encode(list(values))
