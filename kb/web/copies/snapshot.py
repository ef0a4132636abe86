"""Every page of the site, rendered by its own view, for a reader who has no server.

A page depends on the edition and event on the table, which a file can't. So it is rendered for none, and lists the
choices for which its `<main>` differs, each with a file of the differences. It has such a list for today, and one for
the first day of each coming version. `static/copy/page.js` applies them.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from urllib.parse import quote, unquote

from markupsafe import escape
from pydantic_core import to_json

from kb.model import Document, Game
from kb.model.pins import as_pin
from kb.store.book_queries import BookQueries
from kb.store.former_texts import former_marks, leads_to
from kb.store.queries import Reader
from kb.text.fingerprint import short_hash
from kb.web.copies.alike import look_alike
from kb.web.copies.former_addresses import former_addresses
from kb.web.copies.packing import packed
from kb.web.copies.patches import patch
from kb.web.copies.remembering import RememberingReader, SharedResults
from kb.web.copies.search_data import search_data
from kb.web.playing import play_choices
from kb.web.render import templating
from kb.web.request import Page, Request, RequestContext, Response, View
from kb.web.routes import ROUTES, respond
from kb.web.urls import ROOT, Urls
from kb.web.views.assets import site_files

_SHARED = ("/", "/search", "/between", "/briefing", "/starred", "/offline", "/manifest.webmanifest")
# Links to the pages of rulings, subjects, events, games, documents, rulebook pages and diffs.
_LINK = re.compile(rf'="{ROOT}(/(?:[rsegdp]|diff)/[^"?#]+)')
_PATTERNS = [(re.compile(pattern), view) for pattern, view in ROUTES]
JSON, TEXT = "application/json; charset=utf-8", "text/plain; charset=utf-8"
BINARY = "application/octet-stream"

File = tuple[str, Response]  # by its path, which is percent-encoded and has no closing slash


@dataclass(frozen=True)
class _Rendered:
    response: Response
    has_house_ruling: bool  # whether rendering it read any house ruling
    page: Page | None
    asked_what_is_played: bool

    @cached_property
    def main(self) -> str:
        """The page's `<main>` element, or "" if it has none. A document's "<" is escaped, so these tags are ours."""
        page = self.response.body
        if not isinstance(page, str) or "<main" not in page:
            return ""
        return page[page.index("<main") : page.rindex("</main>") + len("</main>")]


@dataclass(frozen=True)
class _RecordingContext(RequestContext):
    """Records in `asked` whether the view looked at the edition being played. If not, all editions get one page."""

    asked: list[bool] = field(default_factory=list)

    def remembered(self) -> tuple[str | None, str | None]:
        self.asked.append(True)
        return super().remembered()


@dataclass
class Snapshot:
    """Renders the site's pages as files, following links from each game's starting points."""

    reader: Reader
    urls: Urls
    # Addresses that show just what another does: a digest's id, or a pinned link to a ruling with one version.
    aliases: dict[str, str] = field(default_factory=dict)
    # For a static site: each ruling's page without what is around the ruling, by the page's path.
    bare: dict[str, Response] = field(default_factory=dict)
    _written: set[str] = field(default_factory=set)
    _memory: SharedResults = field(default_factory=SharedResults)
    _data: dict[str, Response] = field(default_factory=dict)  # the JSON of pages that have been made, by their path

    def __post_init__(self) -> None:
        self.reader = RememberingReader(self.reader.db, self.reader.catalogue, memory=self._memory)

    def fresh_copy(self) -> "Snapshot":
        """A new snapshot that has written nothing yet, so that no game's files depend on another's."""
        return Snapshot(self.reader, self.urls)

    def shared(self) -> Iterator[File]:
        """Yield the pages and static files that belong to no game."""
        yield from ((path, self.get(path)) for path in _SHARED)
        yield from self._with_variants("/new", None)
        yield from (
            (f"/static/{name}", file)
            for name, file in site_files(self.reader).items()
            if not name.startswith(("edit.", "desk.", "tables.", "embed/"))
        )

    def of_game(self, game: Game) -> Iterator[File]:
        """The game's pages, and all that they link to."""
        data = search_data(self.reader, self.urls, game)
        yield f"/offline/{game.id}/search.txt", Response(packed(data), content_type=TEXT)
        pending, seen_links = deque(self._starting_points(game)), set[str]()
        while pending:
            path = pending.popleft()
            if path in self._written or path in self.aliases or not self._wants(path):
                continue
            self._written.add(path)
            for address, response in self._with_variants(path, game):
                yield address, response
                links = _LINK.findall(response.body) if isinstance(response.body, str) else ()
                pending += (re.sub(r"(?<=/original)/.*|/$", "", link) for link in links if link not in seen_links)
                seen_links.update(links)
        self.aliases |= former_addresses(self.reader, game, self._written)

    def get(self, path: str) -> Response:
        return self._data.pop(path, None) or self._rendered(self.reader, path).response

    def render(self, page: Page) -> Response:
        """Render a page that has no route, such as the 404 page."""
        return respond(self.reader, lambda _: page, Request(self.urls))

    def _rendered(
        self, reader: Reader, path: str, remembered: str = "", earlier: Sequence[_Rendered] = ()
    ) -> _Rendered:
        """Run the view for `path`. If it returns the same values as for one of `earlier`, reuse that one's markup."""
        view, parts = _route(path)
        request = Request(self.urls, parts, remembered=remembered, as_json=path.endswith(".json"))
        house_reads = self._memory.house_reads
        pages: list[Page] = []
        asked: list[bool] = []

        def noted(context: RequestContext) -> Page | Response:
            made = view(_RecordingContext(context.request, context.reader, context.urls, asked))
            if not isinstance(made, Page):
                return made
            pages.append(made)
            for other in earlier:
                if other.page and other.page.template == made.template and look_alike(other.page.values, made.values):
                    return other.response
            return Response(templating.render(made, context, "main")) if remembered else made

        response = respond(reader, noted, request)
        return _Rendered(response, self._memory.house_reads > house_reads, next(iter(pages), None), bool(asked))

    def _wants(self, path: str) -> bool:
        return not path.endswith("/original") and (self.urls.is_static or not path.endswith((".atom", ".webp")))

    def _starting_points(self, game: Game) -> Iterator[str]:
        """Yield the paths from which the game's links are followed, and record aliases on the way."""
        yield f"/g/{game.id}"
        yield from (f"/g/{game.id}/format/{key}" for key in game.legality.formats)
        yield from (f"/s/{subject.id}{below}" for subject in game.subjects for below in ("", "/card"))
        versions: dict[str, list[str]] = {}
        former: dict[str, str] = {}  # each address of a former text, and its usual one
        for document in game.documents:
            # Skip any label that can't be a file's name. The document has another pin that stands for it.
            pins = [pin for pin in (document.label, document.content_hash, *document.pins) if pin == as_pin(pin)]
            labels = [quote(label, safe="") for label in dict.fromkeys(pins or [document.label])]
            yield from self._document_paths(game, document, labels)
            for ruling in self.reader.of_document(document):
                # A house ruling's links are pinned to the version that first had it, and not to each one since.
                others = [ruling.entry.since] if document.event else labels
                target, *spare = _pinned_paths(ruling.id, [labels[0], *others], ruling.entry.pin_mark)
                versions.setdefault(ruling.id, []).append(target)
                self.aliases |= dict.fromkeys(spare, target)
            for ruling_id, mark in former_marks(self.reader, document):
                paths = _pinned_paths(ruling_id, labels, mark)
                former |= dict.fromkeys(paths, paths[0])
        for ruling_id, paths in versions.items():
            yield f"/r/{ruling_id}"
            if len(paths) == 1 and not leads_to(self.reader, ruling_id):
                self.aliases[paths[0]] = f"/r/{ruling_id}"
            yield from paths
        yield from self._rule_numbers(game)
        for old, new in self.reader.redirects().items():
            pin = old.partition("@")[2]
            if new.partition("@")[0] in versions and pin == as_pin(pin):
                self.aliases[f"/r/{quote(old, safe='@')}"] = f"/r/{quote(new, safe='@')}"
        self.aliases |= former
        self.aliases = {alias: self.aliases.get(to, to) for alias, to in self.aliases.items() if alias != to}
        yield from dict.fromkeys(former.values())

    def _document_paths(self, game: Game, document: Document, labels: Sequence[str]) -> Iterator[str]:
        """Yield the paths of a version's own pages. Its other labels become aliases of the first."""
        pinned = [f"/d/{game.id}/{document.key}@{label}" for label in labels]
        if not document.is_written:
            self.aliases |= dict.fromkeys(pinned[1:], pinned[0])
        if not document.is_issued:
            yield from (f"/d/{game.id}/{document.key}", pinned[0])
        if document.event:
            yield f"/e/{document.event_address}"

    def _rule_numbers(self, game: Game) -> Iterator[str]:
        """Make an alias of each rule number that always means one rule. Yield the paths of the others, which need a
        page.
        """
        days = [self.reader, *map(self.reader.later, game.coming_days)]
        rules: dict[str, list[str]] = {}
        for reader in days:
            for book in (document for document in reader.catalogue.games[game.id].publications if document.latest):
                for number, rule in BookQueries(reader).numbers(book).items():
                    rules.setdefault(f"/g/{game.id}/rule/{quote(number, safe='')}", []).append(rule)
        plain = {path: f"/r/{found[0]}" for path, found in rules.items() if found == found[:1] * len(days)}
        self.aliases |= plain
        return (path for path in rules if path not in plain)

    def _with_variants(self, path: str, game: Game | None) -> Iterator[File]:
        """Yield a page, and a patch for each day, edition and event that changes it. With no game, only days count."""
        plain = self._rendered(self.reader, path)
        if not plain.main:
            yield path, plain.response
            return
        if self.urls.is_static and plain.page:
            data = _compact(plain.page.data())
            self._data[f"{path}.json"] = Response(data, plain.page.status, JSON)
            if plain.page.template == "ruling.html":
                self.bare[path] = self._bare(plain.page, path)
        variants: dict[str, dict[str, str]] = {day: {} for day in ("", *self._coming_days(game))}
        patch_for = cache(partial(patch, plain.main))  # several choices often give the same page
        for day, by_choice in variants.items():
            reader = self.reader.later(day) if day else self.reader
            unchosen = self._rendered(reader, path) if day else plain
            tables = self._at_each_table(reader, path, game.id, unchosen) if game else {"": unchosen}
            for choice, rendered in tables.items():
                if rendered.main == plain.main:
                    continue
                differences = patch_for(rendered.main)
                address = by_choice[choice] = f"/variants/{short_hash(differences, 16)}.txt"
                if address not in self._written:
                    self._written.add(address)
                    yield address, Response(differences, content_type=TEXT)
        lists = {"variants": variants.pop(""), "coming": variants}
        listed = "".join(f' data-{name}="{escape(_compact(value))}"' for name, value in lists.items() if value)
        yield path, Response(str(plain.response.body).replace("<main", f"<main{listed}", 1))

    def _coming_days(self, game: Game | None) -> list[str]:
        games = [game] if game else self.reader.catalogue.games.values()
        return self.reader.once(("days", game and game.id), lambda: sorted({d for g in games for d in g.coming_days}))

    def _bare(self, page: Page, path: str) -> Response:
        leading_on = replace(page, values={**page.values, "full_page": f"{self.urls.prefix}{path}/"})
        context = RequestContext(Request(self.urls), self.reader, self.urls)
        return Response(templating.render(leading_on, context, "bare"))

    def _at_each_table(self, reader: Reader, path: str, game_id: str, plain: _Rendered) -> dict[str, _Rendered]:
        """Render the page for each choice of edition and event. `plain` is the page for no choice."""
        game, by_choice = reader.catalogue.games[game_id], {"": plain}
        for choice, (edition, event) in reader.once(("choices", game_id), lambda: play_choices(game)).items():
            usual = by_choice.get(edition, plain)
            if event:
                # Render it again only if the event could change it, or each past event would slow every page.
                there = reader.at(None, event.event_address)
                is_usual = not (usual.has_house_ruling or there.once("differs", partial(_may_differ_at, there, game)))
            else:
                is_usual = not plain.asked_what_is_played
            # Templates ask the reader about the event, so only editions can share markup. They come first.
            earlier = () if event else tuple(by_choice.values())
            by_choice[choice] = usual if is_usual else self._rendered(reader, path, f"{game.id}/{choice}", earlier)
        return by_choice


@lru_cache(maxsize=1)  # a page is made for each edition in turn
def _route(path: str) -> tuple[View, dict[str, str]]:
    match, view = next((match, view) for pattern, view in _PATTERNS if (match := pattern.match(path)))
    return view, {name: unquote(value) for name, value in match.groupdict().items() if value}


def _may_differ_at(at_event: Reader, game: Game) -> bool:
    """Whether an event's cut-off or format may change the game's pages, even those without a house ruling."""
    return bool(game.coming_days or game.legality) or any(map(at_event.is_too_late, game.documents))


def _compact(data: object) -> str:
    return to_json(data).decode()


def _pinned_paths(ruling_id: str, labels: Sequence[str], mark: str) -> list[str]:
    return [f"/r/{ruling_id}@{label}{mark}" for label in dict.fromkeys(labels) if label]
