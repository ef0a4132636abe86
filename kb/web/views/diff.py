"""A diff of two editions or two versions, and each of its rows."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, groupby
from threading import Lock

from cachetools import LRUCache, cached

from kb.errors import KbError
from kb.model import Change
from kb.rulings import labels
from kb.rulings.diff import Diff, diff
from kb.store.catalogue import Catalogue
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.word_diff import from_first_difference
from kb.web.paging import weight
from kb.web.render import previews, quotes
from kb.web.request import LinkPreview, NotFoundError, Page, RequestContext

_FLIPPED = "The answer flipped"
_MOST_PLACES = 40
_GIST = 110  # bytes
_UNFOLDING = 400_000  # bytes of rows that unfold in place. The rest link to their own pages


@dataclass(frozen=True)
class DiffRow:
    change: Change
    label: str
    heading: str
    old: list[Ruling]
    new: list[Ruling]
    affects: list[Ruling]
    path: str

    @property
    def gist(self) -> str:
        """A few words that identify the change. They never give an answer."""
        entry = [*self.new, *self.old][0].entry
        if known_by := self.change.summary or labels.question_text(entry):
            return known_by
        is_reworded = len(self.old) == len(self.new) == 1 and self.change.type == "changed"
        shown = from_first_difference(self.old[0].entry.wording, entry.wording) if is_reworded else entry.wording
        return previews.cut(shown, _GIST)


def whole(context: RequestContext) -> Page:
    found, only_flipped = _diff(context), context.get("only") == "flipped"
    changes = [change for change in found.changes if change.reversed or not only_flipped]
    rows = [_row(context, found, change) for change in changes]
    real = [row for row in rows if row.change.type not in ("moved", "not-addressed")]
    places: dict[str, list[DiffRow]] = defaultdict(list)
    for row in real:
        places[_FLIPPED if row.change.reversed else _chapter([*row.new, *row.old][0])].append(row)
    if len(places) > _MOST_PLACES:  # as in a card list, where each card is a chapter
        places = {name: list(group) for name, group in groupby(sorted(real, key=_by_label), lambda row: row.label)}
    listed = [row for in_place in places.values() for row in in_place]
    sizes = accumulate(sum(map(weight, (*row.old, *row.new))) for row in listed)
    title = f"{found.game.name}: {_title(found)}"
    path = context.urls.diff(found.game.id, found.old.address, found.new.address, document=context.get("document"))
    values = {
        "game": found.game,
        "diff": found,
        "title": title,
        "rows": real,
        "list_changes": found.list_changes,
        "places": places,
        "unfolding": {row.change.id for row, size in zip(listed, sizes, strict=True) if size <= _UNFOLDING},
        "moved": [row for row in rows if row.change.type == "moved"],
        "silent": [row for row in rows if row.change.type == "not-addressed"],
        "flipped": sum(change.reversed for change in found.changes),
        "only_flipped": only_flipped,
        "document_key": context.get("document"),
        "preview": LinkPreview(
            previews.cut(title, previews.TITLE_LIMIT),
            previews.cut(
                f"{labels.count(len(real), 'change')}: {', '.join(r.heading for r in real)}",
                previews.DESCRIPTION_LIMIT,
            ),
            path,
        ),
    }
    return Page("diff.html", values, lambda: {**found.as_json(), "changes": [change.as_json() for change in changes]})


def row(context: RequestContext) -> Page:
    found, catalogue, wanted = _diff(context), context.reader.catalogue, context.request.parts["row"]
    # Follow a redirect, so that a link made on a site with only the digest, or only the original, finds its row.
    ids = {wanted, context.reader.redirect(wanted)}
    is_elsewhere = not found.of_editions and ids.isdisjoint({*found.old.rulings, *found.new.rulings})
    if is_elsewhere and (history := context.reader.history(wanted)):
        # Its document's edition was corrected, and another document has this address now.
        found = _diff(context, history[-1].document.key)
    if not (change := next((c for c in found.changes if ids & {*c.new, *c.old}), None)):
        raise NotFoundError("That ruling did not change between these two.")
    shown = _row(context, found, change)
    quoted = quotes.Quotes(_quoted_sides(found, shown, catalogue), context.urls.absolute(shown.path))
    now = labels.whole_texts(shown.new, as_printed=not found.of_editions)
    text = f"Our summary: {change.summary}" if change.summary else f"{shown.label}. {'Now: ' if now else ''}{now}"
    source = f"{found.game.name} {found.new.edition}, {labels.date([*shown.new, *shown.old][0].document)}"
    values = {
        "game": found.game,
        "diff": found,
        "title": _title(found),
        "row": shown,
        "quotes": quoted,
        "document_key": context.get("document"),
        "preview": previews.preview(f"{shown.heading}: {_title(found)}", text, source, shown.path),
    }
    sides = {"old_entries": shown.old, "new_entries": shown.new}
    return Page(
        "diff_row.html",
        values,
        lambda: {
            **change.as_json(),
            **{name: [r.as_json() for r in side] for name, side in sides.items()},
            "quotes": quoted.texts,
        },
    )


def _quoted_sides(found: Diff, shown: DiffRow, catalogue: Catalogue) -> list[quotes.Part]:
    """A change as a quote: the page's remarks, then the old and the new side, even if one says nothing."""
    notes = [f"Our summary: {shown.change.summary}"] if shown.change.summary else []
    if skipped := found.skipped_editions:
        notes.append(skipped)
    if shown.affects:
        notes.append(f"{labels.count(len(shown.affects), 'other ruling')} may be affected.")
    parts = [quotes.Part(f"{shown.heading}: {shown.label}", "", tuple(notes), f"{found.game.name}: {_title(found)}")]
    for label, side, rulings in (("Before", found.old, shown.old), ("After", found.new, shown.new)):
        parts += [quotes.part(ruling, catalogue, label) for ruling in rulings]
        if not rulings:
            source = labels.edition(found.game.name, side.edition)
            if not found.of_editions:
                source += f" · {labels.title(side.documents[0])}"
            parts.append(quotes.Part(f"{label}: {shown.heading}", found.silence(side), (), source))
    return parts


def _diff(context: RequestContext, document: str | None = None) -> Diff:
    reader, parts = context.reader, context.request.parts
    document = document or context.get("document")
    try:
        return _cached_diff(reader, parts["game"], parts["old"], parts["new"], document)
    except KbError as error:
        for move in (move for move in reader.moves() if move.home == parts["game"] and document in (None, move.key)):
            with suppress(KbError):
                return _cached_diff(reader, move.game, parts["old"], parts["new"], move.key)
        raise NotFoundError(str(error)) from error


def _diff_key(reader: Reader, game: str, *sides: str | None) -> tuple[object, ...]:
    stored = reader.catalogue.stored[reader.catalogue.game(game).id]
    return stored.revision, frozenset(stored.documents).intersection(reader.in_force), sides


@cached(LRUCache(8), key=_diff_key, lock=Lock())
def _cached_diff(reader: Reader, game: str, old: str, new: str, document: str | None) -> Diff:
    """The diff is cached because each row's page needs all of it, and a crawler asks for every row."""
    return diff(reader, game, old, new, document)


def _row(context: RequestContext, found: Diff, change: Change) -> DiffRow:
    old, affects = (
        [found.old.rulings[i] for i in ids if i in found.old.rulings] for ids in (change.old, change.affects)
    )
    new = [found.new.rulings[i] for i in change.new]
    first = [*new, *old][0]
    heading = first.subject.name if found.of_editions and first.subject else labels.heading(first)
    path = context.urls.diff(
        found.game.id, found.old.address, found.new.address, change.id, document=context.get("document")
    )
    return DiffRow(change, labels.change(change, found.of_editions), heading, old, new, affects, path)


def _title(found: Diff) -> str:
    if found.of_editions:
        return f"what changed from {found.old.edition} to {found.new.edition}"
    old, new = found.old.documents[0], found.new.documents[0]
    titles = " and ".join(document.title for document in found.new.documents)
    return f"{titles}, from {labels.version(old)} to {labels.version(new)}"


def _by_label(row: DiffRow) -> tuple[bool, str]:
    return not row.change.reversed, row.label


def _chapter(ruling: Ruling) -> str:
    headings = ruling.entry.headings
    return headings[0].shown if headings else ruling.document.title
