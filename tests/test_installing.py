"""The package as it is installed and imported, and what earlier releases stored."""

import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

import kb
from tests.driver import ROOT, faq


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
