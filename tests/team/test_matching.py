"""Which calls a search is shown."""

from contextlib import closing

import pytest

from kb.search.answer import SearchRequest, answer
from kb.search.ranking import model_for
from kb.store.file import connect
from kb.store.queries import reading
from kb.team import calls, teams
from kb.team.matching import matching
from kb.team.store import TeamStore
from tests.judges import EVENT, tournament

CALLS = {
    "bridge": ("Can a wagon cross a rope bridge?", "No. The ropes snap."),
    "die": ("What happens when a die lands cocked?", "Roll it again."),
    "late": ("Does a player who arrives ten minutes late forfeit the game?", "He loses the first turn only."),
    "healing": ("Can a Dogged model be healed twice in a turn?", "No."),
    "measuring": ("May I measure before declaring a charge?", "Yes, at any time."),
}
BY_WORDS = {
    "wagons on rope bridges": ["bridge"],
    "cocked die": ["die"],
    "heal a relentless model twice": ["healing"],  # another name for the skill
    "measuring before charges": ["measuring"],
    "can the horn be blown underwater": [],
    "can a wagon carry a lamp in fog": [],
    "what happens when a model is slain": [],
}
BY_MEANING = {
    "my opponent showed up 10 minutes after the start, does he lose": ["late"],
    "is premeasuring allowed before I declare charges": ["measuring"],
}


def found(root, queries):
    cup = tournament(root)
    store = TeamStore(cup.sources)
    teams.open_event(store, EVENT, "https://club.example")
    names = {
        calls.record(store, EVENT, "North", False, {"question": question, "answer": call}): name
        for name, (question, call) in CALLS.items()
    }
    shown = {}
    with closing(connect(cup.db)) as connection, reading(connection) as reader:
        for query in queries:
            searched = answer(reader.at(None, EVENT), SearchRequest(query))
            close, loose = matching(list(names), searched, searched.rankings["lanternfall"], model_for(reader))
            shown[query] = [names[call] for call in (*close, *loose)]
    return shown


def test_a_call_is_found_by_its_words_and_names(tmp_path):
    assert found(tmp_path, BY_WORDS) == BY_WORDS


@pytest.mark.usefixtures("model")
def test_a_call_is_found_by_its_meaning_too(tmp_path):
    assert found(tmp_path, BY_WORDS | BY_MEANING) == BY_WORDS | BY_MEANING
