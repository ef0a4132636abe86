"""A copy of the site, made before a coming version's first day, goes by the reader's own calendar."""

import pytest
from playwright.sync_api import expect

from tests.driver import go
from tests.pipeline.test_dates import with_coming_version
from tests.web.copies.test_offline import copy_of_tide

DAYS = {"2026-07-31T23:00": "No, never.", "2026-08-01T00:30": "Yes, always."}


def check_each_day(page, barge):
    for time, answer in DAYS.items():
        page.clock.set_fixed_time(f"{time}+12:00")
        expect(go(page, f"r/{barge}").locator(".entry.card")).to_contain_text(answer)
        expect(page.get_by_text("This changes on 1 August")).to_have_count(int(answer == "No, never."))
        expect(go(page, "search?q=barge+ram+pier&game=tide").locator("main .entry").first).to_contain_text(answer)
    go(page, "e/tide/cup")
    expect(go(page, f"r/{barge}").locator(".entry.card")).to_contain_text("No, never.")


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_coming_version_counts_from_its_day(phone, library, calendar, is_saved):
    barge = with_coming_version(library).entry("barge", version="1")["id"]
    with copy_of_tide(phone, library, is_saved, timezone_id="Pacific/Auckland") as page:
        check_each_day(page, barge)
