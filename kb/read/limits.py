"""The most that one file may hold. Each is many times what a real FAQ has."""

import io
import zipfile

from kb.errors import KbError

MOST_BYTES = 100_000_000
MOST_TEXT = 20_000_000  # characters, or bytes of a format that is text
MOST_UNPACKED = 200_000_000  # bytes inside a DOCX or XLSX file
MOST_PAGES = 2_000
MOST_NESTING = 200  # levels of HTML or JSON

_OFFICE_CONTAINER = bytes.fromhex("d0cf11e0a1b11ae1")


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise KbError(f"it is larger than the limit of {most // 1_000_000} MB.")


def check_nesting(depth: int) -> None:
    if depth > MOST_NESTING:
        raise KbError(f"it is nested more than {MOST_NESTING} levels deep.")


def check_office_file(content: bytes, kind: str) -> None:
    """DOCX and XLSX files are zip archives, which may unpack to far more than their size."""
    if content.startswith(_OFFICE_CONTAINER):
        raise KbError(f"it is encrypted, or in an older format. Save it as {kind} without a password.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise KbError(f"it is cut short, or not a {kind} file.") from error
    if unpacked > MOST_UNPACKED:
        raise KbError(f"it unpacks to more than the limit of {MOST_UNPACKED // 1_000_000} MB.")
