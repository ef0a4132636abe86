"""Cut each section of the outline into entries."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block, Entry, EntryKind, Instruction, Paragraph, Role, Shape
from kb.model.kinds import GROUP, Kinds
from kb.parse import errata, subjects
from kb.parse.cover import credit_sections
from kb.parse.nodes import Node
from kb.parse.outline import Outline
from kb.parse.profile import Profile
from kb.parse.rules.reference import INDEX_PAGES
from kb.parse.verdict import verdict
from kb.parse.vocabulary import GLOSSARY_TERM, announces_errata, is_preface, speaks_of_errata
from kb.text import page_refs
from kb.text.errata.quoting import TEXT_LABEL

_PROMISES_MORE = re.compile(r"\b(?:[Aa]dd|with|by|to) the following\b")
_CLAUSE_END = re.compile(r"[.:](?!$)|[“\"\n]")
_LETTER = re.compile(r"[^\W\d_]")
INCOMPLETE = "Part of this erratum, perhaps a table or a picture, may be missing here. See the original."
UNREAD_TABLE = "A table of this could not be read as text, and is left out. See the publisher’s page."
_SHAPES: dict[str, Shape] = {"item": "item", "row": "row"}


def entries(outline: Outline, profile: Profile, distrusted: set[Node]) -> Iterator[Entry]:
    errata_sections, credits = _ErrataSections(outline, profile), credit_sections(outline.sections)
    front = [(None, outline.opening), *((None, title.body) for title in outline.titles)]
    numbered_heading: Node | None = None  # whose text has not begun yet
    for node, body in [*front, *outline.sections]:
        path = node.path if node else []
        if node and node.block.number and body[:1] == node.body[:1]:
            numbered_heading = node
        in_errata, expected = errata_sections.is_certain(node), errata_sections.is_likely(node)
        named = subjects.named(path, outline.kinds, distrusted)
        runs = _entry_runs(body)
        for run in runs:
            entry, first = _entry(run, path), run[0]
            entry = _with_page_details(replace(entry, named=subjects.of_entry(entry, first, named)), run)
            if entry.kind != "clarification":
                yield entry
            elif first.instruction or first.found_as == "correction":
                yield _erratum(entry, path, outline.kinds, first.instruction)
            elif numbered_heading and numbered_heading in path and not in_errata:
                yield replace(entry, kind="rule", number=numbered_heading.block.number)
            elif node in credits or first.found_as == "sidebar" or _is_note(node, outline, run, runs):
                yield replace(entry, kind="note", named=())
            elif in_errata or _says_it_is_erratum(entry, expected):
                yield _erratum(entry, path, outline.kinds)
            else:
                yield entry
            numbered_heading = None


def _with_page_details(entry: Entry, run: list[Block]) -> Entry:
    """Add what only a PDF gives: the printed page numbers, and any table that could not be read."""
    printed = tuple(dict.fromkeys(block.printed_page for block in run if block.printed_page))
    unread = tuple(text for block in run for text in block.unread)
    caveats = (*entry.caveats, UNREAD_TABLE) if unread else entry.caveats
    return replace(entry, printed_pages=printed, unread=unread, caveats=caveats) if printed or unread else entry


class _ErrataSections:
    """Tells from the title and the headings whether a section holds errata."""

    def __init__(self, outline: Outline, profile: Profile) -> None:
        self._styles = profile.erratum_styles
        self._is_sheet = _is_errata_sheet(outline)
        # If errata have a chapter of their own, a title that mentions them says nothing about the other chapters.
        has_chapter = any(node and speaks_of_errata(node.heading.name) for node, _ in outline.sections)
        title_has_errata = any(speaks_of_errata(title.heading.name) for title in outline.titles)
        self._title_expects = title_has_errata and not has_chapter
        # A FAQ may cite pages in its headings too. They mean errata only if an order follows at least a third of them.
        paged = [node for node, body in outline.sections if node and body and _pages(node)]
        orders = sum(any(errata.sounds_like_erratum(block.text) for block in _openings(node.body)) for node in paged)
        self._pages_mean_errata = orders * 3 >= len(paged)

    def is_certain(self, node: Node | None) -> bool:
        is_announced = any(announces_errata(above.heading.name) for above in (node.path if node else ()))
        return self._is_sheet or is_announced or (bool(_pages(node)) and self._pages_mean_errata)

    def is_likely(self, node: Node | None) -> bool:
        if node and any(above.block.number for above in node.path):  # a penalty guide's "Errors" are the players'
            return False
        is_spoken_of = any(speaks_of_errata(above.heading.name) for above in (node.path if node else ()))
        return self._title_expects or is_spoken_of or (node is not None and node.style.family in self._styles)


def _openings(body: list[Block]) -> list[Block]:
    return [run[0] for run in _entry_runs(body) if run[0].kind != "question"]


def _is_errata_sheet(outline: Outline) -> bool:
    """Whether the document's title marks every passage as an erratum."""
    if not any(announces_errata(title.heading.name) for title in outline.titles):
        return False
    # But if the errata have "Old text" and "New text" labels, the unlabelled passages are a preamble and a footer.
    return sum(bool(body and TEXT_LABEL.match(body[0].text)) for _, body in outline.sections) < 2


def _says_it_is_erratum(entry: Entry, expected: bool) -> bool:
    """Whether an entry's own words show that it is an erratum.

    Rules say "Remove the model" too, so unless errata are `expected` here, it needs a label or a new wording.
    """
    text = entry.text
    if not errata.sounds_like_erratum(text, expected):
        return expected and any(errata.is_instruction(paragraph.content.text) for paragraph in entry.paragraphs[:3])
    return expected or bool(errata.ERRATUM_LABEL.match(text)) or _gives_wording(text)


def _gives_wording(text: str) -> bool:
    return bool(errata.instruction(text).new) and bool(errata.is_instruction(text) or errata.statement_start(text))


def _entry_runs(blocks: list[Block]) -> list[list[Block]]:
    """Group blocks into entries. An answer goes on until the next question: cutting it early could lose an "unless"."""
    runs: list[list[Block]] = []
    alone = ("index", "term")
    for block in blocks:
        if not runs or block.kind in ("question", "rule", "break", *alone) or runs[-1][-1].kind in ("source", *alone):
            runs.append([])
        runs[-1].append(block)
    # Keep an empty answer block: it marks the list after it as the answer.
    texts = ([block for block in run if block.text or block.kind == "answer"] for run in runs)
    return [run for run in texts if any(block.text for block in run)]


def _entry(run: list[Block], path: list[Node]) -> Entry:
    citation = run[-1].text if run[-1].kind == "source" and len(run) > 1 else None
    first, paragraphs = run[0], tuple(_paragraphs(run[:-1] if citation else run))
    headings = tuple(replace(node.heading, is_subheading=True) if node.is_subheading else node.heading for node in path)
    if first.kind == "index" and (found := INDEX_PAGES.search(first.text)):
        term, cited = first.text[: found.start()], page_refs.expand(found["numbers"])
        return Entry("index", paragraphs, headings[-1:], term, pages=tuple(cited))
    if first.kind == "term" and (found := GLOSSARY_TERM.match(first.text)):
        return Entry("term", paragraphs, title=found["term"])
    if path and path[-1].is_term and first.kind != "question":
        return Entry("term", paragraphs, headings[:-1], headings[-1].printed)
    if first.card:
        kind: EntryKind = "note" if first.card.kind == GROUP else "card"
        title = headings[-1].printed
        entry = Entry(kind, paragraphs, headings[-1:], title, fields=first.card.fields, card_type=first.card.type)
        return replace(entry, listed_pictures=first.card.pictures, listings=first.card.listings)
    if first.listings:
        entry = Entry("note", paragraphs, headings, headings[-1].printed, citation=citation, date=first.date)
        return replace(entry, listings=first.listings, list_name=first.list_name)
    caveats = (first.caveat,) if first.caveat else ()
    entry = Entry(
        "clarification", paragraphs, headings, citation=citation, date=first.date, caveats=caveats, about=first.about
    )
    entry = replace(
        entry, pages=tuple(dict.fromkeys([*_pages(path[-1] if path else None), *page_refs.cited(entry.text)]))
    )
    question, answer = entry.part("question"), entry.part("answer")
    if question and answer:
        return replace(
            entry,
            kind="question",
            question_number=first.question_number or None,
            verdict=verdict(question, answer.removeprefix("• ") if "\n•" not in answer else answer),
        )
    if first.kind == "rule":
        return replace(entry, kind="rule", number=first.number)
    if question:
        return replace(entry, kind="note")
    return replace(entry, title=headings[-1].printed if headings else None)


def _paragraphs(run: list[Block]) -> Iterator[Paragraph]:
    role: Role = "body"
    for block in run:
        if block.kind == "question":
            role = "question"
        elif block.kind == "answer":
            role = "answer"
        if not block.text:
            continue
        marker = "◦" if block.marker == "•" and block.level > 1 else block.marker
        yield Paragraph(block.content, block.line, block.end_line, role, _SHAPES.get(block.kind, "paragraph"), marker)


def _pages(node: Node | None) -> tuple[int, ...]:
    """The pages that a heading cites, or else those of the nearest heading above it that cites any."""
    return node.heading.pages or _pages(node.parent) if node else ()


def _is_note(node: Node | None, outline: Outline, run: list[Block], runs: list[list[Block]]) -> bool:
    """Whether a run is about the document itself: under the title, in a preface, or introducing a list of errata."""
    is_erratum = errata.sounds_like_erratum(run[0].text)
    if node is None:
        is_listed = run[0].kind == "item" and any(announces_errata(title.heading.name) for title in outline.titles)
        return bool(outline.titles) and not is_listed and not is_erratum
    has_list = bool(node.children) or any(other[0].kind == "item" or other is not run for other in runs[:2])
    introduces = run is runs[0] and run[0].kind != "item" and len(run) <= 3 and has_list
    is_introduction = announces_errata(node.heading.name) and introduces and not is_erratum
    return is_introduction or (_is_preface(node.path[0]) and not node.heading.pages)


def _is_preface(chapter: Node) -> bool:
    """Whether a chapter is a preface. A name from a table, such as "Introduction to Magic", is a card's."""
    return is_preface(chapter.heading.name) and not (chapter.block.settled and " " in chapter.heading.name)


def _erratum(entry: Entry, path: list[Node], kinds: Kinds, given: Instruction | None = None) -> Entry:
    opening = page_refs.OPENS_HEADING.match(path[-1].heading.printed) if path else None
    added = bool(opening and errata.HEADING_VERB.match(opening.string, opening.end()))
    instruction = given or errata.instruction(entry.text, added)
    named = subjects.stated_subject(path, entry.text) or entry.named
    return replace(
        entry,
        kind="erratum",
        caveats=(INCOMPLETE, *entry.caveats) if _is_incomplete(entry.text) and not entry.unread else entry.caveats,
        operation=instruction.operation,
        old_wording=instruction.old,
        new_wording=instruction.new,
        named=subjects.with_cued_kind(named, entry.text, kinds),
    )


def _is_incomplete(erratum: str) -> bool:
    """Whether part of an erratum is missing: it ends after "the following" or a colon, or has no words at all."""
    is_bare_order = "\n" not in erratum and ":" not in erratum[:-1] and errata.sounds_like_erratum(erratum)
    promises_more = is_bare_order and bool(_PROMISES_MORE.search(_CLAUSE_END.split(erratum)[-1]))
    return not _LETTER.search(erratum) or promises_more or erratum.endswith(":")
