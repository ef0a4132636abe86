"""Whatever an address gives in place of the document, the message names it and nothing changes."""

import gzip

import pytest

from kb.read.limits import MOST_BYTES
from tests.driver import faq
from tests.following.test_adding import pdf, workbook
from tests.publisher import RULINGS, publishing, reply, tide_faq

NEW = tide_faq("Version 2, 5 March 2026", oars="No.")
HTML = {"content_type": "text/html"}
MEGABYTE = b"a" * 1_000_000


def silent(request):
    request.server.closing.wait()


def dripping(opening):
    def answer(request):
        request.wfile.write(opening)
        while not request.server.closing.wait(0.05):
            request.wfile.write(b"a")

    return answer


def endless(status, **headers):
    def answer(request):
        reply(status=status, length=False, **headers)(request)
        while not request.server.closing.is_set():
            request.wfile.write(MEGABYTE)

    return answer


REFUSED_ALWAYS = {
    "silence": (silent, "timed out"),
    "a dripping body": (dripping(b"HTTP/1.0 200 OK\r\n\r\n"), "timed out"),
    "dripping headers": (dripping(b"HTTP/1.0 200 OK\r\nX-Slow: "), "timed out"),
    "a closed connection": (lambda request: None, "no proper reply"),
    "404": (reply(NEW, 404), "404 Not Found"),
    "503": (reply(NEW, 503), "503 Service Unavailable"),
    "401": (reply(NEW, 401), "login"),
    "a part": (reply(NEW, 206), "206"),
    "nothing": (reply(" \n"), "empty"),
    "an error page": (reply("<html><title>Page not found</title><p>Try the shop.</p>", **HTML), "error page"),
    "an error line": (reply("No such file."), "error page"),
    "a login form": (reply("<html><p>Members</p><form><input type=PASSWORD></form>", **HTML), "sign-in page"),
    "a redirect to a login": (reply(status=302, location="/accounts/signin"), "sign-in page"),
    "a stated size": (reply(NEW, content_length=MOST_BYTES + 1), "limit of 100 MB"),
    "an endless body": (endless(200), "limit of 100 MB"),
    "a gzip bomb": (reply(gzip.compress(MEGABYTE) * 5_000, content_encoding="gzip"), "limit of 100 MB"),
    "another compression": (reply(NEW, content_encoding="br"), "not asked for"),
    "a short body": (reply(NEW[:-60], content_length=len(NEW)), "cut off"),
    "a short chunk": (reply(f"ffff\r\n{NEW}", length=False, transfer_encoding="chunked"), "cut off"),
    "short gzip": (reply(gzip.compress(NEW.encode())[:-20], length=False, content_encoding="gzip"), "cut off"),
    "a short PDF": (reply(pdf()[:-200], length=False), "cut off"),
    "a short workbook": (reply(workbook()[:-200]), "cut off"),
    "a long wait": (reply(status=429, retry_after=3600), "pause of 3,600 seconds"),
    "a loop": (reply(status=302, location="/faq.md"), "loop"),
    "a loop of endless bodies": (endless(302, location="/faq.md"), "loop"),
    "a redirect to a file": (reply(status=302, location="file:///faq.md"), "file: address"),
    "a redirect to no port": (reply(status=302, location="http://127.0.0.1:99999/"), "not a valid web address"),
    "a binary file": (reply(bytes(range(256)) * 20), "binary file"),
}
LONG_ERROR = "<html><h1>404</h1>" + "".join(f"<p>Shelf {n} of our shop has games for all.</p>" for n in range(60))
REFUSED_AS_A_VERSION = {
    "another document": (reply(faq(("Is tea served?", "At four."), ("Is there parking?", "No."))), "unrelated"),
    "a long error page": (reply(LONG_ERROR, **HTML), "error page"),
    "its own beginning": (reply(tide_faq("Version 1, 1 March 2026")[:-60], length=False), "cut off"),
    "half the rulings": (reply(faq(*list(RULINGS.items())[:3], heading="Boats")), "faq-1 --allow-withdrawals"),
    "an older version": (reply(tide_faq("Version 0.9, 1 January 2026", oars="No.")), "older than"),
}


def patience(cause):
    return ["--timeout", "0.5"] if cause == "timed out" else []


@pytest.mark.parametrize("case", REFUSED_ALWAYS)
def test_it_is_not_added(library, publisher, case):
    handler, cause = REFUSED_ALWAYS[case]
    publisher.answer("/accounts/signin", reply("<html><p>Welcome back.</p>", **HTML))
    url = publisher.answer("/faq.md", handler)
    message = library.fails("add", url, "--game", "tide", *patience(cause))
    assert f"{url}: " in message
    assert cause in message
    assert library.files() == {}


@pytest.mark.parametrize("case", REFUSED_ALWAYS | REFUSED_AS_A_VERSION)
def test_it_is_no_update_and_no_check(library, publisher, address, case):
    handler, cause = (REFUSED_ALWAYS | REFUSED_AS_A_VERSION)[case]
    publisher.answer("/accounts/signin", reply("<html><p>Welcome back.</p>", **HTML))
    publisher.answer("/faq.md", handler)
    before = library.files(), library.db.read_bytes()
    message = library.fails("update", *patience(cause))
    assert f"Failed: FAQ (tide faq-1): {publisher.root}/: " in message
    assert cause in message
    assert "faq.md" not in message
    assert (library.files(), library.db.read_bytes()) == before


@pytest.mark.parametrize(
    ("path", "handler", "cause"),
    [
        ("/faq.pdf", reply("<html><h1>Our shop</h1><p>Games for all.</p>"), "web page, and not the .pdf file"),
        ("/faq", reply(b"\x89PNG", content_type="image/png"), "of the type image/png"),
        ("/faq.json", reply('[{"question": "Do oars float?", "answer": "Ye', length=False), "cut short"),
        ("/faq.md", reply(status=304), "304"),
    ],
)
def test_the_wrong_kind_of_reply_is_not_added(library, publisher, path, handler, cause):
    assert cause in library.fails("add", publisher.answer(path, handler))


def test_one_failure_stops_no_other_and_does_not_read_as_checked(library, publisher, calendar):
    with publishing() as gone:
        library.ok("add", gone.publish(faq(("Do sails tear?", "Yes.")), "/sails.md"), "--game", "tide")
    library.ok("add", publisher.publish(tide_faq()), "--game", "tide", "--title", "FAQ")
    library.build()
    calendar.day = "2026-03-09"
    publisher.publish(NEW)
    result = library.run("update")
    assert result.exit_code == 1
    assert "can't be reached" in result.stderr
    assert "1 of 2 could not be updated" in result.stderr
    assert library.entry("oars", status="current")["answer"] == "No."
    assert "Last checked on 2 March 2026" in library.page("/d/tide/sails")
    assert "Last checked on 9 March 2026" in library.page("/d/tide/faq")


def test_a_servers_words_cannot_drive_the_terminal(library, publisher):
    url = publisher.answer("/faq", reply("x" * 50, content_type="image/\x1b[2Jpng"))
    assert "\x1b" not in library.fails("add", url)
