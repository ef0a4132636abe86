"""A Word document as it prints, with its tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace

from kb.errors import KbError
from kb.model import Block
from kb.read.docx.body import Body, all_text
from kb.read.docx.numbering import Numbering
from kb.read.docx.styles import Styles
from kb.read.left_out import COMMENT, left_out
from kb.read.limits import MOST_TEXT, check_size
from kb.read.office import Package
from kb.read.runs import numbered


def read_docx(content: bytes) -> list[Block]:
    package = Package(content, "DOCX")
    main = package.related("", "officeDocument")
    story = package.xml(main).find("body")
    if story is None:
        raise KbError("it is damaged, or not a Word document.")
    styles, theme, numbering, remarks = (
        package.xml(package.related(main, relation)) for relation in ("styles", "theme", "numbering", "comments")
    )
    comments = {comment.get("id", ""): all_text(comment) for comment in remarks}
    body = Body(Styles(styles, theme), Numbering(numbering), comments)
    blocks = body.blocks(story)
    blocks += _notes(package, main, body)
    for unplaced in comments.values():
        blocks += left_out(COMMENT, unplaced)
    check_size(sum(len(block.text) for block in blocks), MOST_TEXT)
    return numbered(blocks)


def _notes(package: Package, main: str, body: Body) -> Iterator[Block]:
    """The footnotes and endnotes that the visible text refers to, as a numbered list."""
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
