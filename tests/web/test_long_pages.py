"""Long documents and lists come in pages that a phone can load, and lose nothing."""

import re

import pytest

from tests.driver import faq, long_library

LARGEST = 300_000  # bytes


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return long_library(tmp_path_factory.mktemp("long"))


def listed(html):
    return re.findall(r'<article class="entry[^"]*" id="([^"]+)"', html)


def every_page(library, path, below):
    first = library.get(path).text
    later = dict.fromkeys(re.findall(rf'href="({path}/{below}/\d+)"', first))
    return [first, *(library.get(address).text for address in later)]


def test_a_long_document_is_read_by_chapter_and_each_entry_is_in_one(long):
    contents, *chapters = every_page(long, "/d/tide/faq-1", "chapter")
    assert listed(contents) == []
    entries = long.get("/d/tide/faq-1.json").json()["entries"]
    assert [ruling for page in chapters for ruling in listed(page)] == [entry["id"] for entry in entries]
    assert max(map(len, chapters)) < LARGEST


def test_a_chapter_begins_at_a_main_heading_and_the_contents_reach_each_spell(long):
    contents = long.page("/d/tide/faq-1")
    assert contents.index("Sailing") < contents.index("Spells") < contents.index("Squall")
    assert "be lifted" not in contents


def test_a_rulings_source_leads_to_its_place_in_its_chapter(long):
    ruling = long.entry("Does Squall sink")["id"]
    (address,) = re.findall(rf'href="(/d/[^"#]+)#{ruling}"', long.get(f"/r/{ruling}").text)
    assert ruling in listed(long.get(address).text)


def test_a_subject_with_hundreds_of_rulings_and_errata_is_paged(long):
    pages = every_page(long, "/s/tide-skill-diver", "page")
    own = {entry["id"] for entry in long.entries() if entry["document_title"] != "FAQ"}
    assert sorted(ruling for page in pages for ruling in listed(page)) == sorted(own)
    assert max(map(len, pages)) < LARGEST
    assert len(long.get("/s/tide-skill-diver.json").json()["rulings"]) == 300


def test_a_ruling_with_very_many_errata_shows_some_whole_and_links_to_the_rest(long):
    ruling = long.entry("lift crate 7?")["id"]
    page = long.get(f"/r/{ruling}").text
    assert (page.count('class="beside erratum"'), "10 more errata bear on it" in page) == (50, True)
    assert all(f"/r/{erratum}" in page for erratum in long.get(f"/r/{ruling}.json").json()["errata"])


def test_errata_are_paged_and_a_jump_reaches_a_later_page(long):
    pages = every_page(long, "/g/tide/errata", "page")
    assert sum(len(listed(page)) for page in pages) == 60
    address, ruling = re.search(r'href="([^"#]+)#([^"]+)">60</a>', pages[0]).groups()
    assert ruling in listed(long.get(address).text)


@pytest.mark.parametrize("path", ["/s/tide-skill-diver/page/99", "/d/tide/faq-1/chapter/99", "/g/tide/errata/page/0"])
def test_a_page_past_the_last_says_which_is(long, path):
    reply = long.get(path)
    assert reply.status_code == 404
    assert "Its last is" in reply.text


def test_a_list_names_a_document_and_gives_its_caveat_once(library):
    library.add(
        "## Skills\n\n### Diver\n\n" + faq(("May he row?", "No."), ("May he swim?", "Yes.")), title="Tide Notes"
    )
    library.drop("tide/pack.yml", "format: 1\ndocuments: {tide-notes-1: {caveats: [A rough translation.]}}")
    library.build()
    page = library.page("/s/tide-skill-diver")
    assert (page.count("Tide Notes"), page.count("A rough translation"), page.count("Tide 1")) == (1, 1, 2)


def test_the_home_page_has_a_question_to_try_and_what_changed(library):
    steady = [(f"Is buoy {name} lit at night?", "Yes.") for name in ("one", "two", "three")]
    for version, answer in (("1", "Yes."), ("2", "No.")):
        library.add("## Skills\n\n### Diver\n\n" + faq(("May a Diver carry a lantern?", answer), *steady), version)
    library.build()
    page = library.page("/")
    assert "May a Diver carry a lantern?" in page
    assert "FAQ, version 2 Tide · 1 change, 1 answer flipped" in page
