"""An entry's paragraphs as HTML. The text is cut at every boundary and escaped first, and tags go round the pieces."""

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

_Tag = tuple[int, int, str, str]  # start, end, opening and closing
_WEB_ADDRESS = re.compile(r"(https?://[\w.-]+(?::\d+)?(?:/(?:[^\s<>\"]*[^\s<>\".,;)])?)?(?![\w@:-]))")
_BRACED = re.compile(r"\{[^{}\s]{1,12}\}")


def _tagged(text: str, tags: Sequence[_Tag]) -> str:
    """Tags listed first lie outermost, and are not broken by those inside them."""
    cuts = sorted({0, len(text), *(edge for start, end, _, _ in tags for edge in (start, end))})
    parts: list[str] = []
    is_open: list[_Tag] = []
    for start, end in pairwise(cuts):
        wanted = [tag for tag in tags if tag[0] <= start and end <= tag[1]]
        kept = next(
            (at for at, (one, other) in enumerate(zip(is_open, wanted, strict=False)) if one != other),
            min(len(is_open), len(wanted)),
        )
        parts += [
            *(tag[3] for tag in reversed(is_open[kept:])),
            *(tag[2] for tag in wanted[kept:]),
            escape(text[start:end]),
        ]
        is_open = wanted
    return "".join([*parts, *(tag[3] for tag in reversed(is_open))])


def _wrapped(spans: Sequence[Span], element: str) -> list[_Tag]:
    return [(start, end, f"<{element}>", f"</{element}>") for start, end in dict.fromkeys(spans)]


def _symbol(start: int, end: int) -> list[_Tag]:
    """Its brackets are out of sight, and are still copied with the text."""
    brackets = [(at, at + 1, '<span class="bracket">', "</span>") for at in (start, end - 1)]
    return [(start, end, '<span class="symbol">', "</span>"), *brackets]


def _typed_addresses(text: str) -> list[_Tag]:
    """A rules team's links show their whole address."""
    opening = Markup('<a href="{}" rel="nofollow noopener noreferrer">')
    return [(*found.span(), str(opening.format(found[0])), "</a>") for found in _WEB_ADDRESS.finditer(text)]


def _styles(styled: Styled) -> Iterator[_Tag]:
    for start, end, style in styled.runs():
        yield from _wrapped([(start, end)] if style & BOLD else [], "strong")
        yield from _wrapped([(start, end)] if style & ITALIC else [], "em")


def _blocks(paragraphs: Sequence[tuple[Paragraph, str]]) -> Markup:
    """Each comes with its HTML."""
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
    """What a ruling in a list has to say of its source."""

    names_document: bool
    gives_caveats: bool


@dataclass
class MarkupWriter:
    urls: Urls
    reader: Reader
    _meanings: dict[str, str] = field(default_factory=dict)
    _met: set[str] = field(default_factory=set)
    _listed: Document | None = None

    def start_page(self) -> None:
        self._met.clear()
        self._listed = None

    def is_first(self, ruling: str) -> bool:
        """Whether the page has yet to show this ruling beside another."""
        is_new = ruling not in self._met
        self._met.add(ruling)
        return is_new

    def next_in_list(self, ruling: Ruling) -> InList:
        """A list names a document where it changes, and gives its caveats once. `copy/sources.js` does the same."""
        document, before = ruling.document, self._listed
        self._listed = document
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
        """The repaired reading, as amended. A subject is linked where it is first named, and not again."""
        seen: set[str] = set()
        rows = []
        for index, paragraph in enumerate(ruling.entry.paragraphs_now):
            if only and index not in only:
                continue
            links = []
            for link in paragraph.links:
                links += [link] if link.kind != "subject" or link.target not in seen else []
                seen.add(link.target)
            if role in (None, paragraph.role):
                marks = _wrapped(matches(paragraph, ranking) if ranking else [], "mark")
                typed = _typed_addresses(paragraph.shown.text) if ruling.document.is_issued else []
                apart = (link for link in links if all(link.end <= at or end <= link.start for at, end, _, _ in typed))
                linking = (tag for link in apart for tag in self._link(ruling, link))
                tags = [*typed, *linking, *marks, *_styles(paragraph.shown)]
                # A tag can't span cells.
                tags = [tag for tag in tags if "\t" not in paragraph.shown.text[tag[0] : tag[1]]]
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
        """One of a card's values, which may be in symbols."""
        return Markup(_tagged(text, [tag for found in _BRACED.finditer(text) for tag in _symbol(*found.span())]))

    def citation(self, text: str) -> Markup:
        """With each web address as a link, which shows only its host."""
        parts = []
        for at, part in enumerate(_WEB_ADDRESS.split(text)):
            link = Markup('<a href="{}" rel="nofollow noopener noreferrer">{}</a>')
            parts.append(link.format(part, part.split("/")[2].removeprefix("www.")) if at % 2 else escape(part))
        return Markup().join(parts)

    def _link(self, ruling: Ruling, link: Link) -> list[_Tag]:
        if link.kind == "symbol":
            return _symbol(link.start, link.end)
        return [(link.start, link.end, *self._anchor(ruling, link))]

    def _anchor(self, ruling: Ruling, link: Link) -> tuple[str, str]:
        if link.kind == "subject":
            card = escape(self.urls.path("s", link.target, "card"))
            return f'<a class="name" href="{escape(self.urls.subject(link.target))}" data-card="{card}">', "</a>"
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
