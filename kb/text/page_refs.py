"""References to rulebook pages, which the parser collects and the linker marks up."""

import re

_RANGE = r"\d{1,4}(?: ?[-–] ?\d{1,4})?(?![\d+%\"”])"  # "17" or "17-19", but not "4+", "50%" or inches
NUMBERS = rf"{_RANGE}(?:(?:, ?| and | & ){_RANGE}(?! ?[^\W\d]))*"  # "17-19, 24 and 30"
# "page 14", "pg. 14", "pp. 14-15". The P comes before the look-behind, since a search for a letter is faster.
IN_TEXT = re.compile(rf"[Pp](?<![\w.].)(?i:ages? ?|gs?\.? ?|p?\. ?)(?P<numbers>{NUMBERS})")
# OCR reads the P of a heading as F, or as the Cyrillic or Greek letter that looks like it.
_MISREAD_PAGE_WORD = r"(?:pages?|pgs?|[pрρ]{1,2}|f(?=\.))"
ENDS_HEADING = re.compile(rf" ?\({_MISREAD_PAGE_WORD}\.? ?(?P<numbers>{NUMBERS})\) ?:?$", re.IGNORECASE)  # "(p. 14)"
_BOOK = r"(?:\w+ )?\w*(?:book|codex|manual),? "
_PAGE_WORD = r"(?:pages?|pgs?\.?|pp?\.|seite|p[áa]g(?:ina|\.))"
_BEFORE_NAME = r"(?: ?[,:–—-] ?|(?: \([^()]{1,60}\))? (?=[“«]))"  # a separator, or a space before a quoted name
# "Page 14, Size", "p. 14 – Size" and "Rulebook p. 14 “Size”".
OPENS_HEADING = re.compile(rf"(?:{_BOOK})?{_PAGE_WORD} ?(?P<numbers>{NUMBERS}){_BEFORE_NAME}", re.IGNORECASE)
_LONGEST_RANGE = 100


def expand(numbers: str) -> list[int]:
    """List the pages: "17-19, 24" gives 17, 18, 19 and 24. Printers shorten 126-129 to 126-29."""
    pages: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", numbers):
        start, end = int(first), int(first[: max(0, len(first) - len(last))] + last)
        pages += range(start, end + 1) if 0 <= end - start <= _LONGEST_RANGE else [start]
    return pages


def cited(text: str) -> list[int]:
    return [page for match in IN_TEXT.finditer(text) for page in expand(match["numbers"])]


def is_only_page(heading: str) -> bool:
    """Whether a heading gives a page and no name, as "Page 14" does."""
    return bool(OPENS_HEADING.fullmatch(heading.rstrip(",:") + ":"))
