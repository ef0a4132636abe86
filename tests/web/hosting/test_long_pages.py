"""`kb serve` has a second process make the long pages, and a visitor can't tell."""

import time

import httpx
import psutil
import pytest

PUBLIC = "https://example.org/club"


def eventually(find):
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.1)
    pytest.fail("it never happened")


def second_process(port):
    """The child of the server on this port, once that child is listening."""
    for server in psutil.Process().children():
        if any(used.laddr.port == port for used in server.net_connections()):
            return next((child for child in server.children() if child.net_connections()), None)
    return None


def test_its_replies_are_the_first_ones_and_the_site_outlasts_it(club):
    def replies():
        paths = ("/club/g/lanternfall", "/search?q=lamp&limit=99", "/club/kb/entries.csv?_stream=1", "/club/nothing")
        got = [client.get(path, headers={"cookie": "playing=lanternfall/1"}) for path in paths]
        names = ("etag", "location", "cache-control", "content-encoding", "content-security-policy")
        return [(reply.status_code, reply.text, [reply.headers.get(name) for name in names]) for reply in got]

    def is_used():
        before = second.io_counters().read_chars
        return replies() and second.io_counters().read_chars > before and second.num_threads() > 2

    with club.serving("--public-url", PUBLIC) as address, httpx.Client(base_url=address, trust_env=False) as client:
        client.timeout = 60
        second = eventually(lambda: second_process(client.base_url.port))
        eventually(is_used)
        relayed = replies()
        assert [status for status, _, _ in relayed] == [200, 302, 200, 404]
        unchanged = {"if-none-match": client.get("/club/g/lanternfall").headers["etag"]}
        assert client.get("/club/g/lanternfall", headers=unchanged).status_code == 304
        second.kill()
        assert replies() == relayed
        third = eventually(lambda: (found := second_process(client.base_url.port)) != second and found)
    eventually(lambda: not third.is_running() or third.status() == psutil.STATUS_ZOMBIE)
