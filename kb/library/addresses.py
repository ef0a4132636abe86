"""How much of a document's address may be kept in a library, and how much shown on the site."""

import re
from urllib.parse import unquote_plus, urlsplit

_SECRET_NAME = re.compile(
    r"""
      token|secret|passw|signature|credential|session|(?:api|access|auth)key     # anywhere in the name
    | (?<![a-z]) (?:key|sig|sid|auth|authorization|pass|pwd|jwt|hmac) (?![a-z])  # only as a whole word
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_secrets(address: str) -> str:
    """Remove a user name, a password and parameters that are named like secrets, since a library may be public."""
    parts = urlsplit(address)
    host = parts.netloc.rpartition("@")[2]
    kept = [pair for pair in parts.query.split("&") if not _is_secret(pair)]
    fragment = "" if _is_secret(parts.fragment) else parts.fragment
    return parts._replace(netloc=host, query="&".join(kept), fragment=fragment).geturl()


def for_the_site(address: str, is_public: bool) -> str:
    """The host alone, unless a volunteer has said that the address is public: any other part may let a reader in."""
    kept = without_secrets(address)
    parts = urlsplit(kept)
    return kept if is_public else f"{parts.scheme}://{parts.netloc}/"


def _is_secret(pair: str) -> bool:
    name, sign, _ = pair.partition("=")
    return bool(sign and _SECRET_NAME.search(unquote_plus(name)))
