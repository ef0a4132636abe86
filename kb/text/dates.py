"""A date, however it is written."""

import datetime
import re
from typing import Literal

from kb.text.normalise import fold

DayOrder = Literal["day first", "month first"]

_MONTHS = (
    "january janvier januar|february fevrier februar|march mars marz|april avril|may mai|june juin juni"
    "|july juillet juli|august aout|september septembre|october octobre oktober|november novembre"
    "|december decembre dezember"
)
_MONTH_NUMBERS = {
    name[:size]: at for at, names in enumerate(_MONTHS.split("|"), 1) for name in names.split() for size in (3, 4, 9)
}
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|(?<!\.)\d\d)(?!\d)")
_NAMED = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th|er|\.)? ([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?),? ((?:19|20)\d\d)\b"
)


def today() -> str:
    return datetime.date.today().isoformat()


def order_shown(text: str) -> DayOrder | None:
    """If its first date can be read in only one order, as 16/06/23 can."""
    found = None if _YEAR_FIRST.search(text) else _YEAR_LAST.search(text)
    if not found or len(possible_days(found[0])) != 1 or int(found[1]) == int(found[3]):
        return None
    return "day first" if int(found[1]) > 12 else "month first"


def possible_days(text: str, order: DayOrder | None = None) -> list[str]:
    """Each day, as YYYY-MM-DD, that the first date in the text may be: 3/4/21 has two."""
    text = fold(text)
    readings = []
    if found := _YEAR_FIRST.search(text):
        readings = [(int(found[1]), int(found[2]), int(found[3]))]
    elif found := _NAMED.search(text):
        readings = [(int(found[5]), _MONTH_NUMBERS.get(found[2] or found[3], 0), int(found[1] or found[4]))]
    elif found := _YEAR_LAST.search(text):
        year = int(found[4]) if len(found[4]) == 4 else 1970 + (int(found[4]) + 30) % 100
        readings = [(year, int(found[3]), int(found[1])), (year, int(found[1]), int(found[3]))]
        readings = {"day first": readings[:1], "month first": readings[1:], None: readings}[order]
    return sorted({day for reading in readings if (day := _valid(*reading))})


def _valid(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
