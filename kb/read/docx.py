"""A Word document. mammoth keeps tracked insertions, and gives headings, lists and tables as HTML."""

import io

import mammoth

from kb.errors import KbError
from kb.model import Block
from kb.read.html import read_html
from kb.read.limits import MOST_TEXT, check_office_file, check_size

_STYLE_MAP = "p[style-name='Title'] => h1:fresh"


def read_docx(content: bytes) -> list[Block]:
    check_office_file(content, "DOCX")
    try:
        # Pictures are not read, and nor is anything that the file only links to.
        html = mammoth.convert_to_html(
            io.BytesIO(content), style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda image: []
        )
    except Exception as error:  # mammoth lets through whatever its XML and zip readers raise
        raise KbError("it is damaged, or not a Word document.") from error
    check_size(len(html.value), MOST_TEXT)
    return read_html(html.value)
