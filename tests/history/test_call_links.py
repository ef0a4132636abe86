"""A house ruling's link stays with that call: by hand, in the editing pages, and from the judges' phones."""

import itertools
import os
import random

import pytest
import yaml

from kb.editing import house
from kb.model.written import WrittenRuling
from kb.team import calls, teams
from kb.team.filing import CallFiler
from kb.team.store import TeamStore
from tests.driver import faq
from tests.volunteer import Volunteer

EVENT, PAGE, DAY = "tide/cup", "/edit/events/tide/cup", "2026-05-02"
SEEDS = range(int(os.environ.get("KB_SEEDS", "1")))
CLIMBERS = ("horse", "house", "dwarf", "mule", "ogre", "goat", "golem", "wagon")


def write(library, rulings):
    library.drop(
        "cup.event.yml",
        yaml.safe_dump({"format": 1, "name": "Cup", "game": "tide", "edition": "1", "rulings": rulings}),
    )


class Event:
    """Calls that are much alike. Each has a question of its own, by which the test knows it."""

    def __init__(self, library, rng):
        library.add(faq(("Do oars float?", "Yes.")))
        write(library, [])
        self.library, self.rng, self.volunteer = library, rng, Volunteer(library, library.sources)
        self.store = TeamStore(library.sources)
        teams.open_event(self.store, EVENT, "https://club.example")
        questions = [f"Can a {who} climb a {what}?" for who, what in itertools.product(CLIMBERS, ("ladder", "mast"))]
        self.questions = iter(rng.sample(questions, len(questions)))
        self.answers = {}  # of the calls that stand, by question
        self.judged = {}  # the judges' calls, by question

    def rulings(self):
        return yaml.safe_load((self.library.sources / "cup.event.yml").read_text())["rulings"]

    def by_hand(self, leaving, corrected, arriving):
        """All in one save. The new call takes the place of the one that is withdrawn."""
        rulings = self.rulings()
        at = next((at for at, ruling in enumerate(rulings) if ruling["question"] == leaving), len(rulings))
        rulings[at : at + 1] = [{"date": DAY, "question": arriving}] if arriving else []
        write(self.library, [{**ruling, "answer": self.answers[ruling["question"]]} for ruling in rulings])
        self.volunteer.watcher.refresh()

    def in_the_pages(self, leaving, corrected, arriving):
        marks = {
            ruling["question"]: house.mark(WrittenRuling(**{**ruling, "date": str(ruling["date"])}))
            for ruling in self.rulings()
        }
        if leaving:
            self.volunteer.post(PAGE, withdraw=marks[leaving])
        for question in filter(None, (corrected, arriving)):
            said = {"question": question, "answer": self.answers[question], "date": DAY}
            self.volunteer.post(PAGE, ruling=marks.get(question, ""), **said)

    def by_judges(self, leaving, corrected, arriving):
        """Filed together. A judge withdraws only a judge's call, and corrects none."""
        self.in_the_pages(None if leaving in self.judged else leaving, corrected, None)
        if leaving in self.judged:
            calls.decide(self.store, EVENT, self.judged[leaving], "withdrawn")
        if arriving:
            said = {"question": arriving, "answer": self.answers[arriving]}
            self.judged[arriving] = calls.record(self.store, EVENT, "North", True, said).id
        CallFiler(self.store, self.volunteer.watcher).file()

    def change(self):
        standing, rng = list(self.answers), self.rng
        leaving = rng.choice([None, standing[-1], rng.choice(standing)]) if standing else None
        self.answers.pop(leaving, None)
        corrected = rng.choice([None, *self.answers])
        if corrected:
            self.answers[corrected] = "Yes." if self.answers[corrected] != "Yes." else "Only when it is dry."
        arriving = next(self.questions) if rng.random() < 0.8 else None
        if arriving:
            self.answers[arriving] = "No, never."
        rng.choice([self.by_hand, self.in_the_pages, self.by_judges])(leaving, corrected, arriving)


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_calls_corrections_and_withdrawals_each_link_has_its_own_call(library, seed):
    event, links, pinned = Event(library, random.Random(seed)), {}, {}
    for _ in range(8):
        event.change()
        label = library.get("/d/tide/event-cup.json").json()["label"]
        for entry in (entry for entry in library.current() if entry["event"]):
            assert links.setdefault(entry["question"], entry["id"]) == entry["id"]
            pinned[f"{entry['id']}@{label}"] = entry["text"]
        assert links.keys() >= event.answers.keys()
        for question, ruling in links.items():
            page = library.ruling(ruling)
            assert page["question"] == question
            assert (None if page["status"] == "withdrawn" else page["answer"]) == event.answers.get(question)
    assert {link: library.ruling(link)["text"] for link in pinned} == pinned


@pytest.mark.parametrize("way", ["in_the_pages", "by_judges"])
def test_a_call_that_is_recorded_as_new_is_never_a_correction(library, way):
    event = Event(library, random.Random(0))
    first, second = "Can a horse climb a ladder?", "Can a horse archer climb a ladder?"
    event.answers = {first: "No.", second: "No."}
    getattr(event, way)(None, None, first)
    link = library.entry(first)["id"]
    getattr(event, way)(first, None, second)
    assert (library.ruling(link)["question"], library.ruling(link)["status"]) == (first, "withdrawn")
    assert library.entry(second)["status"] == "current"


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("A cocked die is rolled again.", "A cocked die isn't rolled again.", True),
        ("A cocked die is rolled again.", "A cocked die must always be rolled again. Call a judge.", True),
        ("A pilto may steer in fog.", "Pilots may steer in fog.", True),
        ("A horse may carry a dwarf.", "A dwarf may carry a horse.", False),
        ("A horse blocks line of sight.", "A house blocks line of sight.", False),
        ("Table 4 has an extra hill.", "Table 5 has an extra hill.", False),
        ("Hats stay on.", "Hats, coats and bags stay in the locker room.", False),
    ],
)
def test_by_hand_a_call_may_gain_or_lose_words_but_not_change_what_it_is_about(library, old, new, is_same):
    library.add(faq(("Do oars float?", "Yes.")))
    for text in (old, new):
        write(library, [{"date": DAY, "text": text}])
        library.build()
    assert (library.entry(old)["id"] == library.entry(new)["id"]) == is_same
