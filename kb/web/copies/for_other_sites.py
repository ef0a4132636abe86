"""The files of a static site that are for other sites and for crawlers. A saved copy has none of them."""

import json
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from kb.web.copies.snapshot import JSON, File, Snapshot
from kb.web.render import framing
from kb.web.request import Response
from kb.web.views import sitemap
from kb.web.views.assets import static_files

FOR_CRAWLERS = ("robots.txt", "sitemap.xml")


def shared(snapshot: Snapshot) -> Iterator[File]:
    """The embedding files, the API description and, if the site's address is known, robots.txt and the sitemap."""
    paths = ["/embed", "/embed/names.json", "/openapi.json"]
    if snapshot.urls.knows_origin:
        paths += (f"/{name}" for name in (*FOR_CRAWLERS, *sitemap.part_names(snapshot.reader)))
    yield from ((path, snapshot.get(path)) for path in paths)
    yield from ((f"/static/{name}", file) for name, file in static_files().items() if name.startswith("embed/"))


def oembeds(snapshot: Snapshot, files: Iterable[File]) -> Iterator[File]:
    """A static host ignores a query, so each page that names an oEmbed address needs a small file there."""
    urls = snapshot.urls
    for path, response in files:
        address = urls.oembed(urls.prefix + path)
        if address and isinstance(response.body, str) and f'href="{address}"' in response.body:
            head = LexborHTMLParser(response.body.partition("<body")[0])
            title = head.css('[property="og:title"]')[0].attributes["content"] or ""
            main = framing.cut_down(response.body, path)
            data = framing.oembed(urls, snapshot.reader.catalogue, urls.frame(path), title, main)
            yield f"{path}/oembed.json", Response(json.dumps(data, ensure_ascii=False), content_type=JSON)
