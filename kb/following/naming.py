"""Choose the name of a downloaded file. Its ending decides how it is read."""

import hashlib
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote

import httpx

from kb.errors import KbError
from kb.following.reply import Reply
from kb.library.names import safe_name
from kb.model.event_file import is_event
from kb.read import read
from kb.read.formats import FORMATS, HTML, SUFFIXES, TEXT, FileFormat, format_of_content, format_of_name
from kb.read.unpacking import PACKED_SUFFIXES, ZIP, is_packed
from kb.text.normalise import words

_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi")
_HASH_LENGTH = 6


def file_name(address: str, reply: Reply) -> str:
    """The name that the server offers, or else the end of the address, with the ending that the content calls for."""
    asked = httpx.URL(address)
    offered = [_offered_name(reply), PurePosixPath(asked.path).name, PurePosixPath(reply.address.path).name]
    names = [PurePosixPath(safe_name(name)) for name in offered if name]
    by_signature = format_of_content(reply.content)
    if is_packed(reply.content) and not by_signature:
        packed = next((name.name for name in names if name.suffix.lower() in PACKED_SUFFIXES), None)
        return packed or (names[0].name if names else "list") + (".zip" if reply.content.startswith(ZIP) else ".gz")
    with_known_ending = next((name for name in names if format_of_name(name.name) and not is_event(name.name)), None)
    found = _format(reply, by_signature, format_of_name(with_known_ending.name) if with_known_ending else None)
    suffix = found.suffix
    if with_known_ending:
        return (
            with_known_ending.name
            if format_of_name(with_known_ending.name) is found
            else with_known_ending.stem + suffix
        )
    if not names:
        return safe_name(asked.host + suffix)
    return (names[0].stem if names[0].suffix.lower() in _SCRIPTS else names[0].name) + suffix


def without_private_words(name: str, address: str, published: str, reply: Reply, former: str | None) -> str:
    """The name without any word of the address that may be a secret, since it becomes a title and a key on the site.

    Such a word stays only if the site shows it anyway: in the `published` address, or in the document. If a word has to
    go, a new version takes the name of the `former` one.
    """
    path = PurePosixPath(name)
    private = set(words(unquote(f"{address} {reply.address}"))) - set(words(unquote(published)))
    # The name was cut to length, perhaps in the middle of a word.
    suspect = {word for word in words(path.stem) if any(other.startswith(word) for other in private)}
    if suspect:
        suspect -= {word for block in read(name, reply.content) if not block.left_out for word in words(block.text)}
    if not suspect:
        return name
    if former:
        return PurePosixPath(former).stem + path.suffix
    kept = [word for word in words(path.stem) if word not in suspect] or ["document"]
    # Two documents with one name would be taken for versions of each other.
    mark = hashlib.sha256(reply.content).hexdigest()[:_HASH_LENGTH]
    return "-".join([*kept, mark]) + path.suffix


def promised_format(address: str) -> str | None:
    """The suffix of a binary format, such as ".pdf", if the address names one."""
    url = httpx.URL(address)
    named = format_of_name(url.path) or format_of_name(f"file.{url.params.get('format')}")
    return named.suffix if named and named.is_binary else None


def _offered_name(reply: Reply) -> str | None:
    message = Message()
    # Prefer `filename*` to `filename`: it has the name's non-ASCII letters.
    offer = reply.headers.get("content-disposition", "")
    if "filename*=" in offer:
        offer = "attachment; " + offer[offer.index("filename*=") :]
    message["content-disposition"] = offer
    try:
        return message.get_filename()
    except (ValueError, TypeError):  # it is garbled, and the address gives a name too
        return None


def _format(reply: Reply, by_signature: FileFormat | None, by_name: FileFormat | None) -> FileFormat:
    """The file's format, by its signature, then its name, and last its Content-Type, which servers often get wrong."""
    if by_signature and (by_signature.is_binary or by_signature is HTML or by_name in (None, TEXT)):
        return by_signature
    media_type = reply.headers.get("content-type", "text/plain").partition(";")[0].strip().lower()
    by_header = next((known for known in FORMATS if media_type in known.media_types), None)
    if by_name and by_name.is_binary and by_header is HTML:
        return HTML
    if found := by_name or by_header:
        return found
    raise KbError(f"it is of the type {media_type[:80]}, which can't be read. These can: {', '.join(SUFFIXES)}.")
