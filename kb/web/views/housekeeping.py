"""The health check, robots.txt, and the redirect for an address with a trailing slash."""

import json
from urllib.parse import urlencode, urlsplit

from kb.web.request import RequestContext, Response, redirect


def health(context: RequestContext) -> Response:
    """The health check. Any answer shows that the database can be read."""
    body = json.dumps({"status": "ok", "build": context.reader.catalogue.build})
    return Response(body, content_type="application/json; charset=utf-8", headers={"cache-control": "no-store"})


def robots(context: RequestContext) -> Response:
    """Keep crawlers off the pages that have endless addresses, and nothing that a ruling's own page lacks."""
    endless = ("search", "suggest.json", "between", "briefing", "offline", context.urls.database)
    prefix = urlsplit(context.urls.origin).path if context.urls.is_static else context.urls.prefix
    lines = [
        "User-agent: *",
        *(f"Disallow: {prefix}/{name}" for name in endless),
        "Disallow: /*?",
        f"Allow: {prefix}/*oembed.json",  # a forum may add a query to it
        f"Sitemap: {context.urls.origin}/sitemap.xml",
        "",
    ]
    return Response("\n".join(lines), content_type="text/plain; charset=utf-8")


def without_slash(context: RequestContext) -> Response:
    query = urlencode(context.request.repeated, doseq=True)
    return redirect(context.urls.path(*context.request.parts["page"].split("/"), as_of=None) + (query and f"?{query}"))
