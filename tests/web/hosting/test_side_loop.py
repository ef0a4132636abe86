import asyncio
import threading

from datasette import hookimpl
from datasette.plugins import pm

from kb.web.hosting import adapter


class SlowCells:
    def __init__(self):
        self.has_begun, self.may_end, self.was_let_go = threading.Event(), threading.Event(), True

    @hookimpl
    def render_cell(self):
        self.has_begun.set()
        self.was_let_go = self.was_let_go and self.may_end.wait(60)


def test_a_search_is_answered_while_a_table_is_being_rendered(lanternfall):
    slow, client = SlowCells(), lanternfall.datasette.client

    async def both():
        table = asyncio.create_task(client.get("/kb/games"))
        await asyncio.to_thread(slow.has_begun.wait, 60)
        search = await client.get("/search?q=lamp")
        slow.may_end.set()
        return search.status_code, (await table).status_code

    pm.register(slow)
    try:
        assert asyncio.run(both()) == (200, 200)
    finally:
        pm.unregister(slow)
    assert slow.has_begun.is_set()
    assert slow.was_let_go


def test_a_search_for_many_results_stays_off_the_event_loop(lanternfall, monkeypatch):
    threads, respond = [], adapter.respond
    monkeypatch.setattr(adapter, "respond", lambda *args: threads.append(threading.current_thread()) or respond(*args))
    for limit in ({}, {"limit": 100}):
        assert lanternfall.get("/search", q="lamp", **limit).status_code == 200
    assert [thread.name.startswith("kb-pages") for thread in threads] == [False, True]
