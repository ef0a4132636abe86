"""Cut a ruling's or a subject's page down to what a frame on another site shows, and describe that frame for oEmbed.

A frame is its page with parts left out, so every notice and mark that the page gains is in the frame too.
"""

from math import ceil

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser, LexborNode

from kb.store.catalogue import Catalogue
from kb.web.urls import Urls

_CONTROLS = ("form", "button", ".actions", ".share", ".crumbs")
_AROUND_A_RULING = (".for-players", ".shown > div.for-judges", ".shown ~ *", ".printed")
# A card's own rulings are counted and linked. A subject that has no text of its own shows them.
_OWN_RULINGS = ".with-lead:has(.definition) #rulings"
_AROUND_A_SUBJECT = tuple(
    selector
    for section in (_OWN_RULINGS, "#elsewhere", "#unlinked", "#later", "#meets")
    for selector in (section, f"{section} ~ *")
)
# `static/embed/from-files.js` is sent this selector, and cuts a static site's pages with it.
LEFT_OUT = ", ".join((*_CONTROLS, *_AROUND_A_RULING, *_AROUND_A_SUBJECT))

WIDTH, LOWEST, HIGHEST = 600, 200, 640  # pixels
_MARGINS, _LINE, _LETTER = 110, 32, 9  # pixels: above and below the text, a line with its gap, and a letter's width


def cut_down(html: str, path: str) -> LexborNode:
    """The page's <main> without what a frame leaves out. A link within the page now leads to the page at `path`."""
    main = LexborHTMLParser(html).css("main")[0]
    # A part may match twice, or lie inside another. So each is only detached, and freed with the page.
    for part in {found.mem_id: found for found in main.css(LEFT_OUT)}.values():
        part.decompose(recursive=False)
    for link in main.css('a[href^="#"]'):
        link.attrs["href"] = f"{path}{link.attrs['href']}"
    return main


def oembed(
    urls: Urls,
    catalogue: Catalogue,
    address: str,
    title: str,
    main: LexborNode,
    most: tuple[int, int] = (WIDTH, HIGHEST),
) -> dict[str, object]:
    """A frame's oEmbed data. `address` is the frame's, and `most` is the other site's greatest width and height."""
    most_width, most_height = most
    width = min(WIDTH, most_width)
    height = min(_height(main, width), most_height)
    iframe = Markup('<iframe src="{}" title="{}" width="{}" height="{}" style="{}" loading="lazy"></iframe>')
    return {
        "version": "1.0",
        "type": "rich",
        "title": title,
        "provider_name": catalogue.settings.name,
        "provider_url": f"{urls.origin}/",
        "html": str(iframe.format(urls.absolute(address), title, width, height, "max-width:100%;border:0")),
        "width": width,
        "height": height,
    }


def _height(main: LexborNode, width: int) -> int:
    """Estimate the frame's height from its text. If that is too low, the frame scrolls."""
    blocks = main.css("h1, h2, h3, p, li, tr, dl, summary, .tag")
    lines = sum(ceil(len(block.text()) * _LETTER / width) for block in blocks)
    return max(LOWEST, min(HIGHEST, _MARGINS + lines * _LINE))
