"""Know a login page or an error page that a server sends as if it were the document."""

import re

from kb.errors import KbError
from kb.following.fetch import SIGN_IN_ADVICE, Reply
from kb.read import read
from kb.read.html.parsing import parse_page
from kb.read.limits import MOST_TEXT, check_size
from kb.text.decode import decode

_LOGIN = re.compile(r"\b(?:(?:log|sign)[ -]?(?:in|on)|(?:need|request) access|authentication required)\b", re.I)
_LOGIN_PATH = re.compile(r"(?:log|sign)[_-]?in(?![a-z])|/sso\b|/oauth", re.I)
_ERROR = re.compile(
    r"\bnot (?:be )?found\b|\b(?:does not|doesn.t|no longer) exists?\b|\baccess denied\b|\bjust a moment\b"
    r"|\b(?:service|temporarily) unavailable\b|\b(?:under|for) maintenance\b|\bserver error\b|\bbad gateway\b"
    r"|\btoo many requests\b|\bsomething went wrong\b|^\W*(?:error|forbidden|40[134]|410|429|50[0234])\b(?!\.\d)",
    re.I,
)
_QUESTION = re.compile(r"^\W*Q[:.]", re.MULTILINE)
_SHORT_PAGE, _SHORT_TEXT = 200, 30  # words
_LONGEST_NOTICE = 2_000  # bytes of one that is not a web page


def check_is_no_notice(name: str, reply: Reply) -> None:
    """A real FAQ may have a login box beside it, or a rule on what is "not found", so only a short page is refused."""
    if not (complaint := notice_in(name, reply)):
        return
    if name.endswith(".html"):
        text = "\n".join(block.text for block in read(name, reply.content) if not block.left_out)
        most_words = _SHORT_PAGE
    else:
        text, most_words = decode(reply.content), _SHORT_TEXT
    if len(text.split()) < most_words and not _QUESTION.search(text):
        raise KbError(complaint)


def notice_in(name: str, reply: Reply) -> str | None:
    """What to tell the user, if it has a sign of being such a page."""
    has_password = False
    if name.endswith(".html"):
        check_size(len(reply.content), MOST_TEXT)
        page = parse_page(decode(reply.content))
        has_password = page.css_first("input[type=password i]") is not None
        headings = page.css("title, h1") or page.css("body")
        titles = [" ".join(node.text(separator=" ").split())[:200] for node in headings]
    elif len(reply.content) < _LONGEST_NOTICE:
        titles = reply.content.decode(errors="replace").strip().splitlines()[:3]
    else:
        return None
    if any(map(_ERROR.search, titles)):
        return "it gave an error page, and not the document. Open the address in a browser to see why."
    if has_password or any(map(_LOGIN.search, titles)) or _LOGIN_PATH.search(reply.address.path):
        return f"it gave a login page, and not the document. {SIGN_IN_ADVICE}"
    return None
