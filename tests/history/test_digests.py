"""A digest's links last as any document's do."""

import shutil

import pytest

from kb.library import folder
from tests.driver import faq

DIGEST = "warhammer/digest"


@pytest.fixture(params=["a clone", "an installed package"])
def library(request, library, monkeypatch, starter):
    """The starter's smallest game. In a clone, deleting its folder takes the built-in pack and ledger too."""
    shutil.copytree(starter.sources / "warhammer", library.sources / "warhammer")
    if request.param == "a clone":
        monkeypatch.setattr(folder, "STARTER", library.sources.resolve())
    library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    return library


def digest_entries(library):
    return [entry for entry in library.build() if entry["authority"] == "digest"]


@pytest.mark.parametrize("deleted", ["warhammer", DIGEST])
def test_a_deleted_digest_answers_as_withdrawn_and_can_be_put_back(library, deleted):
    before = digest_entries(library)
    redirects = library.get("/kb/redirects.json", _shape="array", _size="max").json()
    pin = library.ruling(before[0]["id"])["history"][0]["pin"]
    shutil.move(library.sources / deleted, library.root / "aside")
    library.db.unlink()
    after = digest_entries(library)
    del library.datasette
    assert [(e["id"], e["text"], "withdrawn") for e in before] == [(e["id"], e["text"], e["status"]) for e in after]
    assert "Withdrawn" in library.page(f"/r/{before[0]['id']}@{pin}")
    assert library.ruling(redirects[0]["id"])["id"] == redirects[0]["ruling"].partition("@")[0]
    assert "digest" not in library.page("/")
    assert library.search(before[0]["text"][:40])["results"] == []
    shutil.move(library.root / "aside", library.sources / deleted)
    assert digest_entries(library) == before


def test_a_deleted_digest_is_recovered_with_a_lost_archive(library):
    ids = [entry["id"] for entry in digest_entries(library)]
    shutil.rmtree(library.sources / "warhammer")
    library.build()
    shutil.rmtree(library.sources / "_archive")
    assert [(e["id"], e["status"]) for e in digest_entries(library)] == [(ruling, "withdrawn") for ruling in ids]


def test_a_reworded_digest_keeps_its_pinned_links(library):
    first = next(entry for entry in digest_entries(library) if entry["text"].endswith("."))
    pin = library.ruling(first["id"])["history"][0]["pin"]
    (path,) = (library.sources / DIGEST).iterdir()
    ending = first["text"][-25:]
    path.write_text(path.read_text().replace(ending, f"{ending} Always.", 1))
    library.build()
    assert library.ruling(first["id"])["text"].endswith("Always.")
    assert library.ruling(f"{first['id']}@{pin}")["text"] == first["text"]


def test_a_digest_whose_pack_is_gone_is_still_called_one(library):
    ids = [entry["id"] for entry in digest_entries(library)]
    (library.sources / "warhammer/pack.yml").unlink()
    assert [entry["id"] for entry in digest_entries(library)] == ids


def test_a_renamed_folder_keeps_its_digest(library):
    before = digest_entries(library)
    (library.sources / "warhammer").rename(library.sources / "old world")
    assert digest_entries(library) == before
