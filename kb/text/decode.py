"""Bytes to text, however the file was saved."""

import codecs
import re
import unicodedata

from kb.errors import KbError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END = re.compile(r"\r\r?\n|\r")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")  # in text saved from a terminal
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile(
    r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufdd0-\ufdef\ufeff\ud800-\udfff\ufffe\uffff]"
)
_ODD_SPACE = re.compile(r"[\x0b\x0c\u00a0\u2000-\u200a\u2028\u2029\u202f]")
_MULTIBYTE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


def decode(content: bytes) -> str:
    """The text, with plain spaces, "\\n" for line ends, and nothing invisible."""
    text = _COLOUR_CODE.sub("", _characters(content))
    if "\x00" in text or len(_CONTROL.findall(text)) > max(2, len(text) // 100):
        raise KbError("it is a binary file, not text.")
    if not (text := tidy(text)).strip():
        raise KbError("it is empty.")
    return text


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize(
        "NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _CONTROL.sub("", _LINE_END.sub("\n", text))))
    )


def _characters(content: bytes) -> str:
    encoding = next((name for bom, name in _BOMS if content.startswith(bom)), None) or _unmarked_utf16(content)
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # Read as Windows-1252, a damaged UTF-8 file would be garbled quietly.
        if not encoding and len(_MULTIBYTE.findall(content)) <= content.decode(errors="replace").count("\ufffd"):
            return content.decode("cp1252", errors="replace")
        line = content.count(b"\n", 0, error.start) + 1
        raise KbError(f"it is cut short or damaged at line {line}: not valid {error.encoding.upper()}.") from error


def _unmarked_utf16(content: bytes) -> str | None:
    """In UTF-16, Latin text has a zero in every other byte."""
    even, odd = content[0:2000:2], content[1:2000:2]
    if odd.count(0) > len(odd) / 2 and even.count(0) < len(even) / 10:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and odd.count(0) < len(odd) / 10:
        return "utf-16-be"
    return None


def raised_or_lowered(digits: str, tag: str) -> str:
    """The digits of a `sup` or `sub` element, so that 2² does not read as 22."""
    return digits.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹" if tag == "sup" else "₀₁₂₃₄₅₆₇₈₉"))
