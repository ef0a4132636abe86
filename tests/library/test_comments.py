"""Whatever rewrites a file keeps the comments that someone wrote in it."""

import re

import pytest
import yaml

from kb.library.commented_yaml import with_data
from kb.library.files import TextLoader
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


BY_HAND = """---
# Café “Ebbe”
format: 1
name:   'Cup'   # for now

editions:
    1.10: {}  # the blue box
    2:
        rulebook: 1.10
rulings:
- text: >
    Hats
    stay on.

# the second day
-   # asked twice
    date: &day 2026-04-18
    about: [Oars, Nets]
- date: *day
# The end
"""


def edited(text, change):
    data = yaml.load(text, TextLoader)
    change(data)
    written = with_data(text, data)
    assert yaml.load(written, TextLoader) == data
    return written


@pytest.mark.parametrize(
    ("change", "old", "new", "moved"),
    [
        (lambda data: None, "", "", ""),
        (lambda data: data.update(name="Cup #2"), "name:   'Cup' ", "name: 'Cup #2' ", ""),
        (lambda data: data.update(name="A\nB"), "name:   'Cup'   # for now", "name: |-\n  A\n  B", "# for now\n"),
        (lambda data: data.update(game="tide"), "# The end", "game: tide\n# The end", ""),
        (lambda data: data["editions"].pop("1.10"), "    1.10: {}  # the blue box\n", "", "# the blue box\n"),
        (lambda data: data["editions"]["2"].update(rulebook="one"), "rulebook: 1.10", "rulebook: one", ""),
        (lambda data: data["editions"].update(new={}), "rulings:", "    new: {}\nrulings:", ""),
        (lambda data: data["rulings"].pop(0), "- text: >\n    Hats\n    stay on.\n", "", ""),
        (lambda data: data["rulings"].insert(0, {"text": "No"}), "rulings:\n", "rulings:\n- text: 'No'\n", ""),
        (lambda data: data["rulings"].append({"text": "Row."}), "# The end", "- text: Row.\n# The end", ""),
    ],
)
def test_an_edit_leaves_every_other_character_as_it_was(change, old, new, moved):
    assert edited(BY_HAND, change) == BY_HAND.replace(old, new) + moved


def test_a_key_that_is_written_again_goes_to_the_end():
    text = "a: 1\nb: 2  # stays\nc: 3\n"
    assert edited(text, lambda data: data.update(a=data.pop("a"))) == "b: 2  # stays\nc: 3\na: '1'\n"


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ('{"format": 1, "name": "Cup"}  # in braces', lambda data: data.update(game="tide")),
        (BY_HAND, lambda data: data["rulings"].pop(1)),  # with the anchor that the next one needs
        ("name: Cup\n    # indented\n", lambda data: data.update(name="Two\nlines")),
    ],
)
def test_a_layout_that_cannot_be_edited_in_place_keeps_its_data_and_comments(text, change):
    assert sorted(comments_in(edited(text, change))) == sorted(comments_in(text))
