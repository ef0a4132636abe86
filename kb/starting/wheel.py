"""Pack the program that is running as a wheel. An installed package has no build files for a build tool to use."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from kb.library.folder import PACKAGE, STARTER
from kb.model.corrections import is_from_editor
from kb.model.event_file import is_event

# Only these are packed: in a clone, the starter library may also hold its user's documents and edits.
_STARTER_FILES = ("*/*.yml", "*/ledger/**/*.tsv", "*/digest/*.digest.md")
_WHEEL_METADATA = b"Wheel-Version: 1.0\nGenerator: rulings-kb\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def installed_wheel() -> tuple[str, bytes]:
    """The wheel's file name and its content."""
    installed = distribution("rulings-kb")
    stem = f"rulings_kb-{installed.version}"
    files = {name: path.read_bytes() for name, path in sorted(_package_files().items())}
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL_METADATA
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return f"{stem}-py3-none-any.whl", packed.getvalue()


def _package_files() -> dict[str, Path]:
    """The files to pack, by their names in a wheel. A clone keeps the starter library and metadata outside kb/."""
    files = {"kb/metadata.yml": PACKAGE.parent / "metadata.yml"}
    for path in filter(Path.is_file, PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        if not any(part.startswith(".") or part == "__pycache__" for part in parts):
            files["/".join(["kb", *parts])] = path
    for path in (path for pattern in _STARTER_FILES for path in STARTER.glob(pattern)):
        is_built_in = (STARTER / path.relative_to(STARTER).parts[0] / "digest").is_dir()
        if is_built_in and not (is_event(path.name) or is_from_editor(path.name)):
            files[f"kb/starter/{path.relative_to(STARTER).as_posix()}"] = path
    return files


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
