"""Keep a spreadsheet from running a cell of a CSV file as a formula."""

import re

_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"|[^,\r\n]+')
_FORMULA = re.compile(r'("?)(?=\s*[=+@＝＋＠－-]|[\t\r\n])(?!-\d+(?:\.\d+)?$)')


def formula_safe(rows: str) -> str:
    """Such a cell begins with an apostrophe."""

    def marked(cell: re.Match[str]) -> str:
        formula = _FORMULA.match(cell[0])
        return f"{formula[1]}'{cell[0][formula.end() :]}" if formula else cell[0]

    return _CELL.sub(marked, rows)
