"""Ten people write at once, while the server is killed again and again."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.desk import BARGE, Browser

pytestmark = pytest.mark.slow
PEOPLE, EACH = 10, 2


def until_answered(send):
    """As a person does, who reloads until the page comes."""
    while True:
        try:
            return send().raise_for_status()
        except httpx.TransportError:
            time.sleep(0.2)


def test_nothing_is_lost_or_doubled(desk):
    editors = [desk.person(f"Editor {number}", "editor") for number in range(PEOPLE)]
    progress = threading.Semaphore(0)

    def press(browser, button, **typed):
        address, fields = browser.form(button)
        browser.reply = until_answered(lambda: browser.post(address, data=fields | typed))

    def work(number):
        editor, links = editors[number], []
        for question in (f"May boat {number}x{turn} dock?" for turn in range(EACH)):
            player = Browser(desk)
            until_answered(lambda: player.open("/ask"))  # noqa: B023
            press(player, "Send", question=question, play="harbour/1")
            ((asked,),) = desk.sql(f"SELECT id FROM asked WHERE question = '{question}'")
            until_answered(lambda: editor.open("/desk/new", game="harbour", answers=asked))  # noqa: B023
            press(editor, "Save", answer=BARGE["answer"])
            press(editor, "Comment", comment=f"On {question}")
            press(editor, "Publish")
            links.append((question, player.reply.url, editor.reply.url.params["published"]))
            progress.release()
        return links

    rng = random.Random(1)
    with ThreadPoolExecutor(PEOPLE) as pool:
        working = [pool.submit(work, number) for number in range(PEOPLE)]
        for _ in range(6):
            time.sleep(rng.uniform(0, 0.5))
            desk.kill()
            desk.start()
            progress.acquire(timeout=5)
        made = [link for own in working for link in own.result(timeout=300)]

    assert len({ruling for _, _, ruling in made}) == len(desk.issued_files()) == PEOPLE * EACH
    for question, link, ruling in made:
        assert desk.editor.ruling(ruling)["question"] == question
        assert f"/r/{ruling}" in desk.editor.get(link).text
    counted = ("asked", "comments", "drafts", "activity WHERE what = 'Published a ruling'")
    assert [desk.sql(f"SELECT count(*) FROM {rows}")[0][0] for rows in counted] == [PEOPLE * EACH] * 4
    assert len(list(desk.sources.glob("_archive/harbour/issued/*/*.yml"))) == PEOPLE * EACH


def test_a_decision_that_a_kill_cut_short_is_carried_out_at_the_next_start(desk):
    ruling = desk.editor.publish(question="May a wreck be towed?")
    desk.kill()
    (desk.sources / f"harbour/issued/{ruling}.ruling.yml").unlink()
    desk.sql(f"UPDATE drafts SET status = 'publishing' WHERE ruling = '{ruling}'")
    desk.start()
    assert desk.editor.ruling(ruling)["status"] == "current"
    assert desk.sql(f"SELECT status FROM drafts WHERE ruling = '{ruling}'") == [("published",)]
