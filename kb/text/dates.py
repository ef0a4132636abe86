"""Find a date in text, in numbers or with an English, French or German month."""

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
_YEAR_FIRST = re.compile(r"(?<!\d)(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)")
_YEAR_LAST = re.compile(
    r"""(?<![\d.]) (?P<first>\d\d?) (?P<separator>[-/.]) (?P<second>\d\d?) (?P=separator)
    (?P<year> (?:19|20)\d\d | (?<!\.)\d\d ) (?!\d)  # 1.2.10 is a version or a rule, so no short year follows a dot
    """,
    re.VERBOSE,
)
_WITH_MONTH_NAME = re.compile(
    r"""\b (?:
        (?P<day>\d\d?) (?:st|nd|rd|th|er|\.)? [ ] (?P<month>[a-z]{3,9}) \.?           # "3rd may"
        | (?P<month_first>[a-z]{3,9}) \.? [ ] (?P<day_second>\d\d?) (?:st|nd|rd|th)?  # "may 3rd"
    ) ,? [ ] (?P<year>(?:19|20)\d\d) \b""",
    re.VERBOSE,
)


def today() -> str:
    return datetime.date.today().isoformat()


def order_shown(text: str) -> DayOrder | None:
    """The order of day and month in the text's first date, if only one order is possible, as in 16/06/23."""
    found = None if _YEAR_FIRST.search(text) else _YEAR_LAST.search(text)
    if not found or len(possible_days(found[0])) != 1 or int(found["first"]) == int(found["second"]):
        return None
    return "day first" if int(found["first"]) > 12 else "month first"


def possible_days(text: str, order: DayOrder | None = None) -> list[str]:
    """Each day, as YYYY-MM-DD, that the first date in the text may be: 3/4/21 has two."""
    text = fold(text)
    readings = []
    if found := _YEAR_FIRST.search(text):
        readings = [(int(found["year"]), int(found["month"]), int(found["day"]))]
    elif found := _WITH_MONTH_NAME.search(text):
        month = _MONTH_NUMBERS.get(found["month"] or found["month_first"], 0)
        readings = [(int(found["year"]), month, int(found["day"] or found["day_second"]))]
    elif found := _YEAR_LAST.search(text):
        year, first, second = int(found["year"]), int(found["first"]), int(found["second"])
        if len(found["year"]) == 2:
            year += 1900 if year >= 70 else 2000
        readings = [(year, second, first), (year, first, second)]
        readings = {"day first": readings[:1], "month first": readings[1:], None: readings}[order]
    return sorted({day for reading in readings if (day := _iso_date(*reading))})


def _iso_date(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
