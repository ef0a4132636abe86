"""Embed new passages in the background, so that a server starts and publishes quickly."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from kb.errors import KbError
from kb.index import embed
from kb.pipeline.progress import ProgressLines
from kb.pipeline.waking import LOOK_EVERY
from kb.store import cache
from kb.store import file as database
from kb.store.vectors import Waiting
from kb.store.writing import writing

RETRY_AFTER = 300  # seconds
_HEAD_START = 1  # seconds that the first searches of a new build have the processor to themselves
_BATCH = 32  # texts in a batch. Stopping the server waits for one batch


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
