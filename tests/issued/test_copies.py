"""A static site and a saved copy show a team's rulings as the server does, by the reader's own calendar."""

import pytest
from playwright.sync_api import expect

from tests.driver import go
from tests.issued.team import RAMMING
from tests.web.copies.test_offline import copy_of_tide

SPOKEN = "does the ferry pay when it bumps the dock"


def check_each_day(page, old):
    for day, has_come in (("2026-07-31", False), ("2026-08-01", True)):
        page.clock.set_fixed_time(f"{day}T12:00")
        answer = "stops beside" if has_come else "Yes, at full speed"
        for path in (f"r/{old}", "search?q=ram+pier+full+speed&game=tide"):
            expect(go(page, path).locator("main .entry").first).to_contain_text(answer)
        for path in ("s/tide-card-barge", "g/tide/rulings", "briefing?game=tide&edition=1&a=Barge&b=Pilot"):
            expect(go(page, path).get_by_text("stops beside")).to_have_count(int(has_come))
        expect(page.locator(".sources li", has_text="Harbour Council")).to_have_count(1)
        for path in ("new", "g/tide/new"):
            expect(go(page, path).get_by_text("Coming on 1 August")).to_have_count(int(not has_come))
            expect(page.get_by_role("link", name="Can a Ferry ram a pier?")).to_be_visible()
    expect(go(page, f"search?q={SPOKEN}&game=tide").locator("main .entry").first).to_contain_text("Pilots row free")


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_copy_has_them_from_their_day(phone, team, is_saved):
    old = team.official
    team.write("free", text="Pilots row free.", about="Pilot")
    team.write("ram", **RAMMING, overrides=old, about="Barge", date="2026-08-01")
    team.keep("tide-free", SPOKEN)
    with copy_of_tide(phone, team.library, is_saved) as page:
        check_each_day(page, old)
