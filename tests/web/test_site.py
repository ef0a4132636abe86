"""The pages, on a real Datasette."""

import socket
import sqlite3

import pytest
import yaml
from datasette.app import Datasette

from kb.store.schema import TABLES
from tests.crawl import crawl
from tests.driver import ROOT, Scratch, client_of, faq

METADATA = yaml.safe_load((ROOT / "metadata.yml").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lanternfall", "starter"])
def test_a_crawl_finds_no_dead_link_and_reaches_every_entry(request, name):
    library = request.getfixturevalue(name)
    pages, dead = crawl(library.get)
    assert dead == []
    assert {f"/r/{entry['id']}" for entry in library.entries()} <= pages.keys()


def test_every_page_answers_as_json_and_keeps_text_as_text(lanternfall):
    for path, html in crawl(lanternfall.get)[0].items():
        assert "<script>alert" not in html or path.endswith("/original")  # which is only ever a download
        if html.startswith("<!doctype html>"):
            address, _, query = path.partition("?")
            assert isinstance(lanternfall.get(f"{address}.json?{query}").json(), dict)
    assert "<img" not in lanternfall.get("/search", q='"><img src=x onerror=alert(1)> mend').text


def test_a_ruling_says_what_it_is(lanternfall):
    page = lanternfall.page(f"/r/{lanternfall.entry('Walls block')['id']}")
    assert "Lanternfall 1 · Lanternfall FAQ · 1 March 2020 · Official Machine-translated." in page
    assert "Caution: Low walls may be an exception." in page
    assert "undated" in lanternfall.page(f"/r/{lanternfall.entry('phase ends')['id']}")
    assert "spell? Yes, but only before he is slain." in lanternfall.page(f"/r/{lanternfall.entry('be healed')['id']}")


def test_a_subjects_page_has_errata_first(lanternfall):
    page = lanternfall.page("/s/lanternfall-skill-dogged")
    order = [
        "Also called Relentless",
        "Edition 2 1 erratum",
        "Rulebook index Dogged (edition 2): p. 31",
        "Errata 1",
        "Its rulings 2",
        "Named elsewhere 2",
        "What it meets",
    ]
    assert [page.index(words) for words in order] == sorted(page.index(words) for words in order)
    assert "Owns Brass Horn (artefact)" in lanternfall.page("/s/lanternfall-fighter-oda-the-loud")


def test_two_subjects_meet_or_the_page_says_that_they_dont(lanternfall):
    met = lanternfall.get("/between.json", a="lanternfall-skill-dogged", b="Hawk’s eye").json()
    assert {entry["id"] for entry in met["results"]} == {
        lanternfall.entry(words)["id"] for words in ("Walls block", "May it target")
    }
    page = lanternfall.page("/between", game="lanternfall", a="Relentless", b="Haste (spell)")
    assert all(words in page for words in ("No ruling names both", "round ends", "on a wagon"))
    assert (
        "not the name of exactly one subject"
        in lanternfall.get("/between", game="lanternfall", a="Dogged", b="Haste").text
    )


def test_a_document_reads_in_order_with_its_contents(lanternfall):
    page = lanternfall.page("/d/lanternfall/first")
    assert (
        page.index("Contents Movement Fleeing Jumping Skills")
        < page.index("loses his nerve")
        < page.index("three embers")
    )


@pytest.mark.parametrize(
    "path",
    [
        "/no/such/page/at/all",
        "/nothing",
        "/r/nothing",
        "/s/nothing",
        "/g/nothing",
        "/g/lanternfall/nothing",
        "/d/lanternfall/first@9",
        "/p/lanternfall/9/1",
        "/static/nothing.css",
    ],
)
def test_a_missing_page_says_what_to_do(lanternfall, path):
    reply = lanternfall.get(path)
    assert (reply.status_code, "browse from the start" in reply.text) == (404, True)


def test_datasettes_own_pages_are_described_and_work(lanternfall):
    described = METADATA["databases"]["kb"]
    assert described["tables"].keys() == TABLES.keys()
    for name in (*described["tables"], *described["queries"]):
        assert lanternfall.get(f"/kb/{name}").status_code == 200
    assert len(lanternfall.get("/kb/rulings_about.json", name="relentless").json()["rows"]) == 6
    assert len(lanternfall.get("/kb/entries.json", _search="embers").json()["rows"]) == 2


def test_plain_datasette_gives_the_same_site_under_a_sub_path(lanternfall, tmp_path):
    plain = Scratch(tmp_path)
    plain.datasette = Datasette([str(lanternfall.db)], metadata=METADATA, settings={"base_url": "/club/"})
    pages, dead = crawl(lambda path: plain.get(path.removeprefix("/club")), "/club/", outside=("/club/kb",))
    assert dead == []
    assert {path.removeprefix("/club") for path in pages} == crawl(lanternfall.get)[0].keys()
    assert all(path.startswith("/club/") for path in pages)


def test_the_plugin_obeys_allow_rules_and_leaves_other_databases_alone(lanternfall, tmp_path):
    other = Scratch(tmp_path)
    other.datasette = Datasette([str(lanternfall.db)], metadata={"databases": {"kb": {"allow": {"id": "judge"}}}})
    assert other.get("/search.json", q="fog").status_code == 403
    sqlite3.connect(tmp_path / "pets.db").execute("CREATE TABLE pets (name)")
    other.datasette = Datasette([str(tmp_path / "pets.db")])
    assert "pets" in other.get("/").text


def test_a_running_server_builds_first_and_shows_a_later_build(library):
    library.add(faq(("Do oars float?", "Yes.")))
    with library.serving() as address, client_of(address) as client:
        assert len(client.get("/search.json?q=oars").json()["results"]) == 1
        library.add(faq(("Do oars burn?", "No.")), title="More")
        library.build()
        assert len(client.get("/search.json?q=oars").json()["results"]) == 2
        assert len(client.get("/kb/entries.json").json()["rows"]) == 2
    library.drop("tide/late.md", faq(("Do oars rot?", "No.")))
    with library.serving():
        assert len(library.entries()) == 3


def test_a_taken_port_gets_one_clear_line(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            library.fails("serve", "--sources", library.sources, "--port", port)
            == f"Error: Port {port} is taken. Choose another with --port.\n"
        )
