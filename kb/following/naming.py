"""The name of a downloaded file. Its ending decides how it is read."""

import re
from email.message import Message
from pathlib import PurePosixPath

import httpx

from kb.errors import KbError
from kb.following.fetch import Reply
from kb.library.names import safe_name
from kb.read import SUFFIXES, format_of_name

_TYPES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/x-markdown": ".md",
    "text/csv": ".csv",
    "text/tab-separated-values": ".csv",
    "application/json": ".json",
    "application/x-ndjson": ".json",
    "text/plain": ".txt",
    "application/octet-stream": ".txt",
}
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.IGNORECASE
)
_NOT_TEXT = (".pdf", ".docx", ".xlsx")
_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi")


def file_name(address: str, reply: Reply) -> str:
    """The name that the server offers, or else the end of the address, with the ending that the content calls for."""
    asked = httpx.URL(address)
    offered = [_offered_name(reply), PurePosixPath(asked.path).name, PurePosixPath(reply.address.path).name]
    names = [PurePosixPath(safe_name(name)) for name in offered if name]
    typed = next((name for name in names if format_of_name(name.name)), None)
    suffix = _suffix(reply, format_of_name(typed.name) if typed else None)
    if typed:
        return typed.name if format_of_name(typed.name) == suffix else typed.stem + suffix
    if not names:
        return safe_name(asked.host + suffix)
    return (names[0].stem if names[0].suffix.lower() in _SCRIPTS else names[0].name) + suffix


def promised_format(address: str) -> str | None:
    """A format that is not text, if the address itself names one."""
    url = httpx.URL(address)
    named = format_of_name(url.path) or f".{url.params.get('format')}"
    return named if named in _NOT_TEXT else None


def _offered_name(reply: Reply) -> str | None:
    message = Message()
    # A second `filename*` is the same name with all its letters.
    offer = reply.headers.get("content-disposition", "")
    if "filename*=" in offer:
        offer = "attachment; " + offer[offer.index("filename*=") :]
    message["content-disposition"] = offer
    try:
        return message.get_filename()
    except (ValueError, TypeError):  # it is garbled, and the address gives a name too
        return None


def _suffix(reply: Reply, named: str | None) -> str:
    """Servers often give the wrong type, so the content comes first, and then the name."""
    content = reply.content
    if content.startswith(b"%PDF-"):
        return ".pdf"
    if content.startswith(b"PK\x03\x04") and b"word/document" in content:
        return ".docx"
    if content.startswith(b"PK\x03\x04") and b"xl/workbook" in content:
        return ".xlsx"
    if _WEB_PAGE.match(content):
        return ".html"
    media_type = reply.headers.get("content-type", "text/plain").partition(";")[0].strip().lower()
    if named in _NOT_TEXT and _TYPES.get(media_type) == ".html":
        return ".html"
    if suffix := named or _TYPES.get(media_type):
        return suffix
    raise KbError(f"it is of the type {media_type[:80]}, which can't be read. These can: {', '.join(SUFFIXES)}.")
