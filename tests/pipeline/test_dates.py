"""Which version counts today, on a later day, and at a past cut-off."""

import pytest

from kb.library.folder import Library
from kb.pipeline.build import is_stale
from tests.driver import faq
from tests.volunteer import Volunteer

SAME = [(f"Does boat {number} float?", "Always.") for number in range(4)]
OLD = faq(*SAME, ("Can a barge ram a pier?", "No, never."), ("Do nets rot?", "Slowly."))
NEW = faq(*SAME, ("Can a barge ram a pier?", "Yes, always."), ("Is salt dear?", "In winter."))
EVENT = "format: 1\nname: Cup\ngame: tide\nedition: 1\ncut_off: 2026-04-01\n"
DOCUMENT = "/edit/library/tide/faq-1"


def ramming(library, *options):
    results = library.search("can a barge ram a pier", *options)["results"]
    return next((result["answer"] for result in results if "barge" in result["text"]), None)


def with_coming_version(library):
    """On 1 July 2026, version 2 is a month away."""
    library.add(OLD, "1", "--date", "2026-01-10")
    library.add(NEW, "2", "--date", "2026-08-01")
    library.drop("cup.event.yml", EVENT)
    library.build()
    return library


@pytest.fixture
def coming(library, calendar):
    return with_coming_version(library)


def test_a_coming_version_is_shown_as_coming_and_does_not_count(coming):
    barge = coming.entry("barge", version="1")
    assert (ramming(coming), barge["status"], barge["changes_on"]) == ("No, never.", "current", "2026-08-01")
    assert coming.search("is salt dear")["results"] == []
    assert "This changes on 1 August 2026. Read the text that counts from that day" in coming.page(f"/r/{barge['id']}")
    assert "Changes on 1 August 2026" in coming.ruling(barge["id"])["quotes"]["text"]
    assert "no longer has it" in coming.page(f"/r/{coming.entry('nets')['id']}")
    assert "changes on" not in coming.page(f"/r/{coming.entry('boat 1', version='1')['id']}")
    page = coming.page(f"/r/{barge['id']}@2")
    assert "Coming. This version counts from 1 August 2026." in page
    assert page.index("In force today") < page.index("No, never.") < page.index("Yes, always.")
    assert coming.ruling(coming.entry("salt")["id"])["status"] == "coming"
    assert "Coming: FAQ, version 2" in coming.page("/g/tide")
    assert [line.rpartition(" ")[2] for line in coming.ok("list").stdout.splitlines()[-2:]] == ["(coming)", "(current)"]


def test_it_counts_from_its_day_with_no_rebuild_just_as_with_one(coming, calendar):
    barge = coming.entry("barge", version="1")["id"]
    assert (coming.ruling(barge)["answer"], ramming(coming, "--as-of", "2026-08-01")) == ("No, never.", "Yes, always.")
    calendar.day = "2026-07-31"
    assert (ramming(coming), is_stale(Library(coming.sources), coming.db)) == ("No, never.", False)
    calendar.day = "2026-08-01"
    assert (ramming(coming), coming.ruling(barge)["answer"]) == ("Yes, always.", "Yes, always.")
    assert ramming(coming, "--event", "tide/cup") == "No, never."
    assert is_stale(Library(coming.sources), coming.db)
    assert coming.entries() == coming.build()


def test_coming_errata_amend_the_book_from_their_day(library, calendar):
    book = "# Rules\n\n## Sails\n\nA sail costs four coins at any harbour.\n\n## Oars\n\nAn oar is two yards long.\n"
    library.add(book, "1", "--date", "2026-01-10", title="Rules")
    for version, day, erratum in (
        ("1", "2026-02-01", "### Sails\n\nReplace “four coins” with “five coins”."),
        ("2", "2026-08-01", "### Oars\n\nReplace “two yards” with “three yards”."),
    ):
        library.add(f"## Errata\n\n{erratum}\n", version, "--date", day, title="Errata")

    def amended():
        return [entry["amended_text"] for entry in library.entries() if entry["status"] == "amended"]

    library.build()
    assert amended() == ["A sail costs five coins at any harbour."]
    calendar.day = "2026-08-01"
    assert amended() == ["An oar is three yards long."]
    assert len(library.ruling(library.entry("An oar is")["id"])["errata"]) == 1


def test_an_undated_later_version_counts_from_the_day_that_it_arrived(library, calendar):
    library.add(OLD, "1", "--date", "2026-01-10")
    library.add(NEW, "2")
    library.drop("cup.event.yml", EVENT)
    library.build()
    calendar.day = "2026-12-01"
    library.db.unlink()
    library.build()
    assert (ramming(library), ramming(library, "--event", "tide/cup")) == ("Yes, always.", "No, never.")
    assert [ramming(library, "--as-of", day) for day in ("2026-06-30", "2026-07-01")] == ["No, never.", "Yes, always."]
    salt = library.entry("salt")
    assert (salt["date"], salt["counts_from"]) == (None, "2026-07-01")
    assert "undated, added 1 July 2026" in library.page(f"/r/{salt['id']}")


@pytest.mark.parametrize(
    ("cover", "at_the_event"),
    [
        ("Version 1.0, 10 January 2026", "No, never."),
        ("Version 1.1, 10 January 2026", "No, never."),
        ("Version 0.9, 5 January 2026", "No, never."),
        ("", "No, never."),
        ("Version 1.1, 10 March 2026", "Yes, always."),
    ],
)
def test_an_overwritten_file_changes_a_past_event_only_with_a_new_date(library, calendar, cover, at_the_event):
    library.drop("cup.event.yml", EVENT.replace("edition: 1\n", ""))
    for text in (f"Version 1.0, 10 January 2026\n\n{OLD}", f"{cover}\n\n{NEW}"):
        library.drop("tide/faq.md", f"# FAQ\n\n{text}")
        library.build()
    assert (ramming(library), ramming(library, "--event", "tide/cup")) == ("Yes, always.", at_the_event)


def test_a_documents_only_version_always_counts(library, calendar):
    library.add(OLD)
    library.drop("cup.event.yml", EVENT)
    library.build()
    assert ramming(library, "--event", "tide/cup") == "No, never."


def test_a_date_that_someone_typed_is_believed(library, calendar):
    library.add(OLD, "1", "--date", "2026-01-10")
    library.add(NEW, "2", "--date", "2026-01-10")
    library.build()
    assert ramming(library, "--as-of", "2026-01-10") == "Yes, always."


@pytest.mark.parametrize(
    ("correction", "effect"),
    [
        (("faq-1@2", "--date", "2026-06-01"), "Today, version 2 of FAQ will count in place of version 1 of FAQ."),
        (("faq-1@1", "--date", "2026-05-01"), "At Cup, FAQ will no longer be in force."),
        (("faq-1", "--edition", "2"), "At Cup, FAQ will no longer be in force."),
    ],
)
def test_a_correction_says_what_it_will_change_and_asks(coming, correction, effect):
    coming.add(faq(("When is the market open?", "At dawn.")), title="Market")
    before = coming.build()
    assert effect in coming.fails("describe", "tide", *correction)
    assert coming.build() == before
    coming.ok("describe", "tide", *correction, "--yes")
    assert coming.entries() != before


def test_the_editing_pages_ask_only_if_something_will_change(coming, calendar):
    calendar.day = "2026-09-01"
    volunteer = Volunteer(coming, coming.sources)
    volunteer.post(DOCUMENT, of="2", version="2", date="2026-08-02")
    assert "Saved." in volunteer.sees
    volunteer.post(DOCUMENT, of="2", version="2", date="2025-08-02")
    assert "Today, version 1 of FAQ will count in place of version 2 of FAQ." in volunteer.sees
    assert ramming(coming) == "Yes, always."
    volunteer.post(DOCUMENT, **{name: volunteer.value(name) for name in ("of", "version", "date", "confirmed")})
    assert ("Saved." in volunteer.sees, ramming(coming)) == (True, "No, never.")


@pytest.mark.parametrize("way", ["dropped in", "command", "command with the old title", "browser"])
def test_a_corrected_title_lasts_through_the_next_version(library, way):
    library.drop("tide/faq.md", f"# Tide FQA\n\nVersion 1\n\n## Boats\n\n{OLD}")
    assert library.build()[0]["document_title"] == "Tide FQA"
    library.ok("describe", "tide", "faq", "--title", "League answers")
    text = f"# Tide FQA, June\n\nVersion 2\n\n## Boats\n\n{NEW}"
    if way == "dropped in":
        library.drop("tide/faq.md", text)
    elif way == "browser":
        Volunteer(library, library.sources).add(text, "replace:faq", title="Tide FQA, June", version="2", edition="")
    else:
        library.ok("add", library.file(text), "--game", "tide", *(("--title", "Tide FQA") if "old" in way else ()))
    assert {(entry["version"], entry["document_title"]) for entry in library.build()} == {
        (version, "League answers") for version in "12"
    }
