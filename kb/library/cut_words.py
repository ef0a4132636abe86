"""Find where a YAML comment has cut a ruling's words short."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import yaml

from kb.library.files import read_text

_KEYS_WITH_PROSE = ("name", "team", "question", "questions", "answer", "text", "old", "new", "source", "reason")


def cut_by_comments(path: Path) -> Iterator[str]:
    """A warning for each such place. YAML reads "table #4 only" as "table", and the rest as a comment."""
    text = read_text(path)
    if "#" not in text:
        return
    lines, key = text.split("\n"), ""
    for before, token in pairwise(yaml.scan(text, yaml.SafeLoader)):
        if isinstance(before, yaml.KeyToken):
            key = getattr(token, "value", "")
        elif key in _KEYS_WITH_PROSE and isinstance(token, yaml.ScalarToken) and token.plain:
            rest = lines[token.end_mark.line][token.end_mark.column :].strip()
            if rest.startswith("#"):
                yield (
                    f"{path}: line {token.end_mark.line + 1}: “{rest}” is read as a comment, and is not published. "
                    f"Put the whole {key.removesuffix('s')} in quotation marks."
                )
