"""Find what belongs to a site and not to its FAQ: scripts, menus, banners and footers."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.read.html.collapsed import neighbours
from kb.read.html_tags import HEADINGS

_NEVER_TEXT = (
    "script, style, title, noscript, template, nav, iframe, select, textarea, datalist, "
    "[role=navigation], [role=banner], [role=search], [role=menu], [role=menubar], "
    "#toc, .toc, #nav, .nav, .navbar, .breadcrumb, .breadcrumbs, .skip-link, .headerlink, .mw-editsection"
)
# In these places a button is an accordion's title, and a footer the end of an answer.
_PART_OF_TEXT = (
    ":is(h1, h2, h3, h4, h5, h6, dt, summary) button, :is(details, dd, li, blockquote, td) footer, "
    "button:is([class*=accordion], [class*=question], [class*=collapsible], [role=tab])"
)
_MARGINS = "body > header, footer, [role=contentinfo]"
_MARGIN_TAGS = ("header", "footer", "aside", "form", "dialog")
_MARGIN_NAME = re.compile(
    r"(?<![a-z]) (?: header | footer | side-?bar | menu | nav | masthead | banner | complementary | modal | dialog )",
    re.VERBOSE,
)
_CONSENT_NAME = re.compile(r"cookie|consent|newsletter")
_COPYRIGHT = re.compile(r"©|\bcopyright\b|all rights reserved", re.IGNORECASE)
_LABELLED_PAIR = re.compile(r"\b\w{1,10} ?[:.] [^?]{5,300}\?\s*\w{1,10} ?[:.]")  # "Q: ...? A:" in any language
_LONGEST_NOTICE = 200  # characters
_FEWEST_LINKS = 3
_LONGEST_CAPTION = 3  # words, as in "Table of contents"


def certain_boilerplate(page: LexborHTMLParser) -> list[LexborNode]:
    """The elements that are never part of a FAQ. They are dropped without a report."""
    kept = {node.mem_id for node in page.css(_PART_OF_TEXT)}
    unwanted = page.css(_NEVER_TEXT)
    unwanted += (node for node in page.css("button") if node.mem_id not in kept and not _is_question(node.text()))
    unwanted += (node for node in page.css(_MARGINS) if node.mem_id not in kept and not _holds_faq(node))
    return [node for node in unwanted if node.tag not in ("html", "body")]


def likely_boilerplate(page: LexborHTMLParser) -> dict[int, LexborNode]:
    """Contents lists, sidebars and the like, by node id. These are guesses, so they are reported when left out."""
    found = {node.mem_id: node for node in page.css("ul, ol") if _is_contents_list(node)}
    mains = page.css("main, [role=main]")
    return found | {node.mem_id: node for node in _outside_main(mains) if _is_margin(node)}


def _is_question(text: str) -> bool:
    """Whether a button's text is a FAQ's question. One as short as "Need help?" is only a button."""
    return "?" in text and len(text.split()) > 3


def _holds_faq(node: LexborNode) -> bool:
    """Whether an element has a FAQ in it. One bare question is not enough: "Any questions about your order?" """
    text = " ".join(node.text(separator=" ").split())
    if "?" not in text or _is_mostly_links(node, "a[href]"):
        return False
    is_marked = node.css_first("details, dt, [class*=question], [class*=faq], [id*=faq]") is not None
    return is_marked or _LABELLED_PAIR.search(text) is not None or text.count("?") > 2


def _is_contents_list(node: LexborNode) -> bool:
    links = "a[href^='#']:not([href='#'], [data-toggle], [data-bs-toggle], [aria-expanded], [onclick])"
    if len(node.css(links)) < _FEWEST_LINKS or not _is_mostly_links(node, links, share=0.95):
        return False
    # A sentence may lead into a list of terms, each linked to its rule.
    before = next(neighbours(node, "prev"), None)
    if before is None:
        return True
    text = before.text().strip()
    return not text.endswith("?") and (before.tag in HEADINGS or len(text.split()) <= _LONGEST_CAPTION)


def _is_mostly_links(node: LexborNode, links: str, share: float = 0.7) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css(links))
    return linked > share * len(node.text(strip=True))


def _outside_main(mains: list[LexborNode]) -> Iterator[LexborNode]:
    """The elements outside the page's main ones, down to the fourth level of each."""
    around: dict[int, LexborNode] = {}
    for main in mains:
        node = main.parent
        while node is not None and node.tag != "html" and node.mem_id not in around:
            around[node.mem_id] = node
            node = node.parent
    inside = {main.mem_id for main in mains}
    level = [node for key, node in around.items() if key not in inside]
    for _ in range(4):
        children = (child for node in level for child in node.iter() if not (child.tag or "-").startswith("-"))
        level = [child for child in children if child.mem_id not in around and child.mem_id not in inside]
        yield from level
        level = [node for node in level if node.tag == "div" and not _holds_faq(node)]


def _is_margin(node: LexborNode) -> bool:
    """Whether an element outside the main content is a header, footer, sidebar or notice."""
    names = " ".join(node.attrs.get(key) or "" for key in ("id", "class", "role")).lower()
    if _CONSENT_NAME.search(names):
        return True
    if _holds_faq(node):
        return False
    if _is_mostly_links(node, "a[href]"):
        return True
    text = " ".join(node.text(separator=" ").split())
    if node.tag == "aside" and "? " in text:
        return False  # a question, and something after it
    if node.tag in _MARGIN_TAGS or _MARGIN_NAME.search(names):
        return True
    return len(text) < _LONGEST_NOTICE and _COPYRIGHT.search(text) is not None
