"""Make HTTP requests, within limits of time and size."""

import asyncio
import gzip
import io
import time
import zlib
from collections.abc import Iterator
from contextlib import aclosing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx
from socksio import SOCKSError

from kb.errors import KbError
from kb.following.reply import Reply, address_hash, packing_of
from kb.library.following import Validator
from kb.read.limits import MOST_BYTES, check_size

MOST_REDIRECTS = 10
MOST_TRIES = 4
FIRST_PAUSE = 1.0  # seconds, doubled at each try, where a busy server does not say how long to wait
SIGN_IN_ADVICE = "Use an address that anyone can open. In Google Docs, share it with anyone who has the link."
_SCHEMES = ("http", "https")
_BUSY = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)
_PROXY_SETTINGS = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY"


class NotModifiedError(Exception):
    """The server says that the file is still the one that the validator was given for."""


def checked_address(address: str) -> str:
    """Validate the address, and return it as it is sent: its host in lower case, and spaces and the like escaped."""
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


class Session:
    """The requests of one download. They share their cookies and one time limit."""

    def __init__(self, runner: asyncio.Runner, client: httpx.AsyncClient, seconds: float) -> None:
        self._runner, self._client, self._seconds = runner, client, seconds
        self._deadline = time.monotonic() + seconds

    def get(self, address: str, validator: Validator | None = None) -> Reply:
        """Download the address. With a validator, raise `NotModifiedError` if the file is unchanged."""
        try:
            request = self._client.build_request("GET", checked_address(address))
            # The client's own time-outs are for each read, and so would never stop a reply that only drips.
            return self._runner.run(asyncio.wait_for(self._follow(request, validator), self._time_left()))
        except (TimeoutError, httpx.TimeoutException) as error:
            waited = f"no whole reply came in {self._seconds:g} seconds"
            raise KbError(f"it timed out: {waited}. --timeout allows more.") from error
        except (httpx.ProxyError, SOCKSError) as error:
            raise KbError(f"the proxy did not pass the request on ({error}). Check {_PROXY_SETTINGS}.") from error
        except httpx.ConnectError as error:
            server = "the server or the proxy" if _proxies() else "the server"
            raise KbError(f"{server} can't be reached ({error}).") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
            raise KbError(f"the server gave no proper reply ({str(error) or 'the connection broke'}).") from error

    async def _follow(self, request: httpx.Request, validator: Validator | None) -> Reply:
        """Send the request and follow its redirects. httpx would read the body of each redirect, however large."""
        for _ in range(MOST_REDIRECTS + 1):
            conditions = _conditions(validator, request.url)
            request.headers.update(conditions)
            async with aclosing(await self._send(request)) as response:
                if response.status_code == httpx.codes.NOT_MODIFIED and conditions:
                    raise NotModifiedError
                if not response.next_request:
                    return await _reply(response)
                request = response.next_request
            for name in conditions:
                del request.headers[name]
            if request.url.scheme not in _SCHEMES:
                raise KbError(f"it redirects to a {request.url.scheme}: address. Only http and https are fetched.")
            if not _names_a_server(request.url):
                raise KbError("it redirects to what is not a valid web address.")
        raise KbError(f"it redirects in a loop, or more than {MOST_REDIRECTS} times.")

    async def _send(self, request: httpx.Request) -> httpx.Response:
        """Send the request. If the server is busy, try again after the pause that it asks for."""
        tries = 1
        while (response := await self._client.send(request, stream=True)).status_code in _BUSY and tries < MOST_TRIES:
            await response.aclose()
            pause = max(_retry_after(response.headers), FIRST_PAUSE * 2 ** (tries - 1))
            if pause >= self._time_left():
                raise KbError(
                    f"{_status_message(response.status_code)}, and needs a pause of {pause:,.0f} seconds. "
                    "Try again later, or raise --timeout."
                )
            await asyncio.sleep(pause)
            tries += 1
        return response

    def _time_left(self) -> float:
        return self._deadline - time.monotonic()


@contextmanager
def open_session(seconds: float) -> Iterator[Session]:
    client = _client()
    with asyncio.Runner() as runner:
        try:
            yield Session(runner, client, seconds)
        finally:
            runner.run(client.aclose())


def _client() -> httpx.AsyncClient:
    headers = {"user-agent": f"rulings-kb/{version('rulings-kb')}", "accept-encoding": "gzip"}
    # The original message is left out, since it has the proxy's address, and perhaps its password.
    unusable = KbError(
        f"the proxy setting can't be used. Check {_PROXY_SETTINGS}: "
        "a proxy is written as http://HOST:PORT or socks5://HOST:PORT."
    )
    try:
        if not all(_names_a_server(httpx.URL(proxy)) for proxy in _proxies()):
            raise unusable
        return httpx.AsyncClient(headers=headers, timeout=None)
    except (ValueError, httpx.InvalidURL) as error:
        raise unusable from error
    except OSError as error:
        raise KbError(f"the trusted certificates can't be read ({error}). Check SSL_CERT_FILE.") from error


def _proxies() -> list[str]:
    settings = [value for scheme, value in getproxies().items() if scheme in (*_SCHEMES, "all")]
    return [value if "://" in value else f"http://{value}" for value in settings]


def _conditions(validator: Validator | None, address: httpx.URL) -> dict[str, str]:
    """The headers of a conditional request, if this is the address that gave the validator.

    Another file may have the same ETag, or an earlier time.
    """
    if not validator or validator.given_by != address_hash(address):
        return {}
    conditions = {"if-none-match": validator.etag, "if-modified-since": validator.modified}
    return {name: value for name, value in conditions.items() if value}


def _retry_after(headers: httpx.Headers) -> float:
    """The seconds to wait, from a Retry-After header that has a number or a date."""
    value = headers.get("retry-after", "")
    try:
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0


async def _reply(response: httpx.Response) -> Reply:
    _check_status(response.status_code)
    links = response.links.values()
    next_link = next((link["url"] for link in links if "next" in link.get("rel", "").lower().split()), None)
    return Reply(response.url, response.headers, await _content(response), response.charset_encoding, next_link)


def _status_message(status: int) -> str:
    return f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()


def _check_status(status: int) -> None:
    if status in (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION):
        return
    answer = _status_message(status)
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
    return _unpacked(bytes(received), packing_of(response.headers))


def _unpacked(received: bytes, packing: str) -> bytes:
    """Decompress the body, up to the size limit. httpx has no limit, and a few kilobytes can hold gigabytes."""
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
