"""The version and date that a document gives for itself, near its start."""

import re
from collections.abc import Sequence

from kb.model import Block, Cover, Doubt
from kb.text.dates import possible_days
from kb.text.normalise import fold

_VERSION = re.compile(r"\b(?:version|ver\.?|v\.?|revision) ?:? ?(\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?)\b(?![./-]\d)")
_OPENING, _SHORT = 10, 14  # blocks, and words in one


def cover(blocks: Sequence[Block], title: str | None) -> tuple[Cover, list[Doubt]]:
    """A date that could be read two ways is reported, and not guessed."""
    first_question = next((at for at, block in enumerate(blocks[:_OPENING]) if "?" in block.text), _OPENING)
    lines = [(block.line, fold(block.text)) for block in blocks[:first_question] if block.text.count(" ") < _SHORT]
    version = next((found[1] for _, text in lines if (found := _VERSION.search(text))), None)
    line, days = next(((line, days) for line, text in lines if (days := possible_days(text))), (0, []))
    if len(days) > 1:
        return Cover(title, version), [
            Doubt(line, f"its date could be {days[0]} or {days[1]}, so it is not used: give --date")
        ]
    return Cover(title, version, days[0] if days else None), []
