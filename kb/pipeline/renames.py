"""A dropped-in file is known by its name. When that changes, find the document that it used to be."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from kb.library.folder import Library
from kb.library.identify import SAME_DOCUMENT, SKETCH_SIZE, Source
from kb.model import Document
from kb.model.pack import Description, Pack
from kb.text.fingerprint import resemblance, sketch


def following_renames(
    read_as: list[tuple[Source, Document]],
    library: Library,
    packs: Mapping[str, Pack],
    read: Callable[[Source], Document],
) -> Iterator[tuple[Source, Document]]:
    present = {(document.game, document.key) for _, document in read_as}
    for source, document in read_as:
        is_known = (
            source.key or document.key in packs.get(document.game, Pack()).documents or library.archived(document)
        )
        lost = () if is_known else library.last_copies(but=present)
        if former := _under_former_name(source, document, lost, read):
            document = read(former)
            present.add((document.game, document.key))
        yield source, document


def _under_former_name(
    source: Source, document: Document, lost: Iterable[Source], read: Callable[[Source], Document]
) -> Source | None:
    """`lost` is the last archived copy of each document that no file in the library stands for."""
    # A file outside any folder takes its game from its name too.
    anywhere = source.folder is None and not document.event
    candidates = [copy for copy in lost if anywhere or copy.game == document.game]
    likeness = [_likeness(document, read(copy)) for copy in candidates]
    if max(likeness, default=0) < SAME_DOCUMENT:
        return None
    copy = candidates[likeness.index(max(likeness))]
    said = Description(title=copy.said.title, version=document.version, date=document.date)
    return replace(source, game=copy.game, key=copy.key, said=said)


def _likeness(document: Document, copy: Document) -> float:
    if bool(document.event) != bool(copy.event):
        return 0
    if document.file_name == copy.file_name and document.game == copy.game:
        return 1
    one, other = (sketch(" ".join(entry.wording for entry in d.entries), SKETCH_SIZE) for d in (document, copy))
    return resemblance(one, other, SKETCH_SIZE)
