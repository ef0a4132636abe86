"""Keep a spreadsheet from running a cell of Datasette's CSV as a formula."""

import re

from kb.web.hosting.asgi import Message, Send

_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"|[^,\r\n]+')
_FORMULA = re.compile(r'("?)(?=\s*[=+@＝＋＠－-]|[\t\r\n])(?!-\d+(?:\.\d+)?$)')


def formula_safe(send: Send) -> Send:
    """Datasette sends whole rows, one to a message."""
    is_csv = False

    async def sending(message: Message) -> None:
        nonlocal is_csv
        is_csv = message["status"] == 200 if "status" in message else is_csv
        await send({**message, "body": _as_text(message["body"])} if is_csv and message.get("body") else message)

    return sending


def _as_text(rows: bytes) -> bytes:
    def marked(cell: re.Match[str]) -> str:
        formula = _FORMULA.match(cell[0])
        return f"{formula[1]}'{cell[0][formula.end() :]}" if formula else cell[0]

    return _CELL.sub(marked, rows.decode()).encode()
