"""Embed a build's passages: at once for `kb build`, and in the background for a server, so that it starts quickly."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import KbError
from kb.index import embed
from kb.pipeline.progress import Progress, ProgressLines
from kb.pipeline.waking import LOOK_EVERY
from kb.store import cache
from kb.store import file as database
from kb.store.vectors import Waiting, waiting
from kb.store.writing import RowWriter, writing

if TYPE_CHECKING:
    from kb.index.encoder import Model

RETRY_AFTER = 300  # seconds
_HEAD_START = 1  # seconds that the first searches of a new build have the processor to themselves
_BATCH = 32  # texts in a batch. Stopping the server waits for one batch


class Embedder:
    """Embeds what a build's new passages need, or leaves it for `later`."""

    def __init__(self, progress: Progress, later: bool) -> None:
        self.is_off = embed.setting() == "off"
        self._progress = progress
        self._model = None if later or self.is_off else _model(progress)
        self.model_name: str | None = None
        if not self.is_off:
            self.model_name = self._model.name if self._model else embed.name_if_here()

    def fill(self, writer: RowWriter, last_database: Path | None) -> None:
        """Copy the vectors of `last_database`, if one is given, and embed the texts that still have none."""
        writer.set_model(self.model_name)
        if last_database and embed.lacks_runtime():  # only in a build from nothing, so that it is said once
            self._progress.warn(f"Search will go by words alone, without the embedding model: {embed.NO_RUNTIME}.")
        if self.model_name and last_database:
            writer.add_vectors(self.model_name, database.stored_vectors(last_database, self.model_name))
        if self._model:
            texts = {key: text for game_texts in waiting(writer.db).values() for key, text in game_texts.items()}
            embedded = self._progress.track(self._model.embed_all(texts.values()), "Embedding", len(texts))
            writer.add_vectors(self._model.name, dict(zip(texts, embedded, strict=True)))


def _model(progress: Progress) -> "Model | None":
    try:
        return embed.load_model(download=True)
    except embed.ModelUnavailableError as error:
        progress.warn(f"Search will go by words alone, without the embedding model: {error}.")
        return None


@contextmanager
def embedding_in_background(db: Path, say: Callable[[str], None], rebuilt: threading.Event) -> Iterator[None]:
    """Adds the vectors that the database lacks whenever `rebuilt` is set, and keeps asking for a missing model."""
    stop = threading.Event()
    if embed.setting() != "off":
        threading.Thread(target=_keep_embedded, args=[db, say, rebuilt, stop], name="embedder", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        rebuilt.set()


def _keep_embedded(db: Path, say: Callable[[str], None], rebuilt: threading.Event, stop: threading.Event) -> None:
    pause, complaint = _HEAD_START, None
    while not stop.wait(pause):
        pause = _HEAD_START
        try:
            if texts := database.unembedded(db):
                _embed(texts, db, say, stop)
            else:
                rebuilt.wait(LOOK_EVERY)
                rebuilt.clear()
        except Exception as error:  # whatever it was, search by words goes on, and this is tried again
            if str(error) != complaint and not stop.is_set():
                say(f"Warning: Search goes by words alone until the new text can be embedded: {error}.")
            pause, complaint = RETRY_AFTER, str(error)


def _embed(by_game: Waiting, db: Path, say: Callable[[str], None], stop: threading.Event) -> None:
    """Embed the waiting texts, and publish each game as soon as it is done, the smallest first.

    No lock is held while embedding, so a build may run meanwhile. The next round finds the texts that it adds.
    """
    model = embed.load_model(download=True)
    assert model

    def embedded(texts: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
        keys = list(texts)
        for start in range(0, len(keys), _BATCH):
            if stop.is_set():
                return
            batch = keys[start : start + _BATCH]
            yield from zip(batch, model.embed_all((texts[key] for key in batch), spare_cores=1), strict=True)

    for game, texts in by_game.items():
        vectors = dict(ProgressLines(say).track(embedded(texts), f"Embedding {game}", len(texts)))
        if stop.is_set():
            return
        _publish(db, model.name, vectors)
    say("The new text is embedded, and search goes by meaning too.")


def _publish(db: Path, model: str, vectors: Mapping[str, bytes]) -> None:
    with database.locked(db):
        settings = cache.settings_of(db)
        with writing(db) as writer:
            if writer.db.execute("SELECT model FROM build").fetchone()[0] not in (None, model):
                raise KbError(f"{db} was built with another model. Run `kb build`")
            writer.add_vectors(model, vectors)
        if settings:
            with cache.keeping(db, settings):
                pass  # opening the cache records this write, so that the next build need not start from nothing
