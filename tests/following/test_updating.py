"""`kb update`, and what the site says afterwards."""

import json
import shlex
import shutil
import subprocess
import sys
from email.utils import formatdate

import pytest

from tests.driver import Scratch, faq, words_of
from tests.following.test_adding import PAGE, listed
from tests.publisher import RULINGS, reply, tide_faq
from tests.repositories import commit, git

FIRST = "Version 1, 1 March 2026"
SECOND = tide_faq("Version 2, 5 March 2026", oars="No.")


def oars(library, *args):
    return library.search("do oars float", *args)["results"][0]["answer"]


def test_an_unchanged_file_is_not_downloaded_and_its_page_says_when_it_was_checked(library, publisher, address):
    assert "Unchanged: FAQ (tide faq-1)" in library.ok("update").stdout
    assert publisher.statuses == [200, 304]
    host = f"127.0.0.1:{publisher.server_port}"
    assert f"Last checked on 9 March 2026 at {host}, which had this version." in library.page("/d/tide/faq-1")
    followed = library.get("/d/tide/faq-1.json").json()["followed"]
    assert followed == {"address": f"{publisher.root}/", "checked": "2026-03-09", "had_this_version": True}
    files = library.files()
    assert "Wrote" not in library.ok("update").stdout
    assert library.files() == files


def test_last_modified_is_asked_with_unless_it_was_too_fresh_to_trust(library, publisher):
    old = "Sun, 01 Mar 2020 10:00:00 GMT"
    library.ok("add", publisher.answer("/faq.md", reply(tide_faq(), last_modified=old)), "--game", "tide")
    publisher.answer("/faq.md", reply(tide_faq(), last_modified=formatdate(2**32, usegmt=True)))
    library.ok("update")
    library.ok("update")
    assert [request.headers["if-modified-since"] for request in publisher.requests] == [None, old, None]


def test_a_validator_goes_only_to_the_address_that_gave_it(library, publisher):
    def file(content):
        return lambda request: (reply(status=304) if request.headers["if-none-match"] else reply(content, etag='"1"'))(
            request
        )

    url = publisher.answer("/faq.md", reply(status=302, location=publisher.answer("/one.md", file(tide_faq(FIRST)))))
    library.ok("add", url, "--game", "tide")
    assert "Unchanged" in library.ok("update").stdout
    publisher.answer("/faq.md", reply(status=302, location=publisher.answer("/two.md", file(SECOND))))
    assert "1 answer flipped" in library.ok("update").stdout
    assert [request.path for request in publisher.requests if request.headers["if-none-match"]] == ["/one.md"]


def test_a_shorter_file_of_known_length_is_a_new_version(library, publisher, address):
    publisher.publish(tide_faq(FIRST).removesuffix(" of the cook.\n\n"))
    assert "1 other change" in library.ok("update").stdout


def test_a_new_version_keeps_its_links_and_the_flip_is_printed(library, publisher, address):
    ruling = library.entry("oars")["id"]
    publisher.publish(SECOND + faq(("Do sails tear?", "In a gale.")))
    said = library.ok("update").stdout
    assert "Updated FAQ (tide faq-1): version 2, 5 March 2026" in said
    assert "The answer flipped: Do oars float?\n    Was: Yes.\n    Now: No.\n" in said
    assert "1 answer flipped, 2 other changes." in said  # the cover, and the new question
    assert (
        "Do sails tear?" in library.ok(*shlex.split(said.partition("To see them all: kb ")[2].splitlines()[0])).stdout
    )
    assert (library.ruling(ruling)["answer"], library.ruling(f"{ruling}@1")["answer"]) == ("No.", "Yes.")
    assert "which had another version" in library.page("/d/tide/faq-1@1")


@pytest.mark.parametrize(
    ("cover", "label", "date", "is_fetched"),
    [
        ("Version 2, 5 March 2026", "2", "2026-03-05", False),
        (FIRST, None, "2026-03-09", True),
        ("", None, "2026-03-09", True),
        ("Version 1.1, 1 March 2026", "1.1", "2026-03-09", True),
        ("Version 1, 6 March 2026", None, "2026-03-06", False),
    ],
)
def test_the_cover_counts_only_where_it_is_news(library, publisher, address, cover, label, date, is_fetched):
    publisher.publish(tide_faq(cover, oars="No."))
    library.drop("cup.event.yml", "format: 1\nname: Cup\ngame: tide\nedition: 1\ncut_off: 2026-03-03\nrulings: []\n")
    library.ok("update")
    page = library.get("/d/tide/faq-1.json").json()
    assert (page["version"], page["date"], page["date_is_fetched"]) == (label, date, is_fetched)
    assert (oars(library), oars(library, "--event", "tide/cup")) == ("No.", "Yes.")
    ruling = library.entry("oars", status="current")["id"]
    assert ("fetched 9 March 2026" in library.page(f"/r/{ruling}")) == is_fetched


def test_a_date_from_before_the_last_check_is_not_believed_and_an_editor_can_correct_it(library, publisher, address):
    library.ok("update")
    publisher.publish(SECOND)
    assert "version 2, fetched 9 March 2026" in library.ok("update").stdout
    library.ok("describe", "tide", "faq-1", "--date", "2026-03-05")
    assert "fetched" not in library.page("/d/tide/faq-1")


def test_each_of_several_reissues_on_one_day_takes_the_place_of_the_last(library, publisher, address):
    for answer in ("No.", "Only when dry.", "Only when painted."):
        publisher.publish(tide_faq(FIRST, oars=answer))
        library.ok("update")
        assert oars(library) == answer


def test_other_bytes_are_no_change_but_another_sign_is(library, publisher):
    url = publisher.publish(tide_faq(oars='Up to 3" from the boat.'))
    library.ok("add", url, "--game", "tide")
    publisher.publish(tide_faq(oars="Up to 3” from\nthe boat.").replace("\n", "\r\n"))
    assert "Unchanged" in library.ok("update").stdout
    publisher.publish(tide_faq(oars="Up to 3' from the boat."))
    assert "1 other change" in library.ok("update").stdout
    assert "Unchanged" in library.ok("update").stdout


def test_a_page_that_changes_outside_its_rulings_is_no_new_version(library, publisher):
    library.ok("add", publisher.publish(PAGE + "<h2>Visitors: 41</h2>", "/faq"), "--game", "tide")
    publisher.publish(PAGE + "<h2>Visitors: 42</h2>", "/faq")
    assert "Unchanged" in library.ok("update").stdout


def test_a_version_that_drops_much_needs_a_word(library, publisher, address):
    publisher.publish(faq(*list(RULINGS.items())[:3], heading="Boats"))
    library.fails("update")
    assert "4 other changes" in library.ok("update", "tide", "faq-1", "--allow-withdrawals").stdout


@pytest.mark.parametrize("command", ["remove", "purge"])
def test_a_document_that_was_taken_off_is_not_even_asked_for(library, publisher, address, command):
    library.ok(command, "tide", "faq-1", "--yes")
    publisher.publish(SECOND)
    assert "Skipped" in library.ok("update").stdout
    assert (library.current(), len(publisher.requests)) == ([], 1)
    assert "Last checked" not in library.page("/d/tide/faq-1")


@pytest.mark.parametrize(("command", "next_answer"), [("remove", "Maybe."), ("purge", "Yes.")])
def test_a_version_that_was_taken_off_stays_off(library, publisher, address, command, next_answer):
    publisher.publish(SECOND)
    library.ok("update")
    library.ok(command, "tide", "faq-1@2", "--yes")
    publisher.publish(SECOND + "\n\n")
    library.ok("update")
    assert oars(library) == "Yes."
    assert "which had another version" in library.page("/d/tide/faq-1")
    publisher.publish(tide_faq("Version 3", oars="Maybe."))
    library.ok("update")
    assert oars(library) == next_answer
    publisher.publish(SECOND)
    library.ok("add", address)
    library.ok("update")
    assert library.entry("oars", version="2")["status"] != "withdrawn"


def test_a_return_to_an_earlier_version_is_reported_until_it_is_accepted(library, publisher, address):
    publisher.publish(SECOND)
    library.ok("update")
    publisher.publish(tide_faq(FIRST))
    assert "kb remove tide faq-1@2" in library.fails("update")
    library.ok("remove", "tide", "faq-1@2", "--yes")
    library.ok("update")
    assert "which had this version" in library.page("/d/tide/faq-1")


def test_an_address_that_lags_behind_a_version_added_by_hand_undoes_nothing(library, publisher, address):
    library.add(SECOND, "2")
    library.ok("update")
    assert oars(library) == "No."
    assert "which had another version" in library.page("/d/tide/faq-1")


@pytest.mark.parametrize("mishap", ["rename the folder", "lose the archive"])
def test_the_address_outlasts(library, publisher, address, mishap):
    library.ok("add", address, "--public-address")  # the database has no more of it than the site shows
    library.build()
    if mishap == "rename the folder":
        (library.sources / "tide").rename(library.sources / "Tidewater League")
    else:
        shutil.rmtree(library.sources / "_archive")
    library.build()
    assert "Last checked on 9 March 2026" in library.page("/d/tide/faq-1")
    publisher.publish(SECOND)
    library.ok("update")
    assert [(row["game"], row["version"]) for row in listed(library)] == [("tide", "2"), ("tide", "1")]


def test_two_copies_that_both_update_merge_in_git(library, publisher, address, calendar, tmp_path):
    git(library.sources, "init")
    commit(library.sources)
    other = Scratch(tmp_path / "other")
    git(other.sources, "clone", library.sources, ".")
    publisher.publish(tide_faq(FIRST, oars="No."))
    for copy, day in ((library, "2026-03-09"), (other, "2026-03-10")):
        calendar.day = day
        copy.ok("update")
        copy.build()
        commit(copy.sources)
    git(library.sources, "pull", "--no-rebase", "--no-edit", other.sources)
    assert "Unchanged" in library.ok("update").stdout
    assert [row["status"] for row in listed(library)] == ["current", "replaced"]
    assert [entry["id"] for entry in library.current()] == [entry["id"] for entry in other.current()]
    assert library.get("/d/tide/faq-1.json").json()["date_is_fetched"]


def test_a_check_of_a_later_format_is_refused_by_name(library, address):
    (check,) = library.sources.glob("_archive/_following/tide/faq-1/checks/*.yml")
    check.write_text(check.read_text().replace("format: 2", "format: 9"))
    assert f"{check}: format: this release reads format 2, not 9" in library.fails("update")


def test_the_static_site_has_each_check_but_phones_keep_their_copy(library, address):
    site = library.root / "public"
    library.ok("site", site)
    version = json.loads((site / "offline/tide.json").read_text())["version"]
    library.ok("update")
    library.ok("site", site)
    assert "Last checked on 9 March 2026" in words_of((site / "d/tide/faq-1/index.html").read_text("utf-8"))
    assert json.loads((site / "d/tide/faq-1.json").read_text("utf-8"))["followed"]["checked"] == "2026-03-09"
    assert json.loads((site / "offline/tide.json").read_text())["version"] == version


def test_a_server_never_fetches_and_has_not_even_the_code(library, publisher, address):
    use = """
import asyncio, pathlib, sys
from kb.cli import main
from kb.web.hosting.server import site
main(["build"], standalone_mode=False)
for path in ("/", "/g/tide", "/d/tide/faq-1", "/d/tide/faq-1/original", "/offline/tide/copy.json"):
    assert asyncio.run(site(pathlib.Path("kb.db")).client.get(path)).status_code == 200, path
print(*sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", use], cwd=library.root, capture_output=True, text=True, check=True)
    assert "kb.following" not in ran.stdout.split()
    assert len(publisher.requests) == 1
