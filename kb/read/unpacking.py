"""Unpack a single gzipped or zipped file. Large lists and BattleScribe's files are published that way."""

import gzip
import io
import lzma
import zipfile
import zlib

from kb.errors import KbError
from kb.read.limits import MOST_LIST_TEXT

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b\x08"
PACKED_SUFFIXES = (".gz", ".zip", ".catz", ".gstz")
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def is_packed(content: bytes) -> bool:
    return content.startswith((ZIP, _GZIP))


def unpacked(file_name: str, content: bytes) -> tuple[str, bytes]:
    """The name and the content of the file inside."""
    try:
        if content.startswith(_GZIP):
            with gzip.open(io.BytesIO(content)) as packed:
                name, inside = file_name.removesuffix(".gz"), packed.read(MOST_LIST_TEXT + 1)
        else:
            with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(name := _only_file(archive)) as member:
                inside = member.read(MOST_LIST_TEXT + 1)
    except UNPACKING_ERRORS as error:
        raise KbError("it is cut short, damaged or encrypted, and can't be unpacked.") from error
    if len(inside) > MOST_LIST_TEXT:
        raise KbError(f"it unpacks to more than the limit of {MOST_LIST_TEXT // 1_000_000} MB.")
    return name, inside


def _only_file(archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if not name.endswith(("/", ".DS_Store")) and "__MACOSX" not in name]
    if len(names) != 1:
        raise KbError(f"it is a zip archive of {len(names)} files. Unpack it, and add the files or their folder.")
    return names[0]
