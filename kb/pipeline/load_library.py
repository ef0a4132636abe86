"""From a library to its documents, each with its versions in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from kb.errors import KbError
from kb.history.versions import oldest_first
from kb.library.folder import Library
from kb.library.identify import Source
from kb.model import Document
from kb.model.pack import Pack
from kb.pipeline.load_event import misplaced
from kb.pipeline.progress import Progress
from kb.pipeline.renames import following_renames

Read = Callable[[Source], Document]
Versions = dict[str, list[Document]]  # by document: its versions, oldest first


def read_and_parse(sources: Iterable[Source], read: Read, allow_withdrawals: bool) -> list[tuple[Source, Document]]:
    """Every bad document is reported, not just the first."""
    read_as, failures = [], []
    for source in sources:
        source = replace(source, may_withdraw=source.may_withdraw or allow_withdrawals)
        try:
            read_as.append((source, read(source)))
        except KbError as error:
            failures.append(str(error))
    if failures := failures or list(misplaced(read_as)):
        raise KbError("\n".join([*failures, "Nothing was built. Mend or remove the above, and build again."]))
    return read_as


def group_versions(
    read_as: list[tuple[Source, Document]], library: Library, packs: Mapping[str, Pack], read: Read, progress: Progress
) -> dict[str, Versions]:
    """By game, and with the versions that only the archive still has."""
    games: dict[str, Versions] = defaultdict(lambda: defaultdict(list))
    for source, document in following_renames(read_as, library, packs, read):
        versions = games[document.game][document.key]
        if twin := next((d for d in versions if _is_same_version(d, document)), None):
            progress.warn(f"{source.path} is the same as {twin.file_name}, and is read only once.")
        else:
            versions.append(document)
    return {
        game: {key: _with_archived(versions, library, read) for key, versions in sorted(games[game].items())}
        for game in sorted(games)
    }


def _is_same_version(one: Document, other: Document) -> bool:
    return one.content_hash == other.content_hash and (
        one.version == other.version or None in (one.version, other.version)
    )


def _with_archived(present: list[Document], library: Library, read: Read) -> list[Document]:
    """A version that was overwritten lives on in the archive, so that links to its rulings still answer."""
    held = {document.content_hash for document in present}
    archived = library.archived(present[0])
    gone = [source for content_hash, source in archived.items() if content_hash not in held]
    # Of two files that arrive together, an edited copy has lost its date, and so comes after the one that has it.
    arrival = {content_hash: (at, False) for at, content_hash in enumerate(archived)}
    present = sorted(
        present, key=lambda d: arrival.get(d.content_hash, (len(arrival), d.described and not (d.date or d.version)))
    )
    earlier = list(map(read, gone))
    # A label names one version. Where the library has given it to another file, the old copy goes by its hash.
    labels = [document.version for document in (*earlier, *present)]
    return [
        *(replace(d, version=None) if d.version in labels[at + 1 :] else d for at, d in enumerate(earlier)),
        *oldest_first(present),
    ]
