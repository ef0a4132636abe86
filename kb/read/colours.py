"""Compare colours, to find text in the colour of its background. Every file format uses this."""

import colorsys
import re

Rgb = tuple[float, float, float]  # each from 0 to 255

WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)
LEAST_CONTRAST = 16  # colours that differ by no more than this in every channel can't be told apart


def are_alike(one: Rgb | None, other: Rgb | None) -> bool:
    """Whether two colours look the same. None is an unknown colour, such as a picture's, and is like no other."""
    if one is None or other is None:
        return False
    return all(abs(first - second) <= LEAST_CONTRAST for first, second in zip(one, other, strict=True))


def from_hex(digits: str) -> Rgb | None:
    if not re.fullmatch("[0-9A-Fa-f]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def tinted(colour: Rgb | None, tint: float) -> Rgb | None:
    """Darken or lighten a theme's colour as Office does. `tint` goes from -1 for black to 1 for white."""
    if colour is None or not tint:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    lightness += tint * (1 - lightness if tint > 0 else lightness)
    red, green, blue = colorsys.hls_to_rgb(hue, lightness, saturation)
    return red * 255, green * 255, blue * 255
