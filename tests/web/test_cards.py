"""Cards' pictures, filtering by their fields, and the spelling of names."""

import json
import re
import shutil

import pytest

from kb.pipeline.watch import Watcher
from tests.driver import Scratch, copy_in, faq, follow, go, ready
from tests.web.test_own_name import pixel, png

CARDS = [
    ("Ash Hound", "ally", 3, "kqx", "art/one/1.png"),
    ("Birch Owl", "ally", 2, "kqx", "art/two/1.png"),
    ("Cedar Fox", "ally", 3, "river_folk", "https://cdn.example/fox.png"),
    ("Dune Wall", "stone_gate", 3, "river_folk", "https://other.example/secret.png"),
    ("Elm Door", "stone_gate", 10, "kqx", "../../outside.png"),
    ("KQX: Far Tower", "stone_gate", 2, "kqx", "art/three/1.png"),
]
LIST = json.dumps([
    {"code": f"AB{at}", "name": name, "type": kind, "play_cost": cost, "clan": clan, "image": image,
     "text": f"When this enters play, you may draw {at} cards and then discard a card."}
    for at, (name, kind, cost, clan, image) in enumerate(CARDS, 1)
])  # fmt: skip
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def card_page(name):
    return "/s/wood-card-" + "-".join(re.findall(r"\w+", name.lower()))


def address_of(library, name):
    found = re.search(r'card-picture">.*?<img src="([^"]+)"[^>]*loading="lazy"', library.get(card_page(name)).text)
    return found and found[1]


def colour_of(library, name):
    address = address_of(library, name)
    return address and tuple(255 * (value > 127) for value in pixel(library.get(address).content, (5, 5)))


@pytest.fixture(scope="module")
def wood(tmp_path_factory):
    scratch = Scratch(tmp_path_factory.mktemp("wood"))
    scratch.drop("wood/cards.json", LIST)
    for name, colour in (("art/one/1.png", RED), ("art/two/1.png", GREEN), ("ab3.png", BLUE), ("dune-wall.png", RED)):
        scratch.drop(f"wood/{name}", png(colour))
    (scratch.root / "outside.png").write_bytes(png())
    (scratch.sources / "wood/Elm Door.png").symlink_to(scratch.root / "outside.png")
    scratch.build()
    return scratch


def test_a_picture_is_found_by_file_code_or_name_and_never_outside_the_library(wood):
    assert [colour_of(wood, name) for name, *_ in CARDS] == [RED, GREEN, BLUE, RED, None, None]


def test_by_default_no_other_host_is_named(wood):
    layouts = wood.get("/kb/layouts.json").text
    assert "Dune Wall" in layouts
    assert "secret.png" not in layouts
    assert "img-src 'self';" in wood.get(card_page("Cedar Fox")).headers["content-security-policy"]


def test_only_an_allowed_host_gives_pictures_and_never_from_a_column_that_is_left_out(library):
    library.drop("wood/cards.json", LIST)
    library.build()
    assert not (library.root / "kb.db.pictures").exists()
    library.drop("site.yml", "format: 1\npicture_hosts: [cdn.example]\n")
    library.build()
    assert [address_of(library, name) for name in ("Cedar Fox", "Dune Wall")] == ["https://cdn.example/fox.png", None]
    policy = library.get(card_page("Cedar Fox")).headers["content-security-policy"]
    assert "img-src 'self' https://cdn.example;" in policy
    assert "frame-ancestors 'none'" in policy
    library.drop("wood/pack.yml", "format: 1\ndocuments: {cards: {fields: {image: leave out}}}\n")
    library.build()
    assert b"cdn.example/fox" not in library.db.read_bytes()


def test_a_server_follows_pictures_that_come_change_and_go(library):
    said = []
    watcher = Watcher(library.sources, library.db, said.append)
    library.drop("wood/cards.json", LIST)
    watcher.refresh()
    for content, colour in ((png(RED), RED), (png(BLUE, (9, 9)), BLUE), (b"<html>", None)):
        library.drop("wood/Elm Door.png", content)
        watcher.refresh()
        assert colour_of(library, "Elm Door") == colour
    assert "Elm Door.png is not shown" in "".join(said)
    assert list((library.root / "kb.db.pictures/wood").iterdir()) == []


def test_add_copies_only_the_cards_pictures_and_a_build_restores_deleted_ones(library):
    for name in ("AB1.png", "holiday.png"):
        (library.root / name).write_bytes(png())
    assert "1 picture" in library.ok("add", library.file(LIST, "cards.json"), "--game", "wood").output
    assert [path.name for path in library.sources.rglob("*.png")] == ["AB1.png"]
    library.build()
    shutil.rmtree(library.root / "kb.db.pictures")
    assert "card-picture" not in library.get(card_page("Ash Hound"), edition="all").text
    library.build()
    assert colour_of(library, "Ash Hound") == RED


def test_a_game_keeps_its_capitals_and_its_key(library):
    library.add(faq(("Do oars float?", "Yes.")), game="VTES")
    library.add(faq(("Do masts bend?", "No.")), game="sea-dogs")
    library.drop("AGoT/faq.md", faq(("Can a raven fly at night?", "Only once.")))
    library.build()
    games = {game["id"]: game["name"] for game in library.get("/.json").json()["games"]}
    assert games == {"vtes": "VTES", "sea-dogs": "Sea Dogs", "agot": "AGoT"}


def test_a_saved_copy_has_no_pictures(wood):
    assert b"Ash Hound" in wood.copy("wood")
    assert b"/pictures/" not in wood.copy("wood")


def test_static_sites_have_pictures_and_saved_copies_do_not(wood, phone):
    with wood.hosted("static") as address:
        page = ready(phone(address, card_page("Ash Hound")[1:] + "/"))
        page.locator(".card-picture img").scroll_into_view_if_needed()
        assert page.locator(".card-picture img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    parts = copy_in(wood.root / "www/club/offline/wood")
    assert b"Ash Hound" in parts
    assert b"/pictures/" not in parts


SEARCHES = {
    "play-cost:3 type:ally": "AC",
    "type:gate play-cost:>2": "DE",
    "PLAY-COST:<=2": "BK",
    'clan:"river folk" hound fox': "C",
    "play-cost:1": "",
    "clan:kqx type:ally type:gate": "",
}


@pytest.mark.parametrize("kind", ["live", "static"])
def test_cards_are_filtered_in_search_and_on_their_page(wood, phone, kind):
    def initials(selector):
        return "".join(sorted(name.strip()[0] for name in page.locator(selector).all_inner_texts()))

    with wood.hosted(kind) as address:
        page = ready(phone(address))
        for query, expected in SEARCHES.items():
            page.fill("[name=q]", query)
            follow(page, page.get_by_role("button", name="Search", exact=True).first)
            assert initials(".entry > header a") == expected, query
        page = phone(address, "g/wood/card/", java_script_enabled=False) if kind == "live" else go(page, "g/wood/card/")
        page.click(".card-filter summary")
        page.get_by_label("Clan").select_option("KQX")
        page.get_by_label("Play cost").select_option("2")
        page.get_by_role("button", name="Show the cards").click()
        page.locator("[data-outcome]").wait_for()
        assert initials("[data-names]") == "BK"
        assert "2 of 6 match" in page.inner_text("[data-outcome]")
