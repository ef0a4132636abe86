"""Find where a YAML comment has cut a ruling's words short."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from kb.library.files import read_text

_KEYS_WITH_PROSE = ("name", "team", "question", "questions", "answer", "text", "old", "new", "source", "reason")


def cut_by_comments(path: Path) -> Iterator[str]:
    """A warning for each such place. YAML reads "table #4 only" as "table", and the rest as a comment."""
    text = read_text(path)
    if "#" not in text:
        return
    lines, key = text.split("\n"), ""
    tokens: Iterable[Any] = yaml.scan(text, yaml.SafeLoader)  # the type stubs wrongly allow a mark to be None
    for before, token in pairwise(tokens):
        if isinstance(before, yaml.KeyToken):
            key = getattr(token, "value", "")
        elif key in _KEYS_WITH_PROSE and token.id == "<scalar>" and token.plain:
            rest = lines[token.end_mark.line][token.end_mark.column :].strip()
            if rest.startswith("#"):
                yield (
                    f"{path}: line {token.end_mark.line + 1}: “{rest}” is read as a comment, and is not published. "
                    f"Put the whole {key.removesuffix('s')} in quotation marks."
                )
