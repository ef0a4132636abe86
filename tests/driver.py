"""Use the product as its users do: through its commands and its site."""

import asyncio
import json
import re
import ssl
import sys
import zlib
from base64 import b64decode
from contextlib import contextmanager
from functools import cached_property
from html import unescape
from pathlib import Path

import httpx
from click.testing import CliRunner

from benchmarks.chromium import hosting
from kb.cli import main
from kb.web.hosting.server import site
from tests.forking import Server

ROOT = Path(__file__).parents[1]
LANTERNFALL = Path(__file__).parent / "fixtures" / "library"
HARBOUR = Path(__file__).parent / "fixtures" / "harbour"
KB = str(Path(sys.executable).with_name("kb"))
# For clients of plain HTTP. It trusts no certificate, since loading them for each client takes 50 ms.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def faq(*pairs, heading=None):
    return (f"## {heading}\n\n" if heading else "") + "".join(f"Q: {q}\n\nA: {a}\n\n" for q, a in pairs)


def client_of(address):
    """For a server of the tests' own. It waits long enough for a busy machine."""
    return httpx.Client(base_url=address, verify=NO_TLS, trust_env=False, timeout=60)


def words_of(html):
    """What a page says, without its markup."""
    spaced = re.sub(r"</?(?:a|b|i|em|strong|mark|abbr|ins|del|span)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", spaced)).split())


def joined(parts):
    """A saved copy, from its parts in order."""
    return zlib.decompress(b"".join(parts))


def copy_in(folder):
    """The saved copy in a static site's `offline/GAME` folder."""
    names = json.loads((folder / "copy.json").read_bytes())["parts"]
    return joined((folder / f"parts/{name}.bin").read_bytes() for name in names)


def unpacked(site):
    """What a static site holds in packed files, where a search of its bytes would find nothing."""
    games = [listing.parent for listing in site.glob("offline/*/copy.json")]
    assert games
    return b"".join(copy_in(game) + joined([b64decode((game / "search.txt").read_bytes())]) for game in games)


class Scratch:
    def __init__(self, root):
        self.root, self.sources, self.db = root, root / "sources", root / "kb.db"
        self.sources.mkdir(parents=True)

    def run(self, command, *args):
        """A command of a group is named in full, as "team open"."""
        found = main
        for name in command.split():
            found = found.commands[name]
        options = {flag for parameter in found.params for flag in parameter.opts}
        places = ["--sources", self.sources] * ("--sources" in options and command != "check")
        places += ["--db", self.db] * ("--db" in options)
        return CliRunner().invoke(main, [*command.split(), *map(str, [*places, *args])], catch_exceptions=False)

    def ok(self, *args):
        result = self.run(*args)
        assert result.exit_code == 0, result.output
        return result

    def fails(self, *args):
        result = self.run(*args)
        assert result.exit_code != 0, result.output
        return result.stderr

    def drop(self, name, content):
        path = self.sources / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def file(self, text, name="faq.md"):
        (self.root / name).write_text(text, encoding="utf-8")
        return self.root / name

    def add(self, text, version="1", *more, game="tide", edition="1", title="FAQ"):
        file = self.file(text, f"{title}-{version}.md")
        return self.ok("add", file, "--game", game, "--edition", edition, "--title", title, "--version", version, *more)

    def add_harbour(self):
        for path in sorted(HARBOUR.iterdir()):
            self.ok("add", path, "--game", "harbour", "--edition", "1", "--title", path.stem.title())

    def build(self, *args):
        self.ok("build", *args)
        return self.entries()

    def entries(self):
        return [json.loads(line) for line in self.ok("export").stdout.splitlines()]

    def entry(self, words, **fields):
        (found,) = [e for e in self.entries() if words in e["text"] and fields.items() <= e.items()]
        return found

    def search(self, query, *args):
        return json.loads(self.ok("search", "--json", *args, "--", query).stdout)

    def diff(self, old, new, game="tide"):
        return json.loads(self.ok("diff", game, old, new, "--json").stdout)["changes"]

    def current(self):
        return [entry for entry in self.entries() if entry["status"] in ("current", "amended")]

    def ruling(self, address):
        """The JSON that a link leads to."""
        reply = self.get(f"/r/{address}.json")
        reply = self.get(reply.headers["location"]) if reply.status_code == 302 else reply
        assert reply.status_code == 200, (address, reply.text)
        return reply.json()

    def ledger(self, key="faq-1"):
        return sorted((self.sources / "_archive/tide/ledger" / key).glob("*.tsv"))

    def files(self):
        found = (path for path in self.sources.rglob("[!.]*") if path.is_file() and path.parent.name != ".team")
        return {path: path.read_bytes() for path in found}

    @cached_property
    def datasette(self):
        return site(self.db)

    def get(self, path, headers=None, **parameters):
        options = {"params": parameters} if parameters else {}
        return asyncio.run(self.datasette.client.get(path, headers=headers, **options))

    def copy(self, game):
        """What a browser saves: the parts that the server lists, joined."""
        names = self.get(f"/offline/{game}/copy.json").json()["parts"]
        return joined(self.get(f"/offline/{game}/parts/{name}.bin").raise_for_status().content for name in names)

    def page(self, path, **parameters):
        reply = self.get(path, **parameters)
        assert reply.status_code == 200, reply.text
        return words_of(reply.text[reply.text.find("<main") :])

    @contextmanager
    def serving(self, *args):
        server = Server(KB, "serve", "--sources", self.sources, "--db", self.db, "--port", "0", *args)
        try:
            yield server.address
        finally:
            server.stop()

    @contextmanager
    def hosted(self, kind):
        """The site's address: from `kb serve`, or from static files under a sub-path."""
        if kind == "live":
            with self.serving() as address:
                yield address
            return
        if not (self.root / "www").exists():
            self.ok("site", self.root / "www" / "club")
        with hosting(self.root / "www") as address:
            yield f"{address}/club"


def ready(page):
    """The page, once its scripts have done their work."""
    page.wait_for_selector("html[data-ready]", state="attached")
    return page


def go(page, path):
    page.goto(path)
    return ready(page)


def follow(page, control):
    with page.expect_navigation():
        control.click()
    return ready(page)


def long_library(root, rulings=300):
    """A FAQ that is too long for one page, and many rulings and errata on one skill."""

    def questions(asked, count):
        return faq(*((asked.format(n), f"Only at depth {n}. " + "He must rest first. " * 36) for n in range(count)))

    legs = "".join(f"On leg {leg} of the course, each boat keeps its own lane and sail.\n\n" for leg in range(40))
    sailing = f"## Sailing\n\n### Mooring\n\n{legs}The anchor chain snaps in a gale.\n\n"
    spells = f"## Spells\n\n### Squall\n\n{faq(('Does Squall sink a raft?', 'No.'))}### Calm\n\nIt stills the wind."
    erratum = "Page {0}: replace “depth {0}” with “fathom {0}”.\n\n"
    scratch = Scratch(root)
    scratch.add(f"{sailing}## Rowing\n\n{questions('May oar {} be lifted?', 40)}{spells}")
    scratch.add(f"## Skills\n\n### Diver\n\n{questions('May a Diver lift crate {}?', rulings)}", title="Divers")
    scratch.add("## Errata\n\n### Diver\n\n" + "".join(map(erratum.format, range(1, rulings // 5 + 1))), title="Errata")
    scratch.build()
    return scratch
