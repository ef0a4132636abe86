"""Links outlast a better reader, which finds other text in the same file and cuts it elsewhere."""

from dataclasses import replace

from kb.pipeline import load_document
from kb.read import read
from kb.read.contents import Contents
from tests.driver import faq

TOPICS = {"Fords": "wagon halts at the water", "Gates": "guard takes a toll", "Inns": "mule is fed and watered"}
BOOK = "".join(f"<h2>{name}</h2><p>Here the {words}, by night and by day.</p>" for name, words in TOPICS.items())


def as_an_older_reader(name, content):
    """It published a footer, counted its lines otherwise, and missed the second heading."""
    blocks = [block for block in read(name, content) if block.text != "Gates"]
    blocks = [blocks[0], *blocks[1:], replace(blocks[-1], content=blocks[-1].content[:8])]
    return Contents([replace(block, line=3 * at + 7, end_line=3 * at + 7) for at, block in enumerate(blocks)])


def test_old_ids_and_pinned_links_follow_their_words(library, monkeypatch):
    library.drop("tide/rules.html", BOOK)
    with monkeypatch.context() as patch:
        patch.setattr(load_document, "load", as_an_older_reader)
        fords, inns = library.build()
        label = library.get("/d/tide/rules.json").json()["label"]
    library.db.unlink()
    now = library.build()
    assert [entry["status"] for entry in now] == ["current"] * 3
    assert (now[0]["id"], now[2]["id"]) == (fords["id"], inns["id"])
    del library.datasette
    assert "mule is fed" in library.page(f"/r/{inns['id']}@{label}")


def test_a_subjects_old_address_finds_it_under_its_new_kind(library):
    library.add(f"## Spells\n\n### Long Fog\n\n{faq(('Does it lift?', 'At noon.'))}### Fog\n\nIt hides a boat.")
    library.build()
    assert library.get("/s/tide-miracle-long-fog.json").json()["id"] == "tide-spell-long-fog"
    assert library.get("/s/tide-topic-short-fog.json").status_code == 404
