"""Read a Word document as it prints, with its tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from kb.errors import KbError
from kb.model import Block
from kb.read.contents import Contents
from kb.read.docx.body import BodyReader, all_text
from kb.read.docx.numbering import Numbering
from kb.read.docx.styles import Styles, is_on
from kb.read.left_out import COMMENT, HIDDEN, left_out, unseen
from kb.read.limits import MOST_TEXT, check_size
from kb.read.office import Package
from kb.read.runs import numbered


def load(content: bytes) -> Contents:
    package = Package(content, "DOCX")
    main = package.related("", "officeDocument")
    document = package.xml(main)
    story = document.find("body")
    if story is None:
        raise KbError("it is damaged, or not a Word document.")
    styles, theme, numbering, comments_part = (
        package.xml(package.related(main, relation)) for relation in ("styles", "theme", "numbering", "comments")
    )
    comments = {comment.get("id", ""): all_text(comment) for comment in comments_part}
    headers = {  # and footers
        key: package.xml(name) for kind in ("header", "footer") for key, name in package.all_related(main, kind).items()
    }
    formats = Styles(styles, theme)
    body = BodyReader(formats, Numbering(numbering), comments, formats.palette.page(document, headers.values()))
    blocks = body.blocks(story)
    blocks += _notes(package, main, body)
    printed = _printed_headers(story, package.xml(package.related(main, "settings")))
    for key, part in headers.items():
        blocks += unseen(body.blocks(part)) if key in printed else left_out(HIDDEN, all_text(part))
    for unplaced in comments.values():
        blocks += left_out(COMMENT, unplaced)
    blocks += package.embedded_files()
    check_size(sum(len(block.text) for block in blocks), MOST_TEXT)
    return Contents(numbered(blocks))


def _notes(package: Package, main: str, body: BodyReader) -> Iterator[Block]:
    """The footnotes and endnotes that the visible text refers to, as a numbered list. The others are hidden."""
    notes = {
        (kind, note.get("id")): note
        for kind in ("footnote", "endnote")
        for note in package.xml(package.related(main, f"{kind}s"))
    }
    for number, key in enumerate(list(body.notes), 1):
        if key not in notes:
            continue
        marker = f"{number}."
        for block in body.blocks(notes.pop(key)):
            if marker and block.kind == "paragraph":
                block, marker = replace(block, kind="item", level=1, marker=marker), ""
            yield block
    for note in notes.values():
        if note.get("type", "normal") == "normal":  # and not a separator
            yield from left_out(HIDDEN, all_text(note))


def _printed_headers(story: Element, settings: Element) -> set[str]:
    """The ids of the headers and footers in use. Word keeps those for first and even pages when they are turned off."""
    sections = list(story.iter("sectPr"))
    kinds = {"default"}
    if any(_is_set(section, "titlePg") for section in sections):
        kinds.add("first")
    if _is_set(settings, "evenAndOddHeaders"):
        kinds.add("even")
    return {link.get("id", "") for section in sections for link in section if link.get("type", "default") in kinds}


def _is_set(parent: Element, tag: str) -> bool:
    return any(is_on({tag: flag.get("val", "1")}, tag) for flag in parent.iterfind(tag))
