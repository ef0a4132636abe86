"""Write a list item's number as its document does, since the text may refer to "step b" or "step iv"."""

from string import ascii_lowercase

BULLET = "•"

_ROMAN = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_MOST_ROMAN = 399


def counter(number: int, kind: str) -> str:
    """A number in letters, Roman numerals or digits. `kind` is "a", "A", "i" or "I", and anything else means digits."""
    if kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
        text = ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number <= _MOST_ROMAN:
        text = _roman(number)
    else:
        return str(number)
    return text.upper() if kind.isupper() else text


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text
