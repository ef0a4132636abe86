"""Read a web page, or any piece of HTML, as a browser shows it and without the site's menus and footers."""

from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from kb.model import Block
from kb.read.contents import Contents
from kb.read.html.appearance import PageStyles
from kb.read.html.boilerplate import certain_boilerplate, likely_boilerplate
from kb.read.html.extras import comments, extra_blocks
from kb.read.html.parsing import parse_page
from kb.read.html.walker import Walker
from kb.read.left_out import COMMENT, HIDDEN, left_out
from kb.read.limits import MOST_TEXT, decode_within
from kb.read.runs import numbered


def load(content: bytes) -> Contents:
    return Contents(read_html(decode_within(content, MOST_TEXT)))


def read_html(text: str, is_fragment: bool = False) -> list[Block]:
    """A page's blocks. A fragment, such as a cell's value, is shown inside another page, whose colours are unknown."""
    page = parse_page(text)
    styles = PageStyles(page, is_fragment)  # before any element is removed, since a selector may depend on it
    extras, comment_texts, unwanted = extra_blocks(page), comments(page), certain_boilerplate(page)
    hidden = _hidden_texts(unwanted, styles)
    for node in unwanted:
        node.remove(recursive=False)
    menus = likely_boilerplate(page)
    hidden += _hidden_texts(menus.values(), styles)
    walker = Walker(styles, set(menus), comment_texts)
    if page.body:
        walker.walk(page.body, styles.of_body(page), depth=0)
    walker.writer.flush()
    extras += (*left_out(HIDDEN, " ".join(hidden)), *left_out(COMMENT, " · ".join(comment_texts.values())))
    return numbered([*walker.writer.blocks, *extras])


def _hidden_texts(nodes: Iterable[LexborNode], styles: PageStyles) -> list[str]:
    """The hidden text in menus, banners and footers, such as the name of whoever is signed in."""
    return [text for node in nodes for text in styles.hidden_texts(node)]
