"""Read an Excel workbook: the visible rows of each sheet, and a report of all the text that is left out."""

import warnings
from collections.abc import Iterator
from contextlib import closing

import openpyxl

from kb.errors import KbError
from kb.model import Block
from kb.read.contents import Contents
from kb.read.left_out import COMMENT, STORED_DATA, TEXT_BOX, left_out
from kb.read.limits import Budget
from kb.read.lists.grids import SheetRow, grid_tables
from kb.read.lists.trees import Value
from kb.read.office import Package, theme_colours
from kb.read.xlsx.sheet import SheetReader


def load(content: bytes) -> Contents:
    package = Package(content, "XLSX")
    sheets, unseen = _sheets(package)
    unseen += [*_stored_data(package), *package.embedded_files()]
    return Contents(unseen, [table for name, rows in sheets.items() for table in grid_tables(rows, name)])


def values(content: bytes) -> list[Value]:
    sheets, _ = _sheets(Package(content, "XLSX"))
    return [[list(row.cells) for row in rows] for rows in sheets.values()]


def _sheets(package: Package) -> tuple[dict[str, list[SheetRow]], list[Block]]:
    """The visible rows by sheet, and the blocks that report what the sheets hide."""
    sheets: dict[str, list[SheetRow]] = {}
    unseen: list[Block] = []
    budget = Budget()
    theme = theme_colours(package.xml(package.related(package.related("", "officeDocument"), "theme")))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
            book = openpyxl.load_workbook(
                package.without_pictures(), read_only=True, data_only=True, keep_links=False, rich_text=True
            )
            with closing(book):
                for sheet in book.worksheets:
                    reader = SheetReader(sheet, theme, budget)
                    sheets[sheet.title] = reader.rows()
                    unseen += reader.unseen
                    unseen += _comments_and_text_boxes(package, sheet._worksheet_path, sheet.title)
    except KbError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not an Excel workbook.") from error
    return sheets, unseen


def _comments_and_text_boxes(package: Package, part: str, title: str) -> Iterator[Block]:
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


def _stored_data(package: Package) -> list[Block]:
    """Report cached data. A pivot table or a link to another workbook keeps a copy of its source, even if deleted."""
    texts: list[str] = []
    for name in package.parts:
        if "/pivotcache" in name.lower():
            texts += (item.get("v", "") for item in package.xml(name).iter("s"))
        elif "/externallink" in name.lower():
            texts += (item.text or "" for item in package.xml(name).iter("v"))
    return left_out(STORED_DATA, " ".join(dict.fromkeys(texts)))
