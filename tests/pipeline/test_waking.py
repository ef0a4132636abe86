"""A server's background jobs run when the library changes, and rest when it does not."""

import os
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from watchfiles import watch

from kb.errors import KbError
from kb.pipeline import waking
from kb.pipeline import watch as following
from kb.pipeline.waking import running_on_changes
from kb.pipeline.watch import Watcher
from kb.store.file import built_from
from kb.team import calls, filing, teams
from kb.team.filing import CallFiler
from kb.team.store import TeamStore
from tests.driver import KB, faq
from tests.judges import BRIDGE, EVENT, eventually, tournament

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and symlinks")
OARS, SAILS = ("Do oars float?", "Yes."), ("Do sails burn?", "Yes, unless they are wet.")


@pytest.fixture(autouse=True)
def only_events(monkeypatch):
    """Otherwise the slow look would hide a missed event."""
    monkeypatch.setattr(waking, "LOOK_EVERY", 3600)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(following, "time", clock)
    monkeypatch.setattr(filing, "time", clock)
    return clock


@contextmanager
def noticing(folder, said=None):
    """Gives a function that writes a file several times, and each time waits until a job has read it."""
    seen, path = set(), None

    def read():
        try:
            seen.add(path and path.read_text())
        except OSError as error:
            raise KbError("A job that fails is run again.") from error

    def notices(file):
        nonlocal path
        path = file
        seen.clear()
        for text in ("one", "two", "three", "four"):  # more often than a new watch wakes the jobs unasked
            eventually(lambda text=text: text in seen or not file.write_text(text))

    with running_on_changes(folder, [read], print if said is None else said.append):
        yield notices


def test_a_folder_may_be_made_late_deleted_or_replaced(tmp_path):
    folder = tmp_path / "club" / "sources"
    with noticing(folder) as notices:
        for remove in (shutil.rmtree, lambda path: path.rename(tmp_path / "old"), shutil.rmtree):
            (folder / "tide").mkdir(parents=True)
            notices(folder / "tide" / "faq.md")
            remove(folder)


@posix_only
def test_symlinked_folders_are_watched_even_if_linked_later(tmp_path):
    for name in ("real", "tide", "kite"):
        (tmp_path / name).mkdir()
    folder = tmp_path / "sources"
    folder.symlink_to(tmp_path / "real")
    (folder / "tide").symlink_to(tmp_path / "tide")
    (folder / "broken").symlink_to(tmp_path / "nothing")
    with noticing(folder) as notices:
        notices(tmp_path / "tide" / "faq.md")
        (folder / "kite").symlink_to(tmp_path / "kite")
        notices(tmp_path / "kite" / "faq.md")


def test_a_folder_that_sends_no_events_is_still_looked_at(tmp_path, monkeypatch):
    (tmp_path / "silent").mkdir()
    monkeypatch.setattr(waking, "LOOK_EVERY", 0.05)
    with noticing(tmp_path / "silent") as notices:
        notices(tmp_path / "faq.md")


def test_a_system_without_watches_is_told_once_and_still_looked_at(tmp_path, monkeypatch):
    def refuse(*paths, **options):
        tries.append(paths)
        raise OSError("OS file watch limit reached")

    said, tries = [], []
    monkeypatch.setattr(waking, "watch", refuse)
    monkeypatch.setattr(waking, "LOOK_EVERY", 0.05)
    with noticing(tmp_path, said) as notices:
        notices(tmp_path / "faq.md")
        eventually(lambda: len(tries) > 2)
    assert ["limit reached" in message for message in said] == [True]


def test_no_thread_is_left_watching(tmp_path):
    with noticing(tmp_path) as notices:
        notices(tmp_path / "faq.md")
    assert "watch" not in [thread.name for thread in threading.enumerate()]


def test_a_file_is_not_published_while_it_grows(library, clock):
    library.drop("tide/faq.md", faq(OARS))
    watcher = Watcher(library.sources, library.db, print)
    watcher.refresh()
    clock.now += watcher._refresh_if_settled()
    before, whole = built_from(library.db), faq(OARS, SAILS)
    for end in (whole.index("Do sails"), whole.index(", unless"), len(whole)):
        library.drop("tide/faq.md", whole[:end])
        assert watcher._refresh_if_settled() == 2
        clock.now += 1.5
        assert watcher._refresh_if_settled() == 0.5
    assert built_from(library.db) == before
    clock.now += 0.5
    assert watcher._refresh_if_settled() is None
    assert [entry["answer"] for entry in library.current()] == [OARS[1], SAILS[1]]


def test_calls_that_come_together_are_filed_together_and_a_withdrawal_at_once(tmp_path, clock):
    cup = tournament(tmp_path)
    store = TeamStore(cup.sources)
    teams.open_event(store, EVENT, "https://club.example")
    filer = CallFiler(store, Watcher(cup.sources, cup.db, print))
    assert filer.file_if_due() is None
    for question in ("Can a wagon swim?", "Can a lamp sink?"):
        calls.record(store, EVENT, "North", True, {**BRIDGE, "question": question})
        assert filer.file_if_due() == 5
        clock.now += 4
        assert filer.file_if_due() == 1
    assert len(calls.to_file(store)) == 2
    clock.now += 1
    filer.file_if_due()
    assert filer.file_if_due() is None
    calls.decide(store, EVENT, calls.calls_of(store, EVENT)[0].id, "withdrawn")
    filer.file_if_due()
    assert len([entry for entry in cup.current() if entry["event"]]) == 1


def test_a_call_is_filed_and_then_all_comes_to_rest(tmp_path, monkeypatch):
    """Neither the build's own writes nor reading the judges' records may keep waking the jobs."""

    def recorded(*paths, **options):
        for changes in watch(*paths, **options):
            batches.append(changes)
            yield changes

    cup, batches = tournament(tmp_path), []
    monkeypatch.setattr(waking, "watch", recorded)
    monkeypatch.setattr(filing, "_QUIET", 0.1)
    store, watcher = TeamStore(cup.sources), Watcher(cup.sources, cup.db, print)
    with watcher.watching(CallFiler(store, watcher).file_if_due):
        teams.open_event(store, EVENT, "https://club.example")
        calls.record(store, EVENT, "North", True, BRIDGE)
        eventually(lambda: not calls.to_file(store))
        batches.clear()
        eventually(lambda: not calls.to_file(store) and batches[-3:] == [set()] * 3)
    assert [entry["answer"] for entry in cup.current() if entry["event"]] == [BRIDGE["answer"]]


@posix_only
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 0), (signal.SIGTERM, -signal.SIGTERM)])
def test_the_server_stops_cleanly(library, sent, code):
    library.drop("tide/faq.md", faq(OARS))
    command = [KB, "serve", "--edit", "--sources", library.sources, "--db", library.db, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.split()[1] for line in server.stderr if line.startswith("Serving"))
            httpx.get(f"{address}health", trust_env=False, timeout=60).raise_for_status()
            server.send_signal(sent)
            assert server.wait(60) == code
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
