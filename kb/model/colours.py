"""A site's own colour, and the shades of it that its pages use. Contrast is measured as WCAG 2 does."""

import re
from dataclasses import dataclass

LEAST_CONTRAST = 4.5
_LEAST_DARK_CONTRAST = 7.0  # light text on a dark page needs more to look as clear
_BLACK, _WHITE = "#000000", "#ffffff"
# Of the backgrounds in site.css that a link may stand on, the darkest by day and the lightest by night.
_LIGHT_PAGE, _DARK_PAGE = "#fde9e9", "#332a0e"
_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")


@dataclass(frozen=True)
class Shades:
    accent: str  # links and buttons
    bar: str  # behind the header's white words


def check_colour(typed: str) -> str:
    """Return the colour as #rrggbb, or refuse one that is too light. The dark scheme lightens any colour to fit."""
    if not (found := _HEX.fullmatch(typed.strip().lower())):
        hint = "" if typed.strip() else ", and in a YAML file it needs those quotation marks"
        raise ValueError(f'must be hexadecimal, as in "#1a5e3a"{hint}')
    digits = found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1])
    colour = f"#{digits}"
    if (measured := contrast(colour, _LIGHT_PAGE)) < LEAST_CONTRAST:
        darker = _shifted_until(colour, _BLACK, _LIGHT_PAGE, LEAST_CONTRAST)
        raise ValueError(
            f"{colour} is too light to read: links on a light page would have a contrast of "
            f"{int(measured * 10) / 10} to 1, and need {LEAST_CONTRAST}. Try {darker}"
        )
    return colour


def light_shades(colour: str) -> Shades:
    return Shades(accent=colour, bar=colour)


def dark_shades(colour: str) -> Shades:
    accent = _shifted_until(colour, _WHITE, _DARK_PAGE, _LEAST_DARK_CONTRAST)
    return Shades(accent=accent, bar=_mixed(colour, _BLACK, 0.35))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _shifted_until(colour: str, towards: str, background: str, least_contrast: float) -> str:
    steps = (_mixed(colour, towards, percent / 100) for percent in range(101))
    return next(step for step in steps if contrast(step, background) >= least_contrast)


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
