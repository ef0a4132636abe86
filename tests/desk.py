"""A public site behind a proxy, and people at it whose browsers have no JavaScript."""

import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager
from itertools import count

import httpx
from selectolax.lexbor import LexborHTMLParser

from kb.library.files import write_atomically
from tests.driver import LANTERNFALL, NO_TLS, ROOT, Scratch, words_of
from tests.forking import Server

PUBLIC = "https://club.example/rulings"
TODAY = "2026-07-01"
BARGE = {
    "play": "harbour/1",
    "question": "May a barge be towed through fog?",
    "answer": "No. It must **anchor** until the fog lifts.",
    "about": "Salt Barge; Dawn Ferry",
}
_addresses = count(1)


class Club(Scratch):
    """Two games, an event, and a server that may be stopped and started."""

    def __init__(self, root, public=PUBLIC):
        super().__init__(root)
        self.public, self.port, self.server = public, 0, None
        self.add_harbour()
        shutil.copytree(LANTERNFALL / "lanternfall", self.sources / "lanternfall")
        self.drop("cup.event.yml", "format: 1\nname: Harbour Cup\ngame: harbour\nedition: 1\n")
        self.turn_to(TODAY)

    def turn_to(self, day):
        write_atomically(self.root / "day", day.encode())

    def command(self, *args):
        return [sys.executable, "-m", "tests.dated_kb", self.root / "day", *args]

    def start(self):
        places = ["--sources", self.sources, "--db", self.db, "--port", str(self.port), "--public-url", self.public]
        self.server = Server(ROOT / "tests/dated_kb.py", self.root / "day", "serve", *places)
        self.port = self.server.port

    def kill(self):
        self.server.kill()

    @contextmanager
    def running(self):
        self.start()
        try:
            yield self
        finally:
            self.kill()

    def invitation(self, name, role=None, game=None):
        options = [*(("--role", role) if role else ()), *(("--game", game) if game else ())]
        return self.ok("people invite", name, "--public-url", self.public, *options).stdout.strip()

    def person(self, name, role=None, game=None):
        browser = Browser(self)
        browser.open(self.invitation(name, role, game))
        assert browser.press("Sign in as").status_code == 200
        return browser

    def sql(self, query):
        with closing(sqlite3.connect(self.sources / ".team/team.db", timeout=30)) as db, db:
            return db.execute(query).fetchall()

    def issued_files(self):
        return sorted(self.sources.rglob("*.ruling.yml"))


class _Proxy(httpx.HTTPTransport):
    """Stands for the proxy that has the certificate. Each browser comes from an address of its own."""

    def __init__(self, club):
        super().__init__(verify=NO_TLS, limits=httpx.Limits(max_keepalive_connections=0))
        number = next(_addresses)
        self._club, self._client = club, f"198.18.{number // 250}.{number % 250 + 1}"

    def handle_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self._club.port)
        headers = {"x-forwarded-for": self._client, "x-forwarded-proto": "https", **request.headers}
        passed_on = httpx.Request(
            request.method, url, headers=headers, stream=request.stream, extensions=request.extensions
        )
        return super().handle_request(passed_on)


class Browser(httpx.Client):
    def __init__(self, club):
        super().__init__(
            base_url=club.public, transport=_Proxy(club), follow_redirects=True, trust_env=False, timeout=120
        )

    def open(self, path, **parameters):
        self.reply = self.get(path, params=parameters or None)
        return self.reply

    def submit(self, path, **fields):
        """With a good CSRF token, whatever page it is on."""
        self.get("/sign-in")
        self.reply = self.post(path, data={"csrftoken": self.cookies.get("ds_csrftoken", ""), **fields})
        return self.reply

    @property
    def sees(self):
        return words_of(self.reply.text[self.reply.text.find("<main") :])

    def form(self, button, within=""):
        """The address and fields that this button sends. `within` has words of its form."""
        forms = (form for form in LexborHTMLParser(self.reply.text).css("main form") if within in form.text())
        form, pressed = next((f, b) for f in forms for b in f.css("button") if b.text().strip().startswith(button))
        fields = {}
        for control in (*form.css("input[name], textarea[name], select[name]"), pressed):
            said = control.attributes
            if control.tag == "textarea":
                fields[said["name"]] = control.text()
            elif control.tag == "select":
                option = control.css_first("[selected]") or control.css_first("option")
                fields[said["name"]] = option.attributes.get("value", option.text()) or ""
            elif said.get("type") in ("checkbox", "radio"):
                fields |= {said["name"]: said.get("value") or "on"} if "checked" in said else {}
            elif "name" in said:
                fields[said["name"]] = said.get("value") or ""
        action = pressed.attributes.get("formaction") or form.attributes.get("action") or ""
        return self.reply.url.join(action), fields

    def press(self, button, within="", **typed):
        """A field that is given as None is unticked."""
        address, fields = self.form(button, within)
        self.reply = self.post(address, data={k: v for k, v in (fields | typed).items() if v is not None})
        return self.reply

    def write(self, button, **fields):
        self.open("/desk/new")
        return self.press(button, **{**BARGE, **fields})

    def publish(self, **fields):
        """Returns the ruling's id."""
        assert self.write("Publish", **fields).status_code == 200, self.sees
        return self.reply.url.params["published"]

    def ask(self, question, play="harbour/1"):
        """Returns the private link."""
        self.open("/ask")
        assert self.press("Send the question", question=question, play=play).status_code == 200, self.sees
        return self.reply.url

    def ruling(self, ruling):
        return self.get(f"/r/{ruling}.json").json()

    def finds(self, query):
        return [hit["id"] for hit in self.get("/search.json", params={"q": query, "game": "harbour"}).json()["results"]]


def staffed(club):
    """With an owner, and asking turned on."""
    club.owner = club.person("Olga")
    club.owner.open("/desk/settings")
    assert club.owner.press("Save", name="Harbour Committee", authority="official", asking="on").status_code == 200
    return club
