"""Size limits for one file. Each is many times what a real FAQ has, and keeps reading under 1 GB of memory."""

from kb.errors import KbError
from kb.text.decode import decode

MOST_BYTES = 100_000_000
MOST_TEXT = 10_000_000  # characters, or bytes of a format that is text
MOST_LIST_TEXT = 50_000_000  # bytes of a list, most of which are names of fields, ids and addresses
MOST_UNPACKED = 200_000_000  # bytes inside a DOCX or XLSX file
MOST_XML = 40_000_000  # bytes of XML inside such a file
MOST_PAGES = 2_000
MOST_NESTING = 200  # levels of HTML, XML, JSON or YAML
TOO_DEEP = f"it is nested more than {MOST_NESTING} levels deep."
# Memory use depends more on the number of pieces than on their size.
MOST_LINES = 200_000  # or paragraphs, where there are no lines
MOST_TAGS = 500_000
MOST_XML_TAGS = 1_500_000
MOST_WORDS = 2_000_000  # in a page, where any of them may be an attribute
MOST_MARKS = 200_000  # signs that mean something in Markdown
MOST_TOKENS = 600_000  # of Markdown or CSS. A paragraph or a cell is three
MOST_VALUES = 3_000_000  # of JSON, YAML or XML
MOST_COLUMNS = 2_000  # filled columns of a list. The caches in lists/field_names.py hold twice as many names
MOST_CELLS = 2_000_000  # blank ones included, since a table can claim any number of them


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise KbError(f"it is larger than the limit of {most // 1_000_000} MB.")


def decode_within(content: bytes, most: int) -> str:
    """The text of a file, unless it has more than `most` bytes."""
    check_size(len(content), most)
    return decode(content)


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise KbError(f"it has more than the limit of {most:,} {things}. Split it into several files.")


def check_nesting(depth: int) -> None:
    if depth > MOST_NESTING:
        raise KbError(TOO_DEEP)


class Budget:
    """A running total of the cells and text in a file's tables. Merged cells can make them larger than the file."""

    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: int = 0, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        check_count(self._cells, MOST_CELLS, "cells")
        check_size(self._characters, MOST_TEXT)
