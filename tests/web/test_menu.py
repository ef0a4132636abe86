"""The menu of editions and the page always agree, from a server and from static files."""

import pytest
from playwright.sync_api import expect

from tests.driver import faq, follow, go, ready


@pytest.fixture(scope="module", params=["live", "static"])
def address(request, club):
    with club.hosted(request.param) as hosted:
        yield hosted


def menu(page):
    return page.get_by_label("Game and edition")


def pick(page, choice):
    with page.expect_navigation():
        menu(page).select_option(choice)
    return ready(page)


@pytest.mark.parametrize("reloads", [False, True])
def test_back_shows_the_edition_of_the_results(phone, address, club, reloads):
    page = ready(phone(address, "search?q=dogged+slain&game=lanternfall&edition=1"))
    pick(page, "lanternfall/2")
    expect(page.locator("main")).to_contain_text("phase ends")
    if reloads:
        page.reload()
    page.go_back()
    expect(ready(page).locator("main")).not_to_contain_text("phase ends")
    expect(menu(page)).to_have_value("lanternfall/1")
    follow(page, page.locator("a.open").first)
    expect(menu(page)).to_have_value("lanternfall/1")


def test_a_pick_on_a_rulings_page_takes_effect_at_once(phone, address, club):
    page = ready(phone(address, f"r/{club.entry('on a wagon')['id']}?edition=1#main"))
    expect(page.locator("main")).not_to_contain_text("Not confirmed")
    expect(pick(page, "lanternfall/2").locator("main")).to_contain_text("Not confirmed for 2")
    expect(menu(go(page, "starred"))).to_have_value("lanternfall/2")


def test_a_pick_of_another_game_leads_to_that_game(phone, address, club):
    page = pick(ready(phone(address, f"r/{club.entry('on a wagon')['id']}")), "skyrace/unstated")
    expect(page.locator("h1")).to_have_text("Skyrace")
    expect(menu(page)).to_have_value("skyrace/unstated")


def test_a_pick_is_kept_when_a_suggestion_is_tapped(phone, address):
    page = ready(phone(address))
    menu(page).select_option("lanternfall/2")
    page.get_by_label("Search the rulings").fill("spell on a wagon")
    suggestion = page.get_by_role("option").filter(has_text="cast on a wagon")
    expect(suggestion).to_contain_text("Not confirmed for 2")
    expect(follow(page, suggestion).locator("main")).to_contain_text("Not confirmed for 2")
    expect(menu(page)).to_have_value("lanternfall/2")


@pytest.mark.parametrize("name", ["Confrontation", "The Very Long War of the Seven Harbours"])
def test_the_edition_is_not_cut_off_on_a_narrow_phone(phone, library, name):
    library.drop("tide/pack.yml", f"format: 1\nname: {name}\n")
    for edition in ("3", "3.5"):
        library.add(faq((f"Do oars float in {edition}?", "Yes.")), edition=edition)
    with library.serving() as served:
        page = ready(phone(served, "search?game=tide&edition=3.5", width=320))
        room = menu(page).bounding_box()
        needed = menu(page).evaluate("menu => { menu.style.maxWidth = 'none'; return menu.offsetWidth }")
        assert needed <= room["width"] + 1 <= 320 - room["x"]
        assert menu(page).evaluate("menu => menu.selectedOptions[0].text").endswith(" 3.5")


@pytest.mark.parametrize("path", ["search?q=lamp+thrown&game=lanternfall&edition=2", "r/{}", "r/{}#show"])
def test_a_yes_or_no_is_below_its_question_and_no_larger(phone, address, club, path):
    page = ready(phone(address, path.format(club.entry("lamp be thrown", version="2")["id"])))
    question, verdict = page.locator(".card .question p"), page.locator(".card .verdict")
    sizes = [part.evaluate("part => parseFloat(getComputedStyle(part).fontSize)") for part in (verdict, question)]
    assert sizes[0] <= sizes[1]
    assert question.bounding_box()["y"] < verdict.bounding_box()["y"]


def test_the_players_are_shown_the_call_of_this_event_first(phone, address, club):
    ruling = club.entry("rain put out", version="1")["id"]
    page = ready(phone(address, f"r/{ruling}?event=lanternfall/summer#show"))
    call, overridden = (page.locator("main .question", has_text=words) for words in ("douse", "put out"))
    assert call.bounding_box()["y"] < overridden.bounding_box()["y"]
    assert call.bounding_box()["height"] > overridden.bounding_box()["height"]
