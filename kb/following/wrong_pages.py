"""Recognise an error page, a sign-in page, a cookie wall or a viewer that a server sends in place of the document.

Each sign of one has a weight, and works in any language. The more text and rulings a page has, the more weight it takes
to refuse it.
"""

import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import httpx
from rapidfuzz import fuzz
from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.errors import KbError
from kb.following.fetch import Session
from kb.following.naming import promised_format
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

WEAK, FAIR, STRONG = 1, 2, 3

# An HTTP error's status. Not 500, which is also the name of several games, and not a rule's number such as 404.1.
_STATUS = re.compile(r"(?<![\d.,])(?:40[0134]|410|429|50[234])(?![.,]?\d)")
# Only ever a weak sign: no list covers every language, and a game may use any of these words.
_KNOWN_WORDS = re.compile(
    r"""
      error | erreur | errore | \berro\b | fehler | błąd | ошибка | エラー | 错误 | 오류 | \b500\b
    | not\ found | introuvable | non\ trouv | nicht\ gefunden | n[oã]o?\ encontrad | non\ trovat | niet\ gevonden
    | nie\ znalezion | не\ найден | 見つかりません | 不存在 | 找不到
    | \b(?:log|sign)[ -]?(?:in|on)\b | connexion | connecter | anmeld | sesi[oó]n | accedi | entrar | inloggen | loguj
    | logowanie | вход | войти | ログイン | 登录 | 登入 | 로그인
    | cookie | consent | denied | forbidden | unavailable | maintenance | just\ a\ moment
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BUTTONS = "button, input[type=submit i]"
_MARGIN_TAGS = ("aside", "nav", "header", "footer", "dialog")
_LONGEST_LEAD_IN = 200  # characters between a heading and the form that it introduces
_MOST_MARKUP = 50  # a page whose HTML is this many times as long as its text is nearly all markup


@dataclass(frozen=True)
class _DownloadedPage:
    page: LexborHTMLParser | None  # None for plain text
    titles: list[str]
    entries: tuple[Entry, ...]

    @property
    def text(self) -> str:
        return "\n".join([*self.titles, *(entry.text for entry in self.entries)])


def wrong_page(address: str, name: str, reply: Reply, session: Session | None = None) -> str | None:
    """A message for the user if the reply is such a page. With a session, it may request one more page to compare."""
    if format_of_name(name) not in (HTML, TEXT, MARKDOWN):
        return None
    if format_of_name(name) is HTML and (promised := promised_format(address)):
        return f"it gave a web page, and not the {promised} file. It may be an error page or a sign-in page."
    asked, downloaded = httpx.URL(address), _read(name, reply.content)
    length = _length(downloaded.entries)
    rulings_length = _length(entry for entry in downloaded.entries if entry.kind in _RULING_KINDS)
    signs = list(_title_signs(downloaded.titles))
    if downloaded.page:  # a file is often redirected to where it is stored
        signs += [*_redirect_signs(asked, reply.address), *_markup_signs(downloaded.page, downloaded.titles, length)]
    shortfall = _weight_needed(length, rulings_length) - sum(sign.weight for sign in signs)
    # Some servers ignore the last part of an address, so this is no sign against a page with rulings.
    if (
        session
        and not rulings_length
        and 0 < shortfall <= STRONG
        and _is_given_for_any_address(session, asked, name, downloaded)
    ):
        signs.append(PageSign(STRONG, "the server gives the same page for a made-up address"))
    elif shortfall > 0:
        return None
    reasons = [sign.reason for sign in sorted(signs, key=lambda sign: -sign.weight)]
    if not rulings_length:
        reasons.append("it has no questions, errata, numbered rules or cards" if length else "it has no text")
    return (
        f"it looks like an error page, a sign-in page, a cookie wall or a viewer: {'; '.join(reasons)}. "
        "Open the address in a private window of your browser to see."
    )


def _weight_needed(length: int, rulings_length: int) -> int:
    """The weight of signs that refuses a page with this much text, and this much of it in rulings."""
    if length >= _PAGE or rulings_length >= _PARAGRAPH:
        return 6
    if rulings_length:  # so few may be "Forgot your password?" and the like
        return 4
    if length >= _PARAGRAPH:
        return 3
    return 2 if length >= _SENTENCE else 0


def _read(name: str, content: bytes) -> _DownloadedPage:
    """Parse the page without cookie banners and other overlays, whose text is not the page's own."""
    if format_of_name(name) is not HTML:
        blocks = read(name, content)
        return _DownloadedPage(None, [block.text[:_SENTENCE] for block in blocks[:1]], parse(blocks).entries)
    check_size(len(content), MOST_TEXT)
    page = parse_page(decode(content))
    for overlay in page.css(_OVERLAYS):
        # A wrapper of the whole page may have a class such as "cookies-accepted".
        if overlay.tag not in ("html", "body") and not overlay.css_first("main, article, h1"):
            overlay.remove(recursive=False)
    titles = [_text_of(node) for node in (page.css_first("title"), page.css_first("h1")) if node]
    return _DownloadedPage(page, titles, parse(read(name, (page.html or "").encode("utf-8-sig"))).entries)


def _length(entries: Iterable[Entry]) -> int:
    """The length of the text in letters. A character of Chinese, Japanese or Korean counts as three."""
    text = "".join(entry.text[:_PAGE] for entry in entries)
    return sum(3 if unicodedata.east_asian_width(character) == "W" else 1 for character in text)


def _is_given_for_any_address(session: Session, asked: httpx.URL, name: str, downloaded: _DownloadedPage) -> bool:
    """Whether the server gives nearly the same page for a random name in the same folder."""
    folder, _, last_part = asked.raw_path.partition(b"?")[0].rstrip(b"/").rpartition(b"/")
    if not last_part:
        return False
    try:
        reply = session.get(str(asked.copy_with(raw_path=folder + b"/" + secrets.token_hex(6).encode())))
        other = _read(name, reply.with_charset_applied().content)
    except KbError:  # an error status is what a sound server gives
        return False
    # A server may also put a wrong address right, by a redirect to the real one.
    return reply.address != asked and fuzz.ratio(downloaded.text[:_PAGE], other.text[:_PAGE]) >= _SAME_TEXT


@dataclass(frozen=True)
class PageSign:
    weight: int
    reason: str


def _title_signs(titles: list[str]) -> Iterator[PageSign]:
    if any(map(_STATUS.search, titles)):
        yield PageSign(STRONG, "its title has an error's number")
    if any(map(_KNOWN_WORDS.search, titles)):
        yield PageSign(WEAK, "its title is like that of such a page")


def _redirect_signs(asked: httpx.URL, reached: httpx.URL) -> Iterator[PageSign]:
    """The signs in a redirect. One that only adds https, "www." or a closing slash leads to the same page."""
    path, new_path = asked.path.rstrip("/"), reached.path.rstrip("/")
    if path and path != new_path and path in unquote(reached.query.decode()):
        yield PageSign(STRONG, "it redirects to a page that would send the reader back")
    elif path and not new_path:
        yield PageSign(STRONG, "it redirects to the home page")
    elif (path, asked.host.removeprefix("www.")) != (new_path, reached.host.removeprefix("www.")):
        yield PageSign(WEAK, "it redirects to another page")


def _markup_signs(page: LexborHTMLParser, titles: list[str], text_length: int) -> Iterator[PageSign]:
    if _opens_with_password_box(page):
        yield PageSign(FAIR, "it asks for a password")
    elif page.css_first(f"form, {_BUTTONS}"):
        yield PageSign(WEAK, "it has a form or a button")
    buttons = page.css(_BUTTONS) if page.css_first("input[type=password i]") else []
    labels = filter(None, (_text_of(button) or button.attrs.get("value") for button in buttons))
    if any(label.casefold() in title.casefold() for label in labels for title in titles):
        yield PageSign(WEAK, "its title repeats the label of its sign-in button")
    if page.css_first("meta[name=robots i][content*=noindex i]"):
        yield PageSign(WEAK, "it asks search engines to leave it out")
    if page.css_first("meta[http-equiv=refresh i]"):
        yield PageSign(FAIR, "it tells the browser to move on")
    if len(page.html or "") > _MOST_MARKUP * text_length:
        yield PageSign(WEAK, "it is nearly all markup and scripts")


def _text_of(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").split())


def _opens_with_password_box(page: LexborHTMLParser) -> bool:
    """Whether the box comes straight after the main heading. A site's login box lies before it, or in a margin."""
    heading = page.css_first("h1") or page.css_first("h2, h3")
    if not (heading and page.body):
        return False
    lead_in = None  # the length of the text since the heading
    for node in page.body.traverse(include_text=True):
        if node.mem_id == heading.mem_id:
            lead_in = -len(_text_of(heading))
        elif lead_in is None:
            continue
        elif node.tag == "-text" and node.parent and node.parent.tag not in ("script", "style"):
            lead_in += len(_text_of(node))
        elif node.tag == "input" and (node.attrs.get("type") or "").lower() == "password" and not _is_in_margin(node):
            return lead_in <= _LONGEST_LEAD_IN
    return False


def _is_in_margin(node: LexborNode) -> bool:
    parent = node.parent
    while parent and parent.tag not in _MARGIN_TAGS:
        parent = parent.parent
    return parent is not None
