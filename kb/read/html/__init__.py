"""A saved web page, or any piece of HTML, as a browser shows it and without the site's furniture."""

from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from kb.model import Block
from kb.read.html.appearance import PageStyles
from kb.read.html.extras import comments, extra_blocks
from kb.read.html.furniture import furniture, navigation
from kb.read.html.parsing import parse_page
from kb.read.html.walker import Walker
from kb.read.left_out import COMMENT, HIDDEN, left_out
from kb.read.runs import numbered


def read_html(text: str, is_fragment: bool = False) -> list[Block]:
    """A fragment, such as a table's value, is shown in some other page, whose colours are unknown."""
    page = parse_page(text)
    styles = PageStyles(page, is_fragment)  # first, since a selector may name a script's or a button's place
    extras, remarks, unwanted = extra_blocks(page), comments(page), furniture(page)
    hidden = _hidden_texts(unwanted, styles)
    for node in unwanted:
        node.remove(recursive=False)
    menus = navigation(page)
    hidden += _hidden_texts(menus.values(), styles)
    walker = Walker(styles, set(menus), remarks)
    if page.body:
        walker.walk(page.body, styles.of_body(page), 0)
    walker.writer.flush()
    extras += (*left_out(HIDDEN, " ".join(hidden)), *left_out(COMMENT, " · ".join(remarks.values())))
    return numbered([*walker.writer.blocks, *extras])


def _hidden_texts(unread: Iterable[LexborNode], styles: PageStyles) -> list[str]:
    """What is hidden in menus, banners and footers, such as the name of whoever is signed in."""
    return [text for node in unread for text in styles.hidden_texts(node)]
