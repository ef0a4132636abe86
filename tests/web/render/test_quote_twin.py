"""A browser makes the same quotes as the JSON gives."""

import random

import pytest
from playwright.sync_api import expect

from kb.web.render.quotes import FORMATS, Part, Quotes
from tests.driver import client_of, go, ready
from tests.web.copies.test_offline import CLIPBOARD, save
from tests.web.render.test_forums import PIECES

AWKWARD = [
    *PIECES,
    *"@ @everyone @é [b] [/q] [URL= [credit] [*] [ ]".split(),
    *"8) B-) :D ;o :é: é8) ٣ ٣. ² <5 \" ' ’ $& $1 😀 http://a.b/c). _".split(),
    *["[a b=", "\n", "\r\n", "\r", "\x0b", "\x1c", "\x1f", "\x85", "\xa0", "\u2028", "\ufeff", "\u200b", "\u0301"],
]
LINK = "https://example.org/r/tide-oars"


def random_parts(choose):
    def words():
        return "".join(choose.choices(AWKWARD, k=choose.choice([0, 1, 2, 5, 20, 20, 150, 400])))

    def part():
        return Part(words(), words(), tuple(words() for _ in range(choose.randrange(3))), f"{words()}FAQ")

    return [part() for _ in range(choose.choice([1, 1, 2, 3]))]


def test_awkward_and_long_texts_are_quoted_alike(phone, club):
    choose = random.Random(1)
    cases = [Quotes(random_parts(choose), LINK) for _ in range(600)]
    script = """async ([cases, link]) => {
        const { quotes } = await import("./static/quotes.js");
        return cases.map((parts) => quotes(parts, link));
    }"""
    with club.hosted("static") as site:
        made = ready(phone(site)).evaluate(script, [[case.as_json() for case in cases], LINK])
    assert {case.fits_discord for case in cases} == {True, False}
    for case, texts in zip(cases, made, strict=True):
        assert texts == case.texts
        assert case.fits_discord == (texts["discord"] == texts["markdown"].replace(f"\n\n<{LINK}>", f"\n{LINK}"))


@pytest.mark.parametrize("kind", ["live", "static"])
def test_share_gives_every_format_for_the_table_with_the_host_running_and_stopped(phone, club, kind):
    ruling = club.entry("only before he is slain")["id"]
    with club.serving() as server, client_of(server) as client:
        expected, unchosen = (client.get(f"/r/{ruling}.json{query}").json() for query in ("?edition=2", ""))

    def check_each_format():
        go(page, f"r/{ruling}?edition=2").get_by_label("Share as").select_option("link")
        page.get_by_role("button", name="Share").click()
        link = page.locator(".share textarea").input_value()
        assert link.rstrip("/") == f"{site}/r/{ruling}"
        for name in FORMATS:
            page.get_by_label("Share as").select_option(name)
            page.get_by_role("button", name="Share").click()
            expect(page.locator(".copied")).to_contain_text("Copied")
            copied = page.evaluate("navigator.clipboard.readText()")
            assert copied == expected["quotes"][name].replace(expected["url"], link)

    assert expected["quotes"] != unchosen["quotes"]
    with club.hosted(kind) as site:
        page = phone(site, permissions=CLIPBOARD)
        check_each_format()
        save(page, "lanternfall")
    check_each_format()
