"""Know a page that a server sends in place of the document.

The signs against a page are weighed against what it gives when it is read: the more that is, the more signs it takes.
"""

import secrets
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import httpx
from rapidfuzz import fuzz
from selectolax.lexbor import LexborHTMLParser

from kb.errors import KbError
from kb.following.fetch import Session
from kb.following.naming import promised_format
from kb.following.page_signs import STRONG, PageSign, markup_signs, redirect_signs, title_signs, words_of
from kb.following.reply import Reply
from kb.model import Entry
from kb.parse import parse
from kb.read import read
from kb.read.formats import HTML, MARKDOWN, TEXT, format_of_name
from kb.read.html.parsing import parse_page
from kb.read.limits import MOST_TEXT, check_size
from kb.text.decode import decode

# Any prose is read as clarifications and notes. It takes a document's layout to give one of these.
_RULING_KINDS = ("question", "erratum", "rule", "card", "term")
_OVERLAYS = "dialog, [role$=dialog], [id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i]"
# Lengths of text, in letters.
_SENTENCE, _PARAGRAPH, _PAGE = 100, 500, 3_000
_SAME_TEXT = 90  # percent. An error page may quote the address that was asked for


@dataclass(frozen=True)
class _DownloadedPage:
    page: LexborHTMLParser | None  # None for plain text
    titles: list[str]
    entries: tuple[Entry, ...]

    @property
    def text(self) -> str:
        return "\n".join([*self.titles, *(entry.text for entry in self.entries)])


def wrong_page(address: str, name: str, reply: Reply, session: Session | None = None) -> str | None:
    """What to tell the user, if it seems to be such a page. With a session, it may ask the server for one more page."""
    if format_of_name(name) not in (HTML, TEXT, MARKDOWN):
        return None
    if format_of_name(name) is HTML and (promised := promised_format(address)):
        return f"it gave a web page, and not the {promised} file. It may be an error page or a sign-in page."
    asked, reading = httpx.URL(address), _read(name, reply.content)
    length = _length(reading.entries)
    rulings = _length(entry for entry in reading.entries if entry.kind in _RULING_KINDS)
    signs = list(title_signs(reading.titles))
    if reading.page:  # a file is often redirected to where it is stored
        signs += [*redirect_signs(asked, reply.address), *markup_signs(reading.page, reading.titles, length)]
    lacking = _weight_needed(length, rulings) - sum(sign.weight for sign in signs)
    # Some servers ignore the last part of an address, so this is no sign against a page with rulings.
    if session and not rulings and 0 < lacking <= STRONG and _is_given_for_any_address(session, asked, name, reading):
        signs.append(PageSign(STRONG, "the server gives the same page for a made-up address"))
    elif lacking > 0:
        return None
    reasons = [sign.reason for sign in sorted(signs, key=lambda sign: -sign.weight)]
    if not rulings:
        reasons.append("it has no questions, errata, numbered rules or cards" if length else "it has no text")
    return (
        f"it looks like an error page, a sign-in page, a cookie wall or a viewer: {'; '.join(reasons)}. "
        "Open the address in a private window of your browser to see."
    )


def _weight_needed(length: int, rulings: int) -> int:
    if length >= _PAGE or rulings >= _PARAGRAPH:
        return 6
    if rulings:  # so few may be "Forgot your password?" and the like
        return 4
    if length >= _PARAGRAPH:
        return 3
    return 2 if length >= _SENTENCE else 0


def _read(name: str, content: bytes) -> _DownloadedPage:
    """Without cookie banners and other overlays, whose text is not the page's own."""
    if format_of_name(name) is not HTML:
        blocks = read(name, content)
        return _DownloadedPage(None, [block.text[:_SENTENCE] for block in blocks[:1]], parse(blocks).entries)
    check_size(len(content), MOST_TEXT)
    page = parse_page(decode(content))
    for overlay in page.css(_OVERLAYS):
        # A wrapper of the whole page may have a class such as "cookies-accepted".
        if overlay.tag not in ("html", "body") and not overlay.css_first("main, article, h1"):
            overlay.remove(recursive=False)
    titles = [words_of(node) for node in (page.css_first("title"), page.css_first("h1")) if node]
    return _DownloadedPage(page, titles, parse(read(name, (page.html or "").encode("utf-8-sig"))).entries)


def _length(entries: Iterable[Entry]) -> int:
    """A character of Chinese, Japanese or Korean says about as much as three letters."""
    text = "".join(entry.text[:_PAGE] for entry in entries)
    return sum(3 if unicodedata.east_asian_width(character) == "W" else 1 for character in text)


def _is_given_for_any_address(session: Session, asked: httpx.URL, name: str, reading: _DownloadedPage) -> bool:
    folder, _, last_part = asked.raw_path.partition(b"?")[0].rstrip(b"/").rpartition(b"/")
    if not last_part:
        return False
    try:
        reply = session.get(str(asked.copy_with(raw_path=folder + b"/" + secrets.token_hex(6).encode())))
        other = _read(name, reply.with_charset_applied().content)
    except KbError:  # an error status is what a sound server gives
        return False
    # A server may also put a wrong address right, by a redirect to the real one.
    return reply.address != asked and fuzz.ratio(reading.text[:_PAGE], other.text[:_PAGE]) >= _SAME_TEXT
