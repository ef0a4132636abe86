"""A volunteer at the editing pages."""

import asyncio
import re
from functools import partial
from html import unescape

import httpx

from kb.pipeline.watch import Watcher
from kb.team.store import TeamStore
from kb.web.hosting.hall import Hall
from kb.web.hosting.server import app_for
from tests.driver import words_of

HERE = "http://127.0.0.1:8001"


class Volunteer:
    """Uses the editing pages as a browser without JavaScript does."""

    def __init__(self, scratch, sources):
        self.said = []
        self.watcher = Watcher(sources, scratch.db, self.said.append)
        self.watcher.refresh()
        hall = Hall(TeamStore(self.watcher.folder), 0, partial(app_for, self.watcher), self.said.append)
        self.app = app_for(self.watcher, None, hall)

    def send(self, method, path, client="127.0.0.1", headers=None, **options):
        async def exchange():
            transport = httpx.ASGITransport(self.app, client=(client, 50000))
            async with httpx.AsyncClient(transport=transport, base_url=HERE, follow_redirects=True) as browser:
                sent = {name: value for name, value in {"origin": HERE, **(headers or {})}.items() if value}
                return await browser.request(method, path, headers=sent, **options)

        self.reply = asyncio.run(exchange())
        return self.reply

    def post(self, path, **fields):
        return self.send("POST", path, data=fields)

    @property
    def sees(self):
        return words_of(self.reply.text[self.reply.text.find("<main") :])

    def value(self, name):
        return unescape(re.search(rf'name="{name}" value="([^"]*)"', self.reply.text)[1])

    def upload(self, content, name="faq.md"):
        self.draft = self.send("POST", "/edit", files={"file": (name, content)}).url.path

    def prepare(self, text, place=None, name="faq.md", **answers):
        self.upload(text, name)
        usual = {"game": "Tide", "edition": "1", "title": "FAQ", "version": "1", "authority": "official"}
        self.post(self.draft, **{**usual, **answers})
        if place:
            self.post(f"{self.draft}/place", place=place)

    def fix(self, words, fix, page=None, which=0, **fields):
        """In the last draft, or on the `page` of a published document."""
        page = page or f"{self.draft}/preview"
        self.send("GET", f"{page.partition('?')[0]}?fix={self.marks(words, page)[which]}")
        return self.post(page, entry=self.value("entry"), fix=fix, **fields)

    def marks(self, words, page):
        """Of the entries that have these words; or, if they begin with "#", of those headings."""
        rows = re.split(r'id="(?=entry-|heading-)', self.send("GET", page).text)[1:]
        rows = [row for row in rows if row.startswith("heading" if words[0] == "#" else "entry")]
        found = (re.search(r"(.*?)\?fix=([\w-]+)", row, re.DOTALL) for row in rows)
        return [row[2] for row in found if words.lstrip("#") in re.sub('<p class="source">.*', "", row[1])]

    def publish(self, **fields):
        return self.post(f"{self.draft}/publish", **fields)

    def add(self, *args, **answers):
        self.prepare(*args, **answers)
        self.publish(allow_withdrawals="on")
        assert "Published." in self.sees

    def undo(self):
        self.send("GET", "/edit")
        self.post("/edit/undo", publication=self.value("publication"))
        assert "Undone." in self.sees
