"""The text of JSON or JSON Lines to values, or an error that says where it is wrong."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from kb.errors import KbError
from kb.read.limits import MOST_NESTING, MOST_VALUES, check_count, check_nesting
from kb.read.lists.trees import Value

_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"\s*")
_LAST_WORD = re.compile(r"[\w.+\\-]*\s*")  # what is left of a number, `true` or an escape
_VALUE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[{]|[\w.+-]+', re.DOTALL)


def json_values(text: str) -> list[Value]:
    _check_count(text)
    return list(_values(text))


def _check_count(text: str) -> None:
    """Before it is parsed, because each small value takes far more memory than text."""
    if len(text) > MOST_VALUES:
        count = sum(1 for _ in islice(_VALUE.finditer(text), MOST_VALUES + 1))
        check_count(count, MOST_VALUES, "keys and values")


def _values(text: str) -> Iterator[Value]:
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            if _LAST_WORD.fullmatch(text, error.pos) or error.msg.startswith("Unterminated"):
                raise KbError(f"it is cut short: the JSON breaks off at line {error.lineno}.") from error
            raise KbError(f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from error
        except RecursionError:
            check_nesting(MOST_NESTING + 1)
        yield value
