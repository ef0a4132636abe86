"""Join the pages of a JSON list into one file."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

import httpx

from kb.errors import KbError
from kb.following.fetch import Session
from kb.following.reply import Reply
from kb.read.limits import MOST_PAGES, MOST_TEXT, check_count, check_size
from kb.text.decode import decode

# Keys are compared in lower case, with their letters alone.
_NEXT = ("next", "nextpage", "nextpageurl", "nexturl", "nextlink", "odatanextlink")
_SAYS_MORE = ("hasmore", "hasnext", "hasnextpage", "nextcursor", "nextpagetoken", "nexttoken")
_PREVIOUS = ("prev", "previous", "prevpage", "previouspage", "prevpageurl", "firstpageurl", "lastpageurl")
_PAGING = (*_NEXT, *_SAYS_MORE, *_PREVIOUS)
_ENVELOPES = ("links", "meta", "info", "paging", "pagination", "pageinfo")  # objects that may hold those keys
_ADDRESS = re.compile(r"\S*(?:[/?]|\.json)\S*")


def all_pages(session: Session, first: Reply) -> bytes:
    """Fetch the following pages, and join them. If there is only one page, return its bytes unchanged."""
    replies, pages = [first], [_parsed(first)]
    while address := _next_address(replies[-1], pages[-1]):
        _check_same_host(address, first)
        # A password goes with each page, and some servers write http where they mean https.
        address = address.copy_with(scheme=first.address.scheme, userinfo=first.address.userinfo)
        try:
            reply = session.get(str(address))
        except KbError as error:
            raise KbError(f"page {len(pages) + 1}: {error}") from error
        _check_same_host(reply.address, first)
        if any(reply.address == earlier.address or reply.content == earlier.content for earlier in replies):
            raise KbError("its pages go round in a loop.")
        replies.append(reply)
        check_size(sum(len(reply.content) for reply in replies), MOST_TEXT)
        check_count(len(replies), MOST_PAGES, "pages")
        pages.append(_parsed(reply))
    if len(pages) == 1:
        return first.content
    if any(page is None or type(page) is not type(pages[0]) for page in pages):
        raise KbError("one of its pages is cut off, or is not JSON like the others.")
    joined = reduce(_joined, map(_without_paging, pages))
    return json.dumps(joined, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _parsed(reply: Reply) -> Any:
    """The reply's JSON, or None if it is not one value. Decimals stay text, so that rule 1.10 does not become 1.1."""
    check_size(len(reply.content), MOST_TEXT)
    try:
        return json.loads(decode(reply.with_charset_applied().content), parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _next_address(reply: Reply, page: Any) -> httpx.URL | None:
    fields = dict(_paging_fields(page))
    if fields.get("hasmore") is False:
        return None
    for value in (reply.next_link, *map(fields.get, _NEXT)):
        link = value.get("href") if isinstance(value, dict) else value
        if isinstance(link, str) and (link == reply.next_link or _ADDRESS.fullmatch(link)):
            try:
                return reply.address.join(link)
            except (httpx.InvalidURL, ValueError) as error:
                raise KbError("the address of its next page is not valid.") from error
    if number := next((fields[key] for key in _NEXT if fields.get(key) and str(fields[key]).isdecimal()), None):
        return reply.address.copy_set_param("page", number)
    if any(map(fields.get, _SAYS_MORE)):
        raise KbError(
            "it has more pages, but gives no address for the next. Find an address that gives the whole list."
        )
    return None


def _check_same_host(address: httpx.URL, first: Reply) -> None:
    if address.netloc != first.address.netloc:
        raise KbError("its next page is on another host, which is not followed.")


def _paging_fields(page: Any) -> Iterator[tuple[str, Any]]:
    for key, value in page.items() if isinstance(page, dict) else ():
        name = re.sub("[^a-z]", "", key.lower())
        if name in _PAGING:
            yield name, value
        elif name in _ENVELOPES:
            yield from _paging_fields(value)


def _without_paging(page: Any) -> Any:
    """The page without its paging fields. Their addresses may hold secrets, and would be published as a note."""
    if not isinstance(page, dict):
        return page
    return {key: value for key, value in page.items() if not any(_paging_fields({key: value}))}


def _joined(earlier: Any, later: Any) -> Any:
    """Lists are put end to end, and objects are joined key by key. What both pages repeat is kept once."""
    if isinstance(earlier, list) and isinstance(later, list) and earlier != later:
        return earlier + later
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {
            key: _joined(earlier[key], value) if key in earlier else value for key, value in later.items()
        }
    return later if earlier is None else earlier
