"""Read a column of dates in one order of day and month, and find the date in a ruling's references."""

import datetime
import re
from collections.abc import Callable

from kb.model.lists import FieldRole
from kb.read.lists.columns import Column
from kb.text.dates import DayOrder, order_shown, possible_days

_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")  # a spreadsheet's days since 1899
_SECONDS = re.compile(r"(\d{9,10})(?:\d{3})?")  # Unix time, in seconds or milliseconds
_COMPACT = re.compile(r"(?<![\w/=-])((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)")  # 20081105, but not inside an address or a code
_ADDRESS = re.compile(r"https?://\S+")
_CHOSEN: dict[FieldRole, DayOrder] = {"day-first date": "day first", "month-first date": "month first"}


def day_reader(column: Column, role: FieldRole) -> Callable[[str], str | None]:
    """A function from one of the column's values to an ISO date, or None.

    One date such as 16/06/2023 shows how the others are written. Without one, 04/10/2014 gives no day.
    """
    orders = {order_shown(value) for values in column.counts for value in values} - {None}
    order = _CHOSEN.get(role) or (orders.pop() if len(orders) == 1 else None)

    def day(value: str) -> str | None:
        if serial := _SERIAL.fullmatch(value):
            return (datetime.date(1899, 12, 30) + datetime.timedelta(int(serial[1]))).isoformat()
        if seconds := _SECONDS.fullmatch(value):
            return datetime.datetime.fromtimestamp(int(seconds[1]), datetime.UTC).date().isoformat()
        days = possible_days(_COMPACT.sub(r"\1-\2-\3", value), order)
        return days[0] if len(days) == 1 else None

    return day


def day_in_references(references: str) -> str | None:
    """The latest date in references such as "LSJ 20081105 · ANK 20181110". Digits in an address don't count."""
    parts = _COMPACT.sub(r"\1-\2-\3", _ADDRESS.sub("", references)).split(" · ")
    return max((days[0] for part in parts if len(days := possible_days(part)) == 1), default=None)
