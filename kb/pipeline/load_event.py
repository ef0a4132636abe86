"""Read an event's file as a document of house rulings, which then gets its ids and history as any other does."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kb.errors import KbError, blaming
from kb.history.ids import most_withdrawals
from kb.history.versions import editions_in
from kb.library.cut_words import cut_by_comments
from kb.library.files import read_model, read_text
from kb.library.history import History
from kb.library.identify import Source, day_saved
from kb.library.names import key_of, without_copy_mark
from kb.memo import Memo, version_slot
from kb.model import UNSTATED, Document, Entry, Event, Named, Paragraph, Role
from kb.model.event_file import FORMAT, EventFile, event_stem
from kb.model.pack import Pack
from kb.model.written import WrittenRuling
from kb.parse.verdict import verdict
from kb.read.limits import MOST_TEXT, check_size
from kb.text.fingerprint import short_hash
from kb.text.normalise import name_key
from kb.text.styled import Styled
from kb.text.yaml_comments import comments_in

_KEY_PREFIX = "event-"


def event_key(path: Path) -> str:
    return key_of(without_copy_mark(event_stem(path.name)))


def event_address(history: History) -> str:
    """The event's name in its address. It stays when the file is renamed, since it may be on a poster."""
    return history.event_address or history.key.removeprefix(_KEY_PREFIX)


def read_event(source: Source, packs: Mapping[str, Pack]) -> Document:
    path = source.path
    try:
        check_size(path.stat().st_size, MOST_TEXT)
        content = path.read_bytes()
    except (KbError, OSError) as error:
        raise KbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    event = read_model(path, FORMAT, EventFile)
    named = (game for game, pack in packs.items() if name_key(pack.name or "") == name_key(event.game))
    edition = event.edition or UNSTATED
    calls = " ".join(ruling.content for ruling in event.rulings)
    return Document(
        game=source.game or next(named, event.game),
        key=source.key or _KEY_PREFIX + event_key(path),
        edition=edition,
        title=" ".join(event.name.split()),
        file_name=path.name,
        content=content,
        content_hash=source.first_hash or short_hash(calls, 12),
        authority="house",
        event=Event(event_key(path), event.cut_off, event.play_format),
        may_withdraw=source.may_withdraw,
        seen=day_saved(path),
        has_lines=False,
        entries=tuple(_entry(ruling, place, edition) for place, ruling in enumerate(event.rulings, 1)),
        private_parts=("comment",) if comments_in(read_text(path)) else (),
        warnings=tuple(cut_by_comments(path)),
    )


def _entry(ruling: WrittenRuling, place: int, edition: str) -> Entry:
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
        id=ruling.id or "",
        overrides=tuple(map(ruling_id, ruling.overrides)),
        see=tuple(map(ruling_id, ruling.see)),
    )


def ruling_id(pasted: str) -> str:
    """The id in a ruling's link, pinned or not; or the id itself."""
    address = pasted.partition("#")[0].partition("?")[0].rstrip("/")
    return address.rpartition("/")[2].partition("@")[0].removesuffix(".json")


def check_keeps_calls(before: Document, event: Document) -> None:
    """Refuse a file that has lost many of its calls: it was probably cut short, or overwritten by mistake."""
    lost = {entry.id for entry in before.entries} - {entry.id for entry in event.entries}
    if len(lost) > most_withdrawals(len(before.entries)) and not (event.may_withdraw or before.withdrawn):
        raise KbError(
            f"{event.file_name} would withdraw {len(lost)} of the {len(before.entries)} house rulings of "
            f"{before.title}, so it may be cut short. If that is meant, use --allow-withdrawals."
        )


def check_events(
    histories: Sequence[History], documents: Sequence[Document], games: Sequence[str], memo: Memo
) -> list[str]:
    """Check the game and edition of one game's events, and return the warnings.

    A typo there would create a game or an edition, so in a new event it is an error. If an event's documents were
    removed later, that is only a warning.
    """
    published = [document for document in documents if not (document.event or document.withdrawn)]
    # These need memo slots of their own: linking asks the same of later forms of the documents, and would evict them.
    by_document = (memo.call(("loaded", version_slot(d)), editions_in, d) for d in published)
    editions = list(dict.fromkeys(name for names in by_document for name in names))
    warnings = []
    for event in (document for document in documents if document.event and not document.withdrawn and document.latest):
        history = next(history for history in histories if history.key == event.key)
        path = [*history.files, *history.spare_files][0]
        with blaming([path]):
            if event.edition in editions:
                if warning := cut_off_warning(event, published):
                    warnings.append(f"{path}: {warning}")
            elif any(version.copies and version.record.edition == event.edition for version in history.versions):
                warnings.append(f"{path}: the library no longer has a document for this event's game and edition.")
            elif editions:
                raise KbError(f"{path}: edition: must be one that the library has: {', '.join(editions)}.")
            else:
                raise KbError(f"{path}: game: the library has no {event.game}. It has: {', '.join(games) or 'none'}.")
    return warnings


def cut_off_warning(event: Document, published: Sequence[Document]) -> str | None:
    cut_off = event.event and event.event.cut_off
    dates = [document.first_day or "" for document in published if document.edition == event.edition]
    if cut_off and dates and min(dates) > cut_off:
        return f"The cut-off, {cut_off}, leaves no document of this edition: the earliest is of {min(dates)}."
    return None
