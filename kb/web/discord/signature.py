"""Check that a request comes from Discord, and is not an old one sent again."""

import time
from collections.abc import Mapping

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

MAX_AGE = 300  # seconds, either way: two clocks never quite agree


def refusal(public_key: str, headers: Mapping[str, str], body: bytes) -> str | None:
    """Why the request can't be trusted, if it can't. The names of `headers` are in lower case."""
    timestamp, signature = headers.get("x-signature-timestamp", ""), headers.get("x-signature-ed25519", "")
    try:
        VerifyKey(bytes.fromhex(public_key)).verify(timestamp.encode() + body, bytes.fromhex(signature))
        age = abs(int(time.time()) - int(timestamp))
    except (BadSignatureError, ValueError):
        return "The signature is missing, or is not that of the application in the settings."
    if age > MAX_AGE:
        return f"The signature's time is over {MAX_AGE} seconds from this server's clock."
    return None
