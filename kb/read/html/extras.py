"""Words that a page holds outside its text. One that was saved while signed in holds its owner's tokens."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.model import Block
from kb.read.left_out import FORM_FIELD, HIDDEN, SCRIPT, TEMPLATE, left_out

_CAPTIONS = ("submit", "button", "reset", "image", "checkbox", "radio")  # inputs whose value nobody typed
_SECRET_NAME = re.compile(r"token|csrf|xsrf|secret|session|api-?key|e-?mail|user-?(?:name|login|id)", re.IGNORECASE)
_GENERATED = ("[if", "[endif", "wp:", "/wp:", "?")  # comments that Word, WordPress and XML editors write
_LETTERS = re.compile(r"[^\W\d_]{2}")


def extra_blocks(page: LexborHTMLParser) -> list[Block]:
    """One block for each kind."""
    scripts = (node.text() for node in page.css("script") if not _is_metadata(node))
    templates = (LexborHTMLParser(_content(node)).text(separator=" ") for node in page.css("template"))
    fallbacks = (node.text(separator=" ") for node in page.css("noscript"))
    frames = (node.attrs.get("srcdoc") or node.text() for node in page.css("iframe"))
    return [
        *left_out(SCRIPT, " ".join(scripts)),
        *left_out(TEMPLATE, " ".join(templates)),
        *left_out(FORM_FIELD, " ".join(_fields(page))),
        *left_out(HIDDEN, " ".join((*fallbacks, *frames, *_secrets(page)))),
    ]


def comments(page: LexborHTMLParser) -> dict[int, str]:
    """Their words, by the id of their node."""
    document = page.root.parent if page.root else None
    nodes = (node for node in document.traverse(include_text=True) if node.tag == "-comment") if document else ()
    texts = {node.mem_id: (node.html or "").removeprefix("<!--").removesuffix("-->").strip() for node in nodes}
    return {key: text for key, text in texts.items() if _LETTERS.search(text) and not text.startswith(_GENERATED)}


def _is_metadata(script: LexborNode) -> bool:
    """For search engines: a title, an author and dates. It may also give whole answers, as "text"."""
    return script.attrs.get("type") == "application/ld+json" and '"text"' not in script.text()


def _content(template: LexborNode) -> str:
    """It is no part of the tree."""
    return re.sub(r"</?template\b", "<div", template.html or "")


def _fields(page: LexborHTMLParser) -> Iterator[str]:
    yield from (node.text() for node in page.css("textarea"))
    for node in page.css("input[value]"):
        if (node.attrs.get("type") or "").lower() not in _CAPTIONS:
            yield node.attrs.get("value") or ""


def _secrets(page: LexborHTMLParser) -> Iterator[str]:
    """Sites hand them to their scripts in <meta> tags, and in attributes of the whole page."""
    named = [(node.attrs.get("name") or "", node.attrs.get("content")) for node in page.css("meta")]
    named += [pair for node in page.css("html, head, body, form") for pair in node.attributes.items()]
    return (f"{name}: {value}" for name, value in named if value and _SECRET_NAME.search(name))
