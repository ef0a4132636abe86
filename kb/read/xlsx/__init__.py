"""An Excel workbook: the visible rows of each sheet."""

import warnings
from contextlib import closing

import openpyxl

from kb.errors import KbError
from kb.model import Block
from kb.read.limits import Budget
from kb.read.lists.grids import SheetRow
from kb.read.office import Package, theme_colours
from kb.read.xlsx.extras import sheet_extras, stored_data
from kb.read.xlsx.sheet import SheetReader


def xlsx_rows(content: bytes) -> tuple[dict[str, list[SheetRow]], list[Block]]:
    """The visible rows by sheet, and all that is left out."""
    package = Package(content, "XLSX")
    sheets, unseen = _sheets(package)
    return sheets, [*unseen, *stored_data(package), *package.embedded_files()]


def _sheets(package: Package) -> tuple[dict[str, list[SheetRow]], list[Block]]:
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
                    unseen += sheet_extras(package, sheet._worksheet_path, sheet.title)
    except KbError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not an Excel workbook.") from error
    return sheets, unseen
