"""Pictures: a card's, from the library or an allowed host, and a ruling's as its publisher's PDF prints it."""

from threading import Lock

from cachetools import LRUCache, cached

from kb.model.settings import Settings
from kb.read.pdf import pictures as pdf_pictures
from kb.rulings.pictures import has_picture
from kb.store.pictures import picture_file
from kb.store.queries import Reader, newest_published
from kb.store.ruling import Ruling
from kb.web.request import NotFoundError, RequestContext, Response
from kb.web.urls import Urls

_CACHED_BYTES = 32_000_000


def picture(context: RequestContext) -> Response:
    """Serve a card's picture. Its name is a hash of its content, so a browser may cache it."""
    path = picture_file(context.reader.db, context.game().id, context.request.parts["name"])
    try:
        content = path.read_bytes()
    except OSError as error:
        raise NotFoundError("This library has no such picture.") from error
    return Response(content, content_type="image/webp", headers={"cache-control": "public, max-age=86400"})


def picture_address(reader: Reader, urls: Urls, card: Ruling) -> str:
    """The address of a card's picture. Empty if it has none, or if the database was copied without its pictures."""
    name, game = card.entry.picture, card.document.game
    if not name or name.startswith("https://"):
        return name
    return f"{urls.prefix}/g/{game}/pictures/{name}" if picture_file(reader.db, game, name).is_file() else ""


def with_picture_hosts(policy: str, settings: Settings) -> str:
    """The Content-Security-Policy, with the hosts that pictures may come from."""
    hosts = "".join(f" https://{host}" for host in settings.picture_hosts)
    return policy.replace("img-src 'self'", f"img-src 'self'{hosts}")


def printed(context: RequestContext) -> Response:
    """Serve a picture of a ruling's part of its PDF page."""
    ruling_id, _, pinned = context.request.parts["ruling"].partition("@")
    history = context.reader.history(ruling_id)
    found = context.reader.pinned(history, pinned) if pinned or not history else newest_published(history)
    if not found or not has_picture(found):
        raise NotFoundError("This library has no picture of that ruling.")
    return Response(_printed_picture(context.reader, found), content_type="image/webp")


@cached(
    LRUCache(_CACHED_BYTES, len),
    key=lambda reader, r: (reader.catalogue.revision(r.document.game), r.number),
    lock=Lock(),
)
def _printed_picture(reader: Reader, ruling: Ruling) -> bytes:
    entry = ruling.entry
    heading = entry.headings[-1].printed if entry.headings else ""
    paragraphs = [*(paragraph.content.text for paragraph in entry.paragraphs), *entry.unread]
    return pdf_pictures.picture(reader.file(ruling.document), entry.page or 1, heading, paragraphs)
