"""Addresses for machines: a monitor's, a crawler's, and those that a static host has added a slash to."""

import json
from urllib.parse import urlencode

from kb.web.request import Reply, Visit, redirect


def health(visit: Visit) -> Reply:
    """That it answers shows that the database can be read."""
    said = json.dumps({"status": "ok", "build": visit.reader.catalogue.build})
    return Reply(said, content_type="application/json; charset=utf-8", headers={"cache-control": "no-store"})


def robots(visit: Visit) -> Reply:
    """These have endless addresses, and nothing that a ruling's own page lacks."""
    endless = ("search", "suggest.json", "between", "briefing", "offline", visit.urls.database)
    lines = ["User-agent: *", *(f"Disallow: {visit.urls.prefix}/{name}" for name in endless), "Disallow: /*?", ""]
    return Reply("\n".join(lines), content_type="text/plain; charset=utf-8")


def without_slash(visit: Visit) -> Reply:
    query = urlencode(visit.asked.repeated, doseq=True)
    return redirect(visit.urls.path(*visit.asked.parts["page"].split("/"), as_of=None) + (query and f"?{query}"))
