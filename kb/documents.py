"""From a file to a document: read it, identify it, parse it and correct it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from kb.anchors import Corrections
from kb.curate.corrections import block_rule, correct
from kb.editions.versions import oldest_first, with_editions
from kb.errors import KbError
from kb.event import is_event
from kb.events import misplaced, read_event
from kb.library.folder import Library
from kb.library.identify import Source, identify
from kb.model import Cover, Document
from kb.pack import KnownDocument, Pack
from kb.parse import parse
from kb.progress import Progress
from kb.read import has_lines, read
from kb.read.limits import check_size
from kb.renames import under_former_name

Shelves = dict[str, dict[str, list[Document]]]  # by game, then by document: its versions, oldest first


def read_document(source: Source, packs: Mapping[str, Pack]) -> Document:
    if is_event(source.path.name):
        return read_event(source, packs)
    try:
        check_size(source.path.stat().st_size)
        content = source.path.read_bytes()
        blocks = read(source.path.name, content)
    except (KbError, OSError) as error:
        raise KbError(f"{source.path}: {getattr(error, 'strerror', None) or error}") from error
    document = identify(source, content, "\n".join(f"{block.marker} {block.text}" for block in blocks), packs)
    pack = packs.get(document.game, Pack())
    corrections = Corrections.of(document, pack)
    parsed = parse(blocks, [block_rule(corrections)])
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
        doubts=parsed.doubts,
        has_lines=has_lines(source.path.name, content),
    )
    serious = (f"{source.path}: {place(document, d.line)}: {d.reason}" for d in parsed.doubts if d.is_serious)
    return with_editions(replace(document, warnings=(*serious, *corrections.warnings)), pack)


def _with_cover(document: Document, source: Source, cover: Cover, pack: Pack) -> Document:
    """What the document says of itself fills in what neither its user nor its pack has said."""
    known = pack.documents.get(document.key, KnownDocument())
    if source.restates or source.key or known.hash:
        return document
    title = document.title if source.said.title or known.title else cover.title or document.title
    return replace(document, title=title, version=document.version or cover.version, date=document.date or cover.date)


def place(document: Document, line: int) -> str:
    """Where to look in the file: a line, a page, or failing those the words that begin the entry there."""
    if document.has_lines:
        return f"line {line}"
    entry = next((entry for entry in document.entries if entry.end_line >= line), document.entries[-1])
    near = f"near “{' '.join(entry.text.split()[:6])}”"
    return f"page {entry.page}, {near}" if entry.page else near


def read_library(library: Library, packs: Mapping[str, Pack], progress: Progress, allow_withdrawals: bool) -> Shelves:
    """Every bad document is reported, not just the first."""
    shelves: Shelves = defaultdict(lambda: defaultdict(list))
    read_as, failures = [], []
    for source in progress.track(sorted(library.sources(packs), key=lambda source: source.order), "Reading"):
        source = replace(source, may_withdraw=source.may_withdraw or allow_withdrawals)
        try:
            read_as.append((source, read_document(source, packs)))
        except KbError as error:
            failures.append(str(error))
    if failures := failures or list(misplaced(read_as)):
        raise KbError("\n".join([*failures, "Nothing was built. Mend or remove the above, and build again."]))
    for source, document in following_renames(read_as, library, packs):
        versions = shelves[document.game][document.key]
        if twin := next((d for d in versions if _is_same_version(d, document)), None):
            progress.warn(f"{source.path} is the same as {twin.file_name}, and is read only once.")
        else:
            versions.append(document)
    return {
        game: {key: _with_archived(versions, library, packs) for key, versions in sorted(shelves[game].items())}
        for game in sorted(shelves)
    }


def following_renames(
    read_as: list[tuple[Source, Document]], library: Library, packs: Mapping[str, Pack]
) -> Iterator[tuple[Source, Document]]:
    present = {(document.game, document.key) for _, document in read_as}
    for source, document in read_as:
        is_known = (
            source.key or document.key in packs.get(document.game, Pack()).documents or library.archived(document)
        )
        lost = () if is_known else library.last_copies(but=present)
        if former := under_former_name(source, document, lost, lambda copy: read_document(copy, packs)):
            document = read_document(former, packs)
            present.add((document.game, document.key))
        yield source, document


def _is_same_version(one: Document, other: Document) -> bool:
    return one.content_hash == other.content_hash and (
        one.version == other.version or None in (one.version, other.version)
    )


def _with_archived(present: list[Document], library: Library, packs: Mapping[str, Pack]) -> list[Document]:
    """A version that was overwritten lives on in the archive, so that links to its rulings still answer."""
    held = {document.content_hash for document in present}
    archived = library.archived(present[0])
    gone = [source for content_hash, source in archived.items() if content_hash not in held]
    # Of two files that arrive together, an edited copy has lost its date, and so comes after the one that has it.
    arrival = {content_hash: (at, False) for at, content_hash in enumerate(archived)}
    present = sorted(
        present, key=lambda d: arrival.get(d.content_hash, (len(arrival), d.described and not (d.date or d.version)))
    )
    earlier = [read_document(source, packs) for source in gone]
    # A label names one version. Where the library has given it to another file, the old copy goes by its hash.
    labels = [document.version for document in (*earlier, *present)]
    return [
        *(replace(d, version=None) if d.version in labels[at + 1 :] else d for at, d in enumerate(earlier)),
        *oldest_first(present),
    ]
