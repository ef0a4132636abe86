"""Try a draft against the library, as a build would take it. Nothing is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from kb.editing import add
from kb.editing.draft import Draft
from kb.editing.fixes import pack_keys
from kb.errors import KbError
from kb.history.ids import WithdrawalError
from kb.library.edits import read_edits, with_keys
from kb.library.files import Where
from kb.library.folder import Library
from kb.library.identify import Source
from kb.model import Document
from kb.model.pack import Pack
from kb.pipeline.build import game_name
from kb.pipeline.load_document import read_document
from kb.rulings import labels
from kb.text.normalise import name_key, slug


@dataclass(frozen=True)
class Trial:
    document: Document  # with its fixes made
    replaced: Document | None
    pack: Pack  # as it will be
    pack_keys: dict[Where, object]  # what the game's edits file gains
    withdraws_much: bool  # a build would stop unless the editor confirms it


def try_out(library: Library, draft: Draft) -> Trial:
    packs = library.packs()
    pack = packs.get(draft.game, Pack())
    # The starter library's documents don't go with it into a new one.
    held = [] if library.read_only else add.readable(library, packs, draft.game)
    with draft.source() as source:
        document = _placed(source, packs, held)
        add.check_is_new(source.path, document, held)
        added = pack_keys(draft.fixes, document, pack)
        if not pack.name and draft.game_name != game_name(draft.game, pack):
            added["name",] = draft.game_name
        pack = library.pack_with(draft.game, with_keys(read_edits(library.edits_file(draft.game)), added))
        if draft.fixes:
            document = read_document(replace(source, key=document.key), {**packs, draft.game: pack})
    try:
        versions, withdraws_much = add.with_ids(library, document, held), False
    except WithdrawalError:
        versions, withdraws_much = add.with_ids(library, replace(document, may_withdraw=True), held), True
    _check_is_newest(document, versions[-1])
    return Trial(versions[-1], versions[-2] if versions[1:] else None, pack, added, withdraws_much)


def _placed(source: Source, packs: Mapping[str, Pack], held: Sequence[Document]) -> Document:
    """The document under the key of the one that it replaces, or else under one of its own, whatever it resembles."""
    document, keys = read_document(source, packs), {other.key for other in held}
    if source.key:
        if source.key not in keys:
            raise KbError("The document that it was to replace is no longer in the library.")
        return document
    for other in held:
        add.check_is_new(source.path, replace(document, key=""), [other])
        if (other.edition, name_key(other.title)) == (document.edition, name_key(document.title)):
            raise KbError(f"There is already a document called {other.title}. Replace it, or give this another title.")
    base = slug(f"{document.title} {document.edition}")
    choices = chain([document.key, base], (f"{base}-{number}" for number in count(2)))
    key = next(key for key in choices if key not in keys)
    if (key, source.said.version, source.said.date) == (document.key, document.version, document.date):
        return document
    # Given a key, it is read as it will be in the library: what its editor left empty is not filled in from its cover.
    return read_document(replace(source, key=key), packs)


def _check_is_newest(document: Document, newest: Document) -> None:
    if (newest.content_hash, newest.version) != (document.content_hash, document.version):
        advice = "a later " + " or ".join(name for name in ("date", "version") if getattr(newest, name))
        raise KbError(
            f"It would count as older than {labels.title(newest)} ({labels.date(newest)}), "
            f"and so not replace it. Give it {advice}."
        )
