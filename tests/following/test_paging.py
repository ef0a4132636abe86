"""JSON that comes in pages."""

import json

import pytest

from kb.following import paging
from tests.publisher import RULINGS, publishing, reply

ROWS = [{"question": question, "answer": answer} for question, answer in RULINGS.items()]


def as_json(value, **headers):
    return reply(json.dumps(value), content_type="application/json", **headers)


def paged(publisher, style, rows=ROWS):
    """Two rows a page. `style` makes a reply from them and from the next page's address and number, if there is one."""

    def answer(request):
        number = int(request.path.partition("page=")[2] or 1)
        has_more = rows[2 * number :]
        following = (f"{publisher.root}/zhush/list?page={number + 1}", number + 1) if has_more else (None, None)
        style(rows[2 * number - 2 : 2 * number], *following)(request)

    return publisher.answer("/zhush/list", answer)


STYLES = {
    "a header": lambda rows, link, _: as_json(rows, etag='"1"', link=f'<{link}>; rel="next"' if link else ""),
    "has_more": lambda rows, link, _: as_json({"has_more": bool(link), "next_page": link, "data": rows}),
    "a relative link": lambda rows, _, number: as_json({"next": number and f"?page={number}", "results": rows}),
    "links": lambda rows, link, _: as_json({"links": {"self": "/zhush/list", "next": link}, "data": rows}),
    "a number": lambda rows, _, number: as_json({"meta": {"nextPage": number}, "data": {"rulings": rows}}),
}


@pytest.mark.parametrize("style", STYLES)
def test_every_page_is_kept_and_a_change_on_the_last_is_seen(library, publisher, style):
    library.ok("add", paged(publisher, STYLES[style]), "--game", "tide")
    assert [entry["answer"] for entry in library.build()] == list(RULINGS.values())
    assert b"zhush" not in library.db.read_bytes()
    assert "Unchanged" in library.ok("update").stdout
    paged(publisher, STYLES[style], [*ROWS, {"question": "Do sails tear?", "answer": "Yes."}])
    assert "1 other change" in library.ok("update").stdout
    assert not any(request.headers["if-none-match"] for request in publisher.requests)


def test_a_decimal_keeps_its_digits(library, publisher):
    publisher.answer("/two", reply('[{"question": "Which rule is on rafts?", "answer": 1.10}]'))
    library.ok("add", publisher.answer("/one", as_json(ROWS, link="</two>; rel=next")), "--game", "tide")
    assert library.build()[-1]["answer"] == "1.10"


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (as_json({"data": ROWS[2:], "next": "/one"}), "loop"),
        (reply(status=500), "page 2: the server answered 500"),
        (reply('{"data": [{"quest', length=False), "cut off"),
        (reply("<html><p>Sign in</p>"), "not JSON"),
        (as_json({"data": ROWS[2:], "has_more": True}), "no address for the next"),
        (as_json({"data": ROWS[2:], "nextPageToken": "abc"}), "no address for the next"),
    ],
)
def test_a_list_that_cannot_be_had_whole_is_refused(library, publisher, second, cause):
    publisher.answer("/two", second)
    assert cause in library.fails("add", publisher.answer("/one", as_json({"data": ROWS[:2], "next": "/two"})))


def test_a_next_page_on_another_host_is_not_asked_for(library, publisher):
    with publishing() as other:
        url = publisher.answer("/one", as_json({"data": ROWS, "next": other.answer("/two", as_json(ROWS))}))
        assert "another host" in library.fails("add", url)
    assert other.requests == []


def test_the_limits_are_for_all_pages_together(library, publisher, monkeypatch):
    def slowly(rows, link, number):
        publisher.closing.wait(0.3)
        return STYLES["has_more"](rows, link, number)

    assert "timed out" in library.fails("add", paged(publisher, slowly), "--timeout", "0.7")
    monkeypatch.setattr(paging, "MOST_TEXT", len(json.dumps(ROWS)))
    assert "larger than the limit" in library.fails("add", paged(publisher, STYLES["has_more"]))
