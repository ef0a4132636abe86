"""An invented FAQ that is hard to follow, and the changes that its publisher makes to it."""

from dataclasses import dataclass, replace
from itertools import count

SECTIONS = ("Sailing", "Harbours", "Cargo")
NOUNS = """anchor barge beacon bilge bosun buoy cabin canoe capstan chart cleat compass cove current dinghy dock ferry
    flag galley gull hatch helm hull island jetty keel kelp ladder lagoon lantern mast net oar oyster paddle pier pilot
    plank raft reef rope rudder sail shoal skiff squall tiller wharf whale winch yawl""".split()
VERBS = "block carry chase circle cross drag guard haul lift mend pass ram raise shelter signal sink tow trade".split()
# Many entries have nothing but one of these, and others end with one.
REPEATED = (
    "This crate is missing a wax seal.",
    "This crate is missing a tax stamp.",
    "It may be opened only once in each round.",
)


@dataclass(frozen=True)
class Ruling:
    key: int  # never printed, so nothing that gives ids can go by it
    section: str
    name: str  # such as "Crate 12", in bold before its text
    question: str
    text: str
    more: str = ""  # a second paragraph
    is_listed: bool = False

    def paragraphs(self):
        name = f"**{self.name}** - " if self.name else ""
        question = f"**{self.question}** " if self.question else ""
        first = f"- {self.name} - {self.text}" if self.is_listed else f"{name}{question}{self.text}"
        return [first, self.more] if self.more else [first]


class Publisher:
    def __init__(self, rng):
        self.rng, self._keys = rng, count(101)
        self.rulings = [self._new(section) for section in SECTIONS for _ in range(6)]

    def print(self):
        """The document, and for each line of a ruling that ruling's key and which of its paragraphs it is."""
        lines, owners = ["# Tidewater FAQ", ""], {}
        for section in SECTIONS:
            owners[len(lines) + 1] = (section, 0)
            lines += [f"## {section}", ""]
            for ruling in (ruling for ruling in self.rulings if ruling.section == section):
                for number, paragraph in enumerate(ruling.paragraphs()):
                    owners[len(lines) + 1] = (ruling.key, number)
                    lines += [paragraph, ""]
        return "\n".join(lines), owners

    def revise(self):
        """A few changes, each to another ruling. Returns what they were."""
        changes = (self.insert, self.reword, self.extend, self.flip, self.drop, self.move, self.swap_for_another)
        made = [(self.rng.choice(changes), ruling) for ruling in self.rng.sample(self.rulings, 4)]
        for change, ruling in made:
            change(self.rulings.index(ruling), ruling)
        return [(change.__name__, ruling.key) for change, ruling in made]

    def insert(self, at, ruling):
        self.rulings.insert(at, self._new(ruling.section))

    def reword(self, at, ruling):
        if ruling.question:
            self.rulings[at] = replace(ruling, question=ruling.question.replace("Can ", "May ").replace("?", " now?"))
        else:
            self.rulings[at] = replace(ruling, text=f"{ruling.text[:-1]}, as a rule.")

    def extend(self, at, ruling):
        self.rulings[at] = replace(ruling, text=f"{ruling.text} {self._sentence()}")

    def flip(self, at, ruling):
        verdict, stop, rest = ruling.text.partition(".")
        self.rulings[at] = replace(ruling, text={"Yes": "No", "No": "Yes"}.get(verdict, verdict) + stop + rest)

    def drop(self, at, ruling):
        del self.rulings[at]

    def move(self, at, ruling):
        del self.rulings[at]
        self.rulings.insert(self.rng.randrange(len(self.rulings)), replace(ruling, section=self.rng.choice(SECTIONS)))

    def swap_for_another(self, at, ruling):
        self.rulings[at] = self._new(ruling.section)

    def _new(self, section):
        key, rng = next(self._keys), self.rng
        name, verdict = f"Crate {key}", rng.choice(["Yes.", "No."])
        question = "Can a {} {} {} the {} {}?".format(*self._words())
        more = rng.choice(["", "", self._sentence(), REPEATED[2]])
        shapes = [
            Ruling(key, section, "", question, verdict),
            Ruling(key, section, "", question, f"{verdict} {self._sentence()}", more),
            Ruling(key, section, name, "", self._sentence(), more),
            Ruling(key, section, name, "", rng.choice(REPEATED)),
            Ruling(key, section, name, "", f"**{rng.choice(NOUNS).title()} Chest** - {rng.choice(REPEATED)}"),
            Ruling(key, section, name, "Can this crate be opened twice?", verdict),
            Ruling(key, section, name, "", rng.choice(REPEATED), is_listed=True),
        ]
        return rng.choice(shapes)

    def _sentence(self):
        return "Every {} {} must {} one {} {} first.".format(*self._words())

    def _words(self):
        nouns = self.rng.sample(NOUNS, 4)
        return *nouns[:2], self.rng.choice(VERBS), *nouns[2:]
