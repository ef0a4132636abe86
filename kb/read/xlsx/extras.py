"""Words that a workbook holds outside its cells."""

from collections.abc import Iterator

from kb.model import Block
from kb.read.left_out import COMMENT, STORED_DATA, TEXT_BOX, left_out
from kb.read.office import Package


def sheet_extras(package: Package, part: str, title: str) -> Iterator[Block]:
    comments: dict[str, list[str]] = {}  # by cell
    for comment in package.xml(package.related(part, "threadedComment")).iter("threadedComment"):
        comments.setdefault(comment.get("ref", ""), []).append(comment.findtext("text", ""))
    # Excel keeps a copy of each thread among the plain comments.
    for comment in package.xml(package.related(part, "comments")).iter("comment"):
        comments.setdefault(comment.get("ref", ""), ["".join(piece.text or "" for piece in comment.iter("t"))])
    for cell, texts in comments.items():
        yield from left_out(COMMENT, f"{title}, {cell}: {' '.join(texts)}")
    drawing = package.xml(package.related(part, "drawing"))
    if words := " ".join(piece.text or "" for piece in drawing.iter("t")).strip():
        yield from left_out(TEXT_BOX, f"{title}: {words}")


def stored_data(package: Package) -> list[Block]:
    """A pivot table, or a link to another workbook, keeps a copy of its source, even if that is deleted."""
    values: list[str] = []
    for name in package.parts:
        if "/pivotcache" in name.lower():
            values += (item.get("v", "") for item in package.xml(name).iter("s"))
        elif "/externallink" in name.lower():
            values += (item.text or "" for item in package.xml(name).iter("v"))
    return left_out(STORED_DATA, " ".join(dict.fromkeys(values)))
