"""After a purge the text is in no file, whatever else is wrong, and wherever the command was killed."""

import itertools
import shutil

import pytest

from kb.library.changes import Changes
from tests.driver import Scratch, faq
from tests.volunteer import Volunteer

SECRET = "Zqkraken"
FIRST = faq(
    *((f"Does boat {number} float?", "Yes.\n\nAsk the cook.") for number in range(4)), ("Is it private?", "No.")
)
SECOND = FIRST + faq((f"Is {SECRET} legal?", f"{SECRET} is legal."), (f"Who feeds the {SECRET}?", "The cook."))
READING = "/edit/library/tide/faq-1/reading"
PACK = f"""format: 2
# Agreed with the league.
documents:
  faq-1:
    corrections:
      slip: {{kind: wording, old: Who feeds the {SECRET}, new: Who tends it, reason: A slip.}}
"""


class Killed(BaseException):
    pass


def holding(library, word=SECRET):
    return [
        path
        for path in library.root.rglob("*")
        if path.is_file() and word.lower().encode() in path.read_bytes().lower()
    ]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """Version 2 has the secret, and so have its fixes, a hand-written correction, and the archive's copies of those."""
    library = Scratch(tmp_path_factory.mktemp("published"))
    for text in (f"Version 1\n\n{FIRST}", f"Version 2\n\n{SECOND}"):
        library.drop("tide/faq-1.md", f"# FAQ\n\n{text}")
        library.build()
    library.drop("tide/pack.yml", PACK)
    volunteer = Volunteer(library, library.sources)
    volunteer.fix("is legal", "omit", READING)
    volunteer.fix("The cook", "subject", READING, subject=SECRET, subject_kind="topic")
    volunteer.fix("Is it private", "omit", READING)
    assert {"pack.yml", "kb.db", "kb.db.cache"} < {path.name for path in holding(library)}
    return library


@pytest.fixture
def tide(published, library):
    shutil.copytree(published.root, library.root, dirs_exist_ok=True)
    return library


@pytest.mark.parametrize("target", ["faq-1", "faq-1@2"])
def test_the_text_is_nowhere_even_beside_bad_files(tide, target):
    tide.drop("river/cards.json", '{"a": [1,,]}')
    tide.drop("tide/names.yml", "format: 2\nname: [")
    tide.drop("_archive/tide/texts/faq-1/.9-00000000.tsv.new", SECRET)
    assert "Purged" in tide.ok("purge", "tide", target, "--yes").stdout
    assert holding(tide) == []
    assert "# Agreed with the league." in (tide.sources / "tide/pack.yml").read_text()


def test_a_fix_that_a_later_version_needs_stays(tide):
    tide.drop("tide/faq-1.md", f"# FAQ\n\nVersion 3\n\n{FIRST}")
    tide.ok("build", "--allow-withdrawals")
    tide.ok("purge", "tide", "faq-1@2", "--yes")
    assert holding(tide) == []
    assert [entry for entry in tide.current() if "private" in entry["text"]] == []


def test_with_no_database_its_cache_goes_too(tide):
    tide.db.unlink()
    tide.ok("purge", "tide", "faq-1", "--yes")
    assert holding(tide) == []


@pytest.mark.parametrize(
    ("name", "text"), [("tide/pack.yml", f"{PACK}name: ["), ("_archive/river/ledger/nets.tsv", "nonsense")]
)
def test_it_does_not_say_purged_while_the_text_is_somewhere(tide, name, text):
    tide.drop("river/nets.md", faq(("Do nets rot?", "Yes.")))
    tide.drop(name, text)
    result = tide.run("purge", "tide", "faq-1@2", "--yes")
    assert (result.exit_code, "Purged" in result.output) == (1, False)
    assert name in result.stderr


def test_a_bad_edit_in_its_place_goes_only_with_the_last_version(tide):
    edit = tide.drop("tide/faq-1.md", faq((f"Is {SECRET} legal?", "Perhaps.")))
    tide.ok("purge", "tide", "faq-1@1", "--yes")
    assert edit.exists()
    tide.ok("purge", "tide", "faq-1@2", "--yes")
    assert holding(tide) == []


@pytest.mark.slow
def test_killed_at_any_write_and_run_again_it_finishes(published, tmp_path, monkeypatch):
    def killing(real):
        def write(*args, **options):
            if next(writes) == last:
                raise Killed
            return real(*args, **options)

        return write

    for last in itertools.count():
        library, writes = Scratch(tmp_path / str(last)), itertools.count()
        shutil.copytree(published.root, library.root, dirs_exist_ok=True)
        with monkeypatch.context() as patch:
            patch.setattr(Changes, "take_back", lambda changes: None)  # a killed command takes nothing back
            for name in ("write", "create_folder", "delete"):
                patch.setattr(Changes, name, killing(getattr(Changes, name)))
            try:
                library.ok("purge", "tide", "faq-1@2", "--yes")
                break
            except Killed:
                pass
        assert "boat 1" in " ".join(entry["text"] for entry in library.build() if entry["status"] == "current")
        assert not any("is legal" in entry["text"] for entry in library.current())
        library.ok("purge", "tide", "faq-1@2", "--yes")
        assert holding(library) == [], last
        assert {entry["version"] for entry in library.current()} == {"1"}
    assert last > 5
