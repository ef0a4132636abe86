"""One sign-in: invitations, roles and devices."""

import re
from html import unescape

from tests.desk import BARGE, PUBLIC, Browser, Club
from tests.driver import client_of, faq


def link_on(browser):
    return unescape(re.search(r"<textarea readonly[^>]*>([^<]*)", browser.reply.text)[1])


def test_nothing_is_writable_until_someone_is_invited_and_the_first_is_the_owner(tmp_path):
    club = Club(tmp_path)
    club.drop("site.yml", "format: 1\nasking: true\n")
    with club.running():
        stranger = Browser(club)
        for path in ("/desk", "/desk/people", "/edit", "/ask", "/sign-in"):
            assert (stranger.get(path).status_code, stranger.post(path).status_code) == (404, 404), path
        assert not re.search("Ask the rules team|sign-in", stranger.get("/search?q=fog").text)
        assert not (club.sources / ".team").exists()
        assert "https://" in club.fails("people invite", "Olga", "--public-url", "http://club.example")
        owner = club.person("Olga")
        assert "Give the team’s name" in owner.sees
        assert "Ask the rules team" in stranger.get("/search?q=fog").text
        club.invitation("Arun")
        assert club.ok("people list").stdout == "Olga: owner. Devices: 1\nArun: author. Devices: 0\n"

        # The last owner is not lost by accident, even if another is invited.
        owner.open("/desk/people")
        assert "Ivo" in owner.press("Invite", name="Ivo", role="owner").text
        owner.open("/desk/people")
        owner.press("Invite", name="Bea", role="author")
        assert "would be signed out" in owner.open(link_on(owner)).text
        assert "no owner who is signed in" in owner.press("Sign in as Bea").text
        assert "Change that role first" in owner.submit("/desk/people", person="2", role="author", game="harbour").text
        assert owner.submit("/desk/people", person="1", role="editor").status_code == 400
        owner.open("/desk/people")
        owner.press("Remove Olga")
        assert "no owner who is signed in" in owner.press("Remove").text
        assert "no owner who is signed in" in club.fails("people revoke", "olga")
        owner.open("/desk/account")
        assert "last one on which an owner" in owner.press("Sign out").text
        assert owner.get("/desk/people").status_code == 200
        club.ok("people revoke", "Olga", "--keep-role")
        assert owner.get("/desk/people").status_code == 403
        assert club.person("Olga").get("/desk/people").status_code == 200


def test_without_https_a_sign_in_to_the_site_counts_for_nothing(tmp_path):
    club = Club(tmp_path)
    with club.running():
        owner, link = club.person("Olga"), club.invitation("Edna", "editor")
    with club.serving() as site, client_of(site) as plain:
        refused = plain.get("/edit", headers={"cookie": f"judge={owner.cookies['judge']}"})
        assert (refused.status_code, "begins with https://" in refused.text) == (403, True)
        assert plain.post(link.replace(PUBLIC, site)).status_code == 403
    assert club.sql("SELECT count(*) FROM invitations") == [(1,)]


def test_an_invitation_works_once_as_a_link_or_as_a_pasted_code(desk):
    desk.owner.open("/desk/people")
    desk.owner.press("Invite", name="Pia", role="editor", game="harbour")
    link, app = link_on(desk.owner), Browser(desk)
    assert "<svg" in desk.owner.reply.text
    assert Browser(desk).open(link).status_code == 200
    app.open("/sign-in")
    assert app.press("Sign in", code="wrong").status_code == 403
    reply = app.press("Sign in", code=f" {link.rpartition('/')[2]}\n")
    assert (reply.url.path, "Write a ruling" in app.sees) == ("/rulings/desk", True)
    assert {"HttpOnly", "Secure", "Path=/rulings/"} <= set(reply.history[0].headers["set-cookie"].split("; "))
    assert Browser(desk).open(link).status_code == 403
    assert link.rpartition("/")[2].encode() not in (desk.sources / ".team/team.db").read_bytes()


def test_inviting_again_keeps_the_role_and_each_device_can_be_revoked(desk):
    laptop = desk.person("Quinn", "editor")
    desk.owner.open("/desk/people")
    assert "keeps their role" in desk.owner.press("Invite", name="quinn", role="judge").text
    phone, tablet = Browser(desk), Browser(desk)
    phone.submit(link_on(desk.owner))
    laptop.open("/desk/account")
    laptop.press("Add a device")
    tablet.submit(link_on(laptop))
    assert [own.get("/edit").status_code for own in (laptop, phone, tablet)] == [200, 200, 200]
    desk.owner.open("/desk/people")
    desk.owner.press("Sign out Quinn")
    assert [own.get("/edit").status_code for own in (laptop, phone, tablet)] == [403, 200, 200]
    desk.owner.press("Remove Quinn")
    desk.owner.press("Remove")
    assert [own.get("/edit").status_code for own in (phone, tablet)] == [403, 403]
    desk.invitation("Quinn", "owner")
    assert phone.get("/desk").status_code == 403


def test_a_sign_in_lasts_while_it_is_used(desk):
    used = desk.person("Rae", "author")

    def let_pass(days):
        shift = f"used = used - {days * 86400}, until = until - {days * 86400}"
        desk.sql(f"UPDATE sign_ins SET {shift} WHERE person = (SELECT id FROM people WHERE name = 'Rae')")
        return used.get("/desk").status_code

    assert [let_pass(80), let_pass(80), let_pass(91)] == [200, 200, 403]


def test_an_invitation_to_an_event_opens_nothing_else_even_in_an_owners_name(desk):
    desk.editor.open("/edit/events/harbour/cup/hall")
    assert f"open at {PUBLIC}" in re.sub("</?b>", "", desk.editor.press("Open it to judges").text)
    desk.editor.open("/e/harbour/cup/team")
    desk.editor.press("Show their QR code", name="Olga")
    phone = Browser(desk)
    phone.submit("/sign-in", code=link_on(desk.editor))
    assert [phone.get(path).status_code for path in ("/e/harbour/cup/calls", "/e/harbour/cup/log")] == [200, 403]
    assert [phone.get(path).status_code for path in ("/desk", "/desk/people", "/desk/account", "/edit")] == [403] * 4
    desk.editor.open("/e/harbour/cup/team")
    desk.editor.press("Revoke Olga")
    assert (phone.get("/e/harbour/cup/calls").status_code, desk.owner.get("/desk/people").status_code) == (403, 200)
    judge = desk.person("Jo", "judge", "harbour")
    assert "Harbour Cup" in judge.sees
    assert judge.submit("/e/harbour/cup/calls.json", question="Is it?", answer="Yes.").json()["status"] == "waiting"


def test_an_editor_adds_fixes_and_undoes_a_document_from_afar_and_only_for_their_game(desk):
    editor = desk.person("Lena", "editor", "lanternfall")
    editor.open("/edit")
    address, fields = editor.form("Read the file")
    text = faq(("Do moths carry lamps?", "No."), ("Do bats?", "Yes.")) + "<!--" + "padding " * 50_000 + "-->"
    editor.reply = editor.post(address, data={"csrftoken": fields["csrftoken"]}, files={"file": ("moths.md", text)})
    assert editor.post(address, data={"csrftoken": "guess"}, files={"file": ("moths.md", text)}).status_code == 403
    assert "not an editor of Harbour" in editor.press("Continue", game="Harbour", edition="1", title="Moths").text
    editor.press("Continue", game="Lanternfall", edition="1", title="Moths")
    editor.press("Show", place="add")
    assert "Published." in editor.press("Publish").text
    assert editor.get("/search.json?q=moths").json()["results"][0]["document_title"] == "Moths"
    assert "harbour" not in editor.get("/edit/library").text.partition("<main")[2]
    editor.open("/edit/undo", publication=editor.form("Undo")[1]["publication"])
    assert "Undone." in editor.press("Undo").text
    desk.owner.open("/desk/log")
    assert "Lena: Undid the publishing of Moths" in desk.owner.sees
    assert "Invited" not in editor.get("/desk/log").text
    large = {"file": ("moths.md", text)}
    assert [own.post("/edit", files=large).status_code for own in (desk.author, Browser(desk))] == [413, 413]


def test_the_second_to_change_one_thing_is_told_and_can_still_save(desk):
    for path, button, field in (
        ("/edit/library/lanternfall", "Rename", "name"),
        ("/edit/library/harbour/rules-1", "Save", "title"),
        ("/edit/events/harbour/cup", "Save the event", "name"),
    ):
        desk.owner.open(path)
        desk.editor.open(path)
        assert desk.owner.press(button, **{field: "Theirs"}).status_code == 200
        assert desk.editor.press(button, **{field: "Mine"}).status_code == 409
        assert "Theirs" in desk.editor.sees
        desk.editor.press("Save mine instead")
        assert 'value="Mine"' in desk.owner.get(path).text


def test_a_form_from_another_site_is_refused(desk):
    before = desk.sql("SELECT * FROM drafts")
    assert desk.editor.post("/desk/drafts/1/publish", data=BARGE).status_code == 403
    for path in (desk.invitation("Tom"), "/ask"):
        sent = {"question": "Why?", "play": "harbour/1"}
        assert Browser(desk).post(path, data=sent, headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert desk.sql("SELECT * FROM drafts") == before
