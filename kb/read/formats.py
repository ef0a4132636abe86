"""The file formats that can be read: for each its suffixes, its signature and its reader.

A reader's module is imported only when a file needs it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from kb.errors import KbError
from kb.read.contents import Contents
from kb.read.left_out import COMMENT, left_out
from kb.read.limits import MOST_LIST_TEXT, MOST_TEXT, check_size
from kb.read.unpacking import ZIP, is_packed, unpacked
from kb.text.decode import decode

_START = rb"(?:\xef\xbb\xbf)?\s*"
_WEB_PAGE = re.compile(_START + rb"(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_XML = re.compile(_START + rb"<\?xml\s")
_JSON = re.compile(_START + rb'(?:\[\s*)*\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True, eq=False)
class FileFormat:
    suffixes: tuple[str, ...]  # the usual one first
    read: Callable[[bytes], Contents]
    has_signature: Callable[[bytes], object] = lambda _: False
    media_types: tuple[str, ...] = ()
    is_binary: bool = False
    has_lines: bool = False

    @property
    def suffix(self) -> str:
        return self.suffixes[0]


def _text(content: bytes, most: int = MOST_TEXT) -> str:
    check_size(len(content), most)
    return decode(content)


def _read_pdf(content: bytes) -> Contents:
    from kb.read.pdf import read_pdf

    return Contents(read_pdf(content))


def _read_docx(content: bytes) -> Contents:
    from kb.read.docx import read_docx

    return Contents(read_docx(content))


def _read_html(content: bytes) -> Contents:
    from kb.read.html import read_html

    return Contents(read_html(_text(content)))


def _read_markdown(content: bytes) -> Contents:
    from kb.read.markdown import read_markdown

    return Contents(read_markdown(_text(content)))


def _read_text(content: bytes) -> Contents:
    from kb.read.lists.simulator import is_simulator_list, simulator_tables

    text = _text(content)
    return Contents([], simulator_tables(text)) if is_simulator_list(text) else _read_markdown(content)


def _read_xlsx(content: bytes) -> Contents:
    from kb.read.lists.grids import grid_tables
    from kb.read.xlsx import xlsx_rows

    sheets, unseen = xlsx_rows(content)
    return Contents(unseen, [table for name, rows in sheets.items() for table in grid_tables(rows, name)])


def _read_csv(content: bytes) -> Contents:
    from kb.read.csv import csv_rows
    from kb.read.lists.grids import grid_tables

    return Contents([], grid_tables(csv_rows(_text(content, MOST_LIST_TEXT))))


def _read_json(content: bytes) -> Contents:
    from kb.read.json import json_values
    from kb.read.lists.trees import tree_tables

    return Contents([], tree_tables(json_values(_text(content, MOST_LIST_TEXT))))


def _read_yaml(content: bytes) -> Contents:
    from kb.read.lists.trees import tree_tables
    from kb.read.yaml import yaml_values
    from kb.text.yaml_comments import comments_in

    text = _text(content, MOST_LIST_TEXT)
    tables = tree_tables(yaml_values(text))
    return Contents(left_out(COMMENT, " ".join(comments_in(text))), tables)


def _read_xml(content: bytes) -> Contents:
    from kb.read import battlescribe
    from kb.read.lists.trees import tree_tables
    from kb.read.xml import parse_xml, xml_value

    root, comments = parse_xml(_text(content, MOST_LIST_TEXT))
    if root.tag in battlescribe.ROOTS and "battleScribeVersion" in root.attrib:
        comments += [comment.text or "" for comment in root.iter("comment")]
        return Contents(left_out(COMMENT, " ".join(comments)), battlescribe.battlescribe_tables(root))
    return Contents(left_out(COMMENT, " ".join(comments)), tree_tables([xml_value(root)]))


def _is_tab_separated(content: bytes) -> bool:
    from kb.read.csv import is_tab_separated

    return b"\t" in content and is_tab_separated(decode(content) if len(content) <= MOST_LIST_TEXT else "")


def _is_office_file(part: bytes) -> Callable[[bytes], bool]:
    return lambda content: content.startswith(ZIP) and part in content


TEXT = FileFormat(
    (".txt", ".text", ".conf"), _read_text, media_types=("text/plain", "application/octet-stream"), has_lines=True
)
MARKDOWN = FileFormat(
    (".md", ".markdown"), _read_markdown, media_types=("text/markdown", "text/x-markdown"), has_lines=True
)
PDF = FileFormat((".pdf",), _read_pdf, lambda content: content.startswith(b"%PDF-"), is_binary=True)
DOCX = FileFormat((".docx",), _read_docx, _is_office_file(b"word/document"), is_binary=True)
HTML = FileFormat((".html", ".htm", ".xhtml"), _read_html, _WEB_PAGE.match, ("text/html", "application/xhtml+xml"))
XLSX = FileFormat((".xlsx",), _read_xlsx, _is_office_file(b"xl/workbook"), is_binary=True)
JSON = FileFormat((".json", ".jsonl", ".ndjson"), _read_json, _JSON.match, ("application/json", "application/x-ndjson"))
YAML = FileFormat((".yaml", ".yml"), _read_yaml, media_types=("application/yaml", "application/x-yaml", "text/yaml"))
BATTLESCRIBE_SUFFIXES = (".cat", ".gst")
XML = FileFormat((".xml", *BATTLESCRIBE_SUFFIXES), _read_xml, _XML.match, ("application/xml", "text/xml"))
CSV = FileFormat(
    (".csv", ".tsv"), _read_csv, _is_tab_separated, ("text/csv", "text/tab-separated-values"), has_lines=True
)
FORMATS = (TEXT, MARKDOWN, PDF, DOCX, HTML, XLSX, JSON, YAML, XML, CSV)  # signatures are tried in this order
LISTS = (CSV, XLSX, JSON, YAML, XML)
SUFFIXES = (*(known.suffix for known in FORMATS), *BATTLESCRIBE_SUFFIXES)


def format_of_name(file_name: str) -> FileFormat | None:
    suffix = PurePath(file_name).suffix.lower()
    return next((known for known in FORMATS if suffix in known.suffixes), None)


def format_of_content(content: bytes) -> FileFormat | None:
    return next((known for known in FORMATS if known.has_signature(content)), None)


def identified(file_name: str, content: bytes) -> tuple[FileFormat, bytes]:
    """The file's format, and its content unpacked. A download often loses its suffix, or gains one: "FAQ v1.2"."""
    if binary := next((known for known in FORMATS if known.is_binary and known.has_signature(content)), None):
        return binary, content
    named = format_of_name(file_name)
    if is_packed(content) and not (named and named.is_binary):
        file_name, content = unpacked(file_name, content)
        return identified(file_name, content)
    if named and named is not TEXT:
        return named, content
    signed = format_of_content(content)
    if signed and not (named and signed is HTML):  # a text file may well quote a page
        return signed, content
    suffix = PurePath(file_name).suffix.lower()
    if not named and suffix[1:2].isalpha():
        raise KbError(f"{suffix} files can't be read. Save it as one of: {', '.join(SUFFIXES)}.")
    return TEXT, content
