"""The largest page of a library that has thousands of rulings, and hundreds of errata, on one subject."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

import httpx

from benchmarks import servers
from benchmarks.generate import as_markdown, generated_pairs
from benchmarks.measure import Figure

_RULINGS, _ERRATA, _MOST_KB = 3000, 600, 300
_OF_EACH_KIND = 12  # pages whose addresses begin alike
_LINK = re.compile(r'href="(/(?:[rsgdp]/|between|search)[^"#]*)')


def largest(scratch: Path) -> Iterator[Figure]:
    library = scratch / "one-subject"
    (library / "game").mkdir(parents=True)
    pairs = [("Diver", question, answer) for _, question, answer in generated_pairs(_RULINGS)]
    errata = "".join(f"Page {page}: replace “depth {page}” with “fathom {page}”.\n\n" for page in range(1, _ERRATA + 1))
    (library / "game" / "faq.md").write_text(as_markdown(pairs), "utf-8")
    (library / "game" / "errata.md").write_text(f"## Errata\n\n### Diver\n\n{errata}", "utf-8")
    with servers.ours(library, scratch / "one-subject.db", KB_MODEL="off") as server:
        sizes = _crawl(f"http://127.0.0.1:{server.port}", ["/g/game", "/search?q=diver&limit=100"])
    path = max(sizes, key=sizes.__getitem__)
    name = f"the largest page in kB, at {_RULINGS:,} rulings and {_ERRATA} errata on one subject"
    yield Figure(name, sizes[path] / 1000, _MOST_KB, f"{path}, of {len(sizes)} pages")


def _crawl(site: str, pending: list[str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    with httpx.Client(base_url=site, follow_redirects=True, timeout=120, trust_env=False) as client:
        while pending:
            path = pending.pop(0)
            if path in sizes or path.endswith("/original") or sum(p[:3] == path[:3] for p in sizes) >= _OF_EACH_KIND:
                continue
            reply = client.get(path).raise_for_status()
            sizes[path] = len(reply.content)
            pending += dict.fromkeys(map(unescape, _LINK.findall(reply.text)))
    return sizes
