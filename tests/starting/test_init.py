"""`kb init`, and the steps of its workflow against a bare repository."""

import json
import os
import shutil
import subprocess
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from kb.starting.pins import constraints
from kb.starting.repository import WORKFLOW
from tests.driver import KB, ROOT, Scratch, faq
from tests.publisher import publishing, reply, tide_faq
from tests.repositories import commit, git

SITE = "https://club.example/rulings"


@pytest.fixture
def club(tmp_path):
    scratch = Scratch(tmp_path / "club")
    scratch.said = scratch.ok("init", scratch.root).stdout
    git(scratch.root, "init", "--initial-branch", "main")
    return scratch


def test_it_warns_that_a_public_repository_publishes_the_documents(club):
    warning = "A public repository publishes the documents in it"
    assert warning in club.said
    assert warning in (club.root / "README.md").read_text()


def test_the_workflow_passes_actionlint(club, lacking):
    if not shutil.which("actionlint"):
        lacking("no actionlint on the PATH")
    ran = subprocess.run(["actionlint", WORKFLOW], cwd=club.root, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (0, "")


@pytest.mark.parametrize("name", [".gitignore", WORKFLOW, "README.md", "vendor"])
def test_it_overwrites_nothing(library, name):
    mine = library.root / name
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    assert name in library.fails("init", library.root)
    assert {path: path.read_text() for path in library.root.rglob("*") if path.is_file()} == {mine: "mine"}


def test_git_tracks_the_ledger_and_the_very_bytes_but_no_secret_or_product(club, tmp_path):
    (tmp_path / "ignored").write_text("*.md\n*.tsv\n*.whl\n")
    git(club.root, "config", "core.excludesFile", tmp_path / "ignored")
    git(club.root, "config", "core.autocrlf", "true")
    club.drop("tide/faq.md", tide_faq().replace("\n", "\r\n"))
    club.drop("tide/sails.md", faq(("Do sails tear?", "Yes.")))
    club.build()
    club.ok("site", club.root / "public")
    kept = {path.relative_to(club.root): content for path, content in club.files().items()}
    club.drop(".team/judges.db", "hashes")
    club.drop("_archive/.lock", "")
    commit(club.root)
    git(tmp_path, "-c", "core.autocrlf=true", "clone", club.root, "clone")
    clone = tmp_path / "clone"
    assert {p.relative_to(clone): p.read_bytes() for p in (clone / "sources").rglob("*") if p.is_file()} == kept
    assert any(path.suffix == ".tsv" for path in kept)
    assert not [*clone.glob("kb.db*"), *clone.glob("public")]
    assert list(clone.glob("vendor/*.whl"))


def test_the_copy_of_the_program_is_what_a_built_wheel_has(club, tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    (copy,) = club.root.glob("vendor/*.whl")
    assert sorted(zipfile.ZipFile(copy).namelist()) == sorted(zipfile.ZipFile(built).namelist())


def test_the_workflow_can_install_from_an_address_or_a_wheel_but_never_by_name(club, library):
    def requirement(name, source):
        library.ok("init", library.root / name, "--install-from", source)
        return (library.root / name / "requirements.txt").read_text().splitlines()[-1]

    (wheel,) = club.root.glob("vendor/*.whl")
    assert requirement("a", "git+https://git.example/kb.git@v1") == "rulings-kb @ git+https://git.example/kb.git@v1"
    assert (library.root / "b" / requirement("b", wheel)).read_bytes() == wheel.read_bytes()
    for source, cause in (
        ("rulings-kb", "give a wheel"),
        ("https://git.example/kb.whl\nother-package", "give a wheel"),
        ("git+https://me:hush@git.example/kb.git", "password"),
    ):
        assert cause in library.fails("init", library.root / "c", "--install-from", source)
    assert not (library.root / "c").exists()


@pytest.mark.parametrize("options", [[], ["--install-from", "git+https://git.example/kb.git@v1"]])
def test_the_workflow_pins_every_dependency_at_its_installed_version(library, options):
    library.ok("init", library.root, *options)
    assert "-r requirements.txt -c constraints.txt" in (library.root / WORKFLOW).read_text()
    pins = set((library.root / "constraints.txt").read_text().splitlines())
    direct, indirect, of_an_extra = "datasette", "asgi-csrf", "socksio"
    assert {f"{name}=={version(name)}" for name in (direct, indirect, of_an_extra)} <= pins
    assert not [pin for pin in pins if pin.startswith(("pytest", "rulings"))]


def test_the_pins_are_for_ubuntu_whatever_this_computer_is(tmp_path, monkeypatch):
    installed = {
        "boat 1": ["Oar_Lock[spare]", "sail; sys_platform == 'win32'", "keel; sys_platform == 'linux'"],
        "oar_lock 2+mac": ["boat-hook; extra == 'spare'", "sail; extra == 'other'"],
        "boat_hook 3": ["oar-lock"],
        "sail 4": [],
    }
    for package, requirements in installed.items():
        name, number = package.split()
        lines = [f"Name: {name}", f"Version: {number}", *(f"Requires-Dist: {line}" for line in requirements)]
        (tmp_path / f"{name}-{number}.dist-info").mkdir()
        (tmp_path / f"{name}-{number}.dist-info/METADATA").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        _, hook, keel, lock = constraints("boat").decode().splitlines()
    assert (hook, lock) == ("boat-hook==3", "oar-lock==2")
    assert keel.startswith("# keel is not pinned")


class Run:
    """The workflow's own commands, in a fresh clone, with the program that they install."""

    def __init__(self, remote, folder):
        folder.mkdir()
        git(folder, "clone", remote, "work")
        self.work, installed = folder / "work", folder / "installed"
        self.jobs = yaml.safe_load((self.work / WORKFLOW).read_text())["jobs"]
        self.environment = {
            **os.environ,
            **self.jobs["build"]["env"],
            "PATH": os.pathsep.join([str(installed / "bin"), str(Path(KB).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(installed),
            # The dependencies are those of the tests, so nothing is downloaded.
            **{"PIP_TARGET": str(installed), "PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1"},
            "RUNNER_TEMP": str(folder),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        }
        for step in self.jobs["build"]["steps"]:
            ran = self.step(step) if "run" in step else None
            assert not ran or ran.returncode == 0, ran.stdout + ran.stderr
        assert (installed / "bin/kb").exists()
        self.results = (folder / "output").read_text().replace("result=", "").split()  # of the update and the build
        self.summary = (folder / "summary").read_text()

    def step(self, step):
        own = {
            name: value.replace("${{ steps.pages.outputs.base_url }}", SITE)
            for name, value in step.get("env", {}).items()
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=self.work, env=self.environment | own, capture_output=True, text=True, check=False
        )

    @property
    def links(self):
        return {path.name for path in (self.work / "public/r").iterdir()}

    def page(self, name):
        return (self.work / "public" / name).read_text("utf-8")


def pushed(club, tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch", "main", "remote.git")
    commit(club.root)
    git(club.root, "push", tmp_path / "remote.git", "main")
    return tmp_path / "remote.git"


def test_week_after_week_the_workflow_keeps_the_site_current_and_its_links(club, tmp_path, monkeypatch):
    with publishing() as publisher:
        club.ok("add", publisher.publish(tide_faq("Version 1")), "--game", "tide", "--title", "FAQ")
        club.ok("add", publisher.publish(faq(("Do sails tear?", "Yes.")), "/sails.md"), "--game", "tide")
        with monkeypatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", "2020-05-15T12:00:00Z")
            remote = pushed(club, tmp_path)

        first = Run(remote, tmp_path / "first")
        assert "sources/_archive/tide/ledger/faq/" in git(remote, "ls-tree", "-r", "--name-only", "main")
        assert first.results == ["ok", "ok"]
        assert SITE in first.page("g/tide/changes.atom")

        publisher.publish(tide_faq("Version 2", oars="No."))
        publisher.answer("/sails.md", reply(status=500))
        changed = Run(remote, tmp_path / "changed")
        assert "The answer flipped: Do oars float?" in changed.summary
        assert "500 Internal Server Error" in changed.summary
        assert changed.results == ["failed", "ok"]
        assert changed.step(changed.jobs["documents"]["steps"][0]).returncode == 1
        assert json.loads(changed.page("d/tide/faq.json"))["version"] == "2"
        assert first.links < changed.links

        publisher.publish(faq(("Do sails tear?", "Yes.")), "/sails.md")
        head = git(remote, "rev-parse", "main")
        quiet = Run(remote, tmp_path / "quiet")
    assert (quiet.results, quiet.links) == (["ok", "ok"], changed.links)
    assert all("/checks/" in name for name in git(remote, "diff", "--name-only", head.strip(), "main").splitlines())
    assert "2020-05-15" in quiet.page("g/tide/changes.atom")
    git(club.root, "pull", remote, "main")
    assert {entry["id"] for entry in club.build()} <= quiet.links


def test_the_workflow_publishes_the_rest_and_names_a_bad_file(club, tmp_path):
    club.drop("tide/faq.md", faq(("Do sails tear?", "Yes.")))
    club.drop("tide/cards.json", '[{"name": ')
    run = Run(pushed(club, tmp_path), tmp_path / "first")
    assert (run.results, "cards.json: it is cut short" in run.summary) == (["ok", "failed"], True)
    assert "Do sails tear?" in run.page("d/tide/faq.json")


def test_the_workflow_publishes_a_library_that_is_still_empty(club, tmp_path):
    assert "Confrontation" not in Run(pushed(club, tmp_path), tmp_path / "first").page("index.html")
