"""Keep a spreadsheet from running a cell of Datasette's CSV as a formula."""

from kb.text import spreadsheet
from kb.web.hosting.asgi import Message, Send


def formula_safe(send: Send) -> Send:
    """Datasette sends whole rows, one to a message."""
    is_csv = False

    async def sending(message: Message) -> None:
        nonlocal is_csv
        is_csv = message["status"] == 200 if "status" in message else is_csv
        if is_csv and message.get("body"):
            message = {**message, "body": spreadsheet.formula_safe(message["body"].decode()).encode()}
        await send(message)

    return sending
