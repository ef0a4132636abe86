"""A first download that is an error page or the like is refused, and a real page beside such furniture is not."""

import pytest

from tests.publisher import reply

SHOP = "".join(f"<p>Shelf {n} of our shop has games and expansions for all customers.</p>" for n in range(20))
SHORT = (
    "<p>Each player takes five boats. The youngest rows first.</p><p>A boat that sinks is out of the game for good.</p>"
)
PROSE = "".join(f"<p>On leg {n} of the course, each boat keeps its own lane and sail.</p>" for n in range(20))
QUESTION = "<p>Q: Do oars float?</p><p>A: Yes.</p>"
LOGIN = "<form><input name=user><input type=password><button>Kirjaudu</button></form>"
BANNER = f"<div id=cookie-bar><p>{'We use cookies to count our visitors. ' * 9}</p><button>OK</button></div>"
NOINDEX = "<meta name=robots content=noindex>"
APOLOGY = "<p>Valitettavasti etsimääsi sivua ei ole enää olemassa.</p>" * 3


def page(title, body, head="", before=""):
    html = f"<html><head><title>{title}</title>{head}</head><body>{before}<h1>{title}</h1>{body}</body></html>"
    return reply(html, content_type="text/html; charset=utf-8")


WRONG = {
    "a status number": (page("Virhe 404", SHOP), "error's number"),
    "one line": (page("Hups", "<p>Sivua ei löydy.</p>"), "no questions"),
    "one line of Japanese": (page("おっと", "<p>お探しのページはありません。</p>"), "no questions"),
    "a sign-in page": (page("Kirjaudu sisään", LOGIN + SHOP), "asks for a password"),
    "one with a question": (
        page("Kirjaudu", f"{LOGIN}<h2>Unohditko salasanan?</h2><p>Tilaa uusi.</p>", NOINDEX),
        "password",
    ),
    "a cookie wall": (page("Tietosuoja", APOLOGY + "<button>Hyväksy</button>", NOINDEX), "search engines"),
    "a banner alone": (page("Tide", BANNER), "no text"),
    "a viewer": (page("faq", "<div id=app></div>", f"<script>{'load();' * 900}</script>"), "markup and scripts"),
    "a refresh": (page("Hetki", APOLOGY, "<meta http-equiv=refresh content='3;url=/'>"), "move on"),
    "the home page": (reply(status=302, location="/"), "home page"),
    "a gate": (reply(status=302, location="/portti?paluu=%2Frules"), "send the reader back"),
}
REAL = {
    "one question": page("Tide", QUESTION),
    "short prose": page("Rules", SHORT),
    "short Japanese": page(
        "ルール", "<p>各プレイヤーは船を五隻取ります。一番若い人から始めます。沈んだ船はゲームから除外します。</p>"
    ),
    "short prose after a login box": page("Rules", SHORT, before=LOGIN),
    "short prose with a login box aside": page("Rules", f"<aside>{LOGIN}</aside>{SHORT}"),
    "short prose with a banner": page("Rules", SHORT + BANNER),
    "prose under a login box": page("Rules", LOGIN + PROSE + BANNER),
    "a question with all of it": page("Tide", LOGIN + QUESTION + BANNER, NOINDEX),
    "an alarming title": page("Treasure not found", QUESTION, before=LOGIN),
    "a game's number": page("Rummy 500", PROSE),
    "a rule's number": page("Rule 404.1", SHORT),
    "a page that has moved": reply(status=301, location="/new/rules"),
}


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_page_is_refused_with_its_reason(library, publisher, case):
    handler, reason = WRONG[case]
    for path in ("/", "/portti"):
        publisher.answer(path, page("Tide Games", SHOP))
    message = library.fails("add", publisher.answer("/rules", handler), "--game", "tide")
    assert reason in message
    assert "--anyway" in message
    assert library.files() == {}


@pytest.mark.parametrize("case", REAL)
def test_a_real_page_is_added(library, publisher, case):
    publisher.answer("/new/rules", page("Rules", SHORT))
    assert "Added" in library.ok("add", publisher.answer("/rules", REAL[case]), "--game", "tide").stdout


def test_a_page_that_the_server_gives_for_any_address_is_refused_unless_it_has_rulings(library, publisher):
    publisher.fallback = page("Hups", APOLOGY + SHOP)
    assert "made-up address" in library.fails("add", f"{publisher.root}/help/rules", "--game", "tide")
    publisher.fallback = page("Tide", QUESTION)
    library.ok("add", f"{publisher.root}/help/rules", "--game", "tide")


def test_a_page_that_was_added_anyway_is_followed_like_any_other(library, publisher):
    url = publisher.answer("/rules", page("Squadron 404", PROSE))
    library.fails("add", url, "--game", "tide")
    library.ok("add", url, "--game", "tide", "--anyway")
    publisher.answer("/rules", page("Squadron 404", PROSE.replace("leg 3", "leg three")))
    assert "Updated" in library.ok("update").stdout
