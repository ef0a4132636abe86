"""From an issued ruling's versions to documents of one entry, which are then dated, linked and searched as any are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kb.errors import KbError, blaming
from kb.library.issued import IssuedHistory, IssuedVersion
from kb.model import UNSTATED, Document, Entry, Named, Paragraph, Role
from kb.model.written import RULING_SUFFIX, IssuedRuling
from kb.parse.verdict import verdict
from kb.pipeline.load_event import ruling_id
from kb.read.markdown import read_markdown


def issued_documents(versions: Sequence[IssuedVersion], is_present: bool) -> list[Document]:
    """Those that never counted, and then the others, ending with the newest."""
    documents: list[Document] = []
    for version in versions:
        if documents and (documents[-1].first_day or "") > version.recorded:
            documents[-1] = replace(documents[-1], withdrawn="removed")  # it was replaced before its day came
        documents.append(_document(version, is_first=not documents))
    documents.sort(key=lambda document: not document.withdrawn)
    return documents if is_present else [replace(d, withdrawn=d.withdrawn or "deleted") for d in documents]


def _document(version: IssuedVersion, is_first: bool) -> Document:
    ruling = version.ruling
    # A correction can't change what counted on an earlier day, and a withdrawal counts at once.
    counts_from_today = ruling.withdrawn or (not is_first and version.recorded > ruling.date)
    return Document(
        game=ruling.game,
        key=ruling.id,
        edition=ruling.edition or UNSTATED,
        title=" ".join(ruling.team.split()),
        file_name=ruling.id + RULING_SUFFIX,
        content=version.content,
        content_hash=version.hash,
        date=ruling.date,
        arrived=version.recorded if counts_from_today else None,
        seen=version.recorded,
        authority=ruling.authority,
        has_lines=False,
        is_issued=True,
        reason=ruling.reason,
        entries=() if ruling.withdrawn else (issued_entry(ruling),),
    )


def issued_entry(ruling: IssuedRuling) -> Entry:
    paragraphs = (
        *_paragraphs(ruling.question, "question"),
        *_paragraphs(ruling.answer, "answer"),
        *_paragraphs(ruling.text or ruling.new or ruling.old, "body"),
    )
    return Entry(
        "erratum" if ruling.is_erratum else "question" if ruling.question else "clarification",
        paragraphs,
        named=tuple(Named(name, "topic") for name in ruling.about),
        verdict=verdict(ruling.question or "", ruling.answer or ""),
        edition=ruling.edition or UNSTATED,
        date=ruling.date,
        citation=ruling.source,
        id=ruling.id,
        overrides=tuple(map(ruling_id, ruling.overrides)),
        see=tuple(map(ruling_id, ruling.see)),
    )


def _paragraphs(text: str | None, role: Role) -> Iterator[Paragraph]:
    for block in read_markdown(text or ""):
        if block.kind != "markup" and not block.left_out:
            shape = block.kind if block.kind in ("item", "row") else "paragraph"
            yield Paragraph(block.content, 1, 1, role, shape, block.marker)


def check_new_version(history: IssuedHistory, editions: Sequence[str], is_taken: bool) -> None:
    """`editions` are those of the game's documents. A slip in a ruling's edition would make a new one."""
    ruling, path = history.versions[-1].ruling, history.file or Path()
    with blaming([path]):
        if is_taken:
            raise KbError(f"{path}: id: {ruling.id} is that of a ruling in a document. Choose another.")
        edition_before = history.saved[-1].ruling.edition or UNSTATED if history.saved else None
        if editions and (ruling.edition or UNSTATED) not in (*editions, edition_before):
            raise KbError(f"{path}: edition: must be one that the library has: {', '.join(editions)}.")
        if not issued_entry(ruling).paragraphs:
            raise KbError(f"{path}: it has no words that a reader would see.")
