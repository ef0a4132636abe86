"""A rules team that works on its files by hand."""

import json
from contextlib import closing, contextmanager
from xml.etree import ElementTree

import yaml

from kb.store.file import connect
from kb.store.queries import reading
from tests.driver import HARBOUR, faq

CARDS = [
    {"name": "Ferry", "type": "Ship", "cost": 2, "text": "When Ferry docks, draw two cards. It carries four crates."},
    {"name": "Barge", "type": "Ship", "cost": 3, "text": "Barge cannot be rammed. It carries four crates."},
    {"name": "Pilot", "type": "Crew", "cost": 1, "text": "Your ships ignore shoals at high tide."},
]
RAMMING = {"question": "Can a Ferry ram a pier?", "answer": "No. It stops beside the pier."}


@contextmanager
def reader_of(library):
    with closing(connect(library.db)) as db, reading(db) as reader:
        yield reader


class Team:
    def __init__(self, library, calendar):
        self.library, self.calendar, self.said = library, calendar, {}

    @classmethod
    def of_tide(cls, library, calendar):
        described = ("--game", "tide", "--edition", "1", "--date", "2026-01-01")
        library.ok("add", library.file(json.dumps(CARDS), "cards.json"), *described, "--title", "Cards")
        library.ok("add", HARBOUR / "rules.md", *described, "--title", "Rules")
        questions = ("Can a Ferry ram a pier?", "Yes, at full speed."), ("Does a Ferry pay a toll?", "Only at night.")
        library.add(faq(*questions, heading="Ferry"), "1", "--date", "2026-01-01")
        library.build()
        return cls(library, calendar)

    def write(self, name, **said):
        """A new ruling's file, or a change to one. None takes a key out."""
        usual = {
            "id": f"tide-{name}",
            "game": "tide",
            "edition": "1",
            "team": "Harbour Council",
            "authority": "official",
        }
        said = {**self.said.get(name, {**usual, "date": self.calendar.day}), **said}
        self.said[name] = {key: value for key, value in said.items() if value is not None}
        return self.library.drop(
            f"tide/issued/tide-{name}.ruling.yml", yaml.safe_dump({"format": 1, **self.said[name]})
        )

    def issue(self, name, **said):
        """Returns the build's warnings."""
        self.write(name, **said)
        return " ".join(self.library.ok("build").stderr.split())

    def keep(self, ruling, *questions):
        said = {"format": 1, "game": "tide", "ruling": ruling, "questions": list(questions)}
        self.library.drop(f"tide/issued/{ruling}.asked.yml", yaml.safe_dump(said))
        self.library.ok("build")

    def event(self, cut_off="", rulings=()):
        said = {
            "format": 2,
            "name": "Cup",
            "game": "tide",
            "edition": "1",
            "cut_off": cut_off,
            "rulings": list(rulings),
        }
        self.library.drop("cup.event.yml", yaml.safe_dump(said))
        return self.library.ok("build").stderr

    @property
    def official(self):
        """The id of the FAQ's ruling on ramming."""
        return self.library.entry("full speed")["id"]

    def found(self, query, **parameters):
        results = self.library.get("/search.json", q=query, game="tide", **parameters).json()["results"]
        return [result["id"] for result in results]

    def news(self):
        return [
            (own["day"], own["what"], own["is_coming"]) for own in self.json("/g/tide/new")["items"] if own["ruling"]
        ]

    def json(self, path, **parameters):
        return self.library.get(f"{path}.json", **parameters).raise_for_status().json()

    def feed(self):
        entries = ElementTree.fromstring(self.library.get("/g/tide/changes.atom").text).findall("{*}entry")
        return [
            {name: own.findtext(f"{{*}}{name}") for name in ("id", "title", "updated", "content")} for own in entries
        ]
