"""Every address of the site."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import quote, urlencode, urlsplit

from kb.model import Document


@dataclass(frozen=True)
class Urls:
    prefix: str = ""  # the site's sub-path, if it is behind a proxy
    origin: str = ""  # its public address, with that sub-path
    database: str = "kb"
    as_of: str | None = None  # kept from page to page

    def path(self, *parts: object, **parameters: object) -> str:
        query = urlencode({name: value for name, value in {"as_of": self.as_of, **parameters}.items() if value})
        return f"{self.prefix}/{'/'.join(quote(str(part), safe='@') for part in parts)}{'?' if query else ''}{query}"

    def absolute(self, path: str) -> str:
        return self.origin + path.removeprefix(self.prefix)

    def ruling(self, ruling: str, pinned_to: Document | None = None) -> str:
        return self.path("r", f"{ruling}@{pinned_to.label}" if pinned_to else ruling)

    def subject(self, subject: str) -> str:
        return self.path("s", subject)

    def game(self, game: str, *listing: str) -> str:
        return self.path("g", game, *listing)

    def document(self, document: Document) -> str:
        return self.path("d", document.game, document.key if document.latest else f"{document.key}@{document.label}")

    def original(self, document: Document, page: int | None = None) -> str:
        return self.path("d", document.game, f"{document.key}@{document.label}", "original") + (
            f"#page={page}" if page else ""
        )

    def page(self, game: str, rulebook: str, page: int | str) -> str:
        return self.path("p", game, rulebook, page)

    def diff(self, game: str, old: str, new: str, row: str | None = None, **parameters: object) -> str:
        return self.path("diff", game, f"{old}...{new}", *filter(None, [row]), **parameters)

    def static(self, name: str) -> str:
        return f"{self.prefix}/static/{name}"

    @property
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
