"""Whatever a volunteer does, in whatever order: the library builds, every id answers, and pinned text stays."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from kb.editing.listing import documents_of
from kb.library.folder import Library
from kb.pipeline import loading
from kb.store.file import connect
from kb.store.former_texts import former_text
from kb.store.queries import reading
from tests.driver import Scratch, faq
from tests.volunteer import Volunteer

pytestmark = pytest.mark.slow
THINGS = {
    "Boats": ["oar", "sail", "anchor", "rudder", "keel"],
    "Trade": ["salt", "amber", "wool", "timber", "pepper"],
}
FIXES = [
    {"fix": "split", "paragraph": "2"},
    {"fix": "join"},
    {"fix": "omit"},
    {"fix": "kind", "kind": "rule"},
    {"fix": "subject", "subject": "Cargo", "subject_kind": "topic"},
    {"fix": "names", "subject_kind": "card"},
    "take back",
]
CORRECTIONS = [
    {"title": "Answers"},
    {"edition": "2"},
    {"version": "1"},
    {"version": ""},
    {"date": "2026-01-01"},
    {"date": ""},
]
headings = st.sampled_from(list(THINGS))
places = st.builds(
    Path,
    st.sampled_from(["tide", "tide/old", "river", "", "Прилив"]),
    st.sampled_from(["faq.md", "faq (1).md", "june.md", "notes.txt"]),
)
picks = st.integers(0, 30)


@st.composite
def documents(draw, heading=headings):
    heading, label = draw(heading), draw(st.sampled_from(["", "Version 1", "Version 2"]))
    things = THINGS[heading][: draw(st.integers(4, 5))]
    answers = st.sampled_from(["Yes.", "No.", 'Within 3" only.', "Within 3' only."])
    pairs = [(f"Is the {thing} lost?", f"{draw(answers)}\n\nCount each {thing} once.") for thing in things]
    return f"# {heading} FAQ\n\n{label}\n\n{faq(*pairs, heading=heading)}"


def one_of(options, pick):
    return options[pick % len(options)]


class Tidying(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.library = Scratch(Path(tempfile.mkdtemp()))
        self.volunteer = Volunteer(self.library, self.library.sources)
        self.pinned = {}  # the text of each ID@PIN that was ever shown
        self.added = 0

    def teardown(self):
        shutil.rmtree(self.library.root)

    def dropped(self):
        files = (path.relative_to(self.library.sources) for path in sorted(self.library.files()))
        return [p for p in files if p.suffix in (".md", ".txt") and not {"_archive", "documents"} & set(p.parts)]

    def game_folders(self):
        return sorted(path for path in self.library.sources.glob("[!_.]*") if path.is_dir())

    def held(self):
        inventory = loading.for_editing(Library(self.library.sources))
        return [document for game in inventory.games for document in documents_of(inventory, game)]

    @initialize(text=documents())
    def begin(self, text):
        self.library.drop("tide/faq.md", text)

    @rule(place=places, data=st.data())
    def drop_or_overwrite(self, place, data):
        # Overwriting a file with another document altogether is refused, as a probable slip.
        there = self.library.sources / place
        heading = st.just(there.read_text().split()[1]) if there.exists() else headings
        self.library.drop(place, data.draw(documents(heading)))
        # So is one that drops over a third of the entries, until that is confirmed. After joins, two are enough.
        if "--allow-withdrawals" in self.library.run("build").stderr:
            self.library.ok("build", "--allow-withdrawals")

    @precondition(dropped)
    @rule(pick=picks, place=places, keeps=st.booleans())
    def move_or_copy(self, pick, place, keeps):
        path = self.library.sources / one_of(self.dropped(), pick)
        if not (self.library.sources / place).exists():
            self.library.drop(place, path.read_bytes())
            if not keeps:
                path.unlink()

    @precondition(dropped)
    @rule(pick=picks)
    def delete_file(self, pick):
        (self.library.sources / one_of(self.dropped(), pick)).unlink()

    @precondition(game_folders)
    @rule(pick=picks, name=st.sampled_from(["tide", "sea", "Шторм 2", None]))
    def rename_or_delete_folder(self, pick, name):
        folder = one_of(self.game_folders(), pick)
        if name is None:
            shutil.rmtree(folder)
        elif not (self.library.sources / name).exists():
            folder.rename(self.library.sources / name)

    @rule(text=documents(), pick=picks)
    def publish(self, text, pick):
        self.added += 1
        self.volunteer.prepare(text, edition="", title=f"{text.split()[1]} {self.added}", version=f"2.{self.added}")
        if choices := re.findall(r'name="place" value="(.*?)"', self.volunteer.reply.text):
            self.volunteer.post(f"{self.volunteer.draft}/place", place=one_of(choices, pick))
        self.volunteer.publish(allow_withdrawals="on")

    @rule()
    def undo(self):
        if 'name="publication"' in self.volunteer.send("GET", "/edit").text:
            self.volunteer.undo()

    @rule(pick=picks, version=st.none() | picks, action=st.sampled_from(["remove", "restore"]))
    def remove_or_restore(self, pick, version, action):
        document = one_of(self.held(), pick)
        pin = "" if version is None or document.is_event else one_of(document.versions, version).pin
        self.volunteer.post(f"/edit/library/{document.game}/{document.key}/{action}", version=pin)

    @rule(pick=picks, said=st.sampled_from(CORRECTIONS))
    def correct(self, pick, said):
        document = one_of(self.held(), pick)
        self.volunteer.post(f"/edit/library/{document.game}/{document.key}", **said)

    @rule(pick=picks, row=picks, fix=st.sampled_from(FIXES))
    def fix(self, pick, row, fix):
        document = one_of(self.held(), pick)
        page = f"/edit/library/{document.game}/{document.key}/reading"
        shown = self.volunteer.send("GET", page).text
        if fix == "take back":
            fields = [{"remove": name} for name in re.findall(r'name="remove" value="(.*?)"', shown)]
        else:
            fields = [{"entry": mark, **fix} for mark in re.findall(r"\?fix=([\w-]+)", shown)]
        if fields:
            self.volunteer.post(page, **one_of(fields, row))

    @rule(pick=picks, row=picks, fix=st.sampled_from(FIXES[:2]))
    def split_or_join_a_question(self, pick, row, fix):
        """Most fixes above land on a heading or are refused, and these are the ones that change a text."""
        document = one_of(self.held(), pick)
        page = f"/edit/library/{document.game}/{document.key}/reading"
        if marks := self.volunteer.marks("lost?", page)[1:]:
            self.volunteer.post(page, entry=one_of(marks, row), **fix)

    @rule(answer=st.sampled_from(["Row on.", "Hats stay on.", "A cocked die is rolled again."]), corrects=st.booleans())
    def record_a_call(self, answer, corrects):
        page = "/edit/events/tide/cup"
        self.volunteer.post("/edit/events", name="Cup", play="tide/unstated")
        marks = re.findall(r'name="withdraw" value="(.*?)"', self.volunteer.send("GET", page).text)
        self.volunteer.post(page, answer=answer, date="2026-05-02", ruling=marks[0] if marks and corrects else "")

    @rule(lost=st.sampled_from(["kb.db", "sources/_archive"]))
    def lose(self, lost):
        path = self.library.root / lost
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    @invariant()
    def it_builds_and_every_link_holds(self):
        self.library.ok("build")
        self.volunteer.watcher.refresh()
        connection = connect(self.library.db)
        with reading(connection) as reader:
            for ruling in reader.everything():
                address = f"{ruling.id}@{ruling.pin}"
                assert self.pinned.setdefault(address, ruling.entry.text) == ruling.entry.text, address
            for address, text in self.pinned.items():
                plain, _, pin = address.partition("@")
                found = former_text(reader, plain, pin) or reader.pinned(reader.history(plain), pin)
                assert found, address
                assert found.entry.text == text, address
                assert reader.history(plain) or reader.history(reader.redirect(plain)), plain
        connection.close()
        for address, text in list(self.pinned.items())[:1]:
            assert self.library.ruling(address)["text"] == text


TestTidying = Tidying.TestCase
TestTidying.settings = settings(max_examples=8, stateful_step_count=15)
