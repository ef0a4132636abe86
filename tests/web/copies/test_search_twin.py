"""The server's search and the browser's, each against the cases in fixtures/search/cases.yml."""

import json
import re
import shutil
import unicodedata

import httpx
import pytest
import yaml

from kb.index.terms import words_in
from kb.search.query import Query, parse_query
from kb.text.languages import stem
from kb.text.normalise import fold, name_key, singular
from kb.text.page_refs import expand
from kb.web.copies.patterns import for_browser
from tests.driver import NO_TLS, ROOT, Scratch, faq, go, ready

FIXTURES = ROOT / "tests/fixtures/search"
CASES = yaml.safe_load((FIXTURES / "cases.yml").read_text("utf-8"))
SEARCHES = [pytest.param(case, id=f"{case['q'][:40]} {case.get('at', '')}") for case in CASES["searches"]]
ALL_EDITIONS = "game=lanternfall&edition=all"
READ_PAGE = """() => {
  const texts = (selector, within = document) => [...within.querySelectorAll(selector)].map((part) => part.textContent);
  const entries = [...document.querySelectorAll(".entry")];
  return {
    confidence: document.querySelector("h1").className.replace("state is-", ""),
    results: entries.map((entry) => entry.id),
    repaired: texts(".repaired b")[0] ?? null,
    missing: texts(".missing b")[0] ?? null,
    repeats: entries.map((entry) => texts(".repeats a", entry)),
    languages: entries.map((entry) => entry.querySelector(".question, .prose").lang),
    subjects: texts(".chips:not(.facets) a"),
    marked: entries.map((entry) => texts("mark:not(mark mark, [hidden] *)", entry).join("").replaceAll(" ", "")),
    more: texts("main > .more").includes("Show more"),
  };
}"""


@pytest.fixture(scope="module")
def twin(club, tmp_path_factory):
    """The club's library, a game with more equally good rulings than search looks at, and those in `FIXTURES`."""
    scratch = Scratch(tmp_path_factory.mktemp("twin"))
    shutil.copytree(club.sources, scratch.sources, dirs_exist_ok=True)
    buoys = faq(*((f"Who owns buoy number{n}?", "The guild.") for n in range(130)), heading="Owners")
    scratch.drop("harbour/faq.md", (FIXTURES / "harbour.md").read_text("utf-8") + "\n" + buoys)
    shutil.copytree(FIXTURES / "regatta", scratch.sources / "regatta")
    shutil.copytree(FIXTURES / "fluss", scratch.sources / "fluss")
    scratch.build()
    return scratch


@pytest.fixture(scope="module")
def names(twin):
    """The name that the cases give each entry, by its id."""
    entries, named = twin.entries(), {}
    for name, words in CASES["entries"].items():
        words, _, subject = words.partition(" @ ")
        own = [entry for entry in entries if not subject or subject in entry["section"]]
        (found,) = {entry["id"] for entry in own if words in entry["text"]}
        named[found] = name
    return named


@pytest.fixture(scope="module")
def sites(twin):
    with twin.hosted("live") as live, twin.hosted("static") as static:
        yield live, static


def parameters(case):
    return f"{case.get('at', ALL_EDITIONS)}&{httpx.QueryParams(q=case['q'])}"


def served(sites, asked):
    return httpx.get(f"{sites[0]}/search.json?{asked}", verify=NO_TLS, trust_env=False, timeout=60).json()


def wanted(case):
    return case["confidence"], case["results"], case.get("repaired")


@pytest.mark.slow
@pytest.mark.parametrize("case", SEARCHES)
def test_the_server(sites, names, case):
    found = served(sites, parameters(case))
    results = [names.get(entry["id"], entry["text"]) for entry in found["results"]]
    assert (found["confidence"], results, found["searched_for"]) == wanted(case)
    assert found["missing"] == case.get("missing", found["missing"])


@pytest.mark.parametrize("case", SEARCHES)
def test_the_browser(phone, sites, names, case):
    live, static = sites
    page = ready(phone(static, f"search/?{parameters(case)}"))
    shown = page.evaluate(READ_PAGE)
    results = [names.get(entry, entry) for entry in shown["results"]]
    assert (shown["confidence"], results, shown["repaired"]) == wanted(case)
    page.context.clear_cookies()
    assert shown == go(page, f"{live}/search?{parameters(case)}").evaluate(READ_PAGE)


@pytest.mark.parametrize("case", CASES["refused"], ids=lambda case: case["says"])
def test_both_refuse_in_the_same_words(phone, sites, case):
    asked = parameters({**case, "q": case["q"] * case.get("times", 1)})
    said = served(sites, asked)["error"]
    assert case["says"] in said
    assert ready(phone(sites[1], f"search/?{asked}")).get_by_role("alert").inner_text() == said


@pytest.fixture
def in_browser(phone, sites):
    """Map a JavaScript expression of `text` over some texts, with a game and the modules that read words."""

    def run(expression, texts):
        script = f"""async (texts) => {{
          const load = (name) => import(new URL(`static/copy/${{name}}.js`, location));
          const [{{ loadGame }}, query, words] = await Promise.all(["game", "query", "words"].map(load));
          const game = await loadGame("lanternfall");
          return texts.map((text) => {expression});
        }}"""
        return page.evaluate(script, texts)

    page = ready(phone(sites[1]))
    return run


def test_both_read_the_same_words(in_browser):
    texts = CASES["texts"]
    words = [words_in(text)[0] for text in texts]
    assert in_browser("game.text.wordsIn(text)", texts) == words
    assert in_browser("game.text.nameKey(text)", texts) == list(map(name_key, texts))
    assert in_browser("query.expandPages(text)", texts) == list(map(expand, texts))
    every = [word for own in words for word in own]
    assert in_browser("[words.singular(text), game.stem(text)]", every) == [[singular(w), stem(w)] for w in every]


def test_both_fold_every_character_alike(in_browser):
    characters = [chr(code) for code in range(0x10000) if unicodedata.category(chr(code)) not in ("Cn", "Co", "Cs")]
    folded = in_browser("text.map((character) => game.text.fold(character)).join('\\uffff')", [characters])
    pairs = zip(characters, folded[0].split("\uffff"), strict=True)
    assert [(character, found) for character, found in pairs if found != fold(character)] == []


def test_both_parse_any_run_of_syntax_alike(in_browser):
    pieces = ["fog", " ", '"', "-", "(", "kind:", "6", "é", '"a b"']
    texts = [a + b + c + d for a in pieces for b in pieces for c in pieces for d in pieces]
    parsed = in_browser("JSON.stringify(query.parseQuery(text, game.patterns))", texts)
    for text, found in zip(texts, map(json.loads, parsed), strict=True):
        fields = (list(map(tuple, found[name])) for name in ("fields", "excludedFields"))
        query = Query(" ".join(found["words"]), found["phrases"], found["excluded"], *fields)
        assert query == parse_query(text, ["kind"]), text


@pytest.mark.parametrize("pattern", [r"a\Z", r"(?i:a)", r"(?P<a>a)(?P=a)", r"[\W\d]", r"(?m)^a", r"(?x)a # why"])
def test_a_pattern_that_a_browser_would_misread_is_refused(pattern):
    with pytest.raises(ValueError, match="can't be given"):
        for_browser(re.compile(pattern))
