"""From an event's file to a document of house rulings, which then gets its ids and history as any other does."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kb.errors import KbError
from kb.library.files import read_model
from kb.library.identify import Source, day_saved
from kb.model import UNSTATED, Document, Entry, Event, Named, Paragraph, Role
from kb.model.event_file import FORMAT, EventFile, HouseRuling
from kb.model.pack import Pack
from kb.parse.verdict import verdict
from kb.read.limits import MOST_TEXT, check_size
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key, slug
from kb.text.styled import Styled


def event_key(path: Path) -> str:
    return slug(path.name[: path.name.lower().rindex(".event.")])


def read_event(source: Source, packs: Mapping[str, Pack]) -> Document:
    path = source.path
    try:
        check_size(path.stat().st_size, MOST_TEXT)
        content = path.read_bytes()
    except (KbError, OSError) as error:
        raise KbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    said = read_model(path, FORMAT, EventFile)
    named = (game for game, pack in packs.items() if name_key(pack.name or "") == name_key(said.game))
    edition = said.edition or UNSTATED
    return Document(
        game=source.game or next(named, slug(said.game)),
        key=source.key or f"event-{event_key(path)}",
        edition=edition,
        title=" ".join(said.name.split()),
        file_name=path.name,
        content=content,
        content_hash=short_hash(" ".join(ruling.model_dump_json() for ruling in said.rulings), 12),
        authority="house",
        event=Event(event_key(path), said.cut_off),
        may_withdraw=True,  # taking one of two calls back is no sign of a wrong file
        seen=day_saved(path),
        has_lines=False,
        entries=tuple(_entry(ruling, place, edition) for place, ruling in enumerate(said.rulings, 1)),
    )


def _entry(ruling: HouseRuling, place: int, edition: str) -> Entry:
    def paragraphs(text: str | None, role: Role) -> Iterator[Paragraph]:
        lines = (" ".join(line.split()) for line in (text or "").split("\n"))
        return (Paragraph(Styled.of(line), place, place, role) for line in lines if line)

    return Entry(
        "clarification" if ruling.text else "question",
        (
            *paragraphs(ruling.question, "question"),
            *paragraphs(ruling.answer, "answer"),
            *paragraphs(ruling.text, "body"),
        ),
        named=tuple(Named(name, "topic") for name in ruling.about),
        verdict=verdict(ruling.question or "", ruling.answer or ""),
        edition=edition,
        date=ruling.date,
        overrides=tuple(map(ruling_id, ruling.overrides)),
    )


def ruling_id(pasted: str) -> str:
    """The id in a ruling's link, pinned or not; or the id itself."""
    address = pasted.partition("#")[0].partition("?")[0].rstrip("/")
    return address.rpartition("/")[2].partition("@")[0].removesuffix(".json")


def misplaced(read_as: Sequence[tuple[Source, Document]]) -> Iterator[str]:
    """A slip in an event's game or edition would otherwise make a new one, and its rulings would be shown to nobody."""
    editions: dict[str, dict[str, None]] = {}
    for _, document in read_as:
        if not document.event:
            editions.setdefault(document.game, {}).update(dict.fromkeys(entry.edition for entry in document.entries))
    seen: dict[tuple[str, str], Path] = {}
    for source, event in ((source, document) for source, document in read_as if document.event):
        if event.game not in editions:
            yield f"{source.path}: game: the library has no {event.game}. It has: {', '.join(editions) or 'none'}."
        elif event.edition not in editions[event.game]:
            yield f"{source.path}: edition: must be one that the library has: {', '.join(editions[event.game])}."
        elif (other := seen.setdefault((event.game, event_key(source.path)), source.path)) != source.path:
            yield f"{source.path}: it would have the same address as {other}. Rename one of them."
