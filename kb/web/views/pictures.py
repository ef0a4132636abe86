"""A card's picture, from the library or from a host that the owner allows."""

from kb.model.settings import Settings
from kb.store.pictures import picture_file
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.web.request import NotFoundError, RequestContext, Response
from kb.web.urls import Urls


def picture(context: RequestContext) -> Response:
    """Its name is a hash of the picture, so a browser may keep it."""
    path = picture_file(context.reader.db, context.game().id, context.request.parts["name"])
    try:
        content = path.read_bytes()
    except OSError as error:
        raise NotFoundError("This library has no such picture.") from error
    return Response(content, content_type="image/webp", headers={"cache-control": "public, max-age=86400"})


def picture_address(reader: Reader, urls: Urls, card: Ruling) -> str:
    """Nothing if it has none, or if the database has been copied without its pictures."""
    name, game = card.entry.picture, card.document.game
    if not name or name.startswith("https://"):
        return name
    return f"{urls.prefix}/g/{game}/pictures/{name}" if picture_file(reader.db, game, name).is_file() else ""


def with_picture_hosts(policy: str, settings: Settings) -> str:
    """The Content-Security-Policy, with the hosts that pictures may come from."""
    hosts = "".join(f" https://{host}" for host in settings.picture_hosts)
    return policy.replace("img-src 'self'", f"img-src 'self'{hosts}")
