import datetime
import os
import shutil
import tempfile
from collections import defaultdict
from types import SimpleNamespace

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from benchmarks import chromium
from kb.index import embed
from kb.library.folder import STARTER
from tests.driver import LANTERNFALL, Scratch, faq
from tests.starter_packs import parse_only_once

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
expect.set_options(timeout=20_000)  # Playwright's 5 seconds are too few when every core is busy
parse_only_once()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run a sample of every folder, with no browser or model.")


def pytest_configure():
    _keep_temporary_files_in_memory()


def _keep_temporary_files_in_memory(folder="/dev/shm", room=4 * 2**30):
    """Builds and browsers sync many small files, and on a disk they mostly wait. Set TMPDIR to choose another place."""
    if "TMPDIR" in os.environ or not os.access(folder, os.W_OK):
        return
    may_run_programs = not os.statvfs(folder).f_flag & os.ST_NOEXEC
    if may_run_programs and shutil.disk_usage(folder).free > room:
        os.environ["TMPDIR"] = tempfile.tempdir = folder


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        chosen = _quick_sample(items)
        config.hook.pytest_deselected(items=list(set(items) - set(chosen)))
        items[:] = chosen
    # Workers take whole files in this order. With the long ones first, none is left with a long one at the end.
    long_files = {item.path for item in items if _is_slow(item)}
    items.sort(key=lambda item: item.path not in long_files)


def _is_slow(item):
    return bool({"browser", "model"} & set(item.fixturenames) or item.get_closest_marker("slow"))


def _quick_sample(items, files_per_folder=2):
    """The fast tests that need no library. Of those that need one, the first in each of a folder's first files."""
    chosen, sampled_files = [], defaultdict(set)
    for item in items:
        if _is_slow(item):
            continue
        files = sampled_files[item.path.parent]
        if "tmp_path_factory" not in item.fixturenames:  # every library is made with it
            chosen.append(item)
        elif item.path not in files and len(files) < files_per_folder:
            files.add(item.path)
            chosen.append(item)
    return chosen


@pytest.fixture(autouse=True, scope="session")
def _model_off():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KB_MODEL", "off")
        patch.setattr("kb.library.folder.SETTLING_TIME", 0)  # a test's files are whole when it builds
        yield


@pytest.fixture(scope="session")
def lacking():
    """Skip a test for want of something on this machine, except where that is forbidden."""
    return pytest.fail if os.environ.get("KB_SKIP_NO_TESTS") else pytest.skip


@pytest.fixture
def model(monkeypatch, lacking):
    monkeypatch.delenv("KB_MODEL")
    try:
        return embed.load_model(download=True)
    except embed.ModelUnavailableError as error:
        lacking(f"no embedding model: {error}")


@pytest.fixture
def calendar(monkeypatch):
    """Set `calendar.day` to let time pass."""
    now = SimpleNamespace(day="2026-07-01")

    class Date(datetime.date):
        @classmethod
        def today(cls):
            return cls.fromisoformat(now.day)

    monkeypatch.setattr("kb.text.dates.datetime", SimpleNamespace(date=Date))
    return now


@pytest.fixture
def library(tmp_path):
    return Scratch(tmp_path)


@pytest.fixture(scope="session")
def lanternfall(tmp_path_factory, _model_off):
    """A built library of one small game in two editions, with a pack, and a second game without one."""
    scratch = Scratch(tmp_path_factory.mktemp("lanternfall"))
    shutil.copytree(LANTERNFALL, scratch.sources, dirs_exist_ok=True)
    scratch.build()
    return scratch


@pytest.fixture(scope="session")
def harbour(tmp_path_factory, _model_off):
    """A whole small game with no pack: cards, their rulings, numbered rules and errata."""
    scratch = Scratch(tmp_path_factory.mktemp("harbour"))
    scratch.add_harbour()
    scratch.build()
    return scratch


@pytest.fixture(scope="session")
def starter(tmp_path_factory, _model_off):
    """The starter library as it ships, without anything that has been dropped into this clone."""
    scratch = Scratch(tmp_path_factory.mktemp("starter"))
    for pattern in ("*/*.yml", "*/ledger/*.tsv", "*/digest/*.digest.md"):
        for path in STARTER.glob(pattern):
            scratch.drop(path.relative_to(STARTER), path.read_bytes())
    scratch.build()
    return scratch


@pytest.fixture(scope="session")
def club(tmp_path_factory, _model_off):
    """Lanternfall with a FAQ in two versions, and an event whose cut-off lies between them."""
    scratch = Scratch(tmp_path_factory.mktemp("club"))
    shutil.copytree(LANTERNFALL, scratch.sources, dirs_exist_ok=True)
    for version, day, answer in (("1", "2026-01-10", "Yes."), ("2", "2026-09-01", "No.")):
        text = faq(("Can a lamp be thrown?", answer), ("Does rain put out a lamp?", "Only a torch."), heading="Lamps")
        scratch.add(text, version, "--date", day, game="lanternfall", edition="2", title="Lamp FAQ")
    scratch.build()
    scratch.drop(
        "summer.event.yml",
        "format: 1\nname: Summer Cup\ngame: Lanternfall\nedition: 2\ncut_off: 2026-06-01\nrulings:\n"
        "  - {question: 'Does rain douse a lamp here?', answer: Yes., date: 2026-06-20, "
        f"overrides: {scratch.entry('put out', version='2')['id']}}}\n"
        "  - {text: A cocked die is rolled again., date: 2026-06-21, about: Stubborn}\n",
    )
    scratch.build()
    return scratch


@pytest.fixture(scope="module")
def browser(lacking):
    if not chromium.installed():
        lacking("no Chromium on the PATH")
    with chromium.launched(chromium.headless_shell()) as launched:
        yield launched


@pytest.fixture(scope="module")
def whole_browser(browser):
    """Never the headless shell, which fetches no icons and can't install a site."""
    with chromium.launch(browser.browser_type) as launched:
        yield launched


@pytest.fixture
def phone(browser):
    """Opens a page in a browser of its own. Any error in a console fails the test."""
    contexts, errors = [], []

    def open_page(address, path="", width=360, browser=browser, **options):
        contexts.append(
            browser.new_context(base_url=f"{address}/", viewport={"width": width, "height": 740}, **options)
        )
        contexts[-1].set_default_timeout(20_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda m: m.type == "error" and errors.append(f"{m.text} {m.location['url']}"))
        page.goto(path)
        return page

    open_page.errors = errors
    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
