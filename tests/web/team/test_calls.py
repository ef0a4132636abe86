"""A team at work, on a real server."""

import csv
import io
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta

import httpx
import pytest

from tests.driver import unpacked
from tests.judges import EVENT, OTHER, Phone, eventually, player, signed_in, tournament

HERE = f"/e/{EVENT}"


@pytest.fixture
def cup(tmp_path):
    scratch = tournament(tmp_path)
    with scratch.serving() as scratch.site:
        scratch.ok("team open", EVENT, "--public-url", scratch.site)
        scratch.head = signed_in(scratch, scratch.site, "Head", "--head")
        scratch.judge = signed_in(scratch, scratch.site, "North")
        yield scratch


def log(cup):
    return list(csv.DictReader(io.StringIO(cup.head.get(f"{HERE}/log.csv").content.decode("utf-8-sig"))))


def test_a_call_reaches_judges_at_once_and_players_when_approved_and_then_gets_a_link(cup):
    colleague, visitor = signed_in(cup, cup.site, "South"), player(cup.site)
    call = cup.judge.record().json()
    assert call["status"] == "waiting"
    found = colleague.finds("wagons on rope bridges")
    assert all(words in found for words in ("not yet approved", "The ropes snap", "North · table 7 · round 2"))
    assert "ropes snap" not in colleague.finds("brass horn underwater")
    assert "ropes snap" not in visitor.finds("wagons on rope bridges") + visitor.sees(HERE)
    assert "ropes snap" not in visitor.get("/search.json", params={"q": "rope bridge", "event": EVENT}).text

    cup.head.submit(f"{HERE}/log", approve=call["call"])
    for page in (visitor.finds("wagons on rope bridges"), visitor.sees(HERE)):
        assert ("House ruling, not official" in page, "The ropes snap" in page, "North" in page) == (True, True, False)

    ruling = eventually(lambda: log(cup)[0]["house_ruling"])
    assert visitor.get(f"/r/{ruling}.json").json()["answer"] == "No. The ropes snap."
    assert colleague.finds("wagons on rope bridges").count("The ropes snap") == 1
    assert "# Hall B" in (cup.sources / "cup.event.yml").read_text()

    cup.head.submit(f"{HERE}/log", withdraw=call["call"])
    eventually(lambda: "ropes snap" not in visitor.finds("wagons on rope bridges"))
    assert "Withdrawn" in visitor.sees(f"/r/{ruling}")


def test_an_event_may_show_calls_at_once(cup):
    cup.head.submit(f"{HERE}/team", approval="at-once")
    assert cup.judge.record().json()["status"] == "approved"
    assert "The ropes snap" in player(cup.site).finds("rope bridge")
    assert "The ropes snap" not in Phone(cup.site).sees("/search", q="rope bridge", event=OTHER)


def test_a_call_made_on_a_ruling_is_shown_with_it_even_if_the_page_was_kept(cup):
    ruling, visitor = cup.entry("blown underwater", edition="1")["id"], player(cup.site)
    assert "bubbles" not in visitor.sees(f"/r/{ruling}")
    cup.head.record(question="And in a pond?", answer="It only makes bubbles.", ruling=ruling, overrides="on")
    assert "only makes bubbles" in visitor.sees(f"/r/{ruling}")
    found = visitor.finds("brass horn underwater")
    assert found.index("only makes bubbles") < found.index("In place of") < found.index("In the library")
    house_ruling = eventually(lambda: log(cup)[0]["house_ruling"])
    assert visitor.get(f"/r/{house_ruling}.json").json()["overrides"] == [ruling]


def test_a_call_stays_on_top_as_a_house_ruling_and_is_folded_where_it_is_only_related(cup):
    def check():
        assert re.search("Similar calls.*Nobody:.*In the library", cup.judge.finds("dogged model"))
        page = cup.judge.finds("dogged model slain")
        assert ("1 call at this event may be related" in page, "Similar calls" in page) == (True, False)

    cup.head.record(question="Who hears it?", answer="Nobody: a brass horn is too loud for a dogged model in fog.")
    check()
    eventually(lambda: log(cup)[0]["house_ruling"])
    check()


def test_a_call_that_is_sent_twice_is_recorded_once_and_keeps_its_time(cup):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda age: cup.judge.record(key="k", age=age).json()["call"], range(7200, 7204)))
    assert len(set(replies)) == len(log(cup)) == 1
    age = datetime.now().astimezone() - datetime.fromisoformat(log(cup)[0]["time"])
    assert timedelta(hours=2) <= age < timedelta(hours=3)
    cup.judge.record(key="k", answer="Yes, on second thoughts.")
    assert len(log(cup)) == 2


def test_only_signed_in_judges_unanswered_questions_are_kept(cup):
    player(cup.site).finds("juggling penguins")
    Phone(cup.site).sees("/search", q="juggling walruses", event=EVENT)
    for query in ("juggling zebras", "Juggling  zebras?", "brass horn underwater"):
        cup.judge.finds(query)
    page = cup.head.sees(f"{HERE}/log")
    assert "found no ruling 1 juggling zebras North" in page
    assert "2 times" in page
    assert not re.search(b"penguin|walrus|underwater", (cup.sources / ".team/team.db").read_bytes())

    form = re.search(r'href="([^"]*)">Make a house ruling', cup.head.get(f"{HERE}/log").text)[1]
    assert 'name="asked" value="juggling zebras"' in cup.head.get(form).text
    cup.head.record(question="May a zebra be juggled?", answer="Never.", asked="juggling zebras")
    assert "found no ruling 0" in cup.head.sees(f"{HERE}/log")
    assert "Never." in player(cup.site).finds("juggling zebras")


def test_a_judges_words_stay_text(cup):
    markup = '<img src=x onerror="alert(1)">'
    judge = signed_in(cup, cup.site, f"={markup}")
    judge.finds(f"zebra {markup}")
    said = {"question": f"=1+1 rope {markup}", "answer": f"@SUM(A1) {{{{ 7 * 7 }}}}\n- x: #y {markup}", "table": "+<b>"}
    call = judge.record(**said).json()["call"]
    pages = [f"{HERE}/log", f"{HERE}/calls", f"{HERE}/team", HERE, "/search?q=rope+img"]
    assert not any("<img src=x" in cup.head.get(page).text for page in pages)
    assert all(markup in cup.head.sees(page) for page in pages[:3])
    (row,) = log(cup)
    assert [row[name][:2] for name in ("judge", "table", "question", "call")] == ["'=", "'+", "'=", "'@"]
    assert cup.ok("team log", EVENT).stdout_bytes == cup.head.get(f"{HERE}/log.csv").content
    cup.head.submit(f"{HERE}/log", approve=call)
    ruling = eventually(lambda: log(cup)[0]["house_ruling"])
    assert cup.head.get(f"/r/{ruling}.json").json()["answer"] == said["answer"]
    assert "<img src=x" not in cup.head.get(f"/r/{ruling}").text


def test_an_invitation_works_once_and_not_for_long(cup):
    link = cup.head.invite("East")
    assert [Phone(cup.site).get(link).status_code for _ in range(2)] == [200, 200]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: Phone(cup.site).post(link, follow_redirects=False), range(4)))
    assert sorted(reply.status_code for reply in replies) == [303, 403, 403, 403]
    (cookie,) = [reply.headers["set-cookie"] for reply in replies if reply.status_code == 303]
    assert cookie.endswith("HttpOnly; SameSite=Lax")
    link = cup.head.invite("West")
    with closing(sqlite3.connect(cup.sources / ".team/team.db")) as db, db:
        db.execute("UPDATE invitations SET until = until - 601")
    assert "This invitation does not work" in Phone(cup.site).join(link).text


def test_a_promotion_moves_a_judge_to_another_phone_and_the_old_one_gains_nothing(cup):
    link, new = cup.head.invite("north", head="on"), Phone(cup.site)
    assert cup.judge.get(f"{HERE}/log").status_code == 403
    new.join(link)
    assert (new.get(f"{HERE}/log").status_code, cup.judge.record().status_code) == (200, 403)


def test_a_judge_who_is_invited_again_keeps_their_rank_and_each_phone_can_be_signed_out(cup):
    cup.judge.join(cup.head.invite("north", head="on"))
    new = Phone(cup.site)
    new.join(cup.head.invite("North"))
    assert [phone.get(f"{HERE}/log").status_code for phone in (cup.judge, new)] == [200, 200]
    team = cup.head.get(f"{HERE}/team").text
    cup.head.submit(f"{HERE}/team", device=re.search(r'name="device" value="(\d+)"', team)[1])
    assert [phone.record().status_code for phone in (cup.judge, new)] == [403, 200]
    cup.head.submit(f"{HERE}/team", demote=re.search(r'name="demote" value="(\d+)"', team)[1])
    assert (new.get(f"{HERE}/log").status_code, new.record().status_code) == (403, 200)


def test_one_phone_may_judge_two_events(cup):
    cup.ok("team open", OTHER, "--public-url", cup.site)
    cup.judge.join(cup.ok("team invite", OTHER, "North").stdout.strip())
    assert [cup.judge.get(f"/e/{event}/calls").status_code for event in (EVENT, OTHER)] == [200, 200]


def test_a_closed_event_takes_no_calls_and_keeps_its_log(cup):
    cup.judge.record()
    link = cup.head.invite("East")
    cup.ok("team close", EVENT)
    assert cup.judge.record(key="2").json() == cup.head.record().json() == {"error": "This event is closed to judges."}
    assert "ropes snap" not in cup.judge.finds("rope bridge")
    assert len(log(cup)) == 1
    assert "not open to judges" in cup.fails("team invite", EVENT, "West")
    cup.ok("team open", EVENT, "--public-url", cup.site)
    assert (cup.judge.record(key="2").status_code, Phone(cup.site).get(link).status_code) == (200, 403)


def test_no_secret_and_no_waiting_call_is_stored_where_it_could_be_read(cup):
    link = cup.head.invite("East")
    cup.judge.record()
    cup.ok("site", cup.root / "www")
    secrets = [link.rpartition("/")[2], cup.head.cookies["judge"], cup.judge.cookies["judge"]]
    files = {path: path.read_bytes() for path in cup.root.rglob("*") if path.is_file()}
    files[cup.root / "www"] = unpacked(cup.root / "www")
    assert [path for path, content in files.items() if any(secret.encode() in content for secret in secrets)] == []
    assert [path.name for path, content in files.items() if b"ropes snap" in content] == ["team.db"]
    subprocess.run(["git", "init", "-q"], cwd=cup.sources, check=True)
    status = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=cup.sources, text=True)
    assert ("cup.event.yml" in status, ".team" in status) == (True, False)


def test_a_judges_browser_may_keep_the_scripts_and_none_of_the_pages(cup):
    assert cup.judge.get("/static/site.css").headers["cache-control"].startswith("public")
    assert "no-store" in cup.judge.get("/search?q=horn").headers["cache-control"]


def test_the_site_goes_on_if_the_judges_records_are_damaged(cup):
    with (cup.sources / ".team/team.db").open("r+b") as file:  # never empty, or the server might start it afresh
        file.write(b"not a database, by a long way" * 10)
    assert "underwater" in cup.judge.finds("brass horn underwater")
    reply = cup.judge.record()
    assert (reply.status_code, "can’t be used" in reply.json()["error"]) == (503, True)


def test_sign_ins_outlast_a_restart_under_a_sub_path(tmp_path):
    cup, public = tournament(tmp_path), "https://club.example/rulings"
    cup.ok("team open", EVENT, "--public-url", public)
    link = cup.ok("team invite", EVENT, "North").stdout.strip()
    with cup.serving("--public-url", public) as site:
        reply = Phone(site).post(link.replace("https://club.example", site), follow_redirects=False)
    assert reply.headers["location"] == f"/rulings{HERE}"
    cookie, *attributes = reply.headers["set-cookie"].split("; ")
    assert {"Path=/rulings/", "Secure"} <= set(attributes)
    with cup.serving("--public-url", public) as site:
        assert "Signed in as North" in Phone(site).get(f"/rulings{HERE}/calls", headers={"cookie": cookie}).text


def test_it_is_off_until_an_event_is_opened(tmp_path):
    cup = tournament(tmp_path)
    with cup.serving() as site:
        assert Phone(site).record().json() == {"error": "This event has not been opened to judges."}
    assert not (cup.sources / ".team").exists()
    assert "Give --public-url" in cup.fails("team open", EVENT)
    assert "no event 'lanternfall/fair'" in cup.fails("team open", "lanternfall/fair", "--public-url", site)
    assert "not open to judges" in cup.fails("team invite", EVENT, "North")


def is_listening(site):
    try:
        return Phone(site).get("/health").status_code == 200
    except httpx.TransportError:
        return False


def test_the_hall_gets_the_site_and_never_the_editing_pages(tmp_path):
    cup, page = tournament(tmp_path), f"/edit/events/{EVENT}/hall"
    with cup.serving("--edit") as site:
        laptop, hall = Phone(site), site.replace("127.0.0.1", "127.0.0.2")
        laptop.headers["origin"] = site
        assert "No phone can open this poster’s address yet" in laptop.sees(f"{HERE}/poster")
        assert not is_listening(hall)
        for wrong, cause in (("0.0.0.0", "no phone can open"), ("my laptop", "such as"), ("127.0.0.1", "is taken")):
            assert cause in laptop.post(page, data={"address": wrong}).text
        assert not (cup.sources / ".team").exists()

        laptop.post(page, data={"address": "127.0.0.2"})
        assert laptop.get(f"{HERE}/poster.json").json()["url"] == f"{hall}{HERE}"
        assert "No phone" not in laptop.sees(f"{HERE}/poster")
        judge = Phone(hall)
        judge.join(laptop.invite("North", head="on"))
        assert judge.record().status_code == 200
        assert "The ropes snap" in laptop.sees(f"{HERE}/log")
        judge.headers.update({"origin": site, "host": site.removeprefix("http://")})
        assert (judge.get("/edit").status_code, judge.submit(page, close="yes").status_code) == (404, 404)
        assert Phone(hall).get(f"{HERE}/log").status_code == 403
        foreign = laptop.post(f"{HERE}/invite", data={"name": "X"}, headers={"origin": "http://x.test", "cookie": ""})
        assert foreign.status_code == 403

    with cup.serving("--edit") as site:
        eventually(lambda: is_listening(hall))
        Phone(site).post(page, data={"close": "yes"}, headers={"origin": site})
        eventually(lambda: not is_listening(hall))
