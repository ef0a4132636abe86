"""Which other sites' scripts may read the site's JSON (CORS).

A site with no public address may have a private library, so it is not opened to the web. Otherwise any page could read
it through the browser of someone on its network.
"""

import re

from kb.web.urls import Urls

_THIS_COMPUTER = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]{1,5})?")
PREFLIGHT = {
    "access-control-allow-methods": "GET, HEAD",
    "access-control-allow-headers": "*",  # which never includes Authorization
    "access-control-max-age": "86400",
}


def headers_for(origin: str, public_url: str, is_editing: bool) -> dict[str, str]:
    """The CORS headers for public JSON. Credentials are never allowed, so no page can read what needs a sign-in."""
    if is_editing:
        return {}
    if public_url and not Urls(origin=public_url).is_local:
        return _allowing("*")
    # A page served from this computer is allowed, since its server could read the site directly anyway.
    return {"vary": "Origin", **(_allowing(origin) if _THIS_COMPUTER.fullmatch(origin) else {})}


def _allowing(origin: str) -> dict[str, str]:
    return {"access-control-allow-origin": origin, "access-control-expose-headers": "ETag"}
