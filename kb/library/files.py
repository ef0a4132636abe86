"""Read the library's YAML files, write files atomically, and name the files of a log."""

import hashlib
import os
import re
import shutil
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from kb.errors import KbError
from kb.text.decode import decode, tidy

Where = tuple[str, ...]
M = TypeVar("M", bound=BaseModel)
_NUMBERED = re.compile(r"([0-9]+)(?:-[0-9a-f]{8})?")


class TextLoader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Every scalar stays text, so that edition 1.10 is not 1.1 and the name "No" is not false."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        return tidy(super().construct_scalar(node))  # an escape such as "\e" can write what a file may not hold

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        mapping: dict[Hashable, Any] = super().construct_mapping(node, deep)
        return mapping


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except KbError as error:
        raise KbError(f"{path}: {error}") from error


def read_yaml(path: Path, known_format: int) -> dict[str, Any]:
    """A YAML file's keys, without `format`, which is checked."""
    return read_with_format(path, known_format)[1]


def read_with_format(path: Path, known_format: int) -> tuple[int, dict[str, Any]]:
    try:
        data = yaml.load(read_text(path), TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise KbError(f"{path}: {line}{error.problem}") from error
    except yaml.YAMLError as error:
        raise KbError(f"{path}: {error}") from error
    if not isinstance(data, dict) or "format" not in data:
        raise KbError(f"{path}: format: missing. The file must begin with `format: {known_format}`.")
    check_format(path, data["format"], known_format)
    return int(data.pop("format")), data


def read_model(path: Path, known_format: int, model: type[M]) -> M:
    return validated(path, model, read_yaml(path, known_format))


def validated(path: Path, model: type[M], data: Mapping[str, Any]) -> M:
    """The data of a file as a record. The error names the file, and the key of each mistake."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        lines = (": ".join(filter(None, [str(path), ".".join(where), what])) for where, what in mistakes(error))
        raise KbError("\n".join(lines)) from error


def check_format(path: Path, found: object, known: int) -> None:
    """Refuse a file whose format is newer than this release's, or is no format at all."""
    if found not in [str(number) for number in range(1, known + 1)]:
        advice = " Upgrade rulings-kb." if str(found).isdecimal() and int(str(found)) > known else ""
        raise KbError(f"{path}: format: this release reads format {known}, not {found}.{advice}")


def mistakes(error: ValidationError) -> list[tuple[Where, str]]:
    """Each mistake's keys, and what is wrong in plain words. A list's items are counted from 1."""
    plain = {
        "extra_forbidden": "not a known key",
        "missing": "missing",
        "string_pattern_mismatch": "has characters that are not allowed here; keys use a-z, 0-9 and hyphens",
        "tuple_type": "must be a list, as in [one, two]",
        "model_type": "must be a mapping of keys to values",
    }
    return [
        (
            tuple(str(key + 1 if isinstance(key, int) else key) for key in mistake["loc"] if key != "[key]"),
            plain.get(mistake["type"]) or mistake["msg"].removeprefix("Value error, "),
        )
        for mistake in error.errors()
    ]


def file_states(files: Iterable[Path | str]) -> list[str]:
    """Each path with its size and time, which tell when it has changed. One that is gone is left out."""
    states = []
    for path in files:
        with suppress(OSError):
            state = os.stat(path)  # noqa: PTH116 (a build takes thousands, and Path objects would be most of the cost)
            states.append(f"{path} {state.st_size} {state.st_mtime_ns}")
    return sorted(states)


def states_under(*folders: Path) -> list[str]:
    return file_states(file for folder in folders for file in files_under(folder))


def files_under(folder: Path | str) -> list[str]:
    """Every file below the folder. `os.walk` would take twice as long."""
    try:
        with os.scandir(folder) as entries:
            found = [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]
    except OSError:
        return []
    return [file for path, is_folder in found for file in (files_under(path) if is_folder else [path])]


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = _staging_path(path)
    try:
        _write(staged, content)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def as_yaml(known_format: int, data: Mapping[str, Any]) -> bytes:
    return yaml.safe_dump({"format": known_format, **data}, allow_unicode=True, sort_keys=False).encode()


def in_order(paths: Iterable[Path]) -> list[Path]:
    """The paths that are named N or N-HASH, oldest first. After a merge two may have the same number."""
    numbered = [(int(found[1]), path.name, path) for path in paths if (found := _NUMBERED.fullmatch(path.stem))]
    return [path for _, _, path in sorted(numbered)]


def next_name(parent: Path, content: bytes) -> str:
    """N-HASH for the folder's next file. The hash keeps apart what two people add to their copies of a library."""
    last = in_order(parent.glob("*"))[-1:]
    number = int(last[0].stem.partition("-")[0]) + 1 if last else 1
    return f"{number}-{hashlib.sha256(content).hexdigest()[:8]}"


def create_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Create the folder with all its files, or not at all."""
    staged = _staging_path(folder)
    staged.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            _write(staged / name, content)
        staged.rename(folder)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def delete_staged(folder: Path) -> None:
    """Delete what killed commands had begun to write, anywhere in this folder. The library must be locked."""
    for path in list(folder.rglob(".*.new")):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _staging_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.new")


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
