"""A link as a QR code."""

import io

import segno
from markupsafe import Markup

from kb.errors import KbError
from kb.web.request import Response


def code(link: str) -> Response:
    return Response(_drawn(link), content_type="image/svg+xml")


def inline(link: str) -> Markup:
    """A QR code as inline SVG. A secret link needs this, since an image's address would give the secret away."""
    return Markup(_drawn(link).decode())


def _drawn(link: str) -> bytes:
    """Draw the SVG, black on white in any colour scheme, since some scanners can't read the reverse."""
    drawn = io.BytesIO()
    try:
        segno.make_qr(link, error="m").save(drawn, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    except segno.DataOverflowError as error:
        raise KbError("That address is too long for a QR code.") from error
    return drawn.getvalue()
