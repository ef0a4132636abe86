"""Decode a file's bytes, whatever their encoding, and clean up the text."""

import re
import unicodedata

import chardet

from kb.errors import KbError

_LIKE_ASCII = ("utf-7", "hz")  # never guessed, since their escapes, "+" and "~", are common in rules
_LINE_END = re.compile(r"\r\r?\n|\r")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")  # in text saved from a terminal
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile(
    r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufdd0-\ufdef\ufeff\ud800-\udfff\ufffe\uffff]"
)
_ODD_SPACE = re.compile(r"[\x0b\x0c\u00a0\u2000-\u200a\u2028\u2029\u202f]")
_SOFT_BREAK = re.compile(r"\u00ad *\n *([^\W\d_]+[.,;:!?)*_]*) *")


def decode(content: bytes) -> str:
    """The text, with plain spaces, "\\n" for line ends, and nothing invisible.

    chardet goes by a byte order mark or by the encoding that a page declares, and otherwise by the bytes.
    """
    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, prefer_superset=True, compat_names=False, exclude_encodings=_LIKE_ASCII
    )["encoding"]
    if encoding is None:
        raise KbError("it is a binary file, not text.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = f"cut short or damaged at line {line}: not valid {error.encoding.upper()}"
        raise KbError(f"it is a binary file, or text that is {cause}.") from error
    if not (text := tidy(text)).strip():
        raise KbError("it is empty.")
    return text


def tidy(text: str) -> str:
    """Normalise line ends, spaces and accents, and remove control and invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    text = _LINE_END.sub("\n", _COLOUR_CODE.sub("", text))
    # Rejoin a word that a soft hyphen broke on its first line, so that line numbers don't change.
    text = _SOFT_BREAK.sub(r"\1\n", text)
    text = _INVISIBLE.sub("", _CONTROL.sub("", text))
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", text))


def raised_or_lowered(digits: str, tag: str) -> str:
    """Write the digits of a `sup` or `sub` element as superscripts or subscripts, so that 2² does not read as 22."""
    return digits.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹" if tag == "sup" else "₀₁₂₃₄₅₆₇₈₉"))
