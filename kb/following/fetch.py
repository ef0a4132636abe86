"""Ask an address for its file, within limits of time and size."""

import asyncio
import gzip
import io
import zlib
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx

from kb.errors import KbError
from kb.read.limits import MOST_BYTES, check_size

MOST_REDIRECTS = 10
SIGN_IN_ADVICE = "Use an address that anyone can open. In Google Docs, share it with anyone who has the link."
_SCHEMES = ("http", "https")
_LONGEST_HEADER = 200  # characters of one that is kept


@dataclass(frozen=True)
class Reply:
    address: httpx.URL  # after any redirects
    headers: httpx.Headers
    content: bytes

    @property
    def etag(self) -> str | None:
        return self._plain("etag")

    @property
    def modified(self) -> str | None:
        """Not if it is this very second, in which the file may change again unnoticed (RFC 9110, 8.8.2.2)."""
        modified = self._plain("last-modified")
        with suppress(KeyError, TypeError, ValueError):
            if parsedate_to_datetime(modified or "") < parsedate_to_datetime(self.headers["date"]):
                return modified
        return None

    @property
    def is_known_whole(self) -> bool:
        """A reply that simply ends with its connection looks the same when it is cut off."""
        has_length = "content-length" in self.headers or "transfer-encoding" in self.headers
        return has_length or _packing(self.headers) == "gzip"

    def _plain(self, name: str) -> str | None:
        value: str = self.headers.get(name, "")
        is_plain = value.isascii() and value.isprintable() and 0 < len(value) <= _LONGEST_HEADER
        return value if is_plain else None


def checked_address(address: str) -> str:
    """As it is sent: with its host in lower case, and with spaces and the like escaped."""
    try:
        url = httpx.URL(address.strip())
        tidied = urlsplit(str(url)).geturl()
    except (httpx.InvalidURL, ValueError) as error:
        raise KbError("it is not a valid web address.") from error
    if url.scheme not in _SCHEMES:
        raise KbError("only http and https addresses can be fetched.")
    if not _names_a_server(url):
        raise KbError("it is not a valid web address.")
    return tidied


def _names_a_server(url: httpx.URL) -> bool:
    return bool(url.host) and "%" not in url.host and 0 <= (url.port or 0) < 2**16


def fetch(address: str, seconds: float, etag: str | None = None, modified: str | None = None) -> Reply | None:
    """None if the server says that the file is still the one of that `etag` or time."""
    conditions = {name: value for name, value in (("if-none-match", etag), ("if-modified-since", modified)) if value}
    try:
        # The client's own time-outs are for each read, and so would never stop a reply that only drips.
        return asyncio.run(asyncio.wait_for(_get(checked_address(address), conditions), seconds))
    except (TimeoutError, httpx.TimeoutException) as error:
        raise KbError(f"it timed out: no whole reply came in {seconds:g} seconds. --timeout allows more.") from error
    except httpx.ConnectError as error:
        raise KbError(f"the server can't be reached ({error}).") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
        raise KbError(f"the server gave no proper reply ({str(error) or 'the connection broke'}).") from error


async def _get(address: str, conditions: dict[str, str]) -> Reply | None:
    headers = {"user-agent": f"rulings-kb/{version('rulings-kb')}", "accept-encoding": "gzip", **conditions}
    async with httpx.AsyncClient(headers=headers, timeout=None) as client:
        request = client.build_request("GET", address)
        # Left to follow redirects, the client would read the body of each, however large.
        for _ in range(MOST_REDIRECTS + 1):
            async with aclosing(await client.send(request, stream=True)) as response:
                if response.status_code == httpx.codes.NOT_MODIFIED and conditions:
                    return None
                if not response.next_request:
                    _check_status(response.status_code)
                    return Reply(response.url, response.headers, await _content(response))
                request = response.next_request
            if request.url.scheme not in _SCHEMES:
                raise KbError(f"it redirects to a {request.url.scheme}: address. Only http and https are fetched.")
            if not _names_a_server(request.url):
                raise KbError("it redirects to what is not a valid web address.")
    raise KbError(f"it redirects in a loop, or more than {MOST_REDIRECTS} times.")


def _check_status(status: int) -> None:
    if status in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION):
        return
    answer = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise KbError(f"{answer}: it wants a login, or turns programs away. {SIGN_IN_ADVICE}")
    if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        raise KbError(f"{answer}. If the document has moved, give its new address to `kb add`.")
    raise KbError(f"{answer}.")


async def _content(response: httpx.Response) -> bytes:
    with suppress(KeyError, ValueError):
        check_size(int(response.headers["content-length"]))
    received = bytearray()
    try:
        async for chunk in response.aiter_raw():
            received += chunk
            check_size(len(received))
    except httpx.TransportError as error:
        raise KbError(f"the reply was cut off after {len(received):,} bytes.") from error
    return _unpacked(bytes(received), _packing(response.headers))


def _packing(headers: httpx.Headers) -> str:
    packing: str = headers.get("content-encoding", "")
    return packing.lower().removeprefix("x-")


def _unpacked(received: bytes, packing: str) -> bytes:
    """The client would unpack it all at once, and a few kilobytes can hold gigabytes."""
    if packing in ("br", "deflate", "zstd", "compress") or "," in packing:
        raise KbError(f"the reply is compressed as {packing}, which was not asked for.")
    if packing != "gzip":
        return received
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(received)).read(MOST_BYTES + 1)
    except (EOFError, OSError, zlib.error) as error:
        raise KbError("the reply was cut off, or is damaged: it can't be decompressed.") from error
    check_size(len(content))
    return content
