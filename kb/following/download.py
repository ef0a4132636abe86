"""From an address to a file that can be added like any other."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kb.errors import KbError
from kb.following.fetch import Reply, checked_address, fetch
from kb.following.google import export_address
from kb.following.naming import file_name, promised_format
from kb.following.wrong_pages import check_is_no_notice
from kb.library.addresses import without_secrets
from kb.library.following import Check, Origin
from kb.pipeline.half_written import is_part_of_pdf


@dataclass(frozen=True)
class Download:
    origin: Origin
    name: str
    reply: Reply

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.name)
            path.write_bytes(self.reply.content)
            try:
                yield path
            except KbError as error:
                error.args = (str(error).replace(str(path), shown(self.origin.address)),)
                raise


def download(address: str, seconds: float) -> Download:
    found = download_if_changed(address, seconds, None)
    assert found  # nothing was asked that could be answered with "not modified"
    return found


def download_if_changed(address: str, seconds: float, last: Check | None) -> Download | None:
    try:
        address = checked_address(address)
        target = export_address(address)
        reply = fetch(target, seconds, last.etag, last.modified) if last else fetch(target, seconds)
        if not reply:
            return None
        name = file_name(target, reply)
        _check_is_document(target, name, reply)
    except KbError as error:
        raise KbError(f"{shown(address)}: {error}") from error
    return Download(Origin(address, reply.etag, reply.modified), name, reply)


def shown(address: str) -> str:
    """For a message, which may end up in a public log."""
    try:
        return without_secrets(address)
    except ValueError:
        return re.sub(r"(?<=//).*@|\?.*", "", address)


def _check_is_document(address: str, name: str, reply: Reply) -> None:
    if not reply.content.strip():
        raise KbError("the reply is empty.")
    check_is_no_notice(name, reply)
    if name.endswith(".html") and (promised := promised_format(address)):
        raise KbError(f"it gave a web page, and not the {promised} file. It may be an error page or a login page.")
    if not reply.is_known_whole and is_part_of_pdf(reply.content):
        raise KbError(f"the reply was cut off after {len(reply.content):,} bytes.")
