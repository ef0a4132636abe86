"""After any fixes, reissues and withdrawals, a link leads to its own words, or says that they are withdrawn.

The test wrote each version, so it knows whose words are on each line. KB_SEEDS=200 runs it for longer.
"""

import os
import random
import re
from collections import defaultdict

import pytest

from tests.history.publisher import Publisher
from tests.volunteer import Volunteer

DOCUMENT = "/edit/library/tide/faq-1"
SEEDS = range(int(os.environ.get("KB_SEEDS", "3")))
STEPS = 12
LEVELS = [{"fix": "level", "level": level, "same_style": wide} for level in ("2", "3", "none") for wide in ("", "on")]
OF_HEADINGS = [
    *LEVELS,
    {"fix": "names", "subject_kind": "card"},
    {"fix": "names", "subject_kind": "card", "same_style": "on"},
    {"fix": "lists", "subject_kind": "card"},
    {"fix": "question"},
]
OF_ENTRIES = [
    *({**fix, "paragraph": paragraph} for fix in LEVELS[:4] for paragraph in "01"),
    *({"fix": "split", "paragraph": paragraph} for paragraph in "111223"),
    *[{"fix": "join"}] * 6,
    *[{"fix": "omit"}] * 2,
    *({"fix": "kind", "kind": kind} for kind in ("erratum", "rule", "note")),
    {"fix": "question"},
    {"fix": "subject", "subject": "Ballast", "subject_kind": "topic"},
    {"fix": "name", "name": "Dunnage"},
]


class Story:
    """One library, what is done to it, and every link that it has shown."""

    def __init__(self, library, seed):
        self.library, self.rng = library, random.Random(seed)
        self.publisher, self.volunteer = Publisher(self.rng), Volunteer(library, library.sources)
        self.owners = {}  # by version and line: the ruling, and which of its paragraphs
        self.printed = {}  # by version: its lines
        self.removed = []
        self.first = {}  # by id: the paragraph that it began with when it was first shown
        self.shown = {}  # by id: the rulings that it has shown as its own
        self.pinned = {}  # by pinned link: its text

    def reissue(self):
        version = str(len(self.owners) + 1)
        changes = self.publisher.revise() if self.owners else []
        text, owners = self.publisher.print()
        if text.split("\n") in self.printed.values():
            return
        print("version", version, changes)
        self.volunteer.prepare(text, "replace:faq-1" if self.owners else None, version=version)
        self.owners[version], self.printed[version] = owners, text.split("\n")
        if self.rng.random() < 0.4:
            self.fix(f"{self.volunteer.draft}/preview")
        self.volunteer.publish(allow_withdrawals="on")
        assert "Published." in self.volunteer.sees

    def fix(self, page=f"{DOCUMENT}/reading"):
        """Tries until the pages accept one."""
        marks = re.findall(r"\?fix=([\w-]+)", self.volunteer.send("GET", page).text)
        for mark in self.rng.choices(marks, k=8):
            fix = self.rng.choice(OF_HEADINGS if mark.startswith("h") else OF_ENTRIES)
            if self.volunteer.post(page, entry=mark, **fix).status_code == 200:
                print("fix", mark, fix)
                return

    def take_back(self):
        page = f"{DOCUMENT}/reading"
        if names := re.findall(r'name="remove" value="(.*?)"', self.volunteer.send("GET", page).text):
            name = self.rng.choice(names)
            print("take back", name)
            self.volunteer.post(page, remove=name)

    def remove_or_restore(self):
        version = self.rng.choice(list(self.owners))
        action = "restore" if version in self.removed else "remove"
        if action == "restore" or len(self.removed) + 1 < len(self.owners):
            print(action, version)
            assert self.volunteer.post(f"{DOCUMENT}/{action}", version=version).status_code == 200
            self.removed = list({*self.removed} ^ {version})

    def paragraphs(self, entry):
        owners = self.owners[entry["version"]]
        return [owners[line] for line in range(entry["line"], entry["end_line"] + 1) if line in owners]

    def standing(self, current):
        """The paragraphs that are on the site with all their words. A split may let half of one be left out."""
        version, shown = current[0]["version"], defaultdict(set)
        for entry in current:
            for paragraph in self.paragraphs(entry):
                shown[paragraph].update(re.findall(r"\w+", f"{entry['section']} {entry['text']}"))
        printed = {paragraph: self.printed[version][line - 1] for line, paragraph in self.owners[version].items()}
        return {paragraph for paragraph, words in shown.items() if words >= set(re.findall(r"\w+", printed[paragraph]))}

    def check_links(self):
        current = self.library.current()
        standing = self.standing(current)
        pages = {entry["id"]: entry for entry in current}
        for ruling, first in self.first.items():
            page = pages.get(ruling) or self.library.ruling(ruling)
            is_withdrawn, paragraphs = page["status"] == "withdrawn", self.paragraphs(page)
            story = f"{ruling} was {first}, and is {page['id']} {page['status']} {paragraphs}: {page['text']!r}"
            if first in standing:
                assert (first in paragraphs, is_withdrawn) == (True, False), story
            else:
                is_own = self.shown[ruling] & {key for key, _ in paragraphs}
                assert is_own or self.is_headed_by(page, first), story
        for entry in current:
            if paragraphs := self.paragraphs(entry):
                self.first.setdefault(entry["id"], paragraphs[0])
                self.shown.setdefault(entry["id"], set()).update(key for key, _ in paragraphs)
        for entry in self.rng.sample(current, min(4, len(current))):
            link = f"{entry['id']}@{self.library.ruling(entry['id'])['history'][-1]['pin']}"
            self.pinned.setdefault(link, entry["text"])

    def is_headed_by(self, page, paragraph):
        """A fix may have made a heading of it."""
        lines = [line for line, owner in self.owners[page["version"]].items() if owner == paragraph]
        printed = [re.sub(r"\W", "", self.printed[page["version"]][line - 1]) for line in lines]
        return any(re.sub(r"\W", "", heading) in line for line in printed for heading in page["section"])


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_link_leads_to_its_own_words_or_says_that_they_are_withdrawn(library, seed):
    story = Story(library, seed)
    steps = [story.fix] * 5 + [story.reissue] * 3 + [story.take_back, story.remove_or_restore]
    for step in [story.reissue, *story.rng.choices(steps, k=STEPS)]:
        step()
        story.check_links()
    assert {link: library.ruling(link)["text"] for link in story.pinned} == story.pinned
