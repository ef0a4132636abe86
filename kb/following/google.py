"""A sharing link of Google Docs or Sheets leads to an editor. The file itself is at another address."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from kb.library.addresses import GOOGLE_DOCS

_SHARED = re.compile(r"/(document|spreadsheets)(?:/u/\d+)?/d/([\w-]{2,})(?:/(?:edit|view|preview|htmlview|copy))?/?")
_PUBLISHED_SHEET = re.compile(r"(/spreadsheets(?:/u/\d+)?/d/e/[\w-]+)/pubhtml/?")


def export_address(address: str) -> str:
    """Any other address stays as it is. A link to one sheet of a workbook gives that sheet alone."""
    parts = urlsplit(address)
    if parts.hostname != GOOGLE_DOCS:
        return address
    given = dict(parse_qsl(parts.query) + parse_qsl(parts.fragment))
    kept = {"resourcekey": given["resourcekey"]} if "resourcekey" in given else {}
    sheet_format = "xlsx"
    if "gid" in given:
        kept["gid"], sheet_format = given["gid"], "csv"
    if shared := _SHARED.fullmatch(parts.path):
        path = f"/{shared[1]}/d/{shared[2]}/export"
        query = {"format": "docx" if shared[1] == "document" else sheet_format}
    elif published := _PUBLISHED_SHEET.fullmatch(parts.path):
        path, query = f"{published[1]}/pub", {"output": sheet_format}
    else:
        return address
    return f"https://{GOOGLE_DOCS}{path}?{urlencode(query | kept)}"
