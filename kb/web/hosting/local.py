"""Recognise the requests that need no sign-in under `kb serve --edit`: from this computer, and this site's pages."""

import re
from ipaddress import ip_address

from kb.web.hosting.asgi import Scope, headers_of

_HOST = re.compile(
    r"""
    (?: \[ (?P<bracketed> [0-9a-f:]+ ) \] | (?P<name> [a-z0-9.]+ ) )  # an IPv6 address, or a name or IPv4 address
    (?: : (?P<port> [0-9]{1,5} ) )?
    """,
    re.VERBOSE,
)
_FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "via")


def is_loopback(host: str) -> bool:
    """Whether a host is this computer. DNS is not asked, because a name's owner could point it here."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def why_not_local(scope: Scope) -> str | None:
    headers = headers_of(scope)
    if not scope.get("client") or not is_loopback(scope["client"][0]):
        return "Editing is only for the computer that the site runs on."
    if any(name.startswith(_FORWARDING) for name in headers):
        return "Editing is not possible through a proxy."
    host = headers.get("host", "").lower()
    parts = _HOST.fullmatch(host)
    if not (
        parts and is_loopback(parts["bracketed"] or parts["name"]) and int(parts["port"] or 80) == scope["server"][1]
    ):
        return "Editing is only possible at the address that the site gave when it started."
    # A browser sends Origin with every form. It may leave it out for a link, which changes nothing.
    origin = headers.get("origin")
    if origin != f"http://{host}" and (origin is not None or scope["method"] not in ("GET", "HEAD")):
        return "Editing is only possible from this site's own pages."
    return None
