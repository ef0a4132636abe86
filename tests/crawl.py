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
            for address in re.findall(r'(?:href|src)="([/#][^"]*)"', with_popup_links(reply.text)):
                target, _, fragment = unescape(address).partition("#")
                pending.append(target or path)
                links += [(target or path, fragment)] if fragment and "=" not in fragment else []
    ids = {path: set(re.findall(r' id="([^"]+)"', pages[path])) for path in {path for path, _ in links}}
    return pages, dead + [f"{path}#{fragment}" for path, fragment in links if fragment not in ids[path]]


def with_popup_links(html):
    """The page, with a link to each pop-up that a script would fetch."""
    return re.sub(r'href="([^"?]*?)(/?)(\?[^"]*)?" data-card', r'\g<0> href="\1/card\2\3"', html)


def example_of(pattern):
    """An address that a route's pattern matches, with every optional part and the first of each choice."""

    def text_of(parts):
        return "".join(text_of_part(str(kind), value) for kind, value in parts)

    def text_of_part(kind, value):
        if kind == "LITERAL":
            return chr(value)
        if kind == "SUBPATTERN":
            return text_of(value[-1])
        if kind == "BRANCH":
            return text_of(value[1][0])
        if kind.endswith("_REPEAT"):
            return text_of(value[2]) * max(1, value[0])
        if kind == "IN" and str(value[0][0]) == "LITERAL":
            return chr(value[0][1])
        return "" if kind == "AT" else "1"

    example = text_of(re._parser.parse(pattern))
    assert re.match(pattern, example), pattern
    return example
