"""Report the words that a page holds outside its text. A page saved while signed in may hold its owner's tokens."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.model import Block
from kb.read.left_out import FORM_FIELD, HIDDEN, SCRIPT, TEMPLATE, left_out

_UNTYPED_INPUTS = ("submit", "button", "reset", "image", "checkbox", "radio")  # inputs whose value nobody typed
_SECRET_NAME = re.compile(
    r"token | csrf | xsrf | secret | session | api-?key | e-?mail | user-?(?:name|login|id)", re.IGNORECASE | re.VERBOSE
)
_GENERATED = ("[if", "[endif", "wp:", "/wp:", "?")  # comments that Word, WordPress and XML editors write
_LETTERS = re.compile(r"[^\W\d_]{2}")


def extra_blocks(page: LexborHTMLParser) -> list[Block]:
    """One left-out block each for the scripts, templates, form fields and other hidden text."""
    scripts = (node.text() for node in page.css("script") if not _is_metadata(node))
    templates = (LexborHTMLParser(_template_html(node)).text(separator=" ") for node in page.css("template"))
    fallbacks = (node.text(separator=" ") for node in page.css("noscript"))
    frames = (node.attrs.get("srcdoc") or node.text() for node in page.css("iframe"))
    return [
        *left_out(SCRIPT, " ".join(scripts)),
        *left_out(TEMPLATE, " ".join(templates)),
        *left_out(FORM_FIELD, " ".join(_form_values(page))),
        *left_out(HIDDEN, " ".join((*fallbacks, *frames, *_secrets(page)))),
    ]


def comments(page: LexborHTMLParser) -> dict[int, str]:
    """The text of the HTML comments that people wrote, by node id."""
    document = page.root.parent if page.root else None
    nodes = (node for node in document.traverse(include_text=True) if node.tag == "-comment") if document else ()
    texts = {node.mem_id: (node.html or "").removeprefix("<!--").removesuffix("-->").strip() for node in nodes}
    return {key: text for key, text in texts.items() if _LETTERS.search(text) and not text.startswith(_GENERATED)}


def _is_metadata(script: LexborNode) -> bool:
    """Whether a script only gives search engines a title, an author and dates. With "text", it may have answers."""
    return script.attrs.get("type") == "application/ld+json" and '"text"' not in script.text()


def _template_html(template: LexborNode) -> str:
    """A <template> rewritten as a <div>, because the parser keeps a template's content out of the tree."""
    return re.sub(r"</?template\b", "<div", template.html or "")


def _form_values(page: LexborHTMLParser) -> Iterator[str]:
    yield from (node.text() for node in page.css("textarea"))
    for node in page.css("input[value]"):
        if (node.attrs.get("type") or "").lower() not in _UNTYPED_INPUTS:
            yield node.attrs.get("value") or ""


def _secrets(page: LexborHTMLParser) -> Iterator[str]:
    """Tokens and user names, which sites pass to their scripts in <meta> tags and in attributes of the page."""
    named = [(node.attrs.get("name") or "", node.attrs.get("content")) for node in page.css("meta")]
    named += [pair for node in page.css("html, head, body, form") for pair in node.attributes.items()]
    return (f"{name}: {value}" for name, value in named if value and _SECRET_NAME.search(name))
