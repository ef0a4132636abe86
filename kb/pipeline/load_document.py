"""From a file to a document: read it, identify it, parse it and correct it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kb.curate.corrections import correct
from kb.curate.recutting import block_rule
from kb.errors import KbError
from kb.history.versions import with_editions
from kb.library.identify import Source, identify, said_by_pack
from kb.library.records import description_of, overlaid
from kb.memo import NO_MEMO, Memo
from kb.model import Cover, Document
from kb.model.corrections import Corrections
from kb.model.event_file import is_event
from kb.model.lists import chosen_in
from kb.model.pack import NO_PACK, KnownDocument, Pack
from kb.parse import parse
from kb.pipeline.field_choices import choices_for, interpret
from kb.pipeline.load_event import read_event
from kb.pipeline.originals import private_parts
from kb.read import load
from kb.read.contents import Contents
from kb.read.limits import check_size

Read = Callable[[Source], Document]

_MOST_WARNINGS = 5  # for one document
_LONGEST_LABEL = 60
_QUOTES = str.maketrans("’‘′“”„″", "'''" + '""""')
_LAYOUT = re.compile(r"[\s*_#>|\\•◦‐-―−-]+")


def read_document(source: Source, packs: Mapping[str, Pack], memo: Memo = NO_MEMO) -> Document:
    if is_event(source.path.name):
        return read_event(source, packs)
    content, contents = read_contents(source.path, memo)
    document = identify(source, content, contents.wording, packs)
    pack = packs.get(document.game, NO_PACK)
    with _naming(source.path):
        interpreted = interpret(contents, source, document, packs, memo)
    blocks = interpreted.blocks
    corrections = Corrections.of(document, pack, source.follows)
    parsed = parse(blocks, [block_rule(corrections)], pack.subject_kinds, memo)
    if not parsed.entries:
        raise KbError(f"{source.path}: it has no text to make a ruling of.")
    document = _with_cover(document, source, parsed.cover, pack)
    pages = {block.line: block.page for block in blocks if block.page}
    entries = [
        replace(e, page=pages.get(e.line)) if pages else e for e in correct(parsed.entries, corrections, document.game)
    ]
    document = replace(
        document,
        entries=tuple(entries),
        skips=parsed.skips,
        doubts=(*interpreted.doubts, *parsed.doubts),
        lists=interpreted.lists,
        has_lines=contents.has_lines,
        private_parts=private_parts(blocks, corrections),
    )
    document = replace(document, warnings=_warnings(source, document), failed_corrections=tuple(corrections.failed))
    return with_editions(document, pack)


def read_contents(path: Path, memo: Memo = NO_MEMO) -> tuple[bytes, Contents]:
    with _naming(path):
        check_size(path.stat().st_size)
        content = path.read_bytes()
        return content, memo.call("", load, path.name, content)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Put the file's path before the message of any error raised inside, and turn an `OSError` into a `KbError`."""
    try:
        yield
    except KbError as error:
        error.args = (f"{path}: {error}",)
        raise
    except OSError as error:
        raise KbError(f"{path}: {error.strerror or error}") from error


def exact_wording(path: Path) -> str:
    """Every letter and sign of the file, without what rewrapping, markup and typography change."""
    return _LAYOUT.sub("", unicodedata.normalize("NFKC", read_contents(path)[1].wording.translate(_QUOTES)))


def redescribed(read_as: Source, document: Document, source: Source, packs: Mapping[str, Pack]) -> Document | None:
    """Reuse a document that was parsed as `read_as` for `source`, by changing only its description.

    Return None if the new description could change how the file is parsed.
    """
    if (source.game, source.key, source.first_hash) != (document.game, document.key, document.content_hash):
        return None
    pack = packs.get(document.game, NO_PACK)
    description = overlaid(said_by_pack(pack, document.key, document.content_hash), source.said)
    if not (description.title and description.edition) or chosen_in(document.lists) != choices_for(
        source, document, pack
    ):
        return None
    if description.title != document.title and any(
        report.kind == "bans" for report in document.lists
    ):  # it may give their status
        return None
    described = replace(
        document,
        **description_of(description).model_dump(exclude={"authority"}),
        authority=description.authority or "official",
    )
    if Corrections.of(described, pack, source.follows) != Corrections.of(document, pack, read_as.follows):
        return None
    return with_editions(described, pack)


def _warnings(source: Source, document: Document) -> tuple[str, ...]:
    serious = [doubt for doubt in document.doubts if doubt.is_serious]
    warnings = [f"{source.path}: {place(document, doubt.line)}: {doubt.reason}" for doubt in serious[:_MOST_WARNINGS]]
    if more := len(serious[_MOST_WARNINGS:]):
        warnings.append(f"{source.path}: {more} more places need a look. `kb check` lists them.")
    return tuple(warnings)


def _with_cover(document: Document, source: Source, cover: Cover, pack: Pack) -> Document:
    """Take the title, version and date from the document's cover, where neither the user nor the pack gave them."""
    known = pack.documents.get(document.key, KnownDocument())
    if source.restates or source.key or known.hash:
        return document
    title = document.title if source.said.title or known.title else cover.title or document.title
    version = " ".join((cover.version or "").split())[:_LONGEST_LABEL].strip() or None
    return replace(document, title=title, version=document.version or version, date=document.date or cover.date)


def place(document: Document, line: int) -> str:
    """Where to look in the file: a line, a page, or failing those the words that begin the entry there."""
    if document.has_lines:
        return f"line {line}"
    entry = next((entry for entry in document.entries if entry.end_line >= line), document.entries[-1])
    near = f"near “{' '.join(entry.text.split()[:6])}”"
    return f"page {entry.page}, {near}" if entry.page else near
