"""A saved web page, or any piece of HTML, as a browser shows it and without the site's furniture."""

from kb.model import Block
from kb.read.html.appearance import Styles
from kb.read.html.furniture import navigation, remove_furniture
from kb.read.html.parsing import parse_page
from kb.read.html.walker import Walker
from kb.read.runs import numbered


def read_html(text: str) -> list[Block]:
    page = parse_page(text)
    styles = Styles(page)  # first, since a selector may name a script's or a button's place
    remove_furniture(page)
    walker = Walker(styles, navigation(page))
    if page.root and page.body:
        # A page that hides its whole body shows it once its scripts have loaded.
        root = styles.appearance(page.root, styles.root)
        body = styles.appearance(page.body, styles.root if root.left_out else root)
        walker.walk(page.body, styles.root if body.left_out else body, 0)
    walker.writer.flush()
    return numbered(walker.writer.blocks)
