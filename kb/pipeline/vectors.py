"""Embed a build's passages, unless a server will do that later: see `embed_later.py`."""

from pathlib import Path
from typing import TYPE_CHECKING

from kb.index import embed
from kb.pipeline.progress import Progress
from kb.store import file as database
from kb.store.vectors import waiting
from kb.store.writing import RowWriter

if TYPE_CHECKING:
    from kb.index.encoder import Model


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
