"""Two judges' phones and a player's, in Chromium."""

import io
import sqlite3
from contextlib import closing

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from kb.team.calls import calls_of
from kb.team.store import TeamStore
from tests.driver import follow, go, ready
from tests.judges import EVENT, eventually, tournament

HERE = f"e/{EVENT}"


@pytest.fixture
def cup(tmp_path):
    return tournament(tmp_path)


def scan(code):
    return zxingcpp.read_barcode(Image.open(io.BytesIO(code.screenshot()))).text


def press(page, name):
    return follow(page, page.get_by_role("button", name=name))


def invite(head, name):
    go(head, f"{HERE}/team").get_by_label("Name").fill(name)
    return scan(press(head, "Show their QR code").get_by_role("img", name="QR code of the invitation"))


def search(page, query):
    page.get_by_label("Search the rulings").fill(query)
    return press(page, "Search").locator("main")


def record(page, call, question=None):
    if not page.get_by_label("The call").is_visible():
        page.get_by_text("Record a call", exact=True).click()
    if question:
        page.get_by_label("The question").fill(question)
    page.get_by_label("The call").fill(call)
    page.get_by_role("button", name="Record the call").click()
    return page.locator("form[data-record] [role=status]")


def answers(cup):
    return [call.answer for call in calls_of(TeamStore(cup.sources), EVENT)]


def forgive(phone, *expected):
    """Chromium logs each refusal and each request that had no signal."""
    phone.errors[:] = [error for error in phone.errors if not any(words in str(error) for words in expected)]


def test_invite_record_approve_and_revoke(cup, phone):
    with cup.serving("--edit") as site:
        hall = site.replace("127.0.0.1", "127.0.0.2")
        head = ready(phone(site, f"{HERE}/poster", 1280))
        follow(head, head.get_by_role("link", name="Open the event to the hall’s network"))
        head.get_by_label("This computer’s address").fill("127.0.0.2")
        follow(press(head, "Open to the hall’s network"), head.get_by_role("link", name="The poster"))
        player = ready(phone(hall, scan(head.get_by_role("img", name="QR code"))))
        assert player.url == f"{hall}/{HERE}"

        used = invite(head, "North")
        north = press(ready(phone(hall, used)), "Sign in as North")
        south = press(ready(phone(hall, invite(head, "South"))), "Sign in as South")
        expect(phone(hall, used).locator("main")).to_contain_text("This invitation does not work")
        late = ready(phone(hall, invite(head, "West")))
        with closing(sqlite3.connect(TeamStore(cup.sources).path)) as db, db:
            db.execute("UPDATE invitations SET until = until - 601")
        expect(press(late, "Sign in as West").locator("main")).to_contain_text("This invitation does not work")

        search(north, "can a zebra cross a rope bridge")
        go(head, f"{HERE}/log")
        north.get_by_text("Record a call", exact=True).click()
        north.get_by_label("Table").fill("7")
        expect(record(north, "No. The <b>ropes</b> snap.")).to_contain_text("players once it is approved")
        expect(search(south, "zebras on rope bridges")).to_contain_text("No. The <b>ropes</b> snap.")
        expect(south.locator(".call")).to_contain_text("North · table 7")
        expect(search(player, "zebras on rope bridges")).not_to_contain_text("snap")
        expect(player.get_by_text("Record a call")).to_have_count(0)

        press(follow(head, head.get_by_role("link", name="Show it")), "Approve")
        expect(search(player, "zebras on rope bridges")).to_contain_text("No. The <b>ropes</b> snap.")

        press(go(head, f"{HERE}/team"), "Revoke South")
        expect(record(south, "Yes.")).to_contain_text("Not recorded. You are not signed in")
        expect(south.locator(".unsent")).to_contain_text("zebras on rope bridges Yes.")
        assert answers(cup) == ["No. The <b>ropes</b> snap."]
        south.on("dialog", lambda dialog: dialog.accept())
        south.get_by_role("button", name="Discard").click()
        expect(south.locator(".unsent")).to_have_count(0)
        for page in (head, north, south, player):
            page.close()
    forgive(phone, "403")


def signed_in(cup, phone, site, *options, **browser):
    cup.ok("team open", EVENT, "--public-url", site)
    link = cup.ok("team invite", EVENT, "North", *options).stdout.strip()
    page = phone(site, link, **browser)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in as North").click()
    return page


def test_a_revoked_judges_call_waits_for_them_and_is_not_sent_as_the_next_judges(cup, phone):
    def sign_in(name):
        page.goto(cup.ok("team invite", EVENT, name).stdout.strip())
        press(ready(page), f"Sign in as {name}")

    with cup.serving() as site:
        page = ready(signed_in(cup, phone, site))
        cup.ok("team revoke", EVENT, "North")
        expect(record(page, "Only at dusk.", "Can a zebra cross?")).to_contain_text("Not recorded")
        sign_in("South")
        expect(page.locator(".unsent")).to_contain_text("Only at dusk. Refused: North wrote this call")
        expect(record(page, "Never.", "Can a yak cross?")).to_contain_text("Recorded")
        assert answers(cup) == ["Never."]
        sign_in("north")
        expect(page.locator(".unsent")).to_have_count(0)
        made = [(call.judge, call.answer) for call in calls_of(TeamStore(cup.sources), EVENT)]
        assert made == [("South", "Never."), ("north", "Only at dusk.")]
        page.close()
    forgive(phone, "400", "403")


def test_a_call_made_offline_is_sent_once_although_the_first_reply_is_lost(cup, phone):
    with cup.serving() as site:
        judge = ready(signed_in(cup, phone, site, service_workers="block"))
        ruling = cup.entry("blown underwater", edition="1")["id"]
        go(judge, f"r/{ruling}").context.set_offline(True)
        expect(record(judge, "It makes bubbles.", "And in a pond?")).to_contain_text("kept on this phone")
        expect(judge.locator(".unsent")).to_contain_text("1 call is kept on this phone")
        assert answers(cup) == []
        judge.get_by_label("Search the rulings").fill("can a zebra cross")
        judge.get_by_role("button", name="Search").click()
        expect(judge.get_by_label("The question")).to_have_value("can a zebra cross")

        def lose_the_reply(route):
            if route.request.method == "POST":
                route.fetch()
                return route.fulfill(body="<h1>Log in to the hotel's Wi-Fi</h1>")
            return route.continue_()

        judge.route("**/calls.json", lose_the_reply)
        with judge.expect_response(lambda reply: reply.request.method == "POST"):
            judge.context.set_offline(False)
        expect(judge.locator(".unsent")).to_be_visible()
        judge.unroute_all(behavior="wait")
        expect(go(judge, "").locator(".unsent")).to_have_count(0)
        assert [(call.answer, call.ruling) for call in calls_of(TeamStore(cup.sources), EVENT)] == [
            ("It makes bubbles.", ruling)
        ]
        judge.close()
    forgive(phone, "ERR_INTERNET_DISCONNECTED")


@pytest.mark.parametrize("once_saved", [False, True])
def test_a_search_keeps_the_form_while_the_site_is_down_and_the_phone_is_online(cup, phone, once_saved):
    with cup.serving() as site:
        judge = ready(signed_in(cup, phone, site))
        if once_saved:
            judge.on("dialog", lambda dialog: dialog.accept())
            judge.get_by_role("button", name="for offline").click()
            judge.get_by_role("button", name="Remove").click(timeout=60_000)
            expect(judge.get_by_role("button", name="for offline")).to_be_visible(timeout=20_000)
    judge.get_by_label("Search the rulings").fill("can a zebra cross")
    judge.get_by_role("button", name="Search").click()
    expect(judge.locator("form[data-record]")).to_contain_text("nothing was searched")
    expect(judge.get_by_label("The question")).to_have_value("can a zebra cross")
    expect(record(judge, "Only at dusk.")).to_contain_text("kept on this phone")
    with cup.serving("--port", site.rpartition(":")[2]):
        expect(judge.locator(".unsent")).to_have_count(0, timeout=30_000)
        expect(search(judge, "can a zebra cross")).to_contain_text("Only at dusk.")
        judge.close()
    forgive(phone, "ERR_")


def test_a_call_is_made_on_a_saved_copy_and_sent_after_a_restart(cup, phone):
    with cup.serving() as site:
        judge = ready(signed_in(cup, phone, site, "--head"))
        judge.get_by_role("button", name="for offline").click()
        expect(judge.locator(".save [role=status]")).to_contain_text("Saved", timeout=60_000)
        team = go(judge.context.new_page(), f"{HERE}/team")
    search(judge, "can a zebra cross a rope bridge")
    expect(record(judge, "No.")).to_contain_text("kept on this phone")
    with cup.serving("--port", site.rpartition(":")[2]):
        expect(judge.locator(".unsent")).to_have_count(0, timeout=30_000)
        assert eventually(lambda: answers(cup)) == ["No."]
        team.get_by_label("Name").fill("South")
        expect(press(team, "Show their QR code").locator("h1")).to_have_text("For South")
        judge.close()
    forgive(phone, "ERR_")


def test_a_filed_call_and_its_ruling_lead_to_each_other_and_a_new_call_replaces_it(cup, phone):
    def filed(place):
        return eventually(lambda: calls_of(TeamStore(cup.sources), EVENT)[place].house_ruling)

    with cup.serving() as site:
        head = ready(signed_in(cup, phone, site, "--head"))
        ruling = cup.entry("blown underwater", edition="1")["id"]
        expect(record(go(head, f"r/{ruling}"), "It makes bubbles.", "And in a pond?")).to_contain_text("Recorded")
        first = filed(0)
        call = go(head, f"r/{ruling}").locator(".shown .beside.house")
        expect(call).to_contain_text("It makes bubbles.")
        follow(head, call.get_by_role("link", name="Also at this event"))
        assert first in head.url
        expect(head.locator(f".shown .more a[href*='{ruling}']")).to_be_visible()

        head.get_by_text("Record a call", exact=True).click()
        head.get_by_label("It overrides this ruling").check()
        expect(record(head, "It stays silent.", "What of shallow water?")).to_contain_text("Recorded")
        filed(1)
        expect(go(head, f"r/{first}").locator(".holding")).to_contain_text("It stays silent.")
        expect(head.locator("article.set-aside")).to_contain_text("Overridden at this event")
        expect(go(head, f"r/{ruling}").locator(".shown")).to_contain_text("It stays silent.")
        expect(head.locator(".shown")).not_to_contain_text("bubbles")
        found = search(head, "and in a pond").inner_text()
        assert found.index("It stays silent.") < found.index("It makes bubbles.")
        head.close()


def test_a_call_needs_no_javascript(cup, phone):
    with cup.serving() as site:
        judge = signed_in(cup, phone, site, java_script_enabled=False)
        with judge.expect_navigation():
            record(judge, "No.", "Can a zebra cross?")
        expect(judge.locator(".call")).to_contain_text("Can a zebra cross?")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_judges_pages_fit_a_phone_and_are_accessible(cup, phone, scheme):
    with cup.serving() as site:
        head = ready(signed_in(cup, phone, site, "--head", color_scheme=scheme, bypass_csp=True, width=320))
        expect(record(head, "No. " + "Long" * 40, "Can a zebra cross?")).to_contain_text("Recorded")
        search(head, "juggling penguins")
        link = invite(head, "South")
        for path in (None, link, HERE, f"{HERE}/calls", f"{HERE}/log", f"{HERE}/team", "search?q=zebra"):
            page = go(head, path) if path else head
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
            assert Axe().run(page).response["violations"] == [], path
        head.close()
