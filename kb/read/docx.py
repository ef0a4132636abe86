"""A Word document. mammoth keeps tracked insertions, and gives headings, lists and tables as HTML."""

import io
import re
import zipfile

import mammoth

from kb.errors import KbError
from kb.model import Block
from kb.read.html import read_html
from kb.read.limits import MOST_TEXT, check_office_file, check_size

_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
_NOT_STRUCK = re.compile(rb'<w:d?strike w:val="(?:0|false|off)" ?/>')


def read_docx(content: bytes) -> list[Block]:
    check_office_file(content, "DOCX")
    try:
        # Pictures are not read, and nor is anything that the file only links to.
        html = mammoth.convert_to_html(
            _with_one_strike(content),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    except Exception as error:  # mammoth lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not a Word document.") from error
    check_size(len(html.value), MOST_TEXT)
    return read_html(html.value)


def _with_one_strike(content: bytes) -> io.BytesIO:
    """mammoth knows single strike-through only, and would read doubly struck words as the text."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as original, zipfile.ZipFile(copy, "w") as changed:
        for name in dict.fromkeys(original.namelist()):
            part = original.read(name) if name.endswith((".xml", ".rels")) else b""
            changed.writestr(name, _NOT_STRUCK.sub(b"", part).replace(b"w:dstrike", b"w:strike"))
    return copy
