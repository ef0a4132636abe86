"""A pinned link keeps its text, however its version comes to be read."""

import re
import shutil

import pytest

from tests.driver import faq
from tests.volunteer import Volunteer

PAGE = "/edit/library/tide/faq-1/reading"
MOORED, ANCHOR = "A moored boat pays one shell each round.", "Unless its anchor holds through the storm."
FOG = "Fog halves every range on the water."
PROSE = f"## Harbour\n\n{MOORED}\n\n{ANCHOR}\n\n## Weather\n\n{FOG}\n"
SPLIT = "format: 1\ndocuments: {faq-1: {corrections: {one: {kind: split, old: Unless its anchor, reason: Two.}}}}"


@pytest.fixture
def volunteer(library):
    volunteer = Volunteer(library, library.sources)
    volunteer.add(PROSE)
    return volunteer


def pinned_links(library):
    """The link that each ruling's page offers now, and its text."""
    offered = {}
    for entry in library.current():
        (link,) = set(re.findall(r'"pinned" data-text="[^"]*/r/([^"]*)"', library.get(f"/r/{entry['id']}").text))
        offered[link] = entry["text"]
    return offered


def shown_at(library, links):
    return {link: library.ruling(link)["text"] for link in links}


def take_back(volunteer):
    volunteer.send("GET", PAGE)
    volunteer.post(PAGE, remove=volunteer.value("remove"))


def fix_and_take_back(library, volunteer):
    """Returns every pinned link that was offered on the way."""
    links = pinned_links(library)
    steps = [
        lambda: volunteer.fix("moored", "split", PAGE, paragraph="1"),
        lambda: volunteer.fix("Fog", "join", PAGE),
        lambda: take_back(volunteer),
    ]
    for step in steps:
        step()
        offered = pinned_links(library)
        assert offered.keys() - links.keys()
        links = offered | links
        assert shown_at(library, offered) == offered
    return links


def test_every_link_that_was_offered_keeps_its_text_through_splits_joins_and_taking_back(library, volunteer):
    first = pinned_links(library)
    links = fix_and_take_back(library, volunteer)
    take_back(volunteer)
    assert pinned_links(library) == first
    assert shown_at(library, links) == links


@pytest.mark.parametrize("lost", ["kb.db", "sources/_archive"])
def test_they_outlast_the_database_or_the_archive(library, volunteer, lost):
    links, offered = fix_and_take_back(library, volunteer), pinned_links(library)
    path = library.root / lost
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    library.build()
    vars(library).pop("datasette")
    assert pinned_links(library) == offered
    assert shown_at(library, links) == links


def test_they_are_files_of_a_static_site(library, volunteer):
    links = fix_and_take_back(library, volunteer)
    library.ok("site", library.root / "www")
    for link, text in links.items():
        assert f'"text":"{text}"'.replace("\n", "\\n") in (library.root / f"www/r/{link}.json").read_text()[:900]
        assert text.split("\n")[-1] in (library.root / "www/r" / link / "index.html").read_text()


def test_a_former_text_says_what_it_is_and_follows_the_corrected_one(library, volunteer):
    ruling = library.entry("moored")["id"]
    volunteer.fix("moored", "split", PAGE, paragraph="1")
    former, page = library.ruling(f"{ruling}@1"), library.page(f"/r/{ruling}@1")
    assert (former["status"], library.ruling(former["corrected_to"])["text"]) == ("current", MOORED)
    assert "before we corrected how the document was read" in former["quotes"]["text"]
    assert page.index("Corrected since") < page.index("As corrected") < page.index(ANCHOR)
    assert library.get(f"/r/{ruling}@1/qr.svg").status_code == 200
    assert library.ruling(ruling)["corrected_to"] is None
    assert [entry["text"] for entry in library.entries()] == [MOORED, ANCHOR, FOG]


@pytest.mark.parametrize(
    ("old", "new", "is_superseded"),
    [("", "", False), ("halves", "doubles", False), ("one shell", "two shells", True), ("storm", "night", True)],
)
@pytest.mark.parametrize("fix", [("moored", "split"), ("Unless", "join")])
def test_a_former_text_is_superseded_only_where_the_publisher_changed_it(library, fix, old, new, is_superseded):
    text = PROSE if "split" in fix else PROSE.replace(ANCHOR, f"### Anchors\n\n{ANCHOR}")
    volunteer = Volunteer(library, library.sources)
    volunteer.add(text)
    link = f"{library.entry('moored')['id']}@1"
    volunteer.fix(*fix, PAGE, paragraph="1" if "split" in fix else "0")
    if old:
        volunteer.add(text.replace(old, new), "replace:faq-1", version="2")
    former, html = library.ruling(link), library.get(f"/r/{link}").text
    assert former["corrected_to"]
    assert former["status"] == ("superseded" if is_superseded else "current")
    preview = re.search(r'og:description" content="(.*?)"', html)[1]
    for shown in (library.page(f"/r/{link}"), preview, *former["quotes"].values()):
        assert bool(re.search("superseded|gives way", shown, re.IGNORECASE)) == is_superseded


def test_a_correction_in_a_pack_changes_no_pinned_text_either(library):
    library.add(PROSE)
    library.build()
    links = pinned_links(library)
    library.db.unlink()
    library.drop("tide/pack.yml", SPLIT)
    assert len(library.build()) == 3
    vars(library).pop("datasette")
    assert shown_at(library, links) == links


def test_an_older_version_is_linked_as_it_was_corrected(library, volunteer):
    ruling = library.entry("moored")["id"]
    volunteer.fix("moored", "split", PAGE, paragraph="1")
    volunteer.add(PROSE.replace("one shell", "two shells"), "replace:faq-1", version="2")
    (link,) = re.findall(r'First seen in <a href="/r/(.*?)"', library.get(f"/r/{ruling}").text)
    assert library.ruling(link)["text"] == MOORED
    assert [row["pin"] for row in library.ruling(ruling)["history"]] == [link.partition("@")[2], "2"]
    assert "The latest version" in library.page(f"/r/{ruling}@1")


def test_a_former_text_of_an_entry_that_is_left_out_is_withdrawn(library, volunteer):
    ruling = library.entry("moored")["id"]
    volunteer.fix("moored", "split", PAGE, paragraph="1")
    volunteer.fix("moored", "omit", PAGE)
    assert library.ruling(f"{ruling}@1")["status"] == "withdrawn"
    assert ANCHOR in library.page(f"/r/{ruling}@1")


def test_a_purge_takes_the_former_texts_too(library, volunteer):
    links = fix_and_take_back(library, volunteer)
    library.ok("purge", "tide", "faq-1", "--yes")
    assert not any(b"moored boat" in content for content in [*library.files().values(), library.db.read_bytes()])
    assert all("purged" in text for text in shown_at(library, links).values())


def test_saving_a_file_with_other_quotation_marks_changes_no_pin(library):
    text = faq(("Is the bosun's oar lost?", "No."))
    library.drop("tide/faq.md", text)
    library.build()
    links = pinned_links(library)
    library.drop("tide/faq.md", text.replace("'", "’"))
    library.build()
    assert pinned_links(library).keys() == links.keys()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-9], "line 4 is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace("format 1", "format 2"), "Upgrade rulings-kb"),
    ],
)
def test_damaged_or_newer_texts_are_refused_by_name(library, volunteer, change, message):
    (path,) = library.sources.glob("_archive/tide/texts/faq-1/*.tsv")
    path.write_text(change(path.read_text()))
    assert all(part in library.fails("build") for part in (str(path), message))


def test_texts_that_git_gave_windows_line_ends_read_the_same(library, volunteer):
    links = fix_and_take_back(library, volunteer)
    for path in library.sources.glob("_archive/tide/texts/faq-1/*.tsv"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    before = library.files()
    library.build()
    assert (shown_at(library, links), library.files()) == (links, before)
