"""A team's files, through slips, lost archives, purges and merges."""

import shutil

import pytest

from kb.library.folder import Library
from kb.memo import Memo
from kb.pipeline.build import build_library
from kb.pipeline.progress import Progress
from tests.issued.team import RAMMING
from tests.repositories import commit, git


def corrected_twice(team):
    team.issue("ram", **RAMMING, date="2026-07-03")
    for day, answer in (("2026-07-02", "Zanzibar."), ("2026-07-05", "Yes."), ("2026-07-05", "Zanzibar.")):
        team.calendar.day = day
        team.issue("ram", answer=answer, reason=f"Because {answer}")


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_lost_archive_is_recovered(team, is_moved):
    library = team.library
    corrected_twice(team)
    before, archived = library.entries(), sorted(library.sources.glob("_archive/tide/issued/*/*"))
    shutil.rmtree(library.sources / "_archive")
    if is_moved:
        library.sources = library.sources.rename(library.root / "moved")
    team.calendar.day = "2026-09-01"
    assert "recovered" in library.ok("build").stderr
    assert library.entries() == before
    assert [own.name for own in sorted(library.sources.glob("_archive/tide/issued/*/*"))] == [p.name for p in archived]


def test_without_the_cache_the_loss_is_told_and_the_ruling_stays(team):
    corrected_twice(team)
    shutil.rmtree(team.library.sources / "_archive/tide/issued")
    team.library.db.with_name("kb.db.cache").unlink()
    assert "restored from a backup" in " ".join(team.library.ok("build").stderr.split())
    assert team.json("/r/tide-ram")["answer"] == "Zanzibar."


def test_a_purge_leaves_no_word_and_links_say_so(team):
    library = team.library
    corrected_twice(team)
    team.keep("tide-ram", "zanzibar?")
    pins = [own["pin"] for own in team.json("/r/tide-ram")["history"]]
    assert "latest version" in library.fails("purge", "tide", f"tide-ram@{pins[-1]}", "--yes")
    team.issue("ram", date="2026-12-01")
    assert "in force" in library.fails("purge", "tide", f"tide-ram@{pins[-1]}", "--yes")
    library.ok("purge", "tide", f"tide-ram@{pins[0]}", "--yes")
    assert "Purged" in library.page(f"/r/tide-ram@{pins[0]}")
    assert [team.json(f"/r/tide-ram@{pin}")["answer"] for pin in pins[1:]] == ["Zanzibar.", "Yes.", "Zanzibar."]
    assert "withdrawn: true" in library.fails("remove", "tide", "tide-ram", "--yes")
    library.drop("copy.ruling (1).yml", team.write("ram").read_bytes())
    library.ok("purge", "tide", "tide-ram", "--yes")
    assert [p for p in library.root.rglob("*") if p.is_file() and b"zanzibar" in p.read_bytes().lower()] == []
    assert all("Purged" in library.page(f"/r/tide-ram{pin}") for pin in ("", *(f"@{pin}" for pin in pins)))
    assert team.news() == []


def test_check_and_build_tell_of_slips_and_add_says_where_a_file_goes(team):
    library = team.library
    path = team.write("slip", old="six crates", new="no crates", about="Ferry", rules="8.8")
    path.write_text(path.read_text() + "text: See post #4 there\n")
    team.write("later", text="Soon.", date="2027-01-01")
    for said in (
        library.ok("check", "--sources", library.sources),
        library.ok("check", "--sources", library.sources, path),
    ):
        assert all(
            words in said.stdout for words in ("in force", "rule 8.8", "is not applied", "“#4 there” is read as")
        )
    assert "1 coming" in library.ok("check", "--sources", library.sources).stdout
    assert "#4 there" in " ".join(library.ok("build").stderr.split())
    outside = shutil.copy(path, library.root)
    assert "Its form is right" in library.ok("check", "--sources", library.sources, outside).stdout
    assert "Copy it as it is" in library.fails("add", outside)
    assert "edition: must be" in library.fails("check", "--sources", library.sources, team.write("later", edition="7"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_another_editor_is_the_same_version_and_survives_a_slip(team, encoding):
    library = team.library
    path = team.write("ram", about="Ferry", text="?")
    text = path.read_text().replace("'?'", "|\n  Café’s crew\n  rows.\n\n  - Twice")
    path.write_text(text, encoding="utf-8")
    library.build()
    path = path.rename(path.with_name("renamed.ruling.yml"))
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    library.build()
    path.write_bytes((text + "answer: [").encode(encoding))
    assert "renamed.ruling.yml" in library.fails("build")
    ruling = team.json("/r/tide-ram")
    assert (ruling["text"], ruling["status"], len(ruling["history"])) == ("Café’s crew rows.\n• Twice", "current", 1)


def test_a_bad_file_does_not_bring_back_a_deleted_ruling_that_it_names(team):
    team.issue("ram", **RAMMING)
    team.write("ram").unlink()
    team.write("ramming", question="Half?", overrides="tide-ram")
    team.library.fails("build")
    assert team.json("/r/tide-ram")["status"] == "withdrawn"


def test_two_branches_that_each_issue_and_correct_merge(team):
    library, folder = team.library, team.library.sources
    for name in ("ours", "theirs", "both"):
        team.issue(name, question=f"Is it {name}?", answer="No.", date="2026-06-01")
    git(folder, "init", "--initial-branch", "base")
    (folder / ".git/info/exclude").write_text(".*\n")
    commit(folder)
    pins, both = {}, dict(team.said["both"])
    for branch, day, change in (
        ("ours", "2026-07-09", {"answer": "Yes."}),
        ("theirs", "2026-07-05", {"team": "Board"}),
    ):
        git(folder, "checkout", "-b", branch, "base")
        library.db.unlink()
        team.calendar.day, team.said["both"] = day, both
        team.write(f"new-{branch}", text=f"New in {branch}.")
        team.write("both", **change)
        team.issue(branch, answer="Yes.", reason="Wrong.")
        pins |= {f"{own}@{row['pin']}": row["text"] for own in ("tide-both", f"tide-{branch}")
                 for row in team.json(f"/r/{own}")["history"]}  # fmt: skip
        commit(folder)
    git(folder, "merge", "ours")
    team.calendar.day = "2026-07-10"
    library.build()
    assert {pin: team.json(f"/r/{pin}")["text"] for pin in pins} == pins
    assert not any("Never in force" in library.page(f"/r/{pin}") for pin in pins)
    assert len(team.json("/g/tide/rulings")["rulings"]) == 5
    assert (team.json("/r/tide-both")["answer"], team.json("/r/tide-both")["team"]) == ("Yes.", "Board")


def test_a_server_that_repeats_only_some_steps_gives_what_a_build_from_nothing_does(team):
    library, kept = team.library, Library.at(team.library.sources, Memo())
    changes = [
        ("ram", {**RAMMING, "overrides": team.official}),
        ("draw", {"old": "two cards", "new": "one card", "about": "Ferry"}),
        ("sink", {"text": "It sinks.", "overrides": ["tide-ram", "tide-draw"], "rules": "1.2.1"}),
        ("ram", {"about": "Barge", "overrides": None}),
        ("sink", {"withdrawn": True}),
        ("draw", {"new": "no cards", "date": "2026-09-01"}),
    ]
    for name, said in changes:
        team.write(name, **said)
        build_library(kept, library.db, Progress())
        step_by_step = library.entries()
        library.db.unlink()
        assert library.build() == step_by_step
