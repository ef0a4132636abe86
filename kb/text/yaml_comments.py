"""Find the comments in YAML, which a parser drops."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

_COMMENT = re.compile(r"#.*")


def comments_in(text: str) -> list[str]:
    """Each comment of valid YAML. A "#" inside a value does not begin one."""
    if "#" not in text:
        return []
    outside_values, end = [], 0
    tokens: Iterable[Any] = yaml.scan(
        text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    )  # the type stubs wrongly allow a mark to be None
    for token in tokens:
        if token.id == "<scalar>":
            start = token.start_mark.index
            if token.style in ("|", ">"):  # a comment may follow that sign, and the value begins on the next line
                start += len(text[start : token.end_mark.index].partition("\n")[0])
            outside_values.append(text[end:start])
            end = token.end_mark.index
    return [comment.rstrip() for comment in _COMMENT.findall("\n".join([*outside_values, text[end:]]))]
