"""Download an address into a file that can be added like any other."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from kb.errors import KbError
from kb.following.fetch import NotModifiedError, Session, checked_address, open_session
from kb.following.naming import file_name, without_private_words
from kb.following.paging import all_pages
from kb.following.reply import Reply
from kb.following.share_links import confirmed_address, file_address
from kb.following.wrong_pages import wrong_page
from kb.library.addresses import for_the_site, without_secrets
from kb.library.following import Origin, Validator
from kb.pipeline.truncation import is_truncated
from kb.read.formats import JSON, format_of_name


@dataclass(frozen=True)
class Download:
    origin: Origin
    target: str  # the address that was asked, which for a share link is that of its file
    name: str  # the file's name, from the server or the address. It may contain a secret
    reply: Reply
    shown: str  # the address as messages show it, without secrets

    @contextmanager
    def as_file(self, former_name: str | None = None) -> Iterator[Path]:
        """Write the content to a temporary file, under a name that is safe to publish."""
        published = for_the_site(self.origin.address, self.origin.is_public)
        with _errors_named(self.shown):
            name = without_private_words(self.name, self.target, published, self.reply, former_name)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_bytes(self.reply.content)
            try:
                yield path
            except KbError as error:
                error.args = (str(error).replace(str(path), self.shown),)
                raise


def first_download(address: str, seconds: float, is_public: bool, anyway: bool) -> Download:
    """Download a new document. Unless `anyway`, refuse what looks like an error page or a sign-in page."""
    shown = _as_typed(address)
    with _errors_named(shown), open_session(seconds) as session:
        found = _download(session, Origin(checked_address(address), is_public), shown)
        if not anyway and (complaint := wrong_page(found.target, found.name, found.reply, session)):
            raise KbError(f"{complaint} If it is the document after all, add it with --anyway.")
    return found


def download_if_changed(origin: Origin, seconds: float) -> Download | None:
    """Download a followed document. None if the server says that it is unchanged.

    Errors may end up in a workflow's public log, so they show no more of the address than the site does.
    """
    shown = for_the_site(origin.address, origin.is_public)
    try:
        with _errors_named(shown), open_session(seconds) as session:
            return _download(session, origin, shown)
    except NotModifiedError:
        return None


def _download(session: Session, origin: Origin, shown: str) -> Download:
    target = file_address(origin.address)
    reply = session.get(target, origin.validator)
    if confirmed := confirmed_address(reply):
        reply = session.get(confirmed)
    if not reply.content.strip():
        raise KbError("the reply is empty.")
    if is_truncated(reply.content):
        raise KbError(f"the reply was cut off after {len(reply.content):,} bytes.")
    name = file_name(target, reply)
    validator = reply.validator
    if (file_format := format_of_name(name)) and not file_format.is_binary:
        reply = reply.with_charset_applied()
    if file_format is JSON:
        reply = replace(reply, content=all_pages(session, reply))
        validator = Validator()  # the first page's validator can't tell whether later pages have changed or appeared
    return Download(replace(origin, validator=validator), target, name, reply, shown)


def _as_typed(address: str) -> str:
    """The address without its secrets, even if it is not valid."""
    try:
        return without_secrets(address)
    except ValueError:
        return re.sub(r"(?<=//).*@|\?.*", "", address)


@contextmanager
def _errors_named(shown: str) -> Iterator[None]:
    """Put the address before the message of any `KbError`."""
    try:
        yield
    except KbError as error:
        raise KbError(f"{shown}: {error}") from error
