"""The package as it is installed and imported, and what earlier releases stored."""

import json
import sqlite3
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

import kb
from kb.store.file import read_only_uri
from tests.driver import ROOT, Scratch, faq

RUNTIME = {"onnxruntime", "tokenizers", "huggingface-hub"}


def test_the_wheel_alone_serves_the_starter_library_and_takes_a_document(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty/faq.md").write_text(faq(("Do oars float?", "Yes.")))
    use = """
import asyncio, pathlib, sys
sys.path.insert(0, "../installed")
import kb
from kb.cli import main
from kb.web.hosting.server import site
assert "installed" in kb.__file__
kb.build()
for path in ("/", "/kb", "/static/vendor/minisearch.LICENSE.txt", "/static/icon-192.png"):
    assert asyncio.run(site(pathlib.Path("kb.db")).client.get(path)).status_code == 200, path
assert len(list(kb.Rulings().entries())) > 100
main(["add", "faq.md", "--game", "tide"])
"""
    ran = subprocess.run(
        [sys.executable, "-c", use], cwd=tmp_path / "empty", capture_output=True, text=True, check=False
    )
    assert "Added faq.md" in ran.stdout, ran.stderr


def test_help_imports_nothing_heavy():
    use = "import sys; from kb.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", use], capture_output=True, text=True, check=True).stdout.split()
    assert "kb.cli" in imported
    assert not {"datasette", "onnxruntime", "numpy", "tokenizers", "pydantic"} & set(imported)


def test_the_python_interface_gives_what_the_commands_do(club, tmp_path):
    rulings, call = kb.Rulings(str(club.db)), club.entry("douse")
    assert rulings.search("rain", event="lanternfall/summer", limit=5) == club.search(
        "rain", "--event", "lanternfall/summer"
    )
    assert list(rulings.entries()) == club.entries()
    assert rulings.diff("lanternfall", "1", "2")["changes"] == club.diff("1", "2", "lanternfall")
    assert (rulings.ruling(call["id"])["text"], rulings.ruling("nothing")) == (call["text"], None)
    with pytest.raises(kb.KbError, match="no database"):
        kb.Rulings(tmp_path / "none.db")
    with pytest.raises(kb.KbError, match="not a date"):
        rulings.search("rain", as_of="June")


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_runtime"),
    [
        ("3.11", "linux", "aarch64", True),
        ("3.13", "darwin", "x86_64", True),
        ("3.14", "darwin", "arm64", True),
        ("3.14", "win32", "AMD64", True),
        ("3.14", "darwin", "x86_64", False),
        ("3.11", "linux", "armv7l", False),
        ("3.15", "linux", "x86_64", False),
    ],
)
def test_the_models_runtime_is_required_only_where_it_has_a_build(python, system, machine, has_runtime):
    computer = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    required = {each.name for each in listed if not each.marker or each.marker.evaluate(computer)}
    assert required & RUNTIME == (RUNTIME if has_runtime else set())


def without_runtime(library, *arguments):
    use = "import sys; sys.modules.update(onnxruntime=None, tokenizers=None, huggingface_hub=None); import kb.cli"
    command = [sys.executable, "-c", f"{use}; kb.cli.main()", *arguments, "--db", library.db]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def test_without_the_runtime_search_goes_by_words_and_only_the_first_build_says_so(library, monkeypatch):
    monkeypatch.delenv("KB_MODEL")
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    assert without_runtime(library, "build", "--sources", library.sources).stderr.count("onnxruntime,") == 1
    library.drop("tide/sails.md", faq(("Do sails tear?", "No.")))
    assert "onnxruntime" not in without_runtime(library, "build", "--sources", library.sources).stderr
    found = without_runtime(library, "search", "sails")
    assert ("Do sails tear?" in found.stdout, found.stderr) == (True, "")
    assert "words alone" not in library.get("/search?q=sails").text


def test_without_the_runtime_a_database_with_vectors_is_searched_by_words(library, model):
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    library.build()
    (found,) = json.loads(without_runtime(library, "search", "oars", "--json").stdout)["results"]
    assert "Do oars float?" in found["text"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\server\share\club\kb.db", "file:////server/share/club/kb.db?mode=ro"),
        (r"C:\My rulings\#1 100%.db", "file:///C:/My%20rulings/%231%20100%25.db?mode=ro"),
    ],
)
def test_a_windows_path_gives_a_uri_without_a_host(path, uri):
    assert read_only_uri(PureWindowsPath(path)) == uri


@pytest.mark.skipif(sys.platform == "win32", reason="only elsewhere is //a/b a local folder")
def test_sqlite_opens_a_path_that_is_written_as_a_share(club):
    share = PureWindowsPath(f"/{club.db}")
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(f"file:{share.as_posix()}", uri=True)
    with closing(sqlite3.connect(read_only_uri(share), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM entries").fetchone()[0] == len(club.entries())
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            db.execute("DELETE FROM entries")


@pytest.mark.skipif(sys.platform == "win32", reason="no name has a question mark there")
def test_a_database_is_built_and_served_in_a_folder_with_the_signs_of_a_uri(tmp_path):
    library = Scratch(tmp_path / "who? #1 %41")
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    library.build()
    for path in ("/search?q=oars", "/kb/entries.json"):
        assert "float" in library.get(path).text
    assert list(tmp_path.iterdir()) == [library.root]
