"""What people do to a folder of documents. A document is known by its history and content, and its links last."""

import shutil
import subprocess

import pytest

from tests.driver import Scratch, faq
from tests.volunteer import Volunteer

PAIRS = [
    ("Do ladles float in the soup?", "Yes. They drift to the rim."),
    ("May a cook stir two pots?", "No. One hand holds the lid."),
    ("How far is a pie thrown?", 'It flies 3" in a straight line.'),
    ("Does a burnt crust score?", "Only in the last round of the game."),
    ("Who washes up?", "Whoever has the fewest points does."),
]
OLD = "# Kitchen FAQ\n\nVersion 1.0\n\n" + faq(*PAIRS, heading="Cooks")
REISSUED = OLD.replace("Yes. They drift to the rim.", "No. They sink.")
NEW = REISSUED.replace("1.0", "1.1")
OTHER = faq(("When is the market open?", "At dawn."), ("What does salt cost?", "Three shells."), heading="Trade")
EVENT = "format: 1\nname: Bake-off\ngame: tide\nrulings:\n  - {text: A dropped pie is lost., date: 2026-05-03}\n"


@pytest.fixture
def ids(library):
    """Of `tide/faq.md`, which has been built once."""
    library.drop("tide/faq.md", OLD)
    library.build()
    return questions(library)


def questions(library):
    return [entry["id"] for entry in library.current() if entry["kind"] == "question"]


def move(library, old, new):
    (library.sources / new).parent.mkdir(parents=True, exist_ok=True)
    (library.sources / old).rename(library.sources / new)


def statuses(library):
    return [entry["status"] for entry in library.entries() if "ladles" in entry["text"]]


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("place", ["faq.md", "tide/old/x.md", "Tidewater/faq.md", "Прилив 2/Правила.md"])
def test_a_file_keeps_its_links_wherever_it_is_moved(library, ids, place, edited):
    move(library, "tide/faq.md", place)
    (library.sources / "tide").rmdir() if "tide/" not in place else None
    library.drop(place, NEW if edited else OLD)
    assert library.build() == library.build()
    assert questions(library) == ids
    assert statuses(library) == ["superseded"] * edited + ["current"]
    assert "ladles" in library.page("/d/tide/faq")


def test_a_renamed_folder_keeps_its_game_its_pack_and_its_event(library, ids):
    library.drop("tide/pack.yml", "format: 1\nsubjects: {topic: {cooks: {name: Chefs, also: [Cooks]}}}")
    library.drop("tide/cup.event.yml", EVENT)
    library.add(OTHER, title="Trade")
    before = library.build()
    move(library, "tide", "tidewater")
    assert library.build() == before
    library.drop("tidewater/more.md", faq(("Is rain wet?", "Yes.")))
    library.add(OTHER + faq(("Is ice cold?", "Very.")), "2", game="Tidewater", title="Trade")
    assert {entry["game"] for entry in library.build()} == {"tide"}
    assert not (library.sources / "tide").exists()
    assert library.get("/g/tide.json").json()["name"] == "Tidewater"


def test_a_file_moved_to_another_game_goes_there_with_its_links(library, ids):
    library.drop("river/notes.md", OTHER)
    library.build()
    move(library, "tide/faq.md", "river/faq.md")
    assert {entry["game"] for entry in library.build()} == {"river"}
    assert {library.ruling(ruling)["status"] for ruling in ids} == {"current"}
    assert "ladles" in library.page("/d/tide/faq")


def test_a_deleted_game_answers_as_withdrawn_with_its_last_text(library, ids):
    library.drop("tide/pack.yml", "format: 1\nname: Tidewater\n")
    library.drop("tide/cup.event.yml", EVENT)
    library.drop("tide/faq.md", NEW)
    library.drop("river/notes.md", OTHER)
    library.build()
    call = library.entry("dropped pie")["id"]
    shutil.rmtree(library.sources / "tide")
    library.build()
    assert [library.ruling(ids[0])[name] for name in ("status", "answer")] == ["withdrawn", "No. They sink."]
    assert library.ruling(f"{ids[0]}@1.0")["verdict"] == "yes"
    for path in (f"/r/{ids[0]}", f"/r/{call}", "/e/tide/cup", "/d/tide/faq", "/g/tide"):
        assert all(words in library.page(path) for words in ("Withdrawn.", "Tidewater"))
    assert "Tidewater" not in library.get("/").text
    assert library.search("ladles soup")["results"] == library.search("pie", "--game", "tide")["results"] == []
    library.ok("site", library.root / "www")
    for page in (f"r/{ids[0]}@1.0", "e/tide/cup"):
        assert "Withdrawn." in (library.root / "www" / page / "index.html").read_text("utf-8")
    library.drop("tide/back.md", NEW)
    library.build()
    assert library.ruling(ids[0])["status"] == "current"


@pytest.mark.parametrize(
    "name",
    [
        "tide/faq (1).md",
        "tide/faq.sync-conflict-20260301-101010-ABC.md",
        "tide/faq (Ann's conflicted copy 2026-03-01).md",
        "tide/Answers June.txt",
        "tide/downloads/faq.md",
        "backup/faq.md",
        "tide - Copy/faq.md",
        "faq.md",
    ],
)
def test_a_second_file_is_a_duplicate_or_a_new_version_and_the_build_says_which(library, ids, name):
    library.drop(name, OLD.replace("\n", "\r\n"))
    assert "is the same as faq.md" in library.ok("build").stderr
    assert statuses(library) == ["current"]
    library.drop(name, NEW)
    assert "is a version of Kitchen FAQ" in library.ok("build").stderr
    assert (questions(library), library.ruling(ids[0])["verdict"]) == (ids, "no")
    (library.sources / "tide/faq.md").unlink()
    library.build()
    assert statuses(library) == ["superseded", "current"]


def test_two_downloads_that_arrive_together_are_ordered_by_their_labels(library):
    library.drop("tide/faq.md", NEW)
    library.drop("tide/faq (1).md", OLD)
    library.build()
    assert library.entry("ladles", status="current")["version"] == "1.1"


@pytest.mark.parametrize(
    ("one", "other", "editions"),
    [
        ("1st edition/faq.md", "2nd edition/faq.md", {"1", "2"}),
        ("classic/faq.md", "reloaded/faq.md", {"unstated"}),
        ("faq.md", "faq second edition.md", {"unstated", "2"}),
    ],
)
def test_two_editions_are_two_documents(library, one, other, editions):
    library.drop(f"tide/{one}", OLD)
    library.build()
    library.drop(f"tide/{other}", OLD)  # it begins as a copy
    library.build()
    library.drop(f"tide/{other}", NEW)
    library.build()
    library.drop(f"tide/{other}", NEW.replace("Whoever", "She who"))
    assert {entry["edition"] for entry in library.build()} == editions
    assert statuses(library) == ["current", *["superseded"] * (1 + ("2" in editions)), "current"]


def test_sheets_that_share_their_general_questions_stay_apart(library):
    for army in ("Bakers", "Butchers"):
        own = [(f"May {army} use {tool}?", f"Only the {army} with {tool}.") for tool in ("knives", "ovens")]
        library.drop(f"tide/{army}.md", f"# {army} FAQ\n\n" + faq(*PAIRS[:3], *own, heading="Cooks"))
    assert {entry["status"] for entry in library.build()} == {"current"}


def test_names_in_another_script_are_kept_apart_and_shown(library):
    for name, text in (("Прилив 2/Правила 2026", OLD), ("Прилив 2/Турнир 2026", OTHER), ("Шторм 2/Правила 2026", NEW)):
        library.drop(f"{name}.md", text)
    library.add(faq(("Is rain wet?", "Yes.")), game="潮 2")
    assert {entry["status"] for entry in library.build()} == {"current"}
    assert [game["name"] for game in library.get("/.json").json()["games"]] == ["Прилив 2", "Шторм 2", "潮 2"]


def test_a_file_that_was_renamed_and_then_replaced_in_the_browser_does_not_return(library, ids):
    move(library, "tide/faq.md", "tide/kitchen.md")
    volunteer = Volunteer(library, library.sources)
    volunteer.prepare(NEW, edition="", title="Cooking answers", version="1.1")
    assert 'value="replace:faq" required checked' in volunteer.reply.text
    volunteer.add(NEW, "replace:faq", edition="", version="1.1")
    library.build()
    assert (questions(library), statuses(library)) == (ids, ["superseded", "current"])


def test_add_knows_a_new_version_by_its_words(library):
    library.add(OLD, edition="3", title="League answers")
    library.ok("add", library.file(NEW, "download.md"))
    library.build()
    found = library.entry("ladles", status="current")
    assert [found[name] for name in ("game", "edition", "document_title", "version")] == [
        "tide", "3", "League answers", "1.1",
    ]  # fmt: skip


@pytest.mark.parametrize("reissue", [REISSUED, OLD.replace('3"', "3'"), OLD.replace("No. One", "No? One")])
def test_a_pinned_link_keeps_its_text_when_a_reissue_keeps_its_label(library, ids, reissue):
    before = [library.ruling(f"{ruling}@1.0")["text"] for ruling in ids]
    for text in (reissue, reissue.replace("\n", "\r\n")):
        library.drop("tide/faq.md", text)
        library.build()
        assert statuses(library) == ["superseded", "current"]
    assert [library.ruling(f"{ruling}@1.0")["text"] for ruling in ids] == before
    pin = library.get("/d/tide/faq.json").json()["label"]
    assert [library.ruling(f"{ruling}@{pin}")["text"] for ruling in ids] != before


@pytest.mark.parametrize("label", ["2026/27", 'v2: "final"*', "1.json", "2...3", "#4?", "100%", "Ред. 2", "???", "2."])
def test_any_label_gives_an_address_and_a_file_name(library, label):
    library.ok("add", library.file(OLD, "a:b?.md"), "--game", "tide", "--title", "FAQ", "--version", label)
    ruling = library.build()[-1]
    pin = library.get("/d/tide/faq.json").json()["label"]
    assert library.ruling(f"{ruling['id']}@{pin}")["version"] == label
    library.ok("site", library.root / "www")
    assert (library.root / f"www/r/{ruling['id']}@{pin}/index.html").exists()
    names = {path.name for folder in ("www", "sources") for path in (library.root / folder).rglob("*")}
    assert [name for name in names if set(name) & set('<>:"|?*\\') or name.endswith((".", " "))] == []


def test_leftovers_fail_no_build_and_enter_no_history(library, ids):
    archived = {path for path in library.files() if "_archive" in path.parts}
    for name in ("june.pdf.crdownload", "faq.md.part", "x.tmp", "faq.md.bak", "faq.md.orig", "pack.yml.bak"):
        library.drop(f"tide/{name}", NEW)
    library.drop("tide/july.pdf.part", "%PDF-1.7")
    library.drop("tide/july.pdf", "")
    assert library.ok("build").stderr == ""
    assert {path for path in library.files() if "_archive" in path.parts} == archived


@pytest.mark.parametrize("lost", ["_archive", "_archive/tide/ledger"])
def test_a_lost_archive_is_recovered_from_the_database(library, ids, lost):
    library.drop("tide/cup.event.yml", EVENT)
    library.drop("tide/gone.md", OTHER)
    library.build()
    (library.sources / "tide/gone.md").unlink()
    library.drop("tide/cup.event.yml", EVENT.replace("is lost", "is eaten"))
    library.drop("tide/faq.md", REISSUED)
    before = library.build()
    shutil.rmtree(library.sources / lost)
    assert "It was recovered from" in library.ok("build").stderr
    library.db.unlink()
    assert library.build() == before
    assert library.ruling(f"{ids[0]}@1.0")["verdict"] == "yes"


def test_another_librarys_database_gives_it_nothing(library, ids, tmp_path):
    other = Scratch(tmp_path / "other")
    other.drop("river/notes.md", OTHER)
    shutil.copy(library.db, other.db)
    assert {entry["game"] for entry in other.build()} == {"river"}


def test_two_people_each_add_a_version_and_merge(library, tmp_path, lacking):
    if not shutil.which("git"):
        lacking("no git on the PATH")

    def git(folder, *args):
        who = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *map(str, args)], cwd=folder, check=True, capture_output=True)

    def commit(folder):
        git(folder, "add", "-A")
        git(folder, "commit", "-m", "Add a version")

    Volunteer(library, library.sources).add(OLD)
    git(library.sources, "init")
    commit(library.sources)
    other, shown = Scratch(tmp_path / "other"), []
    git(tmp_path, "clone", library.sources, other.sources)
    for copy, version, added in ((library, "2", "Is rain wet?"), (other, "3", "Do nets rot?")):
        volunteer = Volunteer(copy, copy.sources)
        volunteer.prepare(NEW + faq((added, "Yes.")), "replace:faq-1", version=version)
        volunteer.fix(added, "subject", subject=f"Weather {version}", subject_kind="topic")
        volunteer.publish()
        shown += copy.entries()
        commit(copy.sources)
    git(library.sources, "pull", "--no-rebase", "--no-edit", other.sources)
    library.build()
    assert all(library.ruling(f"{entry['id']}@{entry['version']}")["text"] == entry["text"] for entry in shown)
    assert {entry["version"] for entry in library.current()} == {"3"}
