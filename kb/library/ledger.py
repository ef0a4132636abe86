"""Read and write ledgers, which record ids: one line for each entry of each version of a document."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from kb.errors import KbError
from kb.library.changes import Changes
from kb.library.files import check_format, file_states, in_order, next_name, read_text, states_under
from kb.memo import Memo
from kb.model import LedgerRow

FORMAT = 1
_BANNER = "# rulings-kb ledger, format "
_COLUMNS = "id\tversion\tline\tend_line\tkind\theading\tquestion\ttext\tsketch"
_ROW = re.compile(
    r"""
    ([a-z0-9-]+) \s+ (\w+) \s+       # id, version
    (\d+) \s+ (\d+) \s+ (\w+) \s+    # line, end_line, kind
    (\w+) \s+ (\w+|-) \s+ (\w+) \s+  # the hashes of heading, question and text
    ((?:[0-9a-f]{4})+|-) \s*         # sketch
    """,
    re.VERBOSE,
)


def read_ledgers(folder: Path, memo: Memo) -> dict[str, list[LedgerRow]]:
    """Each document's rows, oldest first. The lists are cached, so the caller must not change them."""

    def rows_in(path: Path) -> list[LedgerRow]:
        return memo.call(path, read_ledger, path, reads=lambda: file_states([path]))

    def all_rows(folder: Path) -> dict[str, list[LedgerRow]]:
        return {key: list(chain(*map(rows_in, paths))) for key, paths in ledger_files(folder).items()}

    return memo.call(folder, all_rows, folder, reads=lambda: states_under(folder))


def ledger_files(folder: Path) -> dict[str, list[Path]]:
    """Each document's ledger files: KEY.tsv, and then each file in KEY/."""
    found = {path.stem: [path] for path in sorted(folder.glob("[!.]*.tsv"))}
    for document in sorted(folder.glob("[!.]*/")):
        for path in in_order(document.glob("*.tsv")):
            found.setdefault(document.name, []).append(path)
    return found


def read_ledger(path: Path) -> list[LedgerRow]:
    banner, *lines = read_text(path).lstrip().split("\n")
    if not banner.startswith(_BANNER):
        raise KbError(f"{path}: line 1: a ledger begins with '{_BANNER}{FORMAT}'.")
    check_format(path, banner.removeprefix(_BANNER).strip(), FORMAT)
    rows = ((number, line) for number, line in enumerate(lines, 2) if line.split() not in ([], _COLUMNS.split()))
    return [_parse_row(path, number, line) for number, line in rows if not line.startswith("#")]


def _parse_row(path: Path, number: int, line: str) -> LedgerRow:
    if not (row := _ROW.fullmatch(line)):
        raise KbError(f"{path}: line {number} is damaged. Restore the file from a backup: it keeps links working.")
    ruling, version, first, last, kind, heading, question, text, sketch = row.groups()
    values = tuple(int(sketch[at : at + 4], 16) for at in range(0, len(sketch) - 3, 4))
    return LedgerRow(ruling, version, int(first), int(last), kind, heading, question.strip("-"), text, values)


def append_to_ledger(folder: Path, rows: Iterable[LedgerRow], changes: Changes) -> None:
    """Write the rows to a new file, so that the additions of two people merge without a conflict."""
    lines = [f"{_BANNER}{FORMAT}", _COLUMNS]
    for row in rows:
        sketch = "".join(f"{value:04x}" for value in row.sketch)
        place = (row.id, row.version, row.line, row.end_line, row.kind)
        lines.append("\t".join(map(str, (*place, row.heading, row.question or "-", row.text, sketch or "-"))))
    content = "\n".join([*lines, ""]).encode()
    changes.write(folder / f"{next_name(folder, content)}.tsv", content)
