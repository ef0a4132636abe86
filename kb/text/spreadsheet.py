"""Keep a spreadsheet from running a cell of a CSV file as a formula."""

import re

_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"|[^,\r\n]+')  # in quotes, or bare
_FORMULA = re.compile(
    r"""("?)                        # the cell's opening quote
    (?= \s*[=+@＝＋＠－-] | [\t\r\n] )  # a character that starts a formula
    (?! -\d+ (?:\.\d+)? $ )         # but a negative number is safe
    """,
    re.VERBOSE,
)


def formula_safe(rows: str) -> str:
    """Put an apostrophe before each CSV cell that a spreadsheet would run as a formula."""

    def marked(cell: re.Match[str]) -> str:
        formula = _FORMULA.match(cell[0])
        return f"{formula[1]}'{cell[0][formula.end() :]}" if formula else cell[0]

    return _CELL.sub(marked, rows)
