"""The signs that a web page is an error page, a sign-in page, a cookie wall or a viewer. They hold in any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import httpx
from selectolax.lexbor import LexborHTMLParser, LexborNode

WEAK, FAIR, STRONG = 1, 2, 3

# Not 500, which is also the name of several games, and not a rule's number such as 404.1.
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
_MOST_MARKUP = 50  # times the length of the text


@dataclass(frozen=True)
class PageSign:
    weight: int
    reason: str


def title_signs(titles: list[str]) -> Iterator[PageSign]:
    if any(map(_STATUS.search, titles)):
        yield PageSign(STRONG, "its title has an error's number")
    if any(map(_KNOWN_WORDS.search, titles)):
        yield PageSign(WEAK, "its title is like that of such a page")


def redirect_signs(asked: httpx.URL, reached: httpx.URL) -> Iterator[PageSign]:
    """Adding https, "www." or a closing slash leads to the same page."""
    path, new_path = asked.path.rstrip("/"), reached.path.rstrip("/")
    if path and path != new_path and path in unquote(reached.query.decode()):
        yield PageSign(STRONG, "it redirects to a page that would send the reader back")
    elif path and not new_path:
        yield PageSign(STRONG, "it redirects to the home page")
    elif (path, asked.host.removeprefix("www.")) != (new_path, reached.host.removeprefix("www.")):
        yield PageSign(WEAK, "it redirects to another page")


def markup_signs(page: LexborHTMLParser, titles: list[str], text_length: int) -> Iterator[PageSign]:
    if _opens_with_password_box(page):
        yield PageSign(FAIR, "it asks for a password")
    elif page.css_first(f"form, {_BUTTONS}"):
        yield PageSign(WEAK, "it has a form or a button")
    buttons = page.css(_BUTTONS) if page.css_first("input[type=password i]") else []
    labels = filter(None, (words_of(button) or button.attrs.get("value") for button in buttons))
    if any(label.casefold() in title.casefold() for label in labels for title in titles):
        yield PageSign(WEAK, "its title repeats the label of its sign-in button")
    if page.css_first("meta[name=robots i][content*=noindex i]"):
        yield PageSign(WEAK, "it asks search engines to leave it out")
    if page.css_first("meta[http-equiv=refresh i]"):
        yield PageSign(FAIR, "it tells the browser to move on")
    if len(page.html or "") > _MOST_MARKUP * text_length:
        yield PageSign(WEAK, "it is nearly all markup and scripts")


def words_of(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").split())


def _opens_with_password_box(page: LexborHTMLParser) -> bool:
    """Whether the box comes straight after the main heading. A site's login box lies before it, or in a margin."""
    heading = page.css_first("h1") or page.css_first("h2, h3")
    if not (heading and page.body):
        return False
    lead_in = None  # the length of the text since the heading
    for node in page.body.traverse(include_text=True):
        if node.mem_id == heading.mem_id:
            lead_in = -len(words_of(heading))
        elif lead_in is None:
            continue
        elif node.tag == "-text" and node.parent and node.parent.tag not in ("script", "style"):
            lead_in += len(words_of(node))
        elif node.tag == "input" and (node.attrs.get("type") or "").lower() == "password" and not _is_in_margin(node):
            return lead_in <= _LONGEST_LEAD_IN
    return False


def _is_in_margin(node: LexborNode) -> bool:
    parent = node.parent
    while parent and parent.tag not in _MARGIN_TAGS:
        parent = parent.parent
    return parent is not None
