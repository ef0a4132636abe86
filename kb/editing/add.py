"""Add documents to the library."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from kb.errors import KbError
from kb.history.ids import identify_entries
from kb.history.versions import oldest_first
from kb.library.folder import Library
from kb.library.identify import Source
from kb.model import Document
from kb.model.event_file import is_event
from kb.model.pack import Description, Pack
from kb.pipeline.load_document import read_document
from kb.pipeline.renames import following_renames
from kb.text.normalise import name_key, slug


def add_documents(
    library: Library, files: Sequence[Path], game: str | None, said: Description, allow_withdrawals: bool = False
) -> list[Document]:
    """Copy the files in, each with a record of what it is. If one of them is refused, none is added."""
    with library.locked():
        packs = library.packs()
        held = readable(library, packs)
        added: list[Document] = []
        for path in files:
            if is_event(path.name):
                raise KbError(f"{path} is an event. Copy it into {library.root}/ as it is, and edit it there.")
            document = _as_version_of(
                read_document(Source(path, said, game and slug(game), may_withdraw=allow_withdrawals), packs),
                [*held, *added],
            )
            check_is_new(path, document, [*held, *added])
            with_ids(library, document, [*held, *added])
            added.append(document)
        for document in added:
            library.add(document)
    return added


def readable(library: Library, packs: Mapping[str, Pack], game: str | None = None) -> list[Document]:
    """In order of arrival. A bad file that is already in the library is for the build to report."""
    read_as, read = [], partial(read_document, packs=packs)
    for source in sorted(library.sources(packs), key=lambda source: source.order):
        if not (source.restates or is_event(source.path.name)) and (game is None or source.game in (None, game)):
            with suppress(KbError):
                read_as.append((source, read(source)))
    return [
        document for _, document in following_renames(read_as, library, packs, read) if game in (None, document.game)
    ]


def _as_version_of(document: Document, held: Sequence[Document]) -> Document:
    wanted = (document.game, document.edition, name_key(document.title))
    earlier = next((other for other in held if (other.game, other.edition, name_key(other.title)) == wanted), None)
    return replace(document, key=earlier.key) if earlier else document


def check_is_new(path: Path, document: Document, held: Sequence[Document]) -> None:
    for other in (other for other in held if other.game == document.game):
        is_relabelled = other.key == document.key and document.version not in (None, other.version)
        is_same = other.content_hash == document.content_hash or other.content == document.content
        if is_same and not is_relabelled:
            raise KbError(f"{path} is already in the library, as {other.file_name}.")
        if other.key == document.key and document.version and other.version == document.version:
            raise KbError(
                f"{path}: {other.title} already has a version {other.version}. Give it another version or title."
            )


def with_ids(library: Library, document: Document, held: Sequence[Document]) -> list[Document]:
    """Its versions, oldest first, with ids as a build would give them. A version that a build would stop is refused.

    No id is recorded, and a document with no history is left without any.
    """
    versions = [other for other in held if (other.game, other.key) == (document.game, document.key)]
    ledger, done = library.ledgers(document.game).get(document.key, []), list[Document]()
    taken = {row.id for row in ledger}
    for version in oldest_first([*versions, document]) if versions or ledger else ():
        found = identify_entries(
            version if version is document else replace(version, may_withdraw=True), ledger, taken, done
        )
        ledger += found.new_rows
        done.append(found.document)
    return done or [document]
