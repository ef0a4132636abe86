"""Turn a share link, which leads to an editor or a viewer, into the address of the file itself."""

import re
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import httpx

from kb.following.reply import Reply
from kb.read.html.parsing import parse_page

_DRIVE_HOSTS = ("drive.google.com", "drive.usercontent.google.com")
_GOOGLE_FILE = re.compile(
    r"""
    /(?P<app>document|spreadsheets|file)
    (?:/u/\d+)?                                     # which of the reader's accounts
    /d/(?P<id>[\w-]{2,})
    (?:/(?:edit|view|preview|htmlview|copy|export))?/?
    """,
    re.VERBOSE,
)
_PUBLISHED_SHEET = re.compile(r"(?P<sheet>/spreadsheets(?:/u/\d+)?/d/e/[\w-]+)/pub(?:html)?/?")
_DROPBOX_FILE = re.compile(r"/(?:s|scl/fi)/.+")
_GITHUB_FILE = re.compile(r"(?P<repository>/[^/]+/[^/]+)/blob(?P<file>/.+)")
_PLAIN_TABLES = ("csv", "tsv")  # a workbook is fetched instead, since these can't mark hidden rows or struck text
_LARGEST_CONFIRMATION = 100_000  # bytes


def file_address(address: str) -> str:
    """The file's address, for a share link of Google, Dropbox or GitHub. Any other address stays as it is."""
    parts = urlsplit(address)
    match (parts.hostname or "").removeprefix("www."):
        case "docs.google.com" | "drive.google.com":
            return _on_google(parts) or address
        case "dropbox.com" if _DROPBOX_FILE.fullmatch(parts.path):
            return str(httpx.URL(address).copy_remove_param("raw").copy_set_param("dl", "1"))
        case "github.com" if found := _GITHUB_FILE.fullmatch(parts.path):
            return f"https://raw.githubusercontent.com{found['repository']}{found['file']}"
    return address


def confirmed_address(reply: Reply) -> str | None:
    """Where the button leads, if this is the page on which Drive asks before it sends a large file."""
    if reply.address.host not in _DRIVE_HOSTS or len(reply.content) > _LARGEST_CONFIRMATION:
        return None
    page = parse_page(reply.content.decode(errors="replace"))
    if not (form := page.css_first("form:has(input[name=confirm])")):
        return None
    fields = {field.attrs["name"] or "": field.attrs.get("value") for field in form.css("input[name]")}
    target = reply.address.join(form.attrs.get("action") or "").copy_merge_params(fields)
    return str(target) if target.host in _DRIVE_HOSTS else None


def _on_google(parts: SplitResult) -> str | None:
    given = dict(parse_qsl(parts.query) + parse_qsl(parts.fragment))
    asked_format = given.get("format") or given.get("output")
    if asked_format and asked_format not in _PLAIN_TABLES:
        return None
    # `gid` chooses one sheet of a workbook.
    kept = {name: given[name] for name in ("resourcekey", "gid") if name in given}
    if published := _PUBLISHED_SHEET.fullmatch(parts.path):
        single = {"single": "true"} if "gid" in kept else {}
        return f"https://docs.google.com{published['sheet']}/pub?{urlencode({'output': 'xlsx'} | kept | single)}"
    shared = _GOOGLE_FILE.fullmatch(parts.path)
    if shared and shared["app"] != "file":
        query = {"format": "docx" if shared["app"] == "document" else "xlsx"} | kept
        return f"https://docs.google.com/{shared['app']}/d/{shared['id']}/export?{urlencode(query)}"
    if shared or (parts.path == "/open" and "id" in given):
        query = {"export": "download", "id": shared["id"] if shared else given["id"]} | kept
        return f"https://drive.google.com/uc?{urlencode(query)}"
    return None
