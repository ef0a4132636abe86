"""Build the site's addresses."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from ipaddress import ip_address
from pathlib import PurePath
from urllib.parse import quote, urlencode, urlsplit

from kb.errors import KbError
from kb.model import Document, Game
from kb.store.ruling import Ruling
from kb.text.normalise import slug

# A copy of the site may be put anywhere. These are placeholders for its path and its address, until those are known.
ROOT, ORIGIN = "\ufdd0", "https://the-browser-fills-in-the-address-of-this-site.invalid"
FILES = (".json", ".atom", ".xml", ".svg", ".js", ".webmanifest")
_HARMLESS_SUFFIXES = (".pdf", ".txt", ".md", ".csv", ".docx", ".xlsx", ".json")


@dataclass(frozen=True)
class Urls:
    prefix: str = ""  # the site's sub-path, if it is behind a proxy
    origin: str = ""  # its public address, with that sub-path
    database: str = "kb"
    as_of: str | None = None  # kept from page to page
    is_static: bool = False  # each page is a folder with an index.html

    def path(self, *parts: object, **parameters: object) -> str:
        path = _joined(parts, self.is_static)
        if not (parameters or self.as_of):
            return f"{self.prefix}/{path}"
        given = {name: value for name, value in {"as_of": self.as_of, **parameters}.items() if value}
        return f"{self.prefix}/{path}{'?' if given else ''}{urlencode(given, doseq=True)}"

    def absolute(self, path: str) -> str:
        return self.origin + path.removeprefix(self.prefix)

    def ruling(self, ruling: str, *below: str) -> str:
        return self.path("r", ruling, *below)

    def pinned(self, ruling: Ruling, *below: str) -> str:
        return self.ruling(f"{ruling.id}@{ruling.pin}", *below)

    def link_to(self, ruling: Ruling) -> str:
        """A ruling's link. It is pinned to its version if the plain link would show another."""
        is_plain = (ruling.document.latest or self.as_of) and not ruling.corrected_to
        return self.ruling(ruling.id) if is_plain else self.pinned(ruling)

    def event(self, event: Document, *below: str) -> str:
        return self.path("e", event.game, event.event and event.event.key, *below, as_of=None)

    def subject(self, subject: str) -> str:
        return self.path("s", subject)

    def game(self, game: str, *listing: str) -> str:
        return self.path("g", game, *listing)

    def format(self, game: str, key: str, day: str | None = None) -> str:
        return self.path("g", game, "format", key, *filter(None, [day]))

    def listing(self, game: Game, name: str, page: int = 1) -> str:
        """The address of a game's "new" or "rulings" list.

        If a kind of subject has the same name, the list's first page has its number too.
        """
        return self.path("g", game.id, name, *(("page", page) if page > 1 or name in game.kinds else ()))

    def document(self, document: Document) -> str:
        return self.chapter(document, None)

    def chapter(self, document: Document, number: int | None, **parameters: object) -> str:
        name = document.key if document.latest else f"{document.key}@{document.label}"
        return self.path("d", document.game, name, *(("chapter", number) if number else ()), **parameters)

    def original(self, document: Document, page: int | None = None) -> str:
        path = self.path("d", document.game, f"{document.key}@{document.label}", "original")
        if self.is_static:
            path += _static_file_name(document.file_name)
        return f"{path}#page={page}" if page else path

    def page(self, game: str, rulebook: str, page: int | str) -> str:
        return self.path("p", game, rulebook, page)

    def diff(self, game: str, old: str, new: str, row: str | None = None, **parameters: object) -> str:
        return self.path("diff", game, f"{old}...{new}", *filter(None, [row]), **parameters)

    def frame(self, page: str, **parameters: str) -> str:
        """The address of a page's frame.

        `page` is a path below the site's. The slash in /embed/ suits a static host.
        """
        return f"{self.prefix}/embed/?{urlencode({'of': page.rstrip('/'), **parameters}, safe='/@')}"

    def oembed(self, path: str) -> str | None:
        """The whole address of a page's oEmbed, if the page has a frame."""
        page, mark, query = path.removeprefix(self.prefix).partition("?")
        if self.knows_origin and re.fullmatch(r"/[rs]/[^/]+/?", page):
            return f"{self.origin}{page.rstrip('/')}/oembed.json{mark}{query}"
        return None

    def static(self, name: str) -> str:
        return f"{self.prefix}/static/{name}"

    @property
    def is_copy(self) -> bool:
        """Whether the page will be read with no server behind it: from static files, or saved in a browser."""
        return self.prefix == ROOT

    @property
    def knows_origin(self) -> bool:
        return self.origin != ORIGIN

    @cached_property
    def is_local(self) -> bool:
        """Whether a link from here would fail for people elsewhere."""
        try:
            host = urlsplit(self.origin).hostname or ""
        except ValueError:
            return True
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".localhost", ".local"))


@lru_cache(maxsize=10_000)
def _joined(parts: tuple[object, ...], as_folder: bool) -> str:
    path = "/".join(quote(str(part), safe="@") for part in parts)
    return f"{path}/" if as_folder and path and not path.endswith(FILES) else path


def checked_origin(public_url: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(?:/[\w.~%-]+)*/?", public_url):
        raise KbError(
            f"The public address must be like https://example.org or https://example.org/rulings, unlike {public_url}."
        )
    return public_url.rstrip("/")


def _static_file_name(file_name: str) -> str:
    """A safe name for an original on a static host, which serves by suffix. A saved web page must not run as ours."""
    name = PurePath(file_name.lower())
    return slug(name.stem) + (
        name.suffix if name.suffix in _HARMLESS_SUFFIXES else ".txt" if "htm" in name.suffix else ".bin"
    )
