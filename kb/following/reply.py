"""A server's reply, and what its headers say about it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Self

import httpx
import webencodings

from kb.errors import KbError
from kb.library.addresses import without_secrets
from kb.library.following import Validator
from kb.text.decode import decode
from kb.text.fingerprint import short_hash

_LONGEST_HEADER = 200  # characters. A longer ETag or Last-Modified is not stored
_HASH_LENGTH = 12


@dataclass(frozen=True)
class Reply:
    address: httpx.URL  # after any redirects
    headers: httpx.Headers
    content: bytes
    charset: str | None = None
    next_link: str | None = None

    @property
    def validator(self) -> Validator:
        """The ETag and time for the next check, with a hash of the address.

        Empty if the address has a password, which could be guessed from the hash once that is in git.
        """
        etag, modified = self._storable_header("etag"), self._modified()
        if not (etag or modified) or without_secrets(str(self.address)) != str(self.address):
            return Validator()
        return Validator(etag=etag, modified=modified, given_by=address_hash(self.address))

    @property
    def is_known_whole(self) -> bool:
        """Whether a cut-off reply would have been noticed. One that simply ends with its connection would not."""
        has_length = "content-length" in self.headers or "transfer-encoding" in self.headers
        return has_length or packing_of(self.headers) == "gzip"

    def with_charset_applied(self) -> Self:
        """Re-encode the text as UTF-8 with a byte order mark, if it would be misread without its charset.

        The header that gives the charset is not stored.
        """
        try:
            text, _ = webencodings.decode(self.content, self.charset or "", errors="strict")
        except (LookupError, UnicodeError):  # there is no charset, or the bytes are not in it
            return self
        marked = text.encode("utf-8-sig")
        with suppress(KbError):
            if decode(self.content) == decode(marked):
                return self
        return replace(self, content=marked)

    def _modified(self) -> str | None:
        """Last-Modified, unless it is this very second, in which the file may change again (RFC 9110, 8.8.2.2)."""
        modified = self._storable_header("last-modified")
        with suppress(KeyError, TypeError, ValueError):
            if parsedate_to_datetime(modified or "") < parsedate_to_datetime(self.headers["date"]):
                return modified
        return None

    def _storable_header(self, name: str) -> str | None:
        value: str = self.headers.get(name, "")
        is_plain = value.isascii() and value.isprintable() and 0 < len(value) <= _LONGEST_HEADER
        return value if is_plain else None


def address_hash(address: httpx.URL) -> str:
    return short_hash(str(address), _HASH_LENGTH)


def packing_of(headers: httpx.Headers) -> str:
    packing: str = headers.get("content-encoding", "")
    return packing.lower().removeprefix("x-")
