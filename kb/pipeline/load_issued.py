"""Turn each version of an issued ruling into a document of one entry, to be dated, linked and searched as any is."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kb.errors import KbError, blaming
from kb.library.issued import IssuedHistory, IssuedVersion
from kb.model import UNSTATED, Document, Entry, Named, Paragraph, Role
from kb.model.legality import Listing
from kb.model.written import RULING_SUFFIX, IssuedRuling
from kb.parse.verdict import verdict
from kb.pipeline.load_event import ruling_id
from kb.read.markdown.typed import typed_paragraphs
from kb.text.styled import BOLD, Styled


def issued_documents(versions: Sequence[IssuedVersion], is_present: bool) -> list[Document]:
    """A document for each version. Those that never counted or were purged come first, and the newest last."""
    documents: list[Document] = []
    for version in versions:
        # After a merge, a version may have been recorded earlier than the one before it.
        if documents and (last := documents[-1]) and (last.first_day or "") > max(version.recorded, last.seen):
            documents[-1] = replace(last, withdrawn=last.withdrawn or "removed")  # replaced before its day came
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
        reason=" ".join(ruling.reason.split()) if ruling.reason else None,
        withdrawn="purged" if version.purged else None,
        entries=() if ruling.withdrawn else (issued_entry(ruling),),
    )


def issued_entry(ruling: IssuedRuling) -> Entry:
    question, answer = _paragraphs(ruling.question, "question"), _paragraphs(ruling.answer, "answer")
    old, new = _paragraphs(ruling.old, "body"), _paragraphs(ruling.new, "body")
    wordings = (*_labelled("Old wording:" if new else "Delete:", old), *_labelled("New wording:", new))
    listings: tuple[Listing, ...] = ()
    if ruling.legality:
        listings = (Listing(ruling.legality, format=ruling.play_format or "", detail=ruling.limit or ""),)
    return Entry(
        "erratum" if ruling.is_erratum else "question" if ruling.question else "clarification",
        (*_legality_sentence(ruling), *question, *answer, *wordings, *_paragraphs(ruling.text, "body")),
        named=tuple(Named(name, "topic") for name in ruling.about),
        verdict=verdict(_plain(question), _plain(answer)),
        operation=("replace-part" if old and new else "amend") if ruling.is_erratum else None,
        old_wording=_plain(old) or None,
        new_wording=_plain(new) or None,
        edition=ruling.edition or UNSTATED,
        date=ruling.date,
        citation=" ".join(ruling.source.split()) if ruling.source else None,
        id=ruling.id,
        overrides=tuple(map(ruling_id, ruling.overrides)),
        see=tuple(map(ruling_id, ruling.see)),
        rules=tuple(dict.fromkeys(ruling.rules)),
        listings=listings,
    )


def _legality_sentence(ruling: IssuedRuling) -> list[Paragraph]:
    if not ruling.legality:
        return []
    status = "No longer banned or restricted" if ruling.legality == "released" else ruling.legality.capitalize()
    limit = f": {ruling.limit.rstrip('.')}" if ruling.limit else ""
    sentence = f"{status} in {ruling.play_format or 'every format'}{limit}."
    return [Paragraph(Styled.of(" ".join(sentence.split()), BOLD), 1, 1)]


def _paragraphs(text: str | None, role: Role) -> list[Paragraph]:
    return typed_paragraphs(text, role) if text else []


def _plain(paragraphs: Sequence[Paragraph]) -> str:
    return "\n".join(f"{paragraph.marker} {paragraph.content.text}".lstrip(" ") for paragraph in paragraphs)


def _labelled(label: str, wording: Sequence[Paragraph]) -> list[Paragraph]:
    """The wording after its label. Plain text is put in quotation marks, to show where the explanation begins."""
    if not wording:
        return []
    opening, quoted = Styled.of(label, BOLD), list(wording)
    if any(paragraph.shape != "paragraph" or paragraph.marker for paragraph in wording):
        return [Paragraph(opening, 1, 1), *wording]
    quoted[0] = replace(quoted[0], content=Styled.join([opening, Styled.of(" “"), quoted[0].content]))
    quoted[-1] = replace(quoted[-1], content=Styled.join([quoted[-1].content, Styled.of("”")]))
    return quoted


def check_new_version(history: IssuedHistory, editions: Sequence[str], is_taken: bool) -> None:
    """Refuse a ruling whose id is taken, or whose edition is not in `editions`: a typo would create an edition."""
    ruling, path = history.versions[-1].ruling, history.file or Path()
    with blaming([path]):
        if is_taken:
            raise KbError(f"{path}: id: {ruling.id} is that of a ruling in a document. Choose another.")
        edition_before = history.saved[-1].ruling.edition or UNSTATED if history.saved else None
        if editions and (ruling.edition or UNSTATED) not in (*editions, edition_before):
            raise KbError(f"{path}: edition: must be one that the library has: {', '.join(editions)}.")
