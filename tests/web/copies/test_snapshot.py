"""A copy's shortcuts change nothing: each variant is the page that a plain reader would make."""

import json
import re
from contextlib import closing
from html import unescape
from urllib.parse import unquote

import pytest

from kb.store.file import connect
from kb.store.queries import reading
from kb.web.copies.patches import COPY
from kb.web.copies.snapshot import Snapshot
from kb.web.playing import play_choices
from kb.web.request import Request
from kb.web.routes import ROUTES, respond
from kb.web.urls import ORIGIN, ROOT, Urls
from tests.driver import faq
from tests.volunteer import Volunteer


def main_of(page):
    return re.sub(r' data-variants="[^"]*"', "", page[page.index("<main") : page.rindex("</main>")], count=1)


def patched(page, patch):
    old = page[page.index("<main") :].split("\n")
    runs = (old[slice(*map(int, line[1:].split(",")))] if line[:1] == COPY else [line] for line in patch.split("\n"))
    return "\n".join(line for run in runs for line in run)


@pytest.fixture
def reissued(library):
    """It has a withdrawn ruling, and two former texts whose words are now in one entry."""
    prose = (
        "## Tolls\n\nA barge pays a shell.\n\n### Rafts\n\nA raft pays none.\n\n### Ferries\n\nA ferry pays two.\n\n"
    )
    oars, sails, masts = (("Do " + what + " float?", "Yes.") for what in ("oars", "sails", "masts"))
    volunteer = Volunteer(library, library.sources)
    volunteer.add(prose + faq(oars, sails, masts, heading="Boats"))
    for words in ("ferry", "raft"):
        volunteer.fix(words, "join", "/edit/library/tide/faq-1/reading")
    library.drop("tide/gear.md", faq(("Do ropes fray?", "Yes."), ("Do nets tear?", "No."), ("Do pins rust?", "No.")))
    library.build()
    library.drop("tide/gear.md", faq(("Do ropes fray?", "Yes."), ("Do nets tear?", "No.")))
    assert "withdrawn" in [entry["status"] for entry in library.build()]
    return library


@pytest.mark.parametrize(("built", "name"), [("club", "lanternfall"), ("harbour", "harbour"), ("reissued", "tide")])
def test_every_page_at_every_table_is_what_a_fresh_reader_makes(request, built, name):
    urls = Urls(ROOT, ORIGIN)
    with closing(connect(request.getfixturevalue(built).db)) as connection, reading(connection) as reader:
        game = reader.catalogue.games[name]
        files = {path: response.body for path, response in Snapshot(reader, urls).of_game(game)}
        pages = {path: body for path, body in files.items() if "<main" in str(body) and "/variants/" not in path}
        assert len(pages) > 20
        for path, page in pages.items():
            match, view = next((match, view) for pattern, view in ROUTES if (match := re.match(pattern, path)))
            parts = {part: unquote(value) for part, value in match.groupdict().items() if value}
            listed = re.search(r'data-variants="([^"]*)"', page)
            variants = json.loads(unescape(listed[1])) if listed else {}
            for choice in ("", *play_choices(game)):
                fresh = respond(reader, view, Request(urls, parts, remembered=choice and f"{name}/{choice}"))
                shown = patched(page, files[variants[choice]]) if choice in variants else page
                assert main_of(shown) == main_of(fresh.body), (path, choice)
