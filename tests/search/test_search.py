"""One test for each promise that search makes."""

import socket
import subprocess
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.generate import generated_faq
from kb.index import embed
from kb.index.encoder import Model
from kb.search.corpus import corpus_of
from kb.search.filters import field_names, narrow
from kb.search.query import parse_query
from kb.store.file import connect
from kb.store.queries import reading
from tests.driver import KB, LANTERNFALL, Scratch, faq

PAIRS = [
    ("What does Venom/2 do?", "Two extra wounds."),
    ("May I re-roll a lost oar?", "Once only."),
    ("When is it +1 to row?", "Downstream."),
    ("When is it -1 to row?", "Upstream."),
    ("Which hull saves on 5+?", "Oak."),
    ('Which wake is 5"?', "A barge's."),
    ("Does Sœur Élise swim?", "Like a stone."),
    ("Is a boat not at anchor adrift?", "Always."),
    ("Does the Harbourmaster’s flag show at night?", "By lamplight."),
    ("Who rolls 2D6?", "The pilot."),
]


@pytest.fixture(scope="module")
def tide(tmp_path_factory):
    library = Scratch(tmp_path_factory.mktemp("tide"))
    library.add(faq(*PAIRS))
    library.build()
    return library


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Venom/2", "Two extra wounds."),
        ("(venom", "Two extra wounds."),
        ("reroll", "Once only."),
        ("re roll", "Once only."),
        ("re\u2011ro\u200bll", "Once only."),
        ("+1 to row", "Downstream."),
        ("-1 to row", "Upstream."),
        ("−1 to row", "Upstream."),
        ("5+", "Oak."),
        ('5"', "A barge's."),
        ("5 inches", "A barge's."),
        ("soeur elise", "Like a stone."),
        ("NOT AT ANCHOR", "Always."),
        ("anchor AND", "Always."),
        ("harbourmasters flag", "By lamplight."),
        ("“harbourmaster's", "By lamplight."),
        ("harbormaster", "By lamplight."),
        ("harbourm", "By lamplight."),
        ("ancohr", "Always."),
        ("2d6", "The pilot."),
        ("note: who rolls?", "The pilot."),
    ],
)
def test_the_query_and_the_index_are_normalised_alike(tide, query, answer):
    assert tide.search(query)["results"][0]["answer"] == answer


@given(
    st.lists(st.sampled_from([*'"- :()*^~\\/+\0é5²', "page:", "kind:", "skill:", "row", "NOT", "OR", "9" * 30])).map(
        "".join
    )
)
def test_no_query_is_an_error(tide, query):
    assert tide.get("/search", q=query).status_code == 200


def texts(library, query, *options):
    return [entry["text"] for entry in library.search(query, "--game", "lanternfall", *options)["results"]]


def test_phrases_exclusions_and_fields(lanternfall):
    assert ["phase ends" in text for text in texts(lanternfall, '"until the phase"')] == [True]
    assert any("phase" in text for text in texts(lanternfall, "dogged slain"))
    assert {"phase" in text for text in texts(lanternfall, "dogged slain -phase")} == {False}
    assert texts(lanternfall, "spell:haste") == ["Can this spell be cast on a wagon?\nNo."]
    assert texts(lanternfall, "skill:haste") == ["Does the Haste skill help a swimmer?\nYes."]
    assert ["three embers" in text for text in texts(lanternfall, "kind:erratum mend")] == [True]
    assert ["in the dark" in text for text in texts(lanternfall, "page:32")] == [True]
    assert "wagon" in texts(lanternfall, "spell:wagon")[0]


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("dogged -phase", "dogged" + " -phase -Phases" * 20),
        ("dogged -phase", "dogged -phase " + " ".join(f"-zq{n}" for n in range(50))),
        ('"until the phase"', '"until" "the phase" "until the phase" "phase" "until the"'),
        ('"phase ends" kind:erratum', '"phase ends" "Phase ends" kind:erratum kind:errata ' * 6),
    ],
)
def test_many_conditions_read_the_index_no_more_often_than_one(lanternfall, short, long):
    def narrowed(typed):
        statements = []
        with closing(connect(lanternfall.db)) as db, reading(db) as reader:
            corpus = corpus_of(reader, "lanternfall")
            db.set_trace_callback(statements.append)
            query = parse_query(typed, field_names(corpus.game, ()))
            _, allowed = narrow(db, corpus, query, corpus.entries > -1, {})
        return allowed.tolist(), "".join(statements).count("MATCH")

    allowed, reads = narrowed(short)
    assert (any(allowed), all(allowed), reads) == (True, False, 1)
    assert narrowed(long) == (allowed, reads)


def test_every_phrase_must_be_there(lanternfall):
    assert texts(lanternfall, '"until the phase" "ends"')
    assert not texts(lanternfall, '"until the phase" "wagon"')


def test_other_names_abbreviations_and_players_words_are_understood(lanternfall):
    assert "healed" in texts(lanternfall, "acharne healed")[0]
    assert "Dogged" in texts(lanternfall, "acharne")[0]
    assert "shouted" in texts(lanternfall, "nerve test mule")[0]
    assert {"fighter" in text for text in texts(lanternfall, "model")} == {True}
    assert "mermaid" in lanternfall.search("mermaid")["results"][0]["reading"]


def test_an_edition_named_in_the_query_is_preferred(lanternfall):
    assert "phase ends" in texts(lanternfall, "in 2nd edition, when does a slain dogged fighter go")[0]
    assert "round ends" in texts(lanternfall, "edition 1 slain dogged fighter stays")[0]


def test_the_page_says_what_it_searched_for(lanternfall):
    assert "Searched for horn underwater" in lanternfall.page("/search", q="horn underwatr", game="lanternfall")


def test_a_match_is_told_from_none(lanternfall):
    def state(query):
        return lanternfall.search(query, "--game", "lanternfall")["confidence"]

    assert [state("brass horn underwater"), state("do dragons pay tolls in fog")] == ["likely", "none"]
    page = lanternfall.get("/search", q="do dragons pay tolls in fog", game="lanternfall").text
    assert page.index("No clear match") < page.index("Nearest rulings") < page.index('class="entry')


def test_there_is_no_card_for_a_ruling_on_only_one_of_two_subjects(lanternfall):
    assert (
        lanternfall.search("brass horn blown underwater by stubborn", "--game", "lanternfall")["confidence"] == "likely"
    )


def test_the_matching_paragraph_of_a_long_text_is_shown_as_a_part(lanternfall):
    page = lanternfall.get("/search", q="jump in plate armour", game="lanternfall", edition="1").text
    assert "A fighter in <mark>plate</mark>" in page
    assert "Part of a longer text" in page


def test_games_are_kept_apart(lanternfall):
    everywhere = lanternfall.search("balloon fog")
    assert everywhere["confidence"] == "likely"
    assert everywhere["results"][0]["game"] == "skyrace"
    assert {entry["game"] for entry in lanternfall.search("balloon fog", "--game", "lanternfall")["results"]} == {
        "lanternfall"
    }
    games = [entry["game"] for entry in lanternfall.search("fog")["results"]]
    assert games == sorted(games, key=games.index)
    assert set(games) == {"lanternfall", "skyrace"}
    assert "The games are: lanternfall, skyrace" in lanternfall.fails("search", "fog", "--game", "chess")


def test_the_choice_of_game_is_remembered_and_kept_in_the_address(lanternfall):
    assert (
        lanternfall.get("/search", q="fog", play="lanternfall/2").headers["location"]
        == "/search?q=fog&game=lanternfall&edition=2"
    )
    picked = lanternfall.get("/search", q="fog", play="lanternfall/2", shown="all")
    cookie = {"cookie": picked.headers["set-cookie"].split(";")[0]}
    assert (
        lanternfall.get("/search", cookie, q="mule").headers["location"] == "/search?q=mule&game=lanternfall&edition=2"
    )
    assert '<option value="lanternfall/2" selected>' in lanternfall.get("/", cookie).text
    assert len(lanternfall.get("/search.json", cookie, q="fog").json()["facets"]["game"]) == 2


def test_facet_counts_are_what_their_filters_give(lanternfall):
    facets = lanternfall.search("dogged", "--game", "lanternfall")["facets"]["kind"]
    assert len(facets) > 2
    assert facets == {kind: len(texts(lanternfall, "dogged", "--kind", kind, "--limit", "100")) for kind in facets}


def test_the_terminal_and_the_site_give_the_same_answer(lanternfall):
    assert lanternfall.search("mend cost", "--limit", "10") == lanternfall.get("/search.json", q="mend cost").json()
    printed = lanternfall.ok("search", "mend", "target", "hawk's eye", "--game", "lanternfall").stdout
    assert "[b]" in printed
    assert "Erratum:" in printed


def test_suggestions_finish_the_last_word(lanternfall):
    found = lanternfall.get("/suggest.json", q="relen", game="lanternfall").json()
    assert [(subject["name"], subject["matched"]) for subject in found["subjects"]] == [("Dogged", "Relentless")]
    assert "Dogged fighter be healed" in " ".join(question["question"] for question in found["questions"])


@pytest.mark.parametrize("size", [20, 2000])
def test_confidence_holds_in_a_small_library_and_a_large_one(library, size):
    library.add(
        generated_faq(size) + faq(("May a ferryman carry a goat?", "Only if it is blindfolded."), heading="Ferries")
    )
    library.build()
    assert library.search("ferryman goat")["confidence"] == "likely"
    assert library.search("may a zeppelin tow a goat through lava")["confidence"] == "none"


@pytest.fixture
def by_meaning(library, model):
    library.drop("lanternfall/first.md", (LANTERNFALL / "lanternfall/first.md").read_bytes())
    library.build()
    return library


def test_the_model_finds_a_ruling_in_other_words(by_meaning, monkeypatch):
    query = "is my horse allowed to leap"
    assert "A mule can never" in by_meaning.search(query)["results"][0]["text"]
    assert by_meaning.search("what is the entry fee for the tournament")["confidence"] == "none"
    assert by_meaning.search("dogged mule")["searched_for"] is None
    monkeypatch.setenv("KB_MODEL", "off")
    assert not any("A mule can never" in entry["text"] for entry in by_meaning.search(query)["results"])


def test_related_rulings_are_near_in_meaning(by_meaning):
    healed = by_meaning.entry("be healed")
    assert by_meaning.entry("round ends")["id"] in by_meaning.get(f"/r/{healed['id']}.json").json()["related"]


def test_a_rebuild_embeds_only_what_changed(by_meaning, monkeypatch):
    embedded, original = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda self, text: embedded.append(text) or original(self, text))
    by_meaning.drop("lanternfall/more.md", faq(("Do bats sleep?", "By day.")))
    by_meaning.build()
    assert sorted(embedded) == ["do bats sleep?", "do bats sleep? by day."]


def test_the_model_can_come_from_a_folder(by_meaning, monkeypatch, tmp_path):
    monkeypatch.setenv("KB_MODEL", str(embed._from_hub(download=False)[1].parent))
    by_meaning.build()
    assert "A mule can never" in by_meaning.search("is my horse allowed to leap")["results"][0]["text"]
    monkeypatch.setenv("KB_MODEL", str(tmp_path))
    assert "KB_MODEL must be 'off', or a folder with" in by_meaning.fails("build")


def test_with_no_network_the_build_says_so_once_and_search_works(library, monkeypatch, tmp_path):
    library.add(faq(*PAIRS))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.delenv("KB_MODEL")
        for name, value in {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "NO_PROXY": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        done = subprocess.run(
            [KB, "build", "--sources", library.sources, "--db", library.db], capture_output=True, text=True, check=True
        )
    assert len(done.stderr.splitlines()) == 1
    assert "by words alone" in done.stderr
    assert library.search("anchor")["results"][0]["answer"] == "Always."


def test_a_short_query_that_turns_on_an_unheard_of_word_gets_no_card(by_meaning):
    states = [by_meaning.search(query)["confidence"] for query in ("horn underwater", "horn submerged")]
    assert states == ["answer", "likely"]


def test_asking_how_a_subject_works_is_asking_for_that_subject(lanternfall):
    found = lanternfall.search("how exactly does relentless work", "--game", "lanternfall")
    assert (found["confidence"] != "none", found["results"][0]["subject"]["name"]) == (True, "Dogged")


def test_where_no_ruling_is_found_the_subjects_that_were_named_are_offered(lanternfall):
    page = lanternfall.page("/search", q="relentless zeppelin hangar", game="lanternfall")
    assert page.startswith("No clear match All on Dogged")
