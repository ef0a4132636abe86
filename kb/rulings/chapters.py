"""Cut a long document into chapters that a phone can load, at its highest headings, and list their contents."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from threading import Lock

from cachetools import LRUCache, cached

from kb.model import Document, Heading
from kb.store.queries import Reader
from kb.store.ruling import Ruling

# Sizes are in characters.
_AROUND_AN_ENTRY = 400  # added to each entry's text, for its labels and markup
_ONE_PAGE = 40_000  # a document, or a part of one, of this size is not cut
_SHORTEST, _MANY_CHAPTERS = 4000, 50  # in a long document the least size grows, to keep to about this many chapters
# The longer a chapter has grown, the lower the heading that may end it. Past the last size, any entry does.
_AT_A_SECTION, _AT_ANY_HEADING, _ANYWHERE = 25_000, 35_000, 50_000

Opening = tuple[int, Heading]  # a heading where it first appears, with its depth


@dataclass(frozen=True)
class Chapter:
    number: int  # from 1
    entries: range  # the entries' numbers in the database


@cached(LRUCache(256), key=lambda reader, document: reader.catalogue.revision_of(document), lock=Lock())
def chapters(reader: Reader, document: Document) -> list[Chapter]:
    query = f"SELECT number, section, length(text) + {_AROUND_AN_ENTRY} FROM entries WHERE document = ? ORDER BY number"
    rows = reader.db.execute(query, [reader.catalogue.number_of(document)]).fetchall()
    if not rows:
        return []
    total = sum(size for _, _, size in rows)
    starts = _starts(rows, total) if total > _ONE_PAGE and not document.event else [rows[0][0]]
    ends = [*starts[1:], rows[-1][0] + 1]
    return [Chapter(at, range(*span)) for at, span in enumerate(zip(starts, ends, strict=True), 1)]


def _starts(rows: list[tuple[int, str, int]], total: int) -> list[int]:
    """The number of each chapter's first entry. A row is an entry's number, its headings as JSON, and its size."""
    sections = [json.loads(section) for _, section, _ in rows]
    # A heading that stands over all of it is the document's title.
    top = _shared_depth(*filter(None, sections))
    shortest = min(max(_SHORTEST, total // _MANY_CHAPTERS), _AT_A_SECTION)
    parts = [tuple(section[: top + 1]) for section in sections]
    part_sizes = Counter[tuple[str, ...]]()
    for part, (_, _, size) in zip(parts, rows, strict=True):
        part_sizes[part] += size
    starts, filled, before = [rows[0][0]], 0, sections[0]
    for (number, _, size), section, part in zip(rows, sections, parts, strict=True):
        depth = _shared_depth(before, section) - top
        if section != before and depth <= 0:
            is_cut = filled >= shortest or (filled > 0 and filled + part_sizes[part] > _ONE_PAGE)
        else:
            enough = _ANYWHERE if section == before else _AT_A_SECTION if depth == 1 else _AT_ANY_HEADING
            is_cut = filled >= enough and part_sizes[part] > _ONE_PAGE
        if is_cut:
            starts.append(number)
            filled = 0
        filled, before = filled + size, section
    return starts


def _shared_depth(*sections: list[str]) -> int:
    """How many headings, from the outermost, all these sections have in common."""
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*sections, strict=False))))


@dataclass(frozen=True)
class ListedChapter:
    number: int
    title: str
    headings: list[Opening]  # without those that only divide a subject
    anchors: list[str]  # of its entries, and of every heading that opens in it


def anchor(opening: Opening) -> str:
    depth, heading = opening
    return f"line-{heading.line}-{depth}"


def openings(rulings: Sequence[Ruling]) -> list[list[Opening]]:
    """For each entry, the headings that open above it."""
    seen: set[Heading] = set()
    found = []
    for headings in (ruling.entry.headings for ruling in rulings):
        found.append([(depth, heading) for depth, heading in enumerate(headings) if heading not in seen])
        seen.update(headings)
    return found


@cached(LRUCache(16), key=lambda reader, document: reader.catalogue.revision_of(document), lock=Lock())
def contents(reader: Reader, document: Document) -> list[ListedChapter]:
    rulings = reader.of_document(document)
    opened = dict(zip((ruling.number for ruling in rulings), zip(rulings, openings(rulings), strict=True), strict=True))
    listed = []
    for chapter in chapters(reader, document):
        rows = [opened[number] for number in chapter.entries]
        in_chapter = [opening for _, above in rows for opening in above]
        anchors = [*(ruling.id for ruling, _ in rows), *map(anchor, in_chapter)]
        shown = [(depth, heading) for depth, heading in in_chapter if not heading.is_subheading]
        listed.append(ListedChapter(chapter.number, _title(rows[0][0], rows[0][1], shown), shown, anchors))
    return listed


def _title(first: Ruling, above_it: list[Opening], headings: list[Opening]) -> str:
    """A chapter's title: its first and last main heading, after any heading that it continues."""
    continued = [h for depth, h in enumerate(first.entry.headings) if (depth, h) not in above_it]
    top = min((depth for depth, _ in headings), default=0)
    names = [heading.shown for depth, heading in headings if depth == top]
    span = " – ".join(dict.fromkeys([*names[:1], *names[-1:]]))
    if continued and top:
        return f"{continued[min(top, len(continued)) - 1].shown}: {span}"
    if continued:
        return " – ".join(filter(None, [f"{continued[0].shown}, continued", *names[-1:]]))
    return span or first.document.title
