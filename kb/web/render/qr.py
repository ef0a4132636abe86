"""A link as a QR code."""

import io

import segno
from markupsafe import Markup

from kb.errors import KbError
from kb.web.request import Response


def code(link: str) -> Response:
    return Response(_drawn(link), content_type="image/svg+xml")


def inline(link: str) -> Markup:
    """For a secret link, which must have no address of its own to be fetched from."""
    return Markup(_drawn(link).decode())


def _drawn(link: str) -> bytes:
    """Black on white in any colour scheme, since some scanners can't read the reverse."""
    drawn = io.BytesIO()
    try:
        segno.make_qr(link, error="m").save(drawn, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    except segno.DataOverflowError as error:
        raise KbError("That address is too long for a QR code.") from error
    return drawn.getvalue()
