"""Convert the characters that Word inserts from symbol fonts, such as Symbol and Wingdings, to Unicode."""

import re
import unicodedata
from string import ascii_lowercase, ascii_uppercase, digits

# Stands for a symbol that is not known. Readers see it, and `kb check` reports each ruling that has one.
_UNKNOWN = "\ufffd"
_PRIVATE_USE_OFFSET = 0xF000  # Word may add this to a symbol's code


def _from_code(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


# By font and code: the symbols that rules use. Look-alikes share one character that common fonts have.
_FONTS: dict[str, dict[int, str]] = {
    "symbol": {
        **{ord(same): same for same in digits + " !#%&()+,./:;<=>?[]_{|}"},
        **dict(zip(map(ord, ascii_uppercase), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
        **dict(zip(map(ord, ascii_lowercase), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
        **{0x2A: "∗", 0x2D: "−", 0x7E: "∼", 0xD6: "√", 0xD7: "⋅", 0xE0: "◊", 0xE5: "∑"},
        **_from_code(0xA2, "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
        **_from_code(0xC4, "⊗⊕∅"),
        **_from_code(0xD2, "®©™"),
        **_from_code(0xDB, "⇔⇐⇑⇒⇓"),
    },
    "wingdings": {
        **{0x20: " ", 0x9E: "·", 0x9F: "•", 0xA0: "▪", 0xA1: "○", 0xA7: "▪", 0xA8: "◻", 0xD7: "⮘", 0xD8: "➢"},
        **_from_code(0x45, "☜☞☝☟"),
        **_from_code(0x4A, "☺😐☹💣☠"),
        **_from_code(0x6C, "●❍■□□❑❒⬧⧫◆❖⬥⌧"),
        **_from_code(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
        **_from_code(0xAA, "✦★✶✴✹✵"),
        **_from_code(0xDF, "←→↑↓↖↗↙↘" * 2),  # thin, then thick
        **_from_code(0xEF, "⇦⇨⇧⇩⬄⇳"),
        **_from_code(0xFB, "✗✓☒☑"),
    },
    "wingdings 2": {0xA3: "□", **_from_code(0x4F, "✗✓☒☑☒☒")},
    "wingdings 3": {**_from_code(0x21, "←→↑↓"), **_from_code(0x70, "▲▼△▽◀▶◁▷")},
    "webdings": {0x3D: "●", 0x61: "✔", 0x63: "□", 0x67: "■", 0x72: "✕", **_from_code(0x33, "◀▶▲▼")},
}


def symbol_character(font: str, hex_code: str) -> str:
    """The character of a <w:sym> element, or a visible stand-in: dropping it could change what a rule says."""
    if not re.fullmatch("[0-9A-Fa-f]{2,4}", hex_code):
        return _UNKNOWN
    code = int(hex_code, 16)
    if code >= _PRIVATE_USE_OFFSET and code - _PRIVATE_USE_OFFSET <= 0xFF:
        code -= _PRIVATE_USE_OFFSET
    if code <= 0xFF:
        return _FONTS.get(font.lower(), {}).get(code, _UNKNOWN)
    # A higher code is Unicode's own, as in a font such as Segoe UI Symbol.
    is_printable = not unicodedata.category(chr(code)).startswith("C")
    return chr(code) if is_printable else _UNKNOWN
