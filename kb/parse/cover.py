"""The version and date that a document gives for itself, near its start."""

import datetime
import re
from collections.abc import Sequence

from kb.model import Block, Cover, Doubt
from kb.text.normalise import fold

_MONTHS = (
    "january janvier januar|february fevrier februar|march mars marz|april avril|may mai|june juin juni"
    "|july juillet juli|august aout|september septembre|october octobre oktober|november novembre"
    "|december decembre dezember"
)
_MONTH_NUMBERS = {
    name[:size]: at for at, names in enumerate(_MONTHS.split("|"), 1) for name in names.split() for size in (3, 4, 9)
}
_VERSION = re.compile(r"\b(?:version|ver\.?|v\.?|revision) ?:? ?(\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?)\b(?![./-]\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|(?<!\.)\d\d)(?!\d)")
_NAMED = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th|er|\.)? ([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?),? ((?:19|20)\d\d)\b"
)
_OPENING, _SHORT = 10, 14  # blocks, and words in one


def cover(blocks: Sequence[Block], title: str | None) -> tuple[Cover, list[Doubt]]:
    """A date that could be read two ways is reported, and not guessed."""
    first_question = next((at for at, block in enumerate(blocks[:_OPENING]) if "?" in block.text), _OPENING)
    lines = [(block.line, fold(block.text)) for block in blocks[:first_question] if block.text.count(" ") < _SHORT]
    version = next((found[1] for _, text in lines if (found := _VERSION.search(text))), None)
    line, days = next(((line, days) for line, text in lines if (days := _days(text))), (0, []))
    if len(days) > 1:
        return Cover(title, version), [
            Doubt(line, f"its date could be {days[0]} or {days[1]}, so it is not used: give --date")
        ]
    return Cover(title, version, days[0] if days else None), []


def _days(text: str) -> list[str]:
    readings = []
    if found := _YEAR_FIRST.search(text):
        readings = [(int(found[1]), int(found[2]), int(found[3]))]
    elif found := _NAMED.search(text):
        readings = [(int(found[5]), _MONTH_NUMBERS.get(found[2] or found[3], 0), int(found[1] or found[4]))]
    elif found := _YEAR_LAST.search(text):
        year = int(found[4]) if len(found[4]) == 4 else 1970 + (int(found[4]) + 30) % 100
        readings = [(year, int(found[3]), int(found[1])), (year, int(found[1]), int(found[3]))]
    return sorted({day for reading in readings if (day := _valid(*reading))})


def _valid(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
