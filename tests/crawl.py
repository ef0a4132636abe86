"""Follow every link of a site from its home page."""

import re
from html import unescape


def crawl(get, start="/", outside=("/kb",)):
    """Each page's HTML by address, and each link that leads nowhere."""
    pages, pending, links, dead = {}, [start], [], []
    while pending:
        if (path := pending.pop()) in pages:
            continue
        reply = get(path)
        pages[path] = reply.text
        if reply.status_code != 200:
            dead.append(f"{path}: {reply.status_code}")
        elif path not in outside and "html" in reply.headers["content-type"]:
            for address in re.findall(r'(?:href|src|data-card)="([/#][^"]*)"', reply.text):
                target, _, fragment = unescape(address).partition("#")
                pending.append(target or path)
                links += [(target or path, fragment)] if fragment and "=" not in fragment else []
    ids = {path: set(re.findall(r' id="([^"]+)"', pages[path])) for path in {path for path, _ in links}}
    return pages, dead + [f"{path}#{fragment}" for path, fragment in links if fragment not in ids[path]]
