"""A server answers by words at once, and by meaning when the vectors have followed."""

import queue
import threading

import pytest

from kb.index import embed
from kb.index.encoder import Model
from kb.pipeline import embed_later, progress
from kb.pipeline.watch import Watcher
from kb.store.file import unembedded
from tests.driver import faq

NOTICE = "Searching by words alone for now"
MULES = faq(("Can a mule jump a fence?", "A mule can never jump."), ("Who rings the bell?", "The pilot."))
IN_OTHER_WORDS = "is my horse allowed to leap"


@pytest.fixture
def watched(library, model):
    said = queue.Queue()
    library.drop("tide/faq.md", MULES)
    return Watcher(library.sources, library.db, said.put), said


def hear(said, words):
    while words not in said.get(timeout=120):
        pass


def test_words_answer_first_and_the_vectors_end_as_a_whole_build_makes_them(library, watched):
    watcher, said = watched
    watcher.refresh()
    page = library.page("/search", q="bell", game="tide")
    assert NOTICE in page
    assert "The pilot" in page
    with watcher.watching():
        hear(said, "by meaning too")
    assert NOTICE not in library.page("/search", q="bell", game="tide")
    followed = library.search(IN_OTHER_WORDS)
    assert "A mule can never" in followed["results"][0]["text"]
    library.db.unlink()
    library.build()
    assert (library.search(IN_OTHER_WORDS), unembedded(library.db)) == (followed, {})


def test_a_rebuild_wakes_the_embedder(library, watched, monkeypatch):
    monkeypatch.setattr(embed_later, "LOOK_EVERY", 3600)
    watcher, said = watched
    with watcher.watching():
        hear(said, "by meaning too")
    assert not unembedded(library.db)


def test_publishing_to_one_game_leaves_another_its_vectors_and_its_copy(library, watched):
    library.build()
    version = library.get("/offline/tide.json").json()["version"]
    library.drop("kite/faq.md", faq(("Do kites fly?", "Yes.")))
    watched[0].refresh()
    assert NOTICE in library.page("/search", q="kites", game="kite")
    assert "A mule can never" in library.page("/search", q=IN_OTHER_WORDS, game="tide")
    assert library.get("/offline/tide.json").json()["version"] == version


def test_each_game_has_its_vectors_as_soon_as_they_are_made_the_smallest_first(library, watched, monkeypatch):
    watcher, said = watched
    library.drop("apple/faq.md", faq(*((f"Is apple {at} ripe?", "Not yet.") for at in range(4))))
    library.drop("zither/faq.md", faq(("Is it in tune?", "Yes.")))
    watcher.refresh()
    waiting, embed_all = [], Model.embed_all

    def noting(model, texts, **options):
        waiting.append(list(unembedded(library.db)))
        return embed_all(model, texts, **options)

    monkeypatch.setattr(Model, "embed_all", noting)
    with watcher.watching():
        hear(said, "by meaning too")
    assert waiting == [["zither", "tide", "apple"], ["tide", "apple"], ["apple"]]


def test_a_model_that_was_missing_is_used_once_it_can_be_had(library, watched, monkeypatch):
    def unreachable(download):
        raise embed.ModelUnavailableError("there is no network")

    watcher, said = watched
    monkeypatch.setattr(embed_later, "RETRY_AFTER", 0.05)
    with monkeypatch.context() as offline:
        offline.setattr(embed, "_from_hub", unreachable)
        library.build()
        with watcher.watching():
            hear(said, "there is no network")
            offline.undo()
            hear(said, "by meaning too")
    assert "A mule can never" in library.search(IN_OTHER_WORDS)["results"][0]["text"]


def test_a_log_is_told_how_far_a_slow_stage_has_come(monkeypatch):
    monkeypatch.setattr(progress, "LINE_EVERY", 0.01)
    heard = threading.Event()
    lines = progress.ProgressLines(lambda line: line == "Reading: 1 of 2 done" and heard.set())
    for item in lines.track(["quick", "slow"], "Reading"):
        assert item == "quick" or heard.wait(30)
