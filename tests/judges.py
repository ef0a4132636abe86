"""A tournament, and phones without JavaScript at it."""

import re
import shutil
import time
from html import unescape

import httpx

from tests.driver import LANTERNFALL, NO_TLS, Scratch, words_of

EVENT, OTHER = "lanternfall/cup", "lanternfall/league"
BRIDGE = {"question": "Can a wagon cross a rope bridge?", "answer": "No. The ropes snap.", "table": "7", "round": "2"}


def tournament(root):
    scratch = Scratch(root)
    shutil.copytree(LANTERNFALL, scratch.sources, dirs_exist_ok=True)
    for key, name in (("cup", "Lantern Cup"), ("league", "Winter League")):
        scratch.drop(f"{key}.event.yml", f"format: 1\n# Hall B\nname: {name}\ngame: Lanternfall\nedition: 1\n")
    scratch.build()
    return scratch


def eventually(check):
    deadline = time.monotonic() + 60
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class Phone(httpx.Client):
    """Each may have a loopback address of its own, since guesses are counted by address."""

    def __init__(self, site, event=EVENT, address="127.0.0.1"):
        limits = httpx.Limits(max_keepalive_connections=0)
        transport = httpx.HTTPTransport(verify=NO_TLS, local_address=address, limits=limits)
        super().__init__(base_url=site, transport=transport, follow_redirects=True, trust_env=False, timeout=60)
        self.here = f"/e/{event}"

    def join(self, link):
        self.get(link)
        return self.submit(link)

    def submit(self, path, **fields):
        return self.post(path, data={"csrftoken": self.cookies.get("ds_csrftoken", ""), **fields})

    def invite(self, name, **fields):
        self.get(f"{self.here}/team")
        reply = self.submit(f"{self.here}/invite", name=name, **fields)
        return unescape(re.search(r"<textarea readonly[^>]*>([^<]*)", reply.text)[1])

    def record(self, **fields):
        self.get(f"{self.here}/calls.json")
        return self.submit(f"{self.here}/calls.json", **{**BRIDGE, **fields})

    def sees(self, path, **parameters):
        text = self.get(path, params=parameters).text
        return words_of(text[text.find("<main") :])

    def finds(self, query):
        return self.sees("/search", q=query)


def signed_in(scratch, site, name, *options, event=EVENT):
    phone = Phone(site, event)
    assert phone.join(scratch.ok("team invite", event, name, *options).stdout.strip()).status_code == 200
    return phone


def player(site):
    phone = Phone(site)
    phone.get(phone.here)
    return phone
