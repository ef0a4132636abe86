"""Render an entry's paragraphs as HTML. The text is cut at every tag's edge and escaped before any tag is added."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from kb.model import Document, Link, Paragraph
from kb.rulings.chapters import chapters
from kb.search.highlight import matches
from kb.search.ranking import Ranking
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.styled import BOLD, ITALIC, Styled
from kb.text.word_diff import Span, differences
from kb.web.urls import Urls

_WEB_ADDRESS = re.compile(
    r"""(
    https?:// [\w.-]+ (?::\d+)?
    (?: / (?: [^\s<>"]* [^\s<>".,;)] )? )?  # a path, without closing punctuation
    (?! [\w@:-] )                           # not the user name in https://user@host
    )""",
    re.VERBOSE,
)
_BRACED = re.compile(r"\{[^{}\s]{1,12}\}")


class _Tag(NamedTuple):
    start: int
    end: int
    opening: str
    closing: str


def _tagged(text: str, tags: Sequence[_Tag]) -> str:
    """Escape a text and wrap spans of it in tags. Earlier tags lie outermost, and are not split by later ones."""
    cuts = sorted({0, len(text), *(edge for tag in tags for edge in (tag.start, tag.end))})
    parts: list[str] = []
    open_tags: list[_Tag] = []
    for start, end in pairwise(cuts):
        wanted = [tag for tag in tags if tag.start <= start and end <= tag.end]
        staying_open = next(
            (at for at, (one, other) in enumerate(zip(open_tags, wanted, strict=False)) if one != other),
            min(len(open_tags), len(wanted)),
        )
        parts += [
            *(tag.closing for tag in reversed(open_tags[staying_open:])),
            *(tag.opening for tag in wanted[staying_open:]),
            escape(text[start:end]),
        ]
        open_tags = wanted
    return "".join([*parts, *(tag.closing for tag in reversed(open_tags))])


def _wrapped(spans: Sequence[Span], element: str) -> list[_Tag]:
    return [_Tag(start, end, f"<{element}>", f"</{element}>") for start, end in dict.fromkeys(spans)]


def _symbol(start: int, end: int) -> list[_Tag]:
    """The tags for a game symbol. Its brackets are hidden, but are still copied with the text."""
    brackets = [_Tag(at, at + 1, '<span class="bracket">', "</span>") for at in (start, end - 1)]
    return [_Tag(start, end, '<span class="symbol">', "</span>"), *brackets]


def _typed_addresses(text: str) -> list[_Tag]:
    """Link tags for the web addresses in a rules team's text. Each link shows its whole address."""
    opening = Markup('<a href="{}" rel="nofollow noopener noreferrer">')
    return [_Tag(*found.span(), str(opening.format(found[0])), "</a>") for found in _WEB_ADDRESS.finditer(text)]


def _styles(styled: Styled) -> Iterator[_Tag]:
    for start, end, style in styled.runs():
        yield from _wrapped([(start, end)] if style & BOLD else [], "strong")
        yield from _wrapped([(start, end)] if style & ITALIC else [], "em")


def _blocks(paragraphs: Sequence[tuple[Paragraph, str]]) -> Markup:
    """Join paragraphs, each given with its HTML, into tables, lists and <p> elements."""
    parts = []
    for shape, rows in groupby(paragraphs, lambda row: row[0].shape):
        if shape == "row":
            cells = "".join(f"<tr><td>{html.replace(chr(9), '</td><td>')}</td></tr>" for _, html in rows)
            parts.append(f'<div class="table" tabindex="0"><table>{cells}</table></div>')
        elif shape == "item":
            items = "".join(f'<li data-marker="{escape(p.marker)}">{html}</li>' for p, html in rows)
            parts.append(f'<ul class="items">{items}</ul>')
        else:
            parts += [f"<p>{escape(p.marker + ' ') if p.marker else ''}{html}</p>" for p, html in rows]
    return Markup("".join(parts))


class InList(NamedTuple):
    """Which details of its source a ruling in a list must give."""

    names_document: bool
    gives_caveats: bool


@dataclass
class MarkupWriter:
    urls: Urls
    reader: Reader
    _meanings: dict[str, str] = field(default_factory=dict)
    _shown: set[str] = field(default_factory=set)
    _last_document: Document | None = None

    def start_page(self) -> None:
        self._shown.clear()
        self._last_document = None

    def is_first(self, ruling: str) -> bool:
        """Whether this is the first time that the page shows this ruling beside another. Asking marks it as shown."""
        is_new = ruling not in self._shown
        self._shown.add(ruling)
        return is_new

    def next_in_list(self, ruling: Ruling) -> InList:
        """A list names a document where it changes, and gives its caveats once. `copy/sources.js` does the same."""
        document, before = ruling.document, self._last_document
        self._last_document = document
        has_new_caveats = document.caveats and self.is_first(f"document {self.reader.catalogue.number_of(document)}")
        return InList(names_document=before is not document, gives_caveats=bool(has_new_caveats))

    def place_of(self, ruling: Ruling, anchor: str = "") -> str:
        """The address of the ruling in its document, or of a heading above it."""
        found = chapters(self.reader, ruling.document)
        number = next(chapter.number for chapter in found if ruling.number in chapter.entries) if found[1:] else None
        return f"{self.urls.chapter(ruling.document, number)}#{anchor or ruling.id}"

    def body(
        self,
        ruling: Ruling,
        role: str | None = None,
        ranking: Ranking | None = None,
        only: Sequence[int] = (),
    ) -> Markup:
        """A ruling's text as HTML, with repairs and errata applied.

        A subject is linked only where it is first named.
        """
        seen: set[str] = set()
        rows = []
        for index, paragraph in enumerate(ruling.entry.paragraphs_now):
            if only and index not in only:
                continue
            links = []
            for link in paragraph.links:
                if link.kind != "subject" or link.target not in seen:
                    links.append(link)
                seen.add(link.target)
            if role in (None, paragraph.role):
                marks = _wrapped(matches(paragraph, ranking) if ranking else [], "mark")
                typed = _typed_addresses(paragraph.shown.text) if ruling.document.is_issued else []
                apart = (link for link in links if all(link.end <= at or end <= link.start for at, end, _, _ in typed))
                linking = (tag for link in apart for tag in self._link(ruling, link))
                tags = [*typed, *linking, *marks, *_styles(paragraph.shown)]
                # A tag can't span cells.
                tags = [tag for tag in tags if "\t" not in paragraph.shown.text[tag.start : tag.end]]
                rows.append((paragraph, _tagged(paragraph.shown.text, tags)))
        if ruling.entry.kind == "rule" and rows and not only and rows[0][0].shape == "paragraph" and rows[0][0].marker:
            first, html = rows[0]
            number = f'<a class="number" href="{escape(self.urls.link_to(ruling))}">{escape(first.marker)}</a>'
            rows[0] = replace(first, marker=""), f"{number} {html}"
        return _blocks(rows)

    def original(self, ruling: Ruling) -> Markup:
        return _blocks([(p, str(escape(p.content.text))) for p in ruling.entry.paragraphs])

    def compared(self, old: str, new: str) -> tuple[Markup, Markup] | None:
        """Both texts with the words that differ marked, if they are close enough for that to be read."""
        if not (found := differences(old, new)):
            return None
        before, after = (
            _tagged(text, _wrapped(spans, tag))
            for text, spans, tag in zip((old, new), found, ("del", "ins"), strict=True)
        )
        return Markup(before), Markup(after)

    def value(self, text: str) -> Markup:
        """A card's field as HTML, with any symbols marked up."""
        return Markup(_tagged(text, [tag for found in _BRACED.finditer(text) for tag in _symbol(*found.span())]))

    def citation(self, text: str) -> Markup:
        """A citation as HTML. Each web address becomes a link that shows only its host."""
        parts = []
        for at, part in enumerate(_WEB_ADDRESS.split(text)):
            link = Markup('<a href="{}" rel="nofollow noopener noreferrer">{}</a>')
            parts.append(link.format(part, part.split("/")[2].removeprefix("www.")) if at % 2 else escape(part))
        return Markup().join(parts)

    def _link(self, ruling: Ruling, link: Link) -> list[_Tag]:
        if link.kind == "symbol":
            return _symbol(link.start, link.end)
        return [_Tag(link.start, link.end, *self._anchor(ruling, link))]

    def _anchor(self, ruling: Ruling, link: Link) -> tuple[str, str]:
        if link.kind == "subject":
            return f'<a class="name" href="{escape(self.urls.subject(link.target))}" data-card>', "</a>"
        if link.kind == "term":
            meaning = escape(self._meaning(link.target))
            opening = f'<a class="term" href="{escape(self.urls.ruling(link.target))}" data-meaning="{meaning}">'
            return f'{opening}<abbr title="{meaning}">', "</abbr></a>"
        game = self.reader.catalogue.games[ruling.document.game]
        rulebook = game.edition(ruling.entry.edition).rulebook
        address = (
            self.urls.page(game.id, rulebook, link.target) if link.kind == "page" else self.urls.ruling(link.target)
        )
        return f'<a href="{escape(address)}">', "</a>"

    def _meaning(self, term: str) -> str:
        if term not in self._meanings:
            self._meanings[term] = self.reader.history(term)[-1].entry.text.rpartition(" = ")[2]
        return self._meanings[term]
