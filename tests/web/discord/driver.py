"""Stand in for Discord: sign what it would send, and refuse any response that its documentation forbids."""

import asyncio
import json
import os
import re
import time
from unittest import mock

import yaml
from datasette.app import Datasette
from markdown_it import MarkdownIt
from nacl.signing import SigningKey

from kb.web.hosting.server import site
from tests.driver import words_of

KEY = SigningKey.generate()
PUBLIC_KEY = KEY.verify_key.encode().hex()
PUBLIC_URL = "https://club.example/rulings"
PATH = "/discord/interactions"


def signed(body, key=KEY, age=0):
    timestamp = str(int(time.time()) - age)
    signature = key.sign(timestamp.encode() + body).signature.hex()
    return {"x-signature-timestamp": timestamp, "x-signature-ed25519": signature, "content-type": "application/json"}


def command(text, kind=2, server="1"):
    options = [{"name": "question", "type": 3, "value": text}]
    return {"type": kind, "guild_id": server, "token": "t", "data": {"name": "ruling", "type": 1, "options": options}}


def settings_file(folder, **settings):
    path = folder / "discord.yml"
    path.write_text(yaml.safe_dump({"format": 1, "public_key": PUBLIC_KEY, **settings}))
    return path


def length(text):
    return sum(2 if ord(letter) > 0xFFFF else 1 for letter in text)


def check_message(data):
    assert data["allowed_mentions"] == {"parse": []}
    assert 0 < length(data["content"]) <= 2000
    embeds = data.get("embeds", [])
    assert len(embeds) <= 10
    assert all(embed.keys() <= {"description", "footer"} for embed in embeds)
    descriptions = [length(embed["description"]) for embed in embeds]
    footers = [length(embed["footer"]["text"]) for embed in embeds if "footer" in embed]
    assert all(0 < size <= 4096 for size in descriptions)
    assert all(0 < size <= 2048 for size in footers)
    assert sum(descriptions + footers) <= 6000
    assert len(data.get("components", [])) <= 5
    for row in data.get("components", []):
        ids = [button["custom_id"] for button in row["components"]]
        assert 0 < len(ids) == len(set(ids)) <= 5
        assert all(length(button["label"]) <= 80 and length(button["custom_id"]) <= 100 for button in row["components"])


def check_choices(choices):
    assert len(choices) <= 25
    assert all(0 < length(choice["name"]) <= 100 and 0 < length(choice["value"]) <= 100 for choice in choices)


class Reply:
    def __init__(self, response):
        assert response["type"] == 4
        self.data = response["data"]
        check_message(self.data)
        self.embeds = self.data.get("embeds", [])
        self.is_private = self.data.get("flags") == 64
        self.buttons = [button["custom_id"] for row in self.data.get("components", []) for button in row["components"]]
        self.markdown = "\n\n".join([self.data["content"], *(embed["description"] for embed in self.embeds)])
        self.sources = [embed["footer"]["text"] for embed in self.embeds if "footer" in embed]

    @property
    def html(self):
        return MarkdownIt().enable("strikethrough").render(self.markdown)

    @property
    def text(self):
        """As a reader sees it."""
        return words_of(re.sub("</?code>", "", self.html)).replace("\u200b", "")

    @property
    def links(self):
        return [link.replace("&amp;", "&") for link in re.findall(r'href="([^"]*)"', self.html)]

    def says(self, *phrases):
        """Whether it has them all, in this order."""
        return re.search(".*".join(map(re.escape, phrases)), self.text) is not None


class Discord:
    """With `metadata` the site is plain Datasette's, and otherwise that of `kb serve`."""

    def __init__(self, library, metadata=None, servers=None, **default):
        path = settings_file(library.root, default=default, servers=servers or {})
        with mock.patch.dict(os.environ, KB_DISCORD_SETTINGS=str(path)):
            if metadata is None:
                self.datasette = site(library.db, PUBLIC_URL)
            else:
                plugins = {"rulings-kb": {"public_url": PUBLIC_URL}}
                self.datasette = Datasette([str(library.db)], metadata={"plugins": plugins, **metadata})

    def post(self, body, headers=None):
        headers = signed(body) if headers is None else headers
        return asyncio.run(self.datasette.client.post(PATH, content=body, headers=headers))

    def send(self, interaction):
        response = self.post(json.dumps(interaction).encode())
        assert response.status_code == 200, response.text
        return response.json()

    def ask(self, text, server="1"):
        return Reply(self.send(command(text, server=server)))

    def pick(self, entry):
        return self.ask(f"/r/{entry['id']}")

    def press(self, button):
        return Reply(self.send({"type": 3, "guild_id": "1", "data": {"component_type": 2, "custom_id": button}}))

    def suggest(self, text, server="1"):
        response = self.send(command(text, 4, server))
        assert response["type"] == 8
        check_choices(response["data"]["choices"])
        return {choice["name"]: choice["value"] for choice in response["data"]["choices"]}
