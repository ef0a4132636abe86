"""Whatever rewrites a file keeps the comments that someone wrote in it."""

import re

from kb.text.yaml_comments import comments_in
from tests.driver import faq
from tests.volunteer import Volunteer

FAQ = faq(("Do oars float?", "Yes.\n\nMind the paint."), ("Is a bucket a weapon?", "No."))
EVENT = """# Top of the file
format: 1
name: "Cup #2"  # beside the name
game: tide
rulings:
  # over the first call
  - date: 2026-04-18  # inside it
    text: |  # after the bar
      Table #4 has no clock.
  # over the second call
  - {date: 2026-04-18, text: Hats stay on.}  # beside it
# End of the file
"""


def test_a_sign_inside_a_value_is_no_comment():
    assert comments_in(EVENT) == re.findall("# .*", EVENT)


def test_renaming_a_game_changes_only_the_name(library):
    library.drop("tide/faq.md", FAQ)
    text = "format: 3\n# Agreed with the league\nname: Tide  # for now\neditions:\n  1.10: {}\n"
    path = library.drop("tide/edits.yml", text)
    library.ok("rename", "tide", "Surf")
    assert path.read_text() == text.replace("Tide", "Surf")


def test_fixes_come_and_go_around_a_comment(library):
    volunteer, page = Volunteer(library, library.sources), "/edit/library/tide/faq-1/reading"
    volunteer.add(FAQ)
    volunteer.fix("bucket", "omit", page)
    (path,) = library.sources.glob("tide/edits.faq-1.*.yml")
    path.write_text(path.read_text().replace("kind: omit", "kind: omit  # the cook objects"))
    volunteer.fix("oars", "split", page, paragraph="2")
    for name in re.findall(r'name="remove" value="(.*?)"', volunteer.reply.text):
        volunteer.post(page, remove=name)
    assert path.read_text() == "format: 3\n# the cook objects\n"
    assert len(library.current()) == 2


def test_correcting_and_withdrawing_calls_loses_no_comment(library):
    library.drop("tide/faq.md", FAQ)
    path, page = library.drop("cup.event.yml", EVENT), "/edit/events/tide/cup"
    volunteer = Volunteer(library, library.sources)
    first, second = re.findall(r'name="withdraw" value="(.*?)"', volunteer.send("GET", page).text)
    volunteer.post(page, ruling=first, answer="Every table has a clock.", date="2026-04-18")
    volunteer.post(page, withdraw=second)
    assert [entry["text"] for entry in library.current() if entry["event"]] == ["Every table has a clock."]
    assert sorted(comments_in(path.read_text())) == sorted(comments_in(EVENT))
