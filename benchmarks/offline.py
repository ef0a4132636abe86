"""The search that a browser runs on its saved copy, with the host stopped."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import chromium
from benchmarks.labelled import Found, read_cases
from benchmarks.measure import Figure
from benchmarks.search import report
from kb.pipeline.progress import Progress
from kb.store.file import connect
from kb.store.queries import reading
from kb.web.copies.static_site import write_site

_ASK = """async (asked) => {
  const modules = ["game", "rank", "playing"].map((name) => import(`/static/copy/${name}.js`));
  const [{ loadGame }, { rank }, { tableOf }] = await Promise.all(modules);
  const results = [];
  for (const [query, id, edition] of asked) {
    const game = await loadGame(id);
    const start = performance.now();
    const { hits, confidence } = rank(query, game, tableOf(id, edition));
    hits.slice(0, 10).forEach(({ number }) => game.element(tableOf(id, edition), number, new Set()));
    results.push([[hits.slice(0, 10).map(({ number }) => number), confidence], (performance.now() - start) / 1000]);
  }
  return results;
}"""


def searching(db: Path, queries: Path, scratch: Path) -> Iterator[Figure]:
    if not chromium.installed():
        print("Offline search is left out: there is no Chromium on the PATH.")
        return
    with closing(connect(db)) as connection, reading(connection) as reader:
        asked = read_cases(queries, reader)
        # A copy numbers a game's entries by their place in it, from 1.
        numbers = {
            game.id: [ruling.number for document in game.documents for ruling in reader.of_document(document)]
            for game in reader.catalogue.games.values()
        }
    write_site(db, scratch / "site", None, Progress())
    with chromium.launched() as browser:
        page = browser.new_page()
        with chromium.hosting(scratch / "site") as address:
            page.goto(f"{address}/offline/")
            for game in {case.game for case in asked}:
                page.click(f"[data-save={game}] button")
                page.wait_for_selector(f"[data-save={game}] :text('Saved for offline')")
        page.goto(f"{address}/search/")
        replies = page.evaluate(_ASK, [(case.query, case.game, case.edition or "all") for case in asked])
    run = [
        (Found([numbers[case.game][place - 1] for place in places], confidence), time)
        for case, ((places, confidence), time) in zip(asked, replies, strict=True)
    ]
    report("Offline", asked, run)
    hits = [
        not case.answers.isdisjoint(found[:3]) for case, ((found, _), _) in zip(asked, run, strict=True) if case.answers
    ]
    yield Figure(
        "offline, answers in the top 3", sum(hits) / len(hits), 0.8, f"{sum(hits)} of {len(hits)}", is_floor=True
    )
    yield Figure(
        "offline, the slowest query in ms", max(time for _, time in run) * 1000, 50, "ranking, and making ten results"
    )
