"""Apply a pack's corrections to parsed entries. The source's words are kept beside every corrected reading."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from kb.model import Block, Entry, EntryKind, Heading, Paragraph, Repair, subject_id
from kb.model.corrections import Corrections, TextSpan, pattern
from kb.model.pack import Correction
from kb.text.styled import Styled


def correct(entries: Iterable[Entry], corrections: Corrections, game: str) -> list[Entry]:
    corrected = _correct_headings(list(entries), corrections)
    owners = [(e, p) for e, entry in enumerate(corrected) for p in range(len(entry.paragraphs))]
    texts = [paragraph.content.text for entry in corrected for paragraph in entry.paragraphs]
    found = corrections.locate(texts, "wording", "gloss", "caveat", "kind", "subject")
    # Last place first, so that a change of length leaves the other places where they were.
    for correction, place in sorted(found, key=lambda pair: (-pair[1].index, -pair[1].start)):
        entry, paragraph = owners[place.index]
        corrected[entry] = _apply(correction, corrected[entry], paragraph, place, game)
    for name, block in corrections.anchors.items():
        correction = corrections.listed[name]
        if correction.kind in ("kind", "subject", "omit"):
            holders = [at for at, entry in enumerate(corrected) if _holds(entry, block)][:1]
            if corrections.is_single(name, correction.old, len(holders)):
                corrected[holders[0]] = _apply(correction, corrected[holders[0]], 0, TextSpan(0, 0, 0), game)
    return corrected


def _holds(entry: Entry, block: Block) -> bool:
    """Whether the entry contains this block. Another fix may have cut a name off the block, or put one before it."""
    texts = (paragraph.content.text for paragraph in entry.paragraphs if paragraph.line == block.line)
    return any(text in block.text or block.text in text for text in texts)


def _apply(correction: Correction, entry: Entry, position: int, place: TextSpan, game: str) -> Entry:
    match correction.kind:
        case "caveat":
            return replace(entry, caveats=(correction.new, *entry.caveats))
        case "omit":
            return replace(entry, status="withdrawn")
        case "subject":
            return replace(entry, subjects=(subject_id(game, correction.new),))
        case "kind":
            return _retyped(entry, cast(EntryKind, correction.new))
    paragraphs = list(entry.paragraphs)
    old = paragraphs[position].content.text
    if correction.kind == "gloss":
        place = TextSpan(place.index, 0, len(paragraphs[position].shown))
    paragraphs[position] = _reworded(paragraphs[position], place, correction.new)
    repair = Repair(old[place.start : place.end], correction.new, correction.reason)
    return replace(entry, paragraphs=tuple(paragraphs), repairs=(repair, *entry.repairs))


def _retyped(entry: Entry, kind: EntryKind) -> Entry:
    paragraphs = tuple(replace(paragraph, role="body") for paragraph in entry.paragraphs)
    operation = (entry.operation or "amend") if kind == "erratum" else None
    entry = replace(entry, kind=kind, paragraphs=paragraphs, verdict=None, operation=operation)
    # A note is about the document, not about the heading that it happens to follow.
    return replace(entry, named=(), headings=(), title=None) if kind == "note" else entry


def _reworded(paragraph: Paragraph, place: TextSpan, new: str) -> Paragraph:
    shown = paragraph.shown
    reading = Styled.join([shown[: place.start], Styled.of(new, shown.styles[place.start]), shown[place.end :]])
    return replace(paragraph, reading=reading)


def _correct_headings(entries: list[Entry], corrections: Corrections) -> list[Entry]:
    if not (wanted := corrections.of_kind("misprint", "heading")):
        return entries
    headings = {heading for entry in entries for heading in entry.headings}
    fixes: dict[Heading, Correction] = {}
    for name, correction in wanted:
        quoted = pattern(correction.old, re.IGNORECASE)
        matches = [heading for heading in headings if quoted.fullmatch(heading.name)]
        if corrections.is_single(name, correction.old, len(matches)):
            fixes[matches[0]] = correction
    return [_with_headings(entry, fixes) if fixes.keys() & entry.headings else entry for entry in entries]


def _with_headings(entry: Entry, fixes: dict[Heading, Correction]) -> Entry:
    """Apply heading fixes. A misprint changes the heading's name, and a mistranslation only how it is shown."""
    entry_fixes = {heading: fixes[heading] for heading in entry.headings if heading in fixes}
    renamed = {heading.name: fix.new for heading, fix in entry_fixes.items() if fix.kind == "misprint"}
    return replace(
        entry,
        headings=tuple(
            replace(h, name=renamed.get(h.name, h.name), reading=entry_fixes[h].new) if h in entry_fixes else h
            for h in entry.headings
        ),
        named=tuple(replace(named, name=renamed.get(named.name, named.name)) for named in entry.named),
        repairs=tuple(
            Repair(heading.printed, fix.new, fix.reason)
            for heading, fix in entry_fixes.items()
            if heading == entry.headings[-1]
        ),
    )
