"""Find, download and load the embedding model. Without the model, search goes by words alone."""

import hashlib
import logging
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import KbError

if TYPE_CHECKING:
    from kb.index.encoder import Model

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The search weights were fitted to this commit, and a later one would change every vector.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_HUB_TIMEOUT = 5  # seconds to wait for the hub's first answer
_RUNTIME = ("onnxruntime", "tokenizers", "huggingface_hub")  # pyproject.toml says where these are not installed
NO_RUNTIME = (
    "onnxruntime, tokenizers and huggingface-hub are not all installed, as on Python 3.15 or a computer that "
    "onnxruntime has no build for. To search by meaning too, install rulings-kb with 64-bit Python 3.11 to 3.13"
)


class ModelUnavailableError(Exception):
    """The model can't be run on this computer, or has not been downloaded and can't be."""


def setting() -> str:
    """Which model to use: "off", a folder that holds it, or "" for the hub's. Without its runtime it is "off"."""
    return "off" if lacks_runtime() else _requested()


def lacks_runtime() -> bool:
    """Whether the user wants the model, but the packages that run it are not installed."""
    return not _has_runtime() and _requested() != "off"


@cache
def _has_runtime() -> bool:
    return all(map(find_spec, _RUNTIME))


def _requested() -> str:
    value = os.environ.get("KB_MODEL", "").strip()
    return "off" if value.lower() == "off" else value


def load_model(download: bool) -> "Model | None":
    """The model, or None if the user has turned it off."""
    if lacks_runtime():
        raise ModelUnavailableError(NO_RUNTIME)
    chosen = setting()
    if chosen == "off":
        return None
    return _loaded(*(_in_folder(Path(chosen).expanduser()) if chosen else _from_hub(download)))


def name_if_here() -> str | None:
    """The name of the model that would be loaded, without loading or fetching it."""
    chosen = setting()
    try:
        weights, _ = _in_folder(Path(chosen).expanduser()) if chosen else _from_hub(download=False)
    except ModelUnavailableError:
        return None
    return _model_name(weights)


@cache
def _model_name(weights: Path) -> str:
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


@cache
def _loaded(weights: Path, tokenizer: Path) -> "Model":
    from kb.index.encoder import Model  # a command that embeds nothing need not import numpy

    return Model(weights, tokenizer, _model_name(weights))


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((path for path in (folder / _WEIGHTS, folder / Path(_WEIGHTS).name) if path.is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise KbError(
            f"KB_MODEL must be 'off', or a folder with {Path(_WEIGHTS).name} and {_TOKENIZER}; {folder} is not."
        )
    return weights, folder / _TOKENIZER


def _from_hub(download: bool) -> tuple[Path, Path]:
    import huggingface_hub as hub

    for revision in (REVISION, "main"):
        weights, tokenizer = (
            hub.try_to_load_from_cache(REPOSITORY, name, revision=revision) for name in (_WEIGHTS, _TOKENIZER)
        )
        if isinstance(weights, str) and isinstance(tokenizer, str):
            return Path(weights), Path(tokenizer)
    if not download:
        raise ModelUnavailableError("it has not been downloaded")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        revision = _offered_revision()
        fetched = [Path(hub.hf_hub_download(REPOSITORY, name, revision=revision)) for name in (_WEIGHTS, _TOKENIZER)]
        return fetched[0], fetched[1]
    except Exception as error:  # which kind depends on the HTTP library under this version of the hub's client
        raise ModelUnavailableError(f"the Hugging Face hub can't be reached ({type(error).__name__})") from error


def _offered_revision() -> str:
    """The revision to download: the pinned one, unless the hub is a mirror that has only the main branch."""
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    # Ask once with a short limit, because a download retries for a long while before it gives up.
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, _TOKENIZER, revision=REVISION), timeout=_HUB_TIMEOUT)
    except HfHubHTTPError as error:
        if error.response is None or error.response.status_code not in (403, 404):
            raise
        return "main"
    return REVISION
