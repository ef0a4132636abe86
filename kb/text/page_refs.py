"""References to rulebook pages, which the parser collects and the linker marks up."""

import re

_RANGE = r"\d{1,4}(?: ?[-–] ?\d{1,4})?(?![\d+%\"”])"
NUMBERS = rf"{_RANGE}(?:(?:, ?| and | & ){_RANGE}(?! ?[^\W\d]))*"
IN_TEXT = re.compile(rf"[Pp](?<![\w.].)(?i:ages? ?|gs?\.? ?|p?\. ?)(?P<numbers>{NUMBERS})")
# OCR reads the P of a heading as F, or as the Cyrillic or Greek letter that looks like it.
ENDS_HEADING = re.compile(rf" ?\((?:pages?|pgs?|[pрρ]{{1,2}}|f(?=\.))\.? ?(?P<numbers>{NUMBERS})\) ?:?$", re.IGNORECASE)
# "Page 14, Size", "p. 14 – Size" and "Rulebook p. 14 “Size”".
OPENS_HEADING = re.compile(
    r"(?:(?:\w+ )?\w*(?:book|codex|manual),? )?(?:pages?|pgs?\.?|pp?\.|seite|p[áa]g(?:ina|\.)) ?"
    rf"(?P<numbers>{NUMBERS})(?: ?[,:–—-] ?|(?: \([^()]{{1,60}}\))? (?=[“«]))",
    re.IGNORECASE,
)
_LONGEST_RANGE = 100


def expand(numbers: str) -> list[int]:
    """ "17-19, 24" is 17, 18, 19 and 24. Printers shorten 126-129 to 126-29."""
    pages: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", numbers):
        start, end = int(first), int(first[: max(0, len(first) - len(last))] + last)
        pages += range(start, end + 1) if 0 <= end - start <= _LONGEST_RANGE else [start]
    return pages


def cited(text: str) -> list[int]:
    return [page for match in IN_TEXT.finditer(text) for page in expand(match["numbers"])]
