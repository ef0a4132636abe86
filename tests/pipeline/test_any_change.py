"""After any changes, published one by one, the site is the one that a build from nothing gives."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import kb
from kb.store.schema import GAME_TABLES, KEYS_A_VERSION, SUBJECT_TABLES, VERSION_TABLES
from tests.driver import HARBOUR, Scratch, faq
from tests.library.test_any_order import FIXES, one_of
from tests.volunteer import Volunteer

pytestmark = pytest.mark.slow

# Each is evidence by which the rest of its game is linked or indexed, or is linked and indexed by such evidence.
PIECES = [
    faq(("Can Ambush be used at night?", "Yes. Ambush works, but see the Storms section."), heading="Night"),
    faq(("Is a Squall stopped by a Sea Wall?", "No. A Squall Line is [gust] strong."), heading="Storms"),
    faq(("Is it an ambush if an ambush fails?", "No, an ambush that fails is no ambush."), heading="Raids"),
    faq(("Does [gust] add up?", "Yes, [gust] and [gust] make two. See rule 1.2.1."), heading="Wind"),
    faq(("May a Salt Barge be towed in a storm?", "Only by a Dawn Ferry, as 2.1.1 says."), heading="Towing"),
    faq(("Does AP carry over?", "No. A skiff keeps no AP."), heading="Turns"),
    "## Skills\n\n" + faq(("Is it once a game?", "Yes, once.")).join(["### Ambush\n\n", "### Squall\n\n", ""]),
    "## Spells\n\n### Sea Wall\n\n" + faq(("How long does it stand?", "One round.")),
    "## Glossary\n\nAP = Action Points\n\nVP = Victory Points\n\nHP = Hull Points\n\n",
    "## Errata\n\n### Rule 1.1.1\n\nReplace “each round” with “every second round”.\n\n",
    "## Errata\n\n### Ambush\n\nReplace “once a game” with “once a round”.\n\n",
]
PACKS = [
    "",
    "synonyms: {boat: [skiff, barge]}",
    "subjects: {skill: {ambush: {name: Surprise, also: [Ambush]}}}",
    "subjects: {topic: {weather: {name: Weather, words: [storm]}}}",
    "name: Another Name",
]
RULINGS = [
    "question: Is it once a game?\nanswer: No, twice.\nabout: Ambush",
    "question: Is it once a game?\nanswer: Yes. See rule 1.2.1.\nabout: [Ambush, Night]",
    "text: A Squall takes all hats, and an ambush is no ambush.\noverrides: {other}",
    "text: A Sea Wall costs 2 AP in a storm.\nsee: {other}",
    "old: once a game\nnew: once a round\nabout: Ambush",
    "old: each round\nnew: every third round\nrules: 1.1.1",
]
DAYS = ["2026-06-01", "2026-07-01", "2026-08-01", "2026-08-15", "2026-10-01"]
WITHDRAWN = "withdrawn: true\nreason: It was a slip.\n"
QUERIES = [
    "ambush",
    "can a boat be towed",
    "action points",
    "1.2.1",
    "squall wall",
    "salt barge",
    "kind:erratum",
    "hats",
]
KEYS = ("number", "entry", "erratum")
games, picks = st.sampled_from(["tide", "tide", "tide", "river"]), st.integers(0, 30)
names = st.sampled_from(["a.md", "m.md", "z.md", "2nd edition/b.md"])


def issued(game, name, date, said):
    return f"format: 1\nid: {game}-{name}\ngame: {game}\nteam: Pilots\ndate: {date}\n{said}\n"


def rows_of(db):
    """Every row, with each key as the place that it stands for."""
    with closing(sqlite3.connect(db)) as connection:
        places = {row[0]: row[1:] for row in connection.execute("SELECT number, game, position FROM documents")}

        def plain(table, column, value):
            if table in ("terms", "words") and column != "game":
                held = json.loads(value)
                return sorted(held.items() if isinstance(held, dict) else held)
            if table in ("changes", "change_rulings"):
                return value % KEYS_A_VERSION if column in ("number", "change") else value
            if column == "document" or (table, column) == ("documents", "number"):
                return places[value]
            is_key = column in KEYS and isinstance(value, int)
            return (places[value // KEYS_A_VERSION], value % KEYS_A_VERSION) if is_key else value

        found = {}
        for name, table in (GAME_TABLES | SUBJECT_TABLES | VERSION_TABLES).items():
            rows = connection.execute(f"SELECT * FROM {name}")
            found[name] = sorted(
                repr([plain(name, *pair) for pair in zip(table.columns, r, strict=True)]) for r in rows
            )
        found["settings"] = connection.execute("SELECT settings FROM build").fetchall()
        found["order"] = sorted(connection.execute("SELECT game, ids FROM subject_revisions WHERE ids != '[]'"))
        for index in ("entries_fts", "passages_fts"):  # with rank 1, it is checked against the table too
            connection.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
        connection.rollback()
    return found


def answers_of(library):
    rulings = kb.Rulings(library.db)
    entries = list(rulings.entries())
    editions = sorted({(entry["game"], entry["edition"]) for entry in entries})
    diffs = [
        library.run("diff", game, old, new, "--json").output
        for (game, old), (other, new) in combinations(editions, 2)
        if game == other
    ]
    armies = {"a": ["Salt Barge", "Ambush", "Sea Wall"], "b": ["Dawn Ferry", "Squall", "Harbour Light"]}
    briefing = library.get("/briefing.json", game="tide", **armies).text
    return entries, diffs, briefing, [rulings.search(query) for query in QUERIES]


def pages_of(library):
    shutil.rmtree(library.root / "www", ignore_errors=True)
    library.ok("site", library.root / "www")
    files = (path for path in (library.root / "www").rglob("*") if path.is_file())
    return {path.relative_to(library.root): path.read_bytes() for path in files}


def from_nothing(library):
    shutil.rmtree(library.root / "anew", ignore_errors=True)
    anew = Scratch(library.root / "anew")
    shutil.copytree(library.sources, anew.sources, dirs_exist_ok=True)
    anew.run("build")
    return anew


class Changing(RuleBasedStateMachine):
    def __init__(self, calendar):
        super().__init__()
        self.library, self.calendar, self.versions = Scratch(Path(tempfile.mkdtemp())), calendar, 0
        calendar.day = "2026-07-01"

    def teardown(self):
        shutil.rmtree(self.library.root)

    def documents(self):
        with closing(sqlite3.connect(self.library.db)) as db:
            return db.execute("SELECT DISTINCT game, key FROM documents ORDER BY 1, 2").fetchall()

    def rulings(self, game):
        with closing(sqlite3.connect(self.library.db)) as db:
            return [own for (own,) in db.execute("SELECT id FROM entries WHERE game = ? ORDER BY id", [game])] or ["x"]

    @initialize()
    def begin(self):
        self.library.drop("tide/m.md", "".join(PIECES[:2] + PIECES[4:6]))
        self.library.drop("river/m.md", PIECES[0])
        self.volunteer = Volunteer(self.library, self.library.sources)

    @rule(game=games, name=names, pieces=st.lists(st.sampled_from(PIECES), min_size=1, max_size=3, unique=True))
    def write(self, game, name, pieces):
        path = self.library.sources / game / name
        held = path.read_text() if path.exists() else ""
        self.library.drop(path, "".join(piece for piece in pieces if piece not in held) + held)

    @rule(game=games, name=names)
    def change_an_answer(self, game, name):
        if (path := self.library.sources / game / name).exists():
            path.write_text(path.read_text().replace("A: Yes", "A: No", 1))

    @rule(name=st.sampled_from(sorted(path.name for path in HARBOUR.iterdir())), is_changed=st.booleans())
    def add_a_part_of_a_whole_game(self, name, is_changed):
        text = (HARBOUR / name).read_text()
        self.library.drop(
            f"tide/{name}", text.replace("1.2.1.", "1.2.0.").replace("three", "two") if is_changed else text
        )

    @rule(game=games, pick=picks)
    def delete(self, game, pick):
        if files := sorted((self.library.sources / game).glob("*.*")):
            one_of(files, pick).unlink()

    @rule(game=games, said=st.sampled_from(PACKS))
    def write_the_pack(self, game, said):
        self.library.drop(f"{game}/pack.yml", f"format: 2\n{said}\n")

    @rule(piece=st.sampled_from(PIECES), date=st.sampled_from(["2026-06-01", "2026-08-01"]))
    def add_in_another_process(self, piece, date):
        self.versions += 1
        file = self.library.file(PIECES[3] + piece)
        said = ("--game", "tide", "--edition", "2", "--title", "FAQ", "--version", self.versions, "--date", date)
        self.library.run("add", file, *said, "--allow-withdrawals")

    @rule()
    def let_time_pass(self):
        self.calendar.day = "2026-09-01"

    @rule(pick=picks, row=picks, fix=st.sampled_from(FIXES[:-1]))
    def fix(self, pick, row, fix):
        page = "/edit/library/{}/{}/reading".format(*one_of(self.documents(), pick))
        if marks := self.volunteer.marks("?", page):
            self.volunteer.post(page, entry=one_of(marks, row), **fix)

    @rule(pick=picks, action=st.sampled_from(["remove", "restore"]))
    def remove_or_restore(self, pick, action):
        self.volunteer.post("/edit/library/{}/{}/{}".format(*one_of(self.documents(), pick), action), version="")

    @rule(answer=st.sampled_from(["Hats stay on.", "An ambush is an ambush, so no ambush.", "[gust] [gust] [gust]"]))
    def record_a_call(self, answer):
        self.volunteer.post("/edit/events", name="Cup", play="tide/unstated")
        self.volunteer.post("/edit/events/tide/cup", answer=answer, date="2026-05-02")

    @rule(
        game=games, name=st.sampled_from("abc"), said=st.sampled_from(RULINGS), date=st.sampled_from(DAYS), pick=picks
    )
    def issue_or_correct(self, game, name, said, date, pick):
        said = said.format(other=one_of(self.rulings(game), pick))
        self.library.drop(f"{game}/issued/{name}.ruling.yml", issued(game, name, date, said))

    @rule(pick=picks, is_deleted=st.booleans())
    def withdraw_or_delete_a_ruling(self, pick, is_deleted):
        if files := sorted(self.library.sources.glob("*/issued/*.yml")):
            path = one_of(files, pick)
            if is_deleted:
                path.unlink()
            else:
                path.write_text(path.read_text().removesuffix(WITHDRAWN) + WITHDRAWN)

    @rule(game=games, pick=picks, question=st.sampled_from(["Are hats allowed?", "Is a skiff towed?"]))
    def keep_a_question(self, game, pick, question):
        ruling = one_of(self.rulings(game), pick)
        said = f"format: 1\ngame: {game}\nruling: {ruling}\nquestions: {question}\n"
        self.library.drop(f"{game}/issued/{pick % 2}.asked.yml", said)

    @rule(said=st.sampled_from(["", "asking: true", "team: {name: Pilots}"]))
    def write_the_settings(self, said):
        self.library.drop("site.yml", f"format: 1\n{said}\n")

    @invariant()
    def it_is_as_from_nothing(self):
        self.volunteer.watcher.refresh()
        assert self.volunteer.watcher.failure is None
        anew = from_nothing(self.library)
        assert rows_of(self.library.db) == rows_of(anew.db)
        assert answers_of(self.library) == answers_of(anew)


def test_any_changes_give_what_a_build_from_nothing_gives(calendar):
    many = settings(max_examples=6, stateful_step_count=18, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Changing(calendar), settings=many)


@pytest.mark.parametrize("order", [1, -1])
def test_each_piece_of_evidence_reaches_the_documents_that_were_there_before_it(library, calendar, order):
    calendar.day = DAYS[1]
    volunteer = Volunteer(library, library.sources)
    pieces = [(f"{at:02}.md", piece) for at, piece in enumerate(PIECES)]
    pieces += [(path.name, path.read_text()) for path in sorted(HARBOUR.iterdir())]
    for at, said in enumerate(RULINGS):
        ruling = issued("tide", f"r{at}", DAYS[at % len(DAYS)], said.format(other="tide-r0"))
        pieces.insert(3 * at + 1, (f"r{at}.ruling.yml", ruling))
    pieces += [("pack.yml", f"format: 2\n{said}\n") for said in PACKS]
    withdrawals = [(name, text + WITHDRAWN) for name, text in pieces if "\nnew: " in text]
    for name, text in [*pieces[::order], *withdrawals]:
        library.drop(f"tide/{name}", text)
        volunteer.watcher.refresh()
        anew = from_nothing(library)
        assert rows_of(library.db) == rows_of(anew.db), name
    assert json.dumps(answers_of(library)) == json.dumps(answers_of(anew))
    assert pages_of(library) == pages_of(anew)
