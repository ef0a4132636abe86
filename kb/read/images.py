"""Decode a raster image and encode it afresh, so that nothing but its pixels is ever published."""

import io
from typing import TYPE_CHECKING

from kb.errors import KbError

if TYPE_CHECKING:  # Pillow is imported where it is used, since most builds have no picture
    from PIL import Image

MOST_BYTES, MOST_PIXELS = 10_000_000, 25_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_CARD_SIDE = 700  # pixels: a card's small print can still be read
_LOGO_SIDE = 512
_SAFE_SHARE = 0.6  # of an app's icon. A phone may cut the rest off


def card_picture(content: bytes) -> bytes:
    """A card's picture, scaled down, as WebP."""
    return _encoded(_decoded(content, _CARD_SIDE), "WEBP", quality=80, method=2)


def logo(content: bytes) -> bytes:
    """The site's logo, scaled down, as PNG."""
    return _encoded(_decoded(content, _LOGO_SIDE), "PNG")


def icons(content: bytes, colour: str) -> dict[str, bytes]:
    """The app's icons, by file name. The small one is the logo alone, and the large one has it on the site's colour."""
    image = _decoded(content, _LOGO_SIDE).convert("RGBA")
    return {
        "icon-192.png": _encoded(_centred(image, 192, 1, "#00000000"), "PNG"),
        "icon-512.png": _encoded(_centred(image, 512, _SAFE_SHARE, colour), "PNG"),
    }


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise KbError(f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB for a picture.")


def _decoded(content: bytes, longest_side: int) -> "Image.Image":
    from PIL import Image, ImageOps

    check_size(len(content))
    too_many_pixels = f"it has more than the limit of {MOST_PIXELS // 1_000_000} million pixels."
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise KbError(too_many_pixels)
            opened.draft(None, (longest_side, longest_side))  # a JPEG is then decoded at a smaller size
            upright = ImageOps.exif_transpose(opened) or opened
            image = upright.convert("RGBA" if opened.has_transparency_data else "RGB")
    except KbError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise KbError(too_many_pixels) from error
    except Exception as error:  # Pillow's decoders raise errors of many kinds for a damaged file
        raise KbError("it is not a whole PNG, JPEG, WebP or GIF picture.") from error
    image.thumbnail((longest_side, longest_side))
    image.info.clear()
    return image


def _centred(image: "Image.Image", side: int, share: float, background: str) -> "Image.Image":
    from PIL import Image

    scale = side * share / max(image.size)
    fitted = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    square = Image.new("RGBA", (side, side), background)
    square.alpha_composite(fitted, ((side - fitted.width) // 2, (side - fitted.height) // 2))
    return square


def _encoded(image: "Image.Image", file_format: str, **options: int) -> bytes:
    written = io.BytesIO()
    image.save(written, file_format, **options)
    return written.getvalue()
