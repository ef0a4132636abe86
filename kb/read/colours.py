"""When text has the colour of its background, for every format."""

import colorsys
import re

Rgb = tuple[float, float, float]  # each from 0 to 255

WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)
FAINTEST = 16  # colours that differ by no more than this in every channel can't be told apart


def are_alike(one: Rgb | None, other: Rgb | None) -> bool:
    """None is a colour that can't be known, such as a picture's. Text on it is taken to be visible."""
    if one is None or other is None:
        return False
    return all(abs(first - second) <= FAINTEST for first, second in zip(one, other, strict=True))


def from_hex(digits: str) -> Rgb | None:
    if not re.fullmatch("[0-9A-Fa-f]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def tinted(colour: Rgb | None, tint: float) -> Rgb | None:
    """As Office varies a theme's colour: from -1 for black to 1 for white."""
    if colour is None or not tint:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    lightness += tint * (1 - lightness if tint > 0 else lightness)
    red, green, blue = colorsys.hls_to_rgb(hue, lightness, saturation)
    return red * 255, green * 255, blue * 255
