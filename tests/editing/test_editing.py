"""The editing pages, and a site that keeps up with its library."""

import time

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from benchmarks import chromium
from kb.cli import main
from kb.library.changes import Changes
from kb.library.folder import Library
from kb.read import limits
from tests.driver import Scratch, client_of, faq
from tests.volunteer import Volunteer

BOATS = [
    ("Do oars float?", "Yes."),
    ("May a raft carry a mule?", "Only a calm one."),
    ("Does the tide turn in fog?", "No."),
    ("Who bails first?", "Whoever sits lowest."),
]
FIRST = faq(*BOATS, heading="Boats")
SECOND = faq(*BOATS[1:], ("Can a net catch gulls?", "Yes."), ("Do oars float?", "No."), heading="Boats")
OTHER = faq(("When is the market open?", "At dawn."), ("What does salt cost?", "Three shells."), heading="Trade")
PROSE = "## Harbour\n\nA moored boat pays one shell each round.\n\nAn anchor holds through any storm.\n"


@pytest.fixture
def volunteer(library):
    return Volunteer(library, library.sources)


def outside_archive(library):
    return {path: content for path, content in library.files().items() if "_archive" not in path.parts}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_file_is_described_previewed_and_only_then_published(library, volunteer):
    volunteer.prepare(FIRST, game="Tide & Time", date="2026-03-01", authority="house")
    assert "4 questions. It is a new document." in volunteer.sees
    assert "Q: May a raft carry a mule? A: Only a calm one." in volunteer.sees
    assert library.files() == {}
    volunteer.publish()
    found = library.entry("mule")
    assert [found[name] for name in ("game", "edition", "version", "date", "authority")] == [
        "tide-time", "1", "1", "2026-03-01", "house",
    ]  # fmt: skip
    assert "Tide & Time" in library.page("/")
    files = library.files()
    assert (volunteer.publish().status_code, library.files()) == (200, files)
    assert "Published." in volunteer.sees


def test_the_form_is_filled_in_from_the_file_and_may_be_emptied(library, volunteer):
    volunteer.add(OTHER, title="Trade notes")
    volunteer.upload(f"# Tide FAQ\n\nVersion 1.2, 3 March 2026\n\n{FIRST}", "download.md")
    assert [volunteer.value(n) for n in ("game", "title", "version", "date")] == [
        "Tide",
        "Tide FAQ",
        "1.2",
        "2026-03-03",
    ]
    assert '<option value="1">Tide 1</option>' in volunteer.reply.text
    volunteer.post(volunteer.draft, game="tide", edition="2", title="Tide FAQ", authority="official")
    volunteer.publish()
    assert (library.entry("mule")["version"], library.entry("mule")["date"]) == (None, None)


def test_a_replacement_shows_its_diff_with_flipped_answers_first(library, volunteer):
    volunteer.add(FIRST)
    oars = library.entry("oars")["id"]
    volunteer.prepare(SECOND, version="2", title="Harbour answers")
    assert "Does it replace a document, or add to them?" in volunteer.sees
    volunteer.post(f"{volunteer.draft}/place", place="replace:faq-1")
    assert "with 2 changes" in volunteer.sees
    assert volunteer.sees.index("The answer flipped") < volunteer.sees.index("Added")
    volunteer.publish()
    assert library.entry("oars", status="current", verdict="no")["id"] == oars


def test_an_addition_leaves_the_others_in_force_and_needs_its_own_title(library, volunteer):
    volunteer.add(FIRST)
    volunteer.prepare(OTHER, "add", version="2")
    assert "already a document called FAQ" in volunteer.sees
    volunteer.add(OTHER, "add", title="Trade")
    assert {entry["status"] for entry in library.entries()} == {"current"}


def test_many_withdrawals_need_a_tick(library, volunteer):
    volunteer.add(FIRST)
    before = library.files()
    volunteer.prepare(OTHER, "replace:faq-1", version="2")
    assert "probably another document" in volunteer.sees
    assert volunteer.publish().status_code == 400
    assert library.files() == before
    volunteer.publish(allow_withdrawals="on")
    assert library.entry("oars")["status"] == "withdrawn"


@pytest.mark.parametrize(
    ("text", "place", "answers", "message"),
    [
        (FIRST, "add", {"title": "Again"}, "faq.md is already in the library"),
        (SECOND, "replace:faq-1", {"version": "5"}, "already has a version 5"),
        (SECOND, "replace:faq-1", {"version": "4"}, "would count as older"),
        (SECOND, "replace:../faq-1", {}, "Choose one of the answers"),
        (SECOND, None, {"date": "03/04/2026"}, "Date: '03/04/2026' is not a date"),
        (SECOND, None, {"edition": "../1"}, "Edition: must begin"),
        (SECOND, None, {"edition": ""}, "Tide has 1 so far"),
        (SECOND, None, {"game": "../.."}, "say which game"),
    ],
)
def test_a_refused_draft_says_why_and_cannot_be_published(library, volunteer, text, place, answers, message):
    volunteer.add(FIRST, version="5")
    before = library.files()
    volunteer.prepare(text, place, **answers)
    assert volunteer.reply.status_code == 400
    assert message in volunteer.sees
    volunteer.publish()
    assert library.files() == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("faq.md", b"", "faq.md: it is empty"),
        ("faq.exe", b"MZ", "faq.exe: .exe files can't be read"),
        ("faq.pdf", b"%PDF-1.7 and no more", "faq.pdf: "),
        ("", b"", "Choose a file"),
    ],
    ids=["empty", "unknown", "cut-short", "none"],
)
def test_a_bad_file_gets_its_message(library, volunteer, name, content, message):
    volunteer.upload(content, name)
    assert volunteer.reply.status_code == 400
    assert f"Add a document {message}" in volunteer.sees
    assert library.files() == {}


def test_a_file_past_the_limit_is_not_read(volunteer, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    volunteer.upload(b"x" * 2_000_000)
    assert (volunteer.reply.status_code, volunteer.reply.text) == (413, "The file is larger than the limit of 1 MB.")


def test_a_draft_and_its_fixes_outlast_a_restart_until_it_is_discarded(library, volunteer):
    volunteer.prepare(PROSE.replace("An anchor", "## Sea\n\nAn anchor"))
    volunteer.fix("An anchor", "omit")
    restarted = Volunteer(library, library.sources)
    restarted.draft = volunteer.draft
    assert f"{volunteer.draft}/preview" in restarted.send("GET", "/edit").text
    restarted.publish()
    assert [entry["text"] for entry in library.current()] == ["A moored boat pays one shell each round."]
    restarted.upload(OTHER)
    restarted.post(f"{restarted.draft}/discard")
    assert restarted.send("GET", restarted.draft).status_code == 404
    assert list(library.root.glob("kb.db.private/uploads/*.file")) == []


def test_a_broken_form_gets_a_message(volunteer):
    for content_type in ("multipart/form-data", "multipart/form-data; boundary=x", "text/plain"):
        reply = volunteer.send("POST", "/edit", headers={"content-type": content_type}, content=b"\xff--x")
        assert reply.status_code == 400


@pytest.mark.parametrize("name", ["../../up.md", "..\\..\\up.md", "/up.md", ".up.md", "é" * 300 + ".md"])
def test_names_cannot_reach_outside_the_library(library, volunteer, name):
    volunteer.add(FIRST, name=name, game="../../Tide", title="../FAQ")
    assert {path.relative_to(library.sources).parts[:3] for path in outside_archive(library)} <= {
        ("tide", "edits.yml"),
        ("tide", "documents", "faq-1"),
    }
    assert library.entry("mule")["document"] in ("up.md", "é" * 60 + ".md")


def test_text_stays_text(volunteer):
    tag = "<img src=x onerror=alert(1)>"
    volunteer.prepare(faq((f"Is `{tag}` a boat?", "No.")), game=tag, title=tag)
    pages = [volunteer.reply, volunteer.fix("a boat", "subject", subject=tag, subject_kind="topic")]
    pages += [volunteer.send("GET", volunteer.draft), volunteer.publish()]
    assert [("<img" in page.text, "&lt;img" in page.text) for page in pages] == [(False, True)] * 4


def test_fixes_become_corrections(library, volunteer):
    volunteer.prepare(PROSE)
    volunteer.fix("moored", "split", paragraph="1")
    volunteer.fix("anchor", "kind", kind="rule")
    volunteer.fix("anchor", "kind", kind="erratum")
    volunteer.fix("anchor", "subject", subject="Iron Anchor", subject_kind="equipment")
    assert "1 clarification, 1 erratum" in volunteer.sees
    assert library.files() == {}
    volunteer.publish()
    anchor = library.entry("anchor")
    assert (anchor["kind"], anchor["subject"]["id"]) == ("erratum", "tide-equipment-iron-anchor")
    corrections = Library(library.sources).packs()["tide"].documents["faq-1"].corrections.values()
    assert [c.kind for c in corrections] == ["split", "kind", "subject"]
    volunteer.add(PROSE.replace("An anchor", "A chain"), "replace:faq-1", version="2")
    assert "not applied" in library.ok("build").stderr


@pytest.mark.parametrize("kind", ["clarification", "erratum", "rule", "note"])
def test_a_question_can_be_given_each_kind_on_offer(library, volunteer, kind):
    volunteer.prepare(FIRST)
    volunteer.fix("mule", "kind", kind=kind)
    volunteer.publish()
    assert library.entry("mule")["kind"] == kind
    assert "calm one" in library.page(f"/r/{library.entry('mule')['id']}")


def test_a_fix_uses_the_packs_subject_and_can_be_taken_back(library, volunteer):
    library.drop("tide/pack.yml", "format: 1\nsubjects: {skill: {rowing: {name: Rowing, also: [Sculling]}}}")
    volunteer.prepare(FIRST)
    volunteer.fix("mule", "kind", kind="note")
    volunteer.post(f"{volunteer.draft}/preview", remove=volunteer.value("remove"))
    volunteer.fix("oars", "subject", subject="sculling", subject_kind="skill")
    volunteer.publish()
    assert library.entry("oars")["subject"]["id"] == "tide-skill-rowing"
    assert library.entry("mule")["kind"] == "question"


def test_a_fix_from_an_older_page_is_refused(volunteer):
    volunteer.prepare(PROSE)
    (stale,) = volunteer.marks("moored", f"{volunteer.draft}/preview")
    volunteer.fix("moored", "split", paragraph="1")
    volunteer.post(f"{volunteer.draft}/preview", entry=stale, fix="kind", kind="note")
    assert "has changed since" in volunteer.sees


def test_a_failed_write_leaves_the_library_as_it_was(library, volunteer):
    library.drop("tide/documents", OTHER)  # a file, where the folder would go
    before = library.files()
    volunteer.prepare(FIRST)
    volunteer.fix("mule", "kind", kind="note")
    assert volunteer.publish().status_code == 400
    assert library.files() == before


def test_undo_returns_the_site_to_what_it_was_even_after_a_restart(library, volunteer):
    volunteer.add(FIRST, game="TIDE")
    entries = library.entries()
    volunteer.prepare(SECOND, "replace:faq-1", version="2")
    volunteer.fix("gulls", "subject", subject="Nets", subject_kind="equipment")
    volunteer.publish()
    gulls, mark = library.entry("gulls")["id"], volunteer.value("publication")
    restarted = Volunteer(library, library.sources)
    restarted.undo()
    assert library.current() == entries
    assert "Withdrawn. This version has been taken off the site" in library.page(f"/r/{gulls}")
    assert library.get("/s/tide-equipment-nets").status_code == 404
    assert restarted.post("/edit/undo", publication=mark).status_code == 400
    restarted.undo()
    assert library.current() == []
    assert library.get("/.json").json()["games"] == []


def test_an_undone_version_has_no_say_in_the_next(library, volunteer, tmp_path):
    volunteer.add(FIRST)
    volunteer.add(OTHER, "replace:faq-1", version="2")
    volunteer.undo()
    library.add(SECOND, "3")
    untroubled = Scratch(tmp_path / "untroubled")
    untroubled.add(FIRST)
    untroubled.add(SECOND, "3")
    assert [e["id"] for e in library.build()[2:]] == [e["id"] for e in untroubled.build()]
    assert library.diff("1@1", "1@3") == untroubled.diff("1@1", "1@3")


def test_an_undone_id_returns_for_the_same_words_and_no_others(library, volunteer):
    volunteer.add(FIRST)
    undone = {entry["id"] for entry in library.entries()}
    volunteer.undo()
    volunteer.add(OTHER)
    assert undone.isdisjoint(entry["id"] for entry in library.current())
    volunteer.undo()
    volunteer.add(FIRST)
    assert {entry["id"] for entry in library.current()} == undone


def test_a_killed_publish_offers_no_undo(library, volunteer, monkeypatch):
    volunteer.prepare(FIRST)
    monkeypatch.setattr(Changes, "take_back", lambda self: None)  # a killed process takes nothing back
    monkeypatch.setattr(Library, "add", lambda *_: open(library.root / "killed"))  # noqa: PTH123, SIM115
    volunteer.publish()
    assert list((library.sources / "_archive/_published").iterdir())
    assert "Undo" not in volunteer.send("GET", "/edit").text


def test_the_server_starts_on_the_last_good_database(library):
    library.add(FIRST)
    library.build()
    library.drop("tide/pack.yml", "name: [")
    with library.serving("--edit") as address, client_of(address) as client:
        page = client.get("/search?q=mule").text
    assert "Only a calm one" in page
    assert "pack.yml" in page


def test_publishing_over_the_starter_library_creates_one_and_undo_brings_its_games_back(tmp_path, monkeypatch):
    scratch = Scratch(tmp_path)
    scratch.sources.rmdir()
    monkeypatch.chdir(tmp_path)
    volunteer = Volunteer(scratch, None)
    before = {entry["id"] for entry in scratch.entries() if entry["authority"] == "digest"}
    volunteer.prepare(FIRST)
    assert "creates your own library" in volunteer.sees
    assert not scratch.sources.exists()
    volunteer.publish()
    assert {entry["game"] for entry in scratch.entries()} == {"tide"}
    volunteer.undo()
    assert {entry["id"] for entry in scratch.entries()} >= before


@pytest.mark.parametrize(
    "stranger",
    [
        {"client": "192.0.2.7"},
        {"headers": {"host": "rulings.example:8001", "origin": "http://rulings.example:8001"}},
        {"headers": {"host": "127.0.0.1.example:8001", "origin": None}},
        {"headers": {"host": "127.0.0.1:9", "origin": "http://127.0.0.1:9"}},
        {"headers": {"origin": "http://rulings.example"}},
        {"headers": {"origin": "http://127.0.0.1:9"}},
        {"headers": {"origin": "null"}},
        {"headers": {"x-forwarded-for": "127.0.0.1"}},
        {"headers": {"forwarded": "for=192.0.2.7"}},
    ],
)
def test_only_this_computers_own_pages_may_edit(library, volunteer, stranger):
    volunteer.prepare(FIRST)
    for method, path in (("GET", "/edit"), ("GET", volunteer.draft), ("POST", f"{volunteer.draft}/publish")):
        assert volunteer.send(method, path, **stranger).status_code == 403
    assert library.files() == {}
    home = volunteer.send("GET", "/", **stranger)
    assert (home.status_code, "/edit" in home.text) == (200, False)


def test_a_write_needs_a_post_that_names_its_origin(library, volunteer):
    volunteer.prepare(FIRST)
    assert volunteer.send("POST", f"{volunteer.draft}/publish", headers={"origin": None}).status_code == 403
    assert volunteer.send("GET", f"{volunteer.draft}/publish").status_code == 405
    assert library.files() == {}
    assert 'href="/edit"' in volunteer.send("GET", "/", headers={"origin": None}).text


@pytest.mark.parametrize("option", [["--host", "0.0.0.0"], ["--host", ""], ["--public-url", "https://rulings.example"]])
def test_edit_is_refused_for_a_site_that_others_reach(library, option):
    result = CliRunner().invoke(main, ["serve", "--edit", "--sources", str(library.root / "missing"), *option])
    assert result.exit_code == 1
    assert "Leave out --edit" in result.stderr


def test_without_edit_nothing_writes_and_the_site_follows_its_library(library):
    with library.serving() as address, client_of(address) as client:
        assert "/edit" not in client.get("/").text
        assert client.get("/edit").status_code == 404
        assert client.post("/edit", files={"file": ("faq.md", FIRST)}, headers={"origin": address}).status_code == 404
        library.drop("tide/faq.md", FIRST)
        eventually(lambda: "Only a calm one" in client.get("/search?q=mule").text)


def test_a_failed_rebuild_keeps_the_old_site_and_is_told_once(library, volunteer):
    volunteer.add(FIRST)
    bad = library.drop("tide/blank.md", "\n")
    for _ in range(3):
        volunteer.watcher.refresh()
    assert sum("blank.md: it is empty" in message for message in volunteer.said) == 1
    volunteer.send("GET", "/search?q=mule")
    assert "blank.md: it is empty" in volunteer.sees
    assert "Only a calm one" in volunteer.sees
    assert "blank.md" not in volunteer.send("GET", "/", client="192.0.2.7").text
    bad.unlink()
    volunteer.watcher.refresh()
    assert "blank.md" not in volunteer.send("GET", "/").text


@pytest.mark.slow
def test_a_volunteer_publishes_and_undoes_in_a_browser(library, lacking):
    if not chromium.installed():
        lacking("no Chromium on the PATH")
    library.add(FIRST)
    with library.serving("--edit") as address, chromium.launched(chromium.headless_shell()) as browser:
        page = browser.new_page(base_url=address, viewport={"width": 390, "height": 740}, java_script_enabled=False)

        def press(name):
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            page.get_by_role("button", name=name).locator("visible=true").click()

        page.goto("/")
        page.get_by_role("link", name="Add a document").click()
        page.get_by_label("Drop a FAQ").set_input_files(library.file(SECOND + PROSE))
        press("Read the file")
        for name, answer in {"game": "Tide", "edition": "1", "title": "FAQ", "version": "2"}.items():
            page.locator(f"main [name={name}]").fill(answer)
        press("Continue")
        expect(page.get_by_label("It replaces FAQ")).to_be_checked()
        press("Show the preview")
        expect(page.locator(".change").first).to_contain_text("The answer flipped")
        page.get_by_role("link", name="Fix this entry").last.click()
        press("Split")
        expect(page.get_by_role("status")).to_be_in_viewport()
        expect(page.get_by_label("Your fixes")).to_contain_text("begins a new entry")
        press("Publish")
        expect(page.get_by_role("status")).to_contain_text("Published")
        assert "moored" not in library.entry("anchor")["text"]
        press("Undo")
        expect(page.locator("main")).to_contain_text("Undo FAQ, version 2?")
        press("Undo")
        expect(page.get_by_role("status")).to_contain_text("Undone")
        assert {entry["version"] for entry in library.current()} == {"1"}

        scripted = browser.new_page(base_url=address)
        scripted.goto("/edit")
        dropped = scripted.evaluate_handle(
            "text => { const held = new DataTransfer(); held.items.add(new File([text], 'trade.md')); return held }",
            OTHER,
        )
        scripted.dispatch_event("h1", "drop", {"dataTransfer": dropped})
        expect(scripted.locator("h1")).to_have_text("What is this document?")


def test_a_renamed_file_is_still_the_document_that_a_new_version_replaces(library):
    path = library.drop("tide/old name.md", FIRST)
    before = {entry["id"] for entry in library.build()}
    path.rename(library.sources / "tide/new name.md")
    volunteer = Volunteer(library, library.sources)
    volunteer.prepare(SECOND, "replace:old-name", edition="")
    volunteer.post(f"{volunteer.draft}/publish")
    assert before < {entry["id"] for entry in library.entries() if entry["status"] == "current"}
