"""Managing what is published, from the command line and in the browser."""

import json
import shutil

import pytest

from tests.driver import faq
from tests.volunteer import Volunteer

BOATS = [("Do oars float?", "Yes."), ("May a raft carry a mule?", "Only a calm one."), ("Who bails?", "The lowest.")]
FIRST = faq(*BOATS, heading="Boats")
SECOND = faq(("Do oars float?", "No."), *BOATS[1:], ("Can a net catch gulls?", "Seldom."), heading="Boats")
EVENT = "format: 1\nname: Regatta\ngame: Tide\nedition: 1  # the old one\nrulings: [{text: Row., date: 2026-05-03}]\n"
PAGE = "/edit/library/tide/faq-1"


@pytest.fixture
def tide(library):
    library.add(FIRST, "1", "--date", "2026-01-01")
    library.add(SECOND, "2", "--date", "2026-06-01")
    library.drop("regatta.event.yml", EVENT)
    library.build()
    return library


def listed(library):
    rows = map(json.loads, library.ok("list", "--json").stdout.splitlines())
    return [(row["pin"], row["status"]) for row in rows if row["document"].startswith("faq")]


def pinned_texts(library):
    return {f"{e['id']}@{e['version']}": e["text"] for e in library.entries() if e["version"]}


def test_list_gives_each_version_and_its_standing(tide):
    assert "tide faq-1@2: FAQ, edition 1, 2026-06-01, official (current)" in tide.ok("list", "Tide").stdout
    assert listed(tide) == [("2", "current"), ("1", "replaced")]
    assert "Its games are: tide" in tide.fails("list", "river")


def test_a_description_is_corrected_and_links_hold(tide):
    pinned = pinned_texts(tide)
    tide.ok("describe", "tide", "faq-1", "--title", "Harbour FAQ", "--edition", "2", "--authority", "community")
    tide.ok("describe", "tide", "faq-1@1", "--date", "2025-12-31", "--version", "0.9")
    tide.ok("rename", "tide", "Tidewater")
    facts = {(e["document_title"], e["edition"], e["authority"], e["version"], e["date"]) for e in tide.entries()}
    assert facts == {
        ("Harbour FAQ", "2", "community", "0.9", "2025-12-31"),
        ("Harbour FAQ", "2", "community", "2", "2026-06-01"),
        ("Regatta", "2", "house", None, "2026-05-03"),
    }
    assert {address: tide.ruling(address)["text"] for address in pinned} == pinned
    assert "# the old one" in (tide.sources / "regatta.event.yml").read_text()
    tide.add(
        SECOND.replace("Seldom", "Often"),
        "1",
        "--date",
        "2026-09-01",
        game="Tidewater",
        edition="2",
        title="Harbour FAQ",
    )
    tide.build()
    assert tide.get("/g/tide.json").json()["name"] == "Tidewater"
    assert {address: tide.ruling(address)["text"] for address in pinned} == pinned


def test_a_correction_outlasts_the_next_dropped_version(library):
    library.drop("tide/faq.md", "# Tide FAQ\n\n" + FIRST)
    library.ok("describe", "tide", "faq", "--title", "League answers", "--edition", "3")
    library.drop("tide/faq.md", "# Tide FAQ\n\n" + SECOND)
    assert {(entry["document_title"], entry["edition"]) for entry in library.build()} == {("League answers", "3")}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["describe", "tide", "faq-1@1", "--version", "2"], "already has a version 2"),
        (["describe", "tide", "faq-1", "--title", "regatta"], "already has a document called Regatta"),
        (["describe", "tide", "faq-1", "--date", "1/2/2026"], "--date"),
        (["remove", "tide", "faq-9", "--yes"], "Its documents are: event-regatta, faq-1"),
        (["remove", "tide", "faq-1@7", "--yes"], "Its versions are: 1, 2"),
        (["remove", "tide", "faq-1"], "Remove FAQ, with all its 2 versions?"),
        (["purge", "tide", "faq-1@1"], "Purge version 1 of FAQ? This can't be taken back."),
        (["restore", "tide", "faq-1"], "needs no restoring"),
    ],
)
def test_what_is_refused_or_not_confirmed_changes_nothing(tide, command, message):
    before = tide.files()
    assert message in tide.fails(*command)
    assert tide.files() == before


@pytest.mark.parametrize(("target", "left"), [("faq-1@2", {"1"}), ("faq-1@1", {"2"}), ("faq-1", set())])
def test_what_is_removed_keeps_its_links_and_can_be_restored(tide, target, left):
    before, pinned = tide.entries(), pinned_texts(tide)
    tide.ok("remove", "tide", target, "--yes")
    assert {entry["version"] for entry in tide.current() if not entry["event"]} == left
    assert {address: tide.ruling(address)["text"] for address in pinned} == pinned
    assert tide.get("/g/tide/changes.atom").status_code == 200
    tide.ok("restore", "tide", target)
    assert tide.entries() == before


def test_removing_a_dropped_version_brings_back_the_one_that_it_overwrote(library):
    for text in (FIRST, SECOND):
        library.drop("tide/faq.md", text)
        library.build()
    library.ok("remove", "tide", f"faq@{listed(library)[0][0]}", "--yes")
    assert library.entry("oars", status="current")["verdict"] == "yes"


def test_a_game_whose_folder_was_deleted_is_restored_with_its_pack(tide):
    tide.drop("tide/pack.yml", "format: 1\nsubjects: {topic: {boats: {name: Vessels, also: [Boats]}}}")
    before = tide.build()
    shutil.rmtree(tide.sources / "tide")
    assert "no longer has a document" in tide.ok("build").stderr
    tide.ok("restore", "tide", "faq-1")
    assert tide.entries() == before


def test_an_older_version_takes_its_place_in_the_history(tide):
    current, volunteer = tide.current(), Volunteer(tide, tide.sources)
    volunteer.prepare(faq(BOATS[0], heading="Boats"), "older:faq-1", version="3")
    assert "would count as the newest" in volunteer.sees
    volunteer.add(faq(BOATS[0], heading="Boats"), "older:faq-1", version="0.5")
    assert (tide.current(), listed(tide)[-1]) == (current, ("0.5", "replaced"))
    assert tide.entry("oars", version="0.5")["id"] == current[0]["id"]
    tide.add(SECOND.replace("Seldom", "Often"), "4")
    tide.build()
    assert [entry["id"] for entry in tide.current()] == [entry["id"] for entry in current]


def test_purged_text_is_nowhere_and_its_links_say_so(library):
    volunteer = Volunteer(library, library.sources)
    volunteer.prepare(FIRST)
    volunteer.fix("mule", "kind", kind="rule")
    volunteer.publish()
    library.drop("tide/next.md", SECOND)
    shown = library.build()
    library.ok("purge", "tide", "faq-1", "--yes")
    assert not [content for content in (*library.files().values(), library.db.read_bytes()) if b"raft" in content]
    assert all("purged" in library.ruling(entry["id"])["text"] for entry in shown)
    assert "Purged." in library.page(f"/r/{shown[0]['id']}@1")
    assert library.get("/d/tide/faq-1/original").status_code == 404
    assert "can't be restored" in library.fails("restore", "tide", "faq-1")
    library.drop("tide/from a backup.md", SECOND)
    assert "was purged" in library.ok("build").stderr
    assert library.current() == []
    library.add(FIRST)
    library.build()
    assert library.ruling(shown[0]["id"])["answer"] == "Yes."


def test_one_version_is_purged_and_the_others_stay(tide):
    oars, gulls = tide.entry("oars", version="2")["id"], tide.entry("gulls")["id"]
    tide.ok("purge", "tide", "faq-1@2", "--yes")
    assert tide.ruling(oars)["answer"] == "Yes."
    assert all("purged" in tide.ruling(address)["text"] for address in (f"{oars}@2", gulls))


def test_a_volunteer_corrects_removes_restores_and_purges(tide):
    volunteer = Volunteer(tide, tide.sources)
    assert "Tide 2 on the site" in (volunteer.send("GET", "/edit/library"), volunteer.sees)[1]
    volunteer.post("/edit/library/tide", name="<b>Tidewater")
    assert "Manage <b>Tidewater" in volunteer.sees
    volunteer.post(PAGE, title="Answers", edition="1", authority="community")
    volunteer.post(PAGE, of="1", date="2026-02-02", version="1")
    assert [tide.entry("oars", version="1")[name] for name in ("document_title", "date")] == ["Answers", "2026-02-02"]
    assert "Remove version 2 of Answers?" in (volunteer.send("GET", f"{PAGE}/remove?version=2"), volunteer.sees)[1]
    assert listed(tide)[0] == ("2", "current")
    volunteer.post(f"{PAGE}/remove", version="2")
    assert tide.entry("oars", status="current")["version"] == "1"
    volunteer.post(f"{PAGE}/restore", version="2")
    assert tide.entry("oars", status="current")["version"] == "2"
    assert volunteer.post(f"{PAGE}/purge").status_code == 400
    volunteer.post(f"{PAGE}/purge", for_good="on")
    assert (listed(tide), volunteer.watcher.failure) == ([("2", "purged"), ("1", "purged")], None)


def test_undoing_the_only_document_of_a_game_with_an_event_leaves_a_library_that_builds(library):
    volunteer = Volunteer(library, library.sources)
    volunteer.add(FIRST)
    volunteer.post("/edit/events", name="Regatta", play="tide/1")
    volunteer.undo()
    assert "no longer has a document" in library.ok("build").stderr
    volunteer.add(SECOND, game="River")
    assert library.entry("gulls")["status"] == "current"


def test_a_change_that_would_stop_the_build_is_taken_back(tide):
    volunteer, before = Volunteer(tide, tide.sources), tide.files()
    volunteer.post("/edit/events/tide/regatta", terms="save", name="Regatta", edition="9")
    assert "Nothing was changed, because this could not be published" in volunteer.sees
    assert tide.files() == before


def test_a_folder_of_card_files_is_one_document(library):
    (library.root / "cards").mkdir()
    for name, cost in (("Tide Runner", 2), ("Reef Witch", 3), ("Salt Baron", 5)):
        card = {"name": name, "type": "Ally", "cost": cost, "text": f"When {name} enters play, draw {cost} cards."}
        library.file(json.dumps(card), f"cards/{name}.json")
    assert "3 cards" in library.ok("check", library.root / "cards").stdout
    library.ok("add", library.root / "cards", "--game", "tide")
    assert [(entry["kind"], entry["document"]) for entry in library.build()] == [("card", "cards.json")] * 3
    assert f"{library.root / 'cards'} is already in" in library.fails("add", library.root / "cards", "--game", "tide")


def test_check_and_the_preview_say_what_became_of_each_erratum(library):
    rules = {"Rowing": "A boat moves three inches for each rower.", "Bailing": "A crew bails one bucket each round."}
    library.add("".join(f"## {name}\n\n{text}\n\n" for name, text in rules.items()), title="Rulebook")
    sheet = (
        '# Errata\n\n## Rowing\n\nReplace "three inches" with "four inches".\n\n'
        '## Bailing\n\nThis rule should be read more kindly.\n\n## Kites\n\nReplace "string" with "rope".\n'
    )
    said = library.ok("check", library.file(sheet), "--sources", library.sources, "--game", "tide", "--edition", "1")
    volunteer = Volunteer(library, library.sources)
    volunteer.prepare(sheet, "add", title="Errata")
    for shown in (" ".join(said.stdout.replace("):", ")").split()), volunteer.sees):
        assert "Errata applied to their passages (1) line 5: Rowing" in shown
        assert "Errata placed, but not applied (1) line 9: Bailing" in shown
        assert "Errata not placed (1) line 13: Kites" in shown
