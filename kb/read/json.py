"""Read JSON or JSON Lines. An error says where the file is wrong."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from kb.errors import KbError
from kb.read.contents import Contents
from kb.read.limits import MOST_LIST_TEXT, MOST_VALUES, TOO_DEEP, check_count, decode_within
from kb.read.lists.trees import Value, tree_tables

_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_LAST_WORD = re.compile(r"[\w.+\\-]*\s*")  # a number, `true` or an escape that the file's end cuts off
_VALUE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[{]|[\w.+-]+', re.DOTALL)  # a string, an opening bracket or a bare word


def load(content: bytes) -> Contents:
    return Contents([], tree_tables(values(content)))


def values(content: bytes) -> list[Value]:
    text = decode_within(content, MOST_LIST_TEXT)
    _check_count(text)
    return list(_parse(text))


def _check_count(text: str) -> None:
    """Count the values before parsing, because each small value takes far more memory than its text."""
    if len(text) > MOST_VALUES:
        count = sum(1 for _ in islice(_VALUE.finditer(text), MOST_VALUES + 1))
        check_count(count, MOST_VALUES, "keys and values")


def _parse(text: str) -> Iterator[Value]:
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            if _LAST_WORD.fullmatch(text, error.pos) or error.msg.startswith("Unterminated"):
                raise KbError(f"it is cut short: the JSON breaks off at line {error.lineno}.") from error
            raise KbError(f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from error
        except RecursionError:
            raise KbError(TOO_DEEP) from None
        yield value
