"""What a server sent, and what its headers say of it."""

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

_LONGEST_HEADER = 200  # characters of one that is kept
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
        """An empty one for an address with a password: it could be guessed from its hash, which goes into git."""
        etag, modified = self._plain("etag"), self._modified()
        if not (etag or modified) or without_secrets(str(self.address)) != str(self.address):
            return Validator()
        return Validator(etag=etag, modified=modified, given_by=address_hash(self.address))

    @property
    def is_known_whole(self) -> bool:
        """A reply that simply ends with its connection looks the same when it is cut off."""
        has_length = "content-length" in self.headers or "transfer-encoding" in self.headers
        return has_length or packing_of(self.headers) == "gzip"

    def with_charset_applied(self) -> Self:
        """The header is not stored. Text that would be misread without it becomes UTF-8 with a byte order mark."""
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
        """Not if it is this very second, in which the file may change again unnoticed (RFC 9110, 8.8.2.2)."""
        modified = self._plain("last-modified")
        with suppress(KeyError, TypeError, ValueError):
            if parsedate_to_datetime(modified or "") < parsedate_to_datetime(self.headers["date"]):
                return modified
        return None

    def _plain(self, name: str) -> str | None:
        value: str = self.headers.get(name, "")
        is_plain = value.isascii() and value.isprintable() and 0 < len(value) <= _LONGEST_HEADER
        return value if is_plain else None


def address_hash(address: httpx.URL) -> str:
    return short_hash(str(address), _HASH_LENGTH)


def packing_of(headers: httpx.Headers) -> str:
    packing: str = headers.get("content-encoding", "")
    return packing.lower().removeprefix("x-")
