"""Which other sites' scripts may read the site's JSON (CORS).

A browser lends any page its place on the network. So a site with no public address, whose library may be private, is
not opened to the web: a page from anywhere could read it through the browser of someone who can reach it.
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
    """For JSON that a stranger may see. Credentials are never allowed, so no page can read what a sign-in gets."""
    if is_editing:
        return {}
    if public_url and not Urls(origin=public_url).is_local:
        return _allowing("*")
    # Whatever serves a page on this computer could have asked the site itself.
    return {"vary": "Origin", **(_allowing(origin) if _THIS_COMPUTER.fullmatch(origin) else {})}


def _allowing(origin: str) -> dict[str, str]:
    return {"access-control-allow-origin": origin, "access-control-expose-headers": "ETag"}
