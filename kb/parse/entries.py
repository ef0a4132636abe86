"""Cut each section of the outline into entries."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.model import Block, Entry, Instruction, Named, Paragraph, Role, Shape
from kb.parse import errata, heading_parts
from kb.parse.outline import Node, Outline
from kb.parse.rules.reference import INDEX_PAGES
from kb.parse.verdict import verdict
from kb.parse.vocabulary import GLOSSARY_TERM, announces_errata, is_preface, is_unspecific, speaks_of_errata
from kb.text import page_refs

_KIND_CUE = re.compile(
    r"\b[Tt]his (spell|miracle|art[ei]fact|[Ss]kill)\b|[”\"»] (spell|miracle|art[ei]fact|[Ss]kill)\b"
)
_PROMISES_MORE = re.compile(r"\b(?:[Aa]dd|with|by|to) the following\b")
_CLAUSE_END = re.compile(r"[.:](?!$)|[“\"\n]")
_LETTER = re.compile(r"[^\W\d_]")
_INCOMPLETE = "Part of this erratum, perhaps a table or a picture, may be missing here. See the original."
_SHAPES: dict[str, Shape] = {"item": "item", "row": "row"}


def entries(outline: Outline) -> Iterator[Entry]:
    is_errata_sheet = any(announces_errata(title.heading.name) for title in outline.titles)
    paged = [(node, body) for node, body in outline.sections if body and _pages(node)]
    # A FAQ may cite pages in its headings too. In an errata sheet, many of them go on to say what to do.
    pages_mean_errata = sum(errata.sounds_like_erratum(body[0].text) for _, body in paged) * 3 >= len(paged)
    # Where errata come as labelled old and new texts, the rest of the page is its preamble and its footer.
    labelled = sum(bool(body and errata.TEXT_LABEL.match(body[0].text)) for _, body in outline.sections)
    is_errata_sheet = is_errata_sheet and labelled < 2
    front = [(None, outline.opening), *((None, title.body) for title in outline.titles)]
    for node, body in [*front, *outline.sections]:
        path = node.path if node else []
        in_errata = is_errata_sheet or any(announces_errata(above.heading.name) for above in path)
        expected = any(speaks_of_errata(above.heading.name) for above in (*outline.titles, *path))
        runs = _runs(body)
        for run in runs:
            # A run-in name is the heading of its own paragraph, and not of the bold questions that come after.
            is_loose = node and node.block.found_as == "run-in" and run[0].found_as == "style"
            entry = _entry(run, path[:-1] if is_loose else path)
            if entry.kind != "clarification":
                yield entry
            elif run[0].instruction:
                yield _erratum(entry, path, run[0].instruction)
            elif _is_note(node, outline, run, runs):
                yield replace(entry, kind="note", named=())
            elif in_errata or (_pages(node) and pages_mean_errata) or _says_it_is_erratum(entry, expected):
                yield _erratum(entry, path)
            else:
                yield entry


def _says_it_is_erratum(entry: Entry, expected: bool) -> bool:
    """Rules say "Remove the model" too, so away from errata an erratum must also give its new wording."""
    return errata.sounds_like_erratum(entry.text, expected) and (expected or bool(errata.instruction(entry.text).new))


def _runs(blocks: list[Block]) -> list[list[Block]]:
    """An answer goes on until the next question: cutting it early could lose an "unless"."""
    runs: list[list[Block]] = []
    alone = ("index", "term")
    for block in blocks:
        if not runs or block.kind in ("question", "rule", "break", *alone) or runs[-1][-1].kind in ("source", *alone):
            runs.append([])
        runs[-1].append(block)
    # An empty answer stays, since it says that the list after it is an answer.
    texts = ([block for block in run if block.text or block.kind == "answer"] for run in runs)
    return [run for run in texts if any(block.text for block in run)]


def _entry(run: list[Block], path: list[Node]) -> Entry:
    citation = run[-1].text if run[-1].kind == "source" and len(run) > 1 else None
    first, paragraphs = run[0], tuple(_paragraphs(run[:-1] if citation else run))
    if first.kind == "rule":  # 205.4 does not belong under the titled rule 205.3
        path = [
            n
            for n in path
            if "." not in n.heading.number or re.match(rf"{re.escape(n.heading.number)}(?!\d)", first.marker)
        ]
    headings = tuple(replace(node.heading, is_subheading=True) if node.is_subheading else node.heading for node in path)
    if first.kind == "index" and (found := INDEX_PAGES.search(first.text)):
        term, cited = first.text[: found.start()], page_refs.expand(found["numbers"])
        return Entry("index", paragraphs, headings[-1:], term, pages=tuple(cited))
    if first.kind == "term" and (found := GLOSSARY_TERM.match(first.text)):
        return Entry("term", paragraphs, title=found["term"])
    if path and path[-1].block.found_as == "term":
        return Entry("term", paragraphs, headings[:-1], headings[-1].printed)
    entry = Entry("clarification", paragraphs, headings, named=_named(path), citation=citation)
    entry = replace(
        entry, pages=tuple(dict.fromkeys([*_pages(path[-1] if path else None), *page_refs.cited(entry.text)]))
    )
    question, answer = entry.part("question"), entry.part("answer")
    if question and answer:
        return replace(
            entry,
            kind="question",
            verdict=verdict(question, answer.removeprefix("• ") if "\n•" not in answer else answer),
        )
    if first.kind == "rule":
        return replace(entry, kind="rule", number=first.marker)
    if question:
        return replace(entry, kind="note")
    return replace(entry, title=headings[-1].printed if headings else None)


def _paragraphs(run: list[Block]) -> Iterator[Paragraph]:
    role: Role = "body"
    for block in run:
        role = "question" if block.kind == "question" else "answer" if block.kind == "answer" else role
        if not block.text:
            continue
        marker = "◦" if block.marker == "•" and block.level > 1 else block.marker
        yield Paragraph(block.content, block.line, block.end_line, role, _SHAPES.get(block.kind, "paragraph"), marker)


def _named(path: list[Node]) -> tuple[Named, ...]:
    """The subject is the innermost heading that names one, and its kind comes from the list it is in."""
    path = [node for node in path if not node.is_subheading]
    if len(path) > 1 and is_unspecific(path[-1].heading.name):
        path.pop()
    # "Errata" and "Page 12" say where an entry is, and not what it is about.
    if (
        not path
        or announces_errata(path[-1].heading.name)
        or page_refs.OPENS_HEADING.fullmatch(path[-1].heading.name.rstrip(",:") + ":")
    ):
        return ()
    kind = next((kind for node in reversed(path[:-1]) if (kind := node.lists)), "topic")
    in_errata = any(announces_errata(node.heading.name) for node in path[:-1]) and not path[-1].heading.pages
    return heading_parts.subjects(path[-1].heading.name, kind, may_have_owners=kind != "topic" or in_errata)


def _pages(node: Node | None) -> tuple[int, ...]:
    """A heading without pages takes those of its group."""
    return node.heading.pages or _pages(node.parent) if node else ()


def _is_note(node: Node | None, outline: Outline, run: list[Block], runs: list[list[Block]]) -> bool:
    """Text under the title, in a preface, or introducing a list of errata is about the document itself."""
    if node is None:
        return bool(outline.titles)
    introduces = (
        run[0].kind != "item"
        and len(run) <= 3
        and (node.has_children or any(other[0].kind == "item" for other in runs[:2]))
    )
    is_introduction = announces_errata(node.heading.name) and introduces and not errata.sounds_like_erratum(run[0].text)
    return is_introduction or (_is_preface(node.path[0]) and not node.heading.pages)


def _is_preface(chapter: Node) -> bool:
    """In a table, "Introduction to Magic" is the name of a card."""
    return is_preface(chapter.heading.name) and not (chapter.block.settled and " " in chapter.heading.name)


def _erratum(entry: Entry, path: list[Node], given: Instruction | None = None) -> Entry:
    opening = page_refs.OPENS_HEADING.match(path[-1].heading.printed) if path else None
    added = bool(opening and errata.HEADING_VERB.match(opening.string, opening.end()))
    instruction = given or errata.instruction(entry.text, added)
    # A list of errata mixes kinds of subject, but its sentences say "this spell".
    cue = _KIND_CUE.search(entry.text)
    kind = (cue[1] or cue[2]).lower().replace("artifact", "artefact") if cue else "topic"
    return replace(
        entry,
        kind="erratum",
        caveats=(_INCOMPLETE,) if _is_incomplete(entry.text) else (),
        operation=instruction.operation,
        old_wording=instruction.old,
        new_wording=instruction.new,
        named=tuple(replace(named, kind=kind) if named.kind == "topic" else named for named in entry.named),
    )


def _is_incomplete(erratum: str) -> bool:
    """It gives an order about "the following", and nothing follows; or it has no words at all."""
    is_bare_order = "\n" not in erratum and ":" not in erratum[:-1] and errata.sounds_like_erratum(erratum)
    return not _LETTER.search(erratum) or (
        is_bare_order and bool(_PROMISES_MORE.search(_CLAUSE_END.split(erratum)[-1]))
    )
