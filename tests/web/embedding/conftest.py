import json
import shutil
from html import escape

import pytest
import yaml

from kb.web.hosting.server import site
from tests.driver import LANTERNFALL, Scratch, faq

PUBLIC = "https://example.org/club"
NASTY = '<img src=x onerror=1>"'


def issue(library, name, **said):
    usual = {"format": 1, "id": f"harbour-{name}", "game": "harbour", "edition": "1", "team": "Harbour Council"}
    library.drop(f"harbour/issued/{name}.ruling.yml", yaml.safe_dump({**usual, "date": "2026-02-01", **said}))


def published(library, public_url=PUBLIC):
    """The same library, on a server that has a public address."""
    public = object.__new__(Scratch)
    vars(public).update(vars(library), datasette=site(library.db, public_url))
    return public


@pytest.fixture(scope="session")
def port(tmp_path_factory, _model_off):
    """Cards, rules, errata, two editions, and rulings that are replaced, withdrawn, coming and overridden."""
    library = Scratch(tmp_path_factory.mktemp("port"))
    shutil.copytree(LANTERNFALL / "lanternfall", library.sources / "lanternfall")
    library.add_harbour()
    # Harbour has a Salt Barge too.
    cards = [
        {"name": name, "type": "Kite", "text": "It flies high."} for name in ("Salt Barge", "Kite +1", "Éole’s Box")
    ]
    library.ok("add", library.file(json.dumps(cards), "kites.json"), "--game", "kite", "--edition", "1")
    ram, gull = ("Can a ship ram a pier?", "Yes, at full speed."), (f"Is {escape(NASTY)} a gull?", "Never.")
    versions = {
        "2026-01-01": [ram, gull, ("Do oars float?", "Yes."), ("Is a raft a ship?", "Only a large one.")],
        "2026-01-15": [ram, gull, ("Do oars float?", "No.")],
        "2099-01-01": [ram, gull, ("Do oars float?", "Only in brine.")],
    }
    for number, (day, pairs) in enumerate(versions.items(), 1):
        library.add(faq(*pairs, heading="Boats"), str(number), "--date", day, game="harbour")
    library.build()
    official, oars = (library.entry(words, version="2")["id"] for words in ("full speed", "oars float"))
    issue(library, "pier", question=ram[0], answer="No. It stops.", overrides=official, authority="community")
    call = {"question": "Do oars float here?", "answer": "They sink.", "date": "2026-03-01", "overrides": oars}
    on_the_ferry = {"play_format": "Open", "about": "Dawn Ferry", "text": "It is too fast."}
    issue(library, "limit", date="2026-01-20", legality="restricted", limit="One copy", **on_the_ferry)
    issue(library, "ban", date="2026-02-20", legality="banned", **on_the_ferry)
    event = {"play_format": "Open", "format": 2, "name": "Cup", "game": "harbour", "edition": "1", "rulings": [call]}
    library.drop("cup.event.yml", yaml.safe_dump(event))
    library.build()
    return library


@pytest.fixture(scope="session")
def public(port):
    return published(port)


@pytest.fixture(scope="session")
def public_files(port, tmp_path_factory):
    folder = tmp_path_factory.mktemp("public")
    port.ok("site", folder, "--public-url", PUBLIC)
    return folder
