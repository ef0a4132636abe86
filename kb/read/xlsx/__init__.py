"""An Excel workbook: every sheet that has a column of rulings."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import openpyxl

from kb.errors import KbError
from kb.model import Block
from kb.read.left_out import UNREAD_SHEET, left_out
from kb.read.limits import Budget
from kb.read.office import Package, theme_colours
from kb.read.tabular.column_names import is_container, is_errata, unrecognised
from kb.read.tabular.grid import Row, find_header, likely_header, read_grid
from kb.read.tabular.sheets import Sheet, sheet_blocks
from kb.read.tabular.unread import named_cells, unread_blocks
from kb.read.xlsx.extras import sheet_extras, stored_data
from kb.read.xlsx.sheet import SheetReader


def read_xlsx(content: bytes) -> list[Block]:
    package = Package(content, "XLSX")
    sheets, unseen = _sheets(package)
    tables = {name: table for name, rows in sheets.items() if (table := read_grid(rows))}
    if not tables:
        raise unrecognised(name for rows in sheets.values() for name in likely_header(rows))
    blocks = sheet_blocks(_joined(tables))
    unseen += unread_blocks((cell for name in tables for cell in named_cells(sheets[name])), blocks)
    for name, rows in sheets.items():
        if rows and name not in tables:
            unseen += left_out(UNREAD_SHEET, f"{name}: " + " ".join(cell for row in rows for cell in row.filled))
    return [*blocks, *unseen, *stored_data(package), *package.embedded_files()]


def xlsx_rows(content: bytes) -> Iterator[list[Row]]:
    """Of each visible sheet that has a header."""
    sheets, _ = _sheets(Package(content, "XLSX"))
    return (rows for rows in sheets.values() if find_header(rows) is not None)


def _joined(tables: dict[str, Sheet]) -> Sheet:
    """A sheet's name is a heading if it tells sheets apart, or says that they hold errata."""
    first, *others = tables.values()
    records = []
    for name, table in tables.items():
        above = (name,) if is_errata(name) or (others and not is_container(name)) else ()
        records += [replace(record, headings=(*above, *record.headings)) for record in table.records]
    if not others:
        return replace(first, records=records)
    return Sheet(records, preface=[record for table in tables.values() for record in table.front])


def _sheets(package: Package) -> tuple[dict[str, list[Row]], list[Block]]:
    """The visible rows by sheet, and all that is left out."""
    sheets: dict[str, list[Row]] = {}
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
                    unseen += sheet_extras(package, sheet._worksheet_path, sheet.title)
    except KbError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not an Excel workbook.") from error
    return sheets, unseen
