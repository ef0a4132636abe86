"""Work out one file's game, key and description: from what its user gave, from a pack, or else from its name.

Whether it is a version of a document that the library already has is for `kb.pipeline.resolver` to decide.
"""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import fill

from kb.library.names import key_of, without_copy_mark
from kb.model import UNSTATED, Document
from kb.model.lists import FieldRole
from kb.model.pack import NO_PACK, Description, KnownDocument, Pack
from kb.text.decode import tidy
from kb.text.fingerprint import content_hash, resemblance, sketch

SKETCH_SIZE = 48
# Two FAQs of one game share a fifth of their wording; two versions of one FAQ share most of it.
SAME_DOCUMENT = 0.7


@dataclass(frozen=True)
class Source:
    """A file in the library, and all that is known of it before it is opened."""

    path: Path
    said: Description = field(default_factory=Description)  # as its user or its record gave it
    game: str | None = None  # if someone named it
    key: str | None = None
    folder: str | None = None  # the game whose folder it lies in
    restates: str | None = None
    may_withdraw: bool = field(default=False, repr=False)
    follows: tuple[str, ...] = ()  # the hashes and labels of the versions whose fixes carry over to it
    choices: tuple[tuple[str, FieldRole], ...] = ()  # the roles of its fields, where they are not yet in its pack
    # The hash that these bytes were first archived under. A better reader may find other text in them.
    first_hash: str = field(default="", repr=False)
    fault: str = field(default="", repr=False)  # why it can't be read, if its record is bad


def identify(source: Source, content: bytes, text: str, packs: Mapping[str, Pack]) -> Document:
    text_hash, said = source.first_hash or content_hash(text), source.said
    candidates = {game: pack for game, pack in packs.items() if source.game in (None, game) and not source.restates}
    game, key = _recognise(text_hash, text, candidates) or (None, None)
    recognised = key is not None and source.key in (None, key)
    stem = without_copy_mark(source.path.stem)
    game = game or source.game or source.folder or key_of(stem)
    pack = packs.get(game, NO_PACK)
    key = source.key or key or key_for(said.title or stem, said.edition, pack)
    known = pack.documents.get(key, KnownDocument())
    exact = said_by_pack(pack, key, text_hash)
    return Document(
        game=game,
        key=key,
        edition=said.edition or known.edition or UNSTATED,
        title=tidy(said.title or known.title or stem),
        file_name=source.path.name,
        content=content,
        content_hash=text_hash,
        version=said.version or exact.version,
        date=said.date or exact.date,
        authority=said.authority or known.authority or "official",
        described=recognised or known.hash is None,
        may_withdraw=source.may_withdraw,
        seen=day_saved(source.path),
        restates=source.restates,
        caveats=known.caveats if recognised or known.hash is None else (),
    )


def recognition_keys(text: str) -> str:
    """The `hash` and `sketch` by which a pack recognises this text, indented to be pasted under its document's key."""
    values = " ".join(f"{value:x}" for value in sketch(text, SKETCH_SIZE))
    margin = " " * 6
    wrapped = fill(values, 120, initial_indent=margin, subsequent_indent=margin)
    return f"    hash: {content_hash(text)}\n    sketch: >-\n{wrapped}"


def said_by_pack(pack: Pack, key: str, text_hash: str) -> Description:
    """The pack's description of a document. An edited copy gets no version or date, since those may be wrong."""
    known = pack.documents.get(key, KnownDocument())
    return known if known.hash in (None, text_hash) else known.model_copy(update={"version": None, "date": None})


def day_saved(path: Path) -> str:
    return datetime.date.fromtimestamp(path.stat().st_mtime).isoformat()


def key_for(title: str, edition: str | None, pack: Pack) -> str:
    """The key for a title and edition. Documents that share both are versions of each other."""
    same = (key for key, known in pack.documents.items() if (known.title, known.edition) == (title, edition))
    return next(same, key_of(f"{title} {edition or ''}"))


def _recognise(text_hash: str, text: str, packs: Mapping[str, Pack]) -> tuple[str, str] | None:
    """The game and key of the pack's document that has this hash, or else whose sketch is close enough."""
    known = {(game, key): document for game, pack in packs.items() for key, document in pack.documents.items()}
    if exact := next((place for place, document in known.items() if document.hash == text_hash), None):
        return exact
    sketches = {place: [int(value, 16) for value in d.sketch.split()] for place, d in known.items() if d.sketch}
    text_sketch = sketch(text, SKETCH_SIZE) if sketches else ()
    likeness = {place: resemblance(text_sketch, other, SKETCH_SIZE) for place, other in sketches.items()}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= SAME_DOCUMENT else None
